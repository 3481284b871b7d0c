#include "cli/gate.h"

#include "base/decimal.h"
#include "base/error.h"
#include "cli/console.h"
#include "replay/campaign/condition.h"
#include "replay/campaign/groups.h"

#include <math.h>
#include <string.h>

/* So that 105 is not over 1.05 times 100, whichever way 1.05 is rounded. */
#define ROUNDING 1e-14

typedef struct {
    Column column;
    double amount;
    gboolean is_ratio; /* to the baseline */
} Threshold;

typedef struct {
    unsigned n_failing, n_unjudged; /* runs */
} GateTally;

/* The unit of an amount that has none, or NULL for a count. */
static const char *plain_unit(Column column)
{
    static const char *const units[] = {
        [QUANTITY_BYTES] = "B", [QUANTITY_MILLISECONDS] = "ms", [QUANTITY_REAL] = "GFlop/s"};
    return units[column_table[column].quantity];
}

/* 1.05 was probably meant as 1.05x. Taken for an amount, it would make a gate that always or never
 * holds. */
static gboolean looks_like_ratio(const char *text, const Threshold *threshold)
{
    return g_ascii_isdigit(text[strlen(text) - 1]) && threshold->amount < 2 &&
           threshold->amount != floor(threshold->amount) &&
           column_table[threshold->column].quantity != QUANTITY_RATIO;
}

static gboolean parse_amount(const char *text, Threshold *threshold)
{
    Quantity quantity = column_table[threshold->column].quantity;
    const char *unit = NULL;
    uint64_t bytes = 0;
    Time time = 0;
    if (!parse_quantity(text, &threshold->amount, &unit) || threshold->amount < 0)
        return FALSE;
    gboolean times = g_strv_contains((const char *const[]){"x", "X", "×", NULL}, unit);
    threshold->is_ratio = times && !column_is_relative(threshold->column);
    if (times || !*unit ||
        (quantity == QUANTITY_REAL && g_ascii_strcasecmp(unit, plain_unit(threshold->column)) == 0))
        return TRUE;
    if (quantity == QUANTITY_BYTES && parse_bytes(text, &bytes))
        threshold->amount = (double)bytes;
    else if (quantity == QUANTITY_MILLISECONDS && parse_span(text, MILLISECOND, &time))
        threshold->amount = (double)time / MILLISECOND;
    else
        return FALSE;
    return TRUE;
}

static gboolean parse_threshold(const Campaign *campaign, const Condition *condition,
                                Threshold *threshold, GError **error)
{
    Variable variable = campaign_variable(campaign, "--fail-if", condition->subject, error);
    if (variable == NONE)
        return FALSE;
    if (variable >= N_COLUMNS)
        return misuse(error, "--fail-if %s: %s is a field; give a column, such as moved_bytes",
                      condition->text, condition->subject);
    threshold->column = variable;
    const char *unit = plain_unit(variable);
    if (!parse_amount(condition->value, threshold))
        return misuse(error,
                      "--fail-if %s: give a ratio to the baseline, such as 1.05x, or an amount, "
                      "such as %s%s",
                      condition->text,
                      column_table[variable].quantity == QUANTITY_BYTES ? "9Gi" : "2000",
                      unit ? unit : "");
    return !looks_like_ratio(condition->value, threshold) ||
           misuse(error, "--fail-if %s: for a ratio to the baseline, write %sx%s%s",
                  condition->text, condition->value,
                  unit ? "; for an amount, add its unit, such as " : "", unit ? unit : "");
}

gboolean gate_check_conditions(const Campaign *campaign, const GArray *conditions, GError **error)
{
    for (guint i = 0; i < conditions->len; i++)
        if (!parse_threshold(campaign, &g_array_index(conditions, Condition, i), &(Threshold){0},
                             error))
            return FALSE;
    return TRUE;
}

static void print_change(const Condition *condition, Column column, const RunFigures *run,
                         const RunFigures *baseline)
{
    double value = run->values[column], base = baseline ? baseline->values[column] : NAN;
    ShortText now = column_format(column, value), before = column_format(column, base);
    if (g_str_equal(now.text, before.text)) {
        now = column_format_exact(column, value);
        before = column_format_exact(column, base);
    }
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%s: %s ", run->label, column_table[column].key);
    if (!baseline || isnan(base) || value == base)
        g_string_append_printf(line, "is %s", now.text);
    else
        g_string_append_printf(line, "%s from %s in %s to %s", value > base ? "grew" : "fell",
                               before.text, baseline->label, now.text);
    if (base > 0 && value != base)
        g_string_append_printf(line, " (%.3f×)", value / base);
    g_string_append_printf(line, ", so %s holds", condition->text);
    console_error(line->str);
}

