#include "replay/campaign/campaign.h"

#include "base/error.h"
#include "base/map.h"
#include "replay/campaign/baselines.h"

#include <math.h>
#include <string.h>

RunFigures run_figures(const Run *run)
{
    const Summary *summary = run_summary(run);
    RunFigures figures = {.caveats = run_caveats(run),
                          .problem = run_problem(run),
                          .knows_times = run_knows(run, KNOWS_TIMES)};
    columns_of_summary(summary, figures.values);
    for (uint32_t i = 0; i < run->n_nodes; i++)
        figures.on_gpus |= run->nodes[i].kind == NODE_GPU && summary->nodes[i].tasks > 0;
    for (uint32_t i = 0; i < run->n_nodes; i++) {
        figures.approximate |= summary->nodes[i].approximate;
        if (!figures.on_gpus || run->nodes[i].kind == NODE_GPU)
            figures.time_is_estimate |= summary->nodes[i].time_is_estimate;
    }
    return figures;
}

static GArray *variables_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Variable));
}

Campaign *campaign_new(void)
{
    Campaign campaign = {.runs = g_array_new(FALSE, FALSE, sizeof(RunFigures)),
                         .x = NONE,
                         .y = variables_new(),
                         .by = variables_new()};
    return g_memdup2(&campaign, sizeof campaign);
}

void campaign_free(Campaign *campaign)
{
    g_array_unref(campaign->runs);
    g_array_unref(campaign->y);
    g_array_unref(campaign->by);
    g_free(campaign);
}

const char *variable_name(const Campaign *campaign, Variable variable)
{
    return variable < N_COLUMNS ? column_table[variable].key
                                : campaign->fields[variable - N_COLUMNS].name;
}

const char *variable_heading(const Campaign *campaign, Variable variable)
{
    return variable < N_COLUMNS ? column_table[variable].heading
                                : variable_name(campaign, variable);
}

const char *variable_title(const Campaign *campaign, Variable variable)
{
    return variable < N_COLUMNS ? column_table[variable].title : variable_name(campaign, variable);
}

gboolean variable_is_number(const Campaign *campaign, Variable variable)
{
    FieldKind kind =
        variable < N_COLUMNS ? FIELD_NUMBER : campaign->fields[variable - N_COLUMNS].kind;
    return kind != FIELD_TEXT && kind != FIELD_VERSION;
}

const char *variable_text(const RunFigures *run, Variable variable)
{
    if (variable >= N_COLUMNS)
        return run->fields[variable - N_COLUMNS];
    return text_intern((run_figure_is_forecast(run, variable)
                            ? column_format_forecast
                            : column_format)(variable, run->values[variable])
                           .text);
}

static Variable find_variable(const Campaign *campaign, const char *name)
{
    for (Variable variable = 0; variable < FIELD_VARIABLE(campaign->n_fields); variable++)
        if (g_str_equal(name, variable_name(campaign, variable)))
            return variable;
    return NONE;
}

gboolean campaign_add_field(Campaign *campaign, const char *name, FieldKind kind, GError **error)
{
    if (find_variable(campaign, name) != NONE ||
        g_strv_contains((const char *const[]){"label", "simulated", "incomplete", NULL}, name))
        return misuse(
            error, "--key: the table has a column %s already; give the field another name", name);
    campaign->fields[campaign->n_fields++] = (NameField){text_intern(name), .kind = kind};
    return TRUE;
}

Variable campaign_variable(const Campaign *campaign, const char *flag, const char *name,
                           GError **error)
{
    Variable found = find_variable(campaign, name);
    if (found != NONE)
        return found;
    const char *names[N_COLUMNS + MOST_FIELDS], *nearest = NULL;
    for (Variable variable = 0; variable < FIELD_VARIABLE(campaign->n_fields); variable++) {
        names[variable] = variable_name(campaign, variable);
        nearest = !nearest && g_str_has_prefix(names[variable], name) ? names[variable] : nearest;
    }
    nearest = nearest ? nearest : text_nearest(name, names, FIELD_VARIABLE(campaign->n_fields));
    if (g_str_has_prefix(nearest, name) || text_is_near(name, nearest))
        (void)misuse(error, "%s: there is no column or field %s; did you mean %s?", flag, name,
                     nearest);
    else
        (void)misuse(error,
                     "%s: there is no column or field %s; --key names fields, and the header of "
                     "--csv lists the columns",
                     flag, name);
    return NONE;
}

static gboolean add_variables(const Campaign *campaign, const char *flag, const GArray *names,
                              GArray *variables, GError **error)
{
    for (guint i = 0; i < names->len; i++) {
        Variable variable =
            campaign_variable(campaign, flag, g_array_index(names, const char *, i), error);
        if (variable == NONE)
            return FALSE;
        g_array_append_val(variables, variable);
    }
    return TRUE;
}

