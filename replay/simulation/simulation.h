/* Runs the jobs of a recording again, event by event, with their workers, order and dependencies.
 *
 * What it takes from the trace:
 * - A task's time: its own, or its kernel's usual time where the trace hides that; and the
 *   runtime's delay before it.
 * - Submission: the same pause after the last task that the program waited for.
 * - A link's rate and latency: a line through its transfers' times against their sizes, without
 *   their queueing. A link that was never used is like others of its kind. Each message keeps its
 *   own time.
 * - What links share: the count of transfers that a rank's bus, disk or network moves at once at
 *   full rate. Several counts are tried, and the one that best explains the recorded times is kept.
 * - Allocating: a cost for each new buffer of a GPU or byte of RAM, and one for each eviction that
 *   cannot reuse a buffer.
 * - Fetching ahead: how many tasks ahead the loads came. If there were prefetches, they are for all
 *   ready tasks, or no deeper than recorded if that replays better.
 *
 * What follows StarPU's source:
 * - A worker fetches for one task at a time, once that is ready. A link moves up to five fetches or
 *   two prefetches, one after another. A GPU receives one transfer at a time.
 * - A tile comes from its own rank, over a link that the recording used, and from RAM unless the
 *   recording preferred a GPU. With no such link it passes through RAM. A message leaves once its
 *   tile is written. Under `starpu`, a rank drops a received copy after its last use if it did in
 *   the recording.
 * - The GPUs evict, or where they run no task, RAM above a disk. Under `starpu`, a node that never
 *   evicted in the recording has no limit.
 * - The victim is the least recently fetched buffer of the same size that needs no write-back.
 *   Failing that, the oldest go, with write-backs, until twice the size is free. Where that replays
 *   over 10% off, plain LRU is tried too.
 * - An invalid copy keeps its buffer. No prefetch evicts what another task has prefetched, nor the
 *   source of a request.
 * - When under 5% of the buffers are clean, the oldest are written back until 10% are.
 *   `starpu_data_wont_use`, which FxT files and logs record, writes a tile back and makes it the
 *   oldest.
 * - A GPU's thread waits for each write-back and allocation. Its kernels go on, but it launches
 *   none meanwhile.
 * - Results come home to RAM where they did in the recording, and content that the program discards
 *   goes from every node. A tile that will grow has the room for that from the start of its task.
 * - A message of a buffer that is no tile keeps its recorded time, and counts as a load only under
 *   `starpu`. Messages of tiles that no task reads are left out.
 */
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
