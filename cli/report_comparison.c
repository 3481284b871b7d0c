#include "cli/report.h"

#include "cli/measures.h"
#include "replay/analyses/comparison.h"

#include <math.h>
#include <stdio.h>

static double ratio(const LabelledSummary *runs, unsigned run, int which)
{
    return summary_ratio(measure_of(runs[run].summary, which), measure_of(runs->summary, which));
}

static gboolean know_tasks(const LabelledSummary *runs, unsigned run)
{
    return (runs[0].summary->run->knows & runs[run].summary->run->knows & KNOWS_TASKS) != 0;
}

static Divergence divergence(const LabelledSummary *runs, unsigned run)
{
    return know_tasks(runs, run)
               ? comparison_divergence(runs[0].summary->run, runs[run].summary->run)
               : (Divergence){.task = NONE};
}

static json_t *task_json(const Run *run, uint32_t task)
{
    if (task == run->n_tasks)
        return json_null();
    g_autofree char *description = comparison_describe_task(run, task);
    return json_pack(
        "{so so ss}", "start_ms", report_json_time(comparison_clock(run, run->tasks[task].start)),
        "trace_start_ms", report_json_time(run->tasks[task].start), "description", description);
}

static json_t *divergence_json(const LabelledSummary *runs, unsigned run)
{
    Divergence found = divergence(runs, run);
    if (found.task == NONE)
        return json_null();
    return json_pack("{sI so so so ss}", "task", (json_int_t)found.task + 1, "in_this_run",
                     task_json(runs[run].summary->run, found.task), "in_first_run",
                     task_json(runs[0].summary->run, found.task), "time_ms",
                     report_json_time(found.time), "differs", found.differs);
}

void report_comparison_json(const LabelledSummary *runs, unsigned count)
{
    json_t *array = json_array();
    for (unsigned i = 0; i < count; i++) {
        json_t *ratios = json_object();
        for (int m = 0; m < N_MEASURES; m++)
            json_object_set_new(ratios, measures[m].key, report_json_real(ratio(runs, i, m)));
        json_t *diverges =
            know_tasks(runs, i) ? json_boolean(divergence(runs, i).task != NONE) : json_null();
        json_t *run = json_pack("{ss so so so}", "label", runs[i].label, "ratios", ratios,
                                "diverges", diverges, "divergence", divergence_json(runs, i));
        g_autoptr(json_t) report = report_json(runs[i].summary);
        json_object_update(run, report);
        json_array_append_new(array, run);
    }
    g_autoptr(json_t) all = json_pack("{so}", "runs", array);
    report_print_json(all);
}

void report_comparison_csv(const LabelledSummary *runs, unsigned count)
{
    g_autoptr(GString) headings = g_string_new("label");
    for (int m = 0; m < N_MEASURES; m++)
        g_string_append_printf(headings, ",%s", measures[m].key);
    g_string_append(headings, ",times_optimal");
    for (int m = 0; m < N_MEASURES; m++)
        g_string_append_printf(headings, ",%s_ratio", m == MAKESPAN ? "makespan" : measures[m].key);
    Table *table = table_new(TRUE, g_string_append(headings, ",diverges_at_task,simulated")->str);
    for (unsigned i = 0; i < count; i++) {
        table_text(table, runs[i].label);
        for (int m = 0; m < N_MEASURES; m++)
            measures[m].to_table(table, measure_of(runs[i].summary, m));
        for (int m = -1; m < N_MEASURES; m++) {
            double value = m < 0 ? summary_times_optimal(runs[i].summary) : ratio(runs, i, m);
            table_number(table, isnan(value) ? "" : short_text("%.6g", value).text);
        }
        uint32_t task = divergence(runs, i).task;
        table_count(table, task == NONE ? UNKNOWN : (int64_t)task + 1);
        table_text(table, runs[i].summary->run->simulation ? runs[i].summary->run->simulation : "");
    }
    table_finish(table);
}

static Table *table_of_measures(const char *more)
{
    g_autoptr(GString) headings = g_string_new("run");
    for (int m = 0; m < N_MEASURES; m++)
        g_string_append_printf(headings, ",%s", measures[m].heading);
    return table_new(FALSE, g_string_append(headings, more)->str);
}

static void add_ratio(Table *table, double value, gboolean known)
{
    table_number(table, !known ? "?" : isnan(value) ? "-" : short_text("%.2f×", value).text);
}

static void print_divergence(const LabelledSummary *runs, unsigned run)
{
    Divergence found = divergence(runs, run);
    printf("  %s: ", runs[run].label);
    if (found.task == NONE) {
        puts(know_tasks(runs, run) ? "nowhere" : "unknown, as a trace records no tasks");
        return;
    }
    g_autofree char *own = comparison_describe_task(runs[run].summary->run, found.task);
    g_autofree char *first = comparison_describe_task(runs[0].summary->run, found.task);
    printf("at %s ms, task %s ", format_exact_ms(found.time).text,
           format_count(found.task + 1).text);
    if (g_str_equal(found.differs, "count"))
        printf("is in one run alone: %s, against %s\n", own, first);
    else if (g_str_equal(own, first)) /* in operands that the description leaves out */
        printf("differs in its later %s: %s\n", found.differs, own);
    else
        printf("differs in its %s: %s, against %s\n", found.differs, own, first);
}

static void print_simulations(const LabelledSummary *runs, unsigned count)
{
    unsigned printed = 0;
    for (const LabelledSummary *entry = runs; entry < runs + count; entry++) {
        if (!entry->summary->run->simulation)
            continue;
        if (printed++ == 0)
            puts("Simulated runs, whose tasks keep their recorded times");
        printf("  %s: %s\n", entry->label, entry->summary->run->simulation);
    }
    if (printed > 0)
        putchar('\n');
}

void report_comparison_text(const LabelledSummary *runs, unsigned count)
{
    print_simulations(runs, count);
    puts("Whole runs, summed over their nodes");
    Table *table = table_of_measures(",times optimal");
    gboolean optimal = FALSE, approximate = FALSE, gpus = FALSE;
    for (const LabelledSummary *entry = runs; entry < runs + count; entry++) {
        table_text(table, entry->label);
        for (int m = 0; m < N_MEASURES; m++)
            measures[m].to_table(table, measure_of(entry->summary, m));
        add_ratio(table, summary_times_optimal(entry->summary),
                  entry->summary->total.optimal_loads != UNKNOWN);
        gpus |= node_kind_does_work(NODE_GPU, entry->summary->run->busy_kinds);
        optimal |= entry->summary->total.optimal_loads != UNKNOWN;
        for (uint32_t i = 0; i < entry->summary->run->n_nodes; i++)
            approximate |= entry->summary->nodes[i].approximate;
    }
    table_finish(table);
    if (optimal)
        printf("  The optimum is for each run's own task order, on the %s that ran tasks%s.\n",
               gpus ? "GPUs" : "nodes",
               approximate ? "; it is approximate, as tiles differ in size" : "");

    printf("\nRatios to %s\n", runs[0].label);
    table = table_of_measures("");
    for (unsigned i = 1; i < count; i++) {
        table_text(table, runs[i].label);
        for (int m = 0; m < N_MEASURES; m++)
            add_ratio(table, ratio(runs, i, m),
                      measure_of(runs->summary, m) >= 0 && measure_of(runs[i].summary, m) >= 0);
    }
    table_finish(table);

    printf("\nWhere the tasks, in order of starting, first differ from %s's (see it with --at "
           "diverge)\n",
           runs[0].label);
    for (unsigned i = 1; i < count; i++)
        print_divergence(runs, i);
}
