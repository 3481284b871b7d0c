/* The paragraphs of explanation_of_run(), in its order. Each adds nothing where it has nothing to
 * say. `path` is NULL for a run that has none. */
#pragma once

#include "replay/analyses/summary.h"
#include "replay/explanation/explanation_lines.h"
#include "replay/path/path.h"

void explain_verdict(GArray *lines, const Summary *summary, const PathTotals *path,
                     const char *label);
void explain_path(GArray *lines, const Summary *summary, const PathTotals *path);
void explain_idle_time(GArray *lines, const Summary *summary);
void explain_memory(GArray *lines, const Summary *summary);
void explain_loads(GArray *lines, const Summary *summary);
