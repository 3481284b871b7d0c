/* What must hold for any run, on seeded random ones. They are small and crowded: times collide,
 * changes repeat, and tiles are used before they are registered and after they are gone. */
#include "cli/reports/stats.h"
#include "replay/analyses/floor.h"
#include "replay/build/build.h"
#include "replay/forecast/simulate.h"
#include "replay/simulation/simulation.h"
#include "replay/writers/writer.h"

#include <glib/gstdio.h>
#include <string.h>

#define RUNS 400
#define LAST_TIME 40

typedef struct {
    GRand *rand;
    Trace *trace;
    Time tick;
    gboolean lasting; /* every tile is registered throughout */
} Maker;

static uint32_t below(Maker *maker, uint32_t count)
{
    return g_rand_int_range(maker->rand, 0, (int)count);
}

static gboolean one_in(Maker *maker, uint32_t count)
{
    return below(maker, count) == 0;
}

static Time any_time(Maker *maker)
{
    return below(maker, LAST_TIME) * maker->tick;
}

static const char *any_name(Maker *maker)
{
    static const char *const names[] = {"A",   "a",     "B(1,2)", "=SUM(A1)", "'=x",
                                        "-1",  "#1",    "'q",     "é, ü;",    "say \"hi\"",
                                        "A#2", "event", "@|\t"};
    return trace_name(names[below(maker, G_N_ELEMENTS(names))], -1);
}

static void add_nodes(Maker *maker)
{
    for (uint32_t rank = 0, ranks = 1 + below(maker, 3); rank < ranks; rank++) {
        for (uint32_t index = 0, count = 1 + below(maker, 3); index < count; index++) {
            uint32_t number = trace_node(maker->trace, rank, index * 2);
            Node *node = TRACE_NODE(maker->trace, number);
            node->kind = below(maker, NODE_OTHER + 1);
            node->name = one_in(maker, 4) ? any_name(maker) : NULL;
            node->device = (int)below(maker, 3) - 1;
            node->missing = one_in(maker, 12);
        }
    }
    for (uint32_t i = 0, count = 1 + below(maker, 5); i < count; i++)
        trace_add_worker(maker->trace, below(maker, maker->trace->nodes->len), any_name(maker));
}

static void add_handle(Maker *maker)
{
    Trace *trace = maker->trace;
    uint32_t node = below(maker, trace->nodes->len);
    uint32_t index = trace_add_handle(trace, TRACE_NODE(trace, node)->rank);
    int64_t place[3] = {0};
    for (int i = 0; i < 3; i++)
        place[i] = one_in(maker, 10) ? -1000 : (int64_t)below(maker, 2);
    trace_set_coordinates(trace, index, place, one_in(maker, 2) ? 2 : below(maker, 4));
    Handle *handle = TRACE_HANDLE(trace, index);
    handle->name = one_in(maker, 3)   ? NULL
                   : one_in(maker, 2) ? any_name(maker)
                                      : trace_name("A", -1);
    handle->bytes = 1000 * below(maker, 4);
    handle->transposed = one_in(maker, 4);
    if (index > 1 && one_in(maker, 5)) { /* a whole, or a buffer */
        handle->no_tile = TRUE;
        handle->first_part = trace->parts->len;
        for (uint32_t part = 0; part < index; part++)
            if (!TRACE_HANDLE(trace, part)->no_tile && one_in(maker, 3))
                trace_add_part(trace, part);
        handle->n_parts = trace->parts->len - handle->first_part;
        return;
    }
    Time born = maker->lasting || one_in(maker, 4) ? 0 : any_time(maker) / 4;
    if (born > 0)
        trace_add_change(trace, born, CHANGE_REGISTER, index, NONE);
    if (!one_in(maker, 3))
        trace_add_change(trace, born, CHANGE_HOME, index, node);
    if (!maker->lasting && one_in(maker, 2))
        trace_add_change(trace, any_time(maker), CHANGE_UNREGISTER, index, NONE);
}

