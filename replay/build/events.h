/* A run's copies, and its one list of events. */
#pragma once

#include "replay/model/run.h"

/* Makes the run's copies and events from its tasks and transfers and from the trace's changes,
 * and finds which transfers are reloads. `tile_of` gives each handle's tile, or NONE. */
void events_build(Run *run, Trace *trace, const uint32_t *tile_of);
