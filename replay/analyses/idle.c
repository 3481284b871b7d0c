#include "replay/analyses/idle.h"

#include <string.h>

/* A stretch is long if it is at least a fifth of the time at work, or if it and the longer ones
 * together exceed that time; and if it is this many times the median step between two events. */
#define SHARES_OF_WORK 5
#define MEDIAN_STEPS 20

typedef struct {
    const Run *run;
    uint32_t next;  /* event */
    int64_t active; /* tasks and transfers */
} IdleScan;

/* Finds the next idle stretch within the window. It ends with the event `walk->next`. */
static gboolean next_stretch(IdleScan *scan, Interval *stretch)
{
    const Run *run = scan->run;
    while (scan->next + 1 < run->n_events) {
        const Event *event = &run->events[scan->next++];
        scan->active += (event->kind == EVENT_TASK_START || event->kind == EVENT_LOAD_START) -
                        (event->kind == EVENT_TASK_END || event->kind == EVENT_LOAD_END);
        *stretch =
            (Interval){MAX(event->time, run->window.start), MIN(event[1].time, run->window.end)};
        if (scan->active == 0 && stretch->end > stretch->start)
            return TRUE;
    }
    return FALSE;
}

/* Keeps the longest, longest first. */
static unsigned find_longest(const Run *run, Interval *longest)
{
    unsigned count = 0;
    IdleScan scan = {.run = run};
    for (Interval stretch; next_stretch(&scan, &stretch);) {
        unsigned place = count;
        while (place > 0 && interval_length(stretch) > interval_length(longest[place - 1]))
            place--;
        if (place == MOST_IDLE_STRETCHES)
            continue;
        count = MIN(count + 1, MOST_IDLE_STRETCHES);
        memmove(&longest[place + 1], &longest[place], (count - 1 - place) * sizeof *longest);
        longest[place] = stretch;
    }
    return count;
}

static gboolean exceeds_median_step(const Run *run, Time time)
{
    int64_t balance = 0;
    for (uint32_t i = 1; i < run->n_events; i++) {
        Interval step = {run->events[i - 1].time, run->events[i].time};
        if (step.end > step.start && step.start >= run->window.start && step.end <= run->window.end)
            balance += interval_length(step) <= time ? 1 : -1;
    }
    return balance > 0;
}

static int by_start(const void *a, const void *b)
{
    return COMPARE(((const Interval *)a)->start, ((const Interval *)b)->start);
}

unsigned idle_long_stretches(const Run *run, Interval stretches[MOST_IDLE_STRETCHES])
{
    unsigned count = find_longest(run, stretches);
    Time work = interval_length(run->window);
    for (unsigned i = 0; i < count; i++)
        work -= interval_length(stretches[i]);
    for (; count > 0; count--) {
        Time shortest = interval_length(stretches[count - 1]);
        if (work > 0 && shortest >= work / MAX(count, SHARES_OF_WORK) &&
            exceeds_median_step(run, shortest / MEDIAN_STEPS))
            break;
        work += shortest;
    }
    qsort(stretches, count, sizeof *stretches, by_start);
    return count;
}

static Time middle_of(const Run *run, const Event *event)
{
    Interval span = {event->time, event->time};
    if (event->kind == EVENT_TASK_START || event->kind == EVENT_TASK_END)
        span = (Interval){run->tasks[event->index].start, run->tasks[event->index].end};
    else if (event->kind == EVENT_LOAD_START || event->kind == EVENT_LOAD_END)
        span = (Interval){run->transfers[event->index].start, run->transfers[event->index].end};
    return span.start + interval_length(span) / 2;
}

/* The nearest event, from `from` in the direction of `step`, that is work and not bookkeeping. */
static const Event *find_work(const Run *run, int64_t from, int step)
{
    for (int64_t i = from; i >= 0 && i < run->n_events; i += step) {
        const Event *event = &run->events[i];
        if (event->time < run->window.start || event->time > run->window.end)
            return NULL;
        if (event->kind >= EVENT_LOAD_START || event->kind == EVENT_EVICT)
            return event;
    }
    return NULL;
}

Time idle_avoid(const Run *run, Time time, Time tolerance)
{
    IdleScan scan = {.run = run};
    Interval stretch = {0, 0};
    gboolean found = FALSE;
    while (!found && next_stretch(&scan, &stretch))
        found = stretch.end > time;
    if (!found || stretch.start > time || interval_length(stretch) <= tolerance)
        return time;
    const Event *before = find_work(run, (int64_t)scan.next - 1, -1);
    const Event *after = find_work(run, scan.next, 1);
    const Event *nearest =
        before && (!after || time - before->time <= after->time - time) ? before : after;
    return nearest ? CLAMP(middle_of(run, nearest), run->window.start, run->window.end) : time;
}
