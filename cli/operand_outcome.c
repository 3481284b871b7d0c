#include "cli/operand_outcome.h"

#include "base/text_list.h"
#include "cli/reports/comparison.h"
#include "cli/reports/saved_stats.h"
#include "cli/runs.h"

#include <string.h>

typedef struct {
    OperandOutcome *outcome;
    const Options *options;
    const char *path, *label;
    FirstRun *first;
} Reduction;

OperandOutcome *outcome_new(void)
{
    OperandOutcome outcome = {.runs = g_array_new(FALSE, FALSE, sizeof(RunFigures)),
                              .reports = g_ptr_array_new_with_free_func(g_free),
                              .warnings = text_list_new()};
    return g_memdup2(&outcome, sizeof outcome);
}

void outcome_free(OperandOutcome *outcome)
{
    g_array_unref(outcome->runs);
    g_ptr_array_unref(outcome->reports);
    g_ptr_array_unref(outcome->warnings);
    g_free(outcome->other_workers);
    g_free(outcome->error);
    g_free(outcome);
}

static gboolean add_saved(const Reduction *self, Source *source, GError **error)
{
    if (!runs_are_recordings(self->options))
        return fail(error,
                    "%s: holds saved figures, and a simulation needs the tasks; give the trace",
                    source->label);
    g_autoptr(json_t) report = saved_stats_read(source, error);
    if (!report)
        return FALSE;
    RunFigures figures = saved_stats_figures(report);
    g_array_append_val(self->outcome->runs, figures);
    const json_t *warnings = json_object_get(report, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        if (json_is_string(json_array_get(warnings, i)))
            text_list_add(self->outcome->warnings, "%s",
                          json_string_value(json_array_get(warnings, i)));
    if (self->options->json)
        g_ptr_array_add(self->outcome->reports, json_dumps(report, JSON_COMPACT));
    return TRUE;
}

static void add_run(const Run *run, void *data)
{
    const Reduction *self = data;
    if (!self->first->label)
        *self->first = (FirstRun){run_ref(run), self->label};
    else if (self->first->run && self->outcome->runs->len == 0)
        self->outcome->other_workers =
            comparison_warn_of_workers(self->first->run, self->first->label, run, self->label);

    const Run *first = self->first->run;
    RunFigures figures = run_figures(run);
    Divergence divergence;
    const Divergence *found = NULL;
    if (first && run_knows(first, KNOWS_TASKS) && run_knows(run, KNOWS_TASKS)) {
        divergence = divergence_of(first, run);
        found = &divergence;
        figures.has_same_tasks = !divergence.differs;
        if (!figures.has_same_tasks)
            figures.values[COLUMN_DIVERGENCE] = divergence.number;
    }
    figures.divergence = report_divergence_text(run, first, found);
    g_array_append_val(self->outcome->runs, figures);
    if (self->options->json) {
        g_autoptr(json_t) report = report_json(run_summary(run));
        report_add_divergence(report, run, first, found);
        g_ptr_array_add(self->outcome->reports, json_dumps(report, JSON_COMPACT));
    }
}

static gboolean reduce(Reduction *self, GError **error)
{
    const char *const paths[] = {self->path, NULL};
    g_autoptr(Run) recording = runs_cache_find(self->options->run_cache, self->path);
    if (!recording) {
        g_autoptr(Input) input = input_open(paths, error);
        if (!input)
            return FALSE;
        if (input_json_file(input))
            return add_saved(self, input_json_file(input), error);
        recording = run_read_input(input, paths, &self->options->run, error);
    }
    return recording &&
           runs_make_variants(recording, self->path, self->options,
                              (RunReceiver){add_run, self, self->outcome->warnings}, error);
}

OperandOutcome *outcome_of_operand(const Options *options, const GArray *operands, unsigned index,
                                   FirstRun *first)
{
    OperandOutcome *outcome = outcome_new();
    Reduction self = {outcome, options, RUN_OPERAND(operands, index)->path,
                      runs_label(options, operands, index, 0), first};
    gboolean would_be_first = !first->label;
    g_autoptr(GError) error = NULL;
    if (!reduce(&self, &error)) {
        outcome->error = text_clean(error->message, -1);
        outcome->facts.is_misuse = g_error_matches(error, TILEREEL_ERROR, ERROR_USAGE);
    }
    if (would_be_first)
        first->label = error ? NULL : self.label;
    if (would_be_first && error)
        g_clear_pointer(&first->run, run_unref);
    outcome->facts.is_output = options->output && input_was_read(options->output);
    outcome->facts.is_whole = TRUE;
    return outcome;
}

/* A child's pointers mean nothing to its parent, so a run's texts follow its figures. */
enum {
    RECORD_FIGURES,
    RECORD_SIMULATION,
    RECORD_DIVERGENCE,
    RECORD_REPORT,
    RECORD_WARNING,
    RECORD_OTHER_WORKERS,
    RECORD_ERROR,
    RECORD_FACTS, /* the last */
};

static void send_bytes(ChildOutput *output, uint32_t kind, const void *bytes, size_t size)
{
    memcpy(child_add_record(output, kind, size / sizeof(uint64_t) + 1), bytes, size);
}

static void send_text(ChildOutput *output, uint32_t kind, const char *text)
{
    if (text)
        send_bytes(output, kind, text, strlen(text) + 1);
}

static void send_texts(ChildOutput *output, uint32_t kind, const GPtrArray *texts)
{
    for (guint i = 0; i < texts->len; i++)
        send_text(output, kind, texts->pdata[i]);
}

void outcome_send(const OperandOutcome *outcome, ChildOutput *output)
{
    for (guint i = 0; i < outcome->runs->len; i++) {
        const RunFigures *run = &g_array_index(outcome->runs, RunFigures, i);
        send_bytes(output, RECORD_FIGURES, run, sizeof *run);
        send_text(output, RECORD_SIMULATION, run->caveats.simulation);
        send_text(output, RECORD_DIVERGENCE, run->divergence);
    }
    send_texts(output, RECORD_REPORT, outcome->reports);
    send_texts(output, RECORD_WARNING, outcome->warnings);
    send_text(output, RECORD_OTHER_WORKERS, outcome->other_workers);
    send_text(output, RECORD_ERROR, outcome->error);
    send_bytes(output, RECORD_FACTS, &outcome->facts, sizeof outcome->facts);
}

void outcome_receive(OperandOutcome *outcome, const ChildRecord *record)
{
    const char *text = (const char *)record->words;
    GArray *runs = outcome->runs;
    switch (record->kind) {
    case RECORD_FIGURES:
        g_array_append_vals(runs, record->words, 1);
        break;
    case RECORD_SIMULATION:
        g_array_index(runs, RunFigures, runs->len - 1).caveats.simulation = text_intern(text);
        break;
    case RECORD_DIVERGENCE:
        g_array_index(runs, RunFigures, runs->len - 1).divergence = text_intern(text);
        break;
    case RECORD_REPORT:
        g_ptr_array_add(outcome->reports, g_strdup(text));
        break;
    case RECORD_WARNING:
        text_list_add(outcome->warnings, "%s", text);
        break;
    case RECORD_OTHER_WORKERS:
        outcome->other_workers = g_strdup(text);
        break;
    case RECORD_ERROR:
        outcome->error = g_strdup(text);
        break;
    default:
        memcpy(&outcome->facts, record->words, sizeof outcome->facts);
    }
}
