/* A scheduler's prefetches. As in StarPU, each task asks for each of its tiles, and *reserves* one
 * from the moment that its own request is served until it is launched. No prefetch evicts a copy
 * that is reserved. The trace's priorities are not read: prefetches go in the order in which their
 * tasks started. */
#include "replay/simulation/simulation_private.h"

static gboolean is_prefetched(const Simulation *simulation, const JobNeed *need)
{
    return simulation->jobs[need->job].is_prefetched && need->needs_content &&
           !need->came_with_whole &&
           !(simulation->plan && node_evicts(simulation, simulation->copies[need->copy].node));
}

static void serve(Simulation *simulation, const JobNeed *need)
{
    SimulatedCopy *copy = &simulation->copies[need->copy];
    copy->n_reservations++;
    victims_update(simulation, need->copy);
    if (copy->is_valid) {
        if (need->writes && simulation->tiles[copy->tile].n_moving == 0)
            memories_write(simulation, need->copy);
        return;
    }
    if (copy->n_jobs == 0 && copy->request.state == REQUEST_NONE)
        copy->room = MAX(need->room, copy->buffer);
    requests_make(simulation, need->copy,
                  (TileRequest){need->job, simulation->jobs[need->job].worker, .next_part = NONE,
                                .urgency = URGENCY_PREFETCH, .needs_content = TRUE,
                                .is_for_writer = need->writes});
}

void prefetch_task(Simulation *simulation, uint32_t task)
{
    const Job *job = &simulation->graph->jobs[task];
    simulation->jobs[task].is_prefetched = TRUE;
    for (uint32_t i = job->first_need; i < job->first_need + job->n_needs; i++) {
        const JobNeed *need = &simulation->graph->needs[i];
        const SimulatedCopy *copy = &simulation->copies[need->copy];
        if (!is_prefetched(simulation, need))
            continue;
        if (copy->is_valid)
            victims_touch(simulation, need->copy);
        if (copy->is_valid || copy->request.state == REQUEST_NONE ||
            (copy->request.urgency == URGENCY_PREFETCH && copy->request.priority > need->job))
            serve(simulation, need);
        else
            heap_set(simulation->nodes[copy->node].later_prefetches, i, need->job);
    }
}

gboolean prefetch_serve_later(Simulation *simulation, uint32_t node, uint32_t priority)
{
    Heap *later = simulation->nodes[node].later_prefetches;
    uint32_t need = heap_first(later);
    if (need == NONE || heap_first_key(later) >= priority)
        return FALSE;
    heap_remove(later, need);
    serve(simulation, &simulation->graph->needs[need]);
    return TRUE;
}

void prefetch_overtake(Simulation *simulation, const JobNeed *need)
{
    SimulatedCopy *copy = &simulation->copies[need->copy];
    Heap *later = simulation->nodes[copy->node].later_prefetches;
    uint32_t number = need - simulation->graph->needs;
    if (!is_prefetched(simulation, need) || !heap_has(later, number))
        return;
    heap_remove(later, number);
    copy->n_reservations += !copy->is_valid;
}

void prefetch_end(Simulation *simulation, const JobNeed *need)
{
    SimulatedCopy *copy = &simulation->copies[need->copy];
    if (is_prefetched(simulation, need) && copy->n_reservations > 0)
        copy->n_reservations--;
}
