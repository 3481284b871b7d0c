/* The CSV event log, with all that the run holds: reading it gives the same run. */
#include "replay/readers/eventlog/log_words.h"
#include "replay/writers/writer.h"

#include <inttypes.h>

typedef struct {
    const Run *run;
    FILE *out;
    GPtrArray *worker_ids;
    GString *row;
    LogColumn column; /* that the row has reached: cells are added from left to right */
    uint32_t rows;
    int version;
} LogExport;

static GString *cell(LogExport *export, LogColumn column)
{
    g_assert(column >= export->column);
    for (; export->column < column; export->column++)
        g_string_append_c(export->row, ',');
    return export->row;
}

static void put_text(LogExport *export, LogColumn column, const char *text)
{
    csv_append_text(cell(export, column), text ? text : "");
}

static void put_number(LogExport *export, LogColumn column, int64_t number)
{
    g_string_append(cell(export, column), short_text("%" PRId64, number).text);
}

static void put_time(LogExport *export, LogColumn column, Time time)
{
    g_string_append(cell(export, column), format_exact_ms(time).text);
}

static void put_node(LogExport *export, LogColumn column, uint32_t node)
{
    if (node != NONE)
        g_string_append(cell(export, column), node_id(&export->run->nodes[node]).text);
}

static void put_tile(LogExport *export, uint32_t index)
{
    if (index == NONE)
        return;
    const Tile *tile = &export->run->tiles[index];
    put_text(export, COLUMN_MATRIX, export->run->matrices[tile->matrix].name);
    put_number(export, COLUMN_X, tile->x);
    put_number(export, COLUMN_Y, tile->y);
}

static void put_bytes(LogExport *export, uint64_t bytes)
{
    if (!export->run->sizeless)
        put_number(export, COLUMN_BYTES, (int64_t)bytes);
}

static void put_rank(LogExport *export, uint32_t rank)
{
    if (rank != NONE)
        put_number(export, COLUMN_RANK, rank);
}

static void put_kinds(LogExport *export, unsigned bits, const char *const *kinds)
{
    GString *row = g_string_append(cell(export, COLUMN_KIND), bits ? "" : "none");
    for (unsigned i = 0; kinds[i]; i++)
        if (bits >> i & 1)
            g_string_append(g_string_append(row, kinds[i]), bits >> (i + 1) ? " " : "");
}

static void start_row(LogExport *export, Time time, LogEvent event, uint32_t node)
{
    g_string_truncate(export->row, 0);
    export->column = COLUMN_TIME;
    put_time(export, COLUMN_TIME, time);
    put_text(export, COLUMN_EVENT, log_events[event]);
    put_node(export, COLUMN_NODE, node);
}

/* `task` is NULL unless the row is a task's. */
static void end_row_of(LogExport *export, const Task *task)
{
    put_number(export, COLUMN_ORDER, ++export->rows);
    if (task && task->flops > 0)
        put_number(export, COLUMN_FLOPS, (int64_t)task->flops);
    if (task && task->iteration != NONE)
        put_number(export, COLUMN_ITERATION, task->iteration);
    else if (export->version >= 3)
        cell(export, COLUMN_ITERATION);
    fputs(g_string_append_c(export->row, '\n')->str, export->out);
}

static void end_row(LogExport *export)
{
    end_row_of(export, NULL);
}

static void write_lines(LogExport *export, LogEvent event, const GPtrArray *lines)
{
    for (guint i = 0; i < lines->len; i++) {
        g_autofree char *clean = text_clean(lines->pdata[i], -1);
        start_row(export, 0, event, NONE);
        put_text(export, COLUMN_VALUE, clean);
        end_row(export);
    }
}

/* The lowest version that has all the words for this run, so that older readers take what they can.
 */
static int version_for(const Run *run)
{
    if (run->simulation || (run->knows & KNOWS_MAKING_ROOM) || run_flops(run) > 0 ||
        run_has_iterations(run))
        return 3;
    gboolean new_words = run->n_violations > 0;
    for (uint32_t i = 0; i < run->n_matrices; i++)
        new_words |= run->matrices[i].transposed;
    for (uint32_t i = 0; i < run->n_transfers; i++)
        new_words |= run->transfers[i].n_payload > 1;
    for (uint32_t i = 0; i < run->n_events; i++)
        new_words |= run->events[i].kind == EVENT_WRITE;
    for (const Task *task = run->tasks; task < run->tasks + run->n_tasks; task++) {
        new_words |= task->unlisted_data;
        for (uint32_t i = 0; i < task->n_operands; i++)
            new_words |= run->operands[task->first_operand + i].node != task_node(run, task);
    }
    return new_words ? 2 : 1;
}

