/* Which nodes of a simulated run evict, to where, and how much room each has. */
#pragma once

#include "replay/analyses/optimal.h"

/* One --room. */
typedef struct {
    const char *node; /* NULL for all that evict */
    uint64_t amount;
    gboolean in_tiles; /* and not in bytes */
} RoomChoice;

typedef struct {
    uint64_t room;  /* as in demand.h; UNLIMITED for a node that never evicts */
    uint32_t store; /* where it writes back to: its rank's RAM, or for RAM its disk; or NONE */
    uint32_t ram;   /* its rank's first RAM, or NONE */
} NodeRoom;

/* By node. The nodes that do the work evict, except for RAM that has no disk and evicted nothing in
 * the recording. Each has room for its peak, unless one of `choices`, an array of RoomChoice
 * or NULL, says otherwise; the last to do so wins. NULL if a task would not fit. */
NodeRoom *rooms_choose(const Run *run, const Demand *demand, const GArray *choices, GError **error);

/* "room for 49 to 54 tiles", or with mixed sizes "room for 80.0 MiB"; empty if no node evicts. */
ShortText rooms_describe(const Run *run, const Demand *demand, const NodeRoom *rooms);
