#include "cli/reports/comparison.h"

#include "base/error.h"

static json_t *task_json(const Run *run, uint32_t task)
{
    if (task == NONE)
        return json_null();
    g_autofree char *description = run_describe_task(run, task);
    return json_pack(
        "{so so ss}", "start_ms", report_json_time(comparison_clock(run, run->tasks[task].start)),
        "trace_start_ms", report_json_time(run->tasks[task].start), "description", description);
}

void report_add_divergence(json_t *report, const Run *run, const Run *first,
                           const Divergence *found)
{
    json_t *place = json_null();
    if (found && found->differs)
        place = json_pack("{sI so so so ss}", "task", (json_int_t)found->number, "in_this_run",
                          task_json(run, found->tasks[1]), "in_first_run",
                          task_json(first, found->tasks[0]), "time_ms",
                          report_json_time(found->time), "differs", found->differs);
    json_object_set_new(report, "diverges",
                        found ? json_boolean(found->differs != NULL) : json_null());
    json_object_set_new(report, "divergence", place);
}

/* Prints it as a value that is `depth` levels deep. */
static void print_nested(const json_t *json, int depth)
{
    g_autofree char *text = json_dumps(json, REPORT_JSON_STYLE);
    for (const char *at = text; *at; at++)
        if (putchar(*at) == '\n')
            printf("%*s", 2 * depth, "");
}

static void print_run(const Campaign *campaign, const RunFigures *run, json_t *report)
{
    json_t *fields = json_object(), *ratios = json_object();
    for (unsigned i = 0; i < campaign->n_fields; i++)
        json_object_set_new(fields, campaign->fields[i].name, json_string(run->fields[i]));
    for (Column column = 0; column < N_RATIOS; column++)
        json_object_set_new(ratios, column_table[column].key,
                            report_json_real(run->values[COLUMN_RATIOS + column]));
    if (!run->divergence)
        report_add_divergence(report, NULL, NULL, NULL);
    g_autoptr(json_t) whole =
        json_pack("{ss so ss so}", "label", run->label, "fields", fields, "baseline",
                  run_baseline(campaign, run)->label, "ratios", ratios);
    json_object_update_missing(whole, report);
    print_nested(whole, 2);
}

gboolean report_comparison_json(const Campaign *campaign, FILE *reports, const json_t *skipped,
                                GError **error)
{
    if (ferror(reports) || fseek(reports, 0, SEEK_SET) != 0)
        return fail(error, "%s: cannot hold the runs' reports; set TMPDIR to a folder with room",
                    g_get_tmp_dir());
    for (guint i = 0; i < campaign->runs->len; i++) {
        g_autoptr(json_t) report = json_loadf(reports, JSON_DISABLE_EOF_CHECK, NULL);
        fputs(i == 0 ? "{\n  \"runs\": [\n    " : ",\n    ", stdout);
        print_run(campaign, CAMPAIGN_RUN(campaign, i), report);
    }
    fputs("\n  ],\n  \"skipped\": ", stdout);
    print_nested(skipped, 1);
    puts("\n}");
    return TRUE;
}

static void add_field_cells(Table *table, const Campaign *campaign, const RunFigures *run,
                            unsigned first, unsigned end)
{
    for (unsigned i = first; i < end; i++)
        (campaign->fields[i].kind == FIELD_NUMBER ? table_number : table_text)(table,
                                                                               run->fields[i]);
}

/* The fields of --key come first. The policy and the settings come after the columns,
 * since scripts may count on the places of the columns before them. */
void report_comparison_csv(const Campaign *campaign, FILE *file)
{
    g_autoptr(GString) headings = g_string_new(NULL);
    for (unsigned i = 0; i < campaign->n_key_fields; i++)
        g_string_append_printf(headings, "%s,", campaign->fields[i].name);
    g_string_append(headings, "label");
    for (Column column = 0; column < N_COLUMNS; column++)
        g_string_append_printf(headings, ",%s%s", column_table[column].key,
                               column == COLUMN_DIVERGENCE ? ",simulated" : "");
    g_string_append(headings, ",incomplete");
    for (unsigned i = campaign->n_operand_fields; i < campaign->n_fields; i++)
        g_string_append_printf(headings, ",%s", campaign->fields[i].name);

    g_string_append(headings, ",forecast_low_ms,forecast_high_ms");
    for (unsigned i = campaign->n_key_fields; i < campaign->n_operand_fields; i++)
        g_string_append_printf(headings, ",%s", campaign->fields[i].name);

    Table *table = table_new_in(file, TRUE, headings->str);
    for (guint i = 0; i < campaign->runs->len; i++) {
        const RunFigures *run = CAMPAIGN_RUN(campaign, i);
        add_field_cells(table, campaign, run, 0, campaign->n_key_fields);
        table_text(table, run->label);
        for (Column column = 0; column < N_COLUMNS; column++) {
            table_number(table, column_format_exact(column, run->values[column]).text);
            if (column == COLUMN_DIVERGENCE)
                table_text(table, run->caveats.simulation ? run->caveats.simulation : "");
        }
        table_number(table, run->caveats.kinds & CAVEATS_INCOMPLETE ? "1" : "0");
        add_field_cells(table, campaign, run, campaign->n_operand_fields, campaign->n_fields);
        Forecast forecast = run->caveats.forecast;
        table_span(table, forecast_exists(forecast) ? forecast.low : UNKNOWN);
        table_span(table, forecast_exists(forecast) ? forecast.high : UNKNOWN);
        add_field_cells(table, campaign, run, campaign->n_key_fields, campaign->n_operand_fields);
    }
    table_finish(table);
}
