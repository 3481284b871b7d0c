/* Stable sorts for long arrays that are nearly in order, where g_array_sort() is needlessly slow.
 */
#pragma once

#include <glib.h>
#include <stdint.h>

void sort_unless_sorted(GArray *array, GCompareFunc compare);

/* A counting sort. Each element has a uint32_t below `n_keys` at `key_offset`. */
void sort_by_key(GArray *array, size_t key_offset, uint32_t n_keys);
