/* Forecasts of the makespan alone. They make no run, so many can be afforded. */
#pragma once

#include "replay/forecast/replay_check.h"

typedef struct {
    WhatIf what_if; /* with no `rooms` */
    NodeSize room;  /* for all the nodes that evict; all zero leaves it as it was */

    /* The result. */
    Time makespan; /* UNKNOWN if a task would not fit, or there is no forecast */
    Forecast forecast;
    uint64_t most_taken; /* as in SimulationOutcome */
} Trial;

/* Fills in the results. The run's replay check must have found no obstacle. */
void trials_run(const Run *run, Trial *trials, unsigned count);

/* Its changes as a value of --what-if, and as flags. Both are interned. */
const char *trial_settings(const Trial *trial);
const char *trial_flags(const Trial *trial);
