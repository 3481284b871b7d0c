/* Which nodes of a simulated run evict, to where, and how much room each has. */
#pragma once

#include "replay/analyses/optimal.h"
#include "replay/simulation/what_if.h"

/* The room of a node that could evict, but has more than it needs. */
#define AMPLE_ROOM (UNLIMITED - 1)

typedef struct {
    uint64_t room;  /* as in demand.h; UNLIMITED for a node that never evicts */
    uint32_t store; /* where it writes back to: its rank's RAM, or for RAM its disk; or NONE */
    uint32_t ram;   /* its rank's first RAM, or NONE */
} NodeRoom;

/* By node. The nodes that do the work evict, except for RAM that has no disk and evicted nothing in
 * the recording. Each has room for its peak, unless `what_if` says otherwise. Under StarPU's
 * policy, one that never evicted has ample room. NULL if a task would not fit. */
NodeRoom *rooms_choose(const Run *run, const WhatIf *what_if, GError **error);

gboolean rooms_any_evicts(const Run *run, const NodeRoom *rooms);

/* "room for 49 to 54 tiles", or with mixed sizes "room for 80.0 MiB"; empty if no node is short of
 * room. */
ShortText rooms_describe(const Run *run, const NodeRoom *rooms);
