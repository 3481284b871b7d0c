#include "replay/explanation/finding.h"

/* A runtime takes some microseconds to tens of them for each task. */
#define SHORT_GAP (MILLISECOND / 10)
#define MANY_GAPS 100

/* Of the workers' time. */
#define NOTABLE_MOVING 0.1

static const char *in_a_row(uint32_t count, const char *what)
{
    if (count == 1)
        return text_intern_printf("one %s", what);
    return text_intern_printf("%s %ss, one after another", format_count(count).text, what);
}

static const char *describe_computing(const PathTotals *path)
{
    const PathShare *first = &g_array_index(path->kernels, PathShare, 0);
    return text_intern_printf("computing%s, %s %s",
                              2 * path->beside_gpus > path->times[PATH_COMPUTING] ? " on CPUs" : "",
                              path->kernels->len > 1 ? "led by" : "all in", first->kernel);
}

gboolean finding_has_tiny_tasks(const PathTotals *path)
{
    uint32_t gaps = path->counts[PATH_UNEXPLAINED];
    return gaps >= MANY_GAPS && path->times[PATH_UNEXPLAINED] < gaps * SHORT_GAP &&
           path->times[PATH_UNEXPLAINED] > path->times[PATH_COMPUTING] &&
           path->counts[PATH_COMPUTING] > 0;
}

static const char *describe(const Summary *summary, const PathTotals *path, PathKind kind)
{
    const NodeSummary *total = &summary->total;
    switch (kind) {
    case PATH_COMPUTING:
        return describe_computing(path);
    case PATH_LOAD:
        return in_a_row(path->counts[kind], "load");
    case PATH_MESSAGE:
        return in_a_row(path->counts[kind], "message");
    case PATH_MAKING_ROOM:
        return total->allocating > total->time[ACTIVITY_MAKING_ROOM] / 2
                   ? "making room, mostly by allocating memory"
                   : "making room in memory";
    case PATH_SUBMISSION:
        return "waiting for tasks to be submitted";
    default:
        return finding_has_tiny_tasks(path) ? "unexplained gaps between tiny tasks"
                                            : "unexplained by the trace";
    }
}

PathFinding finding_of_path(const Summary *summary, const PathTotals *path)
{
    PathKind kind = path_leading_kind(path, path_bound(summary->run, path));
    return (PathFinding){(double)path->times[kind] / (double)path->length,
                         describe(summary, path, kind)};
}

gboolean finding_of_memory(const Summary *summary, MemoryShares *shares)
{
    const Time *time = summary->total.time;
    Time moving = time[ACTIVITY_LOADING] + MAX(time[ACTIVITY_MAKING_ROOM], 0);
    if (summary_of_working_nodes(summary, offsetof(NodeSummary, evictions)) <= 0 ||
        (time[ACTIVITY_LOADING] != UNKNOWN && summary_time_share(summary, moving) < NOTABLE_MOVING))
        return FALSE;
    g_autoptr(MemoryAccount) account = memory_account_new(summary->run, summary->scope, 1);
    *shares = memory_account_shares(account, NONE, NONE);
    return memory_shares_are_known(*shares);
}
