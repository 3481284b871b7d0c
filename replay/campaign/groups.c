#include "replay/campaign/groups.h"

#include <math.h>

/* Unknown comes last. */
static int compare_values(double a, double b)
{
    return isnan(a) || isnan(b) ? !isnan(b) - !isnan(a) : (a > b) - (a < b);
}

static int by_value(gconstpointer a, gconstpointer b)
{
    return compare_values(*(const double *)a, *(const double *)b);
}

static int by_variables(gconstpointer a, gconstpointer b, gpointer data)
{
    const RunFigures *left = *(const RunFigures *const *)a, *right = *(const RunFigures *const *)b;
    const GArray *variables = data;
    int order = 0;
    for (guint i = 0; i < variables->len && order == 0; i++) {
        Variable variable = g_array_index(variables, Variable, i);
        order = compare_values(left->values[variable], right->values[variable]);
    }
    return order;
}

void group_sort(const RunGroup *group, const GArray *variables)
{
    g_ptr_array_sort_with_data(group->runs, by_variables, (gpointer)variables);
}

gboolean runs_agree_in(const RunFigures *a, const RunFigures *b, const GArray *variables)
{
    for (guint i = 0; i < variables->len; i++) {
        Variable variable = g_array_index(variables, Variable, i);
        if (variable_text(a, variable) != variable_text(b, variable))
            return FALSE;
    }
    return TRUE;
}

gboolean runs_are_repeats(const Campaign *campaign, const RunFigures *a, const RunFigures *b)
{
    gboolean differ = FALSE;
    for (unsigned field = 0; field < campaign->n_fields; field++) {
        if (a->fields[field] == b->fields[field])
            continue;
        if (!campaign->fields[field].counts_repeats)
            return FALSE;
        differ = TRUE;
    }
    return differ;
}

/* A number alone would not say what it counts. */
static void append_setting(GString *text, const Campaign *campaign, const RunFigures *run,
                           Variable variable)
{
    g_string_append(text, text->len ? ", " : "");
    if (variable < N_COLUMNS)
        g_string_append_printf(text, "%s ", column_table[variable].heading);
    else if (campaign->fields[variable - N_COLUMNS].kind != FIELD_TEXT &&
             g_ascii_tolower(*variable_text(run, variable)) != 'v')
        g_string_append_printf(text, "%s=", variable_name(campaign, variable));
    g_string_append(text, variable_text(run, variable));
}

static void clear_group(gpointer group)
{
    g_ptr_array_unref(((RunGroup *)group)->runs);
}

static GArray *groups_new(void)
{
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(RunGroup));
    g_array_set_clear_func(groups, clear_group);
    return groups;
}

GArray *groups_by(const Campaign *campaign, const RunGroup *within, const GArray *variables)
{
    g_autoptr(GPtrArray) runs =
        within ? g_ptr_array_copy(within->runs, NULL, NULL) : g_ptr_array_new();
    for (guint i = 0; !within && i < campaign->runs->len; i++)
        g_ptr_array_add(runs, CAMPAIGN_RUN(campaign, i));
    g_ptr_array_sort_with_data(runs, by_variables, (gpointer)variables);

    GArray *groups = groups_new();
    for (guint i = 0; i < runs->len; i++) {
        if (i == 0 ||
            by_variables(&runs->pdata[i - 1], &runs->pdata[i], (gpointer)variables) != 0) {
            g_autoptr(GString) name = g_string_new(NULL);
            for (guint v = 0; v < variables->len; v++)
                append_setting(name, campaign, runs->pdata[i],
                               g_array_index(variables, Variable, v));
            g_array_append_vals(groups, &(RunGroup){text_intern(name->str), g_ptr_array_new()}, 1);
        }
        g_ptr_array_add(RUN_GROUP(groups, groups->len - 1)->runs, runs->pdata[i]);
    }
    return groups;
}

static int by_median(gconstpointer a, gconstpointer b, gpointer variable)
{
    return compare_values(group_median(a, *(Variable *)variable),
                          group_median(b, *(Variable *)variable));
}

GArray *groups_alike(const Campaign *campaign)
{
    g_autoptr(GArray) settings = campaign_settings(campaign, campaign->by);
    g_array_set_size(settings, campaign->by->len > 0 ? settings->len : 0);
    GArray *groups = groups_by(campaign, NULL, settings);
    Variable x = campaign->x;
    if (x != NONE)
        g_array_sort_with_data(groups, by_median, &x);
    return groups;
}

GArray *groups_by_problem(const RunGroup *within)
{
    GArray *groups = groups_new();
    g_autofree Problem *problems = g_new(Problem, within->runs->len);
    for (guint i = 0; i < within->runs->len; i++) {
        const RunFigures *run = GROUP_RUN(within, i);
        Problem own = run->caveats.kinds & CAVEATS_INCOMPLETE ? UNKNOWN_PROBLEM : run->problem;
        guint place = 0;
        while (place < groups->len && !problems_match(&problems[place], &own))
            place++;
        if (place == groups->len) {
            problems[place] = own;
            g_array_append_vals(groups, &(RunGroup){within->name, g_ptr_array_new()}, 1);
        }
        problem_complete(&problems[place], &own);
        g_ptr_array_add(RUN_GROUP(groups, place)->runs, (gpointer)run);
    }
    return groups;
}

