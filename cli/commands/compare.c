#include "cli/campaign_reader.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/gate.h"
#include "cli/render_job.h"
#include "cli/reports/comparison.h"
#include "cli/runs.h"
#include "cli/table_file.h"
#include "render/outputs/output.h"
#include "render/views/view.h"
#include "replay/campaign/groups.h"

typedef enum {
    MAKES_TABLE,
    MAKES_CHART,  /* from the runs' figures, like a table */
    MAKES_REPLAY, /* a movie or a picture that needs the runs themselves */
} CompareProduct;

static CompareProduct product_of(const Options *options)
{
    if (!options->output || table_file_format(options->output))
        return MAKES_TABLE;
    const View *view = view_named(options->picture.view);
    return view && view_draws_figures(view, &options->picture) ? MAKES_CHART : MAKES_REPLAY;
}

static gboolean check_extension(const char *path, GError **error)
{
    g_autoptr(GError) no_picture = NULL;
    return !path || table_file_format(path) || output_for(path, &no_picture) ||
           misuse(error, "%s, or for a table .csv, .md or .tex", no_picture->message);
}

static gboolean check_count(const Options *options, unsigned n_runs, GError **error)
{
    const GArray *labels = options->picture.labels;
    const char *each =
        options->variants->len > 1 ? ", one for each --policy and --what-if of each RUN" : "";
    if (n_runs < 2 && !options->key && options->fail_if->len == 0)
        return misuse(error,
                      "another run is needed: tilereel compare RUN RUN..., or FOLDER/* for the "
                      "runs in a folder, or RUN --what-if room=2x");
    if (n_runs > LIMIT_CAMPAIGN)
        return misuse(error,
                      "that is %s runs%s, and `tilereel compare` takes at most %s; name fewer, "
                      "or choose with --key and --where",
                      format_count(n_runs).text, each, format_count(LIMIT_CAMPAIGN).text);
    const View *view = view_named(options->picture.view);
    if (n_runs > LIMIT_RUNS && product_of(options) == MAKES_REPLAY && view &&
        view->body->open_chart)
        return misuse(
            error,
            "that is %s runs%s, and with --nodes this chart takes at most %d; leave out "
            "--nodes, to sum each run's working nodes (its GPUs, if they ran tasks), or name fewer",
            format_count(n_runs).text, each, LIMIT_RUNS);
    if (n_runs > LIMIT_RUNS && product_of(options) == MAKES_REPLAY)
        return misuse(
            error,
            "that is %s runs%s, and this picture takes at most %d; name fewer, choose with "
            "%s--where FIELD=VALUE, or chart them all with --view scaling or --view breakdown",
            format_count(n_runs).text, each, LIMIT_RUNS,
            options->key ? "" : "--key '{sched}-n{n}' and ");
    if (labels->len > 0 && labels->len != n_runs)
        return misuse(error, "--label was given %u time%s for %u runs; give one for each run",
                      labels->len, plural(labels->len), n_runs);
    return product_of(options) == MAKES_TABLE || !options->diff || n_runs == 2 ||
           misuse(error, "--diff draws the difference of two runs, and %u were given", n_runs);
}

static gboolean shapes_picture(const Option *option)
{
    return ((option->audience & FOR_RENDER) && !(option->audience & FOR_EXPORT)) ||
           g_strv_contains((const char *const[]){"x-title", "y-title", NULL}, option->name);
}

static gboolean check_flags(const Options *options, GError **error)
{
    CompareProduct product = product_of(options);
    if (options->output &&
        (options->json || (options->csv && table_file_format(options->output) != TABLE_FILE_CSV)))
        return misuse(error, "--json and --csv print the table; leave out -o to get it");
    for (const Option *option = option_table; option->name && product == MAKES_TABLE; option++) {
        if (options_given(options, option->name) && shapes_picture(option))
            return misuse(
                error,
                "--%s shapes a picture, and the table covers whole runs; %s, or leave it out",
                option->name, options->output ? "write a .pdf or a .png" : "add -o OUT");
    }
    if (product == MAKES_TABLE && options_given(options, "diff"))
        return misuse(error, "--diff draws a picture; say where to write it, as in -o diff.gif");
    if (product == MAKES_CHART && options->diff)
        return view_check_difference(view_named(options->picture.view), error);
    if (product == MAKES_CHART && options->y->len > 1)
        return misuse(error, "a chart has one --y; draw one for each, or write a table");
    static const char *const of_figures[] = {"x", "y", "by", "fail-if"};
    for (size_t i = 0; product == MAKES_REPLAY && i < G_N_ELEMENTS(of_figures); i++)
        if (options_given(options, of_figures[i]))
            return misuse(error,
                          "--%s is for a table, or for a chart of whole runs; add --view "
                          "scaling, or leave it out",
                          of_figures[i]);
    return TRUE;
}

