/* A table for a document: a row for each run or set of repeats, in blocks of runs that are like for
 * like, with the best of each column in a block marked. */
#include "cli/reports/comparison.h"

#include "base/text_list.h"
#include "render/outputs/latex.h"
#include "replay/campaign/groups.h"

#include <math.h>
#include <string.h>

#define LABEL_COLUMN NONE

typedef struct {
    Variable variable; /* or LABEL_COLUMN */
    const char *heading;
    gboolean is_number;
    const char *unit_name; /* or NULL */
    double unit;
    int decimals;
} MarkupColumn;

typedef struct {
    const char *row_start, *between, *row_end;
    const char *bold_start, *bold_end, *unknown;
    const char *about; /* before a forecast */
    const char *between_blocks;
    void (*append_text)(GString *out, const char *text);
    void (*append_head)(GString *out, const GArray *shown);
    void (*append_foot)(GString *out, const char *note);
} Markup;

#define SHOWN(shown, i) (&g_array_index(shown, MarkupColumn, i))

/* A column has one unit and one count of decimals, so that its digits line up: enough for three
 * digits of its largest value, and two of its smallest. */
static MarkupColumn describe_column(const Campaign *campaign, Variable variable)
{
    MarkupColumn column = {variable, variable_heading(campaign, variable),
                           variable_is_number(campaign, variable), .unit = 1};
    if (variable >= N_COLUMNS || column_table[variable].quantity == QUANTITY_COUNT)
        return column;
    double largest = 0, smallest = INFINITY;
    for (guint i = 0; i < campaign->runs->len; i++) {
        double value = CAMPAIGN_RUN(campaign, i)->values[variable];
        largest = fmax(largest, value);
        smallest = value > 0 ? fmin(smallest, value) : smallest;
    }
    column.unit = column_unit(variable, largest, &column.unit_name);
    double wanted =
        fmax(2 - floor(log10(largest / column.unit)), 1 - floor(log10(smallest / column.unit)));
    column.decimals =
        largest > 0 && g_strcmp0(column.unit_name, "B") != 0 ? (int)CLAMP(wanted, 0, 4) : 0;
    return column;
}

static void add_columns(GArray *shown, const Campaign *campaign, const GArray *variables)
{
    for (guint i = 0; i < variables->len; i++) {
        MarkupColumn column = describe_column(campaign, g_array_index(variables, Variable, i));
        gboolean is_new = TRUE;
        for (guint j = 0; j < shown->len; j++)
            is_new &= SHOWN(shown, j)->variable != column.variable;
        if (is_new)
            g_array_append_val(shown, column);
    }
}

/* The fields that make the blocks come first. Those that all runs share are left out. */
static GArray *choose_columns(const Campaign *campaign, gboolean labelled)
{
    GArray *shown = g_array_new(FALSE, FALSE, sizeof(MarkupColumn));
    g_autoptr(GArray) fields = campaign_settings(campaign, campaign->by);
    g_array_append_vals(fields, campaign->by->data, campaign->by->len);
    for (Variable field = 0; field < campaign->n_fields; field++)
        if (campaign->fields[field].varies)
            g_array_append_vals(fields, &(Variable){FIELD_VARIABLE(field)}, 1);
    if (campaign->goes_by_fields)
        add_columns(shown, campaign, fields);
    if (labelled || shown->len == 0)
        g_array_append_vals(shown, &(MarkupColumn){LABEL_COLUMN, .heading = "run"}, 1);
    g_autoptr(GArray) settings = report_untold_settings(campaign);
    add_columns(shown, campaign, settings);
    g_autoptr(GArray) figures = report_short_columns(campaign);
    add_columns(shown, campaign, figures);
    return shown;
}

static ShortText number_text(const MarkupColumn *column, double value)
{
    double amount = value / column->unit;
    if (amount * pow(10, column->decimals) >= 0x1p53)
        return short_text("%.3g", amount);
    return format_decimal(amount, column->decimals);
}

