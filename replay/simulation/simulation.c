#include "replay/simulation/simulation_private.h"

gpointer simulation_own(Simulation *simulation, gpointer memory)
{
    g_ptr_array_add(simulation->owned, memory);
    return memory;
}

Heap *simulation_new_heap(Simulation *simulation, uint32_t *places)
{
    Heap *heap = heap_new(places);
    g_ptr_array_add(simulation->heaps, heap);
    return heap;
}

void simulation_wake_job(Simulation *simulation, uint32_t job, Time when)
{
    if (when > simulation->now) {
        heap_set(simulation->timers, job, when);
    } else if (!simulation->jobs[job].is_awake) {
        simulation->jobs[job].is_awake = TRUE;
        g_array_append_val(simulation->awake_jobs, job);
    }
}

void simulation_wake_node(Simulation *simulation, uint32_t node, Time when)
{
    if (when > simulation->now) {
        heap_set(simulation->timers, simulation->graph->n_jobs + node, when);
    } else if (!simulation->nodes[node].is_awake) {
        simulation->nodes[node].is_awake = TRUE;
        g_array_append_val(simulation->awake_nodes, node);
    }
}

void simulation_stall(Simulation *simulation, uint32_t job, uint32_t node)
{
    if (simulation->jobs[job].stalled_on != node + 1)
        g_array_append_val(simulation->nodes[node].stalled, job);
    simulation->jobs[job].stalled_on = node + 1;
}

static void attend_jobs(Simulation *simulation)
{
    for (guint i = 0; i < simulation->awake_jobs->len; i++) {
        uint32_t job = g_array_index(simulation->awake_jobs, uint32_t, i);
        simulation->jobs[job].is_awake = FALSE;
        workers_attend(simulation, job);
    }
    simulation->awake_jobs->len = 0;
}

/* A thread that has made room starts that load, then sees to its tasks, and only then to the other
 * requests. */
static void attend_node(Simulation *simulation, uint32_t index)
{
    SimulatedNode *node = &simulation->nodes[index];
    room_resume(simulation, index);
    uint32_t copy = node->making_room_for;
    if (copy != NONE && !room_is_being_made(simulation, index)) {
        node->making_room_for = NONE;
        requests_start(simulation, copy);
    }
    for (guint i = 0; i < node->stalled->len; i++) {
        uint32_t job = g_array_index(node->stalled, uint32_t, i);
        simulation->jobs[job].stalled_on = 0;
        simulation_wake_job(simulation, job, simulation->now);
    }
    node->stalled->len = 0;
    attend_jobs(simulation);
    room_tidy(simulation, index);
    requests_serve(simulation, index);
}

/* Jobs go first: a task's end makes others ready, whose prefetches then protect their tiles. */
static void attend_all_awake(Simulation *simulation)
{
    attend_jobs(simulation);
    for (guint i = 0; i < simulation->awake_nodes->len; i++) {
        uint32_t node = g_array_index(simulation->awake_nodes, uint32_t, i);
        simulation->nodes[node].is_awake = FALSE;
        attend_node(simulation, node);
        attend_jobs(simulation);
    }
    simulation->awake_nodes->len = 0;
}

/* Goes to the next end of a transfer or of a timer. FALSE if there is none within the limit. */
static gboolean step(Simulation *simulation)
{
    uint32_t number = heap_first(simulation->timers), n_jobs = simulation->graph->n_jobs;
    Time timer = number == NONE ? NEVER : (Time)heap_first_key(simulation->timers);
    Time arrival = traffic_next_end(simulation->traffic);
    if (MIN(timer, arrival) > LIMIT_TIME)
        return FALSE;
    simulation->now = MIN(timer, arrival);
    if (arrival <= timer) {
        requests_arrive(simulation, traffic_end_next(simulation->traffic));
        return TRUE;
    }
    heap_remove(simulation->timers, number);
    if (number < n_jobs)
        simulation_wake_job(simulation, number, timer);
    else
        simulation_wake_node(simulation, number - n_jobs, timer);
    return TRUE;
}

