/* Simulated runs of random programs: they obey the laws, `optimal` makes the optimal loads, no
 * policy makes fewer, and `lru` and `fifo` make those of a queue. All three are counted here from
 * the program itself. */
#include "replay/analyses/summary.h"
#include "replay/build/build.h"
#include "replay/forecast/simulate.h"

#define RUNS 300
#define TILES 10
#define TILE_BYTES UINT64_C(100)
#define MOST_GPUS 3
#define MOST_TASKS 80
#define MOST_OPERANDS 3

typedef struct {
    uint32_t node, n_operands;
    uint32_t tiles[MOST_OPERANDS];
    unsigned accesses[MOST_OPERANDS];
} ProgramTask;

/* Node 0 is the home of every tile: RAM below the GPUs, or a disk below RAM. */
typedef struct {
    ProgramTask tasks[MOST_TASKS];
    uint32_t n_tasks, n_nodes, room;
} RandomProgram;

static ProgramTask random_task(GRand *rand, uint32_t n_nodes)
{
    static const unsigned accesses[] = {ACCESS_READ, ACCESS_READ, ACCESS_READ, ACCESS_WRITE,
                                        ACCESS_READ | ACCESS_WRITE};
    ProgramTask task = {.node = g_rand_int_range(rand, 1, (int)n_nodes)};
    uint32_t tile = g_rand_int_range(rand, 0, TILES);
    for (int left = g_rand_int_range(rand, 1, MOST_OPERANDS + 1); left > 0; left--) {
        tile = (tile + g_rand_int_range(rand, 1, TILES / MOST_OPERANDS + 1)) % TILES;
        task.tiles[task.n_operands] = tile;
        task.accesses[task.n_operands++] =
            accesses[g_rand_int_range(rand, 0, G_N_ELEMENTS(accesses))];
    }
    return task;
}

/* Every other one has tasks that follow each other with no time between them. */
static Run *record(uint32_t seed, RandomProgram *program)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    g_autoptr(Trace) trace = trace_new();
    gboolean on_disk = seed % 5 == 0;
    *program = (RandomProgram){.n_tasks = g_rand_int_range(rand, 1, MOST_TASKS + 1),
                               .n_nodes = on_disk ? 2 : g_rand_int_range(rand, 2, MOST_GPUS + 2),
                               .room = g_rand_int_range(rand, MOST_OPERANDS, TILES)};
    trace->knows = KNOWS_TASKS | KNOWS_OPERANDS;
    for (uint32_t i = 0; i < program->n_nodes; i++) {
        uint32_t node = trace_node(trace, 0, i);
        TRACE_NODE(trace, node)->kind =
            on_disk ? (i ? NODE_RAM : NODE_DISK) : (i ? NODE_GPU : NODE_RAM);
        if (i > 0)
            trace_add_worker(trace, node, "worker");
    }
    for (uint32_t tile = 0; tile < TILES; tile++) {
        trace_set_coordinates(trace, trace_add_handle(trace, 0), (int64_t[]){tile, 0}, 2);
        TRACE_HANDLE(trace, tile)->bytes = TILE_BYTES;
        trace_add_change(trace, 0, CHANGE_HOME, tile, 0);
    }
    for (uint32_t i = 0; i < program->n_tasks; i++) {
        const ProgramTask *own = &program->tasks[i];
        program->tasks[i] = random_task(rand, program->n_nodes);
        Time start = 10 * ((Time)i + 1);
        uint32_t task =
            trace_add_task(trace, start, start + (seed % 2 ? 5 : 10), own->node - 1, NULL);
        for (uint32_t j = 0; j < own->n_operands; j++)
            trace_add_operand(trace, task, own->tiles[j], own->accesses[j]);
    }
    g_autoptr(GError) error = NULL;
    Run *run = run_from_trace(trace, &(RunOptions){0}, &error);
    g_assert_no_error(error);
    return run;
}

static Run *simulate_with_room(const Run *recording, const char *policy, uint32_t room)
{
    g_autoptr(GArray) rooms = g_array_new(FALSE, FALSE, sizeof(NodeSize));
    g_array_append_vals(rooms, &(NodeSize){.amount = room, .in_tiles = TRUE}, 1);
    g_autoptr(GError) error = NULL;
    Run *run = simulate(recording, &(WhatIf){policy_named(policy), .rooms = rooms}, &error);
    g_assert_no_error(error);
    return run;
}

/* Beyond the laws: a node never holds more than its room, a load comes from a node that holds the
 * tile, and a tile that was ever held is still held somewhere. */
static void assert_sound(const Run *run, uint32_t room)
{
    g_assert_cmpuint(run->n_violations, ==, 0);
    g_autoptr(Cursor) cursor = cursor_new(run);
    for (const Event *event; (event = cursor_step(cursor));) {
        for (uint32_t node = 1; node < run->n_nodes; node++)
            g_assert_cmpuint(cursor->nodes[node].tiles, <=, room);
        if (event->kind != EVENT_LOAD_START)
            continue;
        const Transfer *load = &run->transfers[event->index];
        uint32_t tile = run->copies[run->payload[load->first_payload].copy].tile;
        gboolean held = FALSE;
        for (uint32_t copy = 0; copy < run->n_copies; copy++)
            held |= run->copies[copy].tile == tile && run->copies[copy].node == load->from &&
                    cursor->copies[copy].resident;
        g_assert_true(held);
    }
    for (uint32_t copy = 0; copy < run->n_copies; copy++)
        g_assert_cmpuint(cursor->tiles[run->copies[copy].tile].copies, >, 0);
}

