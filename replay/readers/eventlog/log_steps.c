#include "replay/readers/eventlog/log_steps.h"

#include "base/sort.h"

#define STEP(log, i) (&g_array_index((log)->steps, LogStep, i))
#define TASK(log, i) (&g_array_index((log)->tasks, LogTask, i))

typedef enum {
    TILE_ALIVE, /* from the start, unless the log registers it */
    TILE_UNBORN,
    TILE_DEAD,
} TileLife;

typedef struct {
    LogSteps *log;
    Trace *trace;
    uint8_t *lives;       /* TileLife */
    GHashTable *resident; /* the copies that are */
    uint64_t *sizes;      /* by tile: its bytes now, or NO_SIZE */
} StepChecker;

static int by_time(gconstpointer left, gconstpointer right)
{
    const LogStep *a = left, *b = right;
    return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->order, b->order);
}

/* Times are the log's own, so that a moment found in one can be looked up in the other, unless
 * they are too far from 0 for that. */
static void move_origin(LogSteps *log)
{
    Trace *trace = log->names->trace;
    const LogStep *first = NULL, *last = NULL;
    for (const LogStep *step = STEP(log, 0); step < STEP(log, log->steps->len); step++) {
        if (step->event == LOG_USE)
            continue;
        first = first ? first : step;
        last = last && last->end > step->end ? last : step;
    }
    if (!first || (first->time >= 0 && last->end <= LIMIT_TIME))
        return;
    if (last->end - first->time > LIMIT_TIME) {
        trace_fail(trace,
                   "line %u: is more than a year after line %u; check the times, and name their "
                   "unit in the header, as in time_ns",
                   last->line, first->line);
        return;
    }
    Time origin = first->time;
    trace_note(trace, "times are counted from the log's first event, at %s ms",
               format_exact_ms(origin).text);
    for (LogStep *step = STEP(log, 0); step < STEP(log, log->steps->len); step++) {
        step->time -= origin;
        step->end -= origin;
    }
}

static uint32_t node_index(const StepChecker *checker, uint32_t node)
{
    return node == NONE ? NONE : LOG_NAME(checker->log->names->nodes, node)->index;
}

static uint32_t tile_index(const StepChecker *checker, uint32_t tile)
{
    return tile == NONE ? NONE : LOG_TILE(checker->log->names, tile)->index;
}

static uint64_t copy_key(const StepChecker *checker, const LogStep *step)
{
    return map_key(step->tile, node_index(checker, step->node));
}

static gboolean is_loss(const LogStep *step)
{
    return step->event == LOG_EVICT || step->event == LOG_INVALIDATE || step->event == LOG_RELEASE;
}

static gboolean is_gain(const LogStep *step)
{
    return step->event == LOG_GAIN || step->gains ||
           (step->event == LOG_REGISTER && step->node != NONE);
}

typedef enum {
    POSSIBLE,
    RESIDENT_ALREADY, /* which does no harm */
    NOT_RESIDENT,
    TOO_EARLY,
    TOO_LATE,
} Verdict;

static Verdict judge(const StepChecker *checker, const LogStep *step)
{
    gboolean loss = is_loss(step), gain = is_gain(step);
    if (!loss && !gain && step->event != LOG_REGISTER && step->event != LOG_UNREGISTER &&
        step->event != LOG_WRITE)
        return POSSIBLE;
    if (checker->lives[step->tile] == TILE_DEAD)
        return TOO_LATE;
    if (checker->lives[step->tile] == TILE_UNBORN && step->event != LOG_REGISTER)
        return TOO_EARLY;
    gboolean resident = map_get(checker->resident, copy_key(checker, step)) != NONE;
    return loss && !resident ? NOT_RESIDENT : gain && resident ? RESIDENT_ALREADY : POSSIBLE;
}

