/* The first paragraph: what bounds the run, and how its workers spent their time. */
#include "replay/explanation/paragraphs.h"

#include "replay/analyses/time_account.h"
#include "replay/explanation/finding.h"
#include "replay/explanation/headline.h"

/* Of the path. */
#define NOTABLE_MAKING_ROOM 0.1

static void tell_unknown_verdict(GArray *lines, const Summary *summary, const char *subject)
{
    const Run *run = summary->run;
    ShortText took = format_span(interval_length(summary->window));
    if (!run_knows(run, KNOWS_TIMES))
        explanation_start(
            lines,
            "%s is simulated and has no forecast of time, so what would bound it is unknown.",
            subject);
    else if (run->n_tasks == 0 || interval_length(summary->window) == 0)
        explanation_start(lines,
                          "%s took %s%s. It has no tasks that take time, so what bounds it is "
                          "unknown.",
                          subject, took.text,
                          run->n_tasks == 0 && run->n_transfers > 0 &&
                                  scope_is_whole(summary->scope)
                              ? ", from its first transfer to its last"
                              : "");
    else
        explanation_start(lines,
                          "%s took %s. What bounds it is unknown, as the trace does not say which "
                          "transfers each task needed; give the FxT file, recorded with no "
                          "STARPU_FXT_EVENTS filter, or a log with load and use rows.",
                          subject, took.text);
}

static void tell_time(GArray *lines, const Summary *summary)
{
    const Time *time = summary->total.time;
    g_autoptr(GString) shares = g_string_new(NULL);
    for (Activity activity = 0; activity < N_ACTIVITIES; activity++) {
        double share = summary_time_share(summary, time[activity]);
        if (time[activity] > 0 && share >= NOTABLE_SHARE)
            g_string_append_printf(shares, "%s%s %s", shares->len ? ", " : "",
                                   explanation_percent(share).text, activity_name(activity));
    }
    if (shares->len > 0)
        explanation_add(lines, "Its %s %sworker%s, %s: %s.",
                        summary->n_working == 1 ? "one" : format_count(summary->n_working).text,
                        explanation_gpus_work(summary->run) ? "GPU " : "",
                        plural(summary->n_working),
                        summary->run->simulation          ? "as simulated"
                        : summary->total.time_is_estimate ? "as estimated"
                                                          : "as recorded",
                        shares->str);
}

static void tell_allocating(GArray *lines, const Summary *summary)
{
    const NodeSummary *total = &summary->total;
    if (summary_time_share(summary, total->allocating) < NOTABLE_ALLOCATING)
        return;
    ShortText all = format_span(total->allocating), in_ram = format_span(total->allocating_in_ram);
    ShortText where = {""};
    if (explanation_gpus_work(summary->run) && total->allocating_in_ram > total->allocating / 10)
        where = g_str_equal(all.text, in_ram.text) ? short_text(" in RAM")
                                                   : short_text(", %s of it in RAM", in_ram.text);
    explanation_add(lines, "Of their %s of making room, %s went to allocating and freeing%s.",
                    format_span(total->time[ACTIVITY_MAKING_ROOM]).text, all.text, where.text);
}

/* For a trace of messages, which has waits and no tasks. */
static void tell_waits(GArray *lines, const Summary *summary)
{
    if (summary->total.in_collectives == UNKNOWN)
        return;
    RankShares shares = time_account_ranks(summary);
    explanation_add(
        lines, "Its ranks spent %s of their time waiting for a late sender, and %s in collectives.",
        explanation_percent(shares.waiting).text, explanation_percent(shares.in_collectives).text);
}

static void tell_busiest_link(GArray *lines, const Summary *summary)
{
    const Run *run = summary->run;
    uint32_t busiest = NONE;
    for (uint32_t i = 0; i < run->n_links; i++)
        if (summary->links[i].busy > (busiest == NONE ? 0 : summary->links[busiest].busy))
            busiest = i;
    if (busiest == NONE)
        return;
    const LinkSummary *link = &summary->links[busiest];
    explanation_add(lines, "The busiest link, %s, was busy for %s%s%s.",
                    explanation_link(run, run->links[busiest].from, run->links[busiest].to),
                    format_span(link->busy).text, link->rate > 0 ? ", at " : "",
                    link->rate > 0 ? format_rate(link->rate).text : "");
}

/* Making room counts among the transfers, though it may move nothing. */
static const char *describe_bound(const PathTotals *path, Bound bound)
{
    if (path_leading_kind(path, bound) == PATH_MAKING_ROOM)
        return "its memory";
    return bound == BOUND_IDLE ? "idle time" : bound_name(bound);
}

void explain_verdict(GArray *lines, const Summary *summary, const PathTotals *path,
                     const char *label)
{
    g_autofree char *subject =
        g_strconcat(scope_is_whole(summary->scope) ? "" : "This part of ", label, NULL);
    Bound bound = path_bound(summary->run, path);
    if (bound == BOUND_UNKNOWN) {
        tell_unknown_verdict(lines, summary, subject);
    } else {
        PathFinding finding = finding_of_path(summary, path);
        gboolean is_forecast = forecast_exists(summary->run->forecast);
        explanation_start(lines, "%s %s %s, and %s bound by %s: %s of its path is %s.", subject,
                          is_forecast ? "would take" : "took",
                          forecast_format_span(summary->run->forecast, path->length).text,
                          is_forecast ? "be" : "is", describe_bound(path, bound),
                          explanation_percent(finding.share).text, finding.what);
    }
    tell_time(lines, summary);
    if (bound == BOUND_TRANSFERS && path_share(path, PATH_MAKING_ROOM) >= NOTABLE_MAKING_ROOM)
        tell_allocating(lines, summary);
    tell_waits(lines, summary);
    if (bound == BOUND_UNKNOWN ||
        path_share(path, PATH_LOAD) + path_share(path, PATH_MESSAGE) > 0.5)
        tell_busiest_link(lines, summary);
    const char *headline = headline_of_run(summary, NULL).text;
    if (headline && bound != BOUND_UNKNOWN)
        explanation_add(lines, "%s.", headline);
}
