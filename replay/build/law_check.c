#include "replay/build/law_check.h"

#include "base/array.h"
#include "replay/analyses/optimal.h"
#include "replay/model/laws.h"

typedef struct {
    uint64_t tiles, peak_tiles, loads;
    Violation violations[N_LAWS];
} NodeCheck;

typedef struct {
    const Run *run;
    gboolean may_omit_homes;
    NodeCheck *nodes;
    uint8_t *resident; /* by copy */
    uint8_t *located;  /* by tile: it has had a home */
    uint32_t *assumed; /* by tile: 1 + the node that is taken for its home, or 0 */
} Check;

static void violate(const Check *check, Law law, uint32_t node, Time time, uint32_t tile)
{
    Violation *violation = &check->nodes[node].violations[law];
    if (violation->count++ == 0)
        *violation = (Violation){law, node, 1, time, tile};
}

/* The tile must be resident on that node. `copy` is NONE if it has not been there so far. */
static void require(const Check *check, Law law, Time time, uint32_t tile, uint32_t node,
                    uint32_t copy)
{
    const Node *holder = &check->run->nodes[node];
    if ((copy != NONE && check->resident[copy]) || holder->missing)
        return;
    uint32_t *assumed = &check->assumed[tile];
    if (check->may_omit_homes && !check->located[tile] && holder->kind != NODE_GPU && !*assumed)
        *assumed = node + 1;
    if (*assumed != node + 1)
        violate(check, law, node, time, tile);
}

static void check_transfer(const Check *check, const Transfer *transfer)
{
    check->nodes[transfer->to].loads++;
    for (uint32_t i = 0; i < transfer->n_payload && transfer->from != NONE; i++) {
        const PayloadTile *payload = &check->run->payload[transfer->first_payload + i];
        require(check, LAW_SOURCE_HOLDS, transfer->start, payload->tile, transfer->from,
                payload->source);
    }
}

static void check_task(const Check *check, const Task *task)
{
    for (uint32_t i = 0; i < task->n_operands; i++) {
        const Operand *operand = &check->run->operands[task->first_operand + i];
        if (operand->access & ACCESS_READ)
            require(check, LAW_READS_RESIDENT, task->start, operand->tile, operand->node,
                    operand->copy);
    }
}

static void check_events(const Check *check)
{
    const Run *run = check->run;
    for (const Event *event = run->events; event < run->events + run->n_events; event++) {
        if (event->kind == EVENT_LOAD_START) {
            check_transfer(check, &run->transfers[event->index]);
        } else if (event->kind == EVENT_TASK_START) {
            check_task(check, &run->tasks[event->index]);
        } else if (event_changes_residency(event->kind)) {
            const Copy *copy = &run->copies[event->index];
            NodeCheck *node = &check->nodes[copy->node];
            check->resident[event->index] = event_gains_copy(event->kind);
            check->located[copy->tile] |= event->kind == EVENT_HOME;
            node->tiles = event_gains_copy(event->kind) ? node->tiles + 1 : node->tiles - 1;
            node->peak_tiles = MAX(node->peak_tiles, node->tiles);
        }
    }
}

/* Compulsory loads are the optimum with unlimited room, so they cannot exceed it. With mixed sizes
 * they are the only bound that is proven. A node that holds tiles unsaid has no peak to work with.
 */
static void check_load_bounds(const Check *check)
{
    const Run *run = check->run;
    const Demand *demand = run_demand(run);
    g_autofree uint8_t *unsaid = g_new0(uint8_t, run->n_nodes + 1);
    for (uint32_t i = 0; i < run->n_tiles; i++)
        unsaid[check->assumed[i]] = TRUE;
    for (uint32_t i = 0; i < run->n_nodes; i++) {
        const NodeCheck *node = &check->nodes[i];
        if (run->nodes[i].missing || unsaid[i + 1] || !demand_exists(demand, i) ||
            node->violations[LAW_READS_RESIDENT].count > 0)
            continue;
        uint64_t room = demand_has_mixed_sizes(demand, i)
                            ? UNLIMITED
                            : node->peak_tiles * demand_largest_tile(demand, i);
        if (optimum_of(demand, i, room).loads > node->loads)
            violate(check, LAW_LOAD_BOUNDS, i, NEVER, NONE);
    }
}

