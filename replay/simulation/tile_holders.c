#include "replay/simulation/tile_holders.h"

/* Each holder has two keys: one in the group of all ranks, which is 0, and one in that of its own.
 * From the top, a key has the group, two bits of merit and 32 of the copy. The last two are
 * inverted, so that the best of a group comes first. */
#define GROUP_SHIFT 34
#define ORDER_MASK ((UINT64_C(1) << GROUP_SHIFT) - 1)

static uint64_t group_of(uint32_t rank)
{
    return rank == ALL_RANKS ? 0 : (uint64_t)rank + 1;
}

static gpointer key_of(uint32_t rank, TileHolder holder)
{
    return GSIZE_TO_POINTER(group_of(rank) << GROUP_SHIFT |
                            (~map_key(holder.merit, holder.copy) & ORDER_MASK));
}

static int by_key(gconstpointer a, gconstpointer b)
{
    return COMPARE(GPOINTER_TO_SIZE(a), GPOINTER_TO_SIZE(b));
}

void tile_holders_clear(TileHolders *holders)
{
    g_clear_pointer(&holders->keys, g_tree_unref);
}

void tile_holders_add(TileHolders *holders, TileHolder holder)
{
    if (!holders->keys)
        holders->keys = g_tree_new(by_key);
    g_tree_insert(holders->keys, key_of(ALL_RANKS, holder), NULL);
    g_tree_insert(holders->keys, key_of(holder.rank, holder), NULL);
    holders->count++;
}

void tile_holders_remove(TileHolders *holders, TileHolder holder)
{
    g_tree_remove(holders->keys, key_of(ALL_RANKS, holder));
    g_tree_remove(holders->keys, key_of(holder.rank, holder));
    holders->count--;
}

HolderWalk tile_holders_walk(const TileHolders *holders, uint32_t rank)
{
    gpointer first = GSIZE_TO_POINTER(group_of(rank) << GROUP_SHIFT);
    return (HolderWalk){holders->keys ? g_tree_lower_bound(holders->keys, first) : NULL, rank};
}

uint32_t holder_walk_next(HolderWalk *walk)
{
    if (!walk->next)
        return NONE;
    uint64_t key = GPOINTER_TO_SIZE(g_tree_node_key(walk->next));
    if (key >> GROUP_SHIFT != group_of(walk->rank))
        return NONE;
    walk->next = g_tree_node_next(walk->next);
    return ~(uint32_t)key;
}
