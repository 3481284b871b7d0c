#include "replay/model/cursor.h"

#include <string.h>

void node_state_add(NodeState *sum, const NodeState *node)
{
    sum->tiles += node->tiles;
    sum->bytes += node->bytes;
    sum->peak_tiles += node->peak_tiles;
    sum->peak_bytes += node->peak_bytes;
    sum->loads += node->loads;
    sum->loaded_bytes += node->loaded_bytes;
    sum->prefetches += node->prefetches;
    sum->reloads += node->reloads;
    sum->evictions += node->evictions;
}

static void rewind_cursor(Cursor *cursor)
{
    const Run *run = cursor->run;
    cursor->time = LONG_AGO;
    cursor->next_event = cursor->tasks_done = 0;
    cursor->moved_bytes = 0;
    for (uint32_t i = 0; i < run->n_copies; i++)
        cursor->copies[i] = (CopyState){.marked = LONG_AGO, .used = LONG_AGO, .written = LONG_AGO};
    for (uint32_t i = 0; i < run->n_links; i++)
        cursor->links[i] = (LinkState){.arrived = LONG_AGO};
    for (uint32_t i = 0; i < run->n_tiles; i++)
        cursor->tiles[i] = (TileState){.bytes = run->tiles[i].bytes, .owner = run->tiles[i].owner};
    memset(cursor->nodes, 0, run->n_nodes * sizeof(NodeState));
}

Cursor *cursor_new(const Run *run)
{
    return cursor_new_selecting(run, NULL);
}

Cursor *cursor_new_selecting(const Run *run, const uint8_t *selected_tiles)
{
    Cursor *cursor = g_new0(Cursor, 1);
    cursor->run = run;
    cursor->selected_tiles = selected_tiles;
    cursor->copies = g_new(CopyState, run->n_copies + 1);
    cursor->tiles = g_new(TileState, run->n_tiles + 1);
    cursor->nodes = g_new(NodeState, run->n_nodes + 1);
    cursor->links = g_new(LinkState, run->n_links + 1);
    rewind_cursor(cursor);
    return cursor;
}

Cursor *cursor_copy(const Cursor *cursor)
{
    const Run *run = cursor->run;
    Cursor *copy = g_memdup2(cursor, sizeof *cursor);
    copy->copies = g_memdup2(cursor->copies, (run->n_copies + 1) * sizeof(CopyState));
    copy->tiles = g_memdup2(cursor->tiles, (run->n_tiles + 1) * sizeof(TileState));
    copy->nodes = g_memdup2(cursor->nodes, (run->n_nodes + 1) * sizeof(NodeState));
    copy->links = g_memdup2(cursor->links, (run->n_links + 1) * sizeof(LinkState));
    return copy;
}

void cursor_free(Cursor *cursor)
{
    g_free(cursor->copies);
    g_free(cursor->tiles);
    g_free(cursor->nodes);
    g_free(cursor->links);
    g_free(cursor);
}

static void gain(Cursor *cursor, const Event *event)
{
    const Copy *copy = &cursor->run->copies[event->index];
    NodeState *node = &cursor->nodes[copy->node];
    cursor->copies[event->index].resident = TRUE;
    cursor->copies[event->index].gained = event->time;
    cursor->tiles[copy->tile].copies++;
    if (!tile_is_selected(cursor->selected_tiles, copy->tile))
        return;
    node->tiles++;
    node->bytes += cursor->tiles[copy->tile].bytes;
    node->peak_tiles = MAX(node->peak_tiles, node->tiles);
    node->peak_bytes = MAX(node->peak_bytes, node->bytes);
}

static void lose(Cursor *cursor, const Event *event)
{
    const Copy *copy = &cursor->run->copies[event->index];
    CopyState *state = &cursor->copies[event->index];
    gboolean evicted = event->kind == EVENT_EVICT;
    if (tile_is_selected(cursor->selected_tiles, copy->tile)) {
        NodeState *node = &cursor->nodes[copy->node];
        node->tiles--;
        node->bytes -= cursor->tiles[copy->tile].bytes;
        node->invalidations += event->kind == EVENT_INVALIDATE;
        node->evictions += evicted;
        node->requested_evictions += event->requested;
        node->wasted_prefetches += evicted && state->unused_prefetch;
    }
    state->resident = FALSE;
    state->resident_for += event->time - state->gained;
    state->unused_prefetch = FALSE;
    cursor->tiles[copy->tile].copies--;
    if (evicted) {
        state->evictions++;
        state->mark = MARK_EVICTION;
        state->marked = event->time;
    }
}

static void resize(Cursor *cursor, const Revision *revision)
{
    const Run *run = cursor->run;
    uint32_t tile = revision->tile;
    for (uint32_t i = run->tile_copies_from[tile]; i < run->tile_copies_from[tile + 1]; i++) {
        uint32_t copy = run->tile_copies[i];
        if (!cursor->copies[copy].resident || !tile_is_selected(cursor->selected_tiles, tile))
            continue;
        NodeState *node = &cursor->nodes[run->copies[copy].node];
        node->bytes = node->bytes - cursor->tiles[tile].bytes + revision->value;
        node->peak_bytes = MAX(node->peak_bytes, node->bytes);
    }
    cursor->tiles[tile].bytes = revision->value;
}

