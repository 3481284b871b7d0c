/* What a run computed, as against how. Only runs of one problem are like for like. */
#pragma once

#include "replay/analyses/scope.h"

/* NAN is unknown, and matches anything. */
typedef struct {
    double tasks;
    /* Those that add to a reduction. The runtime merges their results with tasks of its own, whose
     * number depends on the schedule. */
    double reducing_tasks;
    double working_set_bytes, flops;
    double nodes;   /* of a run with no tasks, of whose problem nothing else is known; or else 0 */
    uint64_t tiles; /* a hash of the matrices' shapes and coordinates; 0 is unknown */
} Problem;

#define UNKNOWN_PROBLEM ((Problem){NAN, NAN, NAN, NAN, NAN, 0})

Problem run_problem(const Run *run);

gboolean problems_match(const Problem *a, const Problem *b);

/* Fills in what `problem` leaves unknown from `same`, which matches it. */
void problem_complete(Problem *problem, const Problem *same);

/* How two that do not match differ, as in "816 tasks on 478 MiB; against 120 tasks on 127 MiB". */
char *problems_contrast(const Problem *a, const Problem *b);

/* The size of the tiles that the scope's tasks use, or UNKNOWN. */
int64_t problem_working_set(const Run *run, Scope scope);
