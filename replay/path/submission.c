#include "replay/path/submission.h"

#include "replay/path/endings.h"

/* A pause between two submissions is long from this many times their median on. */
#define LONG_PAUSE 20

gboolean submissions_are_known(const Run *run)
{
    for (uint32_t i = 0; i < run->n_tasks; i++)
        if (run->tasks[i].submitted != NEVER)
            return TRUE;
    return FALSE;
}

static int by_length(gconstpointer a, gconstpointer b)
{
    return COMPARE(*(const Time *)a, *(const Time *)b);
}

static Time median_pause(const GArray *submissions)
{
    g_autoptr(GArray) pauses = g_array_new(FALSE, FALSE, sizeof(Time));
    for (guint i = 1; i < submissions->len; i++) {
        const Ending *own = &g_array_index(submissions, Ending, i);
        Time pause = own->end - own[-1].end;
        if (own->group == own[-1].group)
            g_array_append_val(pauses, pause);
    }
    g_array_sort(pauses, by_length);
    return pauses->len > 0 ? g_array_index(pauses, Time, pauses->len / 2) : 0;
}

static gpointer find_awaited_tasks(const Run *run)
{
    g_autoptr(GArray) submissions = endings_new(), ends = endings_new();
    for (uint32_t i = 0; i < run->n_tasks; i++) {
        const Task *task = &run->tasks[i];
        endings_add(ends, task_rank(run, task), task->end, i);
        if (task->submitted != NEVER)
            endings_add(submissions, task_rank(run, task), task->submitted, i);
    }
    endings_sort(submissions, LIMIT_NODES);
    endings_sort(ends, LIMIT_NODES);
    Time long_pause = LONG_PAUSE * median_pause(submissions);

    uint32_t *awaited = indices_new(run->n_tasks, sizeof *awaited);
    Time all_done = 0; /* when the tasks that the rank has submitted so far end */
    for (guint i = 1; i < submissions->len; i++) {
        const Ending *own = &g_array_index(submissions, Ending, i), *previous = own - 1;
        if (own->group != previous->group) {
            all_done = 0;
            continue;
        }
        all_done = MAX(all_done, run->tasks[previous->index].end);
        awaited[own->index] = awaited[previous->index];
        if (all_done > own->end && own->end - previous->end <= long_pause)
            continue;
        uint32_t last = endings_last(ends, own->group, own->end, own->index);
        if (last != NONE && run->tasks[last].end > previous->end)
            awaited[own->index] = last;
    }
    return awaited;
}

const uint32_t *run_awaited_tasks(const Run *run)
{
    return run_analysis(run, find_awaited_tasks, g_free);
}
