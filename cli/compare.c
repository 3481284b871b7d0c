#include "cli/command.h"
#include "cli/console.h"
#include "cli/labels.h"
#include "cli/production.h"
#include "cli/report.h"
#include "replay/analyses/contrast.h"

static void cast_clear(Cast *cast)
{
    for (unsigned i = 0; i < cast->n_runs; i++)
        run_free((Run *)cast->runs[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cast, cast_clear)

static gboolean check_usage(const Options *options, unsigned n_runs, GError **error)
{
    const PictureOptions *picture = &options->picture;
    if (picture->labels->len > 0 && picture->labels->len != n_runs)
        return misuse(error, "--label was given %u time%s for %u runs; give one for each run",
                      picture->labels->len, plural(picture->labels->len), n_runs);
    if (options->output && picture->diff && n_runs != 2)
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

static gboolean read_runs(const Options *options, unsigned n_runs, Cast *cast, GError **error)
{
    labels_of_paths((const char *const *)options->operands, n_runs, cast->labels);
    for (guint i = 0; i < options->picture.labels->len; i++)
        cast->labels[i] = g_array_index(options->picture.labels, const char *, i);
    for (; cast->n_runs < n_runs; cast->n_runs++) {
        unsigned i = cast->n_runs;
        cast->runs[i] = command_read_run((const char *const[]){options->operands[i], NULL}, options,
                                         cast->labels[i], error);
        if (!cast->runs[i])
            return FALSE;
    }
    for (unsigned i = 1; i < n_runs; i++) {
        g_autoptr(GPtrArray) warnings =
            contrast_warnings(cast->runs[0], cast->labels[0], cast->runs[i], cast->labels[i]);
        for (guint w = 0; w < warnings->len; w++)
            console_warn("%s", (const char *)warnings->pdata[w]);
    }
    return TRUE;
}

static gboolean run_compare(const Options *options, GError **error)
{
    unsigned n_runs = g_strv_length(options->operands);
    if (!check_usage(options, n_runs, error))
        return FALSE;
    g_auto(Cast) cast = {0};
    if (options->output) {
        g_autoptr(Production) production = production_open(options, error);
        return production && read_runs(options, n_runs, &cast, error) &&
               production_make(production, &cast, error);
    }
    if (!read_runs(options, n_runs, &cast, error))
        return FALSE;
    Entrant entrants[LIMIT_RUNS];
    for (unsigned i = 0; i < n_runs; i++)
        entrants[i] = (Entrant){cast.labels[i], summary_new(cast.runs[i])};
    (options->json  ? report_comparison_json
     : options->csv ? report_comparison_csv
                    : report_comparison_text)(entrants, n_runs);
    for (unsigned i = 0; i < n_runs; i++)
        summary_free(entrants[i].summary);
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
                "\nEach RUN is one file or folder. With -o, times count from the first tasks.\n",
    .audience = FOR_COMPARE,
    .least = 2,
    .most = LIMIT_RUNS,
    .run = run_compare,
};