static void add_activity(Maker *maker)
{
    static const ChangeKind changes[] = {CHANGE_GAIN,
                                         CHANGE_GAIN,
                                         CHANGE_GAIN,
                                         CHANGE_EVICT,
                                         CHANGE_INVALIDATE,
                                         CHANGE_WRITE,
                                         CHANGE_EVICT_ON_REQUEST};
    Trace *trace = maker->trace;
    Time start = any_time(maker), end = start + below(maker, 4) * maker->tick;
    uint32_t node = below(maker, trace->nodes->len), worker = below(maker, trace->workers->len);
    uint32_t handles = trace->handles->len, handle = handles ? below(maker, handles) : NONE;
    uint32_t choice = below(maker, 8);
    if (choice < 2 && trace->knows & KNOWS_TRANSFERS) {
        Transfer transfer = {.start = start, .end = one_in(maker, 8) ? NEVER : end, .to = node};
        transfer.bytes = below(maker, 5000);
        transfer.handle = one_in(maker, 8) ? NONE : handle;
        transfer.from = one_in(maker, 8) ? NONE : below(maker, trace->nodes->len);
        transfer.prefetch = one_in(maker, 2);
        trace_add_transfer(trace, transfer);
    } else if (choice == 2 && trace->knows & KNOWS_TASKS) {
        uint32_t task = trace_add_task(trace, start, end, worker, any_name(maker));
        TRACE_TASK(trace, task)->flops = one_in(maker, 2) ? 0 : below(maker, 1000000);
        if (one_in(maker, 3))
            TRACE_TASK(trace, task)->iteration = (Iteration){
                below(maker, 3), one_in(maker, 2) ? NONE : below(maker, 3), below(maker, 2)};
        if (one_in(maker, 10))
            trace_add_team_member(trace,
                                  (TeamMember){start, task, below(maker, trace->workers->len)});
        for (uint32_t n = below(maker, 4); n > 0 && handles && trace->knows & KNOWS_OPERANDS; n--) {
            handle = below(maker, handles);
            uint32_t operand = trace_add_operand(trace, task, handle, below(maker, 16));
            TRACE_OPERAND(trace, operand)->node = one_in(maker, 8) ? node : TASK_NODE;
        }
    } else if (choice == 3 && trace->knows & KNOWS_WAITS) {
        WaitKind last = trace->knows & KNOWS_MAKING_ROOM ? WAIT_MAKING_ROOM : WAIT_COLLECTIVE;
        trace_add_wait(trace, start, end, worker, below(maker, last + 1));
        if (last == WAIT_MAKING_ROOM && one_in(maker, 3))
            trace_add_allocation(trace, (Allocation){start, end + maker->tick, worker, node});
    } else if (handles > 0 && !TRACE_HANDLE(trace, handle)->no_tile) {
        trace_add_change(trace, start, changes[below(maker, G_N_ELEMENTS(changes))], handle, node);
        if (one_in(maker, 30))
            trace_add_revision(trace, start, REVISION_SIZE, handle, 1000 + 1000 * below(maker, 4));
        if (one_in(maker, 30))
            trace_add_revision(trace, start, REVISION_OWNER, handle, TRACE_NODE(trace, node)->rank);
    }
}

static Run *make_run(uint32_t seed, gboolean lasting)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    g_autoptr(Trace) trace = trace_new();
    Maker maker = {rand, trace, seed % 2 ? 1 : 123456789, lasting};
    trace->format = "random";
    trace->knows =
        one_in(&maker, 4) ? below(&maker, 2 * KNOWS_MAKING_ROOM) : 2 * KNOWS_MAKING_ROOM - 1;
    trace->end = any_time(&maker) * 2;
    add_nodes(&maker);
    for (uint32_t count = below(&maker, 12); count > 0; count--)
        add_handle(&maker);
    for (uint32_t count = below(&maker, 300); count > 0; count--)
        add_activity(&maker);
    if (one_in(&maker, 3))
        trace_warn(trace, "%s is odd", any_name(&maker));
    if (one_in(&maker, 3))
        g_array_append_vals(trace->findings, &(Finding){"tool", any_name(&maker), 5, 9, 3, 1}, 1);
    if (one_in(&maker, 3))
        g_array_append_vals(trace->states, &(StateTotal){any_name(&maker), NULL, 7, 1234567}, 1);
    g_autoptr(GError) error = NULL;
    Run *run = run_from_trace(trace, &(RunOptions){0}, &error);
    g_assert_no_error(error);
    return run;
}

