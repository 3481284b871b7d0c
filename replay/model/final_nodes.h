/* The state in which a run leaves its nodes. */
#pragma once

#include "replay/model/cursor.h"

/* By node, with its peaks and its totals. */
const NodeState *run_final_nodes(const Run *run);
