/* The figures to which a whole run is reduced: `totals` in JSON, and the columns of `compare`. */
#pragma once

#include "replay/analyses/summary.h"

/* In the order of the CSV table, where a column keeps its place from release to release. */
typedef enum {
    COLUMN_MAKESPAN,
    COLUMN_MOVED,
    COLUMN_LOADS,
    COLUMN_RELOADS,
    COLUMN_AVOIDABLE,
    COLUMN_EVICTIONS,
    COLUMN_ABOVE_OPTIMAL,
    COLUMN_TIMES_OPTIMAL,
    COLUMN_RATIOS, /* N_RATIOS of them: each of the first columns, over the baseline's */
    COLUMN_DIVERGENCE = COLUMN_RATIOS + COLUMN_TIMES_OPTIMAL,
    COLUMN_FLOPS,
    COLUMN_GFLOPS,
    COLUMN_WORKING_SET,
    COLUMN_MEMORY,
    COLUMN_WORKING_NODES,
    COLUMN_WORKERS,
    COLUMN_TASKS,
    COLUMN_FIRST_LOADS,
    COLUMN_PLACEMENT_LOADS,
    COLUMN_ORDER_LOADS,
    COLUMN_CHOICE_LOADS,
    COLUMN_OTHER_LOADS,
    COLUMN_OPTIMAL_LOADS,
    COLUMN_BYTES_ABOVE_OPTIMAL,
    COLUMN_TIMES, /* one for each Activity */
    COLUMN_FLOOR = COLUMN_TIMES + N_ACTIVITIES,
    N_COLUMNS
} Column;

#define N_RATIOS (COLUMN_DIVERGENCE - COLUMN_RATIOS)

typedef enum {
    QUANTITY_COUNT,
    QUANTITY_BYTES,
    QUANTITY_MILLISECONDS,
    QUANTITY_RATIO,
    QUANTITY_REAL,
} Quantity;

typedef enum {
    BEST_NONE, /* it describes the problem or the machine */
    BEST_LEAST,
    BEST_GREATEST,
} Best;

typedef struct {
    const char *key;     /* in JSON, in CSV and in flags */
    const char *heading; /* in a table for people */
    const char *title;   /* of an axis */
    Quantity quantity;
    Best best;
    /* If set, the best that the same tasks allow, in the same order and on the same nodes.
     * `figures` is by Column. */
    double (*optimum)(const double *figures);
} ColumnInfo;

extern const ColumnInfo column_table[N_COLUMNS];

/* Whether the column sets a run against its baseline, and so is none of a lone run's. */
static inline gboolean column_is_relative(Column column)
{
    return column >= COLUMN_RATIOS && column <= COLUMN_DIVERGENCE;
}

/* Whether the column is a time, or follows from one: of a simulated run it is then a forecast. */
static inline gboolean column_is_timed(Column column)
{
    return column == COLUMN_MAKESPAN || column == COLUMN_RATIOS + COLUMN_MAKESPAN ||
           column == COLUMN_GFLOPS || (column >= COLUMN_TIMES && column <= COLUMN_FLOOR);
}

/* Fills in every column: with NAN where it is unknown or relative. */
void columns_of_summary(const Summary *summary, double figures[N_COLUMNS]);

/* For people, as in "9.06 GiB"; "?" for NAN. */
ShortText column_format(Column column, double value);

/* The same for a timed column of a simulated run, as in "~580 ms". */
ShortText column_format_forecast(Column column, double value);

/* For programs, with no unit; empty for NAN. */
ShortText column_format_exact(Column column, double value);

/* The size of the unit that suits values up to `largest`. Its name is NULL for a plain number. */
double column_unit(Column column, double largest, const char **name);
