#include "replay/explanation/fit.h"

#include "replay/explanation/explanation_lines.h"
#include "replay/explanation/headline.h"

/* The size of every tile, or 0 if they differ or it is unknown. */
static uint64_t common_size(const Run *run)
{
    for (const Tile *tile = run->tiles; tile < run->tiles + run->n_tiles; tile++)
        if (tile->bytes != run->tiles->bytes || tile->most_bytes != tile->bytes)
            return 0;
    return run->n_tiles > 0 ? run->tiles->bytes : 0;
}

Fit fit_of(const Summary *summary)
{
    const Run *run = summary->run;
    int64_t evictions = summary_of_working_nodes(summary, offsetof(NodeSummary, evictions));
    int64_t all = summary_of_working_nodes(summary, offsetof(NodeSummary, peak_bytes));
    int64_t largest = 0, data = summary->working_set_bytes;
    unsigned count = 0;
    for (uint32_t i = 0; i < run->n_nodes; i++) {
        if (node_kind_does_work(run->nodes[i].kind, run->busy_kinds) &&
            summary->nodes[i].peak_bytes > 0) {
            largest = MAX(largest, summary->nodes[i].peak_bytes);
            count++;
        }
    }
    /* Where data that would fit is evicted all the same, its size explains nothing. */
    if (evictions == UNKNOWN || count == 0 || data <= 0 || (evictions > 0 && data <= largest))
        return (Fit){0};

    gboolean gpus = explanation_gpus_work(run);
    const char *noun = gpus ? "GPU" : run->n_ranks > 1 ? "rank" : "memory node";
    const char *where = gpus ? (count > 1 ? "on the GPUs" : "on the GPU") : "in memory";
    const char *verdict = text_intern_printf("fits %s", where);
    if (evictions > 0 && data > all)
        verdict = text_intern_printf("does not fit %s", where);
    else if (evictions > 0)
        verdict = text_intern_printf("does not fit on one %s", noun);
    else if (run->n_ranks > 1)
        verdict = text_intern_printf("is spread over %u ranks", run->n_ranks);

    uint64_t tile = common_size(run);
    ShortText whole =
        tile ? short_text("%s tile%s", format_count(data / tile).text, plural(data / tile))
             : format_bytes(data);
    ShortText held = tile ? format_count(largest / tile) : format_bytes(largest);
    const char *headline = text_intern_printf("T%s %s", headline_data_name(run) + 1, verdict);
    if (evictions == 0) /* so a peak is no limit */
        return (Fit){headline, text_intern_printf("%s, and nothing is evicted", whole.text)};
    const char *each = count > 1 ? text_intern_printf("each of %u %ss holds", count, noun)
                       : gpus    ? "the GPU holds"
                                 : "RAM holds";
    return (Fit){headline,
                 text_intern_printf("%s, and %s at most %s", whole.text, each, held.text)};
}
