#include "replay/analyses/activity_totals.h"

#include "replay/analyses/time_account.h"

/* A span of a counted worker, within the window. */
typedef struct {
    Interval interval;
    Time before[ACTIVITY_IDLE]; /* what that worker's earlier spans add up to */
    Activity activity;
} SummedSpan;

struct ActivityTotals {
    Interval window;
    GArray *spans; /* by worker, then start */
    GArray *ends;  /* guint: for each worker that has spans, the index past its last */
    uint32_t n_workers;
    gboolean estimated;
};

static gboolean any_evicts(const Run *run, const uint8_t *counted)
{
    for (const Event *event = run->events; event < run->events + run->n_events; event++)
        if (event->kind == EVENT_EVICT && counted[run->copies[event->index].node])
            return TRUE;
    return FALSE;
}

ActivityTotals *activity_totals_new(const Run *run, const uint8_t *counted)
{
    uint32_t n_workers = 0;
    for (uint32_t i = 0; i < run->n_workers; i++)
        n_workers += counted[run->workers[i].node];
    if (n_workers == 0 || !run_knows(run, KNOWS_TASKS | KNOWS_WAITS | KNOWS_TIMES))
        return NULL;

    ActivityTotals totals = {run->window, g_array_new(FALSE, FALSE, sizeof(SummedSpan)),
                             g_array_new(FALSE, FALSE, sizeof(guint)), n_workers, FALSE};
    const Activities *activities = run_activities(run);
    double computing = 0, loading = 0, overlap = 0;
    SummedSpan next = {0};
    for (const ActivitySpan *span = activities->spans, *end = span + activities->n_spans;
         span < end; span++) {
        if (!counted[run->workers[span->worker].node])
            continue;
        next.interval = interval_intersect(run->window, (Interval){span->start, span->end});
        next.activity = span->activity;
        g_array_append_val(totals.spans, next);
        next.before[span->activity] += interval_length(next.interval);
        if (span + 1 == end || span[1].worker != span->worker) {
            g_array_append_val(totals.ends, totals.spans->len);
            computing += (double)next.before[ACTIVITY_COMPUTING];
            loading += (double)next.before[ACTIVITY_LOADING];
            overlap += (double)activities->overlap[span->worker];
            next = (SummedSpan){0};
        }
    }
    totals.estimated = time_account_is_estimate(run, activities, any_evicts(run, counted),
                                                computing, loading, overlap);
    return g_memdup2(&totals, sizeof totals);
}

void activity_totals_free(ActivityTotals *totals)
{
    g_array_unref(totals->spans);
    g_array_unref(totals->ends);
    g_free(totals);
}

void activity_totals_until(const ActivityTotals *totals, Time time, double shares[N_ACTIVITIES])
{
    const SummedSpan *spans = (const SummedSpan *)totals->spans->data;
    time = MIN(time, totals->window.end);
    double all = (double)(time - totals->window.start) * totals->n_workers;
    for (Activity activity = 0; activity < N_ACTIVITIES; activity++)
        shares[activity] = activity == ACTIVITY_IDLE && all > 0;

    for (guint worker = 0, first = 0; all > 0 && worker < totals->ends->len;
         first = g_array_index(totals->ends, guint, worker++)) {
        guint low = first; /* ends past the worker's last span that has started */
        for (guint high = g_array_index(totals->ends, guint, worker); low < high;) {
            guint middle = low + (high - low) / 2;
            if (spans[middle].interval.start < time)
                low = middle + 1;
            else
                high = middle;
        }
        for (Activity activity = 0; low > first && activity < ACTIVITY_IDLE; activity++) {
            const SummedSpan *last = &spans[low - 1];
            Time spent =
                last->before[activity] + (activity == last->activity
                                              ? MIN(time, last->interval.end) - last->interval.start
                                              : 0);
            shares[activity] += (double)spent / all;
            shares[ACTIVITY_IDLE] -= (double)spent / all;
        }
    }
}

gboolean activity_totals_are_estimates(const ActivityTotals *totals)
{
    return totals->estimated;
}
