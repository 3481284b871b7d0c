#include "replay/analyses/tile_history.h"

static void visit_uses(const Run *run, const Task *task, TileEventVisitor visit, void *data)
{
    for (uint32_t i = 0; i < task->n_operands; i++) {
        const Operand *operand = &run->operands[task->first_operand + i];
        const char *what = access_writes(operand->access)  ? "written"
                           : operand->access & ACCESS_READ ? "read"
                                                           : "used";
        visit(operand->tile,
              &(TileEvent){task->start, EVENT_TASK_START, what, operand->node, NONE, task->name,
                           FALSE},
              data);
    }
}

static void visit_payload(const Run *run, const Transfer *transfer, TileEventVisitor visit,
                          void *data)
{
    for (uint32_t i = 0; i < transfer->n_payload; i++) {
        const PayloadTile *payload = &run->payload[transfer->first_payload + i];
        visit(payload->tile,
              &(TileEvent){transfer->start, EVENT_LOAD_START, payload->reload ? "reload" : "load",
                           transfer->to, transfer->from, NULL, transfer->prefetch},
              data);
    }
}

static void visit_copy(const Run *run, const Event *event, const char *what, const char *actor,
                       TileEventVisitor visit, void *data)
{
    const Copy *copy = &run->copies[event->index];
    visit(copy->tile, &(TileEvent){event->time, event->kind, what, copy->node, NONE, actor, FALSE},
          data);
}

void tile_history_walk(const Run *run, TileEventVisitor visit, void *data)
{
    for (const Event *event = run->events; event < run->events + run->n_events; event++) {
        switch (event->kind) {
        case EVENT_REGISTER:
        case EVENT_UNREGISTER:
            visit(event->index,
                  &(TileEvent){event->time, event->kind,
                               event->kind == EVENT_REGISTER ? "registered" : "unregistered", NONE,
                               NONE, NULL, FALSE},
                  data);
            break;
        case EVENT_HOME:
            visit_copy(run, event, "at home", NULL, visit, data);
            break;
        case EVENT_GAIN:
            visit_copy(run, event, "resident", NULL, visit, data);
            break;
        case EVENT_EVICT:
            visit_copy(run, event, "evicted", NULL, visit, data);
            break;
        case EVENT_INVALIDATE:
            visit_copy(run, event, "invalidated", NULL, visit, data);
            break;
        case EVENT_RELEASE:
            visit_copy(run, event, "released", NULL, visit, data);
            break;
        case EVENT_WRITE:
            visit_copy(run, event, "written", "the program", visit, data);
            break;
        case EVENT_LOAD_START:
            visit_payload(run, &run->transfers[event->index], visit, data);
            break;
        case EVENT_TASK_START:
            visit_uses(run, &run->tasks[event->index], visit, data);
            break;
        case EVENT_LOAD_END:
        case EVENT_TASK_END:
            break;
        }
    }
}

typedef struct {
    uint32_t tile;
    GArray *history;
} Wanted;

static void keep_if_wanted(uint32_t tile, const TileEvent *event, void *data)
{
    const Wanted *wanted = data;
    if (tile == wanted->tile)
        g_array_append_vals(wanted->history, event, 1);
}

GArray *tile_history(const Run *run, uint32_t tile)
{
    Wanted wanted = {tile, g_array_new(FALSE, FALSE, sizeof(TileEvent))};
    tile_history_walk(run, keep_if_wanted, &wanted);
    return wanted.history;
}

char *tile_event_describe(const Run *run, const TileEvent *event)
{
    GString *text = g_string_new(event->what);
    const char *way = g_str_has_suffix(event->what, "load") ? "to"
                      : g_str_equal(event->what, "evicted") ? "from"
                                                            : "on";
    if (event->task)
        g_string_append_printf(text, " by %s", event->task);
    if (event->node != NONE)
        g_string_append_printf(text, " %s %s", way, run->nodes[event->node].name);
    if (event->from != NONE)
        g_string_append_printf(text, " from %s", run->nodes[event->from].name);
    return g_string_free(g_string_append(text, event->prefetch ? " (prefetch)" : ""), FALSE);
}
