#include "cli/storyboard/told_story.h"

#include "base/checksum.h"
#include "base/scratch.h"
#include "cli/console.h"
#include "cli/options/preset_file.h"
#include "cli/options/values.h"
#include "cli/overwrite.h"
#include "cli/runs.h"
#include "cli/storyboard/production.h"

#include <stdlib.h>
#include <string.h>

/* The flags that stay on the command line, and those that the story applies in its own way. */
static const char *const command_flags[] = {"output", "poster", "quiet", NULL};
static const char *const own_flags[] = {"against", "preset", "duration", "frames", NULL};

typedef struct {
    const Options *options;
    const RunSet *set;
    const char *folder;
    const char *const *paths;
    GString *text;
} StoryWriter;

gboolean told_story_is_file(const char *output)
{
    const char *dot = strrchr(output, '.');
    return dot && g_ascii_strcasecmp(dot, ".ini") == 0;
}

static void write_key(StoryWriter *writer, const char *key, const char *value)
{
    g_autofree char *clean = text_clean(value, -1);
    const char *quote = *clean == '"' || *clean == '\'' ? "\"" : "";
    g_string_append_printf(writer->text, "%s = %s%s%s\n", key, quote, clean, quote);
}

/* The way from a folder to a path, with links resolved, as the system takes "..". It is interned.
 */
static const char *relative_path(const char *folder, const char *path)
{
    g_autofree char *from = realpath(folder, NULL);
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_autofree char *real = realpath(path, NULL), *real_whole = realpath(whole, NULL);
    /* A link keeps its name, unless ".." after one has led elsewhere. */
    const char *to = real && g_strcmp0(real, real_whole) != 0 ? real : whole;
    g_auto(GStrv) above = g_strsplit(from && from[1] ? from + 1 : "", "/", -1);
    g_auto(GStrv) below = g_strsplit(to + 1, "/", -1);
    size_t shared = 0;
    while (above[shared] && below[shared] && g_str_equal(above[shared], below[shared]))
        shared++;
    g_autoptr(GString) way = g_string_new(NULL);
    for (size_t i = shared; above[i]; i++)
        g_string_append(way, "../");
    g_autofree char *rest = g_strjoinv("/", below + shared);
    return text_intern(g_string_append(way, *rest || way->len ? rest : ".")->str);
}

static const char *preset_name(const StoryWriter *writer, const char *name)
{
    if (preset_text(name, NULL) || !writer->folder)
        return name;
    const char *path = relative_path(writer->folder, name);
    return preset_text(path, NULL) ? text_intern_printf("./%s", path) : path;
}

/* One line, unless a comma in a path would then be taken to part two. */
static void write_runs(StoryWriter *writer, unsigned runs)
{
    const char *const *paths = writer->paths;
    if (runs == 3 && !strpbrk(paths[0], ",;[") && !strpbrk(paths[1], ",;[]")) {
        write_key(writer, "runs", text_intern_printf("%s, %s", paths[0], paths[1]));
        return;
    }
    for (unsigned i = 0; i < writer->set->n_runs; i++)
        if (runs & 1U << i)
            write_key(writer, "runs", paths[i]);
}

static void write_common_keys(StoryWriter *writer)
{
    const Options *options = writer->options;
    g_string_append(
        writer->text,
        "# Play this with `tilereel storyboard FILE -o talk.mp4`, or write slides.pdf.\n"
        "# Each section below [storyboard] is a scene. A key does what its flag does.\n"
        "[storyboard]\nversion = " STORYBOARD_VERSION "\n");
    write_runs(writer, (1U << writer->set->n_runs) - 1);
    write_key(writer, "preset", "talk");
    for (guint i = 0; i < options->presets->len; i++)
        write_key(writer, "preset",
                  preset_name(writer, g_array_index(options->presets, const char *, i)));
    for (guint i = 0; i < options->flags->len; i++) {
        const Flag *flag = &g_array_index(options->flags, Flag, i);
        const char *name = flag->option->name;
        gboolean is_overridden = FALSE; /* a flag may be given twice, and a key may not */
        for (guint later = i + 1; later < options->flags->len; later++)
            is_overridden |= g_array_index(options->flags, Flag, later).option == flag->option &&
                             !option_may_repeat(flag->option);
        if (!is_overridden && !g_strv_contains(command_flags, name) &&
            !g_strv_contains(own_flags, name))
            write_key(writer, name, flag->value);
    }
}

/* What the talk's preset hides, unless the user says otherwise. */
static unsigned hidden_in_all_scenes(const Options *options)
{
    g_auto(Options) talk;
    options_init(&talk);
    preset_apply(&talk, "talk", NULL);
    return options_chosen(options, "hide") ? options->picture.hidden : talk.picture.hidden;
}

static void write_scene(StoryWriter *writer, const ToldScene *scene)
{
    const RunSet *set = writer->set;
    g_string_append_printf(writer->text, "\n[%s]\n", scene->name);
    for (guint i = 0; i < scene->keys->len; i += 2)
        write_key(writer, scene->keys->pdata[i], scene->keys->pdata[i + 1]);
    if (scene->runs != (1U << set->n_runs) - 1)
        write_runs(writer, scene->runs);
    for (unsigned i = 0; i < set->n_runs && !scene->has_own_labels; i++)
        if (scene->runs & 1U << i)
            write_key(writer, "label", set->labels[i]);
    g_autofree char *hidden = format_parts(
        scene->hidden | (hidden_in_all_scenes(writer->options) & ~(unsigned)PART_TITLE));
    if (scene->hidden && !options_given(writer->options, "hide"))
        write_key(writer, "hide", hidden);
}

