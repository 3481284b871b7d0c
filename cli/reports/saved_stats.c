#include "cli/reports/saved_stats.h"

#include "base/error.h"
#include "replay/model/public_names.h"
#include "replay/model/settings.h"

#include <math.h>
#include <string.h>

#define SAVE_AGAIN "save it again with `tilereel stats RUN --json`"

/* NAN if the key is absent or null. */
static double number_at(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static gboolean is_gpu(const json_t *node)
{
    return g_strcmp0(json_string_value(json_object_get(node, "kind")), node_kind_name(NODE_GPU)) ==
           0;
}

static gboolean gpus_did_work(const json_t *nodes)
{
    for (size_t i = 0; i < json_array_size(nodes); i++)
        if (is_gpu(json_array_get(nodes, i)) && number_at(json_array_get(nodes, i), "tasks") > 0)
            return TRUE;
    return FALSE;
}

/* Over all nodes, or over the working ones as Summary has them. NAN if none has the key. */
static double sum_over(const json_t *nodes, const char *key, gboolean only_working)
{
    gboolean only_gpus = gpus_did_work(nodes);
    double sum = NAN;
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        const json_t *node = json_array_get(nodes, i);
        gboolean works = number_at(node, "tasks") > 0 && (!only_gpus || is_gpu(node));
        if ((works || !only_working) && !isnan(number_at(node, key)))
            sum = fmax(sum, 0) + number_at(node, key);
    }
    return sum;
}

/* The first release wrote no `totals`. */
static void add_up_nodes(const json_t *report, double figures[N_COLUMNS])
{
    const json_t *nodes = json_object_get(report, "nodes");
    for (Column column = 0; column < N_COLUMNS; column++)
        figures[column] = number_at(report, column_table[column].key);
    for (Column column = COLUMN_LOADS; column <= COLUMN_EVICTIONS; column++)
        figures[column] = sum_over(nodes, column_table[column].key, FALSE);
    static const Column of_working[] = {COLUMN_ORDER_LOADS, COLUMN_CHOICE_LOADS,
                                        COLUMN_OPTIMAL_LOADS};
    for (size_t i = 0; i < G_N_ELEMENTS(of_working); i++)
        figures[of_working[i]] = sum_over(nodes, column_table[of_working[i]].key, TRUE);
    double worked = sum_over(nodes, "loads", TRUE), optimal = figures[COLUMN_OPTIMAL_LOADS];
    figures[COLUMN_ABOVE_OPTIMAL] = figures[COLUMN_CHOICE_LOADS];
    figures[COLUMN_OTHER_LOADS] = figures[COLUMN_LOADS] - worked;
    figures[COLUMN_TIMES_OPTIMAL] = worked == optimal ? 1 : optimal > 0 ? worked / optimal : NAN;
}

/* Releases 1.0 and 1.1 wrote no `caveats`. */
static unsigned infer_caveats(const json_t *report)
{
    unsigned kinds = 0;
    const json_t *warnings = json_object_get(report, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        if (json_is_string(json_array_get(warnings, i)))
            kinds |= caveat_of_stored_warning(json_string_value(json_array_get(warnings, i)));
    if (json_is_object(json_object_get(report, "scope")))
        kinds |= CAVEAT_PART;
    if (json_is_string(json_object_get(report, "simulated")))
        kinds |= CAVEAT_SIMULATED;
    if (json_array_size(json_object_get(report, "failed_laws")) > 0)
        kinds |= CAVEAT_FAILS_LAW;
    if (json_is_object(json_object_get(report, "thrashing")))
        kinds |= CAVEAT_THRASHES;
    return kinds;
}

static Caveats read_caveats(const json_t *report)
{
    const json_t *names = json_object_get(report, "caveats");
    Caveats caveats = {.kinds = json_is_array(names) ? 0 : infer_caveats(report)};
    for (size_t i = 0; i < json_array_size(names); i++)
        for (unsigned bit = 0; caveat_names[bit]; bit++)
            if (g_strcmp0(json_string_value(json_array_get(names, i)), caveat_names[bit]) == 0)
                caveats.kinds |= 1U << bit;
    const char *simulation = json_string_value(json_object_get(report, "simulated"));
    if (simulation) {
        g_autofree char *clean = text_clean(simulation, -1);
        caveats.simulation = text_intern(clean);
    }
    const json_t *forecast = json_object_get(report, "forecast");
    double low = number_at(forecast, "low_ms"), high = number_at(forecast, "high_ms");
    if (simulation && low >= 0 && high >= low && high < LIMIT_TIME / MILLISECOND)
        caveats.forecast = (Forecast){llround(low * MILLISECOND), llround(high * MILLISECOND),
                                      number_at(forecast, "replay_error")};
    double law = number_at(json_array_get(json_object_get(report, "failed_laws"), 0), "law");
    if (law >= 1 && law <= G_MAXUINT8)
        caveats.failed_law = (unsigned)law;
    return caveats;
}

RunFigures saved_stats_figures(const json_t *report)
{
    const json_t *totals = json_object_get(report, "totals"),
                 *nodes = json_object_get(report, "nodes");
    RunFigures run = {.caveats = read_caveats(report), .on_gpus = gpus_did_work(nodes)};
    run.knows_times = !run.caveats.simulation || forecast_exists(run.caveats.forecast);
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        const json_t *node = json_array_get(nodes, i);
        run.approximate |= json_is_true(json_object_get(node, "optimal_is_approximate"));
        run.time_is_estimate |= json_is_true(json_object_get(node, "time_is_estimate")) &&
                                (!run.on_gpus || is_gpu(node));
    }
    for (Column column = 0; column < N_COLUMNS; column++)
        run.values[column] = number_at(totals, column_table[column].key);
    if (!totals)
        add_up_nodes(report, run.values);
    /* Release 1.1 gave a simulated run the times of its recording. */
    for (Column column = 0; column < N_COLUMNS; column++)
        if (!run.knows_times && column_is_timed(column))
            run.values[column] = NAN;
    double n_nodes = json_is_array(nodes) ? (double)json_array_size(nodes) : NAN;
    run.problem = (Problem){.tasks = run.values[COLUMN_TASKS],
                            .reducing_tasks = number_at(report, "reducing_tasks"),
                            .working_set_bytes = run.values[COLUMN_WORKING_SET],
                            .flops = run.values[COLUMN_FLOPS],
                            .nodes = isnan(run.values[COLUMN_TASKS]) ? n_nodes : 0};
    return run;
}

