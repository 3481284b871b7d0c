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
    uint32_t dependencies; /* that have been written */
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
    if (task && task->iteration.number != NONE)
        put_number(export, COLUMN_ITERATION, task->iteration.number);
    if (task && task->iteration.inner != NONE)
        put_number(export, COLUMN_SUB_ITERATION, task->iteration.inner);
    if (task && task->iteration.repetition > 0)
        put_number(export, COLUMN_REPETITION, task->iteration.repetition);
    cell(export, LOG_COLUMNS - 1);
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

static void start_forecast_row(LogExport *export, LogForecastKind kind)
{
    start_row(export, 0, LOG_FORECAST, NONE);
    put_text(export, COLUMN_KIND, log_forecast_kinds[kind]);
}

static void write_simulation(LogExport *export)
{
    const Run *run = export->run;
    start_row(export, 0, LOG_SIMULATED, NONE);
    put_text(export, COLUMN_VALUE, run->simulation);
    end_row(export);
    if (run->no_forecast) {
        start_forecast_row(export, LOG_FORECAST_WITHHELD);
        put_text(export, COLUMN_VALUE, run->no_forecast);
        end_row(export);
    }
    if (!forecast_exists(run->forecast))
        return;
    for (LogForecastKind kind = LOG_FORECAST_LOW; kind <= LOG_FORECAST_HIGH; kind++) {
        start_forecast_row(export, kind);
        put_time(export, COLUMN_DURATION,
                 kind == LOG_FORECAST_LOW ? run->forecast.low : run->forecast.high);
        end_row(export);
    }
    start_forecast_row(export, LOG_FORECAST_ERROR);
    put_number(export, COLUMN_VALUE, llround(run->forecast.replay_error * LOG_ERROR_SCALE));
    end_row(export);
}

