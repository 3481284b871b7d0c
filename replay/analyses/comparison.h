/* How two runs correspond, and where they part. */
#pragma once

#include "replay/model/run.h"

/* The matrix of `other` with the same name and shape; failing that, with the same shape and place
 * among such matrices, since not every format has names. NONE if there is none. */
uint32_t comparison_matrix(const Run *run, uint32_t matrix, const Run *other);

/* The node of `other` with the same name, or else the same id and kind, or NONE. */
uint32_t comparison_node(const Run *run, uint32_t node, const Run *other);

/* Why comparing the two may mislead: a line for each reason, perhaps none. */
GPtrArray *comparison_warnings(const Run *a, const char *a_label, const Run *b,
                               const char *b_label);

/* The first place, in order of starting, at which the runs differ in the kernel, its tiles or its
 * node. It may be one run's count of tasks. NONE if they never do. */
uint32_t comparison_divergence(const Run *a, const Run *b);

/* "gemm(A:0,1 A:0,2 A:1,2) on GPU 0" */
char *comparison_describe_task(const Run *run, uint32_t task);
