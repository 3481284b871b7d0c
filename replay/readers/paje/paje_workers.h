/* The workers of StarPU's Paje files, and the tasks and waits that their states show. */
#pragma once

#include "replay/readers/paje/paje_content.h"
#include "replay/readers/starpu/starpu_log.h"
#include "replay/readers/states/totals.h"

/* Returns whether some rank's workers never shut down while it was recording. */
gboolean paje_workers_read(const PajeContent *content, StarpuLog *log);

/* Call once the log's jobs are final: a kernel's time is that of its tasks, since the wait for
 * the next one's input takes over the state of a busy GPU. */
void paje_workers_total(const PajeContent *content, const StarpuLog *log, Totals *totals);