/* It has only the decimals that its two digits need. */
static ShortText forecast_text(const MarkupColumn *column, double value)
{
    MarkupColumn coarser = *column;
    double rounded = forecast_round(value / column->unit);
    if (rounded > 0)
        coarser.decimals = (int)CLAMP(1 - floor(log10(rounded)), 0, column->decimals);
    return number_text(&coarser, rounded * column->unit);
}

static gboolean competes(const RunFigures *run)
{
    return !(run->caveats.kinds & (CAVEATS_INCOMPLETE | CAVEAT_SIMULATED));
}

/* As it is printed, so that two values which look the same are marked alike. Empty if the column
 * has no best, or all the block's runs tie. Only whole, recorded runs compete. */
static ShortText best_text(const MarkupColumn *column, const RunGroup *block)
{
    Best best = column->variable < N_COLUMNS ? column_table[column->variable].best : BEST_NONE;
    double least = NAN, greatest = NAN;
    for (guint i = 0; best != BEST_NONE && i < block->runs->len; i++) {
        if (!competes(GROUP_RUN(block, i)))
            continue;
        least = fmin(least, GROUP_RUN(block, i)->values[column->variable]);
        greatest = fmax(greatest, GROUP_RUN(block, i)->values[column->variable]);
    }
    if (isnan(least) ||
        g_str_equal(number_text(column, least).text, number_text(column, greatest).text))
        return (ShortText){""};
    return number_text(column, best == BEST_LEAST ? least : greatest);
}

static void append_cell(GString *out, const Markup *markup, const MarkupColumn *column,
                        const RunFigures *run, const char *best)
{
    if (column->variable >= N_COLUMNS) {
        markup->append_text(out, column->variable == LABEL_COLUMN
                                     ? run->label
                                     : variable_text(run, column->variable));
    } else if (isnan(run->values[column->variable])) {
        g_string_append(out, markup->unknown);
    } else {
        double value = run->values[column->variable];
        ShortText number = run_figure_is_forecast(run, column->variable)
                               ? forecast_text(column, value)
                               : number_text(column, value);
        if (run_figure_is_forecast(run, column->variable))
            g_string_append(out, markup->about);
        gboolean bold = g_str_equal(number.text, best) && competes(run);
        g_string_append_printf(out, "%s%s%s", bold ? markup->bold_start : "", number.text,
                               bold ? markup->bold_end : "");
    }
}

/* What a reader of the table alone must know of a run. */
static const struct {
    unsigned caveats;
    const char *sign, *text;
} footnotes[] = {{CAVEAT_SIMULATED, "*", "Simulated, and not measured; any times are forecasts."},
                 {CAVEAT_FAILS_LAW, "†", "Fails a check of the trace."},
                 {CAVEATS_TRACE_INCOMPLETE, "‡", "The trace is incomplete."},
                 {CAVEAT_PART, "§", "Only a part of the run."}};

/* "Changed: optimal policy, room for 54 tiles. " It is interned, and empty if they are too many. */
static const char *list_simulations(const Campaign *campaign)
{
    g_autoptr(GPtrArray) changes = text_list_new();
    for (guint i = 0; i < campaign->runs->len && changes->len <= LIMIT_RUNS; i++)
        if (CAMPAIGN_RUN(campaign, i)->caveats.simulation)
            text_list_add(changes, "%s", CAMPAIGN_RUN(campaign, i)->caveats.simulation);
    if (changes->len == 0 || changes->len > LIMIT_RUNS)
        return "";
    g_ptr_array_add(changes, NULL);
    g_autofree char *list = g_strjoinv("; ", (char **)changes->pdata);
    return text_intern_printf("Changed: %s. ", list);
}