static void report(const StepChecker *checker, const LogStep *step, Verdict verdict)
{
    const LogNames *names = checker->log->names;
    const LogTile *tile = LOG_TILE(names, step->tile);
    g_autofree char *name = g_strdup_printf(
        "%s:%d,%d", LOG_NAME(names->matrices, tile->matrix)->matrix.name, tile->x, tile->y);
    if (verdict == RESIDENT_ALREADY)
        trace_fault(checker->trace, checker->log->label, step->line,
                    "the tile is resident on that node already; an evict or invalidate row may be "
                    "missing, and reloads with it");
    else if (verdict == NOT_RESIDENT)
        trace_fail(checker->trace,
                   "line %u: cannot %s %s, which is not resident on %s at %s ms; load it first, or "
                   "register it there",
                   step->line, log_events[step->event], name,
                   trace_name(LOG_NAME(names->nodes, step->node)->text, -1),
                   format_exact_ms(step->time).text);
    else if (verdict == TOO_EARLY)
        trace_fail(checker->trace, "line %u: %s is not registered until later; check the times",
                   step->line, name);
    else
        trace_fail(checker->trace,
                   "line %u: %s has been unregistered; give a new tile another matrix name",
                   step->line, name);
}

/* A load with carry rows moves a whole, which stands for all its tiles. */
static uint32_t handle_of_load(const StepChecker *checker, const LogStep *step)
{
    const GArray *more = log_payload_tiles(checker->log->payload, step->line);
    if (!more)
        return tile_index(checker, step->tile);
    Trace *trace = checker->trace;
    uint32_t whole = trace_add_handle(trace, 0), first = trace->parts->len;
    if (step->tile != NONE)
        trace_add_part(trace, tile_index(checker, step->tile));
    for (guint i = 0; i < more->len; i++)
        trace_add_part(trace, tile_index(checker, g_array_index(more, uint32_t, i)));
    Handle *handle = TRACE_HANDLE(trace, whole);
    handle->no_tile = TRUE;
    handle->first_part = first;
    handle->n_parts = trace->parts->len - first;
    return whole;
}

static void add_transfer(StepChecker *checker, const LogStep *step)
{
    uint64_t bytes =
        step->bytes != NO_SIZE || step->tile == NONE ? step->bytes : checker->sizes[step->tile];
    if (bytes == NO_SIZE && !checker->trace->sizeless)
        trace_fault(
            checker->trace, checker->log->label, step->line,
            "the load has no size, unlike others, and counts as 0 bytes; fill in its bytes");
    trace_add_transfer(checker->trace, (Transfer){.start = step->time,
                                                  .end = step->end,
                                                  .bytes = bytes == NO_SIZE ? 0 : bytes,
                                                  .handle = handle_of_load(checker, step),
                                                  .from = node_index(checker, step->from),
                                                  .to = node_index(checker, step->node),
                                                  .prefetch = step->kind});
}

static void add_task(StepChecker *checker, const LogStep *step)
{
    LogTask *task = TASK(checker->log, step->task);
    task->index =
        trace_add_task(checker->trace, step->time, step->end,
                       LOG_NAME(checker->log->names->workers, step->worker)->index, task->name);
    TRACE_TASK(checker->trace, task->index)->flops = task->flops;
    TRACE_TASK(checker->trace, task->index)->iteration = task->iteration;
    TRACE_TASK(checker->trace, task->index)->unlisted_data = task->unlisted_data;
}

static void change_life(StepChecker *checker, const LogStep *step, TileLife life, ChangeKind kind)
{
    checker->lives[step->tile] = life;
    trace_add_change(checker->trace, step->time, kind, tile_index(checker, step->tile), NONE);
}

static void change_residency(StepChecker *checker, const LogStep *step)
{
    static const ChangeKind kinds[LOG_EVENTS] = {
        [LOG_LOAD] = CHANGE_GAIN,       [LOG_GAIN] = CHANGE_GAIN,
        [LOG_REGISTER] = CHANGE_HOME,   [LOG_EVICT] = CHANGE_EVICT,
        [LOG_RELEASE] = CHANGE_RELEASE, [LOG_INVALIDATE] = CHANGE_INVALIDATE};
    if (is_gain(step))
        map_set(checker->resident, copy_key(checker, step), 0);
    else
        map_take(checker->resident, copy_key(checker, step));
    ChangeKind kind = kinds[step->event];
    if (step->event == LOG_EVICT && step->kind)
        kind = CHANGE_EVICT_ON_REQUEST;
    else if (step->event == LOG_GAIN && step->kind)
        kind = CHANGE_MAP;
    trace_add_change(checker->trace, step->time, kind, tile_index(checker, step->tile),
                     node_index(checker, step->node));
}

