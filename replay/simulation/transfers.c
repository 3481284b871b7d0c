#include "replay/simulation/transfers.h"

/* A whole is a handle that stands for its tiles. */
static uint32_t handle_for(Trace *trace, const uint32_t *tiles, uint32_t count)
{
    if (count == 1)
        return tiles[0];
    uint32_t whole = trace_add_handle(trace, 0), first = trace->parts->len;
    for (uint32_t i = 0; i < count; i++)
        trace_add_part(trace, tiles[i]);
    Handle *handle = TRACE_HANDLE(trace, whole);
    handle->no_tile = TRUE;
    handle->first_part = first;
    handle->n_parts = count;
    return whole;
}

/* `from` is NONE for a tile that no node holds, as in a log that names no store. */
static void transfer(Memories *memories, const uint32_t *tiles, uint32_t count, uint32_t from,
                     uint32_t to)
{
    Transfer added = {memories->now, memories->now,
                      .handle = handle_for(memories->trace, tiles, count), .from = from, .to = to};
    for (uint32_t i = 0; i < count; i++)
        added.bytes += memories->tiles[tiles[i]].bytes;
    trace_add_transfer(memories->trace, added);
    for (uint32_t i = 0; i < count; i++)
        memories_gain(memories, memories_copy(memories, tiles[i], to), CHANGE_GAIN);
}

static gboolean are_linked(const Memories *memories, uint32_t from, uint32_t to)
{
    return map_get(memories->links, link_key(from, to)) != NONE;
}

static gboolean never_evicts(const Memories *memories, uint32_t node)
{
    return node != NONE && memories->rooms[node].room == UNLIMITED;
}

/* The greater, the better the copy is as a source for `to`: of its rank, else linked to it in the
 * recording, else by its own merit. 0 for NONE. */
static uint64_t source_merit(const Memories *memories, uint32_t copy, uint32_t to)
{
    if (copy == NONE)
        return 0;
    TileHolder holder = memories_holder(memories, copy);
    gboolean is_near = holder.rank == memories->run->nodes[to].rank;
    gboolean is_linked = are_linked(memories, SIMULATED_COPY(memories, copy)->node, to);
    return 1 + map_key(8 * is_near + 4 * is_linked + holder.merit, copy);
}

static uint32_t better_source(const Memories *memories, uint32_t a, uint32_t b, uint32_t to)
{
    return source_merit(memories, a, to) >= source_merit(memories, b, to) ? a : b;
}

/* A node, or NONE if none holds the tile. Of many holders, only the linked ones can beat the first
 * of all and the first of the rank. */
static uint32_t best_holder(const Memories *memories, uint32_t tile, uint32_t to)
{
    const TileHolders *holders = &memories->tiles[tile].holders;
    const GArray *sources = memories->nodes[to].sources;
    HolderWalk all = tile_holders_walk(holders, ALL_RANKS);
    uint32_t best = holder_walk_next(&all);
    if (holders->count <= sources->len) {
        for (uint32_t copy; (copy = holder_walk_next(&all)) != NONE;)
            best = better_source(memories, best, copy, to);
    } else {
        HolderWalk near = tile_holders_walk(holders, memories->run->nodes[to].rank);
        best = better_source(memories, best, holder_walk_next(&near), to);
        for (guint i = 0; i < sources->len; i++) {
            uint32_t from = g_array_index(sources, uint32_t, i);
            best = better_source(memories, best, memories_resident_copy(memories, tile, from), to);
        }
    }
    return best == NONE ? NONE : SIMULATED_COPY(memories, best)->node;
}

/* A trace may not say where a tile starts. It is then taken to have been there all along. */
static void assume_home(Memories *memories, uint32_t tile, uint32_t reader)
{
    uint32_t home = never_evicts(memories, reader) ? reader : memories->rooms[reader].store;
    if (memories->tiles[tile].ever_held || home == NONE)
        return;
    Time now = memories->now;
    memories->now = memories->tiles[tile].registered;
    memories_gain(memories, memories_copy(memories, tile, home), CHANGE_HOME);
    memories->now = now;
}

/* Brings the tile as far as the last node before `to`, and returns that node. */
static uint32_t approach(Memories *memories, uint32_t tile, uint32_t to)
{
    uint32_t from = best_holder(memories, tile, to);
    if (from == NONE)
        return NONE;
    const uint32_t stops[] = {memories->rooms[from].ram, memories->rooms[to].ram};
    for (size_t i = 0; i < G_N_ELEMENTS(stops) && !are_linked(memories, from, to); i++) {
        if (stops[i] == to || !never_evicts(memories, stops[i]))
            continue;
        if (!memories_hold(memories, tile, stops[i]))
            transfer(memories, &tile, 1, from, stops[i]);
        from = stops[i];
    }
    return from;
}

void transfers_load(Memories *memories, uint32_t tile, uint32_t node)
{
    assume_home(memories, tile, node);
    uint32_t copy = memories_copy(memories, tile, node);
    if (memories_is_mapped(memories, copy))
        memories_gain(memories, copy, CHANGE_MAP);
    if (!SIMULATED_COPY(memories, copy)->resident)
        transfer(memories, &tile, 1, approach(memories, tile, node), node);
}

static gboolean holds_all(const Memories *memories, uint32_t node, const uint32_t *tiles,
                          uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (node == NONE || !memories_hold(memories, tiles[i], node))
            return FALSE;
    return TRUE;
}

void transfers_load_whole(Memories *memories, const uint32_t *tiles, uint32_t count, uint32_t node)
{
    uint32_t from = best_holder(memories, tiles[0], node);
    if (count > 1 && holds_all(memories, from, tiles, count)) {
        transfer(memories, tiles, count, from, node);
    } else if (count == 1 || never_evicts(memories, node)) {
        for (uint32_t i = 0; i < count; i++)
            transfers_load(memories, tiles[i], node);
    } else { /* its parts lie apart, and are gathered first */
        from = memories->rooms[node].store;
        for (uint32_t i = 0; i < count && from != NONE; i++)
            transfers_load(memories, tiles[i], from);
        transfer(memories, tiles, count, from, node);
    }
}

void transfers_write_back(Memories *memories, uint32_t copy)
{
    SimulatedCopy state = *SIMULATED_COPY(memories, copy);
    uint32_t store = memories->rooms[state.node].store;
    if (store != NONE)
        transfer(memories, &state.tile, 1, state.node, store);
}
