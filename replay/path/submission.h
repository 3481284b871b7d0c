/* What held up the program that submits the tasks.
 *
 * It submits them one after another, and now and then waits for one to end. The trace shows only
 * the submissions. So between two of them the program is taken to have waited for the last task to
 * end there, if that left nothing to run, or if the pause is far longer than usual. */
#pragma once

#include "replay/model/run.h"

/* Whether the trace says when any task was submitted. */
gboolean submissions_are_known(const Run *run);

/* By task: the last task that its program had waited for when it submitted this one, or NONE. */
const uint32_t *run_awaited_tasks(const Run *run);
