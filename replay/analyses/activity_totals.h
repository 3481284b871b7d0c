/* How some workers have spent their time, from the start of the run's window up to any moment. */
#pragma once

#include "replay/analyses/activity.h"

typedef struct ActivityTotals ActivityTotals;

/* Of the workers of the nodes for which `counted` is set. NULL if there are none, or if the trace
 * cannot tell their time. `run` must outlive the result. */
ActivityTotals *activity_totals_new(const Run *run, const uint8_t *counted);
void activity_totals_free(ActivityTotals *totals);

/* Each activity's share, from 0 to 1. All are 0 until the window starts. */
void activity_totals_until(const ActivityTotals *totals, Time time, double shares[N_ACTIVITIES]);

/* Whether computing and making room are estimates: see activity.h. */
gboolean activity_totals_are_estimates(const ActivityTotals *totals);
