#include "replay/analyses/summary.h"

#include "replay/analyses/optimal.h"
#include "replay/model/laws.h"

#include <math.h>
#include <string.h>

static int64_t if_known(unsigned knows, unsigned needs, uint64_t value)
{
    return (knows & needs) == needs ? (int64_t)value : UNKNOWN;
}

int64_t summary_bytes(const Run *run, int64_t bytes)
{
    return run->sizeless ? UNKNOWN : bytes;
}

static NodeSummary count_node(const NodeState *state, unsigned knows)
{
    unsigned both = KNOWS_TRANSFERS | KNOWS_RESIDENCY;
    return (NodeSummary){
        .tasks = if_known(knows, KNOWS_TASKS, state->tasks),
        .loads = if_known(knows, KNOWS_TRANSFERS, state->loads),
        .loaded_bytes = if_known(knows, KNOWS_TRANSFERS, state->loaded_bytes),
        .sent_bytes = if_known(knows, KNOWS_TRANSFERS, state->sent_bytes),
        .prefetches = if_known(knows, KNOWS_TRANSFERS, state->prefetches),
        .wasted_prefetches = if_known(knows, both | KNOWS_OPERANDS, state->wasted_prefetches),
        .evictions = if_known(knows, KNOWS_RESIDENCY, state->evictions),
        .invalidations = if_known(knows, KNOWS_RESIDENCY, state->invalidations),
        .reloads = if_known(knows, both, state->reloads),
        .avoidable_reloads = if_known(knows, both | KNOWS_OPERANDS, state->avoidable_reloads),
        .peak_tiles = if_known(knows, KNOWS_RESIDENCY, state->peak_tiles),
        .peak_bytes = if_known(knows, KNOWS_RESIDENCY, state->peak_bytes),
        .waited = if_known(knows, KNOWS_WAITS, 0),
        .in_collectives = knows & KNOWS_TASKS ? UNKNOWN : if_known(knows, KNOWS_WAITS, 0),
        .optimal_loads = UNKNOWN,
        .compulsory_loads = UNKNOWN,
        .order_loads = UNKNOWN,
        .choice_loads = UNKNOWN,
    };
}

/* Sets `approximate` too. */
static double mean_tile_bytes(const Run *run, uint32_t node, NodeSummary *summary)
{
    uint32_t first = run->node_copies_from[node], end = run->node_copies_from[node + 1];
    double total = 0;
    for (uint32_t i = first; i < end; i++) {
        uint64_t bytes = run->tiles[run->copies[run->node_copies[i]].tile].bytes;
        summary->approximate |=
            bytes != run->tiles[run->copies[run->node_copies[first]].tile].bytes;
        total += bytes;
    }
    return total / MAX(end - first, 1);
}

/* Sizes grow by a constant factor, from the least that works to where more is no help, and pass
 * through the node's own. */
static void sweep(const Demand *demand, uint32_t node, double tile_bytes, NodeSummary *summary)
{
    double least = MAX(demand_least_room(demand, node), 1), ample = demand_ample_room(demand, node);
    double own = summary->peak_tiles > 0 ? MAX(summary->peak_tiles, least) : least;
    double last = MAX(ample, own), factor = M_SQRT2;
    while (log(last / least) / log(factor) > SWEEP_POINTS - 3)
        factor *= factor;
    for (int step = -(int)floor(log(own / least) / log(factor)); summary->n_sweep < SWEEP_POINTS;
         step++) {
        int64_t room = llround(MIN(own * pow(factor, step), last));
        if (summary->n_sweep == 0 || room > summary->sweep[summary->n_sweep - 1].tiles)
            summary->sweep[summary->n_sweep++] = (SweepPoint){
                room, llround(room * tile_bytes), demand_optimal_loads(demand, node, room)};
        if (room >= last)
            break;
    }
}

