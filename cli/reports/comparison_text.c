#include "cli/reports/comparison.h"

#include "replay/campaign/baselines.h"
#include "replay/campaign/groups.h"

#include <math.h>
#include <string.h>

const char *report_divergence_text(const Run *run, const Run *first, const Divergence *found)
{
    if (!found)
        return "unknown, as a trace records no tasks";
    if (!found->differs)
        return "nowhere";
    g_autofree char *own = run_describe_task(run, found->tasks[1]);
    g_autofree char *other = run_describe_task(first, found->tasks[0]);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "at %s ms, task %s ", format_exact_ms(found->time).text,
                    format_count(found->number).text);
    if (found->tasks[0] == NONE || found->tasks[1] == NONE)
        g_string_append_printf(text, "is one more for its worker: %s, against %s", own, other);
    else if (g_str_equal(own, other) && g_str_equal(found->differs, "tiles")) /* too many to list */
        g_string_append_printf(text, "differs in its later %s: %s", found->differs, own);
    else
        g_string_append_printf(text, "differs in its %s: %s, against %s", found->differs, own,
                               other);
    g_string_append(text,
                    divergence_describe_match(found, (const Run *const[]){first, run},
                                              (const char *const[]){"the first", "this run"}));
    return text_intern(text->str);
}

GArray *report_short_columns(const Campaign *campaign)
{
    static const Variable main_columns[] = {COLUMN_MAKESPAN,     COLUMN_GFLOPS,  COLUMN_MOVED,
                                            COLUMN_LOADS,        COLUMN_RELOADS, COLUMN_EVICTIONS,
                                            COLUMN_TIMES_OPTIMAL};
    GArray *shown = g_array_copy(campaign->y);
    for (size_t i = 0; i < G_N_ELEMENTS(main_columns) && campaign->y->len == 0; i++)
        if (campaign_knows(campaign, main_columns[i]))
            g_array_append_val(shown, main_columns[i]);
    return shown;
}

GArray *report_untold_settings(const Campaign *campaign)
{
    GArray *settings = g_array_new(FALSE, FALSE, sizeof(Variable));
    for (unsigned field = 0; field < campaign->n_operand_fields && !campaign->goes_by_fields;
         field++) {
        gboolean is_told = TRUE;
        for (guint i = 0; i < campaign->runs->len; i++)
            is_told &= strstr(CAMPAIGN_RUN(campaign, i)->label,
                              CAMPAIGN_RUN(campaign, i)->fields[field]) != NULL;
        if (campaign->fields[field].varies && !is_told)
            g_array_append_vals(settings, &(Variable){FIELD_VARIABLE(field)}, 1);
    }
    return settings;
}

/* Runs that go by their labels are few as a rule, and get all the counts. */
static GArray *choose_columns(const Campaign *campaign)
{
    GArray *shown = report_short_columns(campaign);
    if (campaign->y->len == 0 && !campaign->goes_by_fields) {
        g_array_set_size(shown, 0);
        for (Variable column = 0; column <= COLUMN_TIMES_OPTIMAL; column++)
            g_array_append_val(shown, column);
    }
    g_autoptr(GArray) settings = report_untold_settings(campaign);
    g_array_prepend_vals(shown, settings->data, settings->len);
    return shown;
}

static void print_simulations(const Campaign *campaign)
{
    unsigned printed = 0;
    for (guint i = 0; i < campaign->runs->len; i++) {
        const RunFigures *run = CAMPAIGN_RUN(campaign, i);
        if (!run->caveats.simulation)
            continue;
        if (printed++ == 0)
            puts("Simulated runs, whose times are forecasts (~)");
        printf("  %s: %s; ", run->label, run->caveats.simulation);
        if (forecast_exists(run->caveats.forecast))
            printf("a real run should take %s\n",
                   forecast_format_range(run->caveats.forecast).text);
        else
            puts("no forecast, for a reason that `tilereel stats` gives");
    }
    if (printed > 0)
        putchar('\n');
}

/* A ratio of two figures that are known is "-" where the second is 0. */
static const char *ratio_text(const RunFigures *run, Column column, gboolean terms_are_known)
{
    return isnan(run->values[column]) && terms_are_known ? "-" : variable_text(run, column);
}

