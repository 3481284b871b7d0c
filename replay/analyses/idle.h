/* The stretches of a run's window in which no task runs, nothing travels and nothing changes. */
#pragma once

#include "replay/model/run.h"

#define MOST_IDLE_STRETCHES 32

/* Those that are long beside the run's work and its usual pauses, in time order. Returns their
 * count. */
unsigned idle_long_stretches(const Run *run, Interval stretches[MOST_IDLE_STRETCHES]);

/* `time`, unless that is in an idle stretch longer than `tolerance`. Then it is the middle of the
 * task or transfer that bounds the stretch on the nearer side, or the time of that event. */
Time idle_avoid(const Run *run, Time time, Time tolerance);
