#include "cli/storyboard/scene_settings.h"

#include "cli/command.h"
#include "cli/options/preset_file.h"
#include "cli/options/values.h"
#include "cli/runs.h"

#include <glob.h>
#include <string.h>

#define KEY_AUDIENCE (FOR_RENDER | FOR_COMPARE | FOR_WHY | IN_PRESET)

static const char *const own_keys[] = {"runs", "headline", "hold", NULL};
/* Flags that say nothing of a picture. */
static const char *const not_keys[] = {"output", "poster",  "against", "json",
                                       "csv",    "fail-if", "quiet",   NULL};
/* Those that cannot differ between scenes: a movie has one canvas, and reads each run once. */
static const char *const movie_keys[] = {"version", "size", "fps",    "max-size", "latex",
                                         "slide",   "grid", "rename", NULL};

/* One section, as it is being applied. */
typedef struct {
    SceneSettings *settings;
    const Storyboard *storyboard;
    const Section *section;
    GPtrArray *paths; /* of its `runs` so far */
} Layer;

void scene_settings_free(SceneSettings *settings)
{
    options_clear(&settings->options);
    g_free(settings);
}

static char *path_from(const char *folder, const char *name)
{
    gboolean stands_alone =
        g_path_is_absolute(name) || (g_str_equal(folder, ".") && !g_str_equal(name, "-"));
    return stands_alone ? g_strdup(name) : g_build_filename(folder, name, NULL);
}

/* The names in a value: itself if it is a file's, whatever commas it has. An array of strings. */
static GArray *split_names(const Layer *layer, const char *value, GError **error)
{
    g_autoptr(GArray) names = g_array_new(FALSE, FALSE, sizeof(char *));
    g_autofree char *path = path_from(layer->storyboard->folder, value);
    if (*value && g_file_test(path, G_FILE_TEST_EXISTS))
        g_array_append_val(names, value);
    else if (!add_words(names, value, error))
        return NULL;
    return g_steal_pointer(&names);
}

static gboolean add_run(Layer *layer, const char *name, GError **error)
{
    g_autofree char *path = path_from(layer->storyboard->folder, name);
    g_autoptr(Run) cached = runs_cache_find(layer->settings->options.run_cache, path);
    if (cached || g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_ptr_array_add(layer->paths, g_steal_pointer(&path));
        return TRUE;
    }
    g_autoptr(GRegex) special = g_regex_new("[][*?\\\\]", G_REGEX_RAW, 0, NULL);
    g_autofree char *folder =
        g_regex_replace(special, layer->storyboard->folder, -1, 0, "\\\\\\0", 0, NULL);
    g_autofree char *pattern = path_from(folder, name);
    glob_t found = {0};
    gboolean matches = glob(pattern, 0, NULL, &found) == 0;
    for (size_t i = 0; matches && i < found.gl_pathc; i++)
        g_ptr_array_add(layer->paths, g_strdup(found.gl_pathv[i]));
    globfree(&found);
    return matches || fail(error,
                           "there is no run %s; paths are from the storyboard's folder, with "
                           "commas between them",
                           path);
}

static gboolean add_runs(Layer *layer, const IniEntry *entry, GError **error)
{
    g_autoptr(GArray) names = split_names(layer, entry->value, error);
    for (guint i = 0; names && i < names->len; i++)
        if (!add_run(layer, g_array_index(names, const char *, i), error))
            return FALSE;
    layer->settings->runs_line = entry->line;
    return names != NULL;
}

static gboolean apply_presets(const Layer *layer, const IniEntry *entry, GError **error)
{
    g_autoptr(GArray) names = split_names(layer, entry->value, error);
    for (guint i = 0; names && i < names->len; i++)
        if (!preset_apply_from(&layer->settings->options, g_array_index(names, const char *, i),
                               layer->storyboard->folder, error))
            return FALSE;
    return names != NULL;
}