static void write_preface(LogExport *export)
{
    const Run *run = export->run;
    LogColumn last = export->version >= 3 ? COLUMN_ITERATION : COLUMN_ORDER;
    for (LogColumn column = 0; column <= last; column++)
        fprintf(export->out, "%s%c", log_columns[column], column < last ? ',' : '\n');
    start_row(export, 0, LOG_VERSION_ROW, NONE);
    put_number(export, COLUMN_VALUE, export->version);
    end_row(export);
    start_row(export, 0, LOG_START, NONE);
    end_row(export);
    start_row(export, 0, LOG_RECORDS, NONE);
    put_kinds(export, run->knows | (run->sizeless ? 0 : LOG_KNOWS_BYTES), log_knowledge);
    end_row(export);
    if (run->simulation) {
        start_row(export, 0, LOG_SIMULATED, NONE);
        put_text(export, COLUMN_VALUE, run->simulation);
        end_row(export);
    }
    write_lines(export, LOG_WARNING, run->warnings);
    write_lines(export, LOG_NOTE, run->notes);
}

static void write_nodes(LogExport *export)
{
    for (uint32_t i = 0; i < export->run->n_nodes; i++) {
        const Node *node = &export->run->nodes[i];
        start_row(export, 0, LOG_NODE, i);
        put_number(export, COLUMN_X, node->column);
        put_number(export, COLUMN_Y, node->row);
        put_kinds(export, 1U << node->kind | (node->missing ? LOG_NODE_MISSING : 0),
                  log_node_kinds);
        put_text(export, COLUMN_NAME, node->name);
        if (node->device >= 0)
            put_number(export, COLUMN_VALUE, node->device);
        end_row(export);
    }
}

/* A worker goes by its name, with a number if another on its node has the same. */
static void write_workers(LogExport *export)
{
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t i = 0; i < export->run->n_workers; i++) {
        const Worker *worker = &export->run->workers[i];
        GString *id = g_string_new(worker->name ? worker->name : "worker");
        while (!g_hash_table_add(taken, g_strdup_printf("%u %s", worker->node, id->str)))
            g_string_append_printf(id, "#%u", i);
        start_row(export, 0, LOG_WORKER, worker->node);
        put_text(export, COLUMN_WORKER, id->str);
        put_text(export, COLUMN_NAME, worker->name);
        end_row(export);
        g_ptr_array_add(export->worker_ids, g_string_free(id, FALSE));
    }
}

static void write_matrices(LogExport *export)
{
    const Run *run = export->run;
    for (const Matrix *matrix = run->matrices; matrix < run->matrices + run->n_matrices; matrix++) {
        start_row(export, 0, LOG_MATRIX, NONE);
        put_text(export, COLUMN_MATRIX, matrix->name);
        put_kinds(export, 1U << matrix->origin | (matrix->transposed ? LOG_GRID_TRANSPOSED : 0),
                  log_grid_kinds);
        end_row(export);
    }
    for (uint32_t i = 0; i < run->n_tiles; i++) {
        start_row(export, 0, LOG_TILE, NONE);
        put_tile(export, i);
        put_bytes(export, run->tiles[i].bytes);
        put_rank(export, run->tiles[i].owner);
        end_row(export);
    }
}

static void write_appendix(LogExport *export)
{
    const Run *run = export->run;
    for (uint32_t i = 0; i < run->n_states; i++) {
        const StateTotal *total = &run->states[i];
        start_row(export, run->end, LOG_TOTAL, NONE);
        put_text(export, COLUMN_KIND, total->category);
        put_text(export, COLUMN_NAME, total->name);
        put_number(export, COLUMN_VALUE, (int64_t)total->count);
        put_time(export, COLUMN_DURATION, total->duration);
        end_row(export);
    }
    for (uint32_t i = 0; i < run->n_findings; i++) {
        const Finding *finding = &run->findings[i];
        start_row(export, finding->start, LOG_FINDING, NONE);
        put_time(export, COLUMN_END, finding->end);
        put_text(export, COLUMN_KIND, finding->tool);
        put_text(export, COLUMN_NAME, finding->name);
        put_rank(export, finding->rank);
        put_time(export, COLUMN_DURATION, finding->duration);
        end_row(export);
    }
    for (const Violation *at = run->violations; at < run->violations + run->n_violations; at++) {
        start_row(export, at->time == NEVER ? run->end : at->time, LOG_VIOLATION, at->node);
        put_tile(export, at->tile);
        put_text(export, COLUMN_KIND, log_laws[at->law]);
        put_number(export, COLUMN_VALUE, (int64_t)at->count);
        end_row(export);
    }
    start_row(export, run->end, LOG_STOP, NONE);
    end_row(export);
}

/* A runtime marks a copy valid a little after its transfer ends, or never, so gains have rows of
 * their own. */
static void write_load(LogExport *export, const Transfer *transfer)
{
    const PayloadTile *payload = &export->run->payload[transfer->first_payload];
    uint32_t id = export->rows + 1;
    start_row(export, transfer->start, LOG_LOAD, transfer->to);
    put_tile(export, transfer->n_payload > 0 ? payload->tile : NONE);
    put_time(export, COLUMN_END, transfer->end);
    put_node(export, COLUMN_FROM, transfer->from);
    put_bytes(export, transfer->bytes);
    put_text(export, COLUMN_KIND, log_load_kinds[transfer->prefetch != 0]);
    put_text(export, COLUMN_GAIN, log_truth_values[FALSE]);
    if (transfer->n_payload > 1)
        put_number(export, COLUMN_VALUE, id);
    end_row(export);
    for (uint32_t i = 1; i < transfer->n_payload; i++) {
        start_row(export, transfer->start, LOG_CARRY, transfer->to);
        put_tile(export, payload[i].tile);
        put_number(export, COLUMN_VALUE, id);
        end_row(export);
    }
}

