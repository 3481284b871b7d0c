#include "replay/explanation/headline.h"

#include "replay/analyses/time_account.h"
#include "replay/explanation/explanation_lines.h"
#include "replay/explanation/finding.h"
#include "replay/model/node_size.h"

/* Shares of the workers' time: nothing is wrong if they compute for the first, and a loss is worth
 * a headline from the second on. */
#define ENOUGH_COMPUTING 0.8
#define NOTABLE_LOSS 0.1
/* The data is said not to fit from this many times the memory on. */
#define TOO_LARGE 1.05

Workforce headline_workforce(const Summary *summary)
{
    const Run *run = summary->run;
    gboolean gpus = explanation_gpus_work(run);
    if (summary->n_working == 1)
        return (Workforce){gpus ? "The GPU" : "The worker", "s"};
    if (gpus)
        return (Workforce){"The GPUs", ""};
    return (Workforce){run->n_ranks > 1 ? "The ranks" : "The workers", ""};
}

const char *headline_data_name(const Run *run)
{
    return run->n_matrices == 1 && run->matrices->origin != GRID_ORDER ? "the matrix" : "the data";
}

/* What follows a loss to moving data: how the data compares with the memory. It may be empty. */
static const char *describe_fit(const Summary *summary, const GArray *limits)
{
    const Run *run = summary->run;
    const char *data = headline_data_name(run);
    int64_t evictions = summary_of_working_nodes(summary, offsetof(NodeSummary, evictions));
    if (evictions == 0)
        return ", though nothing is evicted";
    if (evictions == UNKNOWN || summary->working_set_bytes <= 0)
        return "";
    double peaks = 0, sizes = 0;
    for (uint32_t i = 0; i < run->n_nodes; i++) {
        if (!node_kind_does_work(run->nodes[i].kind, run->busy_kinds))
            continue;
        uint64_t limit = node_memory_limit(limits, run, i, run->busy_kinds);
        peaks += summary_real(summary->nodes[i].peak_bytes);
        sizes += limit ? (double)limit : NAN;
    }
    gboolean is_one = summary->n_working == 1;
    double times = (double)summary->working_set_bytes / (isnan(sizes) ? peaks : sizes);
    if (!isfinite(times) || times < TOO_LARGE)
        return "";
    const char *memory = is_one ? "its memory" : "their memory";
    if (isnan(sizes))
        memory = is_one ? "what it holds" : "what they hold";
    return text_intern_printf(": %s is %s times %s", data, format_decimal(times, 1).text, memory);
}

/* The ranks of a trace of messages have no tasks, and so no path. */
static Headline headline_of_messages(const Summary *summary)
{
    if (summary->total.in_collectives == UNKNOWN || interval_length(summary->window) == 0)
        return (Headline){0};
    RankShares shares = time_account_ranks(summary);
    gboolean collectives = shares.in_collectives > shares.waiting;
    if (MAX(shares.waiting, shares.in_collectives) < NOTABLE_LOSS)
        return (Headline){0};
    return (Headline){
        text_intern_printf(
            "The ranks spend %s of the time %s",
            explanation_percent(collectives ? shares.in_collectives : shares.waiting).text,
            collectives ? "in collectives" : "waiting for a late sender"),
        TIME_FOR_MESSAGES};
}

/* The loss that goes with what leads the path. Where that is computing, it is the largest. */
static TimePart choose_loss(PathKind kind, const TimeParts *parts)
{
    static const TimePart of_kind[N_PATH_KINDS] = {[PATH_LOAD] = TIME_LOADING,
                                                   [PATH_MESSAGE] = TIME_FOR_MESSAGES,
                                                   [PATH_MAKING_ROOM] = TIME_MAKING_ROOM,
                                                   [PATH_SUBMISSION] = TIME_FOR_SUBMISSION,
                                                   [PATH_UNEXPLAINED] = TIME_IDLE};
    if (kind != PATH_COMPUTING)
        return of_kind[kind];
    TimePart largest = TIME_LOADING;
    for (TimePart part = largest; part < N_TIME_PARTS; part++)
        if (parts->shares[part] > parts->shares[largest])
            largest = part;
    return largest;
}

/* What follows "The GPUs wait", or NULL for a loss that the workers' time does not explain. */
static const char *describe_wait(const Summary *summary, const PathTotals *path, TimePart loss,
                                 ShortText share, const GArray *limits)
{
    switch (loss) {
    case TIME_LOADING:
        return text_intern_printf("for data %s of the time%s", share.text,
                                  describe_fit(summary, limits));
    case TIME_FOR_MESSAGES:
        if (path_share(path, PATH_MESSAGE) < 0.5 || path->counts[PATH_MESSAGE] < 2)
            return text_intern_printf("for messages %s of the time", share.text);
        return text_intern_printf(
            "for messages %s of the time: a chain of %s messages sets the pace", share.text,
            format_count(path->counts[PATH_MESSAGE]).text);
    case TIME_FOR_TASKS:
        if (2 * path->beside_gpus > path->times[PATH_COMPUTING])
            return text_intern_printf(
                "for other tasks %s of the time: the CPUs' tasks set the pace", share.text);
        return text_intern_printf("for each other's tasks %s of the time", share.text);
    case TIME_FOR_SUBMISSION:
        return text_intern_printf("%s of the time for the program to submit tasks", share.text);
    default:
        return NULL;
    }
}

static Headline headline_of_path(const Summary *summary, const PathTotals *path,
                                 const GArray *limits)
{
    Workforce who = headline_workforce(summary);
    TimeParts parts = time_parts_of(summary);
    if (parts.shares[TIME_COMPUTING] >= ENOUGH_COMPUTING)
        return (Headline){
            text_intern_printf("Nothing is wrong: t%s compute%s %s of the time", who.name + 1,
                               who.verb_ending,
                               explanation_percent(parts.shares[TIME_COMPUTING]).text),
            TIME_COMPUTING};

    TimePart loss = choose_loss(path_leading_kind(path, path_bound(summary->run, path)), &parts);
    ShortText share = explanation_percent(parts.shares[loss]);
    gboolean is_notable = parts.shares[loss] >= NOTABLE_LOSS;
    const char *wait = is_notable ? describe_wait(summary, path, loss, share, limits) : NULL;
    if (wait)
        return (Headline){text_intern_printf("%s wait%s %s", who.name, who.verb_ending, wait),
                          loss};
    if (is_notable && loss == TIME_MAKING_ROOM)
        return (Headline){text_intern_printf("%s spend%s %s of the time making room in memory%s",
                                             who.name, who.verb_ending, share.text,
                                             describe_fit(summary, limits)),
                          loss};
    PathFinding finding = finding_of_path(summary, path);
    return (Headline){text_intern_printf("%s compute%s %s of the time: %s of the path is %s",
                                         who.name, who.verb_ending,
                                         explanation_percent(parts.shares[TIME_COMPUTING]).text,
                                         explanation_percent(finding.share).text, finding.what),
                      TIME_IDLE};
}

Headline headline_of_run(const Summary *summary, const GArray *limits)
{
    g_autoptr(PathTotals) path = path_totals_new(summary->run, summary->window);
    Headline headline = {0};
    if (path_bound(summary->run, path) != BOUND_UNKNOWN)
        headline = headline_of_path(summary, path, limits);
    else
        headline = headline_of_messages(summary);
    if (headline.text && summary->run->simulation)
        headline.text = text_intern_printf("As simulated, %c%s", g_ascii_tolower(*headline.text),
                                           headline.text + 1);
    return headline;
}