/* Text with no moment shows from the scene's start. An = in it is part of the text, unless what
 * comes before starts as a moment does. */
static gboolean starts_with_moment(const char *caption)
{
    return g_regex_match_simple(
        "^([\\d.][^= ]*( *[a-zµ%]{1,3})?|task:|iteration:|(worst|diverge|gap)\\b)[^= ]*( "
        "*\\.\\.[^=]*)? *=",
        caption, G_REGEX_CASELESS, 0);
}

/* Such as "1s-5s=", "1s..5s: Watch" or "3s: Watch", which would else be drawn as text. */
static gboolean has_mistyped_moment(const char *caption)
{
    return g_regex_match_simple("^[\\d.]+ *m?s *(:|- *[\\d.]+ *m?s\\b|\\.\\.[^=]*$)", caption,
                                G_REGEX_CASELESS, 0);
}

/* A time in s is one of the scene, and any other moment is of the run. */
static gboolean add_caption_key(Options *options, const Option *option, const IniEntry *entry,
                                GError **error)
{
    if (has_mistyped_moment(entry->value))
        return misuse(
            error, "%s = %s: write when it shows as 1s..5s=TEXT, or as 0s=TEXT if it is all text",
            entry->key, entry->value);
    g_autofree char *timed =
        g_strconcat(starts_with_moment(entry->value) ? "" : "0s=", entry->value, NULL);
    if (!options_set(options, option, timed, error)) {
        g_prefix_error(error, "%s = %s: ", entry->key, entry->value);
        return FALSE;
    }
    Caption *caption =
        &g_array_index(options->picture.captions, Caption, options->picture.captions->len - 1);
    caption->in_scene =
        g_regex_match_simple("^[\\d.]+ *s( *\\.\\. *[\\d.]+ *s)? *=", timed, G_REGEX_CASELESS, 0);
    if (!caption->in_scene &&
        g_regex_match_simple("^[^=]*\\d *s *(\\.\\.|=)", timed, G_REGEX_CASELESS, 0))
        return misuse(error,
                      "%s = %s: a time in s is one of the scene; give both ends so, or both as "
                      "moments of the run, such as 1500ms",
                      entry->key, entry->value);
    return TRUE;
}

static gboolean set_own_key(Layer *layer, const IniEntry *entry, GError **error)
{
    SceneSettings *settings = layer->settings;
    gboolean done = TRUE;
    if (g_str_equal(entry->key, "runs")) {
        done = add_runs(layer, entry, error);
    } else if (g_str_equal(entry->key, "hold")) {
        done = set_duration(&settings->hold, entry->value, error);
    } else {
        g_autofree char *clean = text_clean(entry->value, -1);
        settings->options.picture.headline = text_intern(clean);
    }
    if (!done)
        g_prefix_error(error, "%s = %s: ", entry->key, entry->value);
    return done;
}

static gboolean refuse_unknown_key(const char *key, const char *nearest_flag, GError **error)
{
    const char *const names[] = {nearest_flag, own_keys[0], own_keys[1], own_keys[2]};
    return misuse(error, "there is no key %s; did you mean %s?", key,
                  text_nearest(key, names, G_N_ELEMENTS(names)));
}

/* A second value would silently win, where a scene's heading may have been forgotten. */
static gboolean check_given_once(const Section *section, const IniEntry *entry, GError **error)
{
    for (const IniEntry **earlier = (const IniEntry **)section->entries->pdata; *earlier != entry;
         earlier++) {
        const char *const lengths[] = {"duration", "frames", NULL};
        if (g_strv_contains(lengths, entry->key) && g_strv_contains(lengths, (*earlier)->key) &&
            !g_str_equal((*earlier)->key, entry->key))
            return misuse(error, "%s on line %u gives the length already; remove one",
                          (*earlier)->key, (*earlier)->line);
        if (g_str_equal((*earlier)->key, entry->key) && !ini_entry_is_color(*earlier))
            return misuse(
                error,
                "%s was given on line %u already; remove one, or start another scene with a [name]",
                entry->key, (*earlier)->line);
    }
    return TRUE;
}