/* The frames that --frames or --duration asks for, or 0. */
static unsigned frames_asked_for(const Options *options)
{
    PictureOptions picture = options->picture;
    if (options_layer(options, "duration") > options_layer(options, "frames"))
        picture.frames = 0;
    /* A preset's duration is meant for a movie of one scene. */
    return picture.frames || options_given(options, "duration")
               ? (unsigned)MIN(options_frames(&picture), LIMIT_FRAMES + 1)
               : 0;
}

/* Where the length is given, the scenes share it, and one that would get no frame is left out. */
static void write_scenes(StoryWriter *writer, const GArray *scenes)
{
    const ToldScene *first = (const ToldScene *)scenes->data, *end = first + scenes->len;
    unsigned asked = frames_asked_for(writer->options), given = 0;
    double all = 0, told = 0;
    for (const ToldScene *scene = first; scene < end; scene++)
        all += scene->played + scene->held;
    for (const ToldScene *scene = first; scene < end; scene++) {
        told += scene->played + scene->held;
        unsigned frames = (unsigned)lround(asked * told / all) - given;
        given += frames;
        if (asked && !frames)
            continue;
        write_scene(writer, scene);
        if (asked && options_given(writer->options, "frames"))
            g_string_append_printf(writer->text, "frames = %u\n", frames);
        else if (asked)
            g_string_append_printf(writer->text, "duration = %.5gs\n",
                                   frames / writer->options->picture.fps);
        if (!asked && scene->played > 0)
            g_string_append_printf(writer->text, "duration = %gs\n", scene->played);
        if (!asked && scene->held > 0)
            g_string_append_printf(writer->text, "hold = %gs\n", scene->held);
    }
}

char *told_story_text(const GArray *scenes, const RunSet *set, const Options *options,
                      const char *const *paths, const char *folder)
{
    StoryWriter writer = {options, set, folder, paths, g_string_new(NULL)};
    write_common_keys(&writer);
    write_scenes(&writer, scenes);
    return g_string_free(g_string_append_c(writer.text, '\n'), FALSE);
}

static const char *path_of_run(const Options *options, unsigned run)
{
    return run == 0 ? options->operands[0] : options->against;
}

static gboolean write_file(const GArray *scenes, const RunSet *set, const Options *options,
                           GError **error)
{
    const char *output = options->output;
    g_autofree char *folder = g_path_get_dirname(output);
    const char *paths[] = {"", ""};
    for (unsigned i = 0; i < set->n_runs && i < G_N_ELEMENTS(paths); i++) {
        const char *path = path_of_run(options, i);
        paths[i] = relative_path(folder, path);
        g_autofree char *clean = text_clean(paths[i], -1);
        if (options->operands[1] || g_str_equal(path, "-") ||
            !g_str_equal(g_strstrip(clean), paths[i]))
            return misuse(error,
                          "%s: a storyboard names a run by one path, in plain text; put the run's "
                          "files in a folder with such a name, and give that",
                          output);
    }
    if (options->poster)
        return misuse(error, "--poster is for a movie; give it to `tilereel storyboard`");
    g_autofree char *story = told_story_text(scenes, set, options, paths, folder),
                    *text = checksum_append(story, '#');
    g_autoptr(Draft) draft =
        overwrite_check_storyboard(output, options, error) ? draft_new(output, error) : NULL;
    if (!draft || !draft_write(draft, text, strlen(text), error) || !draft_commit(draft, error))
        return FALSE;
    g_autofree char *word = text_shell_word(output);
    if (!options->quiet)
        console_report("Wrote %s; edit it, and play it with `tilereel storyboard %s -o talk.mp4`",
                       output, word);
    return TRUE;
}

/* The runs are read already, and may have no path that a storyboard could hold. So they get names
 * that no file can have. */
static gboolean play(const GArray *scenes, const RunSet *set, const Options *options,
                     GError **error)
{
    static const char *const paths[] = {"/dev/null/first", "/dev/null/second"};
    for (unsigned i = 0; i < set->n_runs && i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(Run) recording = runs_cache_find(options->run_cache, path_of_run(options, i));
        runs_cache_add(options->run_cache, paths[i], recording);
    }
    g_autoptr(GArray) flags = g_array_new(FALSE, FALSE, sizeof(Flag));
    for (guint i = 0; i < options->flags->len; i++)
        if (g_strv_contains(command_flags, g_array_index(options->flags, Flag, i).option->name))
            g_array_append_vals(flags, &g_array_index(options->flags, Flag, i), 1);
    const Options command = {.flags = flags, .run_cache = options->run_cache};

    g_autofree char *text = told_story_text(scenes, set, options, paths, NULL);
    g_autoptr(Storyboard) storyboard = storyboard_parse(text, NULL, error);
    g_autoptr(Production) production =
        storyboard ? production_new(storyboard, &command, error) : NULL;
    return production && production_write(production, frames_asked_for(options) > 0, error);
}

gboolean told_story_write(const GArray *scenes, const RunSet *set, const Options *options,
                          GError **error)
{
    return told_story_is_file(options->output) ? write_file(scenes, set, options, error)
                                               : play(scenes, set, options, error);
}
