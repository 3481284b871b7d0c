/* tilereel's own CSV event log: what each row means. docs/event-log.md is the definition. */
#include "replay/readers/eventlog/log_declarations.h"
#include "replay/readers/reader.h"

#include <inttypes.h>
#include <math.h>

static unsigned kind_of(Log *log, const char *const *kinds)
{
    return row_has(log, COLUMN_KIND) ? csv_reader_word(log->csv, COLUMN_KIND, kinds) : 0;
}

/* A task with no `task` cell is one that no other row can name. */
static uint32_t task_named(Log *log, const char *text)
{
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(log->task_numbers, text)) - 1;
    if (number != NONE)
        return number;
    number = g_array_append_vals(log->timed.tasks, &(LogTask){0}, 1)->len - 1;
    if (*text)
        g_hash_table_insert(log->task_numbers, g_strdup(text), GUINT_TO_POINTER(number + 1));
    return number;
}

static void add_step(Log *log, LogStep step)
{
    if (log->timed.steps->len >= LIMIT_EVENTS / 4)
        csv_reader_fail(log->csv, "is past the limit of %s events",
                        format_count(LIMIT_EVENTS / 4).text);
    g_array_append_val(log->timed.steps, step);
}

static void on_carry(Log *log)
{
    uint32_t tile = row_tile(log);
    log_payload_add_tile(log->timed.payload, csv_reader_text(log->csv, COLUMN_VALUE),
                         log->csv->line, tile);
}

static void on_load(Log *log)
{
    LogStep step = row_interval(log);
    gboolean gains =
        !row_has(log, COLUMN_GAIN) || csv_reader_word(log->csv, COLUMN_GAIN, log_truth_values);
    step.node = row_node(log, COLUMN_NODE);
    step.from = row_has(log, COLUMN_FROM) ? row_node(log, COLUMN_FROM) : NONE;
    if (row_names_tile(log) || (step.from == NONE && gains))
        step.tile = row_tile(log);
    step.bytes = row_bytes(log);
    step.kind = kind_of(log, log_load_kinds);
    gains = gains && step.tile != NONE;
    if (row_has(log, COLUMN_VALUE))
        log_payload_add_load(log->timed.payload, csv_reader_text(log->csv, COLUMN_VALUE), step.line,
                             gains);
    step.gains = gains && step.end == step.time;
    log->shows |= KNOWS_TRANSFERS | (gains ? KNOWS_RESIDENCY : 0);
    add_step(log, step);
    if (gains && !step.gains) {
        step.event = LOG_GAIN;
        step.time = step.end;
        add_step(log, step);
    }
}

static void on_change(Log *log)
{
    LogStep step = row_instant(log);
    if (log->event == LOG_REGISTER ? row_has(log, COLUMN_NODE) : log->event != LOG_UNREGISTER) {
        step.node = row_node(log, COLUMN_NODE);
        log->shows |= KNOWS_RESIDENCY;
    }
    step.tile = row_tile(log);
    const char *kind = log->csv->cells[COLUMN_KIND];
    step.kind = (log->event == LOG_EVICT && !g_ascii_strcasecmp(kind, LOG_REQUESTED)) ||
                (log->event == LOG_GAIN && !g_ascii_strcasecmp(kind, LOG_MAPPED));
    add_step(log, step);
}

static void on_resize(Log *log)
{
    LogStep step = row_instant(log);
    step.tile = row_tile_unsized(log);
    step.bytes = csv_reader_bytes(log->csv, COLUMN_BYTES);
    log->shows |= LOG_KNOWS_BYTES;
    add_step(log, step);
}

static void on_migrate(Log *log)
{
    LogStep step = row_instant(log);
    step.tile = row_tile(log);
    step.bytes = csv_reader_integer(log->csv, COLUMN_RANK, 0, LIMIT_NODES - 1);
    add_step(log, step);
}

static void on_wont_use(Log *log)
{
    LogStep step = row_instant(log);
    step.tile = row_tile(log);
    step.bytes = row_has(log, COLUMN_RANK)
                     ? csv_reader_integer(log->csv, COLUMN_RANK, 0, LIMIT_NODES - 1)
                     : 0;
    add_step(log, step);
}

static void on_write(Log *log)
{
    LogStep step = row_instant(log);
    step.node = row_node(log, COLUMN_NODE);
    step.tile = row_tile(log);
    add_step(log, step);
}

