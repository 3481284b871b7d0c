/* A *plan* says which copies a node keeps: for each of its uses, whether the copy stays until it is
 * next read. That settles the node's loads. These are the ways of finding plans, among which
 * optimal.h chooses.
 *
 * A step that is larger than the room gets the room that it needs, and nothing is kept across it.
 */
#pragma once

#include "replay/analyses/demand.h"

/* A node's uses, and the room in which they are to be met. */
typedef struct {
    const Use *uses;
    uint32_t count;
    uint64_t room;
} Caching;

/* Each returns a plan, as an array by use, which the caller frees. */

/* Belady's rule: evict what is needed last. It takes time linear in the uses, and with tiles of one
 * size no plan has fewer loads. `most_held` gets the most room that it fills. */
uint8_t *plan_by_next_use(Caching problem, uint64_t *most_held);

/* Evict the least recently used, or else the first to have arrived. */
uint8_t *plan_by_age(Caching problem, gboolean use_renews);

/* What the recording kept, which need not fit in this room. */
uint8_t *plan_as_recorded(Caching problem);

/* A plan that fits, and to which nothing can be added. It keeps what `start` does, as far as that
 * fits, and then what takes the least room for the shortest time. `start` may be NULL. */
uint8_t *plan_filled(Caching problem, const uint8_t *start);

gboolean plan_fits(Caching problem, const uint8_t *plan);

typedef struct {
    uint64_t loads, bytes;
    uint64_t first_loads; /* those of a tile that no node of this kind had before */
} PlanCost;

PlanCost plan_cost(Caching problem, const uint8_t *plan);

/* No plan loads fewer bytes than this. It is what Belady's rule loads if it may evict a part of a
 * tile, so that each byte is a tile of its own. */
uint64_t plan_bound_on_bytes(Caching problem);
