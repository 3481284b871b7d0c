/* Where two runs first make another choice.
 *
 * Each worker's own sequence of tasks is held against that of its counterpart in the other run. So
 * it is no difference that two workers' starts interleave otherwise, nor that two workers of one
 * kind and rank have changed places. */
#pragma once

#include "replay/analyses/comparison.h"

typedef struct {
    Time time; /* when the earlier of the two tasks starts, on comparison_clock(); or NEVER */
    /* NULL if the runs never differ. "node" if the earlier task runs on another node in the other
     * run: `tasks` then has it in both. Otherwise they are what the two workers run next, and this
     * is "kernel" or "tiles"; or "count", if one runs nothing more. */
    const char *differs;
    uint32_t tasks[2];   /* in each run, or NONE */
    uint32_t workers[2]; /* that were matched; NONE for one that has no counterpart at work */
    uint32_t number;     /* of the earlier task in its run's order of starting, from 1 */

} Divergence;

Divergence divergence_of(const Run *a, const Run *b);

/* If the two workers have different names, what says so, and otherwise "": " (in darts, GPU 1 has
 * the part that GPU 0 has in lws)". It is interned. */
const char *divergence_describe_match(const Divergence *divergence, const Run *const runs[2],
                                      const char *const labels[2]);
