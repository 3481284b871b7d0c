/* What each worker does at each instant: exactly one of four things. docs/why.md defines them. */
#pragma once

#include "replay/model/run.h"

typedef enum {
    ACTIVITY_COMPUTING,
    ACTIVITY_LOADING,     /* it waits, and an operand has yet to arrive */
    ACTIVITY_MAKING_ROOM, /* its thread evicts or allocates, and no GPU computes for it meanwhile */
    ACTIVITY_IDLE,
    N_ACTIVITIES,
} Activity;

/* Every run allocates a little. Below this share of the workers' time, that is not worth a word. */
#define NOTABLE_ALLOCATING 0.01

/* "computing", "loading", "making room" or "idle". */
const char *activity_name(Activity activity);

typedef struct {
    Time start, end;
    uint32_t worker;
    uint32_t task; /* that it computes or loads for, or NONE */
    Activity activity;
} ActivitySpan;

typedef struct {
    ActivitySpan *spans; /* by worker, then start. They do not overlap, and the gaps are idle */
    uint32_t n_spans;
    /* By task: the copy that was the last of its operands to arrive, or NONE. */
    uint32_t *last_to_arrive;
    gboolean knows_arrivals; /* if not, all of a wait counts as loading */
    /* By worker: how long its thread made room during its tasks. How that time divides between
     * computing and making room is an estimate: see kernel_time.h. */
    Time *overlap;
} Activities;

const Activities *run_activities(const Run *run);
