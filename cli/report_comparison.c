#include "cli/report.h"

#include "replay/analyses/comparison.h"

#include <math.h>
#include <stdio.h>

enum {
    MAKESPAN,
    MOVED,
    LOADS,
    RELOADS,
    AVOIDABLE,
    EVICTIONS,
    EXCESS,
    N_MEASURES
};

static const struct {
    const char *key, *heading;
    json_t *(*to_json)(int64_t value);
    void (*to_table)(Table *table, int64_t value);
} measures[N_MEASURES] = {
    [MAKESPAN] = {"makespan_ms", "makespan", report_json_time, table_span},
    [MOVED] = {"moved_bytes", "moved", report_json_count, table_bytes},
    [LOADS] = {"loads", "loads", report_json_count, table_count},
    [RELOADS] = {"reloads", "reloads", report_json_count, table_count},
    [AVOIDABLE] = {"avoidable_reloads", "avoidable", report_json_count, table_count},
    [EVICTIONS] = {"evictions", "evictions", report_json_count, table_count},
    [EXCESS] = {"loads_above_optimal", "above optimal", report_json_count, table_count},
};

static int64_t measure(const LabelledSummary *entry, int which)
{
    const NodeSummary *total = &entry->summary->total;
    Interval window = entry->summary->run->window;
    return (int64_t[N_MEASURES]){
        window.end - window.start, total->loaded_bytes, total->loads,       total->reloads,
        total->avoidable_reloads,  total->evictions,    total->choice_loads}[which];
}

/* NAN where there is none. Nothing is as much as nothing. */
static double divide(int64_t value, int64_t base)
{
    return value < 0 || base < 0 ? NAN
           : value == base       ? 1
           : base                ? (double)value / (double)base
                                 : NAN;
}

static double ratio(const LabelledSummary *runs, unsigned run, int which)
{
    return divide(measure(&runs[run], which), measure(runs, which));
}

static double times_optimal(const LabelledSummary *entry)
{
    return divide(entry->summary->worked_loads, entry->summary->total.optimal_loads);
}

static gboolean know_tasks(const LabelledSummary *runs, unsigned run)
{
    return (runs[0].summary->run->knows & runs[run].summary->run->knows & KNOWS_TASKS) != 0;
}

static uint32_t divergence(const LabelledSummary *runs, unsigned run)
{
    return know_tasks(runs, run)
               ? comparison_divergence(runs[0].summary->run, runs[run].summary->run)
               : NONE;
}

static json_t *ratio_json(double value)
{
    return isnan(value) ? json_null() : json_real(value);
}

static json_t *task_json(const Run *run, uint32_t task)
{
    if (task == run->n_tasks)
        return json_null();
    g_autofree char *description = comparison_describe_task(run, task);
    return json_pack("{so ss}", "start_ms", report_json_time(run->tasks[task].start), "description",
                     description);
}

static json_t *divergence_json(const LabelledSummary *runs, unsigned run)
{
    uint32_t task = divergence(runs, run);
    if (task == NONE)
        return json_null();
    return json_pack("{sI so so}", "task", (json_int_t)task + 1, "in_this_run",
                     task_json(runs[run].summary->run, task), "in_first_run",
                     task_json(runs[0].summary->run, task));
}

void report_comparison_json(const LabelledSummary *runs, unsigned count)
{
    json_t *array = json_array();
    for (unsigned i = 0; i < count; i++) {
        json_t *totals = json_object(), *ratios = json_object();
        for (int m = 0; m < N_MEASURES; m++) {
            json_object_set_new(totals, measures[m].key, measures[m].to_json(measure(&runs[i], m)));
            json_object_set_new(ratios, measures[m].key, ratio_json(ratio(runs, i, m)));
        }
        json_object_set_new(totals, "times_optimal", ratio_json(times_optimal(&runs[i])));
        json_t *diverges =
            know_tasks(runs, i) ? json_boolean(divergence(runs, i) != NONE) : json_null();
        json_t *run =
            json_pack("{ss so so so so}", "label", runs[i].label, "totals", totals, "ratios",
                      ratios, "diverges", diverges, "divergence", divergence_json(runs, i));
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
    Table *table = table_new(TRUE, g_string_append(headings, ",diverges_at_task")->str);
    for (unsigned i = 0; i < count; i++) {
        table_text(table, runs[i].label);
        for (int m = 0; m < N_MEASURES; m++)
            measures[m].to_table(table, measure(&runs[i], m));
        for (int m = -1; m < N_MEASURES; m++) {
            double value = m < 0 ? times_optimal(&runs[i]) : ratio(runs, i, m);
            table_number(table, isnan(value) ? "" : short_text("%.6g", value).text);
        }
        uint32_t task = divergence(runs, i);
        table_count(table, task == NONE ? UNKNOWN : (int64_t)task + 1);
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
    uint32_t task = divergence(runs, run);
    printf("  %s: ", runs[run].label);
    if (task == NONE) {
        puts(know_tasks(runs, run) ? "nowhere" : "unknown, as a trace records no tasks");
        return;
    }
    g_autofree char *own = comparison_describe_task(runs[run].summary->run, task);
    g_autofree char *first = comparison_describe_task(runs[0].summary->run, task);
    printf("task %s is %s, against %s\n", format_count(task + 1).text, own, first);
}

void report_comparison_text(const LabelledSummary *runs, unsigned count)
{
    puts("Whole runs, summed over their nodes");
    Table *table = table_of_measures(",times optimal");
    gboolean optimal = FALSE, approximate = FALSE, gpus = FALSE;
    for (const LabelledSummary *entry = runs; entry < runs + count; entry++) {
        table_text(table, entry->label);
        for (int m = 0; m < N_MEASURES; m++)
            measures[m].to_table(table, measure(entry, m));
        add_ratio(table, times_optimal(entry), entry->summary->worked_loads != UNKNOWN);
        gpus |= node_kind_does_work(NODE_GPU, entry->summary->run->busy_kinds);
        optimal |= entry->summary->worked_loads != UNKNOWN;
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
            add_ratio(table, ratio(runs, i, m), measure(runs, m) >= 0 && measure(&runs[i], m) >= 0);
    }
    table_finish(table);

    printf("\nWhere the tasks, in order of starting, first differ from %s's\n", runs[0].label);
    for (unsigned i = 1; i < count; i++)
        print_divergence(runs, i);
}