/* Of a resize or migrate row. */
static void add_revision(const StepChecker *checker, const LogStep *step, RevisionKind kind)
{
    if (checker->lives[step->tile] == TILE_DEAD)
        trace_fault(checker->trace, checker->log->label, step->line,
                    "the tile has been unregistered by then; check the times");
    trace_add_revision(checker->trace, step->time, kind, tile_index(checker, step->tile),
                       step->bytes);
}

static void apply(StepChecker *checker, LogStep *step)
{
    const LogSteps *log = checker->log;
    Trace *trace = checker->trace;
    step->done = TRUE;
    switch (step->event) {
    case LOG_LOAD:
        add_transfer(checker, step);
        break;
    case LOG_REGISTER:
        change_life(checker, step, TILE_ALIVE, CHANGE_REGISTER);
        break;
    case LOG_UNREGISTER:
        change_life(checker, step, TILE_DEAD, CHANGE_UNREGISTER);
        break;
    case LOG_TASK:
        add_task(checker, step);
        break;
    case LOG_WRITE:
        trace_add_change(trace, step->time, CHANGE_WRITE, tile_index(checker, step->tile),
                         node_index(checker, step->node));
        break;
    case LOG_VIOLATION:
        trace_add_violation(
            trace, (TraceViolation){step->kind, node_index(checker, step->node), step->bytes,
                                    step->kind == LAW_LOAD_BOUNDS ? NEVER : step->time,
                                    tile_index(checker, step->tile)});
        break;
    case LOG_WAIT:
    case LOG_MAKE_ROOM:
        trace_add_wait(trace, step->time, step->end,
                       LOG_NAME(log->names->workers, step->worker)->index, step->kind);
        break;
    case LOG_ALLOCATE:
        trace_add_allocation(trace, (Allocation){step->time, step->end,
                                                 LOG_NAME(log->names->workers, step->worker)->index,
                                                 node_index(checker, step->from)});
        break;
    case LOG_RESIZE:
        checker->sizes[step->tile] = step->bytes;
        add_revision(checker, step, REVISION_SIZE);
        break;
    case LOG_MIGRATE:
        add_revision(checker, step, REVISION_OWNER);
        break;
    case LOG_WONT_USE:
        trace_add_hint(trace, (Hint){step->time, tile_index(checker, step->tile), step->bytes});
        break;
    case LOG_FINISH:
        step->order = trace->order++;
        break;
    case LOG_CUT:
        trace->cut = MIN(trace->cut, step->time);
        break;
    case LOG_STOP:
        trace->end = step->time;
        break;
    default:
        break;
    }
    if (is_gain(step) || is_loss(step))
        change_residency(checker, step);
}

/* Sorting or merging a log mixes the rows of one instant. So room is made before it is filled, and
 * a row that is impossible waits for the others. */
static void replay_instant(StepChecker *checker, LogStep *first, const LogStep *end)
{
    for (LogStep *step = first; step < end && !checker->log->ordered && end - first > 1; step++)
        if (is_loss(step) && judge(checker, step) == POSSIBLE)
            apply(checker, step);
    for (LogStep *step = first; step < end; step++)
        if (!step->done && judge(checker, step) == POSSIBLE)
            apply(checker, step);
    for (LogStep *step = first; step < end; step++) {
        if (step->done)
            continue;
        Verdict verdict = judge(checker, step);
        if (verdict != POSSIBLE)
            report(checker, step, verdict);
        apply(checker, step);
    }
}

static void add_operand(const StepChecker *checker, const LogStep *step, uint32_t task)
{
    uint32_t operand =
        trace_add_operand(checker->trace, task, tile_index(checker, step->tile), step->kind);
    if (step->kind & LOG_USE_REMOTE)
        TRACE_OPERAND(checker->trace, operand)->node = node_index(checker, step->node);
}

static void place_end(const StepChecker *checker, const LogStep *step, uint32_t task)
{
    Task *finished = TRACE_TASK(checker->trace, task);
    finished->end_order = step->order;
    if (finished->end != step->time)
        trace_fail(checker->trace, "line %u: the task ends at %s ms; give its finish row that time",
                   step->line, format_exact_ms(finished->end).text);
}

