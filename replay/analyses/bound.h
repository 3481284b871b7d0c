/* What bounds a run, and how short it could be. docs/why.md explains both. */
#pragma once

#include "replay/analyses/summary.h"

typedef enum {
    BOUND_UNKNOWN,
    BOUND_TRANSFERS,
    BOUND_COMPUTING,
    BOUND_IDLE,
} Bound;

/* "transfers", "computing" or "idle"; NULL if it is unknown. */
const char *bound_name(Bound bound);

/* Judged by the time of the workers on the nodes that do the work, and of the busiest of all.
 * `paused` is a length of time, in which all were idle, to leave out. */
Bound bound_of(const Summary *summary, Time paused);

/* The worker that computes for so much of the run that it alone bounds it, or NONE. */
uint32_t bound_by_one_worker(const Summary *summary, Time paused);

/* The makespan that no choice of evictions can beat, with this order and placement. */
typedef struct {
    Time time; /* or UNKNOWN */
    /* What sets it: a worker's computing, or else the bytes that a node must load, at this rate. */
    uint32_t worker, node;
    double rate;
} Floor;

Floor floor_of(const Summary *summary);
