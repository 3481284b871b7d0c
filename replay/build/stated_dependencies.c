#include "replay/build/stated_dependencies.h"

#include "base/array.h"
#include "replay/model/dependencies.h"

/* What has become of one of the trace's jobs. */
typedef struct {
    Time end;     /* its own, or for a sync that of the last task before it */
    uint32_t job; /* that stands for it in the run; NONE for a sync that follows no task */
} KeptJob;

static KeptJob kept_job(const Run *run, const KeptJob *syncs, uint32_t job)
{
    return job < run->n_tasks ? (KeptJob){run->tasks[job].end, job} : syncs[job - run->n_tasks];
}

/* `list` has the `count` dependencies of one sync. If it follows just one job, that job takes its
 * place. */
static KeptJob keep_sync(Run *run, const KeptJob *syncs, const Dependency *list, uint32_t count,
                         GArray *kept)
{
    KeptJob sync = {0, NONE};
    uint32_t own_number = run->n_tasks + run->n_syncs;
    for (uint32_t i = 0; i < count; i++) {
        KeptJob before = kept_job(run, syncs, list[i].before);
        if (before.job != NONE && before.job != sync.job)
            sync = (KeptJob){MAX(sync.end, before.end), sync.job == NONE ? before.job : own_number};
    }
    if (sync.job != own_number)
        return sync;
    run->n_syncs++;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t before = kept_job(run, syncs, list[i].before).job;
        if (before != NONE)
            g_array_append_vals(kept, &(Dependency){before, own_number}, 1);
    }
    return sync;
}

/* The same for a task. Returns whether it starts before one of them has ended. */
static gboolean keep_task(const Run *run, const KeptJob *syncs, const Dependency *list,
                          uint32_t count, GArray *kept)
{
    gboolean starts_early = FALSE;
    for (uint32_t i = 0; i < count; i++) {
        KeptJob before = kept_job(run, syncs, list[i].before);
        if (before.end > run->tasks[list->after].start)
            starts_early = TRUE;
        else if (before.job != NONE)
            g_array_append_vals(kept, &(Dependency){before.job, list->after}, 1);
    }
    return starts_early;
}

static uint32_t run_job(const Run *run, const uint32_t *renumbered, uint32_t job)
{
    return job >= FIRST_TRACE_SYNC ? run->n_tasks + (job - FIRST_TRACE_SYNC) : renumbered[job];
}

/* Gives the trace's dependencies the run's numbers, and sorts them. Those between two tasks that
 * the times deny go first, or they could close a cycle that a true one is then left out of. */
static void renumber(const Run *run, Trace *trace, const uint32_t *renumbered,
                     uint8_t *starts_early)
{
    guint kept = 0;
    for (guint i = 0; i < trace->dependencies->len; i++) {
        Dependency given = g_array_index(trace->dependencies, Dependency, i);
        uint32_t before = run_job(run, renumbered, given.before);
        uint32_t after = run_job(run, renumbered, given.after);
        if (MAX(before, after) < run->n_tasks && run->tasks[before].end > run->tasks[after].start)
            starts_early[after] = TRUE;
        else
            g_array_index(trace->dependencies, Dependency, kept++) = (Dependency){before, after};
    }
    g_array_set_size(trace->dependencies, kept);
    dependencies_sort(trace->dependencies, run->n_tasks, run->n_tasks + trace->n_syncs);
}

static GArray *keep_jobs(Run *run, Trace *trace, uint8_t *starts_early)
{
    uint32_t count = 0;
    g_autofree Dependency *given = array_steal(trace->dependencies, &count);
    g_autofree KeptJob *syncs = g_new0(KeptJob, trace->n_syncs + 1);
    for (uint32_t i = 0; i <= trace->n_syncs; i++)
        syncs[i] = (KeptJob){0, NONE};
    GArray *kept = g_array_new(FALSE, FALSE, sizeof(Dependency));
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        uint32_t job = given[first].after;
        while (end < count && given[end].after == job)
            end++;
        if (job >= run->n_tasks)
            syncs[job - run->n_tasks] = keep_sync(run, syncs, &given[first], end - first, kept);
        else
            starts_early[job] |= keep_task(run, syncs, &given[first], end - first, kept);
    }
    return kept;
}

static void warn_of_early_starts(const Run *run, Trace *trace, const uint8_t *starts_early)
{
    const Task *first = NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; i < run->n_tasks; i++)
        if (starts_early[i] && count++ == 0)
            first = &run->tasks[i];
    if (first)
        trace_warn(trace,
                   "%s task%s started before a dependency had ended, first %s at %s ms, so those "
                   "dependencies are left out; check the times, and which task is said to wait for "
                   "which",
                   format_count(count).text, plural(count), first->name,
                   format_exact_ms(first->start).text);
}

void stated_dependencies_take(Run *run, Trace *trace, const uint32_t *renumbered)
{
    g_autofree uint8_t *starts_early = g_new0(uint8_t, run->n_tasks + 1);
    renumber(run, trace, renumbered, starts_early);
    g_autoptr(GArray) kept = keep_jobs(run, trace, starts_early);
    dependencies_sort(kept, run->n_tasks, run->n_tasks + run->n_syncs);
    run->dependencies = array_steal(kept, &run->n_dependencies);
    warn_of_early_starts(run, trace, starts_early);
}