static void find_optimum(const Run *run, const Demand *demand, uint32_t node, NodeSummary *summary)
{
    if (!demand_exists(demand, node) && summary->tasks == 0) {
        summary->optimal_loads = summary->compulsory_loads = 0;
        return;
    }
    summary->compulsory_loads = demand_optimal_loads(demand, node, UNLIMITED);
    sweep(demand, node, mean_tile_bytes(run, node, summary), summary);
    if (summary->peak_tiles == UNKNOWN)
        return;
    summary->optimal_loads = demand_optimal_loads(demand, node, summary->peak_tiles);
    summary->order_loads = summary->optimal_loads - summary->compulsory_loads;
    if (summary->loads >= summary->optimal_loads)
        summary->choice_loads = summary->loads - summary->optimal_loads;
}

/* Makes unknown the numbers that rest on a law that fails. */
static void withhold(NodeSummary *node, unsigned trust)
{
    if (!(trust & TRUST_LOADS))
        node->loads = node->loaded_bytes = node->sent_bytes = UNKNOWN;
    if (!(trust & TRUST_RESIDENCY))
        node->evictions = node->invalidations = node->reloads = node->avoidable_reloads =
            node->wasted_prefetches = UNKNOWN;
    if (!(trust & TRUST_PEAKS))
        node->peak_tiles = node->peak_bytes = UNKNOWN;
    if (!(trust & TRUST_OPTIMUM)) {
        node->optimal_loads = node->compulsory_loads = node->order_loads = node->choice_loads =
            UNKNOWN;
        node->n_sweep = 0;
    }
}

static void add_known(int64_t *sum, int64_t value)
{
    if (value != UNKNOWN)
        *sum = MAX(*sum, 0) + value;
}

static void add_node(NodeSummary *total, const NodeSummary *node)
{
    add_known(&total->tasks, node->tasks);
    add_known(&total->loads, node->loads);
    add_known(&total->loaded_bytes, node->loaded_bytes);
    add_known(&total->sent_bytes, node->sent_bytes);
    add_known(&total->prefetches, node->prefetches);
    add_known(&total->wasted_prefetches, node->wasted_prefetches);
    add_known(&total->evictions, node->evictions);
    add_known(&total->invalidations, node->invalidations);
    add_known(&total->reloads, node->reloads);
    add_known(&total->avoidable_reloads, node->avoidable_reloads);
    add_known(&total->peak_tiles, node->peak_tiles);
    add_known(&total->peak_bytes, node->peak_bytes);
    add_known(&total->waited, node->waited);
    add_known(&total->in_collectives, node->in_collectives);
    total->approximate |= node->approximate;
}

static void add_up(Summary *summary)
{
    summary->total = count_node(&(NodeState){0}, 0);
    summary->worked_loads = UNKNOWN;
    const Run *run = summary->run;
    NodeSummary *total = &summary->total;

    for (uint32_t i = 0; i < run->n_nodes; i++) {
        const NodeSummary *node = &summary->nodes[i];
        add_node(total, node);
        if (node->order_loads == UNKNOWN ||
            !node_kind_does_work(run->nodes[i].kind, run->busy_kinds))
            continue;
        add_known(&summary->worked_loads, node->loads);
        add_known(&total->optimal_loads, node->optimal_loads);
        add_known(&total->compulsory_loads, node->compulsory_loads);
        add_known(&total->order_loads, node->order_loads);
        add_known(&total->choice_loads, node->choice_loads);
    }
    if (summary->run->knows & KNOWS_TRANSFERS)
        summary->total.loaded_bytes =
            summary_bytes(summary->run, (int64_t)summary->end->moved_bytes);
    unsigned trust = laws_trust(run, NONE);
    withhold(total, trust);
    if (!(trust & TRUST_OPTIMUM))
        summary->worked_loads = UNKNOWN;
}

static void count_workers(Summary *summary)
{
    const Run *run = summary->run;
    for (const Task *task = run->tasks; task < run->tasks + run->n_tasks; task++) {
        summary->workers[task->worker].tasks++;
        summary->workers[task->worker].busy += task->end - task->start;
    }
    for (const Wait *wait = run->waits; wait < run->waits + run->n_waits; wait++) {
        WorkerSummary *worker = &summary->workers[wait->worker];
        *(wait->kind == WAIT_COLLECTIVE ? &worker->in_collectives : &worker->waited) +=
            wait->end - wait->start;
    }
    for (uint32_t i = 0; i < run->n_workers; i++) {
        NodeSummary *node = &summary->nodes[run->workers[i].node];
        if (node->waited != UNKNOWN)
            node->waited += summary->workers[i].waited;
        if (node->in_collectives != UNKNOWN)
            node->in_collectives += summary->workers[i].in_collectives;
    }
}