/* Why the condition cannot be judged for the run, or NULL. `baseline` is NULL if it has none. */
static char *find_obstacle(const Threshold *threshold, const RunFigures *run,
                           const RunFigures *baseline)
{
    if (threshold->is_ratio && !baseline)
        return g_strdup_printf("%s: no run is like for like with it, to be its baseline",
                               run->label);
    const RunFigures *needed[] = {run, threshold->is_ratio ? baseline : run};
    for (size_t i = 0; i < G_N_ELEMENTS(needed); i++) {
        if (needed[i]->caveats.kinds & CAVEAT_PART)
            return g_strdup_printf("%s: its figures are of a part of the run", needed[i]->label);
        if (needed[i]->caveats.kinds & CAVEATS_INCOMPLETE)
            return g_strdup_printf("%s: its trace is incomplete", needed[i]->label);
        if (isnan(needed[i]->values[threshold->column]) &&
            !(threshold->column == COLUMN_DIVERGENCE && needed[i]->has_same_tasks))
            return g_strdup_printf("%s: %s is unknown", needed[i]->label,
                                   column_table[threshold->column].key);
    }
    return NULL;
}

static gboolean is_met(const Condition *condition, const Threshold *threshold,
                       const RunFigures *run, const RunFigures *baseline)
{
    double value = run->values[threshold->column], limit = threshold->amount;
    if (threshold->is_ratio && baseline)
        limit *= baseline->values[threshold->column];
    return !isnan(value) &&
           condition_holds(condition, fabs(value - limit) <= ROUNDING * limit ? limit : value,
                           limit);
}

/* Under --key a baseline is just one of the runs, so amounts are tested on it too. */
static void judge_group(const Campaign *campaign, const GArray *conditions, const RunGroup *group,
                        GateTally *tally)
{
    const RunFigures *baseline = group->runs->len > 1 ? GROUP_RUN(group, 0) : NULL;
    for (guint r = 0; r < group->runs->len; r++) {
        const RunFigures *run = GROUP_RUN(group, r);
        gboolean fails = FALSE, is_unjudged = FALSE;
        for (guint i = 0; i < conditions->len; i++) {
            const Condition *condition = &g_array_index(conditions, Condition, i);
            Threshold threshold = {0};
            parse_threshold(campaign, condition, &threshold, NULL);
            if (r == 0 && baseline && (threshold.is_ratio || campaign->n_key_fields == 0))
                continue;
            g_autofree char *obstacle = find_obstacle(&threshold, run, baseline);
            if (obstacle) {
                g_autofree char *line =
                    g_strdup_printf("%s, so %s cannot be judged", obstacle, condition->text);
                if (tally->n_unjudged < LIMIT_RUNS)
                    console_error(line);
                is_unjudged = TRUE;
            } else if (is_met(condition, &threshold, run, baseline)) {
                print_change(condition, threshold.column, run, baseline);
                fails = TRUE;
            }
        }
        tally->n_failing += fails;
        tally->n_unjudged += is_unjudged;
    }
}

gboolean gate_judge(const Campaign *campaign, const GArray *conditions, GError **error)
{
    g_autoptr(GArray) groups = groups_alike(campaign);
    GateTally tally = {0};
    for (guint i = 0; i < groups->len; i++)
        judge_group(campaign, conditions, RUN_GROUP(groups, i), &tally);
    if (tally.n_failing > 0)
        g_set_error(error, TILEREEL_ERROR, ERROR_CONDITION, "--fail-if holds for %s run%s",
                    format_count(tally.n_failing).text, plural(tally.n_failing));
    else if (tally.n_unjudged > 0)
        (void)fail(error,
                   "--fail-if cannot be judged for %s run%s; give whole runs that have those "
                   "figures, each with a baseline",
                   format_count(tally.n_unjudged).text, plural(tally.n_unjudged));
    return tally.n_failing + tally.n_unjudged == 0;
}
