#include "cli/command.h"
#include "cli/console.h"
#include "cli/render_job.h"
#include "cli/report.h"
#include "cli/runs.h"
#include "replay/analyses/comparison.h"

static void free_runs(RunSet *set)
{
    for (unsigned i = 0; i < set->n_runs; i++)
        run_free((Run *)set->runs[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunSet, free_runs)

static gboolean check_usage(const Options *options, unsigned n_runs, GError **error)
{
    const PictureOptions *picture = &options->picture;
    if (n_runs < 2)
        return misuse(error, "another run is needed: tilereel compare RUN RUN..., or RUN --policy "
                             "recorded --policy optimal");
    if (n_runs > LIMIT_RUNS)
        return misuse(error,
                      "that is %u runs, one for each --policy of each RUN, and `tilereel compare` "
                      "takes at most %d",
                      n_runs, LIMIT_RUNS);
    if (picture->labels->len > 0 && picture->labels->len != n_runs)
        return misuse(error, "--label was given %u time%s for %u runs; give one for each run",
                      picture->labels->len, plural(picture->labels->len), n_runs);
    if (options->output && options->diff && n_runs != 2)
        return misuse(error, "--diff draws the difference of two runs, and %u were given", n_runs);
    if (options->output && (options->json || options->csv))
        return misuse(error, "--json and --csv print the table; leave out -o to get it");
    for (const Option *option = option_table; option->name && !options->output; option++) {
        gboolean for_table = (option->audience & FOR_EXPORT) || !(option->audience & FOR_RENDER);
        if (options_given(options, option->name) && !for_table)
            return misuse(error,
                          "--%s shapes a picture, and the table covers whole runs; add -o OUT, or "
                          "leave it out",
                          option->name);
    }
    return options->output || !options_given(options, "diff") ||
           misuse(error, "--diff draws a picture; say where to write it, as in -o diff.gif");
}

static gboolean read_runs(const Options *options, RunSet *set, GError **error)
{
    if (!runs_read_all(options, set, error))
        return FALSE;
    for (unsigned i = options->policies->len; i < set->n_runs; i += options->policies->len) {
        g_autoptr(GPtrArray) warnings =
            comparison_warnings(set->runs[0], set->labels[0], set->runs[i], set->labels[i]);
        for (guint w = 0; w < warnings->len; w++)
            console_warn("%s", (const char *)warnings->pdata[w]);
    }
    return TRUE;
}

static gboolean run_compare(const Options *options, GError **error)
{
    unsigned n_runs = runs_count(options);
    if (!check_usage(options, n_runs, error))
        return FALSE;
    g_auto(RunSet) set = {.is_difference = options->diff};
    if (options->output) {
        g_autoptr(RenderJob) job = render_job_open(options, error);
        return job && read_runs(options, &set, error) && render_job_run(job, &set, error);
    }
    if (!read_runs(options, &set, error))
        return FALSE;
    LabelledSummary runs[LIMIT_RUNS];
    for (unsigned i = 0; i < n_runs; i++)
        runs[i] = (LabelledSummary){set.labels[i], summary_new(set.runs[i])};
    (options->json  ? report_comparison_json
     : options->csv ? report_comparison_csv
                    : report_comparison_text)(runs, n_runs);
    for (unsigned i = 0; i < n_runs; i++)
        summary_free(runs[i].summary);
    return TRUE;
}

const Command compare_command = {
    .name = "compare",
    .operands = "RUN RUN... [-o OUT]",
    .summary = "Show runs side by side, or print a table of them",
    .examples = "  tilereel compare dmdas/ lws/ eager/\n"
                "  tilereel compare dmdas/ lws/ -o versus.mp4 --nodes gpu\n"
                "  tilereel compare dmdas/ lws/ -o diff.gif --diff --align progress\n"
                "  tilereel compare dmdas/ lws/ -o fig.pdf --strip 4 --preset ieee-wide\n"
                "  tilereel compare dmdas/ --policy recorded --policy optimal -o ideal.gif\n"
                "\nEach RUN is one file or folder. With -o, times count from the first tasks.\n",
    .audience = FOR_COMPARE,
    .least = 1,
    .most = LIMIT_RUNS,
    .run = run_compare,
};
