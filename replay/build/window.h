/* Where a run's work is. */
#pragma once

#include "replay/model/run.h"

/* Sets the run's `work`, `task_ends`, `thrashing_reloads` and `window`, from its tasks and
 * events.
 *
 * The window goes from the first task that touches data to the last, and on to the end of the
 * recording if the run then thrashes. Where no task is known to touch data, all tasks count; with
 * no task, the window is that of the transfers. */
void window_find(Run *run, Trace *trace);
