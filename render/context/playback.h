/* The state of each run of a picture at the moment that is being drawn. Whoever holds a
 * `const Playback *` can read that state, and cannot move it. */
#pragma once

#include "render/context/schedule.h"

typedef struct Playback Playback;

/* `set` must outlive the playback. */
Playback *playback_new(const RunSet *set);
void playback_free(Playback *playback);

void playback_seek(Playback *playback, const Moment *moment);
/* Makes playback_base() the state just before `start`. Call it at most once. */
void playback_count_from(Playback *playback, const Moment *start);

/* The playback owns what these return. `run` is an index into the set. */

/* The run at the moment of the last seek. */
const Cursor *playback_cursor(const Playback *playback, unsigned run);
/* The counts to subtract, in a view that accumulates from --from on; or else NULL. */
const Cursor *playback_base(const Playback *playback, unsigned run);
/* By node: the counts after the run's last event. */
const NodeState *playback_totals(const Playback *playback, unsigned run);
/* The same, but of all tiles and not just those that are shown: for the peaks, which tell a node's
 * room. */
const NodeState *playback_peaks(const Playback *playback, unsigned run);

/* By node: the counts to show at `moment`, which must be that of the last seek. A run that has
 * finished shows its totals, as `compare` prints them. */
const NodeState *playback_counts(const Playback *playback, const Moment *moment, unsigned run);

/* The most loads, prefetches, reloads and evictions that the picture shows of any run. */
NodeState playback_greatest(const Playback *playback);