static void write_task(LogExport *export, uint32_t index)
{
    const Run *run = export->run;
    const Task *task = &run->tasks[index];
    start_row(export, task->start, LOG_TASK, task_node(run, task));
    put_time(export, COLUMN_END, task->end);
    put_text(export, COLUMN_KIND, task->unlisted_data ? LOG_UNLISTED : NULL);
    put_text(export, COLUMN_WORKER, export->worker_ids->pdata[task->worker]);
    put_number(export, COLUMN_TASK, index + 1);
    put_text(export, COLUMN_NAME, task->name);
    end_row_of(export, task);
    for (uint32_t i = task->first_operand; i < task->first_operand + task->n_operands; i++) {
        const Operand *operand = &run->operands[i];
        gboolean remote = operand->node != task_node(run, task);
        start_row(export, task->start, LOG_USE, operand->node);
        put_tile(export, operand->tile);
        put_kinds(export, operand->access | (remote ? LOG_USE_REMOTE : 0), log_accesses);
        put_number(export, COLUMN_TASK, index + 1);
        end_row(export);
    }
}

static void write_change(LogExport *export, Time time, LogEvent event, Copy copy)
{
    start_row(export, time, event, copy.node);
    put_tile(export, copy.tile);
    end_row(export);
}

static void write_event(LogExport *export, const Event *event)
{
    static const LogEvent changes[] = {
        [EVENT_HOME] = LOG_REGISTER,   [EVENT_GAIN] = LOG_GAIN,
        [EVENT_EVICT] = LOG_EVICT,     [EVENT_INVALIDATE] = LOG_INVALIDATE,
        [EVENT_RELEASE] = LOG_RELEASE, [EVENT_WRITE] = LOG_WRITE};
    const Run *run = export->run;
    const Event *next = event + 1;
    switch (event->kind) {
    case EVENT_REGISTER: /* the row of a home that follows at once says this too */
        if (next == run->events + run->n_events || next->kind != EVENT_HOME ||
            next->time != event->time || run->copies[next->index].tile != event->index)
            write_change(export, event->time, LOG_REGISTER, (Copy){event->index, NONE});
        break;
    case EVENT_UNREGISTER:
        write_change(export, event->time, LOG_UNREGISTER, (Copy){event->index, NONE});
        break;
    case EVENT_LOAD_START:
        write_load(export, &run->transfers[event->index]);
        break;
    case EVENT_TASK_START:
        write_task(export, event->index);
        break;
    case EVENT_LOAD_END:
    case EVENT_TASK_END:
        break;
    default:
        write_change(export, event->time, changes[event->kind], run->copies[event->index]);
    }
}

static void write_wait(LogExport *export, const Wait *wait)
{
    LogEvent event = wait->kind == WAIT_MAKING_ROOM ? LOG_MAKE_ROOM : LOG_WAIT;
    start_row(export, wait->start, event, export->run->workers[wait->worker].node);
    put_time(export, COLUMN_END, wait->end);
    put_text(export, COLUMN_KIND, event == LOG_WAIT ? log_wait_kinds[wait->kind] : NULL);
    put_text(export, COLUMN_WORKER, export->worker_ids->pdata[wait->worker]);
    end_row(export);
}

static int by_start(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const Wait *)a)->start, ((const Wait *)b)->start);
}

static void write_events(LogExport *export)
{
    const Run *run = export->run;
    g_autoptr(GArray) waits = g_array_new(FALSE, FALSE, sizeof(Wait));
    g_array_append_vals(waits, run->making_room, run->n_making_room);
    g_array_sort(g_array_append_vals(waits, run->waits, run->n_waits), by_start);
    for (uint32_t e = 0, w = 0; (e < run->n_events || w < waits->len) && !ferror(export->out);) {
        if (e == run->n_events ||
            (w < waits->len && g_array_index(waits, Wait, w).start < run->events[e].time))
            write_wait(export, &g_array_index(waits, Wait, w++));
        else
            write_event(export, &run->events[e++]);
    }
}

static void write_log(const Run *run, FILE *out)
{
    g_autoptr(GPtrArray) worker_ids = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) row = g_string_new(NULL);
    LogExport export = {
        .run = run, .out = out, .worker_ids = worker_ids, .row = row, .version = version_for(run)};
    write_preface(&export);
    write_nodes(&export);
    write_workers(&export);
    write_matrices(&export);
    write_events(&export);
    write_appendix(&export);
}

const Writer log_writer = {".csv", "the event log", write_log};
