/* Before any forecast, the recording is simulated with nothing changed. How far that misses decides
 * whether there is a forecast, and how wide its range is. docs/what-if.md has the rules. */
#pragma once

#include "replay/simulation/simulation.h"

typedef struct {
    const char *obstacle; /* why there is no forecast, as in "the trace is incomplete"; or NULL */
    Time replayed;        /* the makespan of that simulation */
    unsigned habits;      /* Habit: those under which it came closest */
} ReplayCheck;

const ReplayCheck *run_replay_check(const Run *run);

/* The obstacle, if it is one that shows with no simulation; or NULL. */
const char *replay_check_lack(const Run *run);

/* Why the outcome of a timed simulation is no forecast, though the check found nothing; or NULL. */
const char *replay_check_outcome(const SimulationOutcome *outcome);

/* For a simulation of the recording that took `makespan`. The check must have found no obstacle. */
Forecast replay_check_forecast(const Run *recording, Time makespan);
