#include "base/sort.h"

#include <string.h>

void sort_unless_sorted(GArray *array, GCompareFunc compare)
{
    size_t size = g_array_get_element_size(array);
    for (size_t i = 1; i < array->len; i++) {
        if (compare(array->data + (i - 1) * size, array->data + i * size) > 0) {
            g_array_sort(array, compare);
            return;
        }
    }
}

void sort_by_key(GArray *array, size_t key_offset, uint32_t n_keys)
{
    size_t size = g_array_get_element_size(array);
    g_autofree char *unsorted = g_memdup2(array->data, array->len * size);
    g_autofree uint32_t *next = g_new0(uint32_t, n_keys + 1); /* by key: where its elements go */
    for (size_t i = 0; i < array->len; i++)
        next[G_STRUCT_MEMBER(uint32_t, unsorted + i * size, key_offset) + 1]++;
    for (uint32_t key = 1; key < n_keys; key++)
        next[key] += next[key - 1];
    for (size_t i = 0; i < array->len; i++) {
        uint32_t key = G_STRUCT_MEMBER(uint32_t, unsorted + i * size, key_offset);
        memcpy(array->data + next[key]++ * size, unsorted + i * size, size);
    }
}

GPtrArray *sort_addresses(GArray *array, GCompareFunc compare)
{
    GPtrArray *addresses = g_ptr_array_sized_new(array->len);
    for (size_t i = 0; i < array->len; i++)
        g_ptr_array_add(addresses, array->data + i * g_array_get_element_size(array));
    g_ptr_array_sort(addresses, compare);
    return addresses;
}

guint sorted_count_below(GArray *array, gconstpointer key, GCompareFunc compare)
{
    size_t size = g_array_get_element_size(array);
    guint low = 0, high = array->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (compare(array->data + middle * size, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
