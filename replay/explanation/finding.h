/* The one thing to take away from a run's path. */
#pragma once

#include "replay/path/path.h"

/* What most of the path is, to follow "80% of this run is": "18 messages, one after another". It
 * is interned. Its share goes in `share`. */
const char *finding_of_path(const Run *run, const PathTotals *path, double *share);