/* Whatever stands under a column's key must be a number from 0 up, or null. */
static gboolean check_numbers(const json_t *object, const char *label, const char *place,
                              GError **error)
{
    for (Column column = 0; column < N_COLUMNS; column++) {
        const char *key = column_table[column].key;
        const json_t *value = json_object_get(object, key);
        double number = number_at(object, key);
        if (value && !json_is_null(value) && !(number >= 0 && number < 1e30) &&
            !(column == COLUMN_WORKERS && json_is_array(value)))
            return fail(error, "%s: %s%s is not a number from 0 up; " SAVE_AGAIN, label, place,
                        key);
    }
    return TRUE;
}

static gboolean check_report(const json_t *report, const char *label, GError **error)
{
    const json_t *totals = json_object_get(report, "totals"),
                 *nodes = json_object_get(report, "nodes");
    if (json_object_get(report, "runs"))
        return fail(error,
                    "%s: is the JSON of `tilereel compare`; save each run by itself, with "
                    "`tilereel stats RUN --json`",
                    label);
    if (totals ? !json_is_object(totals) : !json_object_get(report, "moved_bytes"))
        return fail(error,
                    "%s: is JSON, but not that of `tilereel stats --json`; give a trace, or "
                    "a file that was saved from that command",
                    label);
    gboolean valid =
        check_numbers(report, label, "", error) && check_numbers(totals, label, "totals.", error);
    for (size_t i = 0; valid && i < json_array_size(nodes); i++)
        valid = check_numbers(json_array_get(nodes, i), label, short_text("nodes[%zu].", i).text,
                              error);
    return valid;
}

static json_t *parse(Source *source, GError **error)
{
    const char *path = source_unpack(source, error);
    g_autoptr(GMappedFile) file = path ? g_mapped_file_new(path, FALSE, error) : NULL;
    if (!file)
        return NULL;
    const char *text = g_mapped_file_get_contents(file);
    size_t size = g_mapped_file_get_length(file),
           mark = source_has_at(source, 0, "\xef\xbb\xbf") ? 3 : 0;
    if (size > LIMIT_SAVED_STATS) {
        (void)fail(error, "%s: is over %s, the limit of saved figures; give the trace",
                   source->label, format_bytes(LIMIT_SAVED_STATS).text);
        return NULL;
    }
    json_error_t problem;
    json_t *report = json_loadb(text + mark, size - mark, JSON_REJECT_DUPLICATES, &problem);
    if (!report)
        (void)fail(error, "%s: line %d: %s; " SAVE_AGAIN, source->label, problem.line,
                   problem.text);
    return report;
}

const char *saved_stats_settings(Source *source)
{
    g_autoptr(json_t) report = parse(source, NULL);
    json_t *settings = json_object_get(report, "settings"), *value = NULL;
    g_auto(GStrv) variables = g_new0(char *, 1);
    const char *name = NULL;
    json_object_foreach(settings, name, value)
    {
        if (json_is_string(value) && settings_keep(name))
            variables = g_environ_setenv(variables, name, json_string_value(value), TRUE);
    }
    return json_is_object(settings) ? settings_of_environment(variables) : NULL;
}

static void remove_paths(json_t *warnings)
{
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        const char *stored = json_string_value(json_array_get(warnings, i));
        g_autofree char *text = stored ? public_stored_warning(stored) : NULL;
        if (text)
            json_array_set_new(warnings, i, json_string(text));
    }
}

json_t *saved_stats_read(Source *source, GError **error)
{
    g_autoptr(json_t) report = parse(source, error);
    if (!report || !check_report(report, source->label, error))
        return NULL;
    RunFigures figures = saved_stats_figures(report);
    if (!json_object_get(report, "caveats"))
        remove_paths(json_object_get(report, "warnings"));
    json_object_set_new(report, "totals", report_json_totals(figures.values));
    json_object_set_new(report, "caveats", report_json_caveats(figures.caveats.kinds));
    if (figures.caveats.kinds & CAVEAT_PART)
        json_array_append_new(json_object_get(report, "warnings"),
                              json_string("these figures were saved for a part of the run, with "
                                          "--from, --to, --matrix or --region"));
    return g_steal_pointer(&report);
}
