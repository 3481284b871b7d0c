/* Why each worker was idle: what its next task was waiting for. docs/why.md has the rules. */
#pragma once

#include "replay/analyses/summary.h"

typedef enum {
    IDLE_FOR_TASK, /* on another worker */
    IDLE_FOR_MESSAGE,
    IDLE_FOR_SUBMISSION,
    IDLE_UNEXPLAINED,
    N_IDLE_CAUSES,
} IdleCause;

typedef struct {
    Time start, end;
    uint32_t worker;
    uint32_t awaited; /* the worker of that task, the other rank of that message, or NONE */
    IdleCause cause;
} IdleSpan;

typedef struct {
    IdleSpan *spans; /* by worker. They fill the gaps between its activities, within the window */
    uint32_t n_spans;
} IdleCauses;

/* NULL if the trace cannot tell idle time from loading, or has no path. */
const IdleCauses *run_idle_causes(const Run *run);

/* One worker's wait for another or, for messages, that of all workers of one rank for another. */
typedef struct {
    Time time;
    uint32_t waiting, awaited;
} IdlePair;

/* Of the workers on the nodes that do the work, within a summary's window. */
typedef struct {
    Time times[N_IDLE_CAUSES];
    GArray *pairs[IDLE_FOR_MESSAGE + 1]; /* IdlePair, longest first */
} IdleTotals;

/* NULL where run_idle_causes() is. */
IdleTotals *idle_totals_new(const Summary *summary);
void idle_totals_free(IdleTotals *totals);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IdleTotals, idle_totals_free)
