#include "replay/path/idle_causes.h"

#include "base/array.h"
#include "replay/path/path.h"

/* How far back one idle stretch is followed. Without a limit, many workers that wait for one long
 * chain of tasks would each walk through all of it. */
#define MOST_STEPS_BACK 64

/* Spans are added latest first within a stretch, and one that continues the last joins it. */
static void add_span(GArray *spans, IdleSpan span)
{
    IdleSpan *last = spans->len > 0 ? &g_array_index(spans, IdleSpan, spans->len - 1) : NULL;
    if (last && last->worker == span.worker && last->start == span.end &&
        last->cause == span.cause && last->awaited == span.awaited)
        last->start = span.start;
    else if (span.end > span.start)
        g_array_append_val(spans, span);
}

/* A span with no times yet, in which `worker` waits for that step. */
static IdleSpan waiting_for(const Run *run, uint32_t worker, const PathStep *step)
{
    IdleSpan span = {.worker = worker, .awaited = NONE, .cause = IDLE_UNEXPLAINED};
    if (step->kind == PATH_SUBMISSION) {
        span.cause = IDLE_FOR_SUBMISSION;
    } else if (step->kind == PATH_COMPUTING && step->worker != worker) {
        span.cause = IDLE_FOR_TASK;
        span.awaited = step->worker;
    } else if (step->kind == PATH_MESSAGE) {
        const Transfer *message = &run->transfers[step->transfer];
        uint32_t own = run->nodes[run->workers[worker].node].rank;
        span.cause = IDLE_FOR_MESSAGE;
        span.awaited = run->nodes[message->from].rank;
        if (span.awaited == own) /* its tile may not be overwritten until it has been sent */
            span.awaited = run->nodes[message->to].rank;
    }
    return span;
}

/* The worker waits for `awaited`, except while nothing is being done towards that: then the cause
 * is whatever holds that up, a late submission or nothing that the trace shows. */
static void explain_stretch(const Run *run, GArray *spans, uint32_t worker, Interval stretch,
                            PathStep awaited)
{
    IdleSpan direct = waiting_for(run, worker, &awaited);
    PathWalk walk = path_walk_new(run, stretch, awaited);
    PathStep step;
    for (unsigned n = 0; n < MOST_STEPS_BACK && path_walk_next(&walk, &step); n++) {
        /* A task that is submitted late may be so because the program waits for another. */
        if (direct.cause == IDLE_FOR_SUBMISSION && step.kind == PATH_COMPUTING)
            direct = waiting_for(run, worker, &step);
        IdleSpan span = direct;
        if (step.kind == PATH_SUBMISSION || step.kind == PATH_UNEXPLAINED)
            span = waiting_for(run, worker, &step);
        span.start = step.start;
        span.end = step.end;
        add_span(spans, span);
    }
    direct.start = walk.left.start;
    direct.end = walk.left.end;
    add_span(spans, direct);
}

/* `spans` are the `count` of that worker. After its last task it waits for the run's. */
static void explain_worker(const Run *run, GArray *idle, uint32_t worker, const ActivitySpan *spans,
                           uint32_t count)
{
    uint32_t next_task = NONE;
    Time until = run->window.end;
    for (uint32_t i = count + 1; i-- > 0;) {
        const ActivitySpan *before = i > 0 ? &spans[i - 1] : NULL;
        Interval stretch =
            interval_intersect(run->window, (Interval){before ? before->end : 0, until});
        if (interval_length(stretch) > 0)
            explain_stretch(run, idle, worker, stretch,
                            next_task == NONE ? path_step_of_task(run, run_path(run)->last_task)
                                              : path_step_before_ready(run, next_task));
        if (before)
            until = before->start;
        if (before && before->task != NONE)
            next_task = before->task;
    }
}

static gpointer idle_causes_new(const Run *run)
{
    const Activities *activities = run_activities(run);
    g_autoptr(GArray) idle = g_array_new(FALSE, FALSE, sizeof(IdleSpan));
    for (uint32_t worker = 0, first = 0, end = 0; worker < run->n_workers; worker++, first = end) {
        while (end < activities->n_spans && activities->spans[end].worker == worker)
            end++;
        explain_worker(run, idle, worker, &activities->spans[first], end - first);
    }
    IdleCauses *causes = g_new(IdleCauses, 1);
    causes->spans = array_steal(idle, &causes->n_spans);
    return causes;
}

static void idle_causes_free(gpointer causes)
{
    g_free(((IdleCauses *)causes)->spans);
    g_free(causes);
}

const IdleCauses *run_idle_causes(const Run *run)
{
    if (!path_is_known(run) || !run_knows(run, KNOWS_WAITS))
        return NULL;
    return run_analysis(run, idle_causes_new, idle_causes_free);
}

/* `places` tells where in `pairs` each is. */
static void add_pair(GArray *pairs, GHashTable *places, IdlePair pair)
{
    uint64_t key = map_key(pair.waiting, pair.awaited);
    if (map_get(places, key) != NONE) {
        g_array_index(pairs, IdlePair, map_get(places, key)).time += pair.time;
        return;
    }
    map_set(places, key, pairs->len);
    g_array_append_val(pairs, pair);
}

static int longest_first(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const IdlePair *)b)->time, ((const IdlePair *)a)->time);
}

IdleTotals *idle_totals_new(const Summary *summary)
{
    const Run *run = summary->run;
    const IdleCauses *causes = run_idle_causes(run);
    if (!causes)
        return NULL;
    IdleTotals totals = {.pairs = {g_array_new(FALSE, FALSE, sizeof(IdlePair)),
                                   g_array_new(FALSE, FALSE, sizeof(IdlePair))}};
    g_autoptr(GHashTable) of_workers = map_new(), of_ranks = map_new();
    for (const IdleSpan *span = causes->spans; span < causes->spans + causes->n_spans; span++) {
        const Node *node = &run->nodes[run->workers[span->worker].node];
        Time time = interval_length(
            interval_intersect(summary->window, (Interval){span->start, span->end}));
        if (time == 0 || !node_kind_does_work(node->kind, run->busy_kinds))
            continue;
        summary_add(&totals.times[span->cause], time);
        if (span->cause == IDLE_FOR_TASK)
            add_pair(totals.pairs[IDLE_FOR_TASK], of_workers,
                     (IdlePair){time, span->worker, span->awaited});
        else if (span->cause == IDLE_FOR_MESSAGE)
            add_pair(totals.pairs[IDLE_FOR_MESSAGE], of_ranks,
                     (IdlePair){time, node->rank, span->awaited});
    }
    g_array_sort(totals.pairs[IDLE_FOR_TASK], longest_first);
    g_array_sort(totals.pairs[IDLE_FOR_MESSAGE], longest_first);
    return g_memdup2(&totals, sizeof totals);
}

void idle_totals_free(IdleTotals *totals)
{
    g_array_unref(totals->pairs[IDLE_FOR_TASK]);
    g_array_unref(totals->pairs[IDLE_FOR_MESSAGE]);
    g_free(totals);
}