static void init_nodes(Simulation *simulation)
{
    uint32_t *places =
        simulation_own(simulation, indices_new(simulation->graph->n_needs, sizeof *places));
    simulation->nodes =
        simulation_own(simulation, g_new(SimulatedNode, simulation->run->n_nodes + 1));
    for (uint32_t i = 0; i < simulation->run->n_nodes; i++)
        simulation->nodes[i] =
            (SimulatedNode){simulation->setup->rooms[i].room,
                            .writing_back = NONE,
                            .making_room_for = NONE,
                            .worker = NONE,
                            .first_worker = NONE,
                            .later_prefetches = simulation_new_heap(simulation, places),
                            .busy_links = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
                            .stalled = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
}

static void init(Simulation *simulation)
{
    const SimulationSetup *setup = simulation->setup;
    const Jobs *graph = simulation->graph;

    simulation->owned = g_ptr_array_new_with_free_func(g_free);
    simulation->heaps = g_ptr_array_new_with_free_func((GDestroyNotify)heap_free);
    simulation->links = g_ptr_array_new_with_free_func(g_free);
    simulation->awake_jobs = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    simulation->awake_nodes = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    simulation->copy_numbers = map_new();
    simulation->link_numbers = map_new();
    if (what_if_has_plan(setup->what_if))
        simulation->plan =
            simulation_own(simulation, eviction_plan_new(simulation->run, graph, setup->demand,
                                                         setup->what_if->policy, setup->rooms));
    simulation->jobs = simulation_own(simulation, g_new(SimulatedJob, graph->n_jobs + 1));
    simulation->next_waiters = simulation_own(simulation, g_new(uint32_t, graph->n_needs + 1));
    simulation->holds = simulation_own(simulation, g_new0(uint8_t, graph->n_needs + 1));
    uint32_t *places =
        indices_new((size_t)graph->n_jobs + simulation->run->n_nodes, sizeof *places);
    simulation->timers = simulation_new_heap(simulation, simulation_own(simulation, places));
    init_nodes(simulation);
    memories_init(simulation);
    victims_init(simulation);
    simulation->request_places =
        simulation_own(simulation, indices_new(simulation->n_copies, sizeof(uint32_t)));
    simulation->traffic = traffic_new(simulation->n_copies);
    workers_init(simulation);
}

static void clear(Simulation *simulation)
{
    for (uint32_t i = 0; i < simulation->run->n_nodes; i++) {
        g_array_unref(simulation->nodes[i].busy_links);
        g_array_unref(simulation->nodes[i].stalled);
    }
    traffic_free(simulation->traffic);
    g_hash_table_unref(simulation->copy_numbers);
    g_hash_table_unref(simulation->link_numbers);
    g_array_unref(simulation->awake_jobs);
    g_array_unref(simulation->awake_nodes);
    g_ptr_array_unref(simulation->links);
    g_ptr_array_unref(simulation->heaps);
    g_ptr_array_unref(simulation->owned);
}

SimulationSetup simulation_setup(const Run *recording, const WhatIf *what_if, const NodeRoom *rooms,
                                 gboolean is_timed)
{
    return (SimulationSetup){recording,
                             run_jobs(recording),
                             run_demand(recording),
                             run_link_model(recording),
                             is_timed ? run_runtime_model(recording) : NULL,
                             what_if,
                             .rooms = rooms};
}

SimulationOutcome simulation_run(const SimulationSetup *setup, Trace *trace)
{
    const Run *run = setup->recording;
    Simulation simulation = {setup,          run,
                             setup->jobs,    setup->runtime,
                             .trace = trace, .outcome = {{NEVER, 0}, .tasks_left = run->n_tasks}};
    for (uint32_t i = 0; trace && i < run->n_tiles; i++)
        trace_add_handle(trace, 0);
    if (trace)
        g_array_append_vals(trace->tasks, run->tasks, run->n_tasks);
    init(&simulation);
    do
        attend_all_awake(&simulation);
    while (!(trace && trace->error) && step(&simulation));
    if (trace)
        trace->end = setup->runtime ? simulation.now : MAX(run->end, simulation.now);
    for (uint32_t i = 0; i < run->n_nodes; i++)
        if (node_evicts(&simulation, i))
            simulation.outcome.most_taken =
                MAX(simulation.outcome.most_taken, simulation.nodes[i].most_taken);
    clear(&simulation);
    return simulation.outcome;
}
