/* The run's worst moments. */
#pragma once

#include "replay/analyses/activity.h"
#include "replay/analyses/scope.h"

#define WORST_COUNT 3

/* A twentieth of the run, at most, with what was loaded in it. */
typedef struct {
    Interval interval;
    uint64_t count, bytes;
} Burst;

/* The bursts with most bytes reloaded, or just loaded: worst first, and none overlapping. Returns
 * how many there are. */
unsigned worst_bursts(const Run *run, Scope scope, gboolean reloads_only,
                      Burst bursts[WORST_COUNT]);

/* The longest stretches of loading, worst first: waits for a sender, and those for data until it
 * has arrived. `activities` are the run's. */
unsigned worst_waits(const Run *run, Scope scope, Wait waits[WORST_COUNT]);

/* What `worst` stands for: the heaviest reloading; with none, the longest wait; with none, the
 * heaviest loading. FALSE if the run has none of these. `what`, unless it is NULL, gets interned
 * words for it, such as "the longest wait: GPU 0 waits 4.21 ms for data". */
gboolean worst_interval(const Run *run, Interval *interval, const char **what);
