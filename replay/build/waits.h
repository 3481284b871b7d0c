/* When a run's workers wait, and when they make room. */
#pragma once

#include "replay/model/run.h"

/* Makes the run's `waits`, `evicting`, `allocations` and `making_room`, from the trace's waits and
 * allocations and the run's tasks. */
void waits_take(Run *run, Trace *trace);
