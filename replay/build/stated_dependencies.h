/* The dependencies that a trace states, made fit for a run. */
#pragma once

#include "replay/model/run.h"

/* Sets the run's `dependencies` and `n_syncs`. `renumbered` has the run's number for each of the
 * trace's tasks. It keeps only the syncs that join several jobs, and warns of the dependencies that
 * the tasks' times deny, which it leaves out. */
void stated_dependencies_take(Run *run, Trace *trace, const uint32_t *renumbered);
