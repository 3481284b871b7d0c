#include "replay/explanation/explanation.h"

#include "replay/explanation/paragraphs.h"

GArray *explanation_of_run(const Summary *summary, const char *label)
{
    GArray *lines = explanation_new();
    g_autoptr(PathTotals) path = path_totals_new(summary->run, summary->window);
    explain_verdict(lines, summary, path, label);
    explain_path(lines, summary, path);
    explain_idle_time(lines, summary);
    explain_memory(lines, summary);
    explain_loads(lines, summary);
    return lines;
}

static void append_tile(GString *text, const char *before, const Run *run, uint32_t copy,
                        const char *after)
{
    const char *name = run_copy_name(run, copy);
    if (name)
        g_string_append_printf(text, "%s%s%s", before, name, after);
}

char *explanation_of_eviction(const Run *run, const Eviction *eviction)
{
    GString *text = g_string_new(NULL);
    if (eviction->n_waits > 1)
        g_string_printf(text, "%s stall, in %s waits: ", format_span(eviction->stall).text,
                        format_count(eviction->n_waits).text);
    else if (eviction->stall > 0)
        g_string_printf(text, "%s stall: ", format_span(eviction->stall).text);
    g_string_append(text, run->nodes[run->copies[eviction->victim].node].name);
    append_tile(text, " evicted ", run, eviction->victim, "");
    append_tile(text, " for ", run, eviction->made_room_for, "");
    g_string_append_printf(text, " and needed it %s later",
                           format_span(eviction_needed_after(run, eviction)).text);
    append_tile(text, "; ", run, eviction->better_victim, " was dead");
    g_string_append(text, eviction->kind == EVICTION_FORCED ? "; no dead tile could go." : ".");
    return g_string_free(text, FALSE);
}

const char *explanation_of_ranking(const Summary *summary)
{
    return summary_knows_stalls(summary)
               ? "The costliest evictions, by how long a worker then waited for the reload:"
               : "Stalls are unknown here. These evicted tiles were needed again soonest:";
}