static void on_violation(Log *log)
{
    LogStep step = row_instant(log);
    step.node = row_node(log, COLUMN_NODE);
    step.tile = row_names_tile(log) ? row_tile(log) : NONE;
    step.kind = csv_reader_word(log->csv, COLUMN_KIND, log_laws);
    step.bytes = csv_reader_integer(log->csv, COLUMN_VALUE, 1, LIMIT_EVENTS);
    add_step(log, step);
}

static void add_use(Log *log, uint32_t task, Time time)
{
    LogStep step = row_step_at(log, time);
    step.event = LOG_USE;
    step.task = task;
    step.tile = row_tile(log);
    step.kind = row_has(log, COLUMN_KIND)
                    ? csv_reader_word_bits(log->csv, COLUMN_KIND, log_accesses)
                    : ACCESS_READ;
    if (step.kind & LOG_USE_REMOTE)
        step.node = row_node(log, COLUMN_NODE);
    log->shows |= KNOWS_OPERANDS;
    add_step(log, step);
}

/* Earlier versions passed over these columns, whatever they held, so they stop no log. */
static uint64_t optional_count(Log *log, LogColumn column, uint64_t most, uint64_t otherwise,
                               const char *fault)
{
    uint64_t count = 0;
    if (row_has(log, column) && csv_reader_try_count(log->csv, column, &count) && count <= most)
        return count;
    if (row_has(log, column))
        trace_fault(log->trace, log->timed.label, log->csv->line, fault);
    return otherwise;
}

static Iteration iteration_of(Log *log)
{
    Iteration iteration = NO_ITERATION;
    iteration.number =
        (uint32_t)optional_count(log, COLUMN_ITERATION, LIMIT_ITERATION, NONE,
                                 "iteration is not a whole number from 0 on, and is passed over");
    if (iteration.number == NONE)
        return iteration;
    iteration.inner = (uint32_t)optional_count(
        log, COLUMN_SUB_ITERATION, LIMIT_ITERATION, NONE,
        "sub_iteration is not a whole number from 0 on, and is passed over");
    iteration.repetition =
        (uint32_t)optional_count(log, COLUMN_REPETITION, LIMIT_ITERATION, 0,
                                 "repetition is not a whole number from 0 on, and is passed over");
    return iteration;
}

/* Marks the present row as the one that defines the task. */
static LogTask *define_task(Log *log, uint32_t number)
{
    LogTask *task = &g_array_index(log->timed.tasks, LogTask, number);
    if (task->line > 0)
        csv_reader_fail(
            log->csv,
            "line %u has the same task; give each task its own, and put its kernel in the "
            "column \"name\"",
            task->line);
    task->line = log->csv->line;
    return task;
}

static void on_task(Log *log)
{
    LogStep step = row_interval(log);
    step.worker = row_worker(log);
    step.task = task_named(log, csv_unguard(log->csv->cells[COLUMN_TASK]));
    LogTask *task = define_task(log, step.task);
    task->name = row_has(log, COLUMN_NAME) ? row_name(log, COLUMN_NAME) : NULL;
    task->flops =
        optional_count(log, COLUMN_FLOPS, UINT64_MAX, 0,
                       "flops is not a number such as 1769472000 or 1.77e9, and is passed over");
    task->iteration = iteration_of(log);
    log->shows |= KNOWS_TASKS;
    add_step(log, step);
    if (row_names_tile(log))
        add_use(log, step.task, step.time);
    else
        task->unlisted_data = !g_ascii_strcasecmp(log->csv->cells[COLUMN_KIND], LOG_UNLISTED);
}

static void on_use(Log *log)
{
    add_use(log, task_named(log, csv_reader_text(log->csv, COLUMN_TASK)),
            row_has(log, COLUMN_TIME) ? csv_reader_time(log->csv, COLUMN_TIME) : 0);
}

static void on_sync(Log *log)
{
    LogTask *sync = define_task(log, task_named(log, csv_reader_text(log->csv, COLUMN_TASK)));
    sync->is_sync = TRUE;
    sync->index = trace_add_sync(log->trace);
}

static void on_depend(Log *log)
{
    LogDependency dependency = {.line = log->csv->line};
    dependency.after = task_named(log, csv_reader_text(log->csv, COLUMN_TASK));
    dependency.before = task_named(log, csv_reader_text(log->csv, COLUMN_VALUE));
    if (log->timed.dependencies->len >= LIMIT_DEPENDENCIES)
        csv_reader_fail(log->csv, "is past the limit of %s dependencies",
                        format_count(LIMIT_DEPENDENCIES).text);
    g_array_append_val(log->timed.dependencies, dependency);
}

