#include "cli/gate.h"

#include "base/decimal.h"
#include "base/error.h"
#include "cli/console.h"
#include "replay/campaign/baselines.h"
#include "replay/campaign/condition.h"
#include "replay/campaign/name_pairs.h"

#include <math.h>
#include <string.h>

/* So that 105 is not over 1.05 times 100, whichever way 1.05 is rounded. */
#define ROUNDING 1e-14

#define HOW_TO_PAIR "say what is compared, as in --key '{version}/{sched}-n{n}' --by version"

typedef struct {
    Column column;
    double amount;
    gboolean is_ratio; /* to the baseline */
} Threshold;

typedef struct {
    const Campaign *campaign;
    const GArray *conditions;
    Threshold *thresholds;          /* by condition */
    unsigned n_failing, n_unjudged; /* runs */
    gboolean needs_pairing;         /* a run is unjudged for want of a baseline of its problem */
} Gate;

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
    if (variable >= COLUMN_RATIOS && variable < COLUMN_RATIOS + N_RATIOS) {
        *threshold = (Threshold){variable - COLUMN_RATIOS, threshold->amount, .is_ratio = TRUE};
        return TRUE;
    }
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

/* `base` is the figure in `base_name`, or NAN. `ending` concludes the line. */
static void print_change(Column column, const RunFigures *run, double base, const char *base_name,
                         const char *ending)
{
    double value = run->values[column];
    ShortText now = column_format(column, value), before = column_format(column, base);
    if (value != base && g_str_equal(now.text, before.text)) {
        now = column_format_exact(column, value);
        before = column_format_exact(column, base);
    }
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%s: %s ", run->label, column_table[column].key);
    if (isnan(base) || value == base)
        g_string_append_printf(line, "is %s", now.text);
    else
        g_string_append_printf(line, "%s from %s in %s to %s", value > base ? "grew" : "fell",
                               before.text, base_name, now.text);
    if (base > 0 && value != base)
        g_string_append_printf(line, " (%.3f×)", value / base);
    g_string_append(line, ending);
    console_error(line->str);
}

static gboolean needs_baseline(const Threshold *threshold)
{
    return threshold->is_ratio || column_is_relative(threshold->column);
}

/* Why the run does not have the figure that is tested, or NULL. */
static char *find_lack(const Threshold *threshold, const RunFigures *run)
{
    if (run->caveats.kinds & CAVEAT_PART)
        return g_strdup_printf("%s: its figures are of a part of the run", run->label);
    if (run->caveats.kinds & CAVEATS_INCOMPLETE)
        return g_strdup_printf("%s: its trace is incomplete", run->label);
    if (run_figure_is_forecast(run, threshold->column))
        return g_strdup_printf("%s: it is simulated, and its %s is no measurement", run->label,
                               column_table[threshold->column].key);
    if (isnan(run->values[threshold->column]) &&
        !(threshold->column == COLUMN_DIVERGENCE && run->has_same_tasks))
        return g_strdup_printf("%s: %s is unknown", run->label,
                               column_table[threshold->column].key);
    return NULL;
}

/* Why the run cannot be set against that baseline, which is NULL if it has none; or else NULL. */
static char *find_mismatch(const RunFigures *run, const RunFigures *baseline)
{
    if (!baseline)
        return g_strdup_printf("%s: no run is like for like with it, to be its baseline",
                               run->label);
    if (problems_match(&run->problem, &baseline->problem))
        return NULL;
    g_autofree char *contrast = problems_contrast(&run->problem, &baseline->problem);
    return g_strdup_printf("%s: it is of another problem than its baseline %s (%s)", run->label,
                           baseline->label, contrast);
}

static gboolean is_met(const Condition *condition, const Threshold *threshold,
                       const RunFigures *run, double base)
{
    double value = run->values[threshold->column];
    double limit = threshold->amount * (threshold->is_ratio ? base : 1);
    return !isnan(value) &&
           condition_holds(condition, fabs(value - limit) <= ROUNDING * limit ? limit : value,
                           limit);
}

typedef enum {
    VERDICT_HOLDS = 1 << 0,
    VERDICT_UNJUDGED = 1 << 1,
} GateVerdict;

/* Returns a GateVerdict, or 0 for a pass. A condition that holds fails the run even against a
 * baseline of another problem, but only against one of its own problem can the run pass. */
