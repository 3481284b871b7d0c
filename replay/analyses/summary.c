#include "replay/analyses/summary.h"

#include "replay/analyses/migrations.h"
#include "replay/analyses/problem.h"
#include "replay/analyses/time_account.h"
#include "replay/model/laws.h"

#include <math.h>

/* Of the tasks' time. Programs state no flops for tasks that only fill or copy a tile. */
#define MOST_TIME_WITHOUT_FLOPS 0.1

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
        .requested_evictions = if_known(knows, KNOWS_RESIDENCY, state->requested_evictions),
        .invalidations = if_known(knows, KNOWS_RESIDENCY, state->invalidations),
        .reloads = if_known(knows, both, state->reloads),
        .avoidable_reloads = if_known(knows, both | KNOWS_OPERANDS, state->avoidable_reloads),
        .peak_tiles = if_known(knows, KNOWS_RESIDENCY, state->peak_tiles),
        .peak_bytes = if_known(knows, KNOWS_RESIDENCY, state->peak_bytes),
        .waited = if_known(knows, KNOWS_WAITS, 0),
        .in_collectives = knows & KNOWS_TASKS ? UNKNOWN : if_known(knows, KNOWS_WAITS, 0),
        .evicting = if_known(knows, KNOWS_MAKING_ROOM, 0),
        .time = {UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN},
        .harmless_evictions = UNKNOWN,
        .needless_evictions = UNKNOWN,
        .first_loads = UNKNOWN,
        .placement_loads = UNKNOWN,
        .optimal_loads = UNKNOWN,
        .compulsory_loads = UNKNOWN,
        .order_loads = UNKNOWN,
        .choice_loads = UNKNOWN,
        .migration_loads = UNKNOWN,
        .bytes_above_optimal = UNKNOWN,
        .unavoidable_bytes = UNKNOWN,
        .allocating = UNKNOWN,
        .allocating_in_ram = UNKNOWN,
    };
}

/* With mixed sizes the recording itself shows what is possible, even where no plan models it. */
static void cap_at_recording(NodeSummary *summary)
{
    if (!summary->approximate || summary->loads < summary->compulsory_loads)
        return;
    summary->optimal_loads = MIN(summary->optimal_loads, summary->loads);
    gboolean fits = FALSE;
    for (SweepPoint *point = summary->sweep; point < summary->sweep + summary->n_sweep; point++) {
        if (point->is_peak)
            summary->optimal_loads = MIN(summary->optimal_loads, point->loads);
        fits |= point->is_peak;
        point->loads = fits ? MIN(point->loads, summary->optimal_loads) : point->loads;
    }
}

static void find_bytes_above_optimal(const Demand *demand, uint32_t node, uint64_t room,
                                     Optimum optimum, NodeSummary *summary)
{
    if (summary->choice_loads == UNKNOWN || summary->loaded_bytes == UNKNOWN)
        return;
    uint64_t loaded = summary->loaded_bytes;
    uint64_t bound =
        summary->approximate ? optimum_bound_on_bytes(demand, node, room) : optimum.bytes;
    summary->bytes_above_optimal = (int64_t)(loaded - MIN(optimum.bytes, loaded));
    summary->unavoidable_bytes = (int64_t)MIN(bound, loaded);
}

/* `state` is the node's at the end of the run. */
static void find_optimum(const Demand *demand, uint32_t node, const NodeState *state,
                         NodeSummary *summary)
{
    if (!demand_exists(demand, node) && summary->tasks == 0) {
        summary->optimal_loads = summary->compulsory_loads = summary->first_loads =
            summary->placement_loads = 0;
        return;
    }
    Optimum roomy = optimum_of(demand, node, UNLIMITED);
    summary->approximate = demand_has_mixed_sizes(demand, node);
    summary->compulsory_loads = roomy.loads;
    summary->first_loads = roomy.first_loads;
    summary->placement_loads = roomy.loads - roomy.first_loads;
    uint64_t room = demand_room_at_peak(demand, node, state);
    summary->n_sweep = sweep_rooms(demand, node, room, roomy.most_held, summary->sweep);
    if (summary->peak_tiles == UNKNOWN)
        return;
    Optimum optimum = optimum_of(demand, node, room);
    summary->optimal_loads = optimum.loads;
    cap_at_recording(summary);
    summary->order_loads = summary->optimal_loads - summary->compulsory_loads;
    if (summary->loads >= summary->optimal_loads)
        summary->choice_loads = summary->loads - summary->optimal_loads;
    find_bytes_above_optimal(demand, node, room, optimum, summary);
}

