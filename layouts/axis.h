/* Ticks and labels along an axis. */
#pragma once

/* The smallest of 1, 2 and 5 times a power of ten that cuts `range` into at most `most` steps. */
double axis_step(double range, int most);

/* Moves labels of `height`, wanted at `places`, until none overlaps and all lie between `low` and
 * `high`. Their order stays. */
void axis_part_labels(int *places, unsigned count, int height, int low, int high);