static unsigned judge_condition(Gate *gate, guint index, const RunFigures *run,
                                const RunFigures *baseline)
{
    const Condition *condition = &g_array_index(gate->conditions, Condition, index);
    const Threshold *threshold = &gate->thresholds[index];
    gboolean is_relative = needs_baseline(threshold);
    g_autofree char *obstacle = find_lack(threshold, run);
    if (!obstacle && is_relative && baseline)
        obstacle = find_lack(threshold, baseline);
    double base = baseline ? run->baseline_values[threshold->column] : NAN;
    if (!obstacle && (baseline || !is_relative) && is_met(condition, threshold, run, base)) {
        g_autofree char *base_name = baseline_name(gate->campaign, run);
        g_autofree char *ending = g_strdup_printf(", so %s holds", condition->text);
        print_change(threshold->column, run, base, base_name, ending);
        return VERDICT_HOLDS;
    }
    if (!obstacle && is_relative) {
        obstacle = find_mismatch(run, baseline);
        gate->needs_pairing |= obstacle != NULL;
    }
    if (obstacle && gate->n_unjudged < LIMIT_RUNS) {
        g_autofree char *line =
            g_strdup_printf("%s, so %s cannot be judged", obstacle, condition->text);
        console_error(line);
    }
    return obstacle ? VERDICT_UNJUDGED : 0;
}

/* Under --key a baseline is just one of the runs, so amounts are tested on it too. */
static void judge_run(Gate *gate, const RunFigures *run, gboolean is_baseline)
{
    const RunFigures *baseline = run_baseline(gate->campaign, run);
    unsigned verdicts = 0;
    for (guint i = 0; i < gate->conditions->len; i++)
        if (!is_baseline ||
            (gate->campaign->goes_by_fields && !needs_baseline(&gate->thresholds[i])))
            verdicts |= judge_condition(gate, i, run, baseline == run ? NULL : baseline);
    gate->n_failing += (verdicts & VERDICT_HOLDS) != 0;
    gate->n_unjudged += (verdicts & VERDICT_UNJUDGED) != 0;
}

/* Counts the conditions that hold where the user may have meant them to be tested: ratios between
 * runs that their names pair, and amounts on a new run that was taken for the baseline. */
static unsigned judge_overlooked(const Gate *gate)
{
    g_autoptr(GArray) pairs = name_pairs_overlooked(gate->campaign);
    unsigned count = 0;
    for (guint p = 0; p < pairs->len; p++) {
        RunPair pair = g_array_index(pairs, RunPair, p);
        for (guint i = 0; i < gate->conditions->len; i++) {
            const Threshold *threshold = &gate->thresholds[i];
            double base = pair.older->values[threshold->column];
            if (column_is_relative(threshold->column) ||
                run_figure_is_forecast(pair.run, threshold->column) ||
                run_figure_is_forecast(pair.older, threshold->column) ||
                !is_met(&g_array_index(gate->conditions, Condition, i), threshold, pair.run,
                        base) ||
                count++ >= LIMIT_RUNS)
                continue;
            const RunFigures *baseline = run_baseline(gate->campaign, pair.run);
            g_autofree char *ending =
                baseline == pair.run ? g_strdup(", but it was taken for a baseline")
                                     : g_strdup_printf(", but its baseline is %s", baseline->label);
            print_change(threshold->column, pair.run, base, pair.older->label, ending);
        }
    }
    return count;
}

gboolean gate_judge(const Campaign *campaign, const GArray *conditions, GError **error)
{
    if (conditions->len == 0)
        return TRUE;
    g_autofree Threshold *thresholds = g_new0(Threshold, conditions->len);
    for (guint i = 0; i < conditions->len; i++)
        parse_threshold(campaign, &g_array_index(conditions, Condition, i), &thresholds[i], NULL);
    Gate gate = {campaign, conditions, .thresholds = thresholds};
    g_autofree gboolean *is_baseline = baselines_find_used(campaign);
    for (guint i = 0; i < campaign->runs->len; i++)
        judge_run(&gate, CAMPAIGN_RUN(campaign, i), is_baseline[i]);
    if (gate.n_failing > 0) {
        gboolean compares_several = !campaign->by_was_given && campaign->by->len > 1;
        g_set_error(error, TILEREEL_ERROR, ERROR_CONDITION, "--fail-if holds for %s run%s%s",
                    format_count(gate.n_failing).text, plural(gate.n_failing),
                    compares_several ? "; to compare along one field alone, name it with --by"
                                     : "");
        return FALSE;
    }
    if (gate.n_unjudged > 0)
        return fail(error, "--fail-if cannot be judged for %s run%s; %s",
                    format_count(gate.n_unjudged).text, plural(gate.n_unjudged),
                    gate.needs_pairing
                        ? "give each a baseline of the same problem, and " HOW_TO_PAIR
                        : "give whole runs in which those figures were measured");
    return judge_overlooked(&gate) == 0 ||
           fail(error, "--fail-if cannot tell which runs you mean to compare; give the old runs "
                       "first, and " HOW_TO_PAIR);
}
