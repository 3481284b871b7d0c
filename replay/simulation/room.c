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

/* The thread of that node allocates on the node `place`, once it has done what it is doing. */
static void spend_on_allocating(Simulation *simulation, uint32_t index, uint32_t place, double cost)
{
    SimulatedNode *node = &simulation->nodes[index];
    Time start = MAX(simulation->now, node->allocating_until);
    if (cost < 1 || start > LIMIT_TIME)
        return;
    node->allocating_until = start + llround(MIN(cost, (double)LIMIT_TIME));
    simulation_wake_node(simulation, index, node->allocating_until);
    if (simulation->trace && node->worker != NONE)
        trace_add_allocation(simulation->trace,
                             (Allocation){start, node->allocating_until, node->worker, place});
}

static AllocationCost cost_on(const Simulation *simulation, uint32_t node)
{
    return simulation->runtime ? simulation->runtime->allocations[node] : (AllocationCost){0};
}

static gboolean needs_write_back(const Simulation *simulation, uint32_t copy)
{
    return is_alone_on_rank(simulation, copy) && simulation->copies[copy].store != NONE;
}

static void evict(Simulation *simulation, uint32_t victim, gboolean was_written_back)
{
    const SimulatedCopy *copy = &simulation->copies[victim];
    SimulatedNode *node = &simulation->nodes[copy->node];
    AllocationCost cost = copy->is_valid ? cost_on(simulation, copy->node) : (AllocationCost){0};
    node->to_reclaim -= MIN(node->to_reclaim, copy->buffer);
    memories_lose(simulation, victim, CHANGE_EVICT);
    spend_on_allocating(simulation, copy->node, copy->node,
                        cost.per_eviction + (was_written_back ? cost.per_write_back : 0));
}

static void start_write_back(Simulation *simulation, uint32_t victim)
{
    SimulatedNode *node = &simulation->nodes[simulation->copies[victim].node];
    node->writing_back = victim;
    node->since = simulation->now;
    requests_write_back(simulation, victim, URGENCY_DEMAND, node->worker);
    simulation->copies[simulation->copies[victim].store].request.evictor =
        simulation->copies[victim].node + 1;
}

void room_resume(Simulation *simulation, uint32_t index)
{
    SimulatedNode *node = &simulation->nodes[index];
    uint32_t victim = node->writing_back;
    if (victim == NONE)
        return;
    TileRequest *request = &simulation->copies[simulation->copies[victim].store].request;
    if (request->state != REQUEST_NONE && needs_write_back(simulation, victim)) {
        request->evictor = index + 1; /* it may be a later request than the node's own */
        return;
    }
    node->writing_back = NONE;
    if (simulation->trace && simulation->runtime && node->worker != NONE)
        trace_add_wait(simulation->trace, node->since, simulation->now, node->worker,
                       WAIT_MAKING_ROOM);
    const SimulatedCopy *copy = &simulation->copies[victim];
    spend_on_allocating(simulation, index, simulation->copies[copy->store].node,
                        node->store_allocation);
    node->store_allocation = 0;
    if (!copy_is_held(copy) && !needs_write_back(simulation, victim))
        evict(simulation, victim, TRUE);
}

/* A CPU's thread makes room only between its tasks. It may do so for another worker of its node. */
static uint32_t find_thread(const Simulation *simulation, uint32_t node, uint32_t worker)
{
    const Run *run = simulation->run;
    if (worker == NONE || run->nodes[run->workers[worker].node].kind == NODE_GPU ||
        !worker_is_running(&simulation->workers[worker]))
        return worker;
    worker = simulation->nodes[node].first_worker;
    while (worker != NONE && worker_is_running(&simulation->workers[worker]))
        worker = simulation->workers[worker].next_on_node;
    return worker;
}

gboolean room_evict(Simulation *simulation, uint32_t copy, uint32_t worker)
{
    uint32_t node = simulation->copies[copy].node;
    if (copy_is_held(&simulation->copies[copy]) || room_is_being_made(simulation, node))
        return FALSE;
    if (!needs_write_back(simulation, copy)) {
        memories_lose(simulation, copy, CHANGE_EVICT);
        return TRUE;
    }
    simulation->nodes[node].worker = find_thread(simulation, node, worker);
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
        if (reusable != NONE)
            victim = reusable;
        else if (node->to_reclaim == 0 && !simulation->plan &&
                 !(simulation->setup->habits & HABIT_PLAIN_LRU))
            node->to_reclaim = RECLAIM_FACTOR * bytes;
        if (needs_write_back(simulation, victim))
            start_write_back(simulation, victim);
        else
            evict(simulation, victim, FALSE);
    }
    return FALSE;
}

/* The buffer for a victim's write-back is allocated by the thread that evicts it. So several GPUs
 * can allocate in RAM at once. Here each does so after the transfer, which takes as long in all. */
static void pay_for_buffer(Simulation *simulation, uint32_t index, double cost)
{
    const SimulatedCopy *copy = &simulation->copies[index];
    uint32_t source = copy->request.source;
    SimulatedNode *sender =
        source == NONE ? NULL : &simulation->nodes[simulation->copies[source].node];
    if (sender && sender->writing_back == source && simulation->copies[source].store == index)
        sender->store_allocation += cost;
    else
        spend_on_allocating(simulation, copy->node, copy->node, cost);
}

gboolean room_allocate(Simulation *simulation, uint32_t index)
{
    const SimulatedCopy *copy = &simulation->copies[index];
    SimulatedNode *node = &simulation->nodes[copy->node];
    if (copy->buffer >= copy->room)
        return TRUE;
    if (room_is_being_made(simulation, copy->node))
        return FALSE;
    node->worker = find_thread(simulation, copy->node, copy->request.worker);
    uint64_t bytes = copy->room - copy->buffer;
    if (node->worker == NONE && copy->request.urgency == URGENCY_PREFETCH &&
        node->taken + bytes > node->room)
        return FALSE;
    gboolean has_it = make_room(simulation, index, bytes, copy->request.urgency);
    uint64_t units = allocation_units(&simulation->run->nodes[copy->node],
                                      node->n_buffers + (copy->buffer == 0), node->taken + bytes);
    if (has_it && !copy->request.is_for_home && units > node->most_units) {
        pay_for_buffer(simulation, index,
                       (double)(units - node->most_units) *
                           cost_on(simulation, copy->node).per_new_unit);
        node->most_units = units;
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