/* Makes unknown the numbers that rest on a law that fails. */
static void withhold(NodeSummary *node, unsigned trust)
{
    if (!(trust & TRUST_LOADS))
        node->loads = node->loaded_bytes = node->sent_bytes = UNKNOWN;
    if (!(trust & TRUST_RESIDENCY))
        node->evictions = node->invalidations = node->reloads = node->avoidable_reloads =
            node->wasted_prefetches = node->requested_evictions = UNKNOWN;
    if (!(trust & TRUST_PEAKS))
        node->peak_tiles = node->peak_bytes = UNKNOWN;
    if (!(trust & TRUST_OPTIMUM)) {
        node->optimal_loads = node->compulsory_loads = node->order_loads = node->choice_loads =
            UNKNOWN;
        node->first_loads = node->placement_loads = UNKNOWN;
        node->bytes_above_optimal = node->unavoidable_bytes = node->migration_loads = UNKNOWN;
        node->n_sweep = 0;
    }
}

static void add_node(NodeSummary *total, const NodeSummary *node)
{
    summary_add(&total->tasks, node->tasks);
    summary_add(&total->loads, node->loads);
    summary_add(&total->loaded_bytes, node->loaded_bytes);
    summary_add(&total->sent_bytes, node->sent_bytes);
    summary_add(&total->prefetches, node->prefetches);
    summary_add(&total->wasted_prefetches, node->wasted_prefetches);
    summary_add(&total->evictions, node->evictions);
    summary_add(&total->harmless_evictions, node->harmless_evictions);
    summary_add(&total->needless_evictions, node->needless_evictions);
    summary_add(&total->requested_evictions, node->requested_evictions);
    summary_add(&total->invalidations, node->invalidations);
    summary_add(&total->reloads, node->reloads);
    summary_add(&total->avoidable_reloads, node->avoidable_reloads);
    summary_add(&total->peak_tiles, node->peak_tiles);
    summary_add(&total->peak_bytes, node->peak_bytes);
    summary_add(&total->waited, node->waited);
    summary_add(&total->in_collectives, node->in_collectives);
    total->approximate |= node->approximate;
}

static void add_working_node(Summary *summary, const NodeSummary *node)
{
    NodeSummary *total = &summary->total;
    for (Activity activity = 0; activity < N_ACTIVITIES; activity++)
        summary_add(&total->time[activity], node->time[activity]);
    summary_add(&total->overlap, node->overlap);
    summary_add(&total->allocating, node->allocating);
    summary_add(&total->allocating_in_ram, node->allocating_in_ram);
    total->time_is_estimate |= node->time_is_estimate;
    if (node->n_sweep == 0) /* no task used it, or the trace does not say */
        return;
    summary_add(&summary->worked_loads, node->loads);
    summary_add(&total->compulsory_loads, node->compulsory_loads);
    summary_add(&total->first_loads, node->first_loads);
    summary_add(&total->placement_loads, node->placement_loads);
    summary_add(&total->optimal_loads, node->optimal_loads);
    summary_add(&total->order_loads, node->order_loads);
    summary_add(&total->choice_loads, node->choice_loads);
    summary_add(&total->migration_loads, node->migration_loads);
    summary_add(&total->bytes_above_optimal, node->bytes_above_optimal);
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
        if (node_kind_does_work(run->nodes[i].kind, run->busy_kinds))
            add_working_node(summary, node);
    }
    for (uint32_t i = 0; i < run->n_workers; i++)
        summary->n_working +=
            node_kind_does_work(run->nodes[run->workers[i].node].kind, run->busy_kinds);
    if (summary->run->knows & KNOWS_TRANSFERS)
        summary->total.loaded_bytes =
            summary_bytes(summary->run, (int64_t)summary->end->moved_bytes);
    if (summary->has_unjudged_evictions)
        total->harmless_evictions = total->needless_evictions = UNKNOWN;
    unsigned trust = laws_trust(run, NONE);
    withhold(total, trust);
    if (!(trust & TRUST_OPTIMUM))
        summary->worked_loads = UNKNOWN;
}

