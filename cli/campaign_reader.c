/* Each operand is reduced to an "outcome", a JSON object with these keys:
 *
 *   reports      what `stats --json` gives, for each policy
 *   is_saved     the operand is a saved report, and no trace
 *   mismatches   why it is not like for like with the first run; `is_other_problem` is one reason
 *   error        if it could not be read; then `status` is the exit status that this asks for
 *   is_output    -o names one of its files
 *
 * The first run is read in this process and kept, to set the others against. Each of the others is
 * read in a child, so its memory and temporary files go when it ends, and a crash costs only it. */
#include "cli/campaign_reader.h"

#include "base/text_list.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/report_comparison.h"
#include "cli/runs.h"
#include "cli/saved_stats.h"
#include "replay/readers/io/child.h"

#include <math.h>
#include <string.h>

#define MOST_REPEATS LIMIT_RUNS /* of one warning */
#define MISMATCH "not like for like with the first"

typedef struct CampaignReader CampaignReader;

typedef struct {
    CampaignReader *reader;
    unsigned index; /* of its operand */
    GString *sent;  /* by its child so far */
    json_t *outcome;
} OperandJob;

struct CampaignReader {
    Campaign *campaign;
    const Options *options;
    const GArray *operands;
    OperandJob *jobs;
    unsigned n_done, n_taken; /* outcomes are taken in order */
    Run *first;               /* NULL until there is one, and if it is a saved report */
    json_t *skipped;
    GHashTable *warned; /* a map from an interned warning to how often it came up */
    gboolean reads_output;
};

static gboolean add_saved(const CampaignReader *self, Source *source, json_t *outcome,
                          GError **error)
{
    if (self->options->policies->len > 1 || POLICY(self->options, 0))
        return fail(error,
                    "%s: holds saved figures, and a simulation needs the tasks; give the trace",
                    source->label);
    json_t *report = saved_stats_read(source, error);
    if (!report)
        return FALSE;
    report_add_divergence(report, NULL, NULL);
    json_array_append_new(json_object_get(outcome, "reports"), report);
    json_object_set_new(outcome, "is_saved", json_true());
    return TRUE;
}

static void add_report(const CampaignReader *self, unsigned index, const Run *run, json_t *outcome)
{
    json_t *reports = json_object_get(outcome, "reports");
    if (json_array_size(reports) == 0 && self->first && self->first != run) {
        g_autoptr(GPtrArray) mismatches =
            comparison_warnings(self->first, CAMPAIGN_RUN(self->campaign, 0)->caveats.label, run,
                                runs_label(self->options, self->operands, index, 0));
        json_object_set_new(outcome, "mismatches", report_json_lines(mismatches));
        json_object_set_new(outcome, "is_other_problem",
                            json_boolean(!comparison_same_problem(self->first, run)));
    }
    g_autoptr(Summary) summary = summary_new(run);
    json_t *report = report_json(summary);
    report_add_divergence(report, run, self->first);
    json_array_append_new(reports, report);
}

static gboolean add_reports(CampaignReader *self, unsigned index, json_t *outcome, GError **error)
{
    const Options *options = self->options;
    const char *const paths[] = {RUN_OPERAND(self->operands, index)->path, NULL};
    g_autoptr(Input) input = input_open(paths, error);
    if (!input)
        return FALSE;
    if (input_json_file(input))
        return add_saved(self, input_json_file(input), outcome, error);
    g_autoptr(Run) owned = run_read_input(input, paths, &options->run, error);
    const Run *recording = owned;
    for (guint i = 0; recording && i < options->policies->len; i++) {
        const Policy *policy = POLICY(options, i);
        g_autoptr(Run) simulated =
            policy ? simulate(recording, policy, options->rooms, error) : NULL;
        const Run *run = policy ? simulated : recording;
        if (!run) {
            g_prefix_error(error, "%s: ", paths[0]);
            return FALSE;
        }
        if (i == 0 && self->campaign->runs->len == 0)
            self->first = policy ? g_steal_pointer(&simulated) : g_steal_pointer(&owned);
        add_report(self, index, run, outcome);
    }
    return recording != NULL;
}

static json_t *failure(const char *message, int status)
{
    g_autofree char *clean = text_clean(message, -1);
    return json_pack("{ss si}", "error", clean, "status", status);
}

static json_t *reduce_operand(CampaignReader *self, unsigned index)
{
    g_autoptr(GError) error = NULL;
    json_t *outcome = json_pack("{s[]}", "reports");
    if (!add_reports(self, index, outcome, &error)) {
        json_decref(outcome);
        outcome =
            failure(error->message, error->domain == TILEREEL_ERROR ? error->code : ERROR_FAILED);
    }
    const char *output = self->options->output;
    json_object_set_new(outcome, "is_output", json_boolean(output && input_was_read(output)));
    return outcome;
}

/* Counts the warning, and returns whether it is still worth printing. */
static gboolean is_news(CampaignReader *self, const char *warning)
{
    uint64_t key = GPOINTER_TO_SIZE(text_intern(warning));
    uint32_t count = map_get(self->warned, key) + 1; /* NONE becomes 0 */
    map_set(self->warned, key, count);
    return count < MOST_REPEATS;
}

