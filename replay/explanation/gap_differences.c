/* The measured differences that go with a gap.
 *
 * One goes with it if it lies the way that costs the slower run time, and is of an activity in
 * which that run loses. The larger it is, and the more the run loses there, the sooner it is told.
 */
#include "replay/explanation/gap.h"

#include "replay/analyses/memory_use.h"
#include "replay/explanation/explanation_lines.h"
#include "replay/path/idle_causes.h"

/* Both as shares: of the difference's own scale, and of the gap. */
#define LEAST_SIZE 0.1
#define LEAST_OF_GAP 0.1

/* Links that share a bus differ a little with their traffic alone. */
#define SLOWER_LINKS 0.75

#define COMPUTING (1U << ACTIVITY_COMPUTING)
#define LOADING (1U << ACTIVITY_LOADING)
#define MOVING (LOADING | 1U << ACTIVITY_MAKING_ROOM)
#define IDLE (1U << ACTIVITY_IDLE)

typedef enum {
    MEASURE_WORKERS,
    MEASURE_ROOM,
    MEASURE_LINK_RATE,
    MEASURE_PREFETCHED,
    MEASURE_EARLY_MEMORY,
    MEASURE_WRITE_BACKS,
    MEASURE_PLACEMENT,
    MEASURE_ORDER,
    MEASURE_CHOICES,
    MEASURE_LOADS,
    MEASURE_KERNELS,
    MEASURE_OTHER_WORKERS,
    MEASURE_IDLE_FOR_TASK, /* and then the other causes, in the order of IdleCause */
    MEASURE_IDLE_FOR_MESSAGE,
    MEASURE_IDLE_FOR_SUBMISSION,
    MEASURE_IDLE_UNEXPLAINED,
    N_MEASURES,
} GapMeasure;

/* What a difference is held against, for its size. */
typedef enum {
    SCALE_OF_ITSELF, /* the larger of its two values */
    SCALE_OF_ONE,    /* it is a share */
    SCALE_OF_LOADS,  /* the slower run's */
    SCALE_OF_GAP,
} MeasureScale;

static ShortText as_count(double value)
{
    return value == 0 ? short_text("none") : format_count(llround(value));
}

static ShortText as_share(double value)
{
    return value == 0 ? short_text("none") : explanation_percent(value);
}

static ShortText as_bytes(double value)
{
    return format_bytes(llround(value));
}

static ShortText as_span(double value)
{
    return format_span(llround(value * MILLISECOND));
}

/* clang-format off */
static const struct {
    const char *key, *subject, *meaning;
    ShortText (*format)(double value);
    unsigned activities;
    MeasureScale scale;
    gboolean less_is_slower;
    gboolean is_given; /* by the machine or the settings, so the others may follow from it */
} measures[N_MEASURES] = {
    {"workers", "Workers", "at work", as_count, COMPUTING | MOVING, SCALE_OF_ITSELF, TRUE, TRUE},
    {"room_bytes", "Memory", "held at most", as_bytes, MOVING, SCALE_OF_ITSELF, TRUE, TRUE},
    {"bytes_per_second", "Links", "while busy", format_rate, MOVING | IDLE, SCALE_OF_ITSELF, TRUE, FALSE},
    {"prefetched_share", "Prefetching", "of the loads are prefetches", as_share, LOADING, SCALE_OF_ONE, TRUE, FALSE},
    {"early_memory_share", "Fetching early", "of the memory holds tiles before their first use, or for nothing,", as_share, MOVING, SCALE_OF_ITSELF, FALSE, FALSE},
    {"write_backs", "Write-backs", "transfers back to RAM or disk", as_count, MOVING, SCALE_OF_LOADS, FALSE, FALSE},
    {"placement_loads", "Placement", "loads because a tile's tasks run on several nodes", as_count, MOVING | IDLE, SCALE_OF_LOADS, FALSE, FALSE},
    {"order_loads", "Task order", "reloads that even the best evictions would leave", as_count, MOVING, SCALE_OF_LOADS, FALSE, FALSE},
    {"choice_loads", "Evictions and prefetches", "loads beyond the fewest for the task order", as_count, MOVING, SCALE_OF_LOADS, FALSE, FALSE},
    {"loads", "Loads", "loads", as_count, MOVING, SCALE_OF_LOADS, FALSE, FALSE},
    {"computing_ms", "Kernels", "of computing in all", as_span, COMPUTING, SCALE_OF_ITSELF, FALSE, FALSE},
    {"cpu_task_share", "Placement", "of the tasks run on CPUs", as_share, IDLE, SCALE_OF_ITSELF, FALSE, FALSE},
    {"idle_for_task_ms", "Dependencies", "of waiting for another worker's task", as_span, IDLE, SCALE_OF_GAP, FALSE, FALSE},
    {"idle_for_message_ms", "Messages", "of waiting for another rank", as_span, IDLE, SCALE_OF_GAP, FALSE, FALSE},
    {"idle_for_submission_ms", "Submission", "of waiting for the program", as_span, IDLE, SCALE_OF_GAP, FALSE, FALSE},
    {"idle_unexplained_ms", "Unexplained", "of idle time with no cause in the trace", as_span, IDLE, SCALE_OF_GAP, FALSE, FALSE},
};
/* clang-format on */

static gboolean does_work(const Run *run, uint32_t node)
{
    return node_kind_does_work(run->nodes[node].kind, run->busy_kinds);
}