static Run *random_run(uint32_t seed)
{
    return make_run(seed, FALSE);
}

/* The state in words that do not depend on how copies are numbered. */
static char *describe(const Cursor *cursor)
{
    const Run *run = cursor->run;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%u done, %lu moved\n", cursor->tasks_done, cursor->moved_bytes);
    for (uint32_t tile = 0; tile < run->n_tiles; tile++) {
        g_string_append_printf(text, "tile %u: %u %d %lu %u\n", tile, cursor->tiles[tile].copies,
                               cursor->tiles[tile].registered, cursor->tiles[tile].bytes,
                               cursor->tiles[tile].owner);
        for (uint32_t i = 0; i < run->n_copies; i++) {
            uint32_t copy = run->node_copies[i];
            const CopyState *c = &cursor->copies[copy];
            if (run->copies[copy].tile != tile || (c->marked == LONG_AGO && c->used == LONG_AGO &&
                                                   !c->loads && !c->resident && !c->resident_for))
                continue;
            g_string_append_printf(text, " on %u: %d %d %ld %ld %ld %ld %u %u %u %d %d %d %d\n",
                                   run->copies[copy].node, c->resident, c->mark, c->marked, c->used,
                                   c->written, c->resident_for, c->loads, c->reloads, c->evictions,
                                   c->loading, c->reading, c->writing, c->unused_prefetch);
        }
    }
    for (size_t i = 0; i < run->n_nodes * sizeof(NodeState) / sizeof(uint64_t); i++)
        g_string_append_printf(text, "%lu ", ((const uint64_t *)cursor->nodes)[i]);
    for (const LinkState *link = cursor->links; link < cursor->links + run->n_links; link++)
        g_string_append_printf(text, "\nlink %lu %lu %u %ld", link->transfers, link->bytes,
                               link->flying, link->arrived);
    return g_string_free(text, FALSE);
}

static void assert_same_lines(const char *left, const char *right)
{
    g_auto(GStrv) a = g_strsplit(left, "\n", -1), b = g_strsplit(right, "\n", -1);
    for (size_t i = 0; a[i] || b[i]; i++)
        g_assert_cmpstr(a[i], ==, b[i]);
}

static void assert_same_state(const Cursor *a, const Cursor *b)
{
    g_autofree char *left = describe(a), *right = describe(b);
    assert_same_lines(left, right);
}

static void test_seeking_equals_stepping(void)
{
    for (uint32_t seed = 0; seed < RUNS; seed++) {
        g_autoptr(Run) run = random_run(seed);
        g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
        g_autoptr(Cursor) seeker = cursor_new(run);
        for (int jump = 0; jump < 12 && run->n_events > 0; jump++) {
            Time time = run->events[g_rand_int_range(rand, 0, run->n_events)].time;
            time += g_rand_int_range(rand, -1, 2);
            cursor_seek(seeker, time);
            g_autoptr(Cursor) stepper = cursor_new(run);
            for (uint32_t i = 0; i < run->n_events; i++)
                if (run->events[i].time <= time)
                    g_assert_true(cursor_step(stepper) == &run->events[i]);
            assert_same_state(seeker, stepper);
        }
    }
}

