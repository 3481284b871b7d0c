#include "replay/simulation/memories.h"

#include <string.h>

static uint32_t add_copy(Memories *memories, uint32_t tile, uint32_t node)
{
    SimulatedCopy copy = {tile, node, .facts.next_use = NONE, .task_started = -1};
    map_set(memories->copy_numbers, map_key(tile, node), memories->copies->len);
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
                   .copy_numbers = map_new(),
                   .links = map_new()};
    memset(memories->heap_places, 0xff, run->n_copies * sizeof(uint32_t));
    for (uint32_t i = 0; i < run->n_tiles; i++)
        memories->tiles[i] = (SimulatedTile){.bytes = run->tiles[i].bytes, .home = NONE};
    for (uint32_t i = 0; i < run->n_copies; i++)
        add_copy(memories, run->copies[i].tile, run->copies[i].node);
    for (uint32_t i = 0; i < run->n_nodes; i++) {
        memories->nodes[i].sources = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        if (rooms[i].room != UNLIMITED)
            memories->nodes[i].victims = heap_new(memories->heap_places);
    }
    for (uint32_t i = 0; i < run->n_links; i++) {
        map_set(memories->links, link_key(run->links[i].from, run->links[i].to), i);
        g_array_append_val(memories->nodes[run->links[i].to].sources, run->links[i].from);
    }
    return memories;
}

void memories_free(Memories *memories)
{
    for (uint32_t i = 0; i < memories->run->n_nodes; i++) {
        g_clear_pointer(&memories->nodes[i].victims, heap_free);
        g_array_unref(memories->nodes[i].sources);
    }
    for (uint32_t i = 0; i < memories->run->n_tiles; i++)
        tile_holders_clear(&memories->tiles[i].holders);
    g_hash_table_unref(memories->copy_numbers);
    g_array_unref(memories->copies);
    g_hash_table_unref(memories->links);
    g_free(memories->tiles);
    g_free(memories->nodes);
    g_free(memories->heap_places);
    g_free(memories);
}

uint32_t memories_copy(Memories *memories, uint32_t tile, uint32_t node)
{
    uint32_t copy = map_get(memories->copy_numbers, map_key(tile, node));
    return copy == NONE ? add_copy(memories, tile, node) : copy;
}

uint32_t memories_resident_copy(const Memories *memories, uint32_t tile, uint32_t node)
{
    uint32_t copy = map_get(memories->copy_numbers, map_key(tile, node));
    return copy != NONE && SIMULATED_COPY(memories, copy)->resident ? copy : NONE;
}

TileHolder memories_holder(const Memories *memories, uint32_t copy)
{
    const SimulatedCopy *state = SIMULATED_COPY(memories, copy);
    const Node *node = &memories->run->nodes[state->node];
    gboolean is_owner = node->rank == memories->run->tiles[state->tile].owner;
    return (TileHolder){copy, node->rank, 2 * (node->kind == NODE_RAM) + is_owner};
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

/* If the tile has one holder, sets whether that counts as its only copy. */
static void mark_only_copy(Memories *memories, const SimulatedTile *tile, gboolean is_only)
{
    if (tile->holders.count != 1)
        return;
    HolderWalk walk = tile_holders_walk(&tile->holders, ALL_RANKS);
    uint32_t copy = holder_walk_next(&walk);
    SimulatedCopy *state = SIMULATED_COPY(memories, copy);
    Memory *node = &memories->nodes[state->node];
    state->facts.is_only_copy = is_only;
    node->only_copies += is_only ? 1 : -1;
    if (node->victims && heap_has(node->victims, copy))
        memories_set_evictable(memories, copy, TRUE);
}

/* Adds the copy to its tile's holders or takes it from them, as it is now resident or not. */
static void update_holders(Memories *memories, uint32_t copy)
{
    const SimulatedCopy *state = SIMULATED_COPY(memories, copy);
    SimulatedTile *tile = &memories->tiles[state->tile];
    mark_only_copy(memories, tile, FALSE);
    if (state->resident)
        tile_holders_add(&tile->holders, memories_holder(memories, copy));
    else
        tile_holders_remove(&tile->holders, memories_holder(memories, copy));
    mark_only_copy(memories, tile, TRUE);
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
    memories->nodes[state->node].held++;
    memories->nodes[state->node].room_taken += state->room;
    update_holders(memories, copy);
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
    memories->nodes[state->node].held--;
    memories->nodes[state->node].room_taken -= state->room;
    update_holders(memories, copy);
    trace_add_change(memories->trace, memories->now, kind, state->tile, state->node);
}

void memories_set_room(Memories *memories, uint32_t copy, uint64_t room)
{
    SimulatedCopy *state = SIMULATED_COPY(memories, copy);
    if (state->resident)
        memories->nodes[state->node].room_taken += room - state->room;
    state->room = room;
}

static int latest_first(gconstpointer a, gconstpointer b)
{
    return COMPARE(*(const uint32_t *)b, *(const uint32_t *)a);
}

/* As uint32_t. Unlike a walk, the list outlasts their loss. */
static GArray *list_holders(const SimulatedTile *tile)
{
    GArray *copies = g_array_sized_new(FALSE, FALSE, sizeof(uint32_t), tile->holders.count);
    HolderWalk walk = tile_holders_walk(&tile->holders, ALL_RANKS);
    for (uint32_t copy; (copy = holder_walk_next(&walk)) != NONE;)
        g_array_append_val(copies, copy);
    g_array_sort(copies, latest_first);
    return copies;
}

void memories_lose_tile(Memories *memories, uint32_t tile, ChangeKind kind)
{
    g_autoptr(GArray) holders = list_holders(&memories->tiles[tile]);
    for (guint i = 0; i < holders->len; i++)
        memories_lose(memories, g_array_index(holders, uint32_t, i), kind);
}

gboolean memories_is_mapped(const Memories *memories, uint32_t copy)
{
    return copy < memories->run->n_copies && memories->run->copies[copy].mapped;
}

void memories_write(Memories *memories, uint32_t copy)
{
    const SimulatedTile *tile = &memories->tiles[SIMULATED_COPY(memories, copy)->tile];
    gboolean writes_home = copy == tile->home || memories_is_mapped(memories, copy);
    g_autoptr(GArray) holders = list_holders(tile);
    for (guint i = 0; i < holders->len; i++) {
        uint32_t other = g_array_index(holders, uint32_t, i);
        gboolean is_home = other == tile->home || memories_is_mapped(memories, other);
        if (other != copy && !(writes_home && is_home))
            memories_lose(memories, other, CHANGE_INVALIDATE);
    }
}
