/* What a recording shows of its kernels and of its runtime: all that a simulation takes from it,
 * but for the links and the jobs. */
#pragma once

#include "replay/model/run.h"

typedef struct {
    Time kernel; /* how long it computes: see kernel_time.h */
    Time delay;  /* the runtime's own, from the last thing that it waited for to its start */
} TaskCost;

/* Counts of a worker's tasks, past the one that it runs. */
typedef struct {
    uint32_t lookahead; /* for how many it fetches, one after another, and holds what came */
    uint32_t prefetch;  /* for how many the scheduler asks for data, as soon as each is ready */
} FetchDepth;

/* In nanoseconds. */
typedef struct {
    /* For more than the node ever had allocated at once: a GPU pays for each further buffer, and
     * RAM, which has to be pinned, for each further byte. allocation_units() counts those. */
    double per_new_unit;
    /* For freeing a buffer and getting another. Where tiles are alike, StarPU does so only after a
     * write-back, and otherwise reuses the buffer. So one of these is 0. */
    double per_write_back, per_eviction;
} AllocationCost;

typedef struct {
    TaskCost *tasks;
    FetchDepth depths[NODE_OTHER + 1]; /* by the kind of the worker's node */
    AllocationCost *allocations;       /* by node */
} RuntimeModel;

const RuntimeModel *run_runtime_model(const Run *run);

static inline uint64_t allocation_units(const Node *node, uint64_t n_buffers, uint64_t bytes)
{
    return node->kind == NODE_GPU ? n_buffers : bytes;
}