/* `balance` is each copy's gains less its losses. */
static void assert_balanced(const Cursor *cursor, const int *balance)
{
    const Run *run = cursor->run;
    g_autofree NodeState *nodes = g_new0(NodeState, run->n_nodes);
    g_autofree uint32_t *copies = g_new0(uint32_t, run->n_tiles + 1);
    for (uint32_t i = 0; i < run->n_copies; i++) {
        const Copy *copy = &run->copies[i];
        g_assert_cmpint(balance[i], ==, cursor->copies[i].resident);
        g_assert_true(!balance[i] || cursor->tiles[copy->tile].registered);
        nodes[copy->node].tiles += balance[i];
        nodes[copy->node].bytes += balance[i] * cursor->tiles[copy->tile].bytes;
        copies[copy->tile] += balance[i];
    }
    for (uint32_t i = 0; i < run->n_nodes; i++) {
        g_assert_cmpuint(cursor->nodes[i].tiles, ==, nodes[i].tiles);
        g_assert_cmpuint(cursor->nodes[i].bytes, ==, nodes[i].bytes);
        g_assert_cmpuint(cursor->nodes[i].peak_tiles, >=, nodes[i].tiles);
    }
    for (uint32_t i = 0; i < run->n_tiles; i++)
        g_assert_cmpuint(cursor->tiles[i].copies, ==, copies[i]);
}

static void test_gains_less_losses_are_resident(void)
{
    unsigned losses = 0;
    for (uint32_t seed = 0; seed < RUNS; seed++) {
        g_autoptr(Run) run = random_run(seed);
        g_autoptr(Cursor) cursor = cursor_new(run);
        g_autofree int *balance = g_new0(int, run->n_copies + 1);
        for (const Event *event; (event = cursor_step(cursor));) {
            EventKind kind = event->kind;
            if (kind == EVENT_HOME || kind == EVENT_GAIN)
                balance[event->index]++;
            if (kind == EVENT_EVICT || kind == EVENT_INVALIDATE || kind == EVENT_RELEASE) {
                balance[event->index]--;
                losses++;
            }
            assert_balanced(cursor, balance);
        }
    }
    g_assert_cmpuint(losses, >, RUNS);
}

static char *figures_of(const Run *run)
{
    const Summary *summary = run_summary(run);
    g_autoptr(json_t) json = report_json(summary);
    json_object_del(json, "format");
    json_object_set_new(json, "states", report_json_states(run));
    return json_dumps(json, JSON_INDENT(1));
}

static void assert_same_run(const Run *a, const Run *b)
{
    g_autofree char *left = figures_of(a), *right = figures_of(b);
    assert_same_lines(left, right);
    g_assert_cmpint(a->end, ==, b->end);
    g_assert_cmpuint(a->knows, ==, b->knows);
    g_assert_cmpmem(a->tiles, a->n_tiles * sizeof(Tile), b->tiles, b->n_tiles * sizeof(Tile));
    for (uint32_t i = 0; i < a->n_nodes; i++) {
        g_assert_cmpint(a->nodes[i].device, ==, b->nodes[i].device);
        g_assert_cmpint(a->nodes[i].column, ==, b->nodes[i].column);
        g_assert_cmpint(a->nodes[i].row, ==, b->nodes[i].row);
    }
    g_assert_cmpuint(a->n_tasks, ==, b->n_tasks);
    for (uint32_t i = 0; i < a->n_tasks; i++)
        g_assert_cmpmem(&a->tasks[i].iteration, sizeof(Iteration), &b->tasks[i].iteration,
                        sizeof(Iteration));
    g_assert_cmpuint(a->n_team_members, ==, b->n_team_members);
    g_assert_cmpuint(a->n_events, ==, b->n_events);
    g_autoptr(Cursor) first = cursor_new(a);
    g_autoptr(Cursor) second = cursor_new(b);
    for (uint32_t i = 0; i < a->n_events; i += 10) {
        cursor_seek(first, a->events[i].time);
        cursor_seek(second, a->events[i].time);
        assert_same_state(first, second);
    }
}

static void test_export_changes_nothing(void)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_dir_make_tmp(NULL, &error);
    g_assert_no_error(error);
    g_autofree char *path = g_build_filename(folder, "run.csv", NULL);
    for (uint32_t seed = 0; seed < RUNS; seed++) {
        g_autoptr(Run) run = random_run(seed);
        g_autoptr(Draft) draft = draft_new(path, &error);
        g_assert_true(draft && writer_fill(writer_for(path, NULL), run, draft, &error) &&
                      draft_commit(draft, &error));
        g_assert_no_error(error);
        g_autoptr(Run) again =
            run_read((const char *const[]){path, NULL}, &(RunOptions){0}, &error);
        g_assert_no_error(error);
        assert_same_run(run, again);
    }
    g_unlink(path);
    g_rmdir(folder);
}

