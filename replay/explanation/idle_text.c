/* The paragraph on who waits for whom. */
#include "replay/explanation/paragraphs.h"

#include "replay/path/idle_causes.h"

/* Of the workers' time. */
#define NOTABLE_IDLE 0.1

#define PAIRS_TOLD 4

static const char *rank_label(const Run *run, uint32_t rank)
{
    for (uint32_t i = 0; i < run->n_nodes; i++)
        if (run->nodes[i].rank == rank)
            return run->nodes[i].rank_label;
    return "?";
}

static const char *party_name(const Run *run, IdleCause cause, uint32_t party)
{
    if (cause == IDLE_FOR_TASK)
        return run_worker_name(run, party);
    return text_intern_printf("rank %s", rank_label(run, party));
}

/* The longest wait of each of those that wait most. */
static void tell_pairs(GArray *lines, const Run *run, const IdleTotals *idle, IdleCause cause)
{
    g_autoptr(GHashTable) told = map_new();
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < idle->pairs[cause]->len && g_hash_table_size(told) < PAIRS_TOLD; i++) {
        const IdlePair *pair = &g_array_index(idle->pairs[cause], IdlePair, i);
        if (map_get(told, pair->waiting) != NONE)
            continue;
        map_set(told, pair->waiting, 0);
        g_string_append_printf(text, "%s%s %s %s (%s)", text->len ? ", " : "",
                               party_name(run, cause, pair->waiting),
                               text->len ? "for" : "waits most for",
                               party_name(run, cause, pair->awaited), format_span(pair->time).text);
    }
    explanation_add(lines, "Who waits for whom: %s.", text->str);
}

static int longest_first(gconstpointer a, gconstpointer b, gpointer times)
{
    const Time *time = times;
    return COMPARE(time[*(const IdleCause *)b], time[*(const IdleCause *)a]);
}

void explain_idle_time(GArray *lines, const Summary *summary)
{
    static const char *const meanings[N_IDLE_CAUSES] = {
        "waiting for a task on another worker", "waiting for a message from another rank",
        "waiting for the program to submit a task", "unexplained"};
    Time all = summary->total.time[ACTIVITY_IDLE];
    if (all <= 0 || summary_time_share(summary, all) < NOTABLE_IDLE)
        return;
    g_autoptr(IdleTotals) idle = idle_totals_new(summary);
    if (!idle)
        return;
    explanation_start(lines, "Its %s%s idle for %s of the time, %s in all:",
                      explanation_gpus_work(summary->run) ? "GPU " : "",
                      summary->n_working == 1 ? "worker was" : "workers were",
                      explanation_percent(summary_time_share(summary, all)).text,
                      format_span(all).text);
    IdleCause causes[N_IDLE_CAUSES] = {IDLE_FOR_TASK, IDLE_FOR_MESSAGE, IDLE_FOR_SUBMISSION,
                                       IDLE_UNEXPLAINED};
    g_qsort_with_data(causes, N_IDLE_CAUSES, sizeof *causes, longest_first, idle->times);
    for (const IdleCause *cause = causes; cause < causes + N_IDLE_CAUSES; cause++)
        if ((double)idle->times[*cause] >= NOTABLE_ROW * (double)all)
            explanation_add_row(lines, format_span(idle->times[*cause]), "%s", meanings[*cause]);
    /* Among many workers, which one ran the awaited task is chance. */
    if (summary_time_share(summary, idle->times[IDLE_FOR_MESSAGE]) >= NOTABLE_IDLE)
        tell_pairs(lines, summary->run, idle, IDLE_FOR_MESSAGE);
    else if (summary_time_share(summary, idle->times[IDLE_FOR_TASK]) >= NOTABLE_IDLE &&
             summary->n_working <= PAIRS_TOLD)
        tell_pairs(lines, summary->run, idle, IDLE_FOR_TASK);
}
