#include "replay/simulation/rooms.h"

#include "replay/model/final_nodes.h"
#include "replay/model/laws.h"
#include "replay/model/settings.h"

#include <inttypes.h>

/* A rank's nodes lie together. */
static uint32_t first_of_kind(const Run *run, uint32_t node, NodeKind kind)
{
    uint32_t rank = run->nodes[node].rank;
    while (node > 0 && run->nodes[node - 1].rank == rank)
        node--;
    for (; node < run->n_nodes && run->nodes[node].rank == rank; node++)
        if (run->nodes[node].kind == kind)
            return node;
    return NONE;
}

/* In tiles if those are all alike, and else in bytes. */
static ShortText describe_room(const Demand *demand, uint32_t node, uint64_t room)
{
    uint64_t tiles = room / demand_largest_tile(demand, node);
    return demand_has_mixed_sizes(demand, node)
               ? format_bytes(room)
               : short_text("%s tile%s", format_count(tiles).text, plural(tiles));
}

static gboolean refuse_room(const Run *run, const Demand *demand, uint32_t node, uint64_t room,
                            GError **error)
{
    uint32_t index = NONE;
    uint64_t needed = demand_largest_step(demand, node, &index),
             tile = demand_largest_tile(demand, node);
    const Event *event = &run->events[index];
    g_autofree char *what =
        event->kind == EVENT_TASK_START
            ? run_describe_task(run, event->index)
            : g_strdup(needed > tile ? "the load of a partitioned whole" : "one of its tiles");
    ShortText least = demand_has_mixed_sizes(demand, node)
                          ? short_text("%" PRIu64 "KiB", (needed + 1023) / 1024)
                          : short_text("%" PRIu64 "tiles", needed / tile);
    return fail(error, "--room leaves %s room for %s, but %s needs %s at once; give at least %s",
                run->nodes[node].name, describe_room(demand, node, room).text, what,
                describe_room(demand, node, needed).text, least.text);
}

static gboolean choose_room(const Run *run, const Demand *demand, uint32_t node,
                            const NodeSize *choice, uint64_t *room, GError **error)
{
    if (!choice || choice->factor > 0) {
        const char *doubt = !(run->knows & KNOWS_RESIDENCY)          ? "does not record residency"
                            : !(laws_trust(run, node) & TRUST_PEAKS) ? "fails a law"
                                                                     : NULL;
        *room = (uint64_t)MIN((double)*room * (choice ? choice->factor : 1), 0x1p63);
        return !doubt || !demand_exists(demand, node) ||
               fail(error,
                    "%s, so the room that %s had is unknown; give --room, as in --room 200MiB or "
                    "--room 54tiles",
                    doubt, run->nodes[node].name);
    }
    if (!choice->in_tiles && run->sizeless)
        return fail(error, "gives no sizes, so --room must count tiles, as in --room 54tiles");
    *room = MIN(choice->amount, AMPLE_ROOM);
    if (choice->in_tiles &&
        !g_uint64_checked_mul(room, choice->amount, demand_largest_tile(demand, node)))
        *room = AMPLE_ROOM;
    return TRUE;
}

/* Of the nodes that were given too little, it names the one that needs most, so that the room that
 * it advises does for all. */
static gboolean check_fits(const Run *run, const Demand *demand, const GArray *choices,
                           const NodeRoom *rooms, GError **error)
{
    uint32_t neediest = NONE;
    uint64_t most = 0;
    for (uint32_t i = 0; i < run->n_nodes; i++) {
        uint64_t needed = demand_largest_step(demand, i, &(uint32_t){0});
        if (node_size_for(choices, &run->nodes[i], run->busy_kinds) &&
            needed > MAX(rooms[i].room, most)) {
            neediest = i;
            most = needed;
        }
    }
    return neediest == NONE || refuse_room(run, demand, neediest, rooms[neediest].room, error);
}

/* A choice that applies to no node would silently do nothing. */
static gboolean check_choice(const Run *run, const NodeRoom *rooms, const NodeSize *choice,
                             GError **error)
{
    const char *example = NULL;
    for (uint32_t i = run->n_nodes; i-- > 0;) {
        if (rooms[i].room == UNLIMITED)
            continue;
        if (!choice->node || node_matches(&run->nodes[i], choice->node))
            return TRUE;
        example = run->nodes[i].name;
    }
    return example
               ? misuse(error,
                        "--room %s=: names no node that evicts; name one such as \"%s\", or none "
                        "for all",
                        choice->node, example)
               : fail(
                     error,
                     "has no GPU at work and no disk, so nothing can be evicted; leave out --room");
}