gboolean campaign_set_roles(Campaign *campaign, const char *x, const GArray *y, const GArray *by,
                            GError **error)
{
    campaign->by_was_given = by->len > 0;
    campaign->x = x ? campaign_variable(campaign, "--x", x, error) : NONE;
    return (!x || campaign->x != NONE) && add_variables(campaign, "--y", y, campaign->y, error) &&
           add_variables(campaign, "--by", by, campaign->by, error);
}

static int by_numbers_within(gconstpointer a, gconstpointer b)
{
    return field_collate(*(char *const *)a, *(char *const *)b);
}

/* Names keep the order in which the user gave them. But a shell lists n12 before n8, so values
 * that all have digits are sorted. */
static void place_texts(Campaign *campaign, unsigned field)
{
    g_autoptr(GHashTable) places = map_new();
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    gboolean have_digits = TRUE;
    for (guint i = 0; i < campaign->runs->len; i++) {
        const char *text = CAMPAIGN_RUN(campaign, i)->fields[field];
        if (map_get(places, GPOINTER_TO_SIZE(text)) == NONE)
            g_ptr_array_add(texts, (gpointer)text);
        map_set(places, GPOINTER_TO_SIZE(text), 0);
        have_digits &= strpbrk(text, G_CSET_DIGITS) != NULL;
    }
    if (have_digits)
        g_ptr_array_sort(texts, by_numbers_within);
    for (guint i = 0; i < texts->len; i++)
        map_set(places, GPOINTER_TO_SIZE(texts->pdata[i]), i);
    for (guint i = 0; i < campaign->runs->len; i++) {
        RunFigures *run = CAMPAIGN_RUN(campaign, i);
        run->values[FIELD_VARIABLE(field)] = map_get(places, GPOINTER_TO_SIZE(run->fields[field]));
    }
}

static void order_field(Campaign *campaign, unsigned index)
{
    NameField *field = &campaign->fields[index];
    field->counts_repeats = field_is_named_for_repeats(field->name) && field->kind != FIELD_VERSION;
    for (guint i = 0; i < campaign->by->len; i++)
        field->counts_repeats &= g_array_index(campaign->by, Variable, i) != FIELD_VARIABLE(index);
    for (guint i = 0; i < campaign->runs->len; i++) {
        RunFigures *run = CAMPAIGN_RUN(campaign, i);
        const char *value = run->fields[index], *first = CAMPAIGN_RUN(campaign, 0)->fields[index];
        run->values[FIELD_VARIABLE(index)] = field_amount(field->kind, value);
        field->varies |= value != first;
        field->counts_repeats &= field_differs_only_in_digits(value, first) && !strchr(value, '.');
    }
    if (!variable_is_number(campaign, FIELD_VARIABLE(index)))
        place_texts(campaign, index);
}

/* A version such as 0.9 is written as a number, and is taken for a setting as numbers are. */
static gboolean holds_text(const Campaign *campaign, Variable field)
{
    for (guint i = 0; i < campaign->runs->len && !variable_is_number(campaign, field); i++)
        if (isnan(field_amount(FIELD_NUMBER, variable_text(CAMPAIGN_RUN(campaign, i), field))))
            return TRUE;
    return FALSE;
}

/* Where x is a field, each other setting makes a line. Where it is a column, numbers such as the
 * matrix's size are what moves a run along it. */
static void choose_by(Campaign *campaign)
{
    gboolean x_is_field = campaign->x != NONE && campaign->x >= N_COLUMNS;
    g_autoptr(GArray) settings = campaign_settings(campaign, NULL);
    for (guint i = 0; i < settings->len; i++) {
        Variable setting = g_array_index(settings, Variable, i);
        if (setting != campaign->x && (x_is_field || holds_text(campaign, setting)))
            g_array_append_val(campaign->by, setting);
    }
}

void campaign_finish(Campaign *campaign)
{
    for (unsigned field = 0; field < campaign->n_fields; field++)
        order_field(campaign, field);
    if (!campaign->by_was_given)
        choose_by(campaign);
    baselines_assign(campaign);
}

gboolean campaign_knows(const Campaign *campaign, Column column)
{
    for (guint i = 0; i < campaign->runs->len; i++)
        if (!isnan(CAMPAIGN_RUN(campaign, i)->values[column]))
            return TRUE;
    return FALSE;
}

GArray *campaign_settings(const Campaign *campaign, const GArray *except)
{
    GArray *settings = variables_new();
    for (unsigned field = 0; field < campaign->n_fields; field++) {
        Variable variable = FIELD_VARIABLE(field);
        gboolean counts = campaign->fields[field].varies &&
                          (variable == campaign->x || !campaign->fields[field].counts_repeats);
        for (guint i = 0; except && i < except->len; i++)
            counts &= g_array_index(except, Variable, i) != variable;
        if (counts)
            g_array_append_val(settings, variable);
    }
    return settings;
}
