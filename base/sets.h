/* Disjoint sets of indices. Each index has a leader, and the set's own leader leads itself. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Each of `count` indices in a set of its own. The caller frees the array. */
static inline uint32_t *sets_new(uint32_t count)
{
    uint32_t *leaders = g_new0(uint32_t, count + 1);
    for (uint32_t i = 0; i < count; i++)
        leaders[i] = i;
    return leaders;
}

/* The leader of the whole set. To join two sets, make the one's leader follow the other's. */
static inline uint32_t sets_leader(uint32_t *leaders, uint32_t index)
{
    while (leaders[index] != index)
        index = leaders[index] = leaders[leaders[index]];
    return index;
}
