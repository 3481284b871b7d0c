#include "replay/simulation/memories.h"

#include <string.h>

static uint32_t add_copy(Memories *memories, uint32_t tile, uint32_t node)
{
    SimulatedCopy copy = {tile, node, memories->tiles[tile].first_copy, .facts.next_use = NONE,
                          .task_started = -1};
    memories->tiles[tile].first_copy = memories->copies->len;
    return g_array_append_val(memories->copies, copy)->len - 1;
}

Memories *memories_new(const Run *run, const Policy *policy, const NodeRoom *rooms, Trace *trace)
{
    Memories *memories = g_new(Memories, 1);
    *memories =
        (Memories){run,
                   policy,
                   rooms,
                   trace,
                   .copies = g_array_sized_new(FALSE, FALSE, sizeof(SimulatedCopy), run->n_copies),
                   .tiles = g_new0(SimulatedTile, run->n_tiles + 1),
                   .nodes = g_new0(Memory, run->n_nodes + 1),
                   .heap_places = g_new(uint32_t, run->n_copies + 1),
                   .links = map_new()};
    memset(memories->heap_places, 0xff, run->n_copies * sizeof(uint32_t));
    for (uint32_t i = 0; i < run->n_tiles; i++)
        memories->tiles[i] =
            (SimulatedTile){.bytes = run->tiles[i].bytes, .first_copy = NONE, .home = NONE};
    for (uint32_t i = 0; i < run->n_copies; i++)
        add_copy(memories, run->copies[i].tile, run->copies[i].node);
    for (uint32_t i = 0; i < run->n_nodes; i++)
        if (rooms[i].room != UNLIMITED)
            memories->nodes[i].victims = heap_new(memories->heap_places);
    for (uint32_t i = 0; i < run->n_links; i++)
        map_set(memories->links, link_key(run->links[i].from, run->links[i].to), i);
    return memories;
}

void memories_free(Memories *memories)
{
    for (uint32_t i = 0; i < memories->run->n_nodes; i++)
        g_clear_pointer(&memories->nodes[i].victims, heap_free);
    g_array_unref(memories->copies);
    g_hash_table_unref(memories->links);
    g_free(memories->tiles);
    g_free(memories->nodes);
    g_free(memories->heap_places);
    g_free(memories);
}

static uint32_t find_copy(const Memories *memories, uint32_t tile, uint32_t node)
{
    uint32_t copy = memories->tiles[tile].first_copy;
    while (copy != NONE && SIMULATED_COPY(memories, copy)->node != node)
        copy = SIMULATED_COPY(memories, copy)->sibling;
    return copy;
}

uint32_t memories_copy(Memories *memories, uint32_t tile, uint32_t node)
{
    uint32_t copy = find_copy(memories, tile, node);
    return copy == NONE ? add_copy(memories, tile, node) : copy;
}

gboolean memories_hold(const Memories *memories, uint32_t tile, uint32_t node)
{
    uint32_t copy = find_copy(memories, tile, node);
    return copy != NONE && SIMULATED_COPY(memories, copy)->resident;
}

void memories_set_evictable(Memories *memories, uint32_t copy, gboolean evictable)
{
    const SimulatedCopy *state = SIMULATED_COPY(memories, copy);
    Heap *victims = memories->nodes[state->node].victims;
    if (victims && evictable && state->resident)
        heap_set(victims, copy, memories->policy->priority(&state->facts));
    else if (victims)
        heap_remove(victims, copy);
}

/* After the tile has gained or lost a holder. */
static void update_only_copy(Memories *memories, const SimulatedTile *tile)
{
    for (uint32_t i = tile->first_copy; i != NONE; i = SIMULATED_COPY(memories, i)->sibling) {
        SimulatedCopy *copy = SIMULATED_COPY(memories, i);
        Memory *node = &memories->nodes[copy->node];
        gboolean is_only = copy->resident && tile->holders == 1;
        if (is_only == copy->facts.is_only_copy)
            continue;
        copy->facts.is_only_copy = is_only;
        node->only_copies += is_only ? 1 : -1;
        if (node->victims && heap_has(node->victims, i))
            memories_set_evictable(memories, i, TRUE);
    }
}

void memories_gain(Memories *memories, uint32_t copy, ChangeKind kind)
{
    SimulatedCopy *state = SIMULATED_COPY(memories, copy);
    SimulatedTile *tile = &memories->tiles[state->tile];
    if (state->resident)
        return;
    state->resident = tile->ever_held = TRUE;
    if (kind == CHANGE_HOME)
        tile->home = copy;
    tile->holders++;
    memories->nodes[state->node].held++;
    memories->nodes[state->node].room_taken += state->room;
    update_only_copy(memories, tile);
    trace_add_change(memories->trace, memories->now, kind, state->tile, state->node);
}

void memories_lose(Memories *memories, uint32_t copy, ChangeKind kind)
{
    SimulatedCopy *state = SIMULATED_COPY(memories, copy);
    if (!state->resident)
        return;
    /* At one instant a run has its changes before its tasks, so the task would lack this copy. */
    if (state->task_started == memories->now)
        memories->now++;
    memories_set_evictable(memories, copy, FALSE);
    state->resident = FALSE;
    memories->tiles[state->tile].holders--;
    memories->nodes[state->node].held--;
    memories->nodes[state->node].room_taken -= state->room;
    update_only_copy(memories, &memories->tiles[state->tile]);
    trace_add_change(memories->trace, memories->now, kind, state->tile, state->node);
}

void memories_set_room(Memories *memories, uint32_t copy, uint64_t room)
{
    SimulatedCopy *state = SIMULATED_COPY(memories, copy);
    if (state->resident)
        memories->nodes[state->node].room_taken += room - state->room;
    state->room = room;
}

void memories_lose_tile(Memories *memories, uint32_t tile, ChangeKind kind)
{
    for (uint32_t i = memories->tiles[tile].first_copy; i != NONE;
         i = SIMULATED_COPY(memories, i)->sibling)
        memories_lose(memories, i, kind);
}

gboolean memories_is_mapped(const Memories *memories, uint32_t copy)
{
    return copy < memories->run->n_copies && memories->run->copies[copy].mapped;
}

void memories_write(Memories *memories, uint32_t copy)
{
    const SimulatedTile *tile = &memories->tiles[SIMULATED_COPY(memories, copy)->tile];
    gboolean writes_home = copy == tile->home || memories_is_mapped(memories, copy);
    for (uint32_t i = tile->first_copy; i != NONE; i = SIMULATED_COPY(memories, i)->sibling)
        if (i != copy && !(writes_home && (i == tile->home || memories_is_mapped(memories, i))))
            memories_lose(memories, i, CHANGE_INVALIDATE);
}
