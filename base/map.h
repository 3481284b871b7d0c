/* Tables from 64-bit keys to array indices. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>

/* The index of nothing. */
#define NONE UINT32_MAX

/* An array of `count` elements that are made of indices, all NONE. The caller frees it. */
static inline gpointer indices_new(size_t count, size_t size)
{
    return memset(g_malloc_n(count + 1, size), 0xff, (count + 1) * size);
}

_Static_assert(sizeof(gpointer) >= sizeof(uint64_t), "keys are stored in pointers");

static inline guint map_hash(gconstpointer key)
{
    return (guint)((GPOINTER_TO_SIZE(key) * UINT64_C(0x9e3779b97f4a7c15)) >> 32);
}

static inline GHashTable *map_new(void)
{
    return g_hash_table_new(map_hash, NULL);
}

/* The key of a pair, such as a tile and a node. */
static inline uint64_t map_key(uint32_t first, uint32_t second)
{
    return (uint64_t)first << 32 | second;
}

/* NONE if the key is absent. */
static inline uint32_t map_get(GHashTable *map, uint64_t key)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(map, GSIZE_TO_POINTER(key))) - 1;
}

static inline void map_set(GHashTable *map, uint64_t key, uint32_t index)
{
    g_hash_table_insert(map, GSIZE_TO_POINTER(key), GUINT_TO_POINTER(index + 1));
}

/* Removes the key, and returns what it held. */
static inline uint32_t map_take(GHashTable *map, uint64_t key)
{
    gpointer value = NULL;
    g_hash_table_steal_extended(map, GSIZE_TO_POINTER(key), NULL, &value);
    return GPOINTER_TO_UINT(value) - 1;
}

/* -1, 0 or 1, for sorting. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
