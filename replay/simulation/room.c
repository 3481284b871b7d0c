/* Getting a buffer. A node's thread makes room for one copy at a time, and waits meanwhile for the
 * write-back of each victim and for each allocation. */
#include "replay/simulation/simulation_private.h"

/* StarPU's defaults. Once it finds no clean buffer to reuse, it frees this many times the size that
 * it needs. When under the first percentage of the buffers are known to be clean, it goes on from
 * the oldest, writing back, until the second are. */
#define RECLAIM_FACTOR 2
#define LEAST_CLEAN 5
#define TARGET_CLEAN 10

gboolean room_is_being_made(const Simulation *simulation, uint32_t node)
{
    return simulation->nodes[node].writing_back != NONE ||
           simulation->nodes[node].allocating_until > simulation->now;
}

static void spend_on_allocating(Simulation *simulation, uint32_t index, double cost)
{
    SimulatedNode *node = &simulation->nodes[index];
    if (cost < 1)
        return;
    node->allocating_until = simulation->now + llround(MIN(cost, (double)LIMIT_TIME));
    simulation_wake_node(simulation, index, node->allocating_until);
    if (simulation->trace && node->worker != NONE)
        trace_add_allocation(
            simulation->trace,
            (Allocation){simulation->now, node->allocating_until, node->worker, index});
}

static AllocationCost cost_on(const Simulation *simulation, uint32_t node)
{
    return simulation->runtime ? simulation->runtime->allocations[node] : (AllocationCost){0};
}

static gboolean needs_write_back(const Simulation *simulation, uint32_t copy)
{
    return is_only_copy(simulation, copy) && simulation->copies[copy].store != NONE;
}

static gboolean is_held(const SimulatedCopy *copy)
{
    return copy->n_jobs > 0 || copy->n_transfers > 0;
}

/* Frees the victim's buffer, where another could not simply take it over. */
static void reclaim(Simulation *simulation, uint32_t victim)
{
    uint32_t index = simulation->copies[victim].node;
    SimulatedNode *node = &simulation->nodes[index];
    node->to_reclaim -= MIN(node->to_reclaim, simulation->copies[victim].buffer);
    memories_lose(simulation, victim, CHANGE_EVICT);
}

static void start_write_back(Simulation *simulation, uint32_t victim)
{
    SimulatedNode *node = &simulation->nodes[simulation->copies[victim].node];
    node->writing_back = victim;
    node->since = simulation->now;
    requests_write_back(simulation, victim, URGENCY_DEMAND, node->worker);
}

void room_resume(Simulation *simulation, uint32_t index)
{
    SimulatedNode *node = &simulation->nodes[index];
    uint32_t victim = node->writing_back;
    if (victim == NONE ||
        simulation->copies[simulation->copies[victim].store].request.state != REQUEST_NONE)
        return;
    node->writing_back = NONE;
    if (simulation->trace && simulation->runtime && node->worker != NONE)
        trace_add_wait(simulation->trace, node->since, simulation->now, node->worker,
                       WAIT_MAKING_ROOM);
    const SimulatedCopy *copy = &simulation->copies[victim];
    if (is_held(copy) || needs_write_back(simulation, victim))
        return;
    reclaim(simulation, victim);
    spend_on_allocating(simulation, index, cost_on(simulation, index).per_reclaim);
}

gboolean room_evict(Simulation *simulation, uint32_t copy, uint32_t worker)
{
    uint32_t node = simulation->copies[copy].node;
    if (is_held(&simulation->copies[copy]) || room_is_being_made(simulation, node))
        return FALSE;
    if (!needs_write_back(simulation, copy)) {
        memories_lose(simulation, copy, CHANGE_EVICT);
        return TRUE;
    }
    simulation->nodes[node].worker = worker;
    start_write_back(simulation, copy);
    return FALSE;
}

/* A job that is larger than the room gets what it needs. */
static gboolean has_room(const SimulatedNode *node, uint64_t bytes, uint32_t victim)
{
    return node->taken + bytes <= (victim == NONE ? MAX(node->room, node->committed) : node->room);
}

/* Evicts until the copy has room for that many more bytes, or the node has to wait. */
static gboolean make_room(Simulation *simulation, uint32_t copy, uint64_t bytes, Urgency urgency)
{
    uint32_t index = simulation->copies[copy].node;
    SimulatedNode *node = &simulation->nodes[index];
    while (!room_is_being_made(simulation, index)) {
        uint32_t victim = victims_first(simulation, index, urgency);
        if (victim == NONE)
            node->to_reclaim = 0;
        if (node->to_reclaim == 0 && has_room(node, bytes, victim))
            return TRUE;
        if (victim == NONE)
            return FALSE;
        uint32_t reusable =
            node->to_reclaim == 0 ? victims_first_reusable(simulation, copy, urgency) : NONE;
        if (reusable != NONE) {
            memories_lose(simulation, reusable, CHANGE_EVICT);
            continue;
        }
        if (node->to_reclaim == 0 && !simulation->plan)
            node->to_reclaim = RECLAIM_FACTOR * bytes;
        if (needs_write_back(simulation, victim)) {
            start_write_back(simulation, victim);
            continue;
        }
        gboolean fits = simulation->copies[victim].buffer == bytes;
        reclaim(simulation, victim);
        spend_on_allocating(simulation, index, fits ? 0 : cost_on(simulation, index).per_reclaim);
    }
    return FALSE;
}

gboolean room_allocate(Simulation *simulation, uint32_t index)
{
    const SimulatedCopy *copy = &simulation->copies[index];
    SimulatedNode *node = &simulation->nodes[copy->node];
    if (copy->buffer >= copy->room)
        return TRUE;
    if (room_is_being_made(simulation, copy->node))
        return FALSE;
    node->worker = copy->request.worker;
    uint64_t bytes = copy->room - copy->buffer;
    gboolean has_it = make_room(simulation, index, bytes, copy->request.urgency);
    if (has_it && node->taken + bytes > node->most_taken) {
        double new_bytes = (double)(node->taken + bytes - node->most_taken);
        node->most_taken = node->taken + bytes;
        spend_on_allocating(simulation, copy->node,
                            new_bytes * cost_on(simulation, copy->node).per_new_byte);
    }
    if (room_is_being_made(simulation, copy->node))
        node->making_room_for = index;
    else if (has_it)
        memories_set_buffer(simulation, index, copy->room);
    return copy->buffer >= copy->room;
}

void room_tidy(Simulation *simulation, uint32_t index)
{
    SimulatedNode *node = &simulation->nodes[index];
    if (simulation->plan || !node_evicts(simulation, index) ||
        node->n_tidy >= (uint64_t)node->n_buffers * LEAST_CLEAN / 100)
        return;
    g_autoptr(GArray) in_use = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t oldest; node->n_tidy < (uint64_t)node->n_buffers * TARGET_CLEAN / 100 &&
                          (oldest = heap_first(node->untidy)) != NONE;) {
        const SimulatedCopy *copy = &simulation->copies[oldest];
        gboolean is_dirty = needs_write_back(simulation, oldest);
        if (is_dirty && copy->n_jobs > 0) {
            heap_remove(node->untidy, oldest);
            g_array_append_val(in_use, oldest);
            continue;
        }
        victims_mark_tidy(simulation, oldest, TRUE);
        if (is_dirty)
            requests_write_back(simulation, oldest, URGENCY_IDLE, NONE);
    }
    for (guint i = 0; i < in_use->len; i++)
        victims_mark_tidy(simulation, g_array_index(in_use, uint32_t, i), FALSE);
}
