/* --fail-if: conditions on runs, for a job of continuous integration. A ratio is to the run's
 * baseline: see baselines.h. */
#pragma once

#include "replay/campaign/campaign.h"

/* Checks an array of Condition before any run is read. */
gboolean gate_check_conditions(const Campaign *campaign, const GArray *conditions, GError **error);

/* The conditions have been checked. Prints a line for each run and condition that holds, or that
 * cannot be judged. FALSE if there is one: with ERROR_CONDITION if any holds. */
gboolean gate_judge(const Campaign *campaign, const GArray *conditions, GError **error);
