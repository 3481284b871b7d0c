/* Ticks and labels along an axis. */
#pragma once

#include <glib.h>

#define MOST_TICKS 16

/* The values at the ends of an axis, and those of its ticks. */
typedef struct {
    double low, high;
    gboolean logarithmic;
    double ticks[MOST_TICKS];
    unsigned n_ticks;
} Axis;

typedef enum {
    AXIS_FROM_ZERO = 1 << 0,    /* even if all values are far from it; but see below */
    AXIS_ENDS_ON_TICK = 1 << 1, /* and not on the greatest value */
    AXIS_WHOLE = 1 << 2,        /* its ticks are whole numbers */
} AxisStyle;

/* An axis for values from `least` to `greatest`, with about `most_ticks` ticks or fewer. It is
 * logarithmic where a linear one would press the small values together. */
Axis axis_covering(double least, double greatest, int most_ticks, unsigned style);

/* Where a value lies, from 0 at the low end to 1 at the high one. */
double axis_share(const Axis *axis, double value);

/* The smallest of 1, 2 and 5 times a power of ten that cuts `range` into at most `most` steps. */
double axis_step(double range, int most);

/* Moves labels of `height`, wanted at `places`, until none overlaps and all lie between `low` and
 * `high`. Their order stays. */
void axis_part_labels(int *places, unsigned count, int height, int low, int high);