/* A handle that comes to hold a tile must have its size. Where that changes, each rank sees the new
 * size only when it next uses the tile, so the trace cannot be held to this. */
static void check_sizes(const Check *check, const Trace *trace, const uint32_t *tile_of)
{
    const Run *run = check->run;
    g_autofree uint8_t *varies = g_new0(uint8_t, run->n_tiles + 1);
    for (const Revision *at = run->revisions; at < run->revisions + run->n_revisions; at++)
        varies[at->tile] |= at->kind == REVISION_SIZE;
    for (guint i = 0; i < trace->changes->len; i++) {
        const Change *change = TRACE_CHANGE(trace, i);
        uint32_t tile = tile_of[change->handle];
        uint64_t bytes = TRACE_HANDLE(trace, change->handle)->bytes;
        if (tile == NONE || bytes == 0 ||
            (change->kind != CHANGE_HOME && change->kind != CHANGE_GAIN))
            continue;
        if (!varies[tile] && bytes != run->tiles[tile].bytes)
            violate(check, LAW_ONE_SIZE, change->node, change->time, tile);
    }
}

/* What the reader found, or an exported log states, goes before what the events show. */
static void take_violations(Run *run, const Check *check, const Trace *trace,
                            const uint32_t *tile_of)
{
    for (guint i = 0; i < trace->violations->len; i++) {
        TraceViolation given = g_array_index(trace->violations, TraceViolation, i);
        check->nodes[given.node].violations[given.law] =
            (Violation){given.law, given.node, given.count, given.time,
                        given.handle == NONE ? NONE : tile_of[given.handle]};
    }
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Violation));
    for (Law law = 0; law < N_LAWS; law++)
        for (uint32_t node = 0; node < run->n_nodes; node++)
            if (check->nodes[node].violations[law].count > 0)
                g_array_append_val(all, check->nodes[node].violations[law]);
    run->violations = array_steal(all, &run->n_violations);
}

/* Then the fault may lie in the order that the reader had to assume, and not in the run. */
static gboolean is_lost_at_that_instant(const Run *run, Violation read)
{
    for (const Event *event = run->events;
         event < run->events + run->n_events && event->time <= read.time; event++)
        if (event->time == read.time && event_changes_residency(event->kind) &&
            !event_gains_copy(event->kind) && run->copies[event->index].tile == read.tile &&
            run->copies[event->index].node == read.node)
            return TRUE;
    return FALSE;
}

void laws_check(Run *run, Trace *trace, const uint32_t *tile_of)
{
    g_autofree NodeCheck *nodes = g_new0(NodeCheck, run->n_nodes + 1);
    g_autofree uint8_t *resident = g_new0(uint8_t, run->n_copies + 1);
    g_autofree uint8_t *located = g_new0(uint8_t, run->n_tiles + 1);
    g_autofree uint32_t *assumed = g_new0(uint32_t, run->n_tiles + 1);
    Check check = {run, trace->may_omit_homes, nodes, resident, located, assumed};
    unsigned all = KNOWS_RESIDENCY | KNOWS_TRANSFERS | KNOWS_OPERANDS;
    if (run->knows & KNOWS_RESIDENCY)
        check_events(&check);
    check_sizes(&check, trace, tile_of);
    if ((run->knows & all) == all)
        check_load_bounds(&check);
    take_violations(run, &check, trace, tile_of);
    for (Law law = 0; law < N_LAWS; law++) {
        Violation first = law_violations(run, law);
        g_autofree char *warning = first.count > 0 ? violation_describe(run, first) : NULL;
        if (warning)
            trace_warn(trace, "%s", warning);
        if (warning && law == LAW_READS_RESIDENT && trace->task_order == TASKS_LAST_AS_ADDED &&
            is_lost_at_that_instant(run, first))
            trace_warn(
                trace,
                "that tile leaves at the instant at which its task starts, and the task is taken "
                "to come last; if it came first, add an order column that numbers the rows");
    }
}