static void add_team_member(const StepChecker *checker, const LogStep *step, uint32_t task)
{
    const Task *joined = TRACE_TASK(checker->trace, task);
    if (step->time < joined->start || step->time > joined->end)
        trace_fail(checker->trace,
                   "line %u: the task runs from %s ms to %s ms; give its join row a time in that",
                   step->line, format_exact_ms(joined->start).text,
                   format_exact_ms(joined->end).text);
    trace_add_team_member(
        checker->trace, (TeamMember){step->time, task,
                                     LOG_NAME(checker->log->names->workers, step->worker)->index});
}

/* Of a submit or ready row. */
static void set_moment_before_start(const StepChecker *checker, const LogStep *step, uint32_t index)
{
    Task *task = TRACE_TASK(checker->trace, index);
    Time *moment = step->event == LOG_SUBMIT ? &task->submitted : &task->ready;
    if (step->time > task->start)
        trace_fail(checker->trace,
                   "line %u: the task starts at %s ms; give its %s row a time no later than that",
                   step->line, format_exact_ms(task->start).text, log_events[step->event]);
    *moment = MIN(*moment, step->time);
}

static gboolean names_task(const LogStep *step)
{
    return step->event == LOG_USE || step->event == LOG_JOIN || step->event == LOG_FINISH ||
           step->event == LOG_SUBMIT || step->event == LOG_READY;
}

/* These rows may stand before their task's own. */
static void apply_rows_of_tasks(const StepChecker *checker)
{
    const LogSteps *log = checker->log;
    for (const LogStep *step = STEP(log, 0);
         step < STEP(log, log->steps->len) && !checker->trace->error; step++) {
        if (!names_task(step))
            continue;
        const LogTask *task = TASK(log, step->task);
        if (task->line == 0 &&
            checker->trace->is_cut) /* its row may be among those that are lost */
            continue;
        if (task->line == 0 || task->is_sync)
            trace_fail(checker->trace, "line %u: no task row has this row's task; add one",
                       step->line);
        else if (step->event == LOG_USE)
            add_operand(checker, step, task->index);
        else if (step->event == LOG_FINISH)
            place_end(checker, step, task->index);
        else if (step->event == LOG_JOIN)
            add_team_member(checker, step, task->index);
        else
            set_moment_before_start(checker, step, task->index);
    }
}

static void add_dependencies(const LogSteps *log)
{
    Trace *trace = log->names->trace;
    for (guint i = 0; i < log->dependencies->len && !trace->error; i++) {
        const LogDependency *row = &g_array_index(log->dependencies, LogDependency, i);
        const LogTask *before = TASK(log, row->before), *after = TASK(log, row->after);
        if (before->line > 0 && after->line > 0)
            trace_add_dependency(trace, before->index, after->index);
        else if (!trace->is_cut)
            trace_fail(trace,
                       "line %u: no task row has this row's %s as its task; add one, or a sync row "
                       "if it never runs, and give each dependency a row of its own",
                       row->line, after->line == 0 ? "task" : "value");
    }
}

void log_steps_replay(LogSteps *log)
{
    log_payload_check(log->payload, log->names->trace);
    if (log->steps->len == 0)
        return;
    log->names->trace->task_order = log->ordered ? TASKS_AS_ADDED : TASKS_LAST_AS_ADDED;
    sort_unless_sorted(log->steps, by_time);
    move_origin(log);
    g_autofree uint8_t *lives = g_new0(uint8_t, log->names->tiles->len + 1);
    g_autoptr(GHashTable) resident = map_new();
    g_autofree uint64_t *sizes = g_new(uint64_t, log->names->tiles->len + 1);
    for (guint i = 0; i < log->names->tiles->len; i++)
        sizes[i] = LOG_TILE(log->names, i)->bytes;
    StepChecker checker = {log, log->names->trace, lives, resident, sizes};
    const LogStep *last = STEP(log, log->steps->len);
    for (const LogStep *step = STEP(log, 0); step < last; step++)
        if (step->event == LOG_REGISTER)
            lives[step->tile] = TILE_UNBORN;
    for (LogStep *first = STEP(log, 0), *end = first; first < last && !checker.trace->error;
         first = end) {
        while (end < last && end->time == first->time)
            end++;
        replay_instant(&checker, first, end);
    }
    apply_rows_of_tasks(&checker);
    add_dependencies(log);
}
