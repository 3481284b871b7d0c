/* Why one run takes longer than another of the same problem. */
#pragma once

#include "replay/analyses/comparison.h"
#include "replay/analyses/summary.h"

#define MOST_DIFFERENCES 3
/* Runs that differ by less than this share of their time are a tie. */
#define LEAST_GAP 0.01

/* Something that was measured in both runs. */
typedef struct {
    const char *key;     /* for scripts */
    const char *subject; /* for people: "Prefetching" */
    const char *meaning; /* of its values, to follow one of them: "of the loads are prefetches" */
    ShortText (*format)(double value);
    double values[2];
} Difference;

/* Arrays of two have the run first, and then the one that it is held against. */
typedef struct {
    const Summary *summaries[2];
    unsigned slower;
    GapStretch whole, opens, half; /* what the slower run loses: see comparison.h */
    /* The time of a worker on the nodes that do the work, on average; NAN where the traces cannot
     * both tell. The differences of those that are known add up to the gap. */
    double times[2][N_ACTIVITIES];
    Difference differences[MOST_DIFFERENCES]; /* the most telling first */
    unsigned n_differences;
} Gap;

/* Whether the two can be held against each other. An error names them by their labels. */
gboolean gap_check(const Run *const runs[2], const char *const labels[2], GError **error);

/* The part of `other` in which it does the same share of its tasks as the summary's run does within
 * the summary's scope. */
Scope gap_scope(const Summary *summary, const Run *other);

/* The second summary has the scope that gap_scope() gives. Both must outlive the result. */
Gap gap_of(const Summary *summary, const Summary *other);

/* Whether it is between whole recordings, so that the slower one's levers apply to it. */
static inline gboolean gap_has_levers(const Gap *gap)
{
    return scope_is_whole(gap->summaries[0]->scope) && !gap->summaries[0]->run->simulation &&
           !gap->summaries[1]->run->simulation;
}

/* gap_differences.c: the last step of gap_of(). */
void gap_find_differences(Gap *gap);

/* gap_text.c: an array of ExplanationLine. */
GArray *explanation_of_gap(const Gap *gap, const char *const labels[2]);

/* "lws loses 21.0 ms to darts between 30% and 35% of the tasks". It is interned. */
const char *gap_describe_stretch(GapStretch stretch, const char *slower, const char *faster);
/* "Prefetching: none of the loads are prefetches in lws, against 92% in darts". It is interned. */
const char *gap_describe_difference(const Gap *gap, const Difference *difference,
                                    const char *const labels[2]);
/* Whether the runs neither tie, nor are too close for a forecast to tell apart. */
gboolean gap_is_clear(const Gap *gap);
