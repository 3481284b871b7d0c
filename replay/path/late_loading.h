/* The loading that came late: for tasks that had been ready long enough for their data to have
 * come. Fetching it as soon as each was ready could have hidden that wait, given room. */
#pragma once

#include "replay/analyses/summary.h"

/* The part of `total.time[ACTIVITY_LOADING]` that is so, or UNKNOWN. */
Time late_loading(const Summary *summary);
