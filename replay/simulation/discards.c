#include "replay/simulation/discards.h"

static void mark_last_copies(const Run *run, uint8_t *discards)
{
    g_autofree uint32_t *holders = g_new0(uint32_t, run->n_tiles + 1);
    for (uint32_t i = 0; i < run->n_events; i++) {
        const Event *event = &run->events[i];
        if (!event_changes_residency(event->kind))
            continue;
        uint32_t *count = &holders[run->copies[event->index].tile];
        *count += event_gains_copy(event->kind) ? 1 : -1;
        discards[i] = event->kind == EVENT_INVALIDATE && *count == 0;
    }
}

/* `wanted` says by tile whether its content is read later. This takes it back to before the event.
 */
static void step_back(const Run *run, const Event *event, uint8_t *wanted)
{
    if (event->kind == EVENT_TASK_START) {
        const Task *task = &run->tasks[event->index];
        const Operand *operands = &run->operands[task->first_operand];
        for (uint32_t i = 0; i < task->n_operands; i++)
            if (access_needs_copy(operands[i].access))
                wanted[operands[i].tile] = (operands[i].access & ACCESS_READ) != 0;
    } else if (event->kind == EVENT_LOAD_START || event->kind == EVENT_LOAD_END) {
        const Transfer *transfer = &run->transfers[event->index];
        for (uint32_t i = 0; i < transfer->n_payload; i++)
            wanted[run->payload[transfer->first_payload + i].tile] = TRUE;
    } else if (event->kind == EVENT_WRITE) {
        wanted[run->copies[event->index].tile] = FALSE;
    }
}

/* A tile also has no copy while it migrates, so having none is not enough. */
uint8_t *discards_find(const Run *run)
{
    uint8_t *discards = g_new0(uint8_t, run->n_events + 1);
    mark_last_copies(run, discards);
    g_autofree uint8_t *wanted = g_new0(uint8_t, run->n_tiles + 1);
    for (uint32_t i = run->n_events; i-- > 0;) {
        const Event *event = &run->events[i];
        discards[i] = discards[i] && !wanted[run->copies[event->index].tile];
        step_back(run, event, wanted);
    }
    return discards;
}
