#include "replay/forecast/simulate.h"

#include "replay/build/build.h"
#include "replay/forecast/replay_check.h"

static gboolean check_recording(const Run *run, GError **error)
{
    if (!(run->knows & KNOWS_OPERANDS))
        return fail(error,
                    "does not say which tiles each task used, so it cannot be simulated; give "
                    "StarPU's FxT file, or tasks.rec beside paje.trace, or a log with use rows");
    for (uint32_t i = 0; i < run->n_nodes; i++)
        if (run->nodes[i].missing)
            return fail(error,
                        "lacks rank %u, so it cannot be simulated; give the files of all ranks",
                        run->nodes[i].rank);
    return TRUE;
}

static void describe(Trace *trace, const Run *recording, const WhatIf *what_if,
                     const NodeRoom *rooms)
{
    ShortText sizes = rooms_describe(recording, rooms);
    const char *room = *sizes.text ? sizes.text : "unlimited room";
    if (what_if_sets_rooms(what_if) && g_array_index(what_if->rooms, NodeSize, 0).factor > 0)
        room = what_if_name(&(WhatIf){.rooms = what_if->rooms});
    g_autoptr(GString) text = g_string_new(NULL);
    if (what_if_changes_memory(what_if))
        g_string_printf(text, "%s policy, %s", what_if->policy ? what_if->policy->name : "starpu",
                        room);
    what_if_append_speeds(what_if, text);
    trace->simulation = text_intern(text->str);
    trace->knows = KNOWS_TASKS | KNOWS_OPERANDS | KNOWS_TRANSFERS | KNOWS_RESIDENCY;
    if (what_if->policy && !rooms_any_evicts(recording, rooms))
        trace_warn(trace, "the run has no GPU at work and no disk, so no node evicts, and every "
                          "policy gives the same loads");
}

typedef struct {
    SimulationSetup setup;
    Trace *trace;
    SimulationOutcome outcome;
} TracedSimulation;

static gpointer run_traced(gpointer data)
{
    TracedSimulation *simulation = data;
    simulation->trace = trace_new();
    simulation->outcome = simulation_run(&simulation->setup, simulation->trace);
    return NULL;
}

/* The trace of a simulation with times of its own; or NULL, with the reason in `*obstacle`. It runs
 * beside the replay check, and once more in the rare case that this finds the runtime unusual. */
static Trace *forecast(const Run *recording, const WhatIf *what_if, const NodeRoom *rooms,
                       const char **obstacle)
{
    if ((*obstacle = replay_check_lack(recording)))
        return NULL;
    TracedSimulation simulation = {.setup = simulation_setup(recording, what_if, rooms, TRUE)};
    GThread *thread = g_thread_try_new("forecast", run_traced, &simulation, NULL);
    const ReplayCheck *check = run_replay_check(recording);
    if (thread)
        g_thread_join(thread);
    if (!check->obstacle && (!thread || check->habits != simulation.setup.habits)) {
        g_clear_pointer(&simulation.trace, trace_free);
        simulation.setup.habits = check->habits;
        run_traced(&simulation);
    }
    g_autoptr(Trace) trace = simulation.trace;
    if ((*obstacle = check->obstacle) ||
        (!trace->error && (*obstacle = replay_check_outcome(&simulation.outcome))))
        return NULL;
    describe(trace, recording, what_if, rooms);
    trace->knows |= KNOWS_WAITS | KNOWS_MAKING_ROOM | KNOWS_TIMES;
    trace->forecast =
        replay_check_forecast(recording, MAX(interval_length(simulation.outcome.work), 1));
    return g_steal_pointer(&trace);
}

static Trace *keep_times(const Run *recording, const WhatIf *what_if, const NodeRoom *rooms,
                         const char *obstacle)
{
    Trace *trace = trace_new();
    SimulationSetup setup = simulation_setup(recording, what_if, rooms, FALSE);
    if (simulation_run(&setup, trace).tasks_left > 0)
        trace_fail(trace, "does not end within a year, which is the limit");
    describe(trace, recording, what_if, rooms);
    trace->no_forecast = obstacle;
    return trace;
}

Run *simulate(const Run *recording, const WhatIf *what_if, GError **error)
{
    if (!check_recording(recording, error))
        return NULL;
    if (what_if->gpu_speed > 0 && !(recording->busy_kinds & 1U << NODE_GPU)) {
        (void)fail(error,
                   "has no GPU at work, so the speed of GPUs changes nothing; leave that out");
        return NULL;
    }
    g_autofree NodeRoom *rooms = rooms_choose(recording, what_if, error);
    if (!rooms)
        return NULL;
    const char *obstacle = NULL;
    g_autoptr(Trace) trace = forecast(recording, what_if, rooms, &obstacle);
    if (!trace && what_if_changes_speeds(what_if)) {
        (void)fail(
            error,
            "there is no forecast, as %s; --policy and --room alone can still give its loads",
            obstacle);
        return NULL;
    }
    if (!trace)
        trace = keep_times(recording, what_if, rooms, obstacle);
    if (trace->error) {
        g_propagate_prefixed_error(error, g_steal_pointer(&trace->error), "its simulation ");
        return NULL;
    }
    return run_derive(recording, trace);
}
