/* How two runs correspond, and the gap between them. */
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

/* A time of `run` on the clock that compared runs share, which starts at each one's first task. */
static inline Time comparison_clock(const Run *run, Time time)
{
    return MAX(time - run->window.start, 0);
}

/* The gap between two runs is the difference in the times at which they had done the same share of
 * their tasks. This is a stretch of those shares, and what the gap grows by in it. */
typedef struct {
    double from, to;
    Time growth;
} GapStretch;

#define GAP_PARTS 20

/* How much longer `run` takes than `other` between those two shares. */
GapStretch comparison_gap(const Run *run, const Run *other, double from, double to);

/* Of the GAP_PARTS equal parts of `whole`, the one in which `slower` loses most. */
GapStretch comparison_gap_opens(const Run *slower, const Run *faster, GapStretch whole);

/* The fewest of those parts in a row in which it loses half of `whole.growth`. */
GapStretch comparison_half_of_gap(const Run *slower, const Run *faster, GapStretch whole);
