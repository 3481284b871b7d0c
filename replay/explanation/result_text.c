#include "replay/explanation/result_text.h"

#include "base/text_list.h"
#include "replay/explanation/explanation_lines.h"
#include "replay/explanation/headline.h"

/* Between two runs' shares of prefetches. */
#define NOTABLE_DIFFERENCE 0.3

GPtrArray *result_text_of_run(const Run *run)
{
    GPtrArray *sentences = text_list_new();
    const Summary *summary = run_totals_summary(run);
    const NodeSummary *total = &summary->total;
    if (total->loads <= 0 || total->loaded_bytes == UNKNOWN)
        return sentences;
    text_list_add(sentences, "%s moved, in %s transfer%s.", format_bytes(total->loaded_bytes).text,
                  format_count(total->loads).text, plural(total->loads));
    int64_t loads = summary_of_working_nodes(summary, offsetof(NodeSummary, loads));
    int64_t reloads = summary_of_working_nodes(summary, offsetof(NodeSummary, reloads));
    if (total->evictions == 0)
        text_list_add(sentences, "Nothing was evicted: %s fits.", headline_data_name(run));
    else if (reloads > 0 && loads > 0)
        text_list_add(sentences,
                      "%s of the loads into %s brought back a tile that had been evicted.",
                      explanation_percent((double)reloads / (double)loads).text,
                      explanation_working_nodes(run, FALSE));
    return sentences;
}

static ShortText format_share(double share)
{
    return share == 0 ? short_text("none") : explanation_percent(share);
}

GPtrArray *result_text_of_race(const Run *const runs[2], const char *const labels[2])
{
    GPtrArray *sentences = text_list_new();
    const Summary *first = run_totals_summary(runs[0]), *last = run_totals_summary(runs[1]);
    double prefetched[] = {summary_prefetched_share(first), summary_prefetched_share(last)};
    if (fabs(prefetched[0] - prefetched[1]) >= NOTABLE_DIFFERENCE)
        text_list_add(sentences, "Loads that were prefetches: %s (%s) against %s (%s).",
                      format_share(prefetched[0]).text, labels[0], format_share(prefetched[1]).text,
                      labels[1]);
    if (first->total.loaded_bytes > 0 && last->total.loaded_bytes > 0)
        text_list_add(sentences, "Data moved: %s (%s) against %s (%s).",
                      format_bytes(first->total.loaded_bytes).text, labels[0],
                      format_bytes(last->total.loaded_bytes).text, labels[1]);
    return sentences;
}
