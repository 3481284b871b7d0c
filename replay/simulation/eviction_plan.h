/* Which copies a policy keeps from one use to the next, when it meets the tasks one by one in their
 * recorded order. A simulation keeps just those, so the policy's loads do not depend on the times.
 */
#pragma once

#include "replay/simulation/jobs.h"
#include "replay/simulation/policy.h"
#include "replay/simulation/rooms.h"

/* The copy stays until its next use. */
#define PLAN_KEEPS NONE

/* By need: PLAN_KEEPS, or the number of the event at which the copy goes after that need. The
 * policy must have a `priority`. The caller frees the array. */
uint32_t *eviction_plan_new(const Run *run, const Jobs *jobs, const Demand *demand,
                            const Policy *policy, const NodeRoom *rooms);
