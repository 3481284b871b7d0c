#include "replay/analyses/time_account.h"

/* Computing is an estimate once it may be wrong by one part in this many. */
#define NEGLIGIBLE_OVERLAP 100

static gboolean knows_room(const Run *run, gboolean evicts)
{
    return (run->knows & KNOWS_MAKING_ROOM) || !evicts;
}

gboolean time_account_is_estimate(const Run *run, const Activities *activities, gboolean evicts,
                                  double computing, double loading, double overlap)
{
    return !knows_room(run, evicts) || overlap > computing / NEGLIGIBLE_OVERLAP ||
           (loading > 0 && !activities->knows_arrivals);
}

/* With all four times of the node measured, makes unknown those that the trace cannot tell. */
static void qualify(const Summary *summary, uint32_t index)
{
    const Run *run = summary->run;
    NodeSummary *node = &summary->nodes[index];
    if (!run_knows(run, KNOWS_TASKS | KNOWS_TIMES) || run->nodes[index].missing) {
        for (Activity activity = 0; activity < N_ACTIVITIES; activity++)
            node->time[activity] = UNKNOWN;
        node->allocating = node->allocating_in_ram = UNKNOWN;
        return;
    }
    gboolean evicts = node->evictions != 0;
    node->time_is_estimate = time_account_is_estimate(
        run, run_activities(summary->run), evicts, (double)node->time[ACTIVITY_COMPUTING],
        (double)node->time[ACTIVITY_LOADING], (double)node->overlap);
    if (!knows_room(run, evicts))
        node->time[ACTIVITY_MAKING_ROOM] = node->allocating = node->allocating_in_ram = UNKNOWN;
    if (!(run->knows & KNOWS_WAITS))
        node->time[ACTIVITY_LOADING] = node->time[ACTIVITY_IDLE] = UNKNOWN;
}

/* An allocation counts only where its worker is making room, and not while a GPU computes. */
static void count_allocating(Summary *summary)
{
    const Run *run = summary->run;
    const ActivitySpan *span = run_activities(summary->run)->spans;
    const ActivitySpan *last = span + run_activities(summary->run)->n_spans;
    for (uint32_t i = 0; i < run->n_nodes; i++)
        summary->nodes[i].allocating = summary->nodes[i].allocating_in_ram = 0;
    Interval counted = {0, 0}; /* by the worker's allocation before */
    for (const Allocation *at = run->allocations; at < run->allocations + run->n_allocations;
         at++) {
        Time start = at > run->allocations && at[-1].worker == at->worker
                         ? MAX(at->start, counted.end)
                         : at->start;
        counted = (Interval){start, MAX(start, at->end)};
        while (span < last &&
               (span->worker < at->worker || (span->worker == at->worker && span->end <= start)))
            span++;
        NodeSummary *node = &summary->nodes[run->workers[at->worker].node];
        Interval in_window = interval_intersect(counted, summary->window);
        for (const ActivitySpan *own = span;
             own < last && own->worker == at->worker && own->start < at->end; own++) {
            if (own->activity != ACTIVITY_MAKING_ROOM)
                continue;
            Time length =
                interval_length(interval_intersect(in_window, (Interval){own->start, own->end}));
            node->allocating += length;
            node->allocating_in_ram += run->nodes[at->node].kind == NODE_RAM ? length : 0;
        }
    }
}

