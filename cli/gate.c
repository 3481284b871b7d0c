#include "cli/gate.h"

#include "base/decimal.h"
#include "base/error.h"
#include "cli/console.h"
#include "replay/campaign/condition.h"

#include <math.h>

/* So that 105 is not over 1.05 times 100, whichever way 1.05 is rounded. */
#define ROUNDING 1e-14

typedef struct {
    Column column;
    double amount;
    gboolean is_ratio; /* to the first run */
} Threshold;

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
    if (times || !*unit)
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
    return parse_amount(condition->value, threshold) ||
           misuse(error,
                  "--fail-if %s: give a ratio to the first run, such as 1.05x, or an amount, such "
                  "as 2000, 9GiB or 1.2s",
                  condition->text);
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
                         const RunFigures *first)
{
    double value = run->values[column], base = first->values[column];
    ShortText now = column_format(column, value), before = column_format(column, base);
    if (g_str_equal(now.text, before.text)) {
        now = column_format_exact(column, value);
        before = column_format_exact(column, base);
    }
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%s: %s ", run->caveats.label, column_table[column].key);
    if (isnan(base) || value == base)
        g_string_append_printf(line, "is %s", now.text);
    else
        g_string_append_printf(line, "%s from %s in %s to %s", value > base ? "grew" : "fell",
                               before.text, first->caveats.label, now.text);
    if (base > 0 && value != base)
        g_string_append_printf(line, " (%.3f×)", value / base);
    g_string_append_printf(line, ", so %s holds", condition->text);
    console_error(line->str);
}

gboolean gate_judge(const Campaign *campaign, const GArray *conditions, GError **error)
{
    const RunFigures *first = CAMPAIGN_RUN(campaign, 0);
    unsigned n_failing = 0, n_unknown = 0;
    for (guint r = 1; r < campaign->runs->len; r++) {
        const RunFigures *run = CAMPAIGN_RUN(campaign, r);
        gboolean fails = FALSE;
        for (guint i = 0; i < conditions->len; i++) {
            const Condition *condition = &g_array_index(conditions, Condition, i);
            Threshold threshold = {0};
            if (!parse_threshold(campaign, condition, &threshold, error))
                return FALSE;
            double value = run->values[threshold.column],
                   limit = threshold.amount *
                           (threshold.is_ratio ? first->values[threshold.column] : 1);
            if (isnan(value) || isnan(limit)) {
                g_autofree char *line = g_strdup_printf("%s: %s is unknown, so %s cannot be judged",
                                                        (isnan(value) ? run : first)->caveats.label,
                                                        condition->subject, condition->text);
                if (isnan(value) || r == 1)
                    console_error(line);
                n_unknown++;
            } else if (condition_holds(condition,
                                       fabs(value - limit) <= ROUNDING * limit ? limit : value,
                                       limit)) {
                print_change(condition, threshold.column, run, first);
                fails = TRUE;
            }
        }
        n_failing += fails;
    }
    if (n_failing > 0)
        g_set_error(error, TILEREEL_ERROR, ERROR_CONDITION, "--fail-if holds for %s run%s",
                    format_count(n_failing).text, plural(n_failing));
    else if (n_unknown > 0)
        (void)fail(error, "--fail-if needs figures that a run lacks; give another column, or save "
                          "the run's figures again with this version");
    return n_failing + n_unknown == 0;
}
