/* Which row of --workers each worker gets. One that never runs a task nor waits gets none. If the
 * others are too many, those that follow each other share a row, but never a GPU with a CPU. */
#pragma once

#include "render/context/run_set.h"

typedef struct {
    uint32_t *row_of[LIMIT_RUNS]; /* by worker; NONE if it is not shown */
    GPtrArray *names;             /* by row */
    GArray *sizes;                /* guint, by row: how many workers share it */
    unsigned n_unused;
} WorkerRows;

/* The runs share `most` rows, but each gets at least one for its GPUs and one for its CPUs. */
WorkerRows *worker_rows_new(const RunSet *set, int most);
void worker_rows_free(WorkerRows *rows);
