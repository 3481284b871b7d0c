/* Random programs whose tiles differ in size, on one GPU. Simulations must keep within the room,
 * and the optimum and the floor are held against a search through every choice of tiles to keep. */
#include "replay/analyses/floor.h"
#include "replay/build/build.h"
#include "replay/forecast/simulate.h"
#include "replay/model/laws.h"

#define RUNS 400
#define TILES 7
#define SETS (1U << TILES)
#define MOST_TASKS 30
#define IMPOSSIBLE (UINT64_MAX / 2)
#define GPU 1

/* A byte takes a nanosecond to load, and a task takes one too. */
typedef struct {
    uint64_t bytes[TILES];
    unsigned reads[MOST_TASKS], writes[MOST_TASKS]; /* sets of tiles, as masks */
    unsigned n_tasks;
    uint64_t room;
} MixedProgram;

static uint64_t bytes_of(const MixedProgram *program, unsigned set)
{
    uint64_t sum = 0;
    for (unsigned tile = 0; tile < TILES; tile++)
        sum += (set >> tile & 1) * program->bytes[tile];
    return sum;
}

static MixedProgram random_program(GRand *rand)
{
    MixedProgram program = {.n_tasks = g_rand_int_range(rand, 5, MOST_TASKS + 1)};
    for (unsigned tile = 0; tile < TILES; tile++)
        program.bytes[tile] = g_rand_int_range(rand, 10, g_rand_boolean(rand) ? 100 : 1000);
    for (unsigned i = 0; i < program.n_tasks; i++) {
        for (int left = g_rand_int_range(rand, 1, 3); left > 0; left--) {
            unsigned tile = 1U << g_rand_int_range(rand, 0, TILES),
                     mode = g_rand_int_range(rand, 0, 6);
            program.reads[i] |= mode > 0 ? tile : 0;
            program.writes[i] |= mode < 2 ? tile : 0;
        }
        program.room = MAX(program.room, bytes_of(&program, program.reads[i] | program.writes[i]));
    }
    program.room += g_rand_int_range(rand, 0, 600);
    return program;
}

/* The least that any choice of evictions loads in that room: in bytes, or else in loads. */
static uint64_t search(const MixedProgram *program, uint64_t room, gboolean in_bytes)
{
    uint64_t least[SETS], best = IMPOSSIBLE; /* with which the GPU can come to hold each set */
    for (unsigned held = 0; held < SETS; held++)
        least[held] = held ? IMPOSSIBLE : 0;
    for (unsigned i = 0; i < program->n_tasks; i++) {
        unsigned needed = program->reads[i] | program->writes[i];
        uint64_t next[SETS];
        for (unsigned kept = 0; kept < SETS; kept++) {
            gboolean fits = (needed & ~kept) == 0 && bytes_of(program, kept) <= room;
            next[kept] = IMPOSSIBLE;
            for (unsigned held = 0; held < SETS && fits; held++) {
                unsigned missing = program->reads[i] & ~held;
                if ((kept & ~needed & ~held) == 0)
                    next[kept] =
                        MIN(next[kept],
                            least[held] + (in_bytes ? bytes_of(program, missing)
                                                    : (uint64_t)__builtin_popcount(missing)));
            }
        }
        for (unsigned held = 0; held < SETS; held++)
            least[held] = next[held];
    }
    for (unsigned held = 0; held < SETS; held++)
        best = MIN(best, least[held]);
    return best;
}

/* Evicts at random, and then brings the task's tiles one after another. Returns the time then. */
static Time fetch(Trace *trace, GRand *rand, const MixedProgram *program, unsigned task,
                  unsigned *held, Time now)
{
    unsigned needed = program->reads[task] | program->writes[task];
    while (bytes_of(program, *held | needed) > program->room) {
        unsigned victim = g_rand_int_range(rand, 0, TILES);
        if ((*held & ~needed) >> victim & 1) {
            trace_add_change(trace, now, CHANGE_GAIN, victim, 0);
            trace_add_change(trace, now, CHANGE_EVICT, victim, GPU);
            *held &= ~(1U << victim);
        }
    }
    for (unsigned tile = 0; tile < TILES; tile++) {
        if ((program->reads[task] & ~*held) >> tile & 1) {
            Time end = now + (Time)program->bytes[tile];
            trace_add_transfer(trace, (Transfer){.start = now,
                                                 .end = end,
                                                 .bytes = program->bytes[tile],
                                                 .handle = tile,
                                                 .from = 0,
                                                 .to = GPU});
            now = end;
        }
        if ((needed & ~*held) >> tile & 1)
            trace_add_change(trace, now, CHANGE_GAIN, tile, GPU);
    }
    *held |= needed;
    return now;
}