static void measure_links(const Summary *summary, double values[N_MEASURES])
{
    const Run *run = summary->run;
    double write_backs = 0, busy = 0, bytes = 0;
    for (uint32_t i = 0; i < run->n_links; i++) {
        const LinkSummary *link = &summary->links[i];
        if (!does_work(run, run->links[i].to) && does_work(run, run->links[i].from))
            write_backs += (double)summary->end->links[i].transfers;
        if (does_work(run, run->links[i].to) && link->rate > 0) {
            busy += (double)link->busy;
            bytes += link->rate * (double)link->busy;
        }
    }
    values[MEASURE_WRITE_BACKS] = run_knows(run, KNOWS_TRANSFERS) ? write_backs : NAN;
    values[MEASURE_LINK_RATE] = busy > 0 ? bytes / busy : NAN;
}

static double of_working_nodes(const Summary *summary, size_t offset)
{
    return summary_real(summary_of_working_nodes(summary, offset));
}

/* A value that the trace cannot tell is NAN. */
static void measure(const Summary *summary, double values[N_MEASURES])
{
    const NodeSummary *total = &summary->total;
    measure_links(summary, values);
    values[MEASURE_WORKERS] = summary->n_working;
    values[MEASURE_ROOM] = of_working_nodes(summary, offsetof(NodeSummary, peak_bytes));
    values[MEASURE_PREFETCHED] = summary_prefetched_share(summary);
    g_autoptr(MemoryAccount) account = memory_account_new(summary->run, summary->scope, 1);
    MemoryShares memory = memory_account_shares(account, NONE, NONE);
    values[MEASURE_EARLY_MEMORY] = memory.of[MEMORY_EARLY] + memory.of[MEMORY_UNUSED];
    values[MEASURE_PLACEMENT] = summary_real(total->placement_loads);
    values[MEASURE_ORDER] = summary_real(total->order_loads);
    values[MEASURE_CHOICES] = summary_real(total->choice_loads);
    values[MEASURE_LOADS] = of_working_nodes(summary, offsetof(NodeSummary, loads));
    values[MEASURE_KERNELS] = summary_real(total->time[ACTIVITY_COMPUTING]) / MILLISECOND;
    values[MEASURE_OTHER_WORKERS] =
        1 - of_working_nodes(summary, offsetof(NodeSummary, tasks)) / summary_real(total->tasks);
    g_autoptr(IdleTotals) idle = idle_totals_new(summary);
    for (IdleCause cause = 0; cause < N_IDLE_CAUSES; cause++)
        values[MEASURE_IDLE_FOR_TASK + cause] =
            idle ? (double)idle->times[cause] / MILLISECOND / MAX(summary->n_working, 1) : NAN;
}

/* From 0 to 1; and 1 where the gap cannot be divided. */
static double share_of_gap(const Gap *gap, unsigned activities)
{
    double lost = 0;
    if (isnan(gap->times[0][ACTIVITY_COMPUTING]))
        return 1;
    for (Activity activity = 0; activity < N_ACTIVITIES; activity++)
        if (activities & 1U << activity)
            lost += fmax(gap->times[gap->slower][activity] - gap->times[!gap->slower][activity], 0);
    return fmin(lost / (double)gap->whole.growth, 1);
}

/* A small share of memory does not matter, however many times another it is. What a run holds
 * matters only if it has to evict, and all its loads only if their causes are unknown. */
static gboolean applies(const Gap *gap, GapMeasure index, const double *slower,
                        const double *faster)
{
    if (index == MEASURE_LINK_RATE)
        return slower[index] < SLOWER_LINKS * faster[index];
    if (index == MEASURE_EARLY_MEMORY && slower[index] - faster[index] < LEAST_SIZE)
        return FALSE;
    if (index == MEASURE_ROOM || index == MEASURE_EARLY_MEMORY)
        return of_working_nodes(gap->summaries[gap->slower], offsetof(NodeSummary, evictions)) > 0;
    return index != MEASURE_LOADS || isnan(slower[MEASURE_CHOICES] + faster[MEASURE_CHOICES]);
}

/* How telling the difference is, or 0 if it does not go with the gap. */
static double weigh(const Gap *gap, GapMeasure index, const double *slower, const double *faster)
{
    const double scales[] = {[SCALE_OF_ITSELF] = fmax(slower[index], faster[index]),
                             [SCALE_OF_ONE] = 1,
                             [SCALE_OF_LOADS] = slower[MEASURE_LOADS],
                             [SCALE_OF_GAP] = (double)gap->whole.growth / MILLISECOND};
    double excess = slower[index] - faster[index];
    double size =
        (measures[index].less_is_slower ? -excess : excess) / scales[measures[index].scale];
    double share = share_of_gap(gap, measures[index].activities);
    if (!applies(gap, index, slower, faster) || !(size >= LEAST_SIZE) || share < LEAST_OF_GAP)
        return 0;
    return fmin(size, 1) * share + measures[index].is_given;
}

void gap_find_differences(Gap *gap)
{
    if (gap->whole.growth == 0)
        return;
    double values[2][N_MEASURES], weights[N_MEASURES];
    measure(gap->summaries[0], values[0]);
    measure(gap->summaries[1], values[1]);
    for (GapMeasure i = 0; i < N_MEASURES; i++)
        weights[i] = weigh(gap, i, values[gap->slower], values[!gap->slower]);
    while (gap->n_differences < MOST_DIFFERENCES) {
        GapMeasure best = 0;
        for (GapMeasure i = 1; i < N_MEASURES; i++)
            if (weights[i] > weights[best])
                best = i;
        if (weights[best] == 0)
            return;
        weights[best] = 0;
        gap->differences[gap->n_differences++] = (Difference){measures[best].key,
                                                              measures[best].subject,
                                                              measures[best].meaning,
                                                              measures[best].format,
                                                              {values[0][best], values[1][best]}};
    }
}
