#include "replay/forecast/trials.h"

typedef struct {
    SimulationSetup setup; /* with no `rooms` if the trial cannot run */
    SimulationOutcome outcome;
} TrialWork;

typedef struct {
    TrialWork *works;
    int count, next;
} TrialQueue;

/* The caller unreferences its `rooms`. */
static WhatIf changes_of(const Trial *trial)
{
    WhatIf what_if = trial->what_if;
    what_if.rooms = g_array_new(FALSE, FALSE, sizeof(NodeSize));
    g_array_append_vals(what_if.rooms, &trial->room,
                        trial->room.amount > 0 || trial->room.factor > 0);
    return what_if;
}

static gpointer work_off(gpointer data)
{
    TrialQueue *queue = data;
    for (int i; (i = g_atomic_int_add(&queue->next, 1)) < queue->count;)
        if (queue->works[i].setup.rooms)
            queue->works[i].outcome = simulation_run(&queue->works[i].setup, NULL);
    return NULL;
}

/* Two at a time: more would multiply the memory. */
void trials_run(const Run *run, Trial *trials, unsigned count)
{
    g_autofree TrialWork *works = g_new0(TrialWork, count + 1);
    for (unsigned i = 0; i < count; i++) {
        WhatIf changes = changes_of(&trials[i]);
        works[i].setup =
            simulation_setup(run, &trials[i].what_if, rooms_choose(run, &changes, NULL), TRUE);
        works[i].setup.habits = run_replay_check(run)->habits;
        g_array_unref(changes.rooms);
    }
    TrialQueue queue = {works, (int)count, 0};
    GThread *helper = count > 1 ? g_thread_try_new("forecast", work_off, &queue, NULL) : NULL;
    work_off(&queue);
    if (helper)
        g_thread_join(helper);
    for (unsigned i = 0; i < count; i++) {
        Trial *trial = &trials[i];
        gboolean is_known = works[i].setup.rooms && !replay_check_outcome(&works[i].outcome);
        trial->makespan = is_known ? MAX(interval_length(works[i].outcome.work), 1) : UNKNOWN;
        trial->forecast = is_known ? replay_check_forecast(run, trial->makespan) : (Forecast){0};
        trial->most_taken = works[i].outcome.most_taken;
        g_free((gpointer)works[i].setup.rooms);
    }
}

const char *trial_settings(const Trial *trial)
{
    WhatIf changes = changes_of(trial);
    g_autoptr(GPtrArray) settings = what_if_settings(&changes);
    g_array_unref(changes.rooms);
    g_ptr_array_add(settings, NULL);
    g_autofree char *joined = g_strjoinv(",", (char **)settings->pdata);
    return text_intern(joined);
}

const char *trial_flags(const Trial *trial)
{
    WhatIf changes = changes_of(trial);
    const char *flags = what_if_flags(&changes);
    g_array_unref(changes.rooms);
    return flags;
}
