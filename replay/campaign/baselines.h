/* Which run each run of a campaign is set against, in its ratios and in a gate. */
#pragma once

#include "replay/campaign/campaign.h"

/* Sets each run's baseline, and the columns that are relative to it. Without --key it is the first
 * run. With it, it is the first of the runs that are like for like, together with its repeats. */
void baselines_assign(Campaign *campaign);

/* By run: whether it is the baseline, or a repeat of it, of a run that is neither. The caller frees
 * the array. */
gboolean *baselines_find_used(const Campaign *campaign);

/* What the run is set against, for people. The caller frees it. */
char *baseline_name(const Campaign *campaign, const RunFigures *run);
