/* The order in which dependencies are kept. Tasks and syncs are both *jobs* here. */
#pragma once

#include "replay/model/trace.h"

/* Sorts an array of Dependency so that those of one job lie together, and come before any that has
 * this job as its `before`. So one pass can carry a result through the whole graph.
 *
 * It leaves out repeats, those that would close a cycle, and those that lead to no task. Jobs are
 * numbered below `n_jobs`, with the tasks first. */
void dependencies_sort(GArray *dependencies, uint32_t n_tasks, uint32_t n_jobs);
