/* The iterations of the program's loops, and their names: "7", "7.2" for sub-iteration 2 of that,
 * and "7#3" or "7.2#3" for the third time that the program runs the loop. */
#pragma once

#include "replay/model/run.h"

/* With no "#", the result's `repetition` is NONE. */
gboolean iteration_parse(const char *text, Iteration *iteration);
ShortText iteration_name(Iteration iteration);

typedef struct {
    Iteration iteration; /* with `inner` NONE, it covers all its sub-iterations */
    Interval interval;   /* from the start of its first task to the end of its last */
} IterationSpan;

/* An array of IterationSpan, by repetition, number and sub-iteration. */
GArray *iterations_list(const Run *run);

/* With NONE for its `repetition`, the first that has such an iteration is taken. */
gboolean iterations_find(const Run *run, Iteration wanted, Interval *interval, GError **error);
