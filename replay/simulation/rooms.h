/* Which nodes of a simulated run evict, to where, and how much room each has. */
#pragma once

#include "replay/analyses/optimal.h"
#include "replay/model/node_size.h"

typedef struct {
    uint64_t room;  /* as in demand.h; UNLIMITED for a node that never evicts */
    uint32_t store; /* where it writes back to: its rank's RAM, or for RAM its disk; or NONE */
    uint32_t ram;   /* its rank's first RAM, or NONE */
} NodeRoom;

/* By node. The nodes that do the work evict, except for RAM that has no disk and evicted nothing in
 * the recording. Each has room for its peak, unless one of `choices`, an array of NodeSize
 * or NULL, says otherwise. NULL if a task would not fit. */
NodeRoom *rooms_choose(const Run *run, const Demand *demand, const GArray *choices, GError **error);

/* "room for 49 to 54 tiles", or with mixed sizes "room for 80.0 MiB"; empty if no node evicts. */
ShortText rooms_describe(const Run *run, const Demand *demand, const NodeRoom *rooms);