gboolean rooms_any_evicts(const Run *run, const NodeRoom *rooms)
{
    for (uint32_t i = 0; i < run->n_nodes; i++)
        if (rooms[i].room != UNLIMITED && demand_exists(run_demand(run), i))
            return TRUE;
    return FALSE;
}

NodeRoom *rooms_choose(const Run *run, const WhatIf *what_if, GError **error)
{
    const Demand *demand = run_demand(run);
    const NodeState *ends = run_final_nodes(run);
    const GArray *choices = what_if->rooms;
    g_autofree NodeRoom *rooms = g_new0(NodeRoom, run->n_nodes + 1);
    for (uint32_t i = 0; i < run->n_nodes; i++) {
        NodeKind kind = run->nodes[i].kind;
        uint32_t ram = first_of_kind(run, i, NODE_RAM);
        rooms[i] =
            (NodeRoom){UNLIMITED, kind == NODE_RAM ? first_of_kind(run, i, NODE_DISK) : ram, ram};
        gboolean can_evict =
            kind == NODE_RAM ? rooms[i].store != NONE || ends[i].evictions > 0 : kind != NODE_DISK;
        if (!can_evict || !node_kind_does_work(kind, run->busy_kinds))
            continue;
        /* Where a node evicted, its peak is what it could use of its limit. */
        gboolean was_full = node_was_full(&ends[i]);
        uint64_t limit = was_full || what_if_has_plan(what_if) ? 0 : settings_limit(run, i).bytes;
        rooms[i].room = limit ? limit : demand_room_at_peak(demand, i, &ends[i]);
        const NodeSize *choice = node_size_for(choices, &run->nodes[i], run->busy_kinds);
        if (!choose_room(run, demand, i, choice, &rooms[i].room, error))
            return NULL;
        /* StarPU's invalid copies keep their buffers, so the peak of valid ones would be too
         * little. */
        if (!choice && !limit && !was_full && !what_if_has_plan(what_if))
            rooms[i].room = AMPLE_ROOM;
    }
    if (!check_fits(run, demand, choices, rooms, error))
        return NULL;
    /* A node that evicts takes in only what its own tasks need, so it is no store for another. */
    for (uint32_t i = 0; i < run->n_nodes; i++)
        if (rooms[i].store != NONE && rooms[rooms[i].store].room != UNLIMITED)
            rooms[i].store = first_of_kind(run, i, NODE_DISK);
    for (guint i = 0; choices && i < choices->len; i++)
        if (!check_choice(run, rooms, &g_array_index(choices, NodeSize, i), error))
            return NULL;
    return g_steal_pointer(&rooms);
}

static ShortText describe_range(ShortText least, ShortText most, const char *unit)
{
    if (g_str_equal(least.text, most.text))
        return short_text("room for %s%s", most.text, unit);
    return short_text("room for %s to %s%s", least.text, most.text, unit);
}

ShortText rooms_describe(const Run *run, const NodeRoom *rooms)
{
    const Demand *demand = run_demand(run);
    uint64_t least = UNLIMITED, most = 0, least_tiles = UNLIMITED, most_tiles = 0;
    gboolean mixed = FALSE;
    for (uint32_t i = 0; i < run->n_nodes; i++) {
        if (rooms[i].room >= AMPLE_ROOM || !demand_exists(demand, i))
            continue;
        uint64_t tiles = rooms[i].room / demand_largest_tile(demand, i);
        least = MIN(least, rooms[i].room);
        most = MAX(most, rooms[i].room);
        least_tiles = MIN(least_tiles, tiles);
        most_tiles = MAX(most_tiles, tiles);
        mixed |= demand_has_mixed_sizes(demand, i);
    }
    if (least == UNLIMITED)
        return (ShortText){""};
    if (mixed)
        return describe_range(format_bytes(least), format_bytes(most), "");
    return describe_range(format_count(least_tiles), format_count(most_tiles),
                          most_tiles == 1 ? " tile" : " tiles");
}
