/* Timed simulations of random programs, on random machines of GPUs, disks and ranks. Whatever is
 * changed, each runs to its end, and respects the program's dependencies and every node's room. */
#include "replay/analyses/summary.h"
#include "replay/build/build.h"
#include "replay/simulation/simulation.h"

#define RUNS 3000
#define TILES 24
#define MOST_TASKS 120
#define MOST_OPERANDS 3
#define LARGEST_TILE 1000

typedef struct {
    uint32_t worker, n_operands,
        stated; /* the last is an earlier task that it depends on, or NONE */
    uint32_t tiles[MOST_OPERANDS];
    unsigned accesses[MOST_OPERANDS];
    Time length;
} TimedTask;

/* A task's flops are 1 plus its number here, by which it is found again in a simulated run. */
typedef struct {
    TimedTask tasks[MOST_TASKS];
    uint32_t n_tasks, n_ranks;
    gboolean on_disk, is_mixed, prefetches;
} TimedProgram;

static uint32_t below(GRand *rand, uint32_t count)
{
    return g_rand_int_range(rand, 0, (int)count);
}

/* Each rank has RAM as its node 0, and then a disk or some GPUs. */
static void add_machine(Trace *trace, GRand *rand, const TimedProgram *program)
{
    for (uint32_t rank = 0; rank < program->n_ranks; rank++) {
        uint32_t ram = trace_node(trace, rank, 0);
        for (uint32_t left = below(rand, 3) + program->on_disk; left > 0; left--)
            trace_add_worker(trace, ram, "CPU");
        for (uint32_t index = program->on_disk ? 1 : 1 + below(rand, 3); index > 0; index--) {
            uint32_t node = trace_node(trace, rank, index);
            TRACE_NODE(trace, node)->kind = program->on_disk ? NODE_DISK : NODE_GPU;
            for (uint32_t left = program->on_disk ? 0 : 1 + (below(rand, 4) == 0); left > 0; left--)
                trace_add_worker(trace, node, "GPU");
        }
    }
}

static TimedTask random_task(GRand *rand, uint32_t number, uint32_t n_workers)
{
    static const unsigned accesses[] = {ACCESS_READ, ACCESS_READ, ACCESS_READ, ACCESS_WRITE,
                                        ACCESS_READ | ACCESS_WRITE};
    TimedTask task = {below(rand, n_workers),
                      .stated = number > 0 && below(rand, 4) == 0 ? below(rand, number) : NONE,
                      .length = 2 + 2 * below(rand, 500)};
    uint32_t tile = below(rand, TILES);
    for (uint32_t left = 1 + below(rand, MOST_OPERANDS); left > 0; left--) {
        tile = (tile + 1 + below(rand, TILES / MOST_OPERANDS - 1)) % TILES;
        task.tiles[task.n_operands] = tile;
        task.accesses[task.n_operands++] = accesses[below(rand, G_N_ELEMENTS(accesses))];
    }
    return task;
}

/* The tasks run one at a time. Loads, allocations and hints are there for the model to learn from.
 */
static Time add_task(Trace *trace, GRand *rand, const TimedProgram *program, uint32_t number,
                     Time now)
{
    const TimedTask *own = &program->tasks[number];
    uint32_t node = g_array_index(trace->workers, Worker, own->worker).node,
             from = below(rand, trace->nodes->len);
    Time start = now + 1 + below(rand, 700);
    if (from != node && below(rand, 2))
        trace_add_transfer(trace,
                           (Transfer){now, start, TRACE_HANDLE(trace, own->tiles[0])->bytes,
                                      own->tiles[0], from, node, .prefetch = program->prefetches});
    else
        start = now;
    uint32_t task = trace_add_task(trace, start, start + own->length, own->worker, NULL);
    TRACE_TASK(trace, task)->flops = number + 1;
    for (uint32_t i = 0; i < own->n_operands; i++)
        trace_add_operand(trace, task, own->tiles[i], own->accesses[i]);
    if (own->stated != NONE)
        trace_add_dependency(trace, own->stated, task);
    Time end = start + own->length;
    if (below(rand, 10) == 0)
        trace_add_hint(trace, (Hint){end, own->tiles[0], TRACE_NODE(trace, node)->rank});
    if (below(rand, 10) == 0)
        trace_add_allocation(trace,
                             (Allocation){end, end + 300, own->worker, below(rand, 2) ? node : 0});
    return end + 300;
}

static Run *record(GRand *rand, TimedProgram *program)
{
    g_autoptr(Trace) trace = trace_new();
    *program = (TimedProgram){.n_tasks = 1 + below(rand, MOST_TASKS),
                              .n_ranks = below(rand, 3) ? 1 : 2 + below(rand, 2)};
    program->on_disk = below(rand, 4) == 0;
    program->is_mixed = below(rand, 3) == 0;
    program->prefetches = below(rand, 2) == 0;
    trace->knows =
        KNOWS_TASKS | KNOWS_OPERANDS | KNOWS_TRANSFERS | KNOWS_MAKING_ROOM | KNOWS_RESIDENCY;
    add_machine(trace, rand, program);
    for (uint32_t tile = 0; tile < TILES; tile++) {
        trace_set_coordinates(trace, trace_add_handle(trace, 0), (int64_t[]){tile, 0}, 2);
        TRACE_HANDLE(trace, tile)->bytes =
            program->is_mixed ? 100 * (1 + below(rand, 10)) : LARGEST_TILE;
        trace_add_change(trace, 0, CHANGE_HOME, tile,
                         trace_node(trace, below(rand, program->n_ranks), program->on_disk));
    }
    Time now = 1;
    for (uint32_t i = 0; i < program->n_tasks; i++) {
        program->tasks[i] = random_task(rand, i, trace->workers->len);
        now = add_task(trace, rand, program, i, now);
    }
    g_autoptr(GError) error = NULL;
    Run *run = run_from_trace(trace, &(RunOptions){0}, &error);
    g_assert_no_error(error);
    return run;
}