static void find_most_reloaded(Summary *summary)
{
    const Run *run = summary->run;
    g_autofree TileSummary *tiles = g_new0(TileSummary, run->n_tiles + 1);
    for (uint32_t i = 0; i < run->n_copies; i++) {
        TileSummary *tile = &tiles[run->copies[i].tile];
        tile->tile = run->copies[i].tile;
        tile->reloads += summary->end->copies[i].reloads;
        tile->loads += summary->end->copies[i].loads;
        tile->evictions += summary->end->copies[i].evictions;
    }
    while (summary->n_most_reloaded < MOST_RELOADED) {
        TileSummary *most = &tiles[run->n_tiles];
        for (uint32_t i = 0; i < run->n_tiles; i++)
            most = tiles[i].reloads > most->reloads ? &tiles[i] : most;
        if (most->reloads == 0)
            break;
        summary->most_reloaded[summary->n_most_reloaded++] = *most;
        most->reloads = 0;
    }
}

Summary *summary_new(const Run *run)
{
    Summary *summary = g_new0(Summary, 1);
    summary->run = run;
    summary->end = cursor_new(run);
    cursor_seek(summary->end, run->end);
    summary->nodes = g_new0(NodeSummary, run->n_nodes + 1);
    summary->workers = g_new0(WorkerSummary, run->n_workers + 1);
    g_autoptr(Demand) demand = demand_new(run);
    for (uint32_t i = 0; i < run->n_nodes; i++) {
        unsigned knows = run->nodes[i].missing ? 0 : run->knows;
        summary->nodes[i] = count_node(&summary->end->nodes[i], knows);
        if (run->sizeless)
            summary->nodes[i].loaded_bytes = summary->nodes[i].sent_bytes =
                summary->nodes[i].peak_bytes = UNKNOWN;
        if (knows & KNOWS_OPERANDS)
            find_optimum(run, demand, i, &summary->nodes[i]);
        withhold(&summary->nodes[i], laws_trust(run, i));
    }
    count_workers(summary);
    add_up(summary);
    if (summary->total.reloads != UNKNOWN) {
        find_most_reloaded(summary);
        summary->n_bursts = worst_bursts(run, TRUE, summary->bursts);
    }
    summary->n_waits = worst_waits(run, summary->waits);
    return summary;
}

void summary_free(Summary *summary)
{
    cursor_free(summary->end);
    g_free(summary->nodes);
    g_free(summary->workers);
    g_free(summary);
}

static void add_state(GArray *states, GHashTable *known, const char *name, const char *category,
                      Time duration)
{
    if (map_get(known, GPOINTER_TO_SIZE(name)) == NONE) {
        map_set(known, GPOINTER_TO_SIZE(name), states->len);
        g_array_append_vals(states, &(StateTotal){name, category, 0, 0}, 1);
    }
    StateTotal *state = &g_array_index(states, StateTotal, map_get(known, GPOINTER_TO_SIZE(name)));
    state->count++;
    state->duration += duration;
}

GArray *summary_states(const Run *run)
{
    static const char *const waits[] = {"Waiting for data", "Waiting for a sender",
                                        "In a collective"};
    GArray *states = g_array_new(FALSE, FALSE, sizeof(StateTotal));
    if (run->n_states > 0)
        return g_array_append_vals(states, run->states, run->n_states);
    g_autoptr(GHashTable) known = map_new();
    for (const Task *task = run->tasks; task < run->tasks + run->n_tasks; task++)
        add_state(states, known, task->name, "Task", task->end - task->start);
    for (const Wait *wait = run->waits; wait < run->waits + run->n_waits; wait++)
        add_state(states, known, waits[wait->kind], "Runtime", wait->end - wait->start);
    return states;
}
