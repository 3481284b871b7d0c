/* When each copy is next needed, as seen from any point of the run. */
#pragma once

#include "replay/model/cursor.h"

typedef struct NextUses NextUses;

const NextUses *run_next_uses(const Run *run);

/* The task, running or yet to start, that next uses what the copy holds once `n_events` events have
 * happened. NONE if the trace shows none: the tile is never read there again, or is overwritten
 * first. It does not matter whether the copy is resident. */
uint32_t next_use(const NextUses *uses, uint32_t copy, uint32_t n_events);

/* A copy with no next use is *dead*, unless the trace is cut: a task after the cut may read it. It
 * is then known to be dead only if its tile is still to be overwritten or unregistered. This is the
 * last event to do so; NONE in a whole trace. */
uint32_t next_use_known_until(const NextUses *uses, uint32_t copy);
gboolean next_use_is_dead(const NextUses *uses, uint32_t copy, uint32_t n_events);

/* How many events had happened once the content that this task uses was written. NONE if there is
 * no such task. */
uint32_t next_use_since(const NextUses *uses, uint32_t copy, uint32_t n_events);

/* How long after the cursor's time that task starts: 0 if it is running, and NEVER for none. */
Time next_use_delay(const NextUses *uses, const Cursor *cursor, uint32_t copy);
