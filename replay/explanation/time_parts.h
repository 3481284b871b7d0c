/* The time of a run's average worker, in the parts that headlines and --view result name. */
#pragma once

#include "replay/analyses/activity_totals.h"
#include "replay/path/idle_causes.h"

typedef enum {
    TIME_COMPUTING,
    TIME_LOADING,
    TIME_MAKING_ROOM,
    TIME_FOR_MESSAGES, /* this and the next three add up to the idle time */
    TIME_FOR_TASKS,
    TIME_FOR_SUBMISSION,
    TIME_IDLE, /* with no known cause; if no waits were recorded, all that is not computing */
    N_TIME_PARTS,
} TimePart;

typedef struct {
    double shares[N_TIME_PARTS]; /* they add up to 1 */
    gboolean knows_waits;
} TimeParts;

/* The run's path must be known, and the summary's window not empty. */
TimeParts time_parts_of(const Summary *summary);

/* The same from the run's start up to a moment, for the workers of `totals`, whose nodes `counted`
 * marks. Their idle time is divided by cause only if `divides_idle`, as that takes a pass over it.
 */
TimeParts time_parts_until(const Run *run, const ActivityTotals *totals, const uint8_t *counted,
                           Time time, gboolean divides_idle);

TimePart time_part_of_activity(Activity activity);
TimePart time_part_of_idle_cause(IdleCause cause);
/* "computing", "waiting for data", and so on. */
const char *time_part_name(TimePart part);
