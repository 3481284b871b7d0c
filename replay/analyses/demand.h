/* What each node needs, in the order of the events, whatever it evicts. The optimum and the
 * simulated policies both work from this, so they cannot disagree on it.
 *
 * A node's demand is a list of *uses*, in *steps*. The tiles of one step must be resident together.
 * A step is a task's operands on that node, a tile that appears there with no load, or the parts of
 * a whole that came in one transfer. */
#pragma once

#include "replay/model/run.h"

typedef struct {
    uint32_t copy;
    uint32_t event; /* that the step stands for */
    uint32_t next;  /* the node's use that next reads this content, or NONE */
    uint8_t needs_content : 1;
    uint8_t writes : 1;
    uint8_t ends_step : 1;
    uint8_t
        with_whole : 1; /* it last came with its whole: a step's misses of this kind are one load */
    uint8_t delivery : 1; /* by a transfer of a whole, which is needed only if a task follows */
    uint8_t first_on_kind : 1; /* no node of this kind has had a use of the tile before */
} Use;

/* Whether the use takes a load, if its tile is not resident. */
static inline gboolean use_needs_load(const Use *use)
{
    return use->needs_content && !(use->delivery && use->next == NONE);
}

typedef struct Demand Demand;

Demand *demand_new(const Run *run);
void demand_free(Demand *demand);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Demand, demand_free)

/* The demand owns them. */
const Use *demand_uses(const Demand *demand, uint32_t node, uint32_t *count);

/* Whether any task uses a tile on the node, whether or not it runs there. */
gboolean demand_exists(const Demand *demand, uint32_t node);

/* The node's first step of the most tiles. Returns their count, and leaves its event in `event`. */
uint32_t demand_largest_step(const Demand *demand, uint32_t node, uint32_t *event);
