/* A set of numbers in which the greatest is found in a few steps: a tree of 64-bit words, each of
 * whose bits says whether the word below it has any. */
#pragma once

#include <glib.h>
#include <stdint.h>

#define BIT_SET_LEVELS 5 /* so numbers go up to 2^30 */

typedef struct {
    uint64_t *levels[BIT_SET_LEVELS];
} BitSet;

/* An empty set, for numbers up to `greatest`. */
static inline BitSet *bit_set_new(uint32_t greatest)
{
    BitSet *set = g_new(BitSet, 1);
    for (int level = 0; level < BIT_SET_LEVELS; level++)
        set->levels[level] = g_new0(uint64_t, ((uint64_t)greatest >> (6 * (level + 1))) + 1);
    return set;
}

static inline void bit_set_free(BitSet *set)
{
    for (int level = 0; level < BIT_SET_LEVELS; level++)
        g_free(set->levels[level]);
    g_free(set);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BitSet, bit_set_free)

static inline void bit_set_add(BitSet *set, uint32_t number)
{
    for (int level = 0; level < BIT_SET_LEVELS; level++, number /= 64)
        set->levels[level][number / 64] |= UINT64_C(1) << (number % 64);
}

/* Returns whether it was in the set. */
static inline gboolean bit_set_remove(BitSet *set, uint32_t number)
{
    if (!(set->levels[0][number / 64] >> (number % 64) & 1))
        return FALSE;
    for (int level = 0; level < BIT_SET_LEVELS; level++, number /= 64)
        if ((set->levels[level][number / 64] &= ~(UINT64_C(1) << (number % 64))) != 0)
            break;
    return TRUE;
}

/* The greatest. The set must not be empty. */
static inline uint32_t bit_set_last(const BitSet *set)
{
    uint32_t number = 0;
    for (int level = BIT_SET_LEVELS - 1; level >= 0; level--)
        number = number * 64 + 63 - __builtin_clzll(set->levels[level][number]);
    return number;
}
