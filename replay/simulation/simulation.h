/* Runs the jobs of a recording again, event by event. docs/what-if.md has the rules. */
#pragma once

#include "replay/simulation/jobs.h"
#include "replay/simulation/link_model.h"
#include "replay/simulation/rooms.h"
#include "replay/simulation/runtime_model.h"

/* Ways of the runtime that a trace does not state. replay_check.c finds those that fit. */
typedef enum {
    /* A scheduler that prefetches goes only as deep as the recording's loads did, as DARTS does.
     * Otherwise it prefetches for every ready task, as dmda does. */
    HABIT_SHALLOW_PREFETCH = 1 << 0,
    /* The oldest buffer goes, dirty or not, and no other with it. A program can bring that about
     * with a victim selector, or by having most buffers cleaned ahead of need. */
    HABIT_PLAIN_LRU = 1 << 1,
    ALL_HABITS = HABIT_SHALLOW_PREFETCH | HABIT_PLAIN_LRU,
} Habit;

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
    unsigned habits; /* Habit */
} SimulationSetup;

typedef struct {
    Interval work;              /* as in Run */
    uint64_t most_taken;        /* the most room that any node which may evict had in use */
    uint32_t tasks_left;        /* more than 0 if the run would be longer than LIMIT_TIME */
    gboolean used_untimed_link; /* before the last task ended: see LinkFacts */
} SimulationOutcome;

/* `what_if` and `rooms` must outlive the result. */
SimulationSetup simulation_setup(const Run *recording, const WhatIf *what_if, const NodeRoom *rooms,
                                 gboolean is_timed);

/* `trace` may be NULL. Otherwise it is empty, and is filled as run_derive() takes it. */
SimulationOutcome simulation_run(const SimulationSetup *setup, Trace *trace);
