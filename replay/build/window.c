#include "replay/build/window.h"

/* Write-backs at the end of a run can reload a tile once or twice, but not this often. */
#define THRASHING_RELOADS 5

static Interval span_of_tasks(const Run *run, gboolean with_data)
{
    Interval span = {NEVER, 0};
    for (const Task *task = run->tasks; task < run->tasks + run->n_tasks; task++) {
        if (with_data && task->n_operands == 0 && !task->unlisted_data)
            continue;
        span.start = MIN(span.start, task->start);
        span.end = MAX(span.end, task->end);
    }
    return span;
}

/* For a run in which nothing moves, such as one of collectives alone. */
static Interval span_of_waits(const Run *run)
{
    Interval span = {NEVER, 0};
    for (const Wait *wait = run->waits; wait < run->waits + run->n_waits; wait++)
        span = (Interval){MIN(span.start, wait->start), MAX(span.end, wait->end)};
    return span.start == NEVER ? (Interval){0, run->end} : span;
}

static Interval span_of_transfers(const Run *run)
{
    Interval span = {NEVER, 0};
    for (const Event *event = run->events; event < run->events + run->n_events; event++) {
        if (run->n_transfers == 0 || event->kind == EVENT_LOAD_START ||
            event->kind == EVENT_LOAD_END || event->kind == EVENT_EVICT) {
            span.start = MIN(span.start, event->time);
            span.end = event->time;
        }
    }
    return span.start == NEVER ? span_of_waits(run) : span;
}

static int by_time(gconstpointer a, gconstpointer b, gpointer unused)
{
    (void)unused;
    return COMPARE(*(const Time *)a, *(const Time *)b);
}

static void list_task_ends(Run *run)
{
    run->task_ends = g_new(Time, run->n_tasks + 1);
    for (uint32_t i = 0; i < run->n_tasks; i++)
        run->task_ends[i] = CLAMP(run->tasks[i].end, run->work.start, run->work.end);
    g_qsort_with_data(run->task_ends, (int)run->n_tasks, sizeof(Time), by_time, NULL);
}

/* The reloads after the last task, if some tile keeps coming back to one node; or else 0. */
static uint64_t count_thrashing(const Run *run)
{
    g_autofree uint32_t *reloads = g_new0(uint32_t, run->n_copies + 1);
    uint64_t total = 0;
    gboolean thrashes = FALSE;
    for (const Transfer *transfer = run->transfers; transfer < run->transfers + run->n_transfers;
         transfer++) {
        if (!transfer->reload || transfer->start <= run->work.end)
            continue;
        total++;
        thrashes |= ++reloads[run->payload[transfer->first_payload].copy] >= THRASHING_RELOADS;
    }
    return thrashes ? total : 0;
}

void window_find(Run *run, Trace *trace)
{
    run->work = span_of_tasks(run, TRUE);
    if (run->work.start == NEVER)
        run->work = run->n_tasks > 0 ? span_of_tasks(run, FALSE) : span_of_transfers(run);
    list_task_ends(run);
    run->window = run->work;
    run->thrashing_reloads = run->n_tasks > 0 ? count_thrashing(run) : 0;
    if (run->thrashing_reloads == 0)
        return;
    run->window.end = run->end;
    trace_warn(trace,
               "the run is thrashing: after its last task, at %s ms, tiles evict each other for "
               "%s, with %s reloads; a task's tiles may not fit in memory together, so raise the "
               "limit or use smaller tiles",
               format_exact_ms(run->work.end).text, format_span(run->end - run->work.end).text,
               format_count(run->thrashing_reloads).text);
}