static void count_load(Cursor *cursor, const Transfer *transfer)
{
    SelectedLoad load = selected_load(cursor->selected_tiles, cursor->run, transfer);
    if (!load.counts)
        return;
    NodeState *node = &cursor->nodes[transfer->to];
    node->loads++;
    node->loaded_bytes += load.bytes;
    node->prefetches += transfer->prefetch;
    node->reloads += load.reload;
    node->avoidable_reloads += load.reload && transfer->avoidable;
    cursor->moved_bytes += load.bytes;
    if (transfer->link != NONE) {
        LinkState *link = &cursor->links[transfer->link];
        link->transfers++;
        link->bytes += load.bytes;
        link->flying++;
        cursor->nodes[transfer->from].sent_bytes += load.bytes;
    }
}

static void start_load(Cursor *cursor, const Transfer *transfer)
{
    count_load(cursor, transfer);
    for (uint32_t i = 0; i < transfer->n_payload; i++) {
        const PayloadTile *payload = &cursor->run->payload[transfer->first_payload + i];
        CopyState *copy = &cursor->copies[payload->copy];
        copy->loads++;
        copy->reloads += payload->reload;
        copy->loading++;
        copy->mark = payload->reload ? MARK_RELOAD : MARK_LOAD;
        copy->prefetch = copy->unused_prefetch = transfer->prefetch;
    }
}

static void end_load(Cursor *cursor, const Transfer *transfer)
{
    if (transfer->link != NONE &&
        selected_load(cursor->selected_tiles, cursor->run, transfer).counts) {
        cursor->links[transfer->link].flying--;
        cursor->links[transfer->link].arrived = transfer->end;
    }
    for (uint32_t i = 0; i < transfer->n_payload; i++) {
        CopyState *copy = &cursor->copies[cursor->run->payload[transfer->first_payload + i].copy];
        copy->loading--;
        copy->marked = transfer->end;
    }
}

/* `change` is 1 as the task starts and -1 as it ends. */
static void use_operands(Cursor *cursor, const Event *event, int change)
{
    const Task *task = &cursor->run->tasks[event->index];
    for (uint32_t i = 0; i < task->n_operands; i++) {
        const Operand *operand = &cursor->run->operands[task->first_operand + i];
        CopyState *copy = &cursor->copies[operand->copy];
        copy->used = event->time;
        copy->unused_prefetch = FALSE;
        if (access_writes(operand->access)) {
            copy->writing += change;
            copy->written = event->time;
        } else if (operand->access & ACCESS_READ) {
            copy->reading += change;
        }
    }
}

const Event *cursor_step(Cursor *cursor)
{
    const Run *run = cursor->run;
    if (cursor->next_event == run->n_events)
        return NULL;
    const Event *event = &run->events[cursor->next_event++];
    cursor->time = event->time;
    switch ((EventKind)event->kind) {
    case EVENT_REGISTER:
    case EVENT_UNREGISTER:
        cursor->tiles[event->index].registered = event->kind == EVENT_REGISTER;
        break;
    case EVENT_HOME:
    case EVENT_GAIN:
        gain(cursor, event);
        break;
    case EVENT_EVICT:
    case EVENT_INVALIDATE:
    case EVENT_RELEASE:
        lose(cursor, event);
        break;
    case EVENT_WRITE:
        cursor->copies[event->index].used = cursor->copies[event->index].written = event->time;
        cursor->copies[event->index].unused_prefetch = FALSE;
        break;
    case EVENT_RESIZE:
        resize(cursor, &run->revisions[event->index]);
        break;
    case EVENT_MIGRATE:
        cursor->tiles[run->revisions[event->index].tile].owner =
            (uint32_t)run->revisions[event->index].value;
        break;
    case EVENT_LOAD_START:
        start_load(cursor, &run->transfers[event->index]);
        break;
    case EVENT_LOAD_END:
        end_load(cursor, &run->transfers[event->index]);
        break;
    case EVENT_TASK_START:
        cursor->nodes[task_node(run, &run->tasks[event->index])].tasks +=
            task_is_selected(cursor->selected_tiles, run, &run->tasks[event->index]);
        use_operands(cursor, event, 1);
        break;
    case EVENT_TASK_END:
        cursor->tasks_done++;
        use_operands(cursor, event, -1);
        break;
    }
    return event;
}

void cursor_seek(Cursor *cursor, Time time)
{
    const Run *run = cursor->run;
    if (cursor->next_event > 0 && run->events[cursor->next_event - 1].time > time)
        rewind_cursor(cursor);
    while (cursor->next_event < run->n_events && run->events[cursor->next_event].time <= time)
        cursor_step(cursor);
    cursor->time = time;
}

void cursor_seek_event(Cursor *cursor, uint32_t event)
{
    if (cursor->next_event > event + 1)
        rewind_cursor(cursor);
    while (cursor->next_event <= event)
        cursor_step(cursor);
    cursor->time = cursor->run->events[event].time;
}

void cursor_restart_counts(Cursor *cursor)
{
    const Run *run = cursor->run;
    cursor->moved_bytes = 0;
    for (CopyState *copy = cursor->copies; copy < cursor->copies + run->n_copies; copy++)
        copy->loads = copy->reloads = copy->evictions = 0;
    for (NodeState *node = cursor->nodes; node < cursor->nodes + run->n_nodes; node++)
        *node = (NodeState){node->tiles, node->bytes, .peak_tiles = node->tiles,
                            .peak_bytes = node->bytes};
    for (LinkState *link = cursor->links; link < cursor->links + run->n_links; link++)
        link->transfers = link->bytes = 0;
}

Time cursor_resident_for(const Cursor *cursor, uint32_t copy)
{
    const CopyState *state = &cursor->copies[copy];
    return state->resident_for + (state->resident ? cursor->time - state->gained : 0);
}