static gboolean must_follow(const TimedProgram *program, uint32_t later, uint32_t earlier)
{
    const TimedTask *a = &program->tasks[later], *b = &program->tasks[earlier];
    for (uint32_t i = 0; i < a->n_operands; i++)
        for (uint32_t j = 0; j < b->n_operands; j++)
            if (a->tiles[i] == b->tiles[j] && access_writes(a->accesses[i] | b->accesses[j]))
                return TRUE;
    return a->worker == b->worker || a->stated == earlier;
}

/* Returns how many pairs of tasks overlap. */
static unsigned assert_order(const TimedProgram *program, const Run *run, double gpu_speed)
{
    const Task *tasks[MOST_TASKS] = {0};
    unsigned overlaps = 0;
    g_assert_cmpuint(run->n_tasks, ==, program->n_tasks);
    for (const Task *task = run->tasks; task < run->tasks + run->n_tasks; task++)
        tasks[task->flops - 1] = task;
    for (uint32_t i = 0; i < program->n_tasks; i++) {
        g_assert(tasks[i]);
        g_assert_cmpuint(tasks[i]->worker, ==, program->tasks[i].worker);
        /* A GPU's thread may notice an end late, and the next task then seems shorter. */
        if (run->nodes[task_node(run, tasks[i])].kind != NODE_GPU)
            g_assert_cmpint(tasks[i]->end - tasks[i]->start, >=, program->tasks[i].length);
        else if (run->n_making_room == 0)
            g_assert_cmpint(tasks[i]->end - tasks[i]->start, ==,
                            (Time)((double)program->tasks[i].length / gpu_speed));
        for (uint32_t earlier = 0; earlier < i; earlier++) {
            g_assert_true(!must_follow(program, i, earlier) ||
                          tasks[earlier]->end <= tasks[i]->start);
            overlaps += tasks[earlier]->end > tasks[i]->start;
        }
    }
    return overlaps;
}

/* A tile on its way takes room too. No content is lost. */
static void assert_room(const Run *run, const NodeRoom *rooms)
{
    g_autoptr(Cursor) cursor = cursor_new(run);
    for (const Event *event; (event = cursor_step(cursor));) {
        if (event->kind == EVENT_EVICT)
            g_assert_cmpuint(cursor->tiles[run->copies[event->index].tile].copies, >, 0);
        if (event->kind != EVENT_LOAD_START && event->kind != EVENT_GAIN)
            continue;
        uint32_t node = event->kind == EVENT_GAIN ? run->copies[event->index].node
                                                  : run->transfers[event->index].to;
        uint64_t taken = 0;
        for (uint32_t i = run->node_copies_from[node]; i < run->node_copies_from[node + 1]; i++) {
            const CopyState *copy = &cursor->copies[run->node_copies[i]];
            taken += copy->resident || copy->loading
                         ? run->tiles[run->copies[run->node_copies[i]].tile].bytes
                         : 0;
        }
        g_assert_cmpuint(taken, <=, rooms[node].room);
    }
}

static void test_dependencies_and_room(void)
{
    g_autoptr(GPtrArray) policies = policy_names();
    unsigned overlaps = 0, prefetches = 0, evictions = 0;
    for (uint32_t seed = 0; seed < RUNS; seed++) {
        g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
        TimedProgram program;
        g_autoptr(Run) recording = record(rand, &program);
        g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(NodeSize));
        g_array_append_vals(
            sizes,
            &(NodeSize){.amount =
                            (uint64_t)LARGEST_TILE *
                            (MOST_OPERANDS + (seed % 3 ? below(rand, 4) : below(rand, TILES)))},
            1);
        WhatIf what_if = {
            policy_named(seed % 2 ? "starpu" : policies->pdata[below(rand, policies->len)]), sizes,
            .gpu_speed = 1 + seed / 2 % 2};
        what_if.bandwidth = 0.25 * (1 + below(rand, 8));
        what_if.sets_lookahead = below(rand, 2) == 0;
        what_if.lookahead = below(rand, 6);
        g_autofree NodeRoom *rooms = rooms_choose(recording, &what_if, NULL);
        if (!rooms) /* only CPUs ran tasks, and their RAM has no disk */
            continue;
        g_autoptr(Trace) trace = trace_new();
        SimulationSetup setup = simulation_setup(recording, &what_if, rooms, TRUE);
        setup.habits = below(rand, ALL_HABITS + 1);
        SimulationOutcome outcome = simulation_run(&setup, trace);
        g_assert_cmpuint(outcome.tasks_left, ==, 0);
        trace->knows = recording->knows;
        g_autoptr(Run) run = run_derive(recording, trace);
        g_assert_cmpuint(run->n_violations, ==, 0);
        g_assert_cmpint(interval_length(run->window), ==, interval_length(outcome.work));
        g_assert_cmpint(interval_length(simulation_run(&setup, NULL).work), ==,
                        interval_length(outcome.work));
        overlaps += assert_order(&program, run, what_if.gpu_speed);
        assert_room(run, rooms);
        prefetches += run_summary(run)->total.prefetches > 0;
        evictions += run_summary(run)->total.evictions > 0;
    }
    g_assert_cmpuint(MIN(overlaps, MIN(prefetches, evictions)), >, RUNS / 10);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/timed-simulation/dependencies-and-room", test_dependencies_and_room);
    return g_test_run();
}
