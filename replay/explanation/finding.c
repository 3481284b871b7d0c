#include "replay/explanation/finding.h"

static const char *in_a_row(uint32_t count, const char *what)
{
    if (count == 1)
        return text_intern_printf("one %s", what);
    return text_intern_printf("%s %ss, one after another", format_count(count).text, what);
}

static const char *describe_computing(const PathTotals *path)
{
    const PathShare *first = &g_array_index(path->kernels, PathShare, 0);
    return text_intern_printf("computing, %s %s", path->kernels->len > 1 ? "led by" : "all in",
                              first->kernel);
}

const char *finding_of_path(const Run *run, const PathTotals *path, double *share)
{
    PathKind kind = path_leading_kind(path, path_bound(run, path));
    *share = (double)path->times[kind] / (double)MAX(path->length, 1);
    switch (kind) {
    case PATH_COMPUTING:
        return describe_computing(path);
    case PATH_LOAD:
        return in_a_row(path->n_loads, "load");
    case PATH_MESSAGE:
        return in_a_row(path->n_messages, "message");
    case PATH_MAKING_ROOM:
        return "making room in memory";
    case PATH_SUBMISSION:
        return "waiting for tasks to be submitted";
    default:
        return "unexplained by the trace";
    }
}