static Run *record(uint32_t seed, MixedProgram *program)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    g_autoptr(Trace) trace = trace_new();
    *program = random_program(rand);
    trace->knows = KNOWS_TASKS | KNOWS_OPERANDS | KNOWS_TRANSFERS | KNOWS_RESIDENCY;
    trace_node(trace, 0, 0);
    trace_add_worker(trace, trace_node(trace, 0, GPU), "worker");
    TRACE_NODE(trace, GPU)->kind = NODE_GPU;
    for (uint32_t tile = 0; tile < TILES; tile++) {
        trace_set_coordinates(trace, trace_add_handle(trace, 0), (int64_t[]){tile, 0}, 2);
        TRACE_HANDLE(trace, tile)->bytes = program->bytes[tile];
        trace_add_change(trace, 0, CHANGE_HOME, tile, 0);
    }
    /* The run's time counts from its first task, so one that needs nothing comes first. */
    trace_add_task(trace, 0, 1, 0, NULL);
    Time now = 2;
    for (unsigned i = 0, held = 0; i < program->n_tasks; i++, now += 2) {
        now = fetch(trace, rand, program, i, &held, now);
        uint32_t task = trace_add_task(trace, now, now + 1, 0, NULL);
        for (unsigned tile = 0; tile < TILES; tile++) {
            unsigned access = (program->reads[i] >> tile & 1 ? ACCESS_READ : 0) |
                              (program->writes[i] >> tile & 1 ? ACCESS_WRITE : 0);
            if (access)
                trace_add_operand(trace, task, tile, access);
        }
    }
    g_autoptr(GError) error = NULL;
    Run *run = run_from_trace(trace, &(RunOptions){0}, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(run->n_violations, ==, 0);
    return run;
}

static void test_simulations_keep_within_the_room(void)
{
    g_autoptr(GPtrArray) policies = policy_names();
    for (uint32_t seed = 0; seed < RUNS; seed++) {
        MixedProgram program;
        g_autoptr(Run) recording = record(seed, &program);
        const Demand *demand = run_demand(recording);
        g_autoptr(GArray) rooms = g_array_new(FALSE, FALSE, sizeof(NodeSize));
        g_array_append_vals(rooms, &(NodeSize){.amount = program.room}, 1);
        uint64_t fewest = search(&program, program.room, FALSE);
        for (guint i = 0; i < policies->len; i++) {
            g_autoptr(GError) error = NULL;
            g_autoptr(Run) run = simulate(
                recording, &(WhatIf){policy_named(policies->pdata[i]), .rooms = rooms}, &error);
            g_assert_no_error(error);
            const Summary *summary = run_summary(run);
            g_assert_cmpuint(run->n_violations, ==, 0);
            g_assert_cmpuint(summary->nodes[GPU].peak_bytes, <=, program.room);
            g_assert_cmpuint(summary->nodes[GPU].loads, >=, fewest);
            if (g_str_equal(policies->pdata[i], "optimal"))
                g_assert_cmpuint(summary->nodes[GPU].loads, <=,
                                 optimum_of(demand, GPU, program.room).loads);
        }
    }
}

static void test_nothing_beats_the_floor(void)
{
    uint64_t all_found = 0, all_fewest = 0, all_floors = 0, all_least = 0;
    for (uint32_t seed = 0; seed < RUNS; seed++) {
        MixedProgram program;
        g_autoptr(Run) run = record(seed, &program);
        const Summary *summary = run_summary(run);
        const NodeSummary *gpu = &summary->nodes[GPU];
        uint64_t fewest = search(&program, gpu->peak_bytes, FALSE),
                 least_bytes = search(&program, gpu->peak_bytes, TRUE);
        g_assert_cmpuint(gpu->optimal_loads, >=, fewest);
        g_assert_cmpuint(gpu->optimal_loads, <=, gpu->loads);
        g_assert_cmpuint(gpu->unavoidable_bytes, <=, least_bytes);
        g_assert_cmpuint(gpu->bytes_above_optimal, <=, gpu->loaded_bytes - least_bytes);
        g_assert_cmpuint(floor_of(summary).time, <=, MAX(least_bytes, program.n_tasks + 1));
        all_found += gpu->optimal_loads;
        all_fewest += fewest;
        all_floors += gpu->unavoidable_bytes;
        all_least += least_bytes;
    }
    /* Neither may be right by being far off. */
    g_test_message("loads %lu for %lu; bytes %lu for %lu", all_found, all_fewest, all_floors,
                   all_least);
    g_assert_cmpuint(100 * all_found, <=, 102 * all_fewest);
    g_assert_cmpuint(100 * all_floors, >=, 80 * all_least);
}

/* No reader should give such a trace, so it is made here: a handle of a byte more holds tile 0. */
static void test_law_6_catches_a_handle_of_another_size(void)
{
    MixedProgram program;
    g_autoptr(Run) source = record(0, &program);
    g_autoptr(Trace) trace = trace_new();
    uint32_t handle = trace_add_handle(trace, 0);
    TRACE_HANDLE(trace, handle)->bytes = source->tiles[0].bytes + 1;
    trace_add_change(trace, 0, CHANGE_HOME, handle, 0);
    source->n_tasks = source->n_operands = 0; /* the trace has none */
    g_autoptr(Run) run = run_derive(source, trace);
    g_assert_cmpuint(law_violations(run, LAW_ONE_SIZE).count, ==, 1);
    g_assert_false(laws_trust(run, 0) & TRUST_PEAKS);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/mixed-sizes/simulations-keep-within-the-room",
                    test_simulations_keep_within_the_room);
    g_test_add_func("/mixed-sizes/nothing-beats-the-floor", test_nothing_beats_the_floor);
    g_test_add_func("/mixed-sizes/law-6", test_law_6_catches_a_handle_of_another_size);
    return g_test_run();
}
