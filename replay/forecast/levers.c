#include "replay/forecast/levers.h"

#include "replay/model/final_nodes.h"

/* StarPU's longest pipeline holds four tasks, and its default two. */
static const unsigned lookaheads[] = {3, 1, 0};

#define MOST_TRIALS (N_LEVER_KINDS + G_N_ELEMENTS(lookaheads))

typedef struct {
    Trial trials[MOST_TRIALS];
    LeverKind kinds[MOST_TRIALS];
    unsigned count;
} LeverTrials;

static void add_trial(LeverTrials *list, LeverKind kind, Trial trial)
{
    list->kinds[list->count] = kind;
    list->trials[list->count++] = trial;
}

static gboolean lacks_room(const Run *run)
{
    const NodeState *nodes = run_final_nodes(run);
    for (uint32_t i = 0; i < run->n_nodes; i++)
        if (node_kind_does_work(run->nodes[i].kind, run->busy_kinds) && node_was_full(&nodes[i]))
            return TRUE;
    return FALSE;
}

/* A GPU takes a setting for each. A CPU has no pipeline, so it can only stop prefetching. */
static void add_lookaheads(const Run *run, LeverTrials *list, gboolean has_gpus)
{
    FetchDepth recorded = run_runtime_model(run)->depths[has_gpus ? NODE_GPU : NODE_RAM];
    for (size_t i = 0; i < G_N_ELEMENTS(lookaheads); i++)
        if ((lookaheads[i] > 0) == has_gpus &&
            (recorded.prefetch > 0 || lookaheads[i] != recorded.lookahead))
            add_trial(list, LEVER_LOOKAHEAD,
                      (Trial){.what_if = {.sets_lookahead = TRUE, .lookahead = lookaheads[i]}});
}

static LeverTrials list_trials(const Run *run)
{
    LeverTrials list = {0};
    gboolean has_gpus = (run->busy_kinds & 1U << NODE_GPU) != 0;
    if (lacks_room(run)) {
        add_trial(&list, LEVER_EVICTIONS, (Trial){.what_if.policy = policy_named("optimal")});
        add_trial(&list, LEVER_ROOM, (Trial){.room.factor = 2});
    }
    if (run->n_transfers > 0) {
        add_trial(&list, LEVER_BANDWIDTH, (Trial){.what_if.bandwidth = 2});
        add_lookaheads(run, &list, has_gpus);
    }
    if (has_gpus)
        add_trial(&list, LEVER_GPU_SPEED, (Trial){.what_if.gpu_speed = 2});
    return list;
}

static int best_first(gconstpointer a, gconstpointer b, gpointer unused)
{
    (void)unused;
    return COMPARE(((const Lever *)a)->trial.makespan, ((const Lever *)b)->trial.makespan);
}

gboolean trial_helps(const Run *run, const Trial *trial)
{
    Time recorded = interval_length(run->window);
    double to_beat = (1 - LEAST_SAVING) * (double)MIN(recorded, run_replay_check(run)->replayed);
    return (double)trial->makespan <= to_beat && trial->forecast.high < recorded;
}

static gpointer levers_new(const Run *run)
{
    LeverTrials list = list_trials(run);
    trials_run(run, list.trials, list.count);
    double recorded = (double)interval_length(run->window);
    Levers *levers = g_new0(Levers, 1);
    for (LeverKind kind = 0; kind < N_LEVER_KINDS; kind++) {
        const Trial *best = NULL;
        for (unsigned i = 0; i < list.count; i++)
            if (list.kinds[i] == kind && list.trials[i].makespan != UNKNOWN &&
                (!best || list.trials[i].makespan < best->makespan))
                best = &list.trials[i];
        if (!best)
            continue;
        Lever lever = {kind, *best, 1 - (double)best->makespan / recorded, trial_helps(run, best)};
        levers->all[levers->count++] = lever;
        levers->n_helpful += lever.helps;
    }
    g_qsort_with_data(levers->all, (int)levers->count, sizeof(Lever), best_first, NULL);
    return levers;
}

const Levers *run_levers(const Run *run)
{
    return run_replay_check(run)->obstacle ? NULL : run_analysis(run, levers_new, g_free);
}
