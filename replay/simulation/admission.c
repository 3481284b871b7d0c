/* Getting and holding the tiles of a job. A job is *admitted* with all of its copies at once, and
 * only if they fit beside those that other jobs hold. So no two jobs can block each other. */
#include "replay/simulation/simulation_private.h"

typedef struct {
    const JobNeed *first, *end;
} NeedRange;

static NeedRange needs_of(const Simulation *simulation, uint32_t job)
{
    const JobNeed *first = &simulation->graph->needs[simulation->graph->jobs[job].first_need];
    return (NeedRange){first, first + simulation->graph->jobs[job].n_needs};
}

static uint32_t number_of(const Simulation *simulation, const JobNeed *need)
{
    return need - simulation->graph->needs;
}

static gboolean is_held_above(const Simulation *simulation, uint32_t store)
{
    uint32_t copy = simulation->tiles[simulation->copies[store].tile].first_holder;
    while (copy != NONE && simulation->copies[copy].store != store)
        copy = simulation->copies[copy].next_holder;
    return copy != NONE;
}

static gboolean lapses(const Simulation *simulation, const JobNeed *need)
{
    const SimulatedCopy *copy = &simulation->copies[need->copy];
    if (need->use != NONE)
        return FALSE;
    if (copy->is_valid || (simulation->plan && node_evicts(simulation, copy->node)))
        return TRUE;
    return need->only_from_gpu && !is_held_above(simulation, need->copy);
}

static gboolean is_planned(const Simulation *simulation, const JobNeed *need)
{
    return simulation->plan && need->use != NONE &&
           node_evicts(simulation, simulation->copies[need->copy].node);
}

/* The node on which the job has to wait for its turn or for room, or NONE. A job that is alone on a
 * node is always admitted. A job's needs on one node lie together. */
static uint32_t find_full_node(const Simulation *simulation, NeedRange needs)
{
    uint64_t more = 0;
    for (const JobNeed *need = needs.first; need < needs.end; need++) {
        const SimulatedCopy *copy = &simulation->copies[need->copy];
        const SimulatedNode *node = &simulation->nodes[copy->node];
        if (!node_evicts(simulation, copy->node) || lapses(simulation, need))
            continue;
        if (need > needs.first && simulation->copies[need[-1].copy].node != copy->node)
            more = 0;
        more += need->room - MIN(need->room, copy->committed);
        if ((simulation->plan && need->turn != node->turn) ||
            (node->n_jobs > 0 && more > 0 && node->committed + more > node->room))
            return copy->node;
    }
    return NONE;
}

/* A copy that the plan does not keep is loaded again, even if there happened to be room for it.
 * Returns a node on which that has to wait, or NONE. */
static uint32_t evict_unplanned(Simulation *simulation, NeedRange needs)
{
    for (const JobNeed *need = needs.first; need < needs.end; need++) {
        const SimulatedCopy *copy = &simulation->copies[need->copy];
        if (is_planned(simulation, need) && need->needs_content && copy->is_valid &&
            copy->n_reservations == 0 &&
            !room_evict(simulation, need->copy, simulation->jobs[need->job].worker))
            return copy->node;
    }
    return NONE;
}

/* In the recording, this rank read an old content of the tile, and then got the new one in a second
 * message. In a simulation the first read has the new content already. Dropping it keeps that
 * message. */
static void drop_if_stale(Simulation *simulation, const JobNeed *need)
{
    const SimulatedCopy *copy = &simulation->copies[need->copy];
    if (need->follows_stale_read && copy->is_valid && !copy_is_held(copy) &&
        simulation->tiles[copy->tile].n_holders > 1)
        memories_lose(simulation, need->copy, CHANGE_INVALIDATE);
}

static void hold(Simulation *simulation, const JobNeed *need)
{
    SimulatedCopy *copy = &simulation->copies[need->copy];
    SimulatedNode *node = &simulation->nodes[copy->node];
    simulation->holds[number_of(simulation, need)] = TRUE;
    copy->room = copy_is_held(copy) ? MAX(copy->room, need->room) : need->room;
    copy->n_jobs++;
    node->n_jobs++;
    if (is_planned(simulation, need)) {
        node->turn = need->turn + 1;
        copy->age = simulation->plan[number_of(simulation, need)];
        copy->n_reservations = copy->age == PLAN_KEEPS;
        simulation_wake_node(simulation, copy->node, simulation->now);
    }
    if (copy->buffer > copy->room)
        memories_set_buffer(simulation, need->copy, copy->room);
    victims_touch(simulation, need->copy);
}

