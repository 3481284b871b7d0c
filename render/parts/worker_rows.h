/* Which row of --workers, or of --view path, each worker gets. One that never runs a task nor waits
 * gets none. If the others are too many, those that follow each other share a row, but never a GPU
 * with a CPU. */
#pragma once

#include "render/context/schedule.h"
#include "render/parts/time_columns.h"

typedef struct {
    uint32_t *row_of[LIMIT_RUNS];        /* by worker; NONE if it is not shown */
    uint32_t *first_of_rank[LIMIT_RUNS]; /* by rank: a row, or NONE */
    guint ends[LIMIT_RUNS];              /* the row after each run's last */
    GPtrArray *names;                    /* by row */
    GArray *sizes;                       /* guint, by row: how many workers share it */
    unsigned n_unused;
    gboolean names_runs; /* each name starts with that of its run */
} WorkerRows;

/* The runs share `most` rows, but each gets at least one for its GPUs and one for its CPUs. */
WorkerRows *worker_rows_new(const RunSet *set, int most, gboolean names_runs);
void worker_rows_free(WorkerRows *rows);

/* The width of the longest name. */
int worker_rows_names_width(const WorkerRows *rows, Fonts *fonts, Face face);

/* Adds the worker's interval to its row, if it has one. Workers that share a row share its height.
 */
void worker_rows_fill(const WorkerRows *rows, const Schedule *schedule, TimeColumns *columns,
                      unsigned run, uint32_t worker, Interval interval, int band);

/* The part of the row's box that lies before its run has finished, where that is in a race. */
Rect worker_rows_until_end(const WorkerRows *rows, const Schedule *schedule, guint row, Rect box);
