/* How short other evictions could make a run. docs/why.md explains it. */
#pragma once

#include "replay/analyses/summary.h"

/* The makespan that no choice of evictions can beat, with this order and placement. */
typedef struct {
    Time time; /* or UNKNOWN */
    /* What sets it: a worker's computing, or else the bytes that a node must load, at this rate. */
    uint32_t worker, node;
    double rate;
} Floor;

Floor floor_of(const Summary *summary);