static ChangeKind kind_of_gain(const Simulation *simulation, const JobNeed *need)
{
    const Job *job = &simulation->graph->jobs[need->job];
    if (job->kind == JOB_EVENT && simulation->run->events[job->subject].kind == EVENT_HOME)
        return CHANGE_HOME;
    return memories_is_mapped(simulation, need->copy) ? CHANGE_MAP : CHANGE_GAIN;
}

/* `*whole` is the first of the job's parts that are to come together, or NONE. Its request is left
 * to the caller. */
static void demand(Simulation *simulation, const JobNeed *need, uint32_t *whole)
{
    SimulatedCopy *copy = &simulation->copies[need->copy];
    if ((copy->is_valid || !need->needs_content) && copy->buffer >= copy->room)
        return;
    simulation->next_waiters[number_of(simulation, need)] = copy->first_waiter;
    copy->first_waiter = number_of(simulation, need);
    simulation->jobs[need->job].n_missing++;
    TileRequest request = {(uint32_t)++simulation->clock,
                           simulation->jobs[need->job].worker,
                           .next_part = NONE,
                           .urgency = URGENCY_DEMAND,
                           .needs_content = need->needs_content,
                           .is_for_writer = need->writes,
                           .is_for_home = !need->needs_content &&
                                          kind_of_gain(simulation, need) == CHANGE_HOME};
    const Job *job = &simulation->graph->jobs[need->job];
    request.message = job->kind == JOB_RECEIVE ? job->subject + 1 : 0;
    if (!need->came_with_whole || !need->needs_content || copy->is_valid ||
        copy->request.state != REQUEST_NONE ||
        (*whole != NONE && simulation->copies[*whole].node != copy->node)) {
        requests_make(simulation, need->copy, request);
        return;
    }
    request.state = REQUEST_PART;
    request.next_part = *whole;
    copy->request = request;
    *whole = need->copy;
}

gboolean admission_admit(Simulation *simulation, uint32_t job)
{
    NeedRange needs = needs_of(simulation, job);
    uint32_t obstacle = find_full_node(simulation, needs);
    if (obstacle != NONE || (obstacle = evict_unplanned(simulation, needs)) != NONE) {
        simulation_stall(simulation, job, obstacle);
        return FALSE;
    }
    simulation->jobs[job].stage = JOB_ADMITTED;
    uint32_t whole = NONE;
    for (const JobNeed *need = needs.first; need < needs.end; need++) {
        if (lapses(simulation, need))
            continue;
        drop_if_stale(simulation, need);
        prefetch_overtake(simulation, need);
        hold(simulation, need);
        demand(simulation, need, &whole);
    }
    if (whole != NONE) {
        simulation->copies[whole].request.state = REQUEST_NONE;
        requests_make(simulation, whole, simulation->copies[whole].request);
    }
    return TRUE;
}

gboolean admission_complete(Simulation *simulation, uint32_t job)
{
    if (simulation->jobs[job].n_missing > 0)
        return FALSE;
    NeedRange needs = needs_of(simulation, job);
    for (const JobNeed *need = needs.first; need < needs.end; need++) {
        SimulatedTile *tile = &simulation->tiles[simulation->copies[need->copy].tile];
        if (need->writes && tile->n_moving > 0) {
            tile->waiting_writer = job;
            return FALSE;
        }
    }
    for (const JobNeed *need = needs.first; need < needs.end; need++) {
        if (!need->needs_content)
            memories_gain(simulation, need->copy, kind_of_gain(simulation, need));
        if (need->writes)
            memories_write(simulation, need->copy);
        prefetch_end(simulation, need);
    }
    return TRUE;
}

void admission_release(Simulation *simulation, uint32_t job)
{
    NeedRange needs = needs_of(simulation, job);
    for (const JobNeed *need = needs.first; need < needs.end; need++) {
        SimulatedCopy *copy = &simulation->copies[need->copy];
        if (!simulation->holds[number_of(simulation, need)])
            continue;
        copy->n_jobs--;
        simulation->nodes[copy->node].n_jobs--;
        victims_update(simulation, need->copy);
        if (node_evicts(simulation, copy->node))
            simulation_wake_node(simulation, copy->node, simulation->now);
    }
}
