/* An array of numbers, in which a whole range is raised, or its greatest is found, in logarithmic
 * time: a segment tree. A range goes from `first` up to `end`. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct RangeMax RangeMax;

/* Copies the values. */
RangeMax *range_max_new(const uint64_t *values, uint32_t count);
void range_max_free(RangeMax *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RangeMax, range_max_free)

void range_max_add(RangeMax *tree, uint32_t first, uint32_t end, uint64_t amount);

/* 0 for an empty range. */
uint64_t range_max_of(const RangeMax *tree, uint32_t first, uint32_t end);
