/* --fail-if: conditions on each run after the first, for a job of continuous integration. */
#pragma once

#include "replay/campaign/campaign.h"

/* Checks an array of Condition before any run is read. */
gboolean gate_check_conditions(const Campaign *campaign, const GArray *conditions, GError **error);

/* Prints a line for each run and condition that holds, or that cannot be judged. FALSE if there is
 * one: with ERROR_CONDITION if any holds. */
gboolean gate_judge(const Campaign *campaign, const GArray *conditions, GError **error);
