/* A whole run in numbers: everything that `stats` and `compare` print. */
#pragma once

#include "replay/analyses/worst.h"
#include "replay/model/cursor.h"

/* A number that the trace cannot tell. */
#define UNKNOWN (-1)

#define SWEEP_POINTS 16
#define MOST_RELOADED 5

typedef struct {
    int64_t tiles, bytes; /* the room; bytes at the mean size of the node's tiles */
    int64_t loads;
} SweepPoint;

/* Any number may be UNKNOWN. */
typedef struct {
    int64_t tasks;
    int64_t loads, loaded_bytes, sent_bytes, prefetches, wasted_prefetches;
    int64_t evictions, invalidations, reloads, avoidable_reloads;
    int64_t peak_tiles, peak_bytes;
    int64_t optimal_loads, compulsory_loads;
    int64_t order_loads;  /* optimal less compulsory: due to the task order */
    int64_t choice_loads; /* loads less optimal: due to eviction and prefetch choices */
    Time waited;          /* by its workers, for data or for senders */
    Time in_collectives;  /* by its workers, in a run that has no tasks */
    gboolean approximate; /* its tiles differ in size, and the optimum counts them as equal */
    SweepPoint sweep[SWEEP_POINTS];
    unsigned n_sweep;
} NodeSummary;

typedef struct {
    uint64_t tasks;
    Time busy, waited, in_collectives;
} WorkerSummary;

typedef struct {
    uint32_t tile;
    uint64_t reloads, loads, evictions;
} TileSummary;

typedef struct {
    const Run *run;
    Cursor *end; /* after the last event */
    NodeSummary *nodes;
    WorkerSummary *workers;

    /* Sums over the nodes. Those of the optimum, with `worked_loads`, cover the nodes that ran
     * tasks, and if GPUs did, those alone: the others' loads are mostly write-backs, which no order
     * of their own could spare. */
    NodeSummary total;
    int64_t worked_loads;

    TileSummary most_reloaded[MOST_RELOADED];
    Burst bursts[WORST_COUNT];
    Wait waits[WORST_COUNT];
    unsigned n_most_reloaded, n_bursts, n_waits;
} Summary;

Summary *summary_new(const Run *run);
void summary_free(Summary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Summary, summary_free)

/* `bytes`, or UNKNOWN if the run gives no sizes. */
int64_t summary_bytes(const Run *run, int64_t bytes);

/* The trace's own totals of worker states; where it has none, those of its kernels and waits.
 * An array of StateTotal. */
GArray *summary_states(const Run *run);
