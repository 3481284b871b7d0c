#include "replay/analyses/activity_totals.h"

#include "replay/analyses/time_account.h"

#include <string.h>

#define SPANS_A_STRETCH 32

/* Some spans in a row of one counted worker. */
typedef struct {
    const ActivitySpan *first, *end;
    Time before[ACTIVITY_IDLE]; /* what that worker's earlier spans add up to, within the window */
} SpanStretch;

struct ActivityTotals {
    Interval window;
    GArray *stretches; /* by worker, then start */
    GArray *ends;      /* guint: for each worker that has spans, the index past its last stretch */
    uint32_t n_workers;
    gboolean estimated;
};

/* What the stretch's worker has spent within `window`, up to the end of the stretch. */
static void add_up(const SpanStretch *stretch, Interval window, Time spent[ACTIVITY_IDLE])
{
    memcpy(spent, stretch->before, sizeof stretch->before);
    for (const ActivitySpan *span = stretch->first; span < stretch->end; span++)
        spent[span->activity] +=
            interval_length(interval_intersect(window, (Interval){span->start, span->end}));
}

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

    ActivityTotals totals = {run->window, g_array_new(FALSE, FALSE, sizeof(SpanStretch)),
                             g_array_new(FALSE, FALSE, sizeof(guint)), n_workers, FALSE};
    const Activities *activities = run_activities(run);
    double computing = 0, loading = 0, overlap = 0;
    SpanStretch next = {.first = activities->spans};
    for (const ActivitySpan *span = next.first, *end = span + activities->n_spans; span < end;
         span++) {
        gboolean ends_worker = span + 1 == end || span[1].worker != span->worker;
        next.end = span + 1;
        if (!counted[run->workers[span->worker].node]) {
            next.first = next.end;
            continue;
        }
        if (ends_worker || next.end - next.first == SPANS_A_STRETCH) {
            SpanStretch whole = next;
            g_array_append_val(totals.stretches, whole);
            add_up(&whole, run->window, next.before);
            next.first = next.end;
        }
        if (ends_worker) {
            g_array_append_val(totals.ends, totals.stretches->len);
            computing += (double)next.before[ACTIVITY_COMPUTING];
            loading += (double)next.before[ACTIVITY_LOADING];
            overlap += (double)activities->overlap[span->worker];
            next = (SpanStretch){.first = next.end};
        }
    }
    totals.estimated = time_account_is_estimate(run, activities, any_evicts(run, counted),
                                                computing, loading, overlap);
    return g_memdup2(&totals, sizeof totals);
}

void activity_totals_free(ActivityTotals *totals)
{
    g_array_unref(totals->stretches);
    g_array_unref(totals->ends);
    g_free(totals);
}

void activity_totals_until(const ActivityTotals *totals, Time time, double shares[N_ACTIVITIES])
{
    const SpanStretch *stretches = (const SpanStretch *)totals->stretches->data;
    time = MIN(time, totals->window.end);
    double all = (double)(time - totals->window.start) * totals->n_workers;
    for (Activity activity = 0; activity < N_ACTIVITIES; activity++)
        shares[activity] = activity == ACTIVITY_IDLE && all > 0;

    for (guint worker = 0, first = 0; all > 0 && worker < totals->ends->len;
         first = g_array_index(totals->ends, guint, worker++)) {
        guint low = first; /* ends past the worker's last stretch that has started */
        for (guint high = g_array_index(totals->ends, guint, worker); low < high;) {
            guint middle = low + (high - low) / 2;
            if (stretches[middle].first->start < time)
                low = middle + 1;
            else
                high = middle;
        }
        Time spent[ACTIVITY_IDLE] = {0};
        if (low > first)
            add_up(&stretches[low - 1], (Interval){totals->window.start, time}, spent);
        for (Activity activity = 0; activity < ACTIVITY_IDLE; activity++) {
            shares[activity] += (double)spent[activity] / all;
            shares[ACTIVITY_IDLE] -= (double)spent[activity] / all;
        }
    }
}

gboolean activity_totals_are_estimates(const ActivityTotals *totals)
{
    return totals->estimated;
}
