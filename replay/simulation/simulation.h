/* Runs the jobs of a recording again, event by event. docs/what-if.md has the rules. */
#pragma once

#include "replay/simulation/jobs.h"
#include "replay/simulation/link_model.h"
#include "replay/simulation/rooms.h"
#include "replay/simulation/runtime_model.h"

/* A simulation asks the recording for no analysis, so several may run at once. */
typedef struct {
    const Run *recording;
    const Jobs *jobs;
    const Demand *demand;
    const LinkModel *links;
    /* With NULL, the tasks keep their recorded times, and loads and evictions take none. */
    const RuntimeModel *runtime;
    const WhatIf *what_if;
    const NodeRoom *rooms;
    /* A scheduler that prefetches does so for every ready task, as dmda does, unless this is set.
     * It then goes only as deep as the recording's loads did. */
    gboolean limits_prefetch;
} SimulationSetup;

typedef struct {
    Interval work;              /* as in Run */
    uint32_t tasks_left;        /* more than 0 if the run would be longer than LIMIT_TIME */
    gboolean used_untimed_link; /* before the last task ended: see LinkFacts */
} SimulationOutcome;

/* `what_if` and `rooms` must outlive the result. */
SimulationSetup simulation_setup(const Run *recording, const WhatIf *what_if, const NodeRoom *rooms,
                                 gboolean is_timed);

/* `trace` may be NULL. Otherwise it is empty, and is filled as run_derive() takes it. */
SimulationOutcome simulation_run(const SimulationSetup *setup, Trace *trace);
