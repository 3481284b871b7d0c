/* Which node of a simulated run holds which tile. Every change is added to the trace. */
#include "replay/simulation/simulation_private.h"

#include "base/array.h"

/* The tile's copy on the node, which is made if it is new. NONE for no node. */
static uint32_t copy_on(Simulation *simulation, GArray *copies, uint32_t tile, uint32_t node)
{
    uint32_t known = node == NONE ? NONE : map_get(simulation->copy_numbers, map_key(tile, node));
    if (node == NONE || known != NONE)
        return known;
    SimulatedCopy copy = {tile, node, .room = MAX(simulation->run->tiles[tile].most_bytes, 1),
                          .first_waiter = NONE, .first_relayed = NONE};
    map_set(simulation->copy_numbers, map_key(tile, node), copies->len);
    return g_array_append_val(copies, copy)->len - 1;
}

void memories_init(Simulation *simulation)
{
    const Run *run = simulation->run;
    simulation->tiles = simulation_own(simulation, g_new(SimulatedTile, run->n_tiles + 1));
    for (uint32_t i = 0; i < run->n_tiles; i++)
        simulation->tiles[i] =
            (SimulatedTile){run->tiles[i].bytes, .home = NONE, .first_holder = NONE,
                            .last_holder = NONE, .waiting_writer = NONE};
    g_autoptr(GArray) copies =
        g_array_sized_new(FALSE, FALSE, sizeof(SimulatedCopy), run->n_copies);
    for (uint32_t i = 0; i < run->n_copies; i++)
        copy_on(simulation, copies, run->copies[i].tile, run->copies[i].node);
    for (guint i = 0; i < copies->len; i++) {
        SimulatedCopy copy = g_array_index(copies, SimulatedCopy, i);
        copy.store =
            copy_on(simulation, copies, copy.tile, simulation->setup->rooms[copy.node].store);
        copy.ram = copy_on(simulation, copies, copy.tile, simulation->setup->rooms[copy.node].ram);
        g_array_index(copies, SimulatedCopy, i) = copy;
    }
    simulation->copies = simulation_own(simulation, array_steal(copies, &simulation->n_copies));
}

uint32_t memories_valid_copy(const Simulation *simulation, uint32_t tile, uint32_t node)
{
    uint32_t copy = map_get(simulation->copy_numbers, map_key(tile, node));
    return copy != NONE && simulation->copies[copy].is_valid ? copy : NONE;
}

gboolean memories_is_mapped(const Simulation *simulation, uint32_t copy)
{
    return copy < simulation->run->n_copies && simulation->run->copies[copy].mapped;
}

void memories_set_buffer(Simulation *simulation, uint32_t index, uint64_t bytes)
{
    SimulatedCopy *copy = &simulation->copies[index];
    SimulatedNode *node = &simulation->nodes[copy->node];
    gboolean is_new = copy->buffer == 0 && bytes > 0;
    node->taken += bytes - copy->buffer;
    node->most_taken = MAX(node->most_taken, node->taken);
    node->n_buffers += (bytes > 0) - (copy->buffer > 0);
    node->most_units = MAX(node->most_units, allocation_units(&simulation->run->nodes[copy->node],
                                                              node->n_buffers, node->taken));
    copy->buffer = bytes;
    if (bytes == 0 && simulation->plan)
        copy->n_reservations = 0;
    if (bytes == 0 || is_new)
        victims_mark_tidy(simulation, index, is_new);
    if (is_new)
        victims_touch(simulation, index);
    else
        victims_update(simulation, index);
}

void memories_record(const Simulation *simulation, ChangeKind kind, uint32_t tile, uint32_t node)
{
    if (simulation->trace)
        trace_add_change(simulation->trace, simulation->now, kind, tile, node);
}

void memories_gain(Simulation *simulation, uint32_t index, ChangeKind kind)
{
    SimulatedCopy *copy = &simulation->copies[index];
    SimulatedTile *tile = &simulation->tiles[copy->tile];
    if (copy->is_valid)
        return;
    copy->is_valid = TRUE;
    copy->previous_holder = tile->last_holder;
    copy->next_holder = NONE;
    *(tile->last_holder == NONE ? &tile->first_holder
                                : &simulation->copies[tile->last_holder].next_holder) = index;
    tile->last_holder = index;
    tile->ever_held = TRUE;
    if (kind == CHANGE_HOME)
        tile->home = index;
    tile->n_holders++;
    SimulatedCopy *rank = rank_record(simulation, index);
    if (++rank->n_on_rank == 2)
        victims_update(simulation, rank->on_rank);
    rank->on_rank ^= index;
    memories_set_buffer(simulation, index, copy->buffer > 0 ? copy->buffer : copy->room);
    memories_record(simulation, kind, copy->tile, copy->node);
}

static void leave_holders(Simulation *simulation, uint32_t index)
{
    const SimulatedCopy *copy = &simulation->copies[index];
    SimulatedTile *tile = &simulation->tiles[copy->tile];
    uint32_t previous = copy->previous_holder, next = copy->next_holder;
    *(previous == NONE ? &tile->first_holder : &simulation->copies[previous].next_holder) = next;
    *(next == NONE ? &tile->last_holder : &simulation->copies[next].previous_holder) = previous;
    tile->n_holders--;
    SimulatedCopy *rank = rank_record(simulation, index);
    rank->on_rank ^= index;
    if (--rank->n_on_rank == 1)
        victims_update(simulation, rank->on_rank);
}

void memories_lose(Simulation *simulation, uint32_t index, ChangeKind kind)
{
    SimulatedCopy *copy = &simulation->copies[index];
    if (copy->is_valid) {
        copy->is_valid = FALSE;
        leave_holders(simulation, index);
        memories_record(simulation, kind, copy->tile, copy->node);
    }
    /* A plan counts on the room of an invalid copy. */
    gboolean keeps_buffer =
        kind == CHANGE_INVALIDATE && !(simulation->plan && node_evicts(simulation, copy->node));
    memories_set_buffer(simulation, index, keeps_buffer ? copy->buffer : 0);
    if (node_evicts(simulation, copy->node))
        simulation_wake_node(simulation, copy->node, simulation->now);
}

/* Content that is about to go or to change is not written back. */
static void cancel_write_back(Simulation *simulation, uint32_t copy)
{
    if (simulation->copies[copy].store != NONE)
        requests_cancel(simulation, simulation->copies[copy].store);
}

void memories_lose_tile(Simulation *simulation, uint32_t tile, ChangeKind kind)
{
    for (uint32_t copy; (copy = simulation->tiles[tile].last_holder) != NONE;) {
        cancel_write_back(simulation, copy);
        memories_lose(simulation, copy, kind);
    }
}

/* A tile's home and the copies that map it are one memory, so a write to one spares the others. */
void memories_write(Simulation *simulation, uint32_t copy)
{
    const SimulatedTile *tile = &simulation->tiles[simulation->copies[copy].tile];
    gboolean writes_home = copy == tile->home || memories_is_mapped(simulation, copy);
    for (uint32_t other = tile->first_holder, next = NONE; other != NONE; other = next) {
        next = simulation->copies[other].next_holder;
        cancel_write_back(simulation, other);
        gboolean is_home = other == tile->home || memories_is_mapped(simulation, other);
        if (other != copy && !(writes_home && is_home))
            memories_lose(simulation, other, CHANGE_INVALIDATE);
    }
    victims_mark_tidy(simulation, copy, FALSE);
}