static char *table_note(const Campaign *campaign, unsigned most_repeats)
{
    GString *note = g_string_new(NULL);
    if (most_repeats > 1)
        g_string_printf(note, "Medians of up to %u runs. ", most_repeats);
    unsigned needed = 0;
    for (guint i = 0; i < campaign->runs->len; i++)
        needed |= CAMPAIGN_RUN(campaign, i)->caveats.kinds;
    for (size_t i = 0; i < G_N_ELEMENTS(footnotes); i++)
        if (needed & footnotes[i].caveats)
            g_string_append_printf(
                note, "%s %s %s", footnotes[i].sign, footnotes[i].text,
                footnotes[i].caveats == CAVEAT_SIMULATED ? list_simulations(campaign) : "");
    return g_strchomp(g_string_free(note, FALSE));
}

static void append_block(GString *out, const Markup *markup, const GArray *shown,
                         const RunGroup *block)
{
    g_autofree ShortText *best = g_new(ShortText, shown->len);
    guint last_name = 0;
    for (guint c = 0; c < shown->len; c++) {
        best[c] = best_text(SHOWN(shown, c), block);
        last_name = SHOWN(shown, c)->variable >= N_COLUMNS ? c : last_name;
    }
    for (guint i = 0; i < block->runs->len; i++) {
        const RunFigures *run = GROUP_RUN(block, i);
        for (guint c = 0; c < shown->len; c++) {
            g_string_append(out, c ? markup->between : markup->row_start);
            append_cell(out, markup, SHOWN(shown, c), run, best[c].text);
            for (size_t note = 0; c == last_name && note < G_N_ELEMENTS(footnotes); note++)
                if (run->caveats.kinds & footnotes[note].caveats)
                    markup->append_text(out, footnotes[note].sign);
        }
        g_string_append(out, markup->row_end);
    }
}

/* Where `by` is empty, the rows are in the order of their fields. One setting that varies is then
 * what is compared. Of several nothing tells which is, and so no row competes with another. */
static GArray *competing_rows(const Campaign *campaign)
{
    if (campaign->by->len > 0)
        return groups_alike(campaign);
    g_autoptr(GArray) settings = campaign_settings(campaign, NULL);
    if (settings->len > 1)
        return groups_by(campaign, NULL, settings);
    GArray *all = groups_alike(campaign);
    group_sort(RUN_GROUP(all, 0), settings);
    return all;
}

/* Each problem is a block of its own. Rows that compete with none need no rule between them. */
static void append_blocks(GString *out, const Markup *markup, const GArray *shown,
                          const Campaign *campaign)
{
    g_autoptr(GArray) alike = competing_rows(campaign);
    guint last_rows = 0;
    for (guint a = 0; a < alike->len; a++) {
        g_autoptr(GArray) blocks = groups_by_problem(RUN_GROUP(alike, a));
        for (guint i = 0; i < blocks->len; i++) {
            guint rows = RUN_GROUP(blocks, i)->runs->len;
            if (last_rows > 0 && ((i == 0 && campaign->by->len > 0) || MAX(rows, last_rows) > 1))
                g_string_append(out, markup->between_blocks);
            append_block(out, markup, shown, RUN_GROUP(blocks, i));
            last_rows = rows;
        }
    }
}

/* Runs that the user labelled keep a row each. */
static void print_table(const Campaign *all, gboolean labelled, const Markup *markup, FILE *file)
{
    unsigned most_repeats = 1;
    g_autoptr(Campaign) medians = labelled ? NULL : groups_merge_repeats(all, &most_repeats);
    const Campaign *campaign = medians ? medians : all;
    g_autoptr(GArray) shown = choose_columns(campaign, labelled);
    g_autoptr(GString) out = g_string_new(NULL);
    markup->append_head(out, shown);
    append_blocks(out, markup, shown, campaign);
    g_autofree char *note = table_note(campaign, most_repeats);
    markup->append_foot(out, note);
    fputs(out->str, file);
}

/* At the start of a row, a [ or a * would belong to the \\ or the rule before it. The [ may be the
 * text's own, or that of a character which LaTeX lacks. */
