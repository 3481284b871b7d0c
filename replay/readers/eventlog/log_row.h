/* The event log that is being read, and the cells of its present row. A bad cell fails the reading,
 * with its line. */
#pragma once

#include "replay/readers/eventlog/csv_reader.h"
#include "replay/readers/eventlog/log_steps.h"

typedef struct {
    LogSteps timed;
    LogNames *names;
    Trace *trace;
    GHashTable *task_numbers; /* by the text of their `task` cells */
    unsigned shows;           /* Knowledge and LOG_KNOWS_BYTES, from the rows that there are */
    unsigned records;         /* the same, from `records` rows */
    unsigned version;         /* 0 if no row has stated it */
    uint32_t counts[LOG_EVENTS];

    /* The row being read. */
    CsvReader *csv;
    LogEvent event;
    uint32_t order;
} Log;

gboolean row_has(const Log *log, LogColumn column);
const char *row_name(Log *log, LogColumn column);

/* NO_SIZE if the cell is empty. */
uint64_t row_bytes(Log *log);

/* Nodes, tiles and workers are numbers of the LogNames. */
uint32_t row_node(Log *log, LogColumn column);
gboolean row_names_tile(const Log *log);

/* Until a `tile` row gives its size, a tile is as large as any row says. The second leaves its size
 * alone. */
uint32_t row_tile(Log *log);
uint32_t row_tile_unsized(Log *log);

/* On the row's node, or on the given one. */
uint32_t row_worker(Log *log);
uint32_t row_worker_on(Log *log, uint32_t node);

/* A step for the row: at the given time, at its own, or from its time to its end. */
LogStep row_step_at(const Log *log, Time time);
LogStep row_instant(Log *log);
LogStep row_interval(Log *log);
