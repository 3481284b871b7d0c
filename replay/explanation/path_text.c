/* The paragraph on the path, and on how short the run could be. */
#include "replay/explanation/paragraphs.h"

#include "replay/analyses/floor.h"
#include "replay/explanation/finding.h"
#include "replay/path/task_graph.h"

/* A part of a run is worth a look of its own from this share on. */
#define NOTABLE_PART 0.1

/* Of the path. */
#define NOTABLE_STALLS 0.25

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

/* Whether the path has far more loading than a worker, which needs a word of explanation. */
static gboolean loads_overlap_tasks(const Summary *summary, const PathTotals *path)
{
    Time loading = summary->total.time[ACTIVITY_LOADING];
    return loading != UNKNOWN &&
           path_share(path, PATH_LOAD) > summary_time_share(summary, loading) + NOTABLE_PART &&
           summary_time_share(summary, summary->total.time[ACTIVITY_COMPUTING]) >
               path_share(path, PATH_COMPUTING);
}

static const char *describe_kind(const Summary *summary, const PathTotals *path, PathKind kind)
{
    const Run *run = summary->run;
    const PathShare *kernel = (const PathShare *)path->kernels->data;
    switch (kind) {
    case PATH_COMPUTING:
        return describe_leader(kernel, kernel->kernel, path->times[kind]);
    case PATH_LOAD:
        return text_intern_printf(
            "%s%s", loads_overlap_tasks(summary, path) ? ", partly while earlier tasks run" : "",
            describe_links(run, path, kind));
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

static void tell_kinds(GArray *lines, const Summary *summary, const PathTotals *path)
{
    gboolean told[N_PATH_KINDS] = {FALSE};
    for (int row = 0; row < N_PATH_KINDS; row++) {
        PathKind longest = N_PATH_KINDS;
        for (PathKind kind = 0; kind < N_PATH_KINDS; kind++)
            if (!told[kind] &&
                (longest == N_PATH_KINDS || path->times[kind] > path->times[longest]))
                longest = kind;
        if (longest == N_PATH_KINDS || path_share(path, longest) < NOTABLE_ROW)
            return;
        told[longest] = TRUE;
        explanation_add_row(lines, format_span(path->times[longest]), "%s%s",
                            path_kind_name(longest), describe_kind(summary, path, longest));
    }
}

static void tell_gaps(GArray *lines, const PathTotals *path)
{
    Time stalls = path->times[PATH_UNEXPLAINED] - path->short_gaps;
    uint32_t n_stalls = path->counts[PATH_UNEXPLAINED] - path->n_short_gaps;
    if (finding_has_tiny_tasks(path))
        explanation_add(
            lines,
            "%s of the unexplained time is %s gaps of under %s, where the runtime does its own "
            "work "
            "for each task. The tasks between them take only %s on average.",
            format_span(path->short_gaps).text, format_count(path->n_short_gaps).text,
            format_span(SHORT_GAP).text,
            format_span(path->times[PATH_COMPUTING] / path->counts[PATH_COMPUTING]).text);
    if ((double)stalls < NOTABLE_STALLS * (double)path->length)
        return;
    const PathStep *longest = path->longest[PATH_UNEXPLAINED];
    explanation_add(lines, "%s of %s is %s stall%s, the longest of %s, at %s ms of the trace.",
                    format_span(stalls).text,
                    finding_has_tiny_tasks(path) ? "it" : "the unexplained time",
                    format_count(n_stalls).text, plural(n_stalls),
                    format_span(longest->end - longest->start).text,
                    format_decimal((double)longest->start / MILLISECOND, 1).text);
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
    while (unit * 1000 < length)
        unit *= 10;
    explanation_add(
        lines,
        "The program's longest pause, of %s, divides it%s. For either side alone, add --to %sms or "
        "--from %sms.",
        format_span(length).text,
        first == second ? "" : text_intern_printf(" into parts led by %s and by %s", first, second),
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
    /* A floor far below the run's time is not what holds it. */
    if (floor.time < interval_length(summary->window) / 3 || summary->total.evictions <= 0)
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
    explanation_start(
        lines, "The path goes from the last task back, through what each step waited for last:");
    tell_kinds(lines, summary, path);
    tell_gaps(lines, path);
    tell_chain(lines, summary);
    tell_floor(lines, summary);
    tell_parts(lines, summary, path);
}
