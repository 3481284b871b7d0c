/* When each job is ready, starts and ends.
 *
 * A worker takes its tasks in their recorded order. As StarPU's CUDA driver does, it fetches for
 * one at a time, and launches each behind those that still run. A GPU's kernels go on while its
 * thread makes room, but the thread then launches none, and notices no end. */
#include "replay/simulation/simulation_private.h"

static FetchDepth choose_depth(const Simulation *simulation, uint32_t node)
{
    const Run *run = simulation->run;
    const WhatIf *what_if = simulation->setup->what_if;
    if (!simulation->runtime)
        return (FetchDepth){0};
    FetchDepth depth = simulation->runtime->depths[run->nodes[node].kind];
    if (what_if->sets_lookahead)
        return (FetchDepth){
            node_kind_does_work(run->nodes[node].kind, run->busy_kinds) ? what_if->lookahead : 0,
            0};
    /* A plan fetches in the order of the tasks, as far ahead as the recording did in any way. */
    if (simulation->plan && node_evicts(simulation, node))
        return (FetchDepth){MAX(depth.lookahead, depth.prefetch), 0};
    if (depth.prefetch > 0 && !(simulation->setup->habits & HABIT_SHALLOW_PREFETCH))
        depth.prefetch = NONE;
    return depth;
}

void workers_init(Simulation *simulation)
{
    const Run *run = simulation->run;
    SimulatedWorker *workers = simulation->workers =
        simulation_own(simulation, g_new0(SimulatedWorker, run->n_workers + 1));
    uint32_t *tasks = simulation_own(simulation, g_new(uint32_t, run->n_tasks + 1));
    for (uint32_t i = 0; i < simulation->graph->n_jobs; i++) {
        SimulatedJob *job = &simulation->jobs[i];
        const Task *task = i < run->n_tasks ? &run->tasks[i] : NULL;
        *job = (SimulatedJob){.n_missing = simulation->graph->jobs[i].n_predecessors,
                              .worker = task ? task->worker : NONE,
                              .place = task ? workers[task->worker].n_tasks++ : NONE,
                              .is_work = task && task->start >= run->work.start &&
                                         task->end <= run->work.end};
        if (job->n_missing == 0)
            simulation_wake_job(simulation, i, 0);
    }
    for (uint32_t i = 0; i < run->n_workers; tasks += workers[i++].n_tasks) {
        workers[i].tasks = tasks;
        workers[i].depth = choose_depth(simulation, run->workers[i].node);
        workers[i].wants_since = NEVER;
        double gpu_speed = simulation->setup->what_if->gpu_speed;
        workers[i].speed =
            gpu_speed > 0 && run->nodes[run->workers[i].node].kind == NODE_GPU ? gpu_speed : 1;
        workers[i].next_on_node = simulation->nodes[run->workers[i].node].first_worker;
        simulation->nodes[run->workers[i].node].first_worker = i;
    }
    for (uint32_t i = 0; i < run->n_tasks; i++)
        workers[simulation->jobs[i].worker].tasks[simulation->jobs[i].place] = i;
}

/* When the program gets to the job. Its predecessors have ended. */
static Time submission_time(const Simulation *simulation, uint32_t index)
{
    const Job *job = &simulation->graph->jobs[index];
    if (!simulation->runtime)
        return job->recorded;
    return (job->awaited == NONE ? 0 : simulation->jobs[job->awaited].time) + job->pause;
}

static void end_job(Simulation *simulation, uint32_t job)
{
    const Jobs *graph = simulation->graph;
    simulation->jobs[job].stage = JOB_ENDED;
    simulation->jobs[job].time = simulation->now;
    for (uint32_t i = graph->successors_from[job]; i < graph->successors_from[job + 1]; i++)
        if (--simulation->jobs[graph->successors[i]].n_missing == 0)
            simulation_wake_job(simulation, graph->successors[i], simulation->now);
}

/* A task takes at least a nanosecond, or at one instant its operands could leave before it starts.
 */
static Time kernel_length(const Simulation *simulation, uint32_t task)
{
    double speed = simulation->workers[simulation->jobs[task].worker].speed;
    Time length = simulation->runtime ? simulation->runtime->tasks[task].kernel : 0;
    if (speed != 1)
        length = llround(MIN((double)length / speed, (double)LIMIT_TIME));
    return MAX(length, 1);
}

/* As a trace would show it: not before the thread has noticed the end of the one before. */
static Time task_start(const Simulation *simulation, const SimulatedWorker *worker, uint32_t task)
{
    return MAX(simulation->jobs[task].time, worker->last_end);
}

static void record_task(Simulation *simulation, uint32_t index, Time start)
{

    Interval *work = &simulation->outcome.work;
    simulation->outcome.tasks_left--;
    if (simulation->jobs[index].is_work)
        *work = (Interval){MIN(work->start, start), simulation->now};
    if (!simulation->trace)
        return;
    Task *task = TRACE_TASK(simulation->trace, index);
    task->start = start;
    task->end = simulation->runtime ? simulation->now : MAX(task->end, start);
}

