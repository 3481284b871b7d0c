/* What each node needs, in the order of the events, whatever it evicts. The optimum and the
 * simulated policies both work from this, so they cannot disagree on it.
 *
 * A node's demand is a list of *uses*, in *steps*. The tiles of one step must be resident together.
 * A step is a task's operands on that node, a tile that appears there with no load, or the parts of
 * a whole that came in one transfer.
 *
 * Sizes and room are in bytes. In a run that gives no sizes, a tile counts as one byte. */
#pragma once

#include "replay/model/cursor.h"

typedef struct {
    uint64_t bytes; /* the tile's size then, which is what a load brings */
    uint64_t room;  /* the largest that it is until its next use */
    uint32_t copy;
    uint32_t event; /* that the step stands for */
    uint32_t next;  /* the node's use that next reads this content, or NONE */
    uint8_t needs_content : 1;
    uint8_t writes : 1;
    uint8_t ends_step : 1;
    uint8_t came_with_whole : 1; /* the last time: a step's misses of this kind are one load */
    uint8_t stayed : 1;   /* in the recording, the copy had been resident since its use before */
    uint8_t delivery : 1; /* by a transfer of a whole, which is needed only if a task follows */
    /* Another rank had written the tile again before the use before this one, which still read
     * the older content. So this use needs a load, though no write lies between the two. */
    uint8_t follows_stale_read : 1;
    uint8_t first_on_kind : 1; /* no node of this kind has had a use of the tile before */
} Use;

/* Whether the use takes a load, if its tile is not resident. */
static inline gboolean use_needs_load(const Use *use)
{
    return use->needs_content && !(use->delivery && use->next == NONE);
}

typedef struct Demand Demand;

const Demand *run_demand(const Run *run);

/* The demand owns them. */
const Use *demand_uses(const Demand *demand, uint32_t node, uint32_t *count);

/* Whether any task uses a tile on the node, whether or not it runs there. */
gboolean demand_exists(const Demand *demand, uint32_t node);

/* The count of the uses of all nodes. */
uint64_t demand_length(const Demand *demand);

/* The size of the node's largest tile, which is the unit of "54tiles". At least 1. */
uint64_t demand_largest_tile(const Demand *demand, uint32_t node);

/* Whether the tiles that the node ever meets differ in size, or change it. */
gboolean demand_has_mixed_sizes(const Demand *demand, uint32_t node);

/* The room that the node had, as far as the recording shows it. `peak` is its state at the end. */
uint64_t demand_room_at_peak(const Demand *demand, uint32_t node, const NodeState *peak);

/* The room for the node's largest step. The event of the first such step goes in `event`. */
uint64_t demand_largest_step(const Demand *demand, uint32_t node, uint32_t *event);
