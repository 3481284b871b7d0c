#include "replay/build/waits.h"

#include "base/array.h"
#include "base/sort.h"

/* Of the waits that start together, as in one MPI_Waitall, the longest covers the others. */
static int by_worker_and_start(gconstpointer left, gconstpointer right)
{
    const Wait *a = left, *b = right;
    if (a->worker != b->worker)
        return COMPARE(a->worker, b->worker);
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(b->end, a->end);
}

/* Each worker's waits usually come in order, so grouping them is all that is needed. */
static void sort_waits(GArray *waits, uint32_t n_workers)
{
    sort_by_key(waits, offsetof(Wait, worker), n_workers);
    sort_unless_sorted(waits, by_worker_and_start);
}

/* Joins those of each worker that overlap or touch. `waits` is sorted, and is left empty. */
static Wait *join_overlapping(GArray *waits, uint32_t *count)
{
    guint kept = 0;
    for (guint i = 0; i < waits->len; i++) {
        Wait wait = g_array_index(waits, Wait, i);
        Wait *last = kept ? &g_array_index(waits, Wait, kept - 1) : NULL;
        if (last && last->worker == wait.worker && wait.start <= last->end)
            last->end = MAX(last->end, wait.end);
        else if (wait.end > wait.start)
            g_array_index(waits, Wait, kept++) = wait;
    }
    return array_steal(g_array_set_size(waits, kept), count);
}

/* Moves these waits out of `waits`, which is sorted. Evicting from a GPU may need an eviction from
 * RAM meanwhile, so they can overlap. */
static void take_evicting(Run *run, GArray *waits)
{
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(Wait));
    guint kept = 0;
    for (guint i = 0; i < waits->len; i++) {
        Wait wait = g_array_index(waits, Wait, i);
        if (wait.kind != WAIT_MAKING_ROOM)
            g_array_index(waits, Wait, kept++) = wait;
        else if (run->knows & KNOWS_MAKING_ROOM)
            g_array_append_val(taken, wait);
    }
    g_array_set_size(waits, kept);
    run->evicting = join_overlapping(taken, &run->n_evicting);
}

static int allocations_by_worker_and_start(gconstpointer left, gconstpointer right)
{
    const Allocation *a = left, *b = right;
    return a->worker != b->worker ? COMPARE(a->worker, b->worker) : COMPARE(a->start, b->start);
}

/* Without the evictions, the allocations alone would pass for all the making of room. */
static void take_allocations(Run *run, GArray *allocations)
{
    if (!(run->knows & KNOWS_MAKING_ROOM))
        g_array_set_size(allocations, 0);
    sort_by_key(allocations, offsetof(Allocation, worker), run->n_workers);
    sort_unless_sorted(allocations, allocations_by_worker_and_start);
    run->allocations = array_steal(allocations, &run->n_allocations);
}

static void find_making_room(Run *run)
{
    g_autoptr(GArray) both = g_array_new(FALSE, FALSE, sizeof(Wait));
    g_array_append_vals(both, run->evicting, run->n_evicting);
    for (const Allocation *at = run->allocations; at < run->allocations + run->n_allocations; at++)
        g_array_append_vals(both, &(Wait){at->start, at->end, at->worker, WAIT_MAKING_ROOM}, 1);
    sort_waits(both, run->n_workers);
    run->making_room = join_overlapping(both, &run->n_making_room);
}

/* The times in which workers run tasks, in the order of waits. */
static GArray *list_busy_times(const Run *run)
{
    GArray *busy = g_array_sized_new(FALSE, FALSE, sizeof(Wait), run->n_tasks);
    for (const Task *task = run->tasks; task < run->tasks + run->n_tasks; task++)
        g_array_append_vals(busy, &(Wait){task->start, task->end, task->worker, WAIT_DATA}, 1);
    for (uint32_t i = 0; i < run->n_team_members; i++) {
        const TeamMember *member = &run->team_members[i];
        g_array_append_vals(
            busy, &(Wait){member->start, run->tasks[member->task].end, member->worker, WAIT_DATA},
            1);
    }
    sort_waits(busy, run->n_workers);
    return busy;
}

/* A GPU worker fetches one task's input while it runs another, and is not waiting then. */
void waits_take(Run *run, Trace *trace)
{
    g_autoptr(GArray) busy = list_busy_times(run);
    sort_waits(trace->waits, run->n_workers);
    take_evicting(run, trace->waits);
    take_allocations(run, trace->allocations);
    find_making_room(run);

    g_autoptr(GArray) idle = g_array_new(FALSE, FALSE, sizeof(Wait));
    Time covered = 0; /* for this worker, by tasks and waits so far */
    for (guint i = 0, b = 0; i < trace->waits->len; i++) {
        Wait wait = *TRACE_WAIT(trace, i);
        if (i == 0 || wait.worker != TRACE_WAIT(trace, i - 1)->worker)
            covered = 0;
        for (; b < busy->len; b++) {
            const Wait *task = &g_array_index(busy, Wait, b);
            if (task->worker > wait.worker ||
                (task->worker == wait.worker && task->start >= wait.end))
                break;
            if (task->worker < wait.worker)
                continue;
            Wait part = {MAX(wait.start, covered), task->start, wait.worker, wait.kind};
            if (part.end > part.start)
                g_array_append_val(idle, part);
            covered = MAX(covered, task->end);
        }
        wait.start = MAX(wait.start, covered);
        if (wait.end > wait.start)
            g_array_append_val(idle, wait);
        covered = MAX(covered, wait.end);
    }
    run->waits = array_steal(idle, &run->n_waits);
}