static void append_latex_text(GString *out, const char *text)
{
    gsize start = out->len;
    latex_append_text(out, text);
    char first = out->str[start + strspn(out->str + start, " ")];
    if (first == '[' || first == '*')
        g_string_insert(out, (gssize)start, "{}");
}

static void append_latex_head(GString *out, const GArray *shown)
{
    g_string_append(out, LATEX_TABLE_SIGNATURE "\n"
                                               "% Bold is the best of a column between two rules.\n"
                                               "\\begin{tabular}{");
    gboolean has_units = FALSE;
    for (guint c = 0; c < shown->len; c++) {
        g_string_append_c(out, SHOWN(shown, c)->is_number ? 'r' : 'l');
        has_units |= SHOWN(shown, c)->unit_name != NULL;
    }
    g_string_append(out, "}\n\\toprule\n");
    for (guint c = 0; c < shown->len; c++)
        latex_append_text(g_string_append(out, c ? " & " : ""), SHOWN(shown, c)->heading);
    for (guint c = 0; has_units && c < shown->len; c++) {
        const char *unit = SHOWN(shown, c)->unit_name;
        g_string_append(out, c ? " & " : " \\\\\n");
        latex_append_text(out, unit ? short_text("(%s)", unit).text : "");
    }
    g_string_append(out, " \\\\\n\\midrule\n");
}

static void append_latex_foot(GString *out, const char *note)
{
    g_string_append(out, "\\bottomrule\n\\end{tabular}\n");
    if (!*note)
        return;
    latex_append_text(g_string_append(out, "\\par\\smallskip{\\footnotesize "), note);
    g_string_append(out, "\\par}\n");
}

void report_comparison_latex(const Campaign *campaign, gboolean labelled, FILE *file)
{
    static const Markup latex = {"",
                                 " & ",
                                 " \\\\\n",
                                 "\\textbf{",
                                 "}",
                                 "--",
                                 "$\\sim$",
                                 "\\midrule\n",
                                 append_latex_text,
                                 append_latex_head,
                                 append_latex_foot};
    print_table(campaign, labelled, &latex, file);
}

/* A backslash makes any punctuation plain. A dot needs one only where it could start a link. */
static void append_markdown_text(GString *out, const char *text)
{
    for (const char *at = text; *at; at++) {
        if (strchr("\\`*_{}[]()#|~$!@:^", *at) || (*at == '.' && at > text && at[-1] == 'w'))
            g_string_append_c(out, '\\');
        if (strchr("<>&", *at))
            g_string_append(out, *at == '<' ? "&lt;" : *at == '>' ? "&gt;" : "&amp;");
        else
            g_string_append_c(out, *at);
    }
}

static void append_markdown_head(GString *out, const GArray *shown)
{
    for (guint c = 0; c < shown->len; c++) {
        append_markdown_text(g_string_append(out, c ? " | " : "| "), SHOWN(shown, c)->heading);
        if (SHOWN(shown, c)->unit_name)
            g_string_append_printf(out, " (%s)", SHOWN(shown, c)->unit_name);
    }
    g_string_append(out, " |\n|");
    for (guint c = 0; c < shown->len; c++)
        g_string_append(out, SHOWN(shown, c)->is_number ? "---:|" : "---|");
    g_string_append_c(out, '\n');
}

static void append_markdown_foot(GString *out, const char *note)
{
    if (!*note)
        return;
    append_markdown_text(g_string_append_c(out, '\n'), note);
    g_string_append_c(out, '\n');
}

void report_comparison_markdown(const Campaign *campaign, gboolean labelled, FILE *file)
{
    static const Markup markdown = {"| ",
                                    " | ",
                                    " |\n",
                                    "**",
                                    "**",
                                    "–",
                                    "\\~",
                                    "",
                                    append_markdown_text,
                                    append_markdown_head,
                                    append_markdown_foot};
    print_table(campaign, labelled, &markdown, file);
}