double median_of(GArray *values)
{
    g_array_sort(values, by_value);
    while (values->len > 0 && isnan(g_array_index(values, double, values->len - 1)))
        g_array_set_size(values, values->len - 1);
    if (values->len == 0)
        return NAN;
    const double *sorted = &g_array_index(values, double, 0);
    return (sorted[(values->len - 1) / 2] + sorted[values->len / 2]) / 2;
}

double group_median(const RunGroup *group, Variable variable)
{
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < group->runs->len; i++)
        g_array_append_val(values, GROUP_RUN(group, i)->values[variable]);
    return median_of(values);
}

const RunFigures *group_median_run(const RunGroup *group, Variable variable)
{
    double median = group_median(group, variable);
    const RunFigures *found = NULL;
    for (guint i = 0; i < group->runs->len; i++) {
        double value = GROUP_RUN(group, i)->values[variable];
        if (value <= median && (!found || value > found->values[variable]))
            found = GROUP_RUN(group, i);
    }
    return found ? found : GROUP_RUN(group, 0);
}

static RunFigures merge_runs(const RunGroup *repeats)
{
    RunFigures merged = *GROUP_RUN(repeats, 0);
    for (Column column = 0; column < N_COLUMNS; column++)
        merged.values[column] = group_median(repeats, column);
    /* Each seed may give another problem. Two rows then match if their medians do. */
    g_autoptr(GArray) problems = groups_by_problem(repeats);
    if (problems->len > 1)
        merged.problem =
            (Problem){merged.values[COLUMN_TASKS], NAN, merged.values[COLUMN_WORKING_SET],
                      merged.values[COLUMN_FLOPS], NAN, 0};
    for (guint i = 1; i < repeats->runs->len; i++) {
        const Caveats *own = &GROUP_RUN(repeats, i)->caveats;
        merged.caveats.kinds |= own->kinds;
        merged.caveats.failed_law = MAX(merged.caveats.failed_law, own->failed_law);
    }
    return merged;
}

Campaign *groups_merge_repeats(const Campaign *campaign, unsigned *most_repeats)
{
    Campaign *merged = g_memdup2(campaign, sizeof *campaign);
    merged->runs = g_array_copy(campaign->runs);
    merged->y = g_array_copy(campaign->y);
    merged->by = g_array_copy(campaign->by);
    g_autoptr(GArray) telling = campaign_settings(campaign, campaign->by);
    g_array_append_vals(telling, campaign->by->data, campaign->by->len);
    gboolean has_repeats = FALSE;
    for (unsigned field = 0; field < campaign->n_fields; field++) {
        merged->fields[field].varies = FALSE;
        for (guint i = 0; i < telling->len; i++)
            merged->fields[field].varies |=
                g_array_index(telling, Variable, i) == FIELD_VARIABLE(field);
        has_repeats |= campaign->fields[field].varies && !merged->fields[field].varies;
    }
    *most_repeats = 1;
    if (!has_repeats)
        return merged;
    g_autoptr(GArray) groups = groups_by(campaign, NULL, telling);
    g_array_set_size(merged->runs, groups->len);
    for (guint i = 0; i < groups->len; i++) {
        *CAMPAIGN_RUN(merged, i) = merge_runs(RUN_GROUP(groups, i));
        *most_repeats = MAX(*most_repeats, RUN_GROUP(groups, i)->runs->len);
    }
    return merged;
}

/* In characters. A chart would cut a longer list of names short. */
#define LONGEST_LIST 60

const char *groups_title(const Campaign *campaign)
{
    g_autoptr(GString) title = g_string_new(NULL);
    g_autoptr(GArray) groups = groups_by(campaign, NULL, campaign->by);
    guint n_runs = campaign->runs->len;
    if (!campaign->goes_by_fields && n_runs <= LIMIT_RUNS)
        for (guint i = 0; i < n_runs; i++)
            g_string_append_printf(title, "%s%s", i ? " vs " : "",
                                   CAMPAIGN_RUN(campaign, i)->label);
    else if (campaign->by->len == 1 && groups->len > 1 && groups->len <= LIMIT_RUNS)
        for (guint i = 0; i < groups->len; i++)
            g_string_append_printf(title, "%s%s", i ? " vs " : "", RUN_GROUP(groups, i)->name);
    if (title->len == 0 || g_utf8_strlen(title->str, -1) > LONGEST_LIST)
        g_string_printf(title, "%s run%s", format_count(n_runs).text, plural(n_runs));
    for (unsigned field = 0; field < campaign->n_fields; field++)
        if (!campaign->fields[field].varies)
            append_setting(title, campaign, CAMPAIGN_RUN(campaign, 0), FIELD_VARIABLE(field));
    return text_intern(title->str);
}
