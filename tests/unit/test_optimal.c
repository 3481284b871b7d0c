/* Optimal loads, against a search through every choice of tiles to keep, on small random runs. */
#include "replay/analyses/optimal.h"
#include "replay/analyses/summary.h"
#include "replay/build/build.h"

#include <string.h>

#define RUNS 1500
#define TILES 6
#define NODES 3
#define MOST_STEPS 24
#define SETS (1U << TILES)
#define IMPOSSIBLE 1000

/* A task, or the registration of a tile on its home. Sets of tiles are masks. */
typedef struct {
    uint32_t node;
    unsigned reads, writes, appears;
} CaseStep;

typedef struct {
    CaseStep steps[MOST_STEPS + TILES];
    unsigned count;
    unsigned peak[NODES], tasks[NODES];
} Case;

static unsigned size_of(unsigned set)
{
    return __builtin_popcount(set);
}

static unsigned search(const Case *story, uint32_t node, unsigned room)
{
    unsigned fewest[SETS]; /* loads with which the node can come to hold each set */
    for (unsigned held = 0; held < SETS; held++)
        fewest[held] = held ? IMPOSSIBLE : 0;
    for (const CaseStep *step = story->steps; step < story->steps + story->count; step++) {
        gboolean own = step->node == node;
        unsigned needed = own ? step->reads | step->writes | step->appears : 0, next[SETS];
        for (unsigned held = 0; held < SETS; held++)
            next[held] = IMPOSSIBLE;
        for (unsigned held = 0; held < SETS; held++) {
            unsigned loads = fewest[held] + (own ? size_of(step->reads & ~held) : 0);
            unsigned valid = own ? held | needed : held & ~step->writes;
            for (unsigned kept = 0; kept < SETS && loads < IMPOSSIBLE; kept++)
                if ((kept & ~valid) == 0 && (needed & ~kept) == 0 &&
                    (!needed || kept == needed || size_of(kept) <= room))
                    next[kept] = MIN(next[kept], loads);
        }
        memcpy(fewest, next, sizeof fewest);
    }
    unsigned best = IMPOSSIBLE;
    for (unsigned held = 0; held < SETS; held++)
        best = MIN(best, fewest[held]);
    return best;
}

static void add_task(Trace *trace, GRand *rand, Time time, CaseStep *step, unsigned registered)
{
    uint32_t task = trace_add_task(trace, time, time + 1, step->node, NULL);
    for (int n = g_rand_int_range(rand, 1, 4); n > 0; n--) {
        static const unsigned accesses[] = {ACCESS_READ, ACCESS_READ, ACCESS_READ, ACCESS_WRITE,
                                            ACCESS_READ | ACCESS_WRITE};
        uint32_t tile = g_rand_int_range(rand, 0, (int)registered);
        unsigned access = accesses[g_rand_int_range(rand, 0, G_N_ELEMENTS(accesses))];
        trace_add_operand(trace, task, tile, access);
        step->reads |= access & ACCESS_READ ? 1U << tile : 0;
        step->writes |= access & ACCESS_WRITE ? 1U << tile : 0;
    }
}

static void add_tile(Trace *trace, GRand *rand, Time time, CaseStep *step)
{
    uint32_t tile = trace_add_handle(trace, 0);
    trace_set_coordinates(trace, tile, (int64_t[]){tile, 0}, 2);
    trace_add_change(trace, time, CHANGE_REGISTER, tile, NONE);
    if (g_rand_boolean(rand)) {
        trace_add_change(trace, time, CHANGE_HOME, tile, step->node);
        step->appears = 1U << tile;
    }
}

/* The run's own policy, which sets each node's peak, keeps tiles at random. */
static void keep_some(Trace *trace, GRand *rand, Time time, const CaseStep *step,
                      unsigned *resident)
{
    unsigned needed = step->reads | step->writes;
    unsigned after = (*resident & g_rand_int(rand)) | needed;
    for (uint32_t tile = 0; tile < TILES; tile++)
        if ((*resident & ~after) >> tile & 1)
            trace_add_change(trace, time - 1, CHANGE_EVICT, tile, step->node);
    for (uint32_t tile = 0; tile < TILES; tile++)
        if (needed >> tile & 1)
            trace_add_change(trace, time, CHANGE_GAIN, tile, step->node);
    *resident = after | step->appears;
}

static Run *random_run(uint32_t seed, Case *story)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    g_autoptr(Trace) trace = trace_new();
    trace->knows = KNOWS_TASKS | KNOWS_OPERANDS | KNOWS_RESIDENCY;
    for (uint32_t node = 0; node < NODES; node++)
        trace_add_worker(trace, trace_node(trace, 0, node), "worker");
    *story = (Case){.count = g_rand_int_range(rand, 1, MOST_STEPS + TILES + 1)};
    unsigned resident[NODES] = {0};
    for (unsigned i = 0; i < story->count; i++) {
        CaseStep *step = &story->steps[i];
        Time time = 10 * (i + 1);
        step->node = g_rand_boolean(rand) ? 0 : g_rand_int_range(rand, 0, NODES);
        if (i == 0 || (trace->handles->len < TILES && g_rand_boolean(rand))) {
            add_tile(trace, rand, time, step);
        } else {
            add_task(trace, rand, time, step, trace->handles->len);
            story->tasks[step->node]++;
        }
        keep_some(trace, rand, time, step, &resident[step->node]);
        story->peak[step->node] = MAX(story->peak[step->node], size_of(resident[step->node]));
    }
    g_autoptr(GError) error = NULL;
    Run *run = run_from_trace(trace, &(RunOptions){0}, &error);
    g_assert_no_error(error);
    return run;
}

static void test_optimal_loads(void)
{
    unsigned cramped = 0;
    for (uint32_t seed = 0; seed < RUNS; seed++) {
        Case story;
        g_autoptr(Run) run = random_run(seed, &story);
        const Demand *demand = run_demand(run);
        const Summary *summary = run_summary(run);
        for (uint32_t node = 0; node < NODES; node++) {
            unsigned fewest[TILES + 1];
            for (unsigned room = 0; room <= TILES; room++) {
                fewest[room] = search(&story, node, room);
                g_assert_cmpuint(optimum_of(demand, node, room).loads, ==, fewest[room]);
            }
            const NodeSummary *figures = &summary->nodes[node];
            g_assert_cmpint(figures->tasks, ==, story.tasks[node]);
            g_assert_cmpint(figures->peak_tiles, ==, story.peak[node]);
            g_assert_cmpint(figures->optimal_loads, ==, fewest[story.peak[node]]);
            g_assert_cmpint(figures->compulsory_loads, ==, fewest[TILES]);
            g_assert_cmpuint(fewest[optimum_of(demand, node, UNLIMITED).most_held], ==,
                             fewest[TILES]);
            for (unsigned i = 0; i < figures->n_sweep; i++)
                g_assert_cmpint(figures->sweep[i].loads, ==, fewest[figures->sweep[i].tiles]);
            cramped += fewest[3] > fewest[TILES];
        }
    }
    g_assert_cmpuint(cramped, >, RUNS / 10);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/optimal/equals-exhaustive-search", test_optimal_loads);
    return g_test_run();
}
