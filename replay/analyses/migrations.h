/* The loads that a program's own migrations cause. */
#pragma once

#include "replay/analyses/next_use.h"

/* By node: the loads that bring a tile to its new owning rank, where no task reads that content,
 * and those that bring it back unchanged to the rank that gave it away. The optimum has none of
 * these. The caller frees the array. */
int64_t *migrations_count_loads(const Run *run, const NextUses *uses);
