#include "replay/forecast/replay_check.h"

#include "replay/model/caveats.h"
#include "replay/path/path.h"

/* Past these shares, of the makespan and of the path, there is no forecast. */
#define MOST_REPLAY_ERROR 0.2
#define MOST_UNEXPLAINED (1.0 / 3)

/* Past the first error a replay is tried with shallow prefetches too, and past the second with
 * plain LRU evictions. */
#define GOOD_REPLAY_ERROR 0.02
#define POOR_REPLAY_ERROR 0.1

/* A range reaches this share of the forecast to each side, plus the replay's error, plus a share of
 * the change that is forecast: the more changes, the more a scheduler would decide otherwise. */
#define LEAST_MARGIN 0.04
#define MARGIN_PER_CHANGE 0.15

static const char *find_unexplained(const Run *run)
{
    g_autoptr(PathTotals) path = path_totals_new(run, run->window);
    double share = path_share(path, PATH_UNEXPLAINED);
    return share > MOST_UNEXPLAINED
               ? text_intern_printf("%.0f%% of the recording's path is unexplained", 100 * share)
               : NULL;
}

const char *replay_check_lack(const Run *run)
{
    const char *lack = caveats_describe_lack(run_caveats(run));
    if (lack)
        return lack;
    if (run->simulation)
        return "the run is itself simulated";
    if (!path_is_known(run))
        return "the run has no tasks that take time";
    if (!run_knows(run, KNOWS_OPERANDS | KNOWS_TRANSFERS))
        return "the trace does not say which tiles each task used and loaded";
    if (run->n_violations > 0)
        return "the run fails a law";
    return run->thrashing_reloads > 0 ? "the run ends in thrashing" : find_unexplained(run);
}

const char *replay_check_outcome(const SimulationOutcome *outcome)
{
    if (outcome->tasks_left > 0)
        return "its simulation does not end within a year";
    return outcome->used_untimed_link
               ? "the trace does not show how long a transfer takes on each kind of link"
               : NULL;
}

static double replay_error(const Run *run, Time replayed)
{
    return (double)replayed / (double)interval_length(run->window) - 1;
}

static ReplayCheck replay(SimulationSetup setup, unsigned habits)
{
    setup.habits = habits;
    SimulationOutcome outcome = simulation_run(&setup, NULL);
    return (ReplayCheck){replay_check_outcome(&outcome), interval_length(outcome.work), habits};
}

static gboolean prefetches(const RuntimeModel *runtime)
{
    for (NodeKind kind = 0; kind <= NODE_OTHER; kind++)
        if (runtime->depths[kind].prefetch > 0)
            return TRUE;
    return FALSE;
}

static ReplayCheck check_replay(const Run *run)
{
    const char *lack = replay_check_lack(run);
    if (lack)
        return (ReplayCheck){.obstacle = lack};
    WhatIf nothing = {0};
    g_autofree NodeRoom *rooms = rooms_choose(run, &nothing, NULL);
    if (!rooms)
        return (ReplayCheck){.obstacle = "the trace does not show how much room the run had"};
    SimulationSetup setup = simulation_setup(run, &nothing, rooms, TRUE);
    ReplayCheck check = replay(setup, 0);
    double error = replay_error(run, check.replayed);
    for (unsigned habits = 1; habits <= ALL_HABITS; habits++) {
        if (fabs(error) <= (habits & HABIT_PLAIN_LRU ? POOR_REPLAY_ERROR : GOOD_REPLAY_ERROR) ||
            ((habits & HABIT_SHALLOW_PREFETCH) && !prefetches(setup.runtime)))
            continue;
        ReplayCheck other = replay(setup, habits);
        if (fabs(replay_error(run, other.replayed)) < fabs(error))
            check = other;
        error = replay_error(run, check.replayed);
    }
    if (!check.obstacle && fabs(error) > MOST_REPLAY_ERROR)
        check.obstacle =
            text_intern_printf("a replay with nothing changed takes %.0f%% %s than the run did",
                               100 * fabs(error), error > 0 ? "longer" : "less time");
    return check;
}

static gpointer replay_check_new(const Run *run)
{
    ReplayCheck check = check_replay(run);
    return g_memdup2(&check, sizeof check);
}

const ReplayCheck *run_replay_check(const Run *run)
{
    return run_analysis(run, replay_check_new, g_free);
}

Forecast replay_check_forecast(const Run *recording, Time makespan)
{
    Time replayed = run_replay_check(recording)->replayed;
    double error = replay_error(recording, replayed);
    double change = 1 - (double)MIN(makespan, replayed) / (double)MAX(makespan, replayed);
    double margin = LEAST_MARGIN + fabs(error) + MARGIN_PER_CHANGE * change;
    return (Forecast){llround((double)makespan * (1 - margin)),
                      llround(ceil((double)makespan * (1 + margin))),
                      (double)llround(error * 1000) / 1000};
}
