#include "replay/analyses/activity.h"

#include "base/array.h"
#include "base/sort.h"
#include "replay/analyses/kernel_time.h"

const char *activity_name(Activity activity)
{
    static const char *const names[N_ACTIVITIES] = {"computing", "loading", "making room", "idle"};
    return names[activity];
}

/* Fills in `last_to_arrive`, and returns by task when that was: 0 if it reads nothing, and NEVER
 * where the trace cannot tell. A copy has arrived once its transfer has ended and it is valid. */
static Time *find_arrivals(const Run *run, Activities *activities)
{
    Time *ready = g_new0(Time, run->n_tasks + 1);
    g_autofree Time *arrived = g_new0(Time, run->n_copies + 1);
    for (const Event *event = run->events; event < run->events + run->n_events; event++) {
        if (event->kind == EVENT_GAIN) {
            arrived[event->index] = event->time;
        } else if (event->kind == EVENT_LOAD_END) {
            const Transfer *transfer = &run->transfers[event->index];
            for (uint32_t i = 0; i < transfer->n_payload; i++)
                arrived[run->payload[transfer->first_payload + i].copy] = event->time;
        } else if (event->kind == EVENT_TASK_START) {
            const Task *task = &run->tasks[event->index];
            activities->last_to_arrive[event->index] = NONE;
            if (task->unlisted_data || !activities->knows_arrivals)
                ready[event->index] = NEVER;
            for (uint32_t i = 0; i < task->n_operands; i++) {
                const Operand *operand = &run->operands[task->first_operand + i];
                if ((operand->access & ACCESS_READ) &&
                    arrived[operand->copy] > ready[event->index]) {
                    ready[event->index] = arrived[operand->copy];
                    activities->last_to_arrive[event->index] = operand->copy;
                }
            }
        }
    }
    return ready;
}

static int by_worker_and_start(gconstpointer left, gconstpointer right)
{
    const ActivitySpan *a = left, *b = right;
    return a->worker != b->worker ? COMPARE(a->worker, b->worker) : COMPARE(a->start, b->start);
}

/* The tasks, as spans by worker and then start. */
static GArray *list_tasks(const Run *run)
{
    GArray *tasks = g_array_sized_new(FALSE, FALSE, sizeof(ActivitySpan), run->n_tasks + 1);
    for (uint32_t i = 0; i < run->n_tasks; i++) {
        const Task *task = &run->tasks[i];
        ActivitySpan span = {task->start, task->end, task->worker, i, ACTIVITY_COMPUTING};
        g_array_append_val(tasks, span);
    }
    sort_by_key(tasks, offsetof(ActivitySpan, worker), run->n_workers);
    return tasks;
}

/* Adds a span for each further worker of a parallel task, and keeps the order. */
static void add_team_members(const Run *run, GArray *tasks)
{
    for (const TeamMember *at = run->team_members; at < run->team_members + run->n_team_members;
         at++) {
        ActivitySpan span = {at->start, run->tasks[at->task].end, at->worker, at->task,
                             ACTIVITY_COMPUTING};
        g_array_append_val(tasks, span);
    }
    sort_unless_sorted(tasks, by_worker_and_start);
}

/* Takes spans in order, and cuts the times of making room out of them. */
typedef struct {
    const Run *run;
    GArray *spans;
    const Time *computes_until; /* by task: see kernel_time.h */
    Time *overlap;              /* as in Activities */
    uint32_t next_room;         /* in the run's `making_room` */
    Time covered;               /* for the present worker, by the spans so far */
} SpanWriter;

static void append(SpanWriter *writer, ActivitySpan span)
{
    span.start = MAX(span.start, writer->covered);
    if (span.end <= span.start)
        return;
    g_array_append_val(writer->spans, span);
    writer->covered = span.end;
}

/* Also adds the making of room that starts before the span's end. */
static void add_span(SpanWriter *writer, ActivitySpan span)
{
    const Run *run = writer->run;
    for (; writer->next_room < run->n_making_room; writer->next_room++) {
        const Wait *room = &run->making_room[writer->next_room];
        if (room->worker != span.worker || room->start >= span.end)
            break;
        ActivitySpan before = span;
        before.end = room->start;
        if (span.activity == ACTIVITY_COMPUTING && room->end > span.start) {
            writer->overlap[span.worker] += MIN(room->end, span.end) - MAX(room->start, span.start);
            if (room->end <= writer->computes_until[span.task])
                continue;
            if (room->start >= span.start)
                before.end = MAX(room->start, writer->computes_until[span.task]);
        }
        append(writer, before);
        append(writer,
               (ActivitySpan){before.end, room->end, span.worker, NONE, ACTIVITY_MAKING_ROOM});
    }
    append(writer, span);
}

/* A wait is for the worker's next task. With none, as in a run that was killed, it never ended. */
static void add_wait(SpanWriter *writer, const Wait *wait, uint32_t task, const Time *ready)
{
    Time end = wait->kind == WAIT_DATA && task != NONE ? MIN(wait->end, ready[task]) : wait->end;
    if (wait->kind != WAIT_COLLECTIVE && end > wait->start)
        add_span(writer, (ActivitySpan){wait->start, end, wait->worker, task, ACTIVITY_LOADING});
}

static gpointer activities_new(const Run *run)
{
    Activities *activities = g_new0(Activities, 1);
    activities->knows_arrivals = (run->knows & KNOWS_OPERANDS) && (run->knows & KNOWS_TRANSFERS) &&
                                 (run->n_payload > 0 || run->n_transfers == 0);
    activities->last_to_arrive = g_new(uint32_t, run->n_tasks + 1);
    activities->overlap = g_new0(Time, run->n_workers + 1);
    g_autofree Time *ready = find_arrivals(run, activities);
    g_autoptr(GArray) listed = list_tasks(run);
    g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(ActivitySpan));
    g_autofree uint32_t *by_worker = g_new0(uint32_t, run->n_tasks + 1);
    for (uint32_t i = 0; i < run->n_tasks; i++)
        by_worker[i] = g_array_index(listed, ActivitySpan, i).task;
    g_autofree Time *computes_until = kernel_time_estimate(run, by_worker);
    add_team_members(run, listed);
    const ActivitySpan *tasks = (const ActivitySpan *)listed->data;
    SpanWriter writer = {run, spans, computes_until, activities->overlap, 0, 0};
    for (uint32_t worker = 0, t = 0, w = 0; worker < run->n_workers; worker++) {
        writer.covered = 0;
        for (;;) {
            const ActivitySpan *task =
                t < listed->len && tasks[t].worker == worker ? &tasks[t] : NULL;
            const Wait *wait =
                w < run->n_waits && run->waits[w].worker == worker ? &run->waits[w] : NULL;
            if (wait && (!task || wait->start < task->start))
                add_wait(&writer, &run->waits[w++], task ? task->task : NONE, ready);
            else if (task)
                add_span(&writer, tasks[t++]);
            else
                break;
        }
        /* An empty span after all others, for the making of room that is left. */
        add_span(&writer, (ActivitySpan){NEVER, NEVER, worker, NONE, ACTIVITY_IDLE});
    }
    activities->spans = array_steal(spans, &activities->n_spans);
    return activities;
}

static void activities_free(gpointer data)
{
    Activities *activities = data;
    g_free(activities->spans);
    g_free(activities->last_to_arrive);
    g_free(activities->overlap);
    g_free(activities);
}

const Activities *run_activities(const Run *run)
{
    return run_analysis(run, activities_new, activities_free);
}
