/* The fewest loads with which a node could have run its tasks in the order they started. Tiles
 * count as equal in size. */
#pragma once

#include "replay/model/run.h"

/* Each node's accesses, with where each tile's content is next needed. */
typedef struct Demand Demand;

Demand *demand_new(const Run *run);
void demand_free(Demand *demand);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Demand, demand_free)

#define UNLIMITED UINT64_MAX

/* Belady's rule, in time linear in the node's accesses. A task with more tiles than `room` gets
 * the room that it needs. */
uint64_t demand_optimal_loads(const Demand *demand, uint32_t node, uint64_t room);

/* Whether any task uses a tile on the node, whether or not it runs there. */
gboolean demand_exists(const Demand *demand, uint32_t node);

/* The most tiles that one of the node's tasks needs. */
uint64_t demand_least_room(const Demand *demand, uint32_t node);

/* The room with which no tile need be evicted before its last use. */
uint64_t demand_ample_room(const Demand *demand, uint32_t node);
