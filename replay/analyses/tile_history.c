#include "replay/analyses/tile_history.h"

static void visit_uses(const Run *run, const Task *task, TileEventVisitor visit, void *data)
{
    for (uint32_t i = 0; i < task->n_operands; i++) {
        const Operand *operand = &run->operands[task->first_operand + i];
        const char *what = operand->access & (ACCESS_WRITE | ACCESS_REDUCE) ? "written"
                           : operand->access & ACCESS_READ                  ? "read"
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

void tile_history_walk(const Run *run, TileEventVisitor visit, void *data)
{
    static const char *const names[] = {"registered", "unregistered", "at home",
                                        "resident",   "evicted",      "invalidated"};
    for (const Event *event = run->events; event < run->events + run->n_events; event++) {
        TileEvent found = {event->time, event->kind, NULL, NONE, NONE, NULL, FALSE};
        if (event->kind <= EVENT_UNREGISTER) {
            found.what = names[event->kind];
            visit(event->index, &found, data);
        } else if (event->kind <= EVENT_INVALIDATE) {
            found.what = names[event->kind];
            found.node = run->copies[event->index].node;
            visit(run->copies[event->index].tile, &found, data);
        } else if (event->kind == EVENT_WRITE) {
            const Copy *copy = &run->copies[event->index];
            found = (TileEvent){event->time, event->kind,   "written", copy->node,
                                NONE,        "the program", FALSE};
            visit(copy->tile, &found, data);
        } else if (event->kind == EVENT_LOAD_START) {
            visit_payload(run, &run->transfers[event->index], visit, data);
        } else if (event->kind == EVENT_TASK_START) {
            visit_uses(run, &run->tasks[event->index], visit, data);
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