static void count_workers(Summary *summary)
{
    const Run *run = summary->run;
    Scope scope = summary->scope;
    for (const Task *task = run->tasks; task < run->tasks + run->n_tasks; task++) {
        summary->workers[task->worker].tasks += scope_has_task(scope, run, task);
        summary->workers[task->worker].busy += scope_overlap(scope, task->start, task->end);
        summary->flops += scope_has_task(scope, run, task) ? (double)task->flops : 0;
    }
    for (const TeamMember *at = run->team_members; at < run->team_members + run->n_team_members;
         at++)
        summary->workers[at->worker].busy +=
            scope_overlap(scope, at->start, run->tasks[at->task].end);
    for (const Wait *wait = run->waits; wait < run->waits + run->n_waits; wait++) {
        WorkerSummary *worker = &summary->workers[wait->worker];
        *(wait->kind == WAIT_COLLECTIVE ? &worker->in_collectives : &worker->waited) +=
            scope_overlap(scope, wait->start, wait->end);
    }
    for (const Wait *room = run->evicting; room < run->evicting + run->n_evicting; room++)
        summary_add(&summary->nodes[run->workers[room->worker].node].evicting,
                    scope_overlap(scope, room->start, room->end));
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
        if (!tile_is_selected(summary->scope.selected_tiles, run->copies[i].tile))
            continue;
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

/* Whether a copy is dead depends on the tasks of all nodes, and its being resident on this one. */
static void judge_evictions(Summary *summary)
{
    const Run *run = summary->run;
    const Hindsight *hindsight = run_knows(run, HINDSIGHT_NEEDS) ? run_hindsight(run) : NULL;
    summary->hindsight = hindsight;
    if (!hindsight)
        return;
    for (uint32_t i = 0; i < run->n_nodes; i++)
        if (!run->nodes[i].missing)
            summary->nodes[i].harmless_evictions = summary->nodes[i].needless_evictions = 0;
    for (uint32_t i = 0; i < hindsight->n_evictions; i++) {
        const Eviction *eviction = &hindsight->evictions[i];
        NodeSummary *node = &summary->nodes[run->copies[eviction->victim].node];
        if (!summary_has_eviction(summary, eviction))
            continue;
        summary->eviction_counts[eviction->kind]++;
        if (node->harmless_evictions == UNKNOWN)
            continue;
        node->harmless_evictions += eviction->kind == EVICTION_HARMLESS;
        node->needless_evictions += eviction->kind == EVICTION_NEEDLESS;
        if (eviction->kind == EVICTION_UNJUDGED) {
            node->harmless_evictions = node->needless_evictions = UNKNOWN;
            summary->has_unjudged_evictions = TRUE;
        }
    }
}

static void count_migration_loads(Summary *summary)
{
    if (!summary->hindsight)
        return;
    g_autofree int64_t *counts = migrations_count_loads(summary->run, run_next_uses(summary->run));
    for (uint32_t i = 0; i < summary->run->n_nodes; i++)
        summary->nodes[i].migration_loads = MIN(counts[i], summary->nodes[i].choice_loads);
}

static gpointer summarise_whole(const Run *run)
{
    return summary_new_within(run, WHOLE_RUN);
}

const Summary *run_summary(const Run *run)
{
    return run_analysis(run, summarise_whole, (GDestroyNotify)summary_free);
}

/* An interval that leaves out nothing that happened is no part, but the whole run. */
static Interval whole_if_all_within(const Run *run, Interval interval)
{
    Interval all = run->window;
    if (run->n_events > 0)
        all = (Interval){MIN(all.start, run->events[0].time),
                         MAX(all.end, run->events[run->n_events - 1].time)};
    for (const Wait *wait = run->waits; wait < run->waits + run->n_waits; wait++)
        all = (Interval){MIN(all.start, wait->start), MAX(all.end, wait->end)};
    return interval.start <= all.start && interval.end >= MIN(all.end, run->end)
               ? WHOLE_RUN.interval
               : interval;
}

static Summary *summarise(const Run *run, Scope scope, gboolean judges_choices)
{
    Summary *summary = g_new0(Summary, 1);
    summary->run = run;
    scope.interval = whole_if_all_within(run, scope.interval);
    summary->scope = scope;
    summary->window = interval_intersect(run->window, scope.interval);
    summary->end = cursor_new_selecting(run, scope.selected_tiles);
    cursor_seek(summary->end, scope.interval.start - 1);
    cursor_restart_counts(summary->end);
    cursor_seek(summary->end, MIN(scope.interval.end, run->end));
    summary->nodes = g_new0(NodeSummary, run->n_nodes + 1);
    summary->workers = g_new0(WorkerSummary, run->n_workers + 1);
    summary->links = g_new0(LinkSummary, run->n_links + 1);
    const Demand *demand = judges_choices && scope_is_whole(scope) ? run_demand(run) : NULL;
    for (uint32_t i = 0; i < run->n_nodes; i++) {
        unsigned knows = run->nodes[i].missing ? 0 : run->knows;
        summary->nodes[i] = count_node(&summary->end->nodes[i], knows);
        if (run->sizeless)
            summary->nodes[i].loaded_bytes = summary->nodes[i].sent_bytes =
                summary->nodes[i].peak_bytes = UNKNOWN;
        if (demand && (knows & KNOWS_OPERANDS))
            find_optimum(demand, i, &summary->end->nodes[i], &summary->nodes[i]);
        withhold(&summary->nodes[i], laws_trust(run, i));
    }
    count_workers(summary);
    time_account_workers(summary);
    time_account_links(summary);
    if (judges_choices) {
        judge_evictions(summary);
        count_migration_loads(summary);
    }
    summary->working_set_bytes = problem_working_set(run, scope);
    add_up(summary);
    if (summary->total.reloads != UNKNOWN) {
        find_most_reloaded(summary);
        summary->n_bursts = worst_bursts(run, scope, TRUE, summary->bursts);
    }
    summary->n_waits = worst_waits(run, scope, summary->waits);
    return summary;
}

Summary *summary_new_within(const Run *run, Scope scope)
{
    return summarise(run, scope, TRUE);
}

static gpointer summarise_totals(const Run *run)
{
    return summarise(run, WHOLE_RUN, FALSE);
}

const Summary *run_totals_summary(const Run *run)
{
    return run_analysis(run, summarise_totals, (GDestroyNotify)summary_free);
}

void summary_free(Summary *summary)
{
    cursor_free(summary->end);
    g_free(summary->nodes);
    g_free(summary->workers);
    g_free(summary->links);
    g_free(summary);
}

double summary_time_share(const Summary *summary, Time time)
{
    return (double)time / MAX(summary->n_working, 1) /
           (double)MAX(interval_length(summary->window), 1);
}

int64_t summary_of_working_nodes(const Summary *summary, size_t offset)
{
    const Run *run = summary->run;
    int64_t sum = UNKNOWN;
    for (uint32_t i = 0; i < run->n_nodes; i++)
        if (node_kind_does_work(run->nodes[i].kind, run->busy_kinds))
            summary_add(&sum, G_STRUCT_MEMBER(int64_t, &summary->nodes[i], offset));
    return sum;
}

double summary_prefetched_share(const Summary *summary)
{
    int64_t loads = summary_of_working_nodes(summary, offsetof(NodeSummary, loads));
    int64_t prefetches = summary_of_working_nodes(summary, offsetof(NodeSummary, prefetches));
    return loads > 0 && prefetches != UNKNOWN ? (double)prefetches / (double)loads : NAN;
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

double summary_ratio(int64_t value, int64_t base)
{
    if (value < 0 || base < 0)
        return NAN;
    if (value == base)
        return 1;
    return base ? (double)value / (double)base : NAN;
}

double summary_times_optimal(const Summary *summary)
{
    return summary_ratio(summary->worked_loads, summary->total.optimal_loads);
}

double summary_flop_rate(const Summary *summary)
{
    const Run *run = summary->run;
    double all = 0, unstated = 0, seconds = (double)interval_length(summary->window) / SECOND;
    for (const Task *task = run->tasks; task < run->tasks + run->n_tasks; task++) {
        double time = (double)scope_overlap(summary->scope, task->start, task->end);
        all += time;
        unstated += task->flops ? 0 : time;
    }
    return summary->flops > 0 && run_knows(run, KNOWS_TIMES) && seconds > 0 &&
                   unstated <= MOST_TIME_WITHOUT_FLOPS * all
               ? summary->flops / seconds
               : NAN;
}
