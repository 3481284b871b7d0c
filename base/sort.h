/* Stable sorts, and a search in what is sorted. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* For long arrays that are nearly in order, where g_array_sort() is needlessly slow. */
void sort_unless_sorted(GArray *array, GCompareFunc compare);

/* A counting sort. Each element has a uint32_t below `n_keys` at `key_offset`. */
void sort_by_key(GArray *array, size_t key_offset, uint32_t n_keys);

/* The addresses of the elements, which stay in place. `compare` gets pointers to two addresses. */
GPtrArray *sort_addresses(GArray *array, GCompareFunc compare);

/* How many elements of a sorted array are less than `key`. */
guint sorted_count_below(GArray *array, gconstpointer key, GCompareFunc compare);
