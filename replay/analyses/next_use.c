#include "replay/analyses/next_use.h"

/* A task's use of a copy. It is the next use from when `from` events have happened until event
 * `until` does, unless an earlier one is. */
typedef struct {
    uint32_t task;
    uint32_t from, until;
} Need;

struct NextUses {
    const Run *run;
    /* Those of copy c are needs[first[c]] up to those of copy c + 1. `until` never falls there. */
    Need *needs;
    uint32_t *first;
    uint32_t *known_until; /* by copy; NULL unless the trace is cut */
};

/* Sets `first[c + 1]` to where the needs of copy c start, and returns the count of all. */
static uint32_t make_places(const Run *run, uint32_t *first)
{
    for (uint32_t i = 0; i < run->n_operands; i++)
        first[run->operands[i].copy + 2] += access_needs_copy(run->operands[i].access);
    for (uint32_t i = 2; i < run->n_copies + 2; i++)
        first[i] += first[i - 1];
    return first[run->n_copies + 1];
}

/* Tasks on one node may end in another order than they started. One that is over while an earlier
 * one still runs changes nothing, so it is given that one's place. */
static void order_by_end(NextUses *uses)
{
    for (uint32_t copy = 0; copy < uses->run->n_copies; copy++)
        for (uint32_t i = uses->first[copy] + 1; i < uses->first[copy + 1]; i++)
            if (uses->needs[i].until < uses->needs[i - 1].until)
                uses->needs[i] = uses->needs[i - 1];
}

static uint32_t *find_known_ends(const Run *run)
{
    uint32_t *by_copy = g_new0(uint32_t, run->n_copies + 1);
    g_autofree uint32_t *by_tile = g_new0(uint32_t, run->n_tiles + 1);
    for (uint32_t e = 0; e < run->n_events && run->events[e].time <= run->cut; e++) {
        const Event *event = &run->events[e];
        if (event->kind == EVENT_UNREGISTER)
            by_tile[event->index] = e;
        else if (event->kind == EVENT_WRITE)
            by_tile[run->copies[event->index].tile] = e;
        else if (event->kind == EVENT_RELEASE)
            by_copy[event->index] = e;
        if (event->kind != EVENT_TASK_START)
            continue;
        const Task *task = &run->tasks[event->index];
        for (uint32_t i = task->first_operand; i < task->first_operand + task->n_operands; i++)
            if (access_writes(run->operands[i].access))
                by_tile[run->operands[i].tile] = e;
    }
    for (uint32_t i = 0; i < run->n_copies; i++)
        by_copy[i] = MAX(by_copy[i], by_tile[run->copies[i].tile]);
    return by_copy;
}

static gpointer next_uses_new(const Run *run)
{
    NextUses *uses = g_new(NextUses, 1);
    uses->run = run;
    uses->known_until = run->cut == NEVER ? NULL : find_known_ends(run);
    uses->first = g_new0(uint32_t, run->n_copies + 2);
    uses->needs = g_new0(Need, make_places(run, uses->first) + 1);
    g_autofree uint32_t *ends = run_find_events(run, EVENT_TASK_END, run->n_tasks);
    /* By tile: how many events had happened once it was last written. */
    g_autofree uint32_t *written = g_new0(uint32_t, run->n_tiles + 1);
    for (uint32_t e = 0; e < run->n_events; e++) {
        const Event *event = &run->events[e];
        if (event->kind == EVENT_WRITE)
            written[run->copies[event->index].tile] = e + 1;
        if (event->kind != EVENT_TASK_START)
            continue;
        const Task *task = &run->tasks[event->index];
        for (uint32_t i = 0; i < task->n_operands; i++) {
            const Operand *operand = &run->operands[task->first_operand + i];
            uint32_t from = operand->access & ACCESS_READ ? written[operand->tile] : e + 1;
            if (access_needs_copy(operand->access))
                uses->needs[uses->first[operand->copy + 1]++] =
                    (Need){event->index, from, ends[event->index]};
            if (access_writes(operand->access))
                written[operand->tile] = e + 1;
        }
    }
    order_by_end(uses);
    return uses;
}

static void next_uses_free(gpointer data)
{
    NextUses *uses = data;
    g_free(uses->needs);
    g_free(uses->first);
    g_free(uses->known_until);
    g_free(uses);
}

const NextUses *run_next_uses(const Run *run)
{
    return run_analysis(run, next_uses_new, next_uses_free);
}

/* NULL if the copy has no next use. */
static const Need *find_need(const NextUses *uses, uint32_t copy, uint32_t n_events)
{
    uint32_t low = uses->first[copy], end = uses->first[copy + 1];
    for (uint32_t high = end; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (uses->needs[middle].until < n_events)
            low = middle + 1;
        else
            high = middle;
    }
    return low < end && uses->needs[low].from <= n_events ? &uses->needs[low] : NULL;
}

uint32_t next_use(const NextUses *uses, uint32_t copy, uint32_t n_events)
{
    const Need *need = find_need(uses, copy, n_events);
    return need ? need->task : NONE;
}

uint32_t next_use_known_until(const NextUses *uses, uint32_t copy)
{
    return uses->known_until ? uses->known_until[copy] : NONE;
}

gboolean next_use_is_dead(const NextUses *uses, uint32_t copy, uint32_t n_events)
{
    return n_events <= next_use_known_until(uses, copy) && !find_need(uses, copy, n_events);
}

uint32_t next_use_since(const NextUses *uses, uint32_t copy, uint32_t n_events)
{
    const Need *need = find_need(uses, copy, n_events);
    return need ? need->from : NONE;
}

Time next_use_delay(const NextUses *uses, const Cursor *cursor, uint32_t copy)
{
    uint32_t task = next_use(uses, copy, cursor->next_event);
    return task == NONE ? NEVER : MAX(uses->run->tasks[task].start - cursor->time, 0);
}