static void print_warnings(CampaignReader *self, const char *name, const json_t *reports)
{
    g_autoptr(GPtrArray) warnings = text_list_new();
    for (size_t r = 0; r < json_array_size(reports); r++) {
        const json_t *own = json_object_get(json_array_get(reports, r), "warnings");
        for (size_t i = 0; i < json_array_size(own); i++)
            if (json_is_string(json_array_get(own, i)))
                text_list_add(warnings, "%s", json_string_value(json_array_get(own, i)));
    }
    for (guint i = 0; i < warnings->len; i++)
        if (is_news(self, warnings->pdata[i]))
            console_warn("%s%s%s", name ? name : "", name ? ": " : "", (char *)warnings->pdata[i]);
}

static void print_unshown_warnings(const CampaignReader *self)
{
    g_autoptr(GList) warnings =
        g_list_sort(g_hash_table_get_keys(self->warned), (GCompareFunc)strcmp);
    for (const GList *warning = warnings; warning; warning = warning->next) {
        uint32_t count = map_get(self->warned, GPOINTER_TO_SIZE(warning->data)) + 1;
        if (count > MOST_REPEATS)
            console_warn("and for %s more run%s: %s", format_count(count - MOST_REPEATS).text,
                         plural(count - MOST_REPEATS), (const char *)warning->data);
    }
}

static gboolean figures_differ(const RunFigures *a, const RunFigures *b, Column column)
{
    return fabs(a->values[column] - b->values[column]) > 0; /* which is not so if either is NAN */
}

/* Under --key runs are meant to differ. Saved reports have no tiles to compare, so their sizes
 * stand in. */
static void warn_of_mismatches(CampaignReader *self, const json_t *outcome, const RunFigures *run)
{
    const RunFigures *first = CAMPAIGN_RUN(self->campaign, 0);
    if (self->options->key)
        return;
    const json_t *mismatches = json_object_get(outcome, "mismatches");
    gboolean sizes_differ = !mismatches && (figures_differ(first, run, COLUMN_TASKS) ||
                                            figures_differ(first, run, COLUMN_WORKING_SET));
    self->campaign->mixes_problems |=
        sizes_differ || json_is_true(json_object_get(outcome, "is_other_problem"));
    if ((!sizes_differ && json_array_size(mismatches) == 0) || !is_news(self, MISMATCH))
        return;
    if (sizes_differ)
        console_warn("%s and %s are runs of different problems (%s tasks on %s; against %s on %s), "
                     "so their figures are not like for like",
                     first->caveats.label, run->caveats.label, variable_text(first, COLUMN_TASKS),
                     variable_text(first, COLUMN_WORKING_SET), variable_text(run, COLUMN_TASKS),
                     variable_text(run, COLUMN_WORKING_SET));
    for (size_t i = 0; i < json_array_size(mismatches); i++)
        console_warn("%s", json_string_value(json_array_get(mismatches, i)));
}

static void add_run(CampaignReader *self, unsigned index, unsigned policy, const json_t *outcome)
{
    Campaign *campaign = self->campaign;
    json_t *report = json_array_get(json_object_get(outcome, "reports"), policy);
    const json_t *task = json_object_get(json_object_get(report, "divergence"), "task");
    RunFigures run = saved_stats_figures(report);
    run.caveats.label = runs_label(self->options, self->operands, index, policy);
    memcpy(run.fields, RUN_OPERAND(self->operands, index)->fields,
           campaign->n_key_fields * sizeof(char *));
    if (campaign->n_fields > campaign->n_key_fields)
        run.fields[campaign->n_key_fields] = text_intern(runs_policy_name(self->options, policy));
    run.values[COLUMN_DIVERGENCE] = task ? json_number_value(task) : NAN;
    run.divergence = json_object_get(outcome, "is_saved") ? NULL : report_divergence_text(report);
    run.has_same_tasks = json_is_false(json_object_get(report, "diverges"));
    const RunFigures *added = campaign_add_run(campaign, &run);
    if (policy == 0)
        warn_of_mismatches(self, outcome, added);
    if (self->options->json) {
        console_clear_status();
        report_comparison_json_run(campaign, report);
    }
}

static void take_outcome(CampaignReader *self, unsigned index, const json_t *outcome)
{
    const RunOperand *operand = RUN_OPERAND(self->operands, index);
    const char *message = json_string_value(json_object_get(outcome, "error"));
    self->reads_output |= json_is_true(json_object_get(outcome, "is_output"));
    if (message) {
        g_autofree char *path = text_clean(operand->path, -1);
        console_error(message);
        json_array_append_new(self->skipped, json_pack("{ss ss}", "path", path, "error", message));
        return;
    }
    print_warnings(self, operand->name, json_object_get(outcome, "reports"));
    for (guint policy = 0; policy < self->options->policies->len; policy++)
        add_run(self, index, policy, outcome);
}

static void show_progress(const CampaignReader *self)
{
    if (!self->options->quiet)
        console_progress("run", self->n_done, self->operands->len);
}