static gboolean end_task(Simulation *simulation, SimulatedWorker *worker)
{
    if (worker->n_ended == worker->n_launched)
        return FALSE;
    uint32_t task = worker->tasks[worker->n_ended];
    Time start = task_start(simulation, worker, task);
    Time end = MAX(simulation->jobs[task].time + kernel_length(simulation, task), start + 1);
    if (end > simulation->now) {
        simulation_wake_job(simulation, task, end);
        return FALSE;
    }
    record_task(simulation, task, start);
    worker->last_end = simulation->now;
    worker->n_ended++;
    admission_release(simulation, task);
    uint32_t node = simulation->run->workers[simulation->jobs[task].worker].node;
    if (node_evicts(simulation, node))
        simulation_wake_node(simulation, node, simulation->now);
    end_job(simulation, task);
    return TRUE;
}

static gboolean launch_task(Simulation *simulation, SimulatedWorker *worker)
{
    if (worker->n_launched == worker->n_admitted)
        return FALSE;
    uint32_t task = worker->tasks[worker->n_launched];
    if (!admission_complete(simulation, task))
        return FALSE;
    if (simulation->trace && simulation->runtime && worker->n_ended == worker->n_launched)
        trace_add_wait(simulation->trace, MAX(worker->wants_since, worker->last_end),
                       simulation->now, simulation->jobs[task].worker, WAIT_DATA);
    Time delay = simulation->runtime ? simulation->runtime->tasks[task].delay : 0;
    Time start = MIN(MAX(simulation->now, worker->kernels_end) + delay, 2 * LIMIT_TIME);
    simulation->jobs[task].time = start;
    simulation->jobs[task].stage = JOB_LAUNCHED;
    worker->kernels_end = start + kernel_length(simulation, task);
    worker->wants_since = NEVER;
    worker->n_launched++;
    return TRUE;
}

static gboolean admit_task(Simulation *simulation, SimulatedWorker *worker)
{
    if (worker->n_admitted == worker->n_tasks || worker->n_admitted > worker->n_launched ||
        worker->n_admitted - worker->n_ended > worker->depth.lookahead)
        return FALSE;
    uint32_t task = worker->tasks[worker->n_admitted];
    if (simulation->jobs[task].stage != JOB_READY)
        return FALSE;
    worker->wants_since = MIN(worker->wants_since, simulation->now);
    if (!admission_admit(simulation, task))
        return FALSE;
    worker->n_admitted++;
    return TRUE;
}

static void prefetch_if_in_reach(Simulation *simulation, const SimulatedWorker *worker,
                                 uint64_t place)
{
    if (worker->depth.prefetch == 0 || place >= worker->n_tasks ||
        place > (uint64_t)worker->n_ended + worker->depth.prefetch)
        return;
    const SimulatedJob *task = &simulation->jobs[worker->tasks[place]];
    if (task->stage == JOB_READY && !task->is_prefetched)
        prefetch_task(simulation, worker->tasks[place]);
}

static void attend_worker(Simulation *simulation, uint32_t index)
{
    SimulatedWorker *worker = &simulation->workers[index];
    uint32_t node = simulation->run->workers[index].node;
    while (worker->n_ended < worker->n_tasks) {
        if (room_is_being_made(simulation, node) &&
            (simulation->run->nodes[node].kind == NODE_GPU ||
             simulation->nodes[node].worker == index)) {
            simulation_stall(simulation, worker->tasks[worker->n_ended], node);
            return;
        }
        if (end_task(simulation, worker))
            prefetch_if_in_reach(simulation, worker,
                                 (uint64_t)worker->n_ended + worker->depth.prefetch);
        else if (!launch_task(simulation, worker) && !admit_task(simulation, worker))
            return;
    }
}

static void make_task_ready(Simulation *simulation, uint32_t index)
{
    prefetch_if_in_reach(simulation, &simulation->workers[simulation->jobs[index].worker],
                         simulation->jobs[index].place);
    if (!simulation->trace || !simulation->runtime)
        return;
    Task *task = TRACE_TASK(simulation->trace, index);
    task->ready = simulation->now;
    if (task->submitted != NEVER)
        task->submitted = submission_time(simulation, index);
}

void workers_attend(Simulation *simulation, uint32_t index)
{
    SimulatedJob *job = &simulation->jobs[index];
    gboolean is_task = index < simulation->run->n_tasks;
    if (job->stage == JOB_BLOCKED && job->n_missing == 0) {
        Time submitted = submission_time(simulation, index);
        if (submitted > simulation->now) {
            simulation_wake_job(simulation, index, submitted);
            return;
        }
        job->stage = JOB_READY;
        if (is_task)
            make_task_ready(simulation, index);
    }
    if (is_task) {
        attend_worker(simulation, simulation->jobs[index].worker);
        return;
    }
    if (job->stage == JOB_READY)
        admission_admit(simulation, index);
    if (job->stage != JOB_ADMITTED || !program_may_proceed(simulation, index) ||
        !admission_complete(simulation, index))
        return;
    admission_release(simulation, index);
    program_proceed(simulation, index);
    end_job(simulation, index);
}
