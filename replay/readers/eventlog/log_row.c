#include "replay/readers/eventlog/log_row.h"

gboolean row_has(const Log *log, LogColumn column)
{
    return csv_reader_has(log->csv, column);
}

const char *row_name(Log *log, LogColumn column)
{
    return trace_name(csv_reader_text(log->csv, column), -1);
}

uint32_t row_node(Log *log, LogColumn column)
{
    return log_node(log->names, csv_reader_text(log->csv, column));
}

uint64_t row_bytes(Log *log)
{
    if (!row_has(log, COLUMN_BYTES))
        return NO_SIZE;
    log->shows |= LOG_KNOWS_BYTES;
    return csv_reader_bytes(log->csv, COLUMN_BYTES);
}

gboolean row_names_tile(const Log *log)
{
    return row_has(log, COLUMN_MATRIX) || row_has(log, COLUMN_X) || row_has(log, COLUMN_Y);
}

uint32_t row_tile_unsized(Log *log)
{
    uint32_t matrix = log_matrix(log->names, csv_reader_text(log->csv, COLUMN_MATRIX));
    int32_t x = csv_reader_integer(log->csv, COLUMN_X, -LIMIT_COORDINATE, LIMIT_COORDINATE);
    int32_t y = csv_reader_integer(log->csv, COLUMN_Y, -LIMIT_COORDINATE, LIMIT_COORDINATE);
    return log_tile(log->names, matrix, x, y);
}

uint32_t row_tile(Log *log)
{
    uint32_t number = row_tile_unsized(log);
    LogTile *tile = LOG_TILE(log->names, number);
    uint64_t bytes = row_bytes(log);
    if (bytes != NO_SIZE &&
        (tile->bytes == NO_SIZE || (tile->declared == NONE && bytes > tile->bytes)))
        tile->bytes = bytes;
    return number;
}

uint32_t row_worker_on(Log *log, uint32_t node)
{
    return log_worker(log->names, node,
                      row_has(log, COLUMN_WORKER) ? csv_reader_text(log->csv, COLUMN_WORKER)
                                                  : "worker");
}

uint32_t row_worker(Log *log)
{
    return row_worker_on(log, row_node(log, COLUMN_NODE));
}

LogStep row_step_at(const Log *log, Time time)
{
    return (LogStep){.time = time,
                     .end = time,
                     .order = log->order,
                     .line = log->csv->line,
                     .tile = NONE,
                     .node = NONE,
                     .from = NONE,
                     .event = log->event};
}

LogStep row_instant(Log *log)
{
    return row_step_at(log, csv_reader_time(log->csv, COLUMN_TIME));
}

LogStep row_interval(Log *log)
{
    LogStep step = row_instant(log);
    if (row_has(log, COLUMN_END))
        step.end = csv_reader_time(log->csv, COLUMN_END);
    else if (row_has(log, COLUMN_DURATION))
        step.end += CLAMP(csv_reader_time(log->csv, COLUMN_DURATION), -1, LIMIT_TIME);
    if (step.end < step.time)
        csv_reader_fail(log->csv, "ends before it starts; end is a time, and a length goes in the "
                                  "column \"duration\"");
    return step;
}
