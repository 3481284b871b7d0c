/* Which run each run of a campaign is set against, in its ratios and in a gate. */
#pragma once

#include "replay/campaign/campaign.h"

/* Sets each run's `baseline`, and the columns that are relative to it. Without --key it is the
 * first run. With it, it is the first of the runs that are like for like. */
void baselines_assign(Campaign *campaign);

/* By run: whether it is the baseline of another, which does not merely repeat it. The caller frees
 * the array. */
gboolean *baselines_find_used(const Campaign *campaign);

typedef struct {
    const RunFigures *run, *older;
} RunPair;

/* The pairs that the user may have meant to compare, to go by their names, and that no baseline
 * sets against each other in that order. One example is new/lws and old/lws, where old/dmdas is the
 * baseline of both. Another is new and old, where a shell listed new first and so made it the
 * baseline. An array of RunPair, which the caller owns. */
GArray *baselines_find_overlooked(const Campaign *campaign);