/* Takes over the outcome. */
static void finish_job(OperandJob *job, json_t *outcome)
{
    CampaignReader *self = job->reader;
    job->outcome = outcome;
    self->n_done++;
    for (; self->n_taken < self->operands->len && self->jobs[self->n_taken].outcome;
         self->n_taken++) {
        g_autoptr(json_t) ready = g_steal_pointer(&self->jobs[self->n_taken].outcome);
        take_outcome(self, self->n_taken, ready);
    }
    show_progress(self);
}

/* A record's kind is its count of bytes. */
static void send_outcome(ChildOutput *output, const void *input)
{
    const OperandJob *job = input;
    g_autoptr(json_t) outcome = reduce_operand(job->reader, job->index);
    g_autofree char *text = json_dumps(outcome, JSON_COMPACT);
    for (size_t at = 0, length = strlen(text), size = 0; at < length; at += size) {
        size = MIN(length - at, G_MAXUINT16);
        memcpy(child_add_record(output, size, size / sizeof(uint64_t) + 1), text + at, size);
    }
}

static gboolean receive_outcome(const ChildRecord *record, void *receiver)
{
    OperandJob *job = receiver;
    job->sent = g_string_append_len(job->sent ? job->sent : g_string_new(NULL),
                                    (const char *)record->words, record->kind);
    return TRUE;
}

static void end_child(void *receiver, const char *cause)
{
    OperandJob *job = receiver;
    g_autoptr(GString) sent = g_steal_pointer(&job->sent);
    json_t *outcome = sent ? json_loads(sent->str, 0, NULL) : NULL;
    g_autofree char *message =
        g_strdup_printf("%s: its reading was cut short: %s",
                        RUN_OPERAND(job->reader->operands, job->index)->path, cause);
    finish_job(job, outcome ? outcome : failure(message, ERROR_FAILED));
}

/* A flag that does not suit the first run, such as --grid, is wrong usage, and ends the reading. */
static gboolean read_first(CampaignReader *self, GError **error)
{
    while (self->campaign->runs->len == 0 && self->n_done < self->operands->len) {
        g_clear_pointer(&self->first, run_free);
        g_autoptr(json_t) outcome = reduce_operand(self, self->n_done);
        if (json_integer_value(json_object_get(outcome, "status")) == ERROR_USAGE)
            return misuse(error, "%s", json_string_value(json_object_get(outcome, "error")));
        finish_job(&self->jobs[self->n_done], g_steal_pointer(&outcome));
    }
    return self->campaign->runs->len > 0 || fail(error, "no run could be read");
}

static gboolean read_others(CampaignReader *self, GError **error)
{
    size_t count = self->operands->len - self->n_done;
    g_autofree ChildJob *children = g_new(ChildJob, count + 1);
    for (size_t i = 0; i < count; i++) {
        OperandJob *job = &self->jobs[self->n_done + i];
        children[i] = (ChildJob){send_outcome,
                                 job,
                                 receive_outcome,
                                 job,
                                 RUN_OPERAND(self->operands, job->index)->path,
                                 .is_trusted = TRUE,
                                 .ended = end_child};
    }
    return child_run_all(children, count, error);
}

static void campaign_reader_clear(CampaignReader *self)
{
    for (guint i = 0; i < self->operands->len; i++)
        json_decref(self->jobs[i].outcome);
    g_free(self->jobs);
    g_clear_pointer(&self->first, run_free);
    json_decref(self->skipped);
    g_hash_table_unref(self->warned);
    console_clear_status();
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CampaignReader, campaign_reader_clear)

Campaign *campaign_plan(const Options *options, const NameKey *key, GError **error)
{
    g_autoptr(Campaign) campaign = campaign_new();
    for (unsigned i = 0; key && i < key->n_fields; i++)
        if (!campaign_add_field(campaign, key->fields[i], error))
            return NULL;
    campaign->n_key_fields = campaign->n_fields;
    return (options->policies->len == 1 || campaign_add_field(campaign, "policy", error)) &&
                   campaign_set_roles(campaign, options->x, options->y, options->by, error)
               ? g_steal_pointer(&campaign)
               : NULL;
}

gboolean campaign_read(Campaign *campaign, const Options *options, const GArray *operands,
                       SkippedRuns *skipped, GError **error)
{
    g_auto(CampaignReader) self = {campaign,
                                   options,
                                   operands,
                                   g_new(OperandJob, operands->len),
                                   .skipped = json_array(),
                                   .warned = map_new()};
    for (guint i = 0; i < operands->len; i++)
        self.jobs[i] = (OperandJob){&self, .index = i};
    show_progress(&self);
    if (!read_first(&self, error))
        return FALSE;
    skipped->has_first = json_array_size(self.skipped) > 0;
    if (!read_others(&self, error))
        return FALSE;
    skipped->count = json_array_size(self.skipped);
    print_unshown_warnings(&self);
    console_clear_status();
    if (options->json)
        report_comparison_json_end(self.skipped);
    campaign_finish(campaign);
    if (self.reads_output)
        input_note_read(options->output);
    return !options->output || command_spare_inputs(options->output, options, error);
}