static void on_wait(Log *log)
{
    if (!row_has(log, COLUMN_DURATION))
        csv_reader_text(log->csv, COLUMN_END);
    LogStep step = row_interval(log);
    step.worker = row_worker(log);
    step.kind = log->event == LOG_WAIT ? kind_of(log, log_wait_kinds) : WAIT_MAKING_ROOM;
    log->shows |= log->event == LOG_WAIT ? KNOWS_WAITS : KNOWS_MAKING_ROOM;
    add_step(log, step);
}

static void on_moment_of_task(Log *log)
{
    LogStep step = row_instant(log);
    if (log->event == LOG_JOIN)
        step.worker = row_worker(log);
    step.task = task_named(log, csv_reader_text(log->csv, COLUMN_TASK));
    add_step(log, step);
}

/* `from` is where the worker is, if not on the node of the buffer. */
static void on_allocate(Log *log)
{
    if (!row_has(log, COLUMN_DURATION))
        csv_reader_text(log->csv, COLUMN_END);
    LogStep step = row_interval(log);
    step.from = row_node(log, COLUMN_NODE);
    step.worker =
        row_worker_on(log, row_has(log, COLUMN_FROM) ? row_node(log, COLUMN_FROM) : step.from);
    log->shows |= KNOWS_MAKING_ROOM;
    add_step(log, step);
}

static void on_start_or_stop(Log *log)
{
    add_step(log, row_instant(log));
}

static void (*const handlers[LOG_EVENTS])(Log *log) = {
    [LOG_LOAD] = on_load,
    [LOG_EVICT] = on_change,
    [LOG_GAIN] = on_change,
    [LOG_INVALIDATE] = on_change,
    [LOG_REGISTER] = on_change,
    [LOG_RELEASE] = on_change,
    [LOG_UNREGISTER] = on_change,
    [LOG_TASK] = on_task,
    [LOG_USE] = on_use,
    [LOG_WAIT] = on_wait,
    [LOG_START] = on_start_or_stop,
    [LOG_STOP] = on_start_or_stop,
    [LOG_WRITE] = on_write,
    [LOG_CARRY] = on_carry,
    [LOG_VIOLATION] = on_violation,
    [LOG_MAKE_ROOM] = on_wait,
    [LOG_RESIZE] = on_resize,
    [LOG_MIGRATE] = on_migrate,
    [LOG_ALLOCATE] = on_allocate,
    [LOG_JOIN] = on_moment_of_task,
    [LOG_FINISH] = on_moment_of_task,
    [LOG_CUT] = on_start_or_stop,
    [LOG_SUBMIT] = on_moment_of_task,
    [LOG_READY] = on_moment_of_task,
    [LOG_DEPEND] = on_depend,
    [LOG_SYNC] = on_sync,
    [LOG_WONT_USE] = on_wont_use,
};

/* Whatever else seemed wrong with such a log may be right in its own version. */
static void refuse_later_version(CsvReader *csv)
{
    if (g_ascii_strcasecmp(csv->cells[COLUMN_EVENT], log_events[LOG_VERSION_ROW]) != 0)
        return;
    uint64_t version = g_ascii_strtoull(csv->cells[COLUMN_VALUE], NULL, 10);
    if (version <= LOG_VERSION)
        return;
    g_clear_error(&csv->error);
    csv_reader_fail(csv,
                    "the log is of version %" PRIu64 ", and this tilereel reads up to version %d; "
                    "install a newer tilereel",
                    version, LOG_VERSION);
}

static void on_row(CsvReader *csv, void *data)
{
    Log *log = data;
    refuse_later_version(csv);
    if (csv->error || log->trace->error)
        return;
    log->csv = csv;
    log->event = csv_reader_word(csv, COLUMN_EVENT, log_events);
    log->counts[log->event]++;
    log->order = csv->line;
    if (row_has(log, COLUMN_ORDER)) {
        log->order = csv_reader_integer(csv, COLUMN_ORDER, 0, NONE - 1);
        log->timed.ordered = TRUE;
    }
    if (handlers[log->event])
        handlers[log->event](log);
    else
        log_read_declaration(log);
}

