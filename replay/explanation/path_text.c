/* The paragraph on the path, and on how short the run could be. */
#include "replay/explanation/paragraphs.h"

#include "replay/analyses/floor.h"
#include "replay/explanation/finding.h"
#include "replay/path/task_graph.h"

/* A part of a run is worth a look of its own from this share on. */
#define NOTABLE_PART 0.1

/* What follows the name of a kind: the kernel or the link that leads it. It is interned. */
static const char *describe_leader(const PathShare *leader, const char *name, Time all)
{
    if (leader->time == all)
        return text_intern_printf(", all %s%s", leader->kernel ? "in " : "", name);
    return text_intern_printf(", led by %s%s (%s)", leader->kernel ? "" : "those ", name,
                              format_span(leader->time).text);
}

static const char *describe_links(const Run *run, const PathTotals *path, PathKind kind)
{
    for (guint i = 0; i < path->links->len; i++) {
        const PathShare *link = &g_array_index(path->links, PathShare, i);
        Transfer ends = {.from = link->from, .to = link->to};
        if (transfer_is_message(run, &ends) == (kind == PATH_MESSAGE))
            return describe_leader(link, explanation_link(run, link->from, link->to),
                                   path->times[kind]);
    }
    return "";
}

static const char *describe_unexplained(const Run *run)
{
    const char *unrecorded[N_PATH_KINDS];
    size_t count = 0;
    for (PathKind kind = 0; kind < N_PATH_KINDS; kind++)
        if (!path_kind_is_recorded(run, kind))
            unrecorded[count++] = path_kind_name(kind);
    if (count == 0)
        return ": the next step could have started, and the trace does not show what held it";
    g_autofree char *choices = text_join_choices(unrecorded, count);
    return text_intern_printf(": this may be %s, which the trace does not show", choices);
}

static const char *describe_kind(const Run *run, const PathTotals *path, PathKind kind)
{
    const PathShare *kernel = (const PathShare *)path->kernels->data;
    switch (kind) {
    case PATH_COMPUTING:
        return describe_leader(kernel, kernel->kernel, path->times[kind]);
    case PATH_LOAD:
    case PATH_MESSAGE:
        return describe_links(run, path, kind);
    case PATH_SUBMISSION:
        return ": the program had not yet submitted the next one";
    case PATH_UNEXPLAINED:
        return describe_unexplained(run);
    default:
        return "";
    }
}

static void tell_kinds(GArray *lines, const Run *run, const PathTotals *path)
{
    gboolean told[N_PATH_KINDS] = {FALSE};
    for (int row = 0; row < N_PATH_KINDS; row++) {
        PathKind longest = N_PATH_KINDS;
        for (PathKind kind = 0; kind < N_PATH_KINDS; kind++)
            if (!told[kind] &&
                (longest == N_PATH_KINDS || path->times[kind] > path->times[longest]))
                longest = kind;
        if (longest == N_PATH_KINDS ||
            (double)path->times[longest] < NOTABLE_SHARE * (double)path->length)
            return;
        told[longest] = TRUE;
        explanation_add_row(lines, format_span(path->times[longest]), "%s%s",
                            path_kind_name(longest), describe_kind(run, path, longest));
    }
}

static void tell_tiny_tasks(GArray *lines, const PathTotals *path)
{
    if (!finding_has_tiny_tasks(path))
        return;
    explanation_add(
        lines,
        "Its tasks take %s on average, less than the %s of each of the %s gaps between them. The "
        "runtime's own work for each task falls in those gaps.",
        format_span(path->times[PATH_COMPUTING] / path->counts[PATH_COMPUTING]).text,
        format_span(path->times[PATH_UNEXPLAINED] / path->counts[PATH_UNEXPLAINED]).text,
        format_count(path->counts[PATH_UNEXPLAINED]).text);
}

/* The kernel that leads the path there, or NULL. */
static const char *leading_kernel(const Run *run, Interval part)
{
    g_autoptr(PathTotals) path = path_totals_new(run, part);
    return path->kernels->len > 0 ? g_array_index(path->kernels, PathShare, 0).kernel : NULL;
}

/* The program's longest pause divides the run, if it is long or other kernels follow it. The time
 * that is given for it is a round one within it. */
static void tell_parts(GArray *lines, const Summary *summary, const PathTotals *path)
{
    const PathStep *pause = path->longest[PATH_SUBMISSION];
    if (!pause)
        return;
    Interval before = {summary->window.start, pause->start},
             after = {pause->end, summary->window.end};
    double least = NOTABLE_PART * (double)path->length;
    Time length = pause->end - pause->start;
    if ((double)MIN(interval_length(before), interval_length(after)) < least)
        return;
    const char *first = leading_kernel(summary->run, before);
    const char *second = leading_kernel(summary->run, after);
    if (!first || !second || (first == second && (double)length < least))
        return;
    Time unit = 1;
    while (unit * 100 < length)
        unit *= 10;
    explanation_add(lines,
                    "The program pauses for %s between two parts%s. For each alone, add --to %sms "
                    "or --from %sms.",
                    format_span(length).text,
                    first == second ? ""
                                    : text_intern_printf(", led by %s and by %s", first, second),
                    format_exact_ms((pause->start + unit - 1) / unit * unit).text,
                    format_exact_ms(pause->end / unit * unit).text);
}

static void tell_chain(GArray *lines, const Summary *summary)
{
    Chain chain = task_graph_longest_chain(summary->run, summary->window);
    if (chain.time > 0)
        explanation_add(lines,
                        "With endless workers and free transfers it would take %s: its longest "
                        "chain, of %s task%s.",
                        format_span(chain.time).text, format_count(chain.tasks).text,
                        plural(chain.tasks));
}

static void tell_floor(GArray *lines, const Summary *summary)
{
    const Run *run = summary->run;
    Floor floor = floor_of(summary);
    if (floor.time <= 0 || summary->total.evictions <= 0)
        return;
    if (floor.worker != NONE)
        explanation_add(lines, "No choice of evictions can beat %s, for which %s computes.",
                        format_span(floor.time).text, run_worker_name(run, floor.worker));
    else
        explanation_add(
            lines, "No choice of evictions can beat %s, for the bytes that %s must load at %s.",
            format_span(floor.time).text, run->nodes[floor.node].name,
            format_rate(floor.rate).text);
}

void explain_path(GArray *lines, const Summary *summary, const PathTotals *path)
{
    if (!path || path->length == 0)
        return;
    explanation_start(lines,
                      "Its path, from the last task back through what each step waited for last:");
    tell_kinds(lines, summary->run, path);
    tell_tiny_tasks(lines, path);
    tell_chain(lines, summary);
    tell_floor(lines, summary);
    tell_parts(lines, summary, path);
}
