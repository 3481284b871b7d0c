/* The fewest loads with which a node could have run its tasks in the order they started.
 *
 * With tiles of one size that is exact. With mixed sizes the problem is NP-hard, and this gives the
 * best of several plans: loads that are shown to be possible, and may not be the fewest. */
#pragma once

#include "replay/analyses/demand.h"

#define UNLIMITED UINT64_MAX

typedef struct {
    uint64_t loads;
    uint64_t first_loads; /* those of a tile that no node of this kind had before */
    uint64_t bytes;       /* the fewest of any plan that was tried, which may have more loads */
    uint64_t most_held;   /* of tiles that are needed again: more room than this is no help */
} Optimum;

/* A step that is larger than `room` gets the room that it needs. */
Optimum optimum_of(const Demand *demand, uint32_t node, uint64_t room);

/* The plan that makes those loads: see plan.h. The caller frees it. */
uint8_t *optimum_plan(const Demand *demand, uint32_t node, uint64_t room);

/* A proven bound: no choice of evictions loads fewer bytes. */
uint64_t optimum_bound_on_bytes(const Demand *demand, uint32_t node, uint64_t room);
