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

/* Moves these waits out of `waits`, which is sorted. Evicting from a GPU may need an eviction from
 * RAM meanwhile, so those that overlap are joined. */
static void take_making_room(Run *run, GArray *waits)
{
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(Wait));
    guint kept = 0;
    for (guint i = 0; i < waits->len; i++) {
        Wait wait = g_array_index(waits, Wait, i);
        Wait *last = taken->len ? &g_array_index(taken, Wait, taken->len - 1) : NULL;
        if (wait.kind != WAIT_MAKING_ROOM)
            g_array_index(waits, Wait, kept++) = wait;
        else if (last && last->worker == wait.worker && wait.start <= last->end)
            last->end = MAX(last->end, wait.end);
        else if (wait.end > wait.start && (run->knows & KNOWS_MAKING_ROOM))
            g_array_append_val(taken, wait);
    }
    g_array_set_size(waits, kept);
    run->making_room = array_steal(taken, &run->n_making_room);
}

/* A GPU worker fetches one task's input while it runs another, and is not waiting then. */
void waits_take(Run *run, Trace *trace)
{
    g_autoptr(GArray) busy = g_array_sized_new(FALSE, FALSE, sizeof(Wait), run->n_tasks);
    for (uint32_t i = 0; i < run->n_tasks; i++)
        g_array_append_vals(
            busy, &(Wait){run->tasks[i].start, run->tasks[i].end, run->tasks[i].worker, WAIT_DATA},
            1);
    sort_waits(busy, run->n_workers);
    sort_waits(trace->waits, run->n_workers);
    take_making_room(run, trace->waits);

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
