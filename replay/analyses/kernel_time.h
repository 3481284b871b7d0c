/* How long a GPU really computed, where the trace hides it.
 *
 * A GPU's thread launches a kernel, and may then make room. The GPU goes on meanwhile, but the
 * thread records the task's end only afterwards. The tasks that were launched behind it may have
 * run by then too, and seem to take little or no time. So each such task is taken to last as long
 * as its kernel usually does. */
#pragma once

#include "replay/model/run.h"

/* By task: the time until which its GPU is taken to compute, even while the thread makes room. It
 * is 0 where there is no such estimate. `by_worker` lists all tasks by worker, and then start. The
 * caller frees the result. */
Time *kernel_time_estimate(const Run *run, const uint32_t *by_worker);

/* By task: how long its kernel took. That is its recorded length, unless that hides it. The caller
 * frees the result. */
Time *kernel_time_lengths(const Run *run);