void time_account_workers(Summary *summary)
{
    const Run *run = summary->run;
    const Activities *activities = run_activities(summary->run);
    g_autofree uint8_t *has_workers = g_new0(uint8_t, run->n_nodes + 1);
    for (uint32_t i = 0; i < run->n_nodes; i++)
        for (Activity activity = 0; activity < N_ACTIVITIES; activity++)
            summary->nodes[i].time[activity] = 0;
    for (uint32_t i = 0; i < run->n_workers; i++) {
        NodeSummary *node = &summary->nodes[run->workers[i].node];
        summary_add(&node->time[ACTIVITY_IDLE], interval_length(summary->window));
        summary_add(&node->overlap, activities->overlap[i]);
        has_workers[run->workers[i].node] = TRUE;
    }
    for (uint32_t i = 0; i < activities->n_spans; i++) {
        const ActivitySpan *span = &activities->spans[i];
        NodeSummary *node = &summary->nodes[run->workers[span->worker].node];
        Time length = interval_length(
            interval_intersect((Interval){span->start, span->end}, summary->window));
        node->time[span->activity] += length;
        node->time[ACTIVITY_IDLE] -= length;
        summary->workers[span->worker].computing +=
            span->activity == ACTIVITY_COMPUTING ? length : 0;
    }
    count_allocating(summary);
    for (uint32_t i = 0; i < run->n_nodes; i++)
        if (has_workers[i] || run->nodes[i].missing || !run_knows(run, KNOWS_TASKS | KNOWS_TIMES))
            qualify(summary, i);
}

void busy_time_add(BusyTime *sum, Interval transfer, uint64_t bytes)
{
    if (transfer.end <= transfer.start)
        return;
    sum->busy += MAX(transfer.end - MAX(transfer.start, sum->until), 0);
    sum->until = MAX(sum->until, transfer.end);
    sum->bytes += (double)bytes;
}

double busy_time_rate(const BusyTime *sum)
{
    return sum->busy > 0 ? sum->bytes * SECOND / (double)sum->busy : 0;
}

void time_account_links(Summary *summary)
{
    const Run *run = summary->run;
    g_autofree BusyTime *sums = g_new0(BusyTime, run->n_links + 1);
    for (const Event *event = run->events; event < run->events + run->n_events; event++) {
        const Transfer *transfer = event_started_load(run, event);
        SelectedLoad load =
            transfer ? scope_load(summary->scope, run, transfer) : (SelectedLoad){0};
        if (load.counts && transfer->link != NONE)
            busy_time_add(&sums[transfer->link], (Interval){transfer->start, transfer->end},
                          load.bytes);
    }
    for (uint32_t i = 0; i < run->n_links; i++)
        summary->links[i] =
            (LinkSummary){sums[i].busy > 0 ? sums[i].busy : UNKNOWN, busy_time_rate(&sums[i])};
}

typedef struct {
    uint32_t node;
    Interval interval;
} RankWait;

static int by_node_and_start(gconstpointer left, gconstpointer right)
{
    const RankWait *a = left, *b = right;
    return a->node != b->node ? COMPARE(a->node, b->node)
                              : COMPARE(a->interval.start, b->interval.start);
}

/* Summed over the ranks: the time in which any thread is in a collective, or in any kind of wait.
 */
static double time_in_waits(const Summary *summary, gboolean only_collectives)
{
    const Run *run = summary->run;
    g_autoptr(GArray) waits = g_array_new(FALSE, FALSE, sizeof(RankWait));
    for (const Wait *wait = run->waits; wait < run->waits + run->n_waits; wait++) {
        RankWait own = {run->workers[wait->worker].node,
                        interval_intersect((Interval){wait->start, wait->end}, summary->window)};
        if (!run->nodes[own.node].missing && (!only_collectives || wait->kind == WAIT_COLLECTIVE))
            g_array_append_val(waits, own);
    }
    g_array_sort(waits, by_node_and_start);
    g_autofree BusyTime *sums = g_new0(BusyTime, run->n_nodes + 1);
    for (guint i = 0; i < waits->len; i++) {
        const RankWait *wait = &g_array_index(waits, RankWait, i);
        busy_time_add(&sums[wait->node], wait->interval, 0);
    }
    double all = 0;
    for (uint32_t i = 0; i < run->n_nodes; i++)
        all += (double)sums[i].busy;
    return all;
}

RankShares time_account_ranks(const Summary *summary)
{
    uint32_t n_ranks = 0;
    for (uint32_t i = 0; i < summary->run->n_nodes; i++)
        n_ranks += !summary->run->nodes[i].missing;
    double all = MAX(n_ranks, 1) * (double)MAX(interval_length(summary->window), 1),
           in_collectives = time_in_waits(summary, TRUE);
    return (RankShares){(time_in_waits(summary, FALSE) - in_collectives) / all,
                        in_collectives / all};
}