static gboolean apply_key(Layer *layer, const IniEntry *entry, GError **error)
{
    Options *options = &layer->settings->options;
    const char *key = ini_entry_is_color(entry) ? "color" : entry->key, *nearest = NULL;
    const Option *option = option_find(key, KEY_AUDIENCE, &nearest);
    if (g_strv_contains(movie_keys, key) && layer->section != &layer->storyboard->common)
        return misuse(error, "%s is the same for all scenes; move it under [storyboard]", key);
    if (g_strv_contains(not_keys, key))
        return misuse(error, "%s is no key of a storyboard; remove it%s", key,
                      option->audience & FOR_STORYBOARD ? ", and give it as a flag" : "");
    if (!option && !g_strv_contains(own_keys, key))
        return refuse_unknown_key(key, nearest, error);
    gboolean may_repeat = option ? option_may_repeat(option) : g_str_equal(key, "runs");
    if (!may_repeat && !check_given_once(layer->section, entry, error))
        return FALSE;

    if (!option)
        return set_own_key(layer, entry, error);
    if (g_str_equal(key, "caption"))
        return add_caption_key(options, option, entry, error);
    if (!preset_set_option(options, option, entry, error))
        return FALSE;
    if (g_str_equal(key, "hide"))
        layer->settings->hides_title = !options_show(&options->picture, PART_TITLE);
    return TRUE;
}

static gboolean names_presets(const IniEntry *entry)
{
    return !ini_entry_is_color(entry) && g_str_equal(entry->key, "preset");
}

static gboolean apply_section(SceneSettings *settings, const Storyboard *storyboard,
                              const Section *section, const IniEntry *left_out, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    Layer layer = {settings, storyboard, section, paths};
    for (gboolean presets_done = FALSE; presets_done <= TRUE; presets_done++) {
        options_next_layer(&settings->options);
        for (guint i = 0; i < section->entries->len; i++) {
            const IniEntry *entry = section->entries->pdata[i];
            if (entry == left_out || names_presets(entry) == presets_done)
                continue;
            if (presets_done ? apply_key(&layer, entry, error)
                             : apply_presets(&layer, entry, error))
                continue;
            g_prefix_error(error, "%s", storyboard_place(storyboard, entry->line));
            return FALSE;
        }
    }
    if (paths->len > 0) {
        g_ptr_array_add(paths, NULL);
        g_strfreev(settings->options.operands);
        settings->options.operands = g_strdupv((char **)paths->pdata);
    }
    return TRUE;
}

static gboolean has_key(const Section *section, const char *key)
{
    for (guint i = 0; i < section->entries->len; i++)
        if (g_str_equal(((const IniEntry *)section->entries->pdata[i])->key, key))
            return TRUE;
    return FALSE;
}

SceneSettings *scene_settings_new(const Storyboard *storyboard, const Section *scene,
                                  const Options *command, const IniEntry *left_out, GError **error)
{
    g_autoptr(SceneSettings) settings = g_new0(SceneSettings, 1);
    Options *options = &settings->options;
    options_init(options);
    options->operands = g_new0(char *, 1);
    options->run_cache = command->run_cache;
    if (!command_apply_defaults(options, error) ||
        !apply_section(settings, storyboard, &storyboard->common, left_out, error))
        return NULL;
    if (scene && !apply_section(settings, storyboard, scene, left_out, error))
        return NULL;
    settings->own_layer = options->layer;
    settings->only_holds =
        scene && has_key(scene, "hold") && !has_key(scene, "duration") && !has_key(scene, "frames");
    if (!command_apply_flags(options, command->flags, error))
        return NULL;
    if (options_given(options, "hide"))
        settings->hides_title = !options_show(&options->picture, PART_TITLE);
    return g_steal_pointer(&settings);
}
