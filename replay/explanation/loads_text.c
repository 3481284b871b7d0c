/* The paragraph on the causes of the loads, and on the evictions behind them. */
#include "replay/explanation/paragraphs.h"

#include "replay/analyses/eviction_story.h"

/* What is 0, or unknown, is left out. */
static void tell_cause(GArray *lines, int64_t loads, const char *cause)
{
    if (loads > 0)
        explanation_add_row(lines, format_count(loads), "%s", cause);
}

/* It is interned. */
static const char *against_optimum(const Summary *summary)
{
    double times = summary_times_optimal(summary);
    gboolean exact = summary_optimum_is_exact(&summary->total);
    if (isnan(times))
        return "";
    if (times == 1)
        return exact ? ", the fewest that this task order allows"
                     : ", and no way to fewer was found for this task order";
    return text_intern_printf(", %.2f times the %s for this task order", times,
                              exact ? "optimum" : "fewest found");
}

static void tell_loads(GArray *lines, const Summary *summary)
{
    const Run *run = summary->run;
    const NodeSummary *total = &summary->total;
    if (total->loads == 0) {
        explanation_start(lines, "Nothing was loaded.");
        return;
    }
    int64_t own = summary_of_working_nodes(summary, offsetof(NodeSummary, loads));
    if (!scope_is_whole(summary->scope) && own != UNKNOWN) {
        explanation_start(lines, "%s made %s load%s in this part.",
                          explanation_working_nodes(run, TRUE), format_count(own).text,
                          plural(own));
        return;
    }
    if (total->loads == UNKNOWN || total->first_loads == UNKNOWN ||
        summary->worked_loads == UNKNOWN) {
        explanation_start(lines, "The causes of its %s%sloads are unknown: %s.",
                          total->loads == UNKNOWN ? "" : format_count(total->loads).text,
                          total->loads == UNKNOWN ? "" : " ",
                          run->n_violations > 0
                              ? "a law fails"
                              : "they need both the transfers and the tiles that each task used");
        return;
    }
    if (summary->worked_loads == 0)
        explanation_start(lines, "%s made no loads.", explanation_working_nodes(run, TRUE));
    else
        explanation_start(lines, "%s made %s load%s%s:", explanation_working_nodes(run, TRUE),
                          format_count(summary->worked_loads).text, plural(summary->worked_loads),
                          against_optimum(summary));
    tell_cause(lines, total->first_loads, "from bringing each tile in for the first time");
    tell_cause(lines, total->placement_loads,
               run->n_ranks > 1 && !explanation_gpus_work(run)
                   ? "from placement: a task runs on one rank, and its tile is on another"
                   : "from placement: a tile's tasks run on several nodes");
    tell_cause(lines, total->order_loads,
               summary_optimum_is_exact(total)
                   ? "from the task order: even the best evictions would need them"
                   : "from the task order: even the best evictions found would need them");
    tell_cause(lines, total->migration_loads,
               "from migrations: the program moved the tile to another owner");
    tell_cause(lines, total->choice_loads - MAX(total->migration_loads, 0),
               total->evictions > 0
                   ? "from eviction and prefetch choices"
                   : "from other choices, such as prefetches, or copies dropped and fetched again");
    if (total->order_loads == UNKNOWN && summary->worked_loads >= total->compulsory_loads)
        tell_cause(
            lines, summary->worked_loads - total->compulsory_loads,
            "from the task order or from choices: without residency, the trace cannot tell which");
    if (total->loads > summary->worked_loads)
        explanation_add(lines, "Other nodes took %s more, such as write-backs.",
                        format_count(total->loads - summary->worked_loads).text);
}

static void tell_evictions(GArray *lines, const Summary *summary)
{
    const char *obstacle = eviction_story_obstacle(summary);
    if (obstacle) {
        explanation_add(lines, "The trace %s.", obstacle);
        return;
    }
    const uint32_t *counts = summary->eviction_counts;
    const struct {
        uint32_t count;
        const char *meaning;
    } kinds[] = {
        {counts[EVICTION_NEEDLESS] + counts[EVICTION_FORCED], "of a tile that was needed again"},
        {counts[EVICTION_HARMLESS], "of one that was not"},
        {counts[EVICTION_REQUESTED], "at the program's request"},
        {counts[EVICTION_UNJUDGED], "whose cost depends on the tasks after the cut"}};
    uint32_t all = 0;
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const char *meaning =
            i == 1 && all == 0 ? "of a tile that was not needed again" : kinds[i].meaning;
        if (kinds[i].count > 0)
            g_string_append_printf(text, "%s%s %s", all ? ", " : "",
                                   format_count(kinds[i].count).text, meaning);
        all += kinds[i].count;
    }
    if (all == 0)
        explanation_add(lines, "Nothing was evicted.");
    else
        explanation_add(lines, "%s eviction%s: %s.", format_count(all).text, plural(all),
                        text->str);
}

void explain_loads(GArray *lines, const Summary *summary)
{
    tell_loads(lines, summary);
    tell_evictions(lines, summary);
}