static void test_time_adds_up(void)
{
    unsigned accounted = 0;
    for (uint32_t seed = 0; seed < RUNS; seed++) {
        g_autoptr(Run) run = random_run(seed);
        const Summary *summary = run_summary(run);
        Time makespan = interval_length(run->window);
        g_assert_cmpint(floor_of(summary).time, <=, makespan);
        for (uint32_t node = 0; node < run->n_nodes; node++) {
            const Time *time = summary->nodes[node].time;
            if (time[ACTIVITY_IDLE] == UNKNOWN)
                continue;
            Time left = 0;
            for (uint32_t i = 0; i < run->n_workers; i++)
                left += run->workers[i].node == node ? makespan : 0;
            for (Activity activity = 0; activity < N_ACTIVITIES; activity++) {
                g_assert_true(time[activity] >= 0 || time[activity] == UNKNOWN);
                left -= MAX(time[activity], 0);
            }
            g_assert_cmpint(left, ==, 0);
            accounted++;
        }
    }
    g_assert_cmpuint(accounted, >, RUNS);
}

/* Whatever a recording does with its tiles, a simulation keeps the laws of residency, or is
 * refused. Here tasks may write one tile at the same instant, which leaves the optimum undefined:
 * the law on that is for test_simulation.c. */
static void test_simulations_obey_the_laws(void)
{
    g_autoptr(GPtrArray) policies = policy_names();
    g_autoptr(GArray) rooms = g_array_new(FALSE, FALSE, sizeof(NodeSize));
    g_array_append_vals(rooms, &(NodeSize){.amount = 4, .in_tiles = TRUE}, 1);
    unsigned simulated = 0;
    for (uint32_t seed = 0; seed < RUNS; seed++) {
        g_autoptr(Run) recording = make_run(seed, TRUE);
        const Policy *policy = policy_named(policies->pdata[seed % policies->len]);
        g_autoptr(GError) error = NULL;
        WhatIf what_if = {policy, rooms, .sets_lookahead = seed % 3 == 0, .lookahead = seed % 5};
        g_autofree NodeRoom *chosen = rooms_choose(recording, &what_if, NULL);
        g_autoptr(Run) run = simulate(recording, &what_if, &error);
        g_assert_true((run == NULL) == (error != NULL));
        g_assert_true(run || !strstr(error->message, "its simulation"));
        if (!run)
            continue;
        /* Few of these recordings allow a forecast, so times of its own are forced on each. */
        g_autoptr(Trace) trace = trace_new();
        SimulationSetup setup = simulation_setup(recording, &what_if, chosen, TRUE);
        g_assert_cmpuint(simulation_run(&setup, trace).tasks_left, ==, 0);
        trace->knows = run->knows;
        g_autoptr(Run) timed = run_derive(recording, trace);
        for (uint32_t i = 0; i < run->n_violations; i++)
            g_assert_cmpint(run->violations[i].law, ==, LAW_LOAD_BOUNDS);
        for (uint32_t i = 0; i < timed->n_violations; i++)
            g_assert_cmpint(timed->violations[i].law, ==, LAW_LOAD_BOUNDS);
        simulated++;
    }
    g_assert_cmpuint(simulated, >, RUNS / 10);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/properties/seeking-equals-stepping", test_seeking_equals_stepping);
    g_test_add_func("/properties/gains-less-losses", test_gains_less_losses_are_resident);
    g_test_add_func("/properties/export-changes-nothing", test_export_changes_nothing);
    g_test_add_func("/properties/time-adds-up", test_time_adds_up);
    g_test_add_func("/properties/simulations-obey-the-laws", test_simulations_obey_the_laws);
    return g_test_run();
}
