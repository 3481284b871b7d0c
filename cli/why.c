#include "cli/reports/why.h"
#include "cli/command.h"
#include "cli/labels.h"
#include "cli/render_job.h"
#include "cli/reports/prose.h"
#include "cli/runs.h"
#include "replay/simulation/simulate.h"

/* The words that give another command the same run. */
static char *run_arguments(const Options *options)
{
    GString *text = g_string_new(NULL);
    for (char **operand = options->operands; *operand; operand++) {
        g_autofree char *path =
            g_strconcat(**operand == '-' && (*operand)[1] ? "./" : "", *operand, NULL);
        g_autofree char *word = prose_shell_word(path);
        g_string_append_printf(text, "%s%s", text->len ? " " : "", word);
    }
    const Policy *policy = g_array_index(options->policies, const Policy *, 0);
    if (policy)
        g_string_append_printf(text, " --policy %s", policy->name);
    for (guint i = 0; i < options->rooms->len; i++) {
        const NodeSize *room = &g_array_index(options->rooms, NodeSize, i);
        g_autofree char *value =
            g_strdup_printf("%s%s%" G_GUINT64_FORMAT "%s", room->node ? room->node : "",
                            room->node ? "=" : "", room->amount, room->in_tiles ? "tiles" : "B");
        g_autofree char *word = prose_shell_word(value);
        g_string_append_printf(text, " --room %s", word);
    }
    return g_string_free(text, FALSE);
}

static gboolean check_usage(const Options *options, GError **error)
{
    if (options->output && (options->json || options->csv))
        return misuse(error, "--json and --csv print the explanation; leave out -o to get it");
    for (const Option *option = option_table; option->name && !options->output; option++)
        if (options_given(options, option->name) && (option->audience & FOR_RENDER) &&
            !(option->audience & FOR_EXPORT))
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
    if (options->json || options->csv)
        (options->json ? report_why_json : report_why_csv)(summary, story ? story->eviction : NULL);
    else if (story)
        report_why_story(story);
    else
        report_why_text(summary, label_of_path(path), arguments);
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
    const Summary *summary = run_summary(run);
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
    .operands = "TRACE... [-o OUT]",
    .summary = "Say what bounds a run, and which evictions cost most",
    .examples = "  tilereel why prof_file_me_0\n"
                "  tilereel why run/ --json\n"
                "  tilereel why run/ -o why.mp4\n"
                "  tilereel why run/ --eviction 2 -o why.pdf --preset ieee-wide\n"
                "\nWith -o, it tells one eviction in steps: as a movie, or all at once in a .png, "
                ".pdf or .svg.\n",
    .audience = FOR_WHY,
    .least = 1,
    .most = LIMIT_FILES,
    .run = run_why,
};
