/* The first run is read in this process and kept, to set the others against. Each of the others is
 * read in a child, so its memory and temporary files go when it ends, and a crash costs only it. */
#include "cli/campaign_reader.h"

#include "base/scratch.h"
#include "cli/console.h"
#include "cli/labels.h"
#include "cli/operand_outcome.h"
#include "cli/overwrite.h"
#include "cli/reports/comparison.h"
#include "cli/runs.h"
#include "replay/campaign/groups.h"

#include <string.h>

#define MOST_REPEATS LIMIT_RUNS /* of one warning */

typedef struct CampaignReader CampaignReader;

typedef struct {
    CampaignReader *reader;
    unsigned index; /* of its operand */
    OperandOutcome *outcome;
    gboolean is_done;
} OperandJob;

struct CampaignReader {
    Campaign *campaign;
    const Options *options;
    const GArray *operands;
    OperandJob *jobs;
    unsigned n_done, n_taken; /* outcomes are taken in order */
    FirstRun first;
    json_t *skipped;
    /* For --json, a temporary file with each run's report on a line. They wait there, and not in
     * memory, until the last run has settled the baselines. */
    FILE *reports;
    GHashTable *warned; /* a map from an interned warning to how often it came up */
    gboolean reads_output;
};

/* Counts the warning, and returns whether it is still worth printing. */
static gboolean is_news(CampaignReader *self, const char *warning)
{
    uint64_t key = GPOINTER_TO_SIZE(text_intern(warning));
    uint32_t count = map_get(self->warned, key) + 1; /* NONE becomes 0 */
    map_set(self->warned, key, count);
    return count < MOST_REPEATS;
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

/* With fields, the user may well mean to set other problems side by side with --by or --x. */
static void warn_of_other_problems(CampaignReader *self)
{
    Campaign *campaign = self->campaign;
    if (self->campaign->goes_by_fields && (campaign->by_was_given || campaign->x != NONE))
        return;
    for (guint i = 0; i < campaign->runs->len; i++) {
        const RunFigures *run = CAMPAIGN_RUN(campaign, i), *baseline = run_baseline(campaign, run);
        g_autofree char *warning = comparison_warn_of_problems(&baseline->problem, baseline->label,
                                                               &run->problem, run->label);
        campaign->mixes_problems |= warning && !self->campaign->goes_by_fields;
        if (warning && is_news(self, "of another problem than the baseline"))
            runs_warn(NULL, warning);
    }
}

static void warn_of_named_repeats(const Campaign *campaign)
{
    for (unsigned i = 0; i < campaign->n_fields; i++) {
        const NameField *field = &campaign->fields[i];
        if (field_is_named_for_repeats(field->name) && field->varies && !field->counts_repeats)
            console_warn(
                "{%s} is for a count of repeats, but here it holds other values, so each of "
                "these keeps its own row or line; for repeats, number the runs",
                field->name);
    }
}

static void add_run(CampaignReader *self, unsigned index, unsigned variant,
                    const OperandOutcome *outcome)
{
    Campaign *campaign = self->campaign;
    RunFigures run = g_array_index(outcome->runs, RunFigures, variant);
    run.label = runs_label(self->options, self->operands, index, variant);
    g_auto(GStrv) spellings = label_spellings(RUN_OPERAND(self->operands, index)->path);
    run.path = text_intern_printf("%s/%s", spellings[0], VARIANT(self->options, variant)->name);
    memcpy(run.fields, RUN_OPERAND(self->operands, index)->fields,
           campaign->n_operand_fields * sizeof(char *));
    if (campaign->n_fields > campaign->n_operand_fields)
        run.fields[campaign->n_operand_fields] = text_intern(VARIANT(self->options, variant)->name);
    g_array_append_val(campaign->runs, run);
    if (self->reports)
        fprintf(self->reports, "%s\n", (const char *)outcome->reports->pdata[variant]);
}

static void take_outcome(CampaignReader *self, unsigned index, const OperandOutcome *outcome)
{
    const RunOperand *operand = RUN_OPERAND(self->operands, index);
    self->reads_output |= outcome->facts.is_output;
    if (outcome->error) {
        g_autofree char *path = text_clean(operand->path, -1);
        console_error(outcome->error);
        json_array_append_new(self->skipped,
                              json_pack("{ss ss}", "path", path, "error", outcome->error));
        return;
    }
    for (guint i = 0; i < outcome->warnings->len; i++)
        if (is_news(self, outcome->warnings->pdata[i]))
            runs_warn(operand->name, outcome->warnings->pdata[i]);
    if (outcome->other_workers && !self->campaign->goes_by_fields &&
        is_news(self, "with other workers than the first"))
        runs_warn(NULL, outcome->other_workers);
    for (guint variant = 0; variant < self->options->variants->len; variant++)
        add_run(self, index, variant, outcome);
}

static void show_progress(const CampaignReader *self)
{
    if (!self->options->quiet)
        console_progress("run", self->n_done, self->operands->len);
}

static void finish_job(OperandJob *job)
{
    CampaignReader *self = job->reader;
    job->is_done = TRUE;
    self->n_done++;
    for (; self->n_taken < self->operands->len && self->jobs[self->n_taken].is_done;
         self->n_taken++) {
        g_autoptr(OperandOutcome) ready = g_steal_pointer(&self->jobs[self->n_taken].outcome);
        take_outcome(self, self->n_taken, ready);
    }
    show_progress(self);
}

static void send_outcome(ChildOutput *output, const void *input)
{
    const OperandJob *job = input;
    CampaignReader *self = job->reader;
    g_autoptr(OperandOutcome) outcome =
        outcome_of_operand(self->options, self->operands, job->index, &self->first);
    outcome_send(outcome, output);
}

static gboolean receive_outcome(const ChildRecord *record, void *receiver)
{
    outcome_receive(((OperandJob *)receiver)->outcome, record);
    return TRUE;
}

static void end_child(void *receiver, const char *cause)
{
    OperandJob *job = receiver;
    if (!job->outcome->facts.is_whole && !job->outcome->error) {
        g_autofree char *path =
            text_clean(RUN_OPERAND(job->reader->operands, job->index)->path, -1);
        job->outcome->error = g_strdup_printf("%s: its reading was cut short: %s", path, cause);
    }
    finish_job(job);
}

/* A flag that does not suit the first run, such as --grid, is wrong usage, and ends the reading. */
static gboolean read_first(CampaignReader *self, GError **error)
{
    while (self->campaign->runs->len == 0 && self->n_done < self->operands->len) {
        OperandJob *job = &self->jobs[self->n_done];
        job->outcome = outcome_of_operand(self->options, self->operands, job->index, &self->first);
        if (job->outcome->facts.is_misuse)
            return misuse(error, "%s", job->outcome->error);
        finish_job(job);
    }
    return self->campaign->runs->len > 0 || fail(error, "no run could be read");
}

static gboolean read_others(CampaignReader *self, GError **error)
{
    size_t count = self->operands->len - self->n_done;
    g_autofree ChildJob *children = g_new(ChildJob, count + 1);
    for (size_t i = 0; i < count; i++) {
        OperandJob *job = &self->jobs[self->n_done + i];
        job->outcome = outcome_new();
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
        g_clear_pointer(&self->jobs[i].outcome, outcome_free);
    g_free(self->jobs);
    g_clear_pointer(&self->first.run, run_unref);
    json_decref(self->skipped);
    g_clear_pointer(&self->reports, fclose);
    g_hash_table_unref(self->warned);
    console_clear_status();
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CampaignReader, campaign_reader_clear)

Campaign *campaign_plan(const Options *options, const OperandFields *fields, GError **error)
{
    g_autoptr(Campaign) campaign = campaign_new();
    for (unsigned i = 0; i < fields->count; i++)
        if (!campaign_add_field(campaign, fields->names[i], fields->kinds[i], error))
            return NULL;
    campaign->n_key_fields = fields->n_of_key;
    campaign->n_operand_fields = fields->count;
    /* Runs of the same settings may differ in what no field tells, such as their matrix. */
    campaign->goes_by_fields =
        options->key || (fields->count > 0 && (options->x || options->by->len > 0));
    if (options->variants->len > 1 && !campaign_add_field(campaign, "policy", FIELD_TEXT, error))
        return NULL;
    if (!campaign_set_roles(campaign, options->x, options->y, options->by, error))
        return NULL;
    return g_steal_pointer(&campaign);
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
    if (options->json && !(self.reports = scratch_file(error)))
        return FALSE;
    show_progress(&self);
    if (!read_first(&self, error))
        return FALSE;
    skipped->has_first = json_array_size(self.skipped) > 0;
    if (!read_others(&self, error))
        return FALSE;
    skipped->count = json_array_size(self.skipped);
    campaign_finish(campaign);
    warn_of_named_repeats(campaign);
    warn_of_other_problems(&self);
    print_unshown_warnings(&self);
    console_clear_status();
    if (options->json && !report_comparison_json(campaign, self.reports, self.skipped, error))
        return FALSE;
    if (self.reads_output)
        input_note_read(options->output);
    return !options->output || overwrite_check(options->output, options, error);
}

const char *campaign_title(const Campaign *campaign, const Options *options, const GArray *operands)
{
    const char *title = !campaign->goes_by_fields && campaign->runs->len <= LIMIT_RUNS
                            ? runs_title(options, operands)
                            : NULL;
    return title ? title : groups_title(campaign);
}
