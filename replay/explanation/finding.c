#include "replay/explanation/finding.h"

#include "replay/explanation/explanation_lines.h"

#define MANY_GAPS 100

/* With this share of the path, one kind of step is the finding by itself. */
#define LEADING_ALONE 0.4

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
    return path->n_short_gaps >= MANY_GAPS && path->short_gaps > path->times[PATH_COMPUTING] &&
           path->counts[PATH_COMPUTING] > 0;
}

/* For a path whose transfers and making room are of several kinds, of which none has most of it. */
static PathFinding finding_of_moving(const PathTotals *path)
{
    static const PathKind kinds[] = {PATH_LOAD, PATH_MESSAGE, PATH_MAKING_ROOM};
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    Time all = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (path_share(path, kinds[i]) < NOTABLE_ROW)
            continue;
        all += path->times[kinds[i]];
        g_ptr_array_add(names, (gpointer)path_kind_name(kinds[i]));
    }
    PathFinding finding = {(double)all / (double)path->length, NULL};
    if (names->len == 2)
        finding.what =
            text_intern_printf("%s and %s", (char *)names->pdata[0], (char *)names->pdata[1]);
    else if (names->len == 3)
        finding.what = "loads, messages and making room";
    return finding;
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
    Bound bound = path_bound(summary->run, path);
    PathKind kind = path_leading_kind(path, bound);
    if (bound == BOUND_TRANSFERS && path_share(path, kind) < LEADING_ALONE &&
        finding_of_moving(path).what)
        return finding_of_moving(path);
    return (PathFinding){path_share(path, kind), describe(summary, path, kind)};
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

gboolean finding_prefetches_too_early(const Summary *summary, MemoryShares shares)
{
    return shares.of[MEMORY_EARLY] + shares.of[MEMORY_UNUSED] >= MUCH_MEMORY &&
           summary_prefetched_share(summary) >= 0.5;
}
