#include "cli/reports/why.h"
#include "cli/command.h"
#include "cli/labels.h"
#include "cli/operand_settings.h"
#include "cli/render_job.h"
#include "cli/reports/prose.h"
#include "cli/runs.h"
#include "cli/storyboard/told_story.h"
#include "render/outputs/output.h"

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

static gboolean is_of_part(const Options *options)
{
    return options_given(options, "from") || options_given(options, "to");
}

/* Whether the output can be nothing else. */
static gboolean needs_whole_story(const Options *options)
{
    return options->output && (options->against || told_story_is_file(options->output));
}

/* A movie tells the whole story. A figure or a web page tells one eviction, as does any output if
 * flags choose among them. */
static gboolean wants_whole_story(const Options *options)
{
    const Output *output = options->output ? output_for(options->output, NULL) : NULL;
    gboolean is_movie = output && output->motion >= MOTION_USUALLY && !output->is_page;
    return needs_whole_story(options) || (is_movie && !options->eviction && !is_of_part(options));
}

static gboolean check_usage(const Options *options, GError **error)
{
    if (options->output && (options->json || options->csv))
        return misuse(error, "--json and --csv print the explanation; leave out -o to get it");
    if (options->against && (options->csv || options->eviction))
        return misuse(error,
                      "--against tells of the gap as text, as --json or with -o; leave out %s",
                      options->csv ? "--csv" : "--eviction");
    if (needs_whole_story(options) && (options->eviction || is_of_part(options)))
        return misuse(error,
                      "%s: this is the story of whole runs; leave out --from, --to and --eviction, "
                      "which a scene of its storyboard can have",
                      options->output);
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

/* The run of --against, and the labels of both. */
static Run *read_other(const Options *options, const Run *run, const char *labels[2],
                       GError **error)
{
    const char *paths[] = {options->operands[0], options->against}, *settings[2];
    labels_of_runs(paths,
                   settings_of_paths(options->run_cache, paths, 2, settings) ? settings : NULL, 2,
                   labels);
    g_autoptr(Run) other = runs_read_other(options->against, labels[1], options, error);
    return other && gap_check((const Run *const[]){run, other}, labels, error)
               ? g_steal_pointer(&other)
               : NULL;
}

static gboolean explain_gap(const Options *options, const Run *run, GError **error)
{
    const char *labels[2] = {NULL, NULL};
    g_autoptr(Run) other = read_other(options, run, labels, error);
    if (!other)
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
    append_path(arguments, options->operands[0]);
    append_path(arguments, options->against);
    report_why_gap(&gap, labels, suggests ? arguments->str : NULL);
    return TRUE;
}

/* The story of an eviction, if there is a `job` or --eviction; and else the report. */
static gboolean explain_run(const Options *options, const Run *run, RenderJob *job, GError **error)
{
    const char *path = options->operands[0];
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

static gboolean draw_eviction(const Options *options, GError **error)
{
    g_autoptr(GArray) empty = g_array_new(FALSE, FALSE, sizeof(gpointer));
    Options of_picture = *options;
    options_suit_eviction(&of_picture.picture, empty);
    g_autoptr(RenderJob) job = render_job_open(&of_picture, error);
    g_autoptr(Run) run = job ? runs_read_one(options, error) : NULL;
    return run && explain_run(options, run, job, error);
}

static gboolean tell_whole_story(const Options *given, GError **error)
{
    g_autoptr(GHashTable) cache = runs_cache_new();
    Options options = *given;
    options.run_cache = cache;
    g_autoptr(Run) run = runs_read_one(&options, error);
    if (!run)
        return FALSE;
    RunSet set = {.runs = {run}, .labels = {label_of_path(options.operands[0])}, .n_runs = 1};
    g_autoptr(Run) other = options.against ? read_other(&options, run, set.labels, error) : NULL;
    if (options.against && !other)
        return FALSE;
    if (other)
        set.runs[set.n_runs++] = other;

    g_autoptr(GArray) scenes = told_scenes_of(&set);
    if (scenes->len > 0)
        return told_story_write(scenes, &set, &options, error);
    if (needs_whole_story(&options))
        return fail(error,
                    "%s: does not tell where its time went, so there is no story; `tilereel why` "
                    "without -o says what it lacks",
                    options.operands[0]);
    return draw_eviction(&options, error);
}

static gboolean run_why(const Options *options, GError **error)
{
    if (!check_usage(options, error))
        return FALSE;
    if (wants_whole_story(options))
        return tell_whole_story(options, error);
    if (options->output)
        return draw_eviction(options, error);
    g_autoptr(Run) run = runs_read_one(options, error);
    if (!run)
        return FALSE;
    return options->against ? explain_gap(options, run, error)
                            : explain_run(options, run, NULL, error);
}

const Command why_command = {
    .name = "why",
    .operands = "TRACE... [--against TRACE] [-o OUT]",
    .summary = "Say where a run's time went, and what would save it",
    .examples = "  tilereel why prof_file_me_0\n"
                "  tilereel why lws/ --against darts/\n"
                "  tilereel why run/ --from 40% --to 60% --json\n"
                "  tilereel why run/ -o why.mp4\n"
                "  tilereel why lws/ --against darts/ -o talk.ini\n"
                "  tilereel why run/ --eviction 2 -o why.pdf --preset ieee-wide\n"
                "\nA movie tells the whole story, and an .ini file is its storyboard. A .png, .pdf "
                "or .svg\n"
                "tells one eviction in steps; with --against, a .pdf has the story's slides.\n",
    .audience = FOR_WHY,
    .least = 1,
    .most = LIMIT_FILES,
    .run = run_why,
};