/* The whole number that the text is, or NONE. */
static uint32_t as_whole_number(const char *text)
{
    double number = 0;
    const char *unit = NULL;
    gboolean is_number = parse_quantity(text, &number, &unit) && !*unit;
    return is_number && number >= 0 && number < NONE && number == floor(number) ? (uint32_t)number
                                                                                : NONE;
}

/* pandas and R write a column of numbers as 3.0 or 1e+05, and leave one that also holds text as it
 * was. So a depend row's `value` that names no task stands for the task of the same number. */
static void match_numbered_tasks(Log *log)
{
    g_autoptr(GHashTable) defined = map_new(), undefined = map_new();
    GHashTableIter each;
    gpointer text = NULL, entry = NULL;
    g_hash_table_iter_init(&each, log->task_numbers);
    while (log->timed.dependencies->len > 0 && g_hash_table_iter_next(&each, &text, &entry)) {
        uint32_t task = GPOINTER_TO_UINT(entry) - 1, number = as_whole_number(text);
        if (number != NONE && g_array_index(log->timed.tasks, LogTask, task).line > 0)
            map_set(defined, number, task);
        else if (number != NONE)
            map_set(undefined, task, number);
    }
    for (guint i = 0; i < log->timed.dependencies->len; i++) {
        LogDependency *row = &g_array_index(log->timed.dependencies, LogDependency, i);
        uint32_t same = map_get(defined, map_get(undefined, row->before));
        if (same != NONE)
            row->before = same;
    }
}

/* A log that says what it records has chosen what to leave out, and needs no advice. */
static void settle_knowledge(Log *log)
{
    static const struct {
        unsigned bit;
        const char *unknowns, *cure;
    } needs[] = {
        {KNOWS_TRANSFERS, "loads", "load rows"},
        {LOG_KNOWS_BYTES, "sizes", "a bytes column"},
        {KNOWS_OPERANDS, "optimal loads", "task rows that name their tiles"},
    };
    gboolean stated = log->counts[LOG_RECORDS] > 0;
    unsigned knows = log->records | log->shows;
    log->trace->knows = knows & ~LOG_KNOWS_BYTES;
    log->trace->sizeless = !(knows & LOG_KNOWS_BYTES);
    g_autoptr(GString) unknowns = g_string_new(NULL);
    g_autoptr(GString) cures = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(needs) && !stated; i++) {
        if (knows & needs[i].bit || (needs[i].bit == KNOWS_OPERANDS && !log->names->tiles->len))
            continue;
        g_string_append_printf(unknowns, "%s%s", unknowns->len ? " and " : "", needs[i].unknowns);
        g_string_append_printf(cures, "%s%s", cures->len ? ", and " : "", needs[i].cure);
    }
    if (unknowns->len > 0)
        trace_warn(log->trace, "%s are unknown, as the log does not record them; add %s",
                   unknowns->str, cures->str);
}

static gboolean read_log(const Reading *reading, Trace *trace, GError **error)
{
    if (reading->sources->len > 1)
        return reader_refuse_several(reading->sources, error);
    Source *source = reading->sources->pdata[0];
    g_autoptr(LogNames) names = log_names_new(trace);
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(LogStep));
    g_autoptr(GArray) tasks = g_array_new(FALSE, FALSE, sizeof(LogTask));
    g_autoptr(GArray) dependencies = g_array_new(FALSE, FALSE, sizeof(LogDependency));
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(LogPayload) payload = log_payload_new();
    trace->may_omit_homes = TRUE;
    Log log = {.timed = {source->label, names, steps, tasks, dependencies, payload, FALSE},
               .names = names,
               .trace = trace,
               .task_numbers = numbers};
    if (!csv_reader_read(source, trace, on_row, &log, error))
        return FALSE;
    if (names->nodes.names->len == 0 && log.counts[LOG_RECORDS] == 0)
        return fail(error,
                    "%s: has a header, but no event on any node; add rows such as "
                    "0,load,gpu0,A,0,0",
                    source->label);
    if (log.counts[LOG_START] > log.counts[LOG_STOP])
        trace_cut(trace, source->label,
                  "it has a start row and no stop row, so the run was "
                  "killed or the file cut; the figures stop with its last row");
    settle_knowledge(&log);
    match_numbered_tasks(&log);
    if (!trace->error)
        log_names_place(names);
    if (!trace->error)
        log_steps_replay(&log.timed);
    return TRUE;
}

const Reader log_reader = {.name = "CSV event log",
                           .files = "a CSV event log",
                           .probe = csv_reader_probe,
                           .read = read_log};
