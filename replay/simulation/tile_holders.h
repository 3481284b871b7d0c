/* The resident copies of one tile of a simulated run. They are kept in order of merit as a source,
 * so that finding a source takes no longer when thousands of nodes hold the tile. */
#pragma once

#include "replay/model/run.h"

/* For holders of any rank. */
#define ALL_RANKS NONE

typedef struct {
    uint32_t copy;
    uint32_t rank;  /* of its node */
    unsigned merit; /* from 0 to 3 */
} TileHolder;

/* Zeroed, it is empty. */
typedef struct {
    GTree *keys;
    uint32_t count;
} TileHolders;

void tile_holders_clear(TileHolders *holders);
void tile_holders_add(TileHolders *holders, TileHolder holder);
void tile_holders_remove(TileHolders *holders, TileHolder holder);

/* Goes through those of a rank: the greatest merit first, and of equals the greatest copy. It is
 * void once the holders change. */
typedef struct {
    GTreeNode *next;
    uint32_t rank;
} HolderWalk;

HolderWalk tile_holders_walk(const TileHolders *holders, uint32_t rank);
/* A copy, or NONE after the last. */
uint32_t holder_walk_next(HolderWalk *walk);
