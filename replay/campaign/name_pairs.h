/* Which runs belong together to go by their names, and which of two is the newer. A gate asks this
 * so that it does not pass for having been given its runs in another order than it takes them. */
#pragma once

#include "replay/campaign/campaign.h"

typedef struct {
    const RunFigures *run, *older;
} RunPair;

/* The pairs that the user may have meant to compare, and that no baseline sets against each other
 * in that order. One example is new/lws and old/lws, where old/dmdas is the baseline of both.
 * Another is new and old, where a shell listed new first and so made it the baseline. An array of
 * RunPair, which the caller owns. */
GArray *name_pairs_overlooked(const Campaign *campaign);
