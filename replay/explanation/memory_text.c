/* The paragraph on what memory held, and on fetching ahead. */
#include "replay/explanation/paragraphs.h"

#include "replay/explanation/finding.h"
#include "replay/path/late_loading.h"

/* Of the workers' time. */
#define NOTABLE_LOADING 0.05

static void tell_shares(GArray *lines, const Run *run, MemoryShares shares)
{
    double ahead = shares.of[MEMORY_EARLY] + shares.of[MEMORY_UNUSED];
    const char *nodes = explanation_working_nodes(run, FALSE);
    if (ahead >= MUCH_MEMORY && ahead >= shares.of[MEMORY_SPENT])
        explanation_start(lines,
                          "%s of the memory of %s holds tiles that came before their task needed "
                          "them, or for nothing:",
                          explanation_percent(ahead).text, nodes);
    else if (shares.of[MEMORY_SPENT] >= MUCH_MEMORY)
        explanation_start(lines,
                          "%s of the memory of %s holds tiles that go without being used again:",
                          explanation_percent(shares.of[MEMORY_SPENT]).text, nodes);
    else
        explanation_start(lines, "The memory of %s, over time:", nodes);
    g_autoptr(GString) text = g_string_new(NULL);
    for (MemoryUse use = 0; use < N_MEMORY_USES; use++)
        if (shares.of[use] >= NOTABLE_SHARE)
            g_string_append_printf(text, "%s%s %s", text->len ? ", " : "",
                                   explanation_percent(shares.of[use]).text,
                                   memory_use_meaning(use));
    explanation_add(lines, "%s.", text->str);
}

static void tell_prefetching(GArray *lines, const Summary *summary)
{
    double prefetched = summary_prefetched_share(summary);
    int64_t wasted = summary_of_working_nodes(summary, offsetof(NodeSummary, wasted_prefetches));
    explanation_add(
        lines,
        "%s of the loads were prefetches, and %s prefetched tile%s evicted before any use. "
        "In StarPU, STARPU_PREFETCH=0 tries the run without them.",
        explanation_percent(prefetched).text, wasted > 0 ? format_count(wasted).text : "no",
        wasted > 1 ? "s were" : " was");
}

static void tell_late_loading(GArray *lines, const Summary *summary, gboolean starts)
{
    Time loading = summary->total.time[ACTIVITY_LOADING];
    if (summary_time_share(summary, loading) < NOTABLE_LOADING)
        return;
    Time late = late_loading(summary);
    if (late == UNKNOWN)
        return;
    double prefetched = summary_prefetched_share(summary);
    (starts ? explanation_start : explanation_add)(
        lines,
        "Of %s of loading, %s was for tasks that had been ready for longer than their loads "
        "take.%s",
        format_span(loading).text, explanation_percent((double)late / (double)loading).text,
        prefetched == 0 ? " No load was a prefetch." : "");
}

void explain_memory(GArray *lines, const Summary *summary)
{
    MemoryShares shares = {0};
    gboolean is_short = finding_of_memory(summary, &shares);
    if (is_short)
        tell_shares(lines, summary->run, shares);
    if (is_short && finding_prefetches_too_early(summary, shares))
        tell_prefetching(lines, summary);
    else
        tell_late_loading(lines, summary, !is_short);
}