static void write_preface(LogExport *export)
{
    const Run *run = export->run;
    for (LogColumn column = 0; column < LOG_COLUMNS; column++)
        fprintf(export->out, "%s%c", log_columns[column], column + 1 < LOG_COLUMNS ? ',' : '\n');
    start_row(export, 0, LOG_VERSION_ROW, NONE);
    put_number(export, COLUMN_VALUE, LOG_VERSION);
    end_row(export);
    start_row(export, 0, LOG_START, NONE);
    end_row(export);
    start_row(export, 0, LOG_RECORDS, NONE);
    unsigned knows = run->knows & ~KNOWS_TIMES; /* which follows from the rows of a simulation */
    put_kinds(export, knows | (run->sizeless ? 0 : LOG_KNOWS_BYTES), log_knowledge);
    end_row(export);
    if (run->simulation)
        write_simulation(export);
    write_lines(export, LOG_WARNING, run->public_warnings);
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
    for (const Hint *hint = run->hints; hint < run->hints + run->n_hints; hint++) {
        start_row(export, hint->time, LOG_WONT_USE, NONE);
        put_tile(export, hint->handle);
        put_rank(export, hint->rank);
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
    if (run->cut != NEVER) {
        start_row(export, run->cut, LOG_CUT, NONE);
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

/* Those up to the task's own, in the run's order. Syncs are numbered after the tasks, so one rule
 * gives the id of either. */
static void write_dependencies(LogExport *export, uint32_t task)
{
    const Run *run = export->run;
    Time time = run->tasks[task].start;
    for (; export->dependencies < run->n_dependencies; export->dependencies++) {
        const Dependency *next = &run->dependencies[export->dependencies];
        gboolean of_sync = next->after >= run->n_tasks;
        if (!of_sync && next->after > task)
            return;
        if (of_sync && (next == run->dependencies || next[-1].after != next->after)) {
            start_row(export, time, LOG_SYNC, NONE);
            put_number(export, COLUMN_TASK, next->after + 1);
            end_row(export);
        }
        start_row(export, time, LOG_DEPEND, NONE);
        put_number(export, COLUMN_TASK, next->after + 1);
        put_number(export, COLUMN_VALUE, next->before + 1);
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

/* Other tasks end before all else of their instant, or take no time. */
static void write_late_end(LogExport *export, uint32_t index)
{
    const Task *task = &export->run->tasks[index];
    if (task->end_order == NONE || task->end == task->start)
        return;
    start_row(export, task->end, LOG_FINISH, NONE);
    put_number(export, COLUMN_TASK, index + 1);
    end_row(export);
}

static void write_life(LogExport *export, const Event *event, LogEvent kind)
{
    start_row(export, event->time, kind, NONE);
    put_tile(export, event->index);
    end_row(export);
}

static void write_change(LogExport *export, const Event *event, LogEvent kind)
{
    const Copy *copy = &export->run->copies[event->index];
    start_row(export, event->time, kind, copy->node);
    put_tile(export, copy->tile);
    if (event->requested)
        put_text(export, COLUMN_KIND, LOG_REQUESTED);
    else if (kind == LOG_GAIN && copy->mapped)
        put_text(export, COLUMN_KIND, LOG_MAPPED);
    end_row(export);
}

static void write_revision(LogExport *export, const Revision *revision)
{
    gboolean resizes = revision->kind == REVISION_SIZE;
    start_row(export, revision->time, resizes ? LOG_RESIZE : LOG_MIGRATE, NONE);
    put_tile(export, revision->tile);
    put_number(export, resizes ? COLUMN_BYTES : COLUMN_RANK, (int64_t)revision->value);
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
            write_life(export, event, LOG_REGISTER);
        break;
    case EVENT_UNREGISTER:
        write_life(export, event, LOG_UNREGISTER);
        break;
    case EVENT_LOAD_START:
        write_load(export, &run->transfers[event->index]);
        break;
    case EVENT_TASK_START:
        write_task(export, event->index);
        write_dependencies(export, event->index);
        break;
    case EVENT_RESIZE:
    case EVENT_MIGRATE:
        write_revision(export, &run->revisions[event->index]);
        break;
    case EVENT_TASK_END:
        write_late_end(export, event->index);
        break;
    case EVENT_LOAD_END:
        break;
    default:
        write_change(export, event, changes[event->kind]);
    }
}

/* A row about a worker or a task, which is none of the run's events. */
typedef struct {
    Interval interval;
    uint32_t worker; /* NONE in a row about a task alone */
    uint32_t detail; /* a wait's WaitKind, an allocation's node, or else the task */
    LogEvent event;
} SideRow;

static void write_side_row(LogExport *export, const SideRow *row)
{
    if (row->worker == NONE) {
        start_row(export, row->interval.start, row->event, NONE);
        put_number(export, COLUMN_TASK, row->detail + 1);
        end_row(export);
        return;
    }
    uint32_t own_node = export->run->workers[row->worker].node;
    uint32_t node = row->event == LOG_ALLOCATE ? row->detail : own_node;
    start_row(export, row->interval.start, row->event, node);
    if (row->event != LOG_JOIN)
        put_time(export, COLUMN_END, row->interval.end);
    if (node != own_node)
        put_node(export, COLUMN_FROM, own_node);
    if (row->event == LOG_WAIT)
        put_text(export, COLUMN_KIND, log_wait_kinds[row->detail]);
    put_text(export, COLUMN_WORKER, export->worker_ids->pdata[row->worker]);
    if (row->event == LOG_JOIN)
        put_number(export, COLUMN_TASK, row->detail + 1);
    end_row(export);
}

static int by_start(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const SideRow *)a)->interval.start, ((const SideRow *)b)->interval.start);
}

static void add_side_row(GArray *rows, LogEvent event, Interval interval, uint32_t worker,
                         uint32_t detail)
{
    g_array_append_vals(rows, &(SideRow){interval, worker, detail, event}, 1);
}

static GArray *list_side_rows(const Run *run)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(SideRow));
    for (const Wait *at = run->evicting; at < run->evicting + run->n_evicting; at++)
        add_side_row(rows, LOG_MAKE_ROOM, (Interval){at->start, at->end}, at->worker, 0);
    for (const Wait *at = run->waits; at < run->waits + run->n_waits; at++)
        add_side_row(rows, LOG_WAIT, (Interval){at->start, at->end}, at->worker, at->kind);
    for (const Allocation *at = run->allocations; at < run->allocations + run->n_allocations; at++)
        add_side_row(rows, LOG_ALLOCATE, (Interval){at->start, at->end}, at->worker, at->node);
    for (const TeamMember *at = run->team_members; at < run->team_members + run->n_team_members;
         at++)
        add_side_row(rows, LOG_JOIN, (Interval){at->start, at->start}, at->worker, at->task);
    for (uint32_t i = 0; i < run->n_tasks; i++) {
        const Task *task = &run->tasks[i];
        if (task->submitted != NEVER)
            add_side_row(rows, LOG_SUBMIT, (Interval){task->submitted, task->submitted}, NONE, i);
        if (task->ready != NEVER)
            add_side_row(rows, LOG_READY, (Interval){task->ready, task->ready}, NONE, i);
    }
    g_array_sort(rows, by_start);
    return rows;
}

static void write_events(LogExport *export)
{
    const Run *run = export->run;
    g_autoptr(GArray) list = list_side_rows(run);
    const SideRow *rows = (const SideRow *)list->data;
    for (uint32_t e = 0, r = 0; (e < run->n_events || r < list->len) && !ferror(export->out);) {
        if (e == run->n_events || (r < list->len && rows[r].interval.start < run->events[e].time))
            write_side_row(export, &rows[r++]);
        else
            write_event(export, &run->events[e++]);
    }
}

static void write_log(const Run *run, FILE *out)
{
    g_autoptr(GPtrArray) worker_ids = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) row = g_string_new(NULL);
    LogExport export = {.run = run, .out = out, .worker_ids = worker_ids, .row = row};
    write_preface(&export);
    write_nodes(&export);
    write_workers(&export);
    write_matrices(&export);
    write_events(&export);

    write_appendix(&export);
}

const Writer log_writer = {
    ".csv", "the event log",
    "\\Atime,event,node,matrix,x,y,end,from,bytes,kind,gain,worker,task,name,rank,value,"
    "duration,order.*\n0,version,",
    write_log};
