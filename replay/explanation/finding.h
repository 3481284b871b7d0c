/* What to take away from a run's path and its memory, for `why` and for pictures. */
#pragma once

#include "replay/analyses/memory_use.h"
#include "replay/analyses/summary.h"
#include "replay/path/path.h"

typedef struct {
    double share;     /* of the path */
    const char *what; /* interned. It follows "80% of it is": "18 messages, one after another" */
} PathFinding;

/* `path` is that of the summary's window, which must not be empty. */
PathFinding finding_of_path(const Summary *summary, const PathTotals *path);

/* Whether the short unexplained gaps, where a runtime does its own work for each task, are many and
 * take longer than the tasks between them. */
gboolean finding_has_tiny_tasks(const PathTotals *path);

/* Whether the use of memory is known and matters: the nodes that do the work evict, and their
 * workers lose time to loading and making room. If so, it sets their `shares`. */
gboolean finding_of_memory(const Summary *summary, MemoryShares *shares);

/* From this share of the room on, tiles that no task is using are the finding. */
#define MUCH_MEMORY 0.25

/* Whether most loads are prefetches, and that much memory holds tiles that have yet to be used. */
gboolean finding_prefetches_too_early(const Summary *summary, MemoryShares shares);
