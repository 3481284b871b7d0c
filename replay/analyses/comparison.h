/* How two runs correspond, and where they part. */
#pragma once

#include "replay/analyses/problem.h"

/* The matrix of `other` with the same name and shape; failing that, with the same shape and place
 * among such matrices, since not every format has names. NONE if there is none. */
uint32_t comparison_matrix(const Run *run, uint32_t matrix, const Run *other);

/* The node of `other` with the same name, or else the same id and kind, or NONE. */
uint32_t comparison_node(const Run *run, uint32_t node, const Run *other);

/* Why comparing the two may mislead, or NULL if that is not so. */
char *comparison_warn_of_problems(const Problem *a, const char *a_label, const Problem *b,
                                  const char *b_label);
char *comparison_warn_of_workers(const Run *a, const char *a_label, const Run *b,
                                 const char *b_label);

/* The first place, in order of starting, at which two runs differ in a task's kernel, its tiles or
 * its node. */
typedef struct {
    uint32_t task; /* NONE if they never do. It may be one run's count of tasks */
    Time time;     /* when the earlier of the two tasks starts, as comparison_clock() has it */
    const char *differs; /* "kernel", "tiles" or "node"; or "count", if one run has no such task */
} Divergence;

Divergence comparison_divergence(const Run *a, const Run *b);

/* A time of `run` on the clock that compared runs share, which starts at each one's first task. */
static inline Time comparison_clock(const Run *run, Time time)
{
    return MAX(time - run->window.start, 0);
}

/* "gemm(A:0,1 A:0,2 A:1,2) on GPU 0" */
char *comparison_describe_task(const Run *run, uint32_t task);
