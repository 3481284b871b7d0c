/* The fewest loads with which a node could have run its tasks in the order they started. Tiles
 * count as equal in size. */
#pragma once

#include "replay/analyses/demand.h"

#define UNLIMITED UINT64_MAX

typedef struct {
    uint64_t loads;
    uint64_t first_loads; /* those of a tile that no node of this kind had before */
    uint64_t most_held;   /* of tiles that are needed again: more room than this is no help */
} Optimum;

/* Belady's rule, in time linear in the node's uses. A step with more tiles than `room` gets the
 * room that it needs. */
Optimum optimum_of(const Demand *demand, uint32_t node, uint64_t room);