static void add_row(Table *table, const Campaign *campaign, const RunFigures *run,
                    const GArray *shown)
{
    for (unsigned i = 0; campaign->goes_by_fields && i < campaign->n_fields; i++)
        (variable_is_number(campaign, FIELD_VARIABLE(i)) ? table_number
                                                         : table_text)(table, run->fields[i]);
    if (!campaign->goes_by_fields)
        table_text(table, run->label);
    for (guint i = 0; i < shown->len; i++) {
        Variable variable = g_array_index(shown, Variable, i);
        table_number(table,
                     variable == COLUMN_TIMES_OPTIMAL
                         ? ratio_text(run, variable, !isnan(run->values[COLUMN_OPTIMAL_LOADS]))
                         : variable_text(run, variable));
    }
}

static void print_figures(const Campaign *campaign, const GArray *groups)
{
    g_autoptr(GArray) shown = choose_columns(campaign);
    g_autoptr(GString) headings = g_string_new(campaign->goes_by_fields ? "" : "run");
    for (unsigned i = 0; campaign->goes_by_fields && i < campaign->n_fields; i++)
        g_string_append_printf(headings, "%s%s", i ? "," : "", campaign->fields[i].name);
    for (guint i = 0; i < shown->len; i++) {
        Variable variable = g_array_index(shown, Variable, i);
        g_string_append_printf(headings, ",%s", variable_heading(campaign, variable));
    }
    puts("Whole runs, summed over their nodes");
    Table *table = table_new(FALSE, headings->str);
    gboolean approximate = FALSE, gpus = FALSE;
    for (const RunGroup *group = RUN_GROUP(groups, 0); group < RUN_GROUP(groups, groups->len);
         group++)
        for (guint i = 0; i < group->runs->len; i++) {
            add_row(table, campaign, GROUP_RUN(group, i), shown);
            gpus |= GROUP_RUN(group, i)->on_gpus;
            approximate |= GROUP_RUN(group, i)->approximate;
        }
    table_finish(table);
    for (guint i = 0; i < campaign->runs->len; i++) {
        const RunFigures *run = CAMPAIGN_RUN(campaign, i);
        if (run->caveats.kinds & CAVEATS_INCOMPLETE)
            printf("  %s: %s.\n", run->label, caveats_describe_lack(run->caveats));
    }
    if (campaign_knows(campaign, COLUMN_OPTIMAL_LOADS) && campaign->y->len == 0)
        printf("  The optimum is for each run's own task order, on the %s that ran tasks%s.\n",
               gpus ? "GPUs" : "nodes",
               approximate ? "; it is approximate, as tiles differ in size" : "");
}

static void print_ratios(const Campaign *campaign)
{
    const RunFigures *first = CAMPAIGN_RUN(campaign, 0);
    g_autoptr(GString) headings = g_string_new("run");
    for (Column column = 0; column < N_RATIOS; column++)
        g_string_append_printf(headings, ",%s", column_table[column].heading);
    g_autofree char *baseline = baseline_name(campaign, first);
    printf("\nRatios to %s\n", baseline);
    Table *table = table_new(FALSE, headings->str);
    for (guint i = first->baseline_runs > 1 ? 0 : 1; i < campaign->runs->len; i++) {
        const RunFigures *run = CAMPAIGN_RUN(campaign, i);
        table_text(table, run->label);
        for (Column column = 0; column < N_RATIOS; column++)
            table_number(table,
                         ratio_text(run, COLUMN_RATIOS + column,
                                    !isnan(run->values[column] + run->baseline_values[column])));
    }
    table_finish(table);
}

static void print_divergences(const Campaign *campaign)
{
    const RunFigures *first = CAMPAIGN_RUN(campaign, 0);
    unsigned printed = 0;
    for (guint i = 1; i < campaign->runs->len && first->divergence; i++) {
        const RunFigures *run = CAMPAIGN_RUN(campaign, i);
        if (!run->divergence)
            continue;
        if (printed++ == 0)
            printf("\nWhere a worker's tasks first differ from those in %s (see it with "
                   "--at diverge)\n",
                   first->label);
        printf("  %s: %s\n", run->label, run->divergence);
    }
}

void report_comparison_text(const Campaign *campaign)
{
    g_autoptr(GArray) groups = groups_alike(campaign);
    print_simulations(campaign);
    print_figures(campaign, groups);
    gboolean has_one_baseline = campaign->runs->len > 1;
    for (guint i = 0; i < campaign->runs->len; i++)
        has_one_baseline &= CAMPAIGN_RUN(campaign, i)->baseline == 0;
    if (has_one_baseline) {
        print_ratios(campaign);
        print_divergences(campaign);
    }
}
