#include "replay/readers/eventlog/log_declarations.h"

#include "replay/model/caveats.h"
#include "replay/model/public_names.h"

#define FIRST_VERSION_WITH_CUT_ROW 4
#define MOST_REMARKS 1000 /* notes, and warnings */

static uint32_t rank_of(Log *log)
{
    return row_has(log, COLUMN_RANK) ? csv_reader_integer(log->csv, COLUMN_RANK, 0, LIMIT_NODES - 1)
                                     : NONE;
}

static Time duration_of(Log *log)
{
    Time duration = csv_reader_time(log->csv, COLUMN_DURATION);
    if (duration < 0)
        csv_reader_fail(log->csv, "has a negative duration");
    return duration;
}

static void on_records(Log *log)
{
    log->records |= csv_reader_word_bits(log->csv, COLUMN_KIND, log_knowledge);
}

static void on_node(Log *log)
{
    uint32_t number = row_node(log, COLUMN_NODE);
    LogName *name = LOG_NAME(log->names->nodes, number);
    Node *node = &name->node;
    name->declared = log->order;
    if (row_has(log, COLUMN_NAME))
        node->name = row_name(log, COLUMN_NAME);
    if (row_has(log, COLUMN_KIND)) {
        unsigned bits = csv_reader_word_bits(log->csv, COLUMN_KIND, log_node_kinds);
        unsigned kinds = bits & ~LOG_NODE_MISSING;
        if (kinds & (kinds - 1))
            csv_reader_fail(log->csv, "gives the node two kinds; keep one");
        node->kind = kinds ? (NodeKind)__builtin_ctz(kinds) : node->kind;
        node->missing = bits != kinds;
    }
    if (row_has(log, COLUMN_VALUE))
        node->device = csv_reader_integer(log->csv, COLUMN_VALUE, 0, INT32_MAX);
    if (row_has(log, COLUMN_X) || row_has(log, COLUMN_Y)) {
        node->column = csv_reader_integer(log->csv, COLUMN_X, 0, LIMIT_NODES - 1);
        node->row = csv_reader_integer(log->csv, COLUMN_Y, 0, LIMIT_NODES - 1);
    }
}

static void on_worker(Log *log)
{
    uint32_t number = row_worker(log);
    LogName *name = LOG_NAME(log->names->workers, number);
    name->declared = log->order;
    if (row_has(log, COLUMN_NAME))
        name->worker.name = row_name(log, COLUMN_NAME);
}

static void on_matrix(Log *log)
{
    uint32_t number = log_matrix(log->names, csv_reader_text(log->csv, COLUMN_MATRIX));
    LogName *name = LOG_NAME(log->names->matrices, number);
    name->declared = log->order;
    unsigned bits =
        row_has(log, COLUMN_KIND) ? csv_reader_word_bits(log->csv, COLUMN_KIND, log_grid_kinds) : 0;
    unsigned origins = bits & ~LOG_GRID_TRANSPOSED;
    if (origins & (origins - 1))
        csv_reader_fail(log->csv, "gives the matrix's grid two origins; keep one");
    name->matrix.origin = origins ? (GridOrigin)__builtin_ctz(origins) : GRID_COORDINATES;
    name->matrix.transposed = bits != origins;
    name->matrix.bytes = row_bytes(log);
}

static void on_tile(Log *log)
{
    uint32_t number = row_tile(log);
    LogTile *tile = LOG_TILE(log->names, number);
    tile->declared = log->order;
    tile->owner = rank_of(log);
    if (row_has(log, COLUMN_BYTES))
        tile->bytes = row_bytes(log);
}

static void on_remark(Log *log)
{
    g_autofree char *text = text_clean(csv_reader_text(log->csv, COLUMN_VALUE), -1);
    gboolean is_old_warning =
        log->event == LOG_WARNING && log->version < FIRST_VERSION_WITH_CUT_ROW;
    g_autofree char *warning = is_old_warning ? public_stored_warning(text) : g_strdup(text);
    if (log->counts[log->event] > MOST_REMARKS)
        csv_reader_fail(log->csv, "is past the limit of %d %s rows", MOST_REMARKS,
                        log_events[log->event]);
    else if (log->event == LOG_NOTE)
        trace_note(log->trace, "%s", text);
    else
        trace_warn(log->trace, "%s", warning);
    if (is_old_warning)
        log->trace->is_cut |= caveat_of_stored_warning(text) == CAVEAT_CUT;
}

static void on_finding(Log *log)
{
    LogStep step = row_interval(log);
    Finding finding = {.start = step.time, .end = step.end};
    finding.tool = row_name(log, COLUMN_KIND);
    finding.name = row_name(log, COLUMN_NAME);
    finding.duration = duration_of(log);
    finding.rank = rank_of(log);
    g_array_append_val(log->trace->findings, finding);
}

static void on_total(Log *log)
{
    StateTotal total = {.name = row_name(log, COLUMN_NAME)};
    total.category = row_has(log, COLUMN_KIND) ? row_name(log, COLUMN_KIND) : NULL;
    total.count = csv_reader_integer(log->csv, COLUMN_VALUE, 0, INT64_MAX);
    total.duration = duration_of(log);
    g_array_append_val(log->trace->states, total);
}

static void on_simulated(Log *log)
{
    log->trace->simulation = row_name(log, COLUMN_VALUE);
}

static void on_forecast(Log *log)
{
    Trace *trace = log->trace;
    LogForecastKind kind = csv_reader_word(log->csv, COLUMN_KIND, log_forecast_kinds);
    if (!trace->simulation) /* until a `simulated` row describes it */
        trace->simulation = text_intern("undescribed changes");
    if (kind == LOG_FORECAST_WITHHELD)
        trace->no_forecast = row_name(log, COLUMN_VALUE);
    else if (kind == LOG_FORECAST_ERROR)
        trace->forecast.replay_error =
            (double)csv_reader_integer(log->csv, COLUMN_VALUE, -LOG_ERROR_SCALE, LOG_ERROR_SCALE) /
            LOG_ERROR_SCALE;
    else
        *(kind == LOG_FORECAST_LOW ? &trace->forecast.low : &trace->forecast.high) =
            duration_of(log);
}

static void on_version(Log *log)
{
    log->version = csv_reader_integer(log->csv, COLUMN_VALUE, 1, LOG_VERSION);
}

void log_read_declaration(Log *log)
{
    static void (*const handlers[LOG_EVENTS])(Log * log) = {
        [LOG_VERSION_ROW] = on_version, [LOG_RECORDS] = on_records,
        [LOG_NODE] = on_node,           [LOG_WORKER] = on_worker,
        [LOG_MATRIX] = on_matrix,       [LOG_TILE] = on_tile,
        [LOG_NOTE] = on_remark,         [LOG_WARNING] = on_remark,
        [LOG_FINDING] = on_finding,     [LOG_TOTAL] = on_total,
        [LOG_SIMULATED] = on_simulated, [LOG_FORECAST] = on_forecast,
    };
    handlers[log->event](log);
}