static void free_runs(RunSet *set)
{
    for (unsigned i = 0; i < set->n_runs; i++)
        run_unref((Run *)set->runs[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunSet, free_runs)

/* `why` and `stats` give times of the trace, which a user may well pass on to a comparison. */
static void tell_of_clocks(const Options *options, const RunSet *set)
{
    const struct {
        const char *flag;
        When when;
    } moments[] = {
        {"at", options->picture.at}, {"from", options->picture.from}, {"to", options->picture.to}};
    Time origin = set->runs[0]->window.start;
    for (size_t i = 0;
         i < G_N_ELEMENTS(moments) && origin > 0 && set->n_runs > 1 && !options->quiet; i++) {
        Time time = moments[i].when.amount;
        /* An earlier time would lie before the first task, and so is none that they gave. */
        if (moments[i].when.kind == WHEN_TIME && time >= origin)
            console_report(
                "The clock of a comparison starts at the first task, %s ms into the trace of "
                "%s. If %s ms is a time from `why` or `stats`, give --%s %sms.",
                format_exact_ms(origin).text, set->labels[0], format_exact_ms(time).text,
                moments[i].flag, format_exact_ms(time - origin).text);
    }
}

static gboolean replay_runs(const Options *options, const GArray *operands, GError **error)
{
    g_auto(RunSet) set = {.is_difference = options->diff};
    g_autoptr(RenderJob) job = render_job_open(options, error);
    if (!job || !runs_read_all(options, operands, &set, error))
        return FALSE;
    tell_of_clocks(options, &set);
    return render_job_write_runs(job, &set, error);
}

/* Without the first run a gate has nothing to go by. A skipped run sets the exit status even if the
 * gate fails too, since the verdict is then incomplete. */
static gboolean conclude(const Campaign *campaign, const Options *options, const GArray *operands,
                         SkippedRuns skipped, GError **error)
{
    if (!console_flush(error))
        return FALSE;
    if (skipped.count == 0)
        return gate_judge(campaign, options->fail_if, error);
    if (!skipped.has_first)
        gate_judge(campaign, options->fail_if, NULL);
    return fail(error, "%s of %s runs could not be read, and %s left out%s%s",
                format_count(skipped.count).text, format_count(operands->len).text,
                skipped.count == 1 ? "is" : "are",
                skipped.has_first ? "; so the first run is " : "",
                skipped.has_first ? CAMPAIGN_RUN(campaign, 0)->label : "");
}

static gboolean report_figures(const Options *options, const OperandFields *fields,
                               const GArray *operands, GError **error)
{
    gboolean is_chart = product_of(options) == MAKES_CHART;
    g_autoptr(Campaign) campaign = campaign_plan(options, fields, error);
    if (!campaign || !gate_check_conditions(campaign, options->fail_if, error))
        return FALSE;
    g_autoptr(RenderJob) job = is_chart ? render_job_open(options, error) : NULL;
    g_autoptr(Draft) table = !is_chart && options->output ? table_file_open(options, error) : NULL;
    SkippedRuns skipped = {0};
    if ((options->output && !job && !table) ||
        !campaign_read(campaign, options, operands, &skipped, error))
        return FALSE;
    if ((job && !render_job_write_chart(job, campaign, campaign_title(campaign, options, operands),
                                        error)) ||
        (table && !table_file_write(table, campaign, options, error)))
        return FALSE;
    if (!options->output && options->csv)
        report_comparison_csv(campaign, stdout);
    else if (!options->output && !options->json)
        report_comparison_text(campaign);
    return conclude(campaign, options, operands, skipped, error);
}

static gboolean run_compare(const Options *options, GError **error)
{
    if (!check_extension(options->output, error))
        return FALSE;
    OperandFields fields;
    g_autoptr(GArray) operands = operands_choose(options, &fields, error);
    if (!operands || !check_count(options, operands->len * options->variants->len, error) ||
        !check_flags(options, error))
        return FALSE;
    return product_of(options) == MAKES_REPLAY ? replay_runs(options, operands, error)
                                               : report_figures(options, &fields, operands, error);
}

const Command compare_command = {
    .name = "compare",
    .operands = "RUN RUN... [-o OUT]",
    .summary = "Show runs side by side, or make a table or a chart of them",
    .examples =
        "  tilereel compare dmdas/ lws/ eager/\n"
        "  tilereel compare dmdas/ lws/ -o versus.mp4 --nodes gpu\n"
        "  tilereel compare dmdas/ lws/ -o diff.gif --diff --align progress\n"
        "  tilereel compare dmdas/ lws/ -o fig.pdf --strip 4 --preset ieee-wide\n"
        "  tilereel compare dmdas/ --policy recorded --policy optimal -o ideal.gif\n"
        "  tilereel compare dmdas/ --what-if room=2x --what-if bandwidth=2x\n"
        "  tilereel compare runs/* --key '{sched}-n{n}-m{mem}' -o table.tex\n"
        "  tilereel compare runs/* --key '{sched}-n{n}' --view scaling --y gflops -o fig.pdf\n"
        "  tilereel compare base.json new/ --fail-if 'moved_bytes>1.05x'\n"
        "\nEach RUN is one file or folder or, for a table or a chart, a saved `stats --json`.\n"
        "OUT is as for `render`, or a table: .csv, .md or .tex. In a picture, times count from\n"
        "the first tasks.\n",
    .audience = FOR_COMPARE,
    .least = 1,
    .most = LIMIT_FILES,
    .run = run_compare,
};
