#include "replay/readers/eventlog/log_steps.h"

#include <string.h>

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
} Replay;

static int by_time(gconstpointer left, gconstpointer right)
{
    const LogStep *a = left, *b = right;
    return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->order, b->order);
}

static void sort_steps(LogSteps *log)
{
    for (guint i = 1; i < log->steps->len; i++)
        if (by_time(STEP(log, i - 1), STEP(log, i)) > 0) {
            g_array_sort(log->steps, by_time);
            return;
        }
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

static uint32_t node_index(const Replay *replay, uint32_t node)
{
    return node == NONE ? NONE : LOG_NAME(replay->log->names->nodes, node)->index;
}

static uint32_t tile_index(const Replay *replay, uint32_t tile)
{
    return tile == NONE ? NONE : LOG_TILE(replay->log->names, tile)->index;
}

static uint64_t copy_key(const Replay *replay, const LogStep *step)
{
    return (uint64_t)step->tile << 32 | node_index(replay, step->node);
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

static Verdict judge(const Replay *replay, const LogStep *step)
{
    gboolean loss = is_loss(step), gain = is_gain(step);
    if (!loss && !gain && step->event != LOG_REGISTER && step->event != LOG_UNREGISTER &&
        step->event != LOG_WRITE)
        return POSSIBLE;
    if (replay->lives[step->tile] == TILE_DEAD)
        return TOO_LATE;
    if (replay->lives[step->tile] == TILE_UNBORN && step->event != LOG_REGISTER)
        return TOO_EARLY;
    gboolean resident = map_get(replay->resident, copy_key(replay, step)) != NONE;
    return loss && !resident ? NOT_RESIDENT : gain && resident ? RESIDENT_ALREADY : POSSIBLE;
}

static void report(const Replay *replay, const LogStep *step, Verdict verdict)
{
    const LogNames *names = replay->log->names;
    const LogTile *tile = LOG_TILE(names, step->tile);
    g_autofree char *name = g_strdup_printf(
        "%s:%d,%d", LOG_NAME(names->matrices, tile->matrix)->matrix.name, tile->x, tile->y);
    if (verdict == RESIDENT_ALREADY)
        trace_fault(replay->trace, replay->log->label, step->line,
                    "the tile is resident on that node already; an evict or invalidate row may be "
                    "missing, and reloads with it");
    else if (verdict == NOT_RESIDENT)
        trace_fail(replay->trace,
                   "line %u: cannot %s %s, which is not resident on %s at %s ms; load it first, or "
                   "register it there",
                   step->line, log_events[step->event], name,
                   trace_name(LOG_NAME(names->nodes, step->node)->text, -1),
                   format_exact_ms(step->time).text);
    else if (verdict == TOO_EARLY)
        trace_fail(replay->trace, "line %u: %s is not registered until later; check the times",
                   step->line, name);
    else
        trace_fail(replay->trace,
                   "line %u: %s has been unregistered; give a new tile another matrix name",
                   step->line, name);
}

/* A load with carry rows moves a whole, which stands for all its tiles. */
static uint32_t handle_of_load(const Replay *replay, const LogStep *step)
{
    const GArray *more = log_cargo_tiles(replay->log->cargo, step->line);
    if (!more)
        return tile_index(replay, step->tile);
    Trace *trace = replay->trace;
    uint32_t whole = trace_add_handle(trace, 0), first = trace->parts->len;
    if (step->tile != NONE)
        trace_add_part(trace, tile_index(replay, step->tile));
    for (guint i = 0; i < more->len; i++)
        trace_add_part(trace, tile_index(replay, g_array_index(more, uint32_t, i)));
    Handle *handle = TRACE_HANDLE(trace, whole);
    handle->no_tile = TRUE;
    handle->first_part = first;
    handle->n_parts = trace->parts->len - first;
    return whole;
}

static void add_transfer(Replay *replay, const LogStep *step)
{
    uint64_t bytes = step->bytes != NO_SIZE || step->tile == NONE
                         ? step->bytes
                         : LOG_TILE(replay->log->names, step->tile)->bytes;
    if (bytes == NO_SIZE && !replay->trace->sizeless)
        trace_fault(
            replay->trace, replay->log->label, step->line,
            "the load has no size, unlike others, and counts as 0 bytes; fill in its bytes");
    trace_add_transfer(replay->trace, (Transfer){.start = step->time,
                                                 .end = step->end,
                                                 .bytes = bytes == NO_SIZE ? 0 : bytes,
                                                 .handle = handle_of_load(replay, step),
                                                 .from = node_index(replay, step->from),
                                                 .to = node_index(replay, step->node),
                                                 .prefetch = step->kind});
}

static void change_life(Replay *replay, const LogStep *step, TileLife life, ChangeKind kind)
{
    replay->lives[step->tile] = life;
    trace_add_change(replay->trace, step->time, kind, tile_index(replay, step->tile), NONE);
}

static void change_residency(Replay *replay, const LogStep *step)
{
    static const ChangeKind kinds[LOG_EVENTS] = {
        [LOG_LOAD] = CHANGE_GAIN,       [LOG_GAIN] = CHANGE_GAIN,
        [LOG_REGISTER] = CHANGE_HOME,   [LOG_EVICT] = CHANGE_EVICT,
        [LOG_RELEASE] = CHANGE_RELEASE, [LOG_INVALIDATE] = CHANGE_INVALIDATE};
    if (is_gain(step))
        map_set(replay->resident, copy_key(replay, step), 0);
    else
        map_take(replay->resident, copy_key(replay, step));
    trace_add_change(replay->trace, step->time, kinds[step->event], tile_index(replay, step->tile),
                     node_index(replay, step->node));
}

static void apply(Replay *replay, LogStep *step)
{
    const LogSteps *log = replay->log;
    Trace *trace = replay->trace;
    step->done = TRUE;
    switch (step->event) {
    case LOG_LOAD:
        add_transfer(replay, step);
        break;
    case LOG_REGISTER:
        change_life(replay, step, TILE_ALIVE, CHANGE_REGISTER);
        break;
    case LOG_UNREGISTER:
        change_life(replay, step, TILE_DEAD, CHANGE_UNREGISTER);
        break;
    case LOG_TASK:
        TASK(log, step->task)->index = trace_add_task(
            trace, step->time, step->end, LOG_NAME(log->names->workers, step->worker)->index,
            TASK(log, step->task)->name);
        TRACE_TASK(trace, TASK(log, step->task)->index)->unlisted_data =
            TASK(log, step->task)->unlisted_data;
        break;
    case LOG_WRITE:
        trace_add_change(trace, step->time, CHANGE_WRITE, tile_index(replay, step->tile),
                         node_index(replay, step->node));
        break;
    case LOG_VIOLATION:
        violations_add(trace->violations,
                       (Violation){step->kind, node_index(replay, step->node), step->bytes,
                                   step->kind == LAW_LOAD_BOUNDS ? NEVER : step->time,
                                   tile_index(replay, step->tile)});
        break;
    case LOG_WAIT:
        trace_add_wait(trace, step->time, step->end,
                       LOG_NAME(log->names->workers, step->worker)->index, step->kind);
        break;
    case LOG_STOP:
        trace->end = step->time;
        break;
    default:
        break;
    }
    if (is_gain(step) || is_loss(step))
        change_residency(replay, step);
}

/* Sorting or merging a log mixes the rows of one instant. So room is made before it is filled, and
 * a row that is impossible waits for the others. */
static void replay_instant(Replay *replay, LogStep *first, const LogStep *end)
{
    for (LogStep *step = first; step < end && !replay->log->ordered && end - first > 1; step++)
        if (is_loss(step) && judge(replay, step) == POSSIBLE)
            apply(replay, step);
    for (LogStep *step = first; step < end; step++)
        if (!step->done && judge(replay, step) == POSSIBLE)
            apply(replay, step);
    for (LogStep *step = first; step < end; step++) {
        if (step->done)
            continue;
        Verdict verdict = judge(replay, step);
        if (verdict != POSSIBLE)
            report(replay, step, verdict);
        apply(replay, step);
    }
}

static void add_operands(const Replay *replay)
{
    const LogSteps *log = replay->log;
    for (const LogStep *step = STEP(log, 0); step < STEP(log, log->steps->len); step++) {
        if (step->event != LOG_USE)
            continue;
        if (TASK(log, step->task)->line == 0) {
            trace_fail(replay->trace, "line %u: no task row has this row's task; add one",
                       step->line);
            return;
        }
        uint32_t operand = trace_add_operand(replay->trace, TASK(log, step->task)->index,
                                             tile_index(replay, step->tile), step->kind);
        if (step->kind & LOG_USE_REMOTE)
            TRACE_OPERAND(replay->trace, operand)->node = node_index(replay, step->node);
    }
}

void log_steps_replay(LogSteps *log)
{
    log_cargo_check(log->cargo, log->names->trace);
    if (log->steps->len == 0)
        return;
    sort_steps(log);
    move_origin(log);
    g_autofree uint8_t *lives = g_new0(uint8_t, log->names->tiles->len + 1);
    g_autoptr(GHashTable) resident = map_new();
    Replay replay = {log, log->names->trace, lives, resident};
    const LogStep *last = STEP(log, log->steps->len);
    for (const LogStep *step = STEP(log, 0); step < last; step++)
        if (step->event == LOG_REGISTER)
            lives[step->tile] = TILE_UNBORN;
    for (LogStep *first = STEP(log, 0), *end = first; first < last && !replay.trace->error;
         first = end) {
        while (end < last && end->time == first->time)
            end++;
        replay_instant(&replay, first, end);
    }
    add_operands(&replay);
}
