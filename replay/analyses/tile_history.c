#include "replay/analyses/tile_history.h"

/* The visitor, and the part of a TileEvent that all tiles of one event share. */
typedef struct {
    const Run *run;
    TileEventVisitor visit;
    void *data;
    TileEvent shared;
} HistoryWalk;

static void visit_copy(const HistoryWalk *walk, uint32_t copy, const char *what)
{
    TileEvent event = walk->shared;
    event.what = what;
    event.copy = copy;
    event.node = walk->run->copies[copy].node;
    walk->visit(walk->run->copies[copy].tile, &event, walk->data);
}

static void visit_uses(HistoryWalk *walk, const Task *task)
{
    walk->shared.task = task->name;
    for (uint32_t i = 0; i < task->n_operands; i++) {
        const Operand *operand = &walk->run->operands[task->first_operand + i];
        walk->shared.writes = access_writes(operand->access);
        visit_copy(walk, operand->copy,
                   walk->shared.writes             ? "written"
                   : operand->access & ACCESS_READ ? "read"
                                                   : "used");
    }
}

static void visit_payload(HistoryWalk *walk, const Transfer *transfer)
{
    walk->shared.from = transfer->from;
    walk->shared.prefetch = transfer->prefetch;
    for (uint32_t i = 0; i < transfer->n_payload; i++) {
        const PayloadTile *payload = &walk->run->payload[transfer->first_payload + i];
        visit_copy(walk, payload->copy, payload->reload ? "reload" : "load");
    }
}

static void visit_revision(HistoryWalk *walk, const Revision *revision)
{
    gboolean resizes = revision->kind == REVISION_SIZE;
    walk->shared.what = resizes ? "resized" : "migrated";
    walk->shared.outcome = resizes ? text_intern(format_bytes(revision->value).text)
                                   : text_intern_printf("rank %u", (unsigned)revision->value);
    walk->visit(revision->tile, &walk->shared, walk->data);
}

void tile_history_walk(const Run *run, TileEventVisitor visit, void *data)
{
    static const char *const changes[] = {[EVENT_HOME] = "at home",
                                          [EVENT_GAIN] = "resident",
                                          [EVENT_EVICT] = "evicted",
                                          [EVENT_INVALIDATE] = "invalidated",
                                          [EVENT_RELEASE] = "released"};
    for (uint32_t e = 0; e < run->n_events; e++) {
        const Event *event = &run->events[e];
        HistoryWalk walk = {
            run,
            visit,
            data,
            {event->time, event->kind, .node = NONE, .from = NONE, .event = e, .copy = NONE}};
        if (event->kind == EVENT_REGISTER || event->kind == EVENT_UNREGISTER) {
            walk.shared.what = event->kind == EVENT_REGISTER ? "registered" : "unregistered";
            visit(event->index, &walk.shared, data);
        } else if (event->kind == EVENT_RESIZE || event->kind == EVENT_MIGRATE) {
            visit_revision(&walk, &run->revisions[event->index]);
        } else if (event_changes_residency(event->kind)) {
            walk.shared.task = event->requested ? "the program" : NULL;
            visit_copy(&walk, event->index, changes[event->kind]);
        } else if (event->kind == EVENT_WRITE) {
            walk.shared.task = "the program";
            walk.shared.writes = TRUE;
            visit_copy(&walk, event->index, "written");
        } else if (event->kind == EVENT_LOAD_START) {
            visit_payload(&walk, &run->transfers[event->index]);
        } else if (event->kind == EVENT_TASK_START) {
            visit_uses(&walk, &run->tasks[event->index]);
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
    if (event->outcome)
        g_string_append_printf(text, " to %s", event->outcome);
    if (event->node != NONE)
        g_string_append_printf(text, " %s %s", way, run->nodes[event->node].name);
    if (event->from != NONE)
        g_string_append_printf(text, " from %s", run->nodes[event->from].name);
    return g_string_free(g_string_append(text, event->prefetch ? " (prefetch)" : ""), FALSE);
}
