#include "cli/reports/why.h"
#include "cli/command.h"
#include "cli/labels.h"
#include "cli/render_job.h"
#include "cli/reports/prose.h"
#include "cli/runs.h"

static void append_path(GString *text, const char *path)
{
    g_autofree char *no_flag = g_strconcat(*path == '-' && path[1] ? "./" : "", path, NULL);
    g_autofree char *word = text_shell_word(no_flag);
    g_string_append_printf(text, "%s%s", text->len ? " " : "", word);
}

/* The words that give another command the same run. */
static char *run_arguments(const Options *options)
{
    GString *text = g_string_new(NULL);
    for (char **operand = options->operands; *operand; operand++)
        append_path(text, *operand);
    if (!runs_are_recordings(options))
        g_string_append_printf(text, " %s", what_if_flags(&VARIANT(options, 0)->what_if));
    return g_string_free(text, FALSE);
}

static gboolean check_usage(const Options *options, GError **error)
{
    if (options->output && (options->json || options->csv))
        return misuse(error, "--json and --csv print the explanation; leave out -o to get it");
    if (options->against && (options->output || options->csv || options->eviction))
        return misuse(error, "--against prints the gap as text or as --json; leave out %s",
                      options->output ? "-o"
                      : options->csv  ? "--csv"
                                      : "--eviction");
    for (const Option *option = option_table; option->name && !options->output; option++)
        if (options_given(options, option->name) && (option->audience & FOR_RENDER) &&
            !(option->audience & (FOR_EXPORT | FOR_STATS)))
            return misuse(error, "--%s shapes the movie; add -o OUT, or leave it out",
                          option->name);
    return TRUE;
}

static gboolean print_report(const Options *options, const Summary *summary,
                             const EvictionStory *story, GError **error)
{
    const char *path = options->operands[0];
    g_autofree char *arguments = run_arguments(options);
    if (options->csv && !summary->hindsight)
        return fail(error, "%s: %s", path, eviction_story_obstacle(summary));
    const Eviction *only = story ? story->eviction : NULL;
    if (options->json)
        report_why_json(summary, only, NULL);
    else if (options->csv)
        report_why_csv(summary, only);
    else if (story)
        report_why_story(story);
    else
        report_why_text(summary, label_of_path(path),
                        (RunArguments){arguments, !options->operands[1]});
    return TRUE;
}

/* A preset may be meant for `render` too, and choose moments and parts. Here the eviction does. */
static Options options_for_movie(const Options *options, GArray *empty)
{
    Options movie = *options;
    PictureOptions *picture = &movie.picture;
    picture->view = picture->tile = NULL;
    picture->from = picture->to = picture->at = (When){0};
    picture->strip = 0;
    picture->pace = PACE_TIME;
    picture->selection = (Selection){empty, empty, empty};
    picture->captions = empty;
    return movie;
}

/* That end of the window, as a flag gave it. `gap` becomes a time of the run. */
static When window_end(const Options *options, const char *flag, const Run *run, const Run *other)
{
    gboolean is_start = g_str_equal(flag, "from");
    When when = is_start ? options->picture.from : options->picture.to;
    if (!options_given(options, flag))
        return (When){0};
    if (when.kind != WHEN_GAP || !other)
        return when;
    unsigned slowest = 0, fastest = 0;
    GapStretch gap = run_set_gap(&(RunSet){{run, other}, .n_runs = 2}, &slowest, &fastest);
    return (When){WHEN_TIME, .amount = progress_time(run, is_start ? gap.from : gap.to)};
}

/* Of the part of the run between --from and --to. `other` is the run of --against, or NULL. */
static Summary *summarise(const Options *options, const Run *run, const Run *other, GError **error)
{
    Scope scope = WHOLE_RUN;
    if (!when_resolve_scope(run, window_end(options, "from", run, other),
                            window_end(options, "to", run, other), &scope, error))
        return NULL;
    g_autoptr(Summary) summary = summary_new_within(run, scope);
    if (scope_is_whole(summary->scope) || interval_length(summary->window) > 0)
        return g_steal_pointer(&summary);
    (void)misuse(error,
                 "--from and --to leave none of the run to explain; its work lies from %s ms to %s "
                 "ms of the trace",
                 format_exact_ms(run->window.start).text, format_exact_ms(run->window.end).text);
    return NULL;
}

static gboolean explain_gap(const Options *options, const Run *run, GError **error)
{
    const char *labels[2] = {NULL, NULL};
    const char *const paths[2] = {options->operands[0], options->against};
    labels_of_paths(paths, 2, labels);
    g_autoptr(Run) other = runs_read_other(options->against, labels[1], options, error);
    if (!other || !gap_check((const Run *const[]){run, other}, labels, error))
        return FALSE;
    g_autoptr(Summary) summary = summarise(options, run, other, error);
    if (!summary)
        return FALSE;
    g_autoptr(Summary) against = summary_new_within(other, gap_scope(summary, other));
    Gap gap = gap_of(summary, against);
    if (options->json) {
        report_why_json(summary, NULL, &gap);
        return TRUE;
    }
    /* `compare` takes one path for each run, and its `gap` is that of whole runs. */
    gboolean suggests =
        !options->operands[1] && runs_are_recordings(options) && scope_is_whole(summary->scope);
    g_autoptr(GString) arguments = g_string_new(NULL);
    append_path(arguments, paths[0]);
    append_path(arguments, paths[1]);
    report_why_gap(&gap, labels, suggests ? arguments->str : NULL);
    return TRUE;
}

static gboolean run_why(const Options *options, GError **error)
{
    const char *path = options->operands[0];
    g_autoptr(GArray) empty = g_array_new(FALSE, FALSE, sizeof(gpointer));
    Options movie = options_for_movie(options, empty);
    g_autoptr(RenderJob) job = NULL;
    if (!check_usage(options, error) ||
        (options->output && !(job = render_job_open(&movie, error))))
        return FALSE;
    g_autoptr(Run) run = runs_read_one(options, error);
    if (!run)
        return FALSE;
    if (options->against)
        return explain_gap(options, run, error);
    g_autoptr(Summary) summary = summarise(options, run, NULL, error);
    if (!summary)
        return FALSE;
    g_autoptr(EvictionStory) story = NULL;
    if ((job || options->eviction) &&
        !(story = eviction_story_new(summary, options->eviction, error))) {
        g_prefix_error(error, "%s: ", path);
        return FALSE;
    }
    if (!job)
        return print_report(options, summary, story, error);
    RunSet set = {.runs = {run}, .labels = {label_of_path(path)}, .n_runs = 1};
    return render_job_write_story(job, &set, story, error);
}

const Command why_command = {
    .name = "why",
    .operands = "TRACE... [--against TRACE] [-o OUT]",
    .summary = "Say where a run's time went, and what would save it",
    .examples = "  tilereel why prof_file_me_0\n"
                "  tilereel why lws/ --against darts/\n"
                "  tilereel why run/ --from 40% --to 60% --json\n"
                "  tilereel why run/ -o why.mp4\n"
                "  tilereel why run/ --eviction 2 -o why.pdf --preset ieee-wide\n"
                "\nWith -o, it tells one eviction in steps: as a movie, or all at once in a .png, "
                ".pdf or .svg.\n",
    .audience = FOR_WHY,
    .least = 1,
    .most = LIMIT_FILES,
    .run = run_why,
};
