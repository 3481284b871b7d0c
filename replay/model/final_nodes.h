/* The state in which a run leaves its nodes. */
#pragma once

#include "replay/model/cursor.h"

/* By node, with its peaks and its totals. */
const NodeState *run_final_nodes(const Run *run);

/* Whether the node ever evicted to make room, and not only because the program asked. */
static inline gboolean node_was_full(const NodeState *end)
{
    return end->evictions > end->requested_evictions;
}
