#include "cli/options/preset_file.h"

#include "cli/options/values.h"
#include "presets/presets.h"

#include <string.h>

#define FORMAT_VERSION "1"
#define DEEPEST_BASE 16
#define MOST_LAYERS 1000

const char *preset_text(const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (const Preset *preset = builtin_presets; preset->name; preset++) {
        if (g_ascii_strcasecmp(name, preset->name) == 0)
            return preset->text;
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", preset->name);
    }
    (void)misuse(error, "there is no preset %s; give an INI file, or one of %s", name, names->str);
    return NULL;
}

static gboolean apply(Options *options, const char *name, const char *folder, int depth,
                      GError **error);

static gboolean apply_bases(Options *options, const IniEntry *entry, const char *folder, int depth,
                            GError **error)
{
    if (depth == DEEPEST_BASE)
        return misuse(error, "presets build on each other in a circle; remove one `base`");
    if (options->layer > MOST_LAYERS)
        return misuse(error, "presets build on hundreds of others; remove some from `base`");
    g_autoptr(GArray) bases = g_array_new(FALSE, FALSE, sizeof(char *));
    gboolean applied = add_words(bases, entry->value, error);
    for (guint i = 0; applied && i < bases->len; i++)
        applied = apply(options, g_array_index(bases, const char *, i), folder, depth + 1, error);
    return applied;
}

static gboolean is_base(const IniEntry *entry)
{
    return !ini_entry_is_color(entry) && g_strcmp0(entry->key, "base") == 0;
}

gboolean preset_set_option(Options *options, const Option *option, const IniEntry *entry,
                           GError **error)
{
    g_autofree char *value = ini_entry_is_color(entry)
                                 ? g_strconcat(entry->key, "=", entry->value, NULL)
                                 : g_strdup(entry->value);
    if (options_set(options, option, value, error))
        return TRUE;
    g_prefix_error(error, "%s = %s: ", entry->key, entry->value);
    return FALSE;
}

static gboolean apply_entry(Options *options, const IniEntry *entry, GError **error)
{
    gboolean color = ini_entry_is_color(entry);
    if (!entry->key)
        return TRUE;
    if (!color && *entry->section && !ini_entry_is_in(entry, "preset"))
        return misuse(error, "there is no section [%s]; give [preset] or [colors]", entry->section);
    if (is_base(entry))
        return TRUE;
    if (!color && g_str_equal(entry->key, "version"))
        return ini_entry_check_version(entry, FORMAT_VERSION, "presets", error);
    const char *nearest = NULL;
    const Option *option = option_find(color ? "color" : entry->key, IN_PRESET, &nearest);
    if (!option)
        return misuse(error, "there is no key %s; did you mean %s?", entry->key,
                      text_nearest(entry->key, (const char *const[]){nearest, "base"}, 2));
    return preset_set_option(options, option, entry, error);
}

/* A built-in name comes first, so that a stray file cannot change what it means. */
static gboolean apply(Options *options, const char *name, const char *folder, int depth,
                      GError **error)
{
    g_autofree char *path =
        folder && !g_path_is_absolute(name) ? g_build_filename(folder, name, NULL) : g_strdup(name);
    gboolean from_file = !preset_text(name, NULL) &&
                         (g_file_test(path, G_FILE_TEST_IS_REGULAR) || strpbrk(name, "./"));
    g_autofree char *text =
        from_file ? ini_file_read(path, "preset", error) : g_strdup(preset_text(name, error));
    g_autoptr(GArray) entries = text ? ini_file_parse(text, path, error) : NULL;
    if (!entries)
        return FALSE;
    g_autofree char *own_folder = g_path_get_dirname(path);
    for (int bases_done = FALSE; bases_done <= TRUE; bases_done++) {
        options_next_layer(options);
        for (guint i = 0; i < entries->len; i++) {
            const IniEntry *entry = &g_array_index(entries, IniEntry, i);
            if (bases_done
                    ? apply_entry(options, entry, error)
                    : !is_base(entry) || apply_bases(options, entry, own_folder, depth, error))
                continue;
            if (bases_done || depth == 0)
                g_prefix_error(error, "%s: line %u: ", path, entry->line);
            return FALSE;
        }
    }
    return TRUE;
}

gboolean preset_apply(Options *options, const char *name, GError **error)
{
    return apply(options, name, NULL, 0, error);
}

gboolean preset_apply_from(Options *options, const char *name, const char *folder, GError **error)
{
    return apply(options, name, folder, 0, error);
}