/* Access, or 0 if the task does not use the tile. */
static unsigned access_to(const ProgramTask *task, uint32_t tile)
{
    for (uint32_t i = 0; i < task->n_operands; i++)
        if (task->tiles[i] == tile)
            return task->accesses[i];
    return 0;
}

/* The first task from `first` on that reads what the node holds of the tile; or MOST_TASKS. */
static uint32_t next_read(const RandomProgram *program, uint32_t node, uint32_t tile,
                          uint32_t first)
{
    for (uint32_t i = first; i < program->n_tasks; i++) {
        unsigned access = access_to(&program->tasks[i], tile);
        if (program->tasks[i].node == node && (access & ACCESS_READ))
            return i;
        if (access & ACCESS_WRITE)
            break;
    }
    return MOST_TASKS;
}

/* Belady's rule: of the tiles that the task does not need, the victim is read again last. */
static int64_t loads_of_belady(const RandomProgram *program, uint32_t node)
{
    unsigned held = 0; /* a bit for each tile */
    int64_t loads = 0;
    for (uint32_t i = 0; i < program->n_tasks; i++) {
        const ProgramTask *task = &program->tasks[i];
        for (uint32_t j = 0; j < task->n_operands; j++) {
            unsigned tile = 1U << task->tiles[j];
            if (task->node == node) {
                loads += !(held & tile) && (task->accesses[j] & ACCESS_READ);
                held |= tile;
            } else if (task->accesses[j] & ACCESS_WRITE) {
                held &= ~tile;
            }
        }
        while ((uint32_t)__builtin_popcount(held) > program->room) {
            uint32_t victim = 0, latest = 0;
            for (uint32_t tile = 0; tile < TILES; tile++) {
                uint32_t read = next_read(program, node, tile, i + 1);
                if ((held >> tile & 1) && !access_to(task, tile) && read > latest) {
                    victim = tile;
                    latest = read;
                }
            }
            held &= ~(1U << victim);
        }
    }
    return loads;
}

static void test_no_policy_beats_the_optimum(void)
{
    g_autoptr(GPtrArray) policies = policy_names();
    unsigned worse = 0;
    for (uint32_t seed = 0; seed < RUNS; seed++) {
        RandomProgram program;
        g_autoptr(Run) recording = record(seed, &program);
        for (guint i = 0; i < policies->len; i++) {
            g_autoptr(Run) run = simulate_with_room(recording, policies->pdata[i], program.room);
            const Summary *summary = run_summary(run);
            assert_sound(run, program.room);
            for (uint32_t node = 1; node < program.n_nodes; node++) {
                int64_t fewest = loads_of_belady(&program, node);
                const NodeSummary *figures = &summary->nodes[node];
                g_assert_cmpint(figures->loads, >=, fewest);
                worse += figures->loads > fewest;
                if (!g_str_equal(policies->pdata[i], "optimal") || figures->tasks == 0)
                    continue;
                g_assert_cmpint(figures->loads, ==, fewest);
                g_assert_cmpint(figures->optimal_loads, ==, fewest);
            }
        }
    }
    g_assert_cmpuint(worse, >, RUNS);
}

/* The textbook's queue: the victim is the first that the task does not need. */
static int64_t loads_of_a_queue(const RandomProgram *program, uint32_t node, gboolean uses_renew)
{
    g_auto(GQueue) held = G_QUEUE_INIT;
    int64_t loads = 0;
    for (const ProgramTask *task = program->tasks; task < program->tasks + program->n_tasks;
         task++) {
        for (uint32_t i = 0; i < task->n_operands; i++) {
            gpointer tile = GUINT_TO_POINTER(task->tiles[i]);
            gboolean resident = g_queue_find(&held, tile) != NULL;
            if (task->node != node ? (task->accesses[i] & ACCESS_WRITE) != 0 : uses_renew)
                g_queue_remove(&held, tile);
            if (task->node != node || (resident && !uses_renew))
                continue;
            loads += !resident && (task->accesses[i] & ACCESS_READ);
            GList *victim = held.length == program->room ? held.head : NULL;
            while (victim && access_to(task, GPOINTER_TO_UINT(victim->data)))
                victim = victim->next;
            if (victim)
                g_queue_delete_link(&held, victim);
            g_queue_push_tail(&held, tile);
        }
    }
    return loads;
}

static void test_lru_and_fifo(void)
{
    for (uint32_t seed = 0; seed < RUNS; seed++) {
        RandomProgram program;
        g_autoptr(Run) recording = record(seed, &program);
        for (int renews = 0; renews <= 1; renews++) {
            g_autoptr(Run) run =
                simulate_with_room(recording, renews ? "lru" : "fifo", program.room);
            const Summary *summary = run_summary(run);
            for (uint32_t node = 1; node < program.n_nodes; node++)
                g_assert_cmpint(summary->nodes[node].loads, ==,
                                loads_of_a_queue(&program, node, renews));
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/simulation/no-policy-beats-the-optimum", test_no_policy_beats_the_optimum);
    g_test_add_func("/simulation/lru-and-fifo", test_lru_and_fifo);
    return g_test_run();
}
