/* Where the time went: the steps of summary_new() that add up the workers' and the links' time. */
#pragma once

#include "replay/analyses/summary.h"

/* Whether the times of some workers are estimates. `evicts` is whether their nodes ever do, and the
 * rest are sums over those workers: see activity.h. */
gboolean time_account_is_estimate(const Run *run, const Activities *activities, gboolean evicts,
                                  double computing, double loading, double overlap);

/* Sets each node's `time`, `allocating`, `overlap` and `time_is_estimate`, and each worker's
 * `computing`.
 *
 * A node's four times add up to its workers times the makespan. If the trace does not say when
 * workers make room, that time is UNKNOWN, and the other three hide it. If it records no waits,
 * loading and idle are UNKNOWN. A simulated run has only the times of the recording, so all are. */
void time_account_workers(Summary *summary);

/* Fills in `links`. */
void time_account_links(Summary *summary);

/* The time during which any of some transfers is under way, and what they carry. */
typedef struct {
    Time busy, until;
    double bytes;
} BusyTime;

/* Transfers must come in order of starting. One with no duration is left out. */
void busy_time_add(BusyTime *sum, Interval transfer, uint64_t bytes);

/* In bytes a second; 0 if it was never busy. */
double busy_time_rate(const BusyTime *sum);

/* For a trace of messages: shares of its ranks' time within the window. A rank is in a collective
 * while any of its threads is, and otherwise waits while any does. So the two add up to 1 at most.
 */
typedef struct {
    double waiting, in_collectives;
} RankShares;

RankShares time_account_ranks(const Summary *summary);
