#include "cli/preset_file.h"

#include "cli/values.h"
#include "presets/presets.h"
#include "replay/readers/io/input.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define FORMAT_VERSION "1"
#define DEEPEST_BASE 16
#define MOST_LAYERS 1000

typedef struct {
    unsigned line;
    char *section, *key, *value;
} PresetEntry;

static void clear_entry(gpointer data)
{
    PresetEntry *entry = data;
    g_free(entry->section);
    g_free(entry->key);
    g_free(entry->value);
}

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

static char *without_quotes(const char *value)
{
    size_t length = strlen(value);
    gboolean quoted =
        length >= 2 && (*value == '"' || *value == '\'') && value[length - 1] == *value;
    return g_strstrip(quoted ? g_strndup(value + 1, length - 2) : g_strdup(value));
}

/* GKeyFile keeps no line numbers and no repeated keys, so it is given one line at a time. */
static gboolean parse_line(const char *line, PresetEntry *entry, char **section, GError **error)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autofree char *text = g_strconcat(*line == '[' ? "" : "[preset]\n", line, NULL);
    if (!g_key_file_load_from_data(file, text, -1, G_KEY_FILE_KEEP_TRANSLATIONS, NULL))
        return misuse(error, "is not `key = value`, a [section] or a # comment");
    g_autofree char *group = g_key_file_get_start_group(file);
    g_auto(GStrv) keys = g_key_file_get_keys(file, group, NULL, NULL);
    if (!keys || !keys[0]) {
        g_free(*section);
        *section = g_strstrip(g_ascii_strdown(group, -1));
        return g_strv_contains((const char *const[]){"preset", "colors", "colours", NULL},
                               *section) ||
               misuse(error, "there is no section [%s]; give [preset] or [colors]", group);
    }
    g_autofree char *value = g_key_file_get_value(file, group, keys[0], NULL);
    entry->section = g_strdup(*section);
    entry->key = g_strdelimit(g_ascii_strdown(keys[0] + strspn(keys[0], "-"), -1), "_ ", '-');
    entry->value = without_quotes(g_strchomp(value));
    return TRUE;
}

static GArray *parse_entries(const char *text, const char *name, GError **error)
{
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(PresetEntry));
    g_array_set_clear_func(entries, clear_entry);
    g_autofree char *section = g_strdup("preset");
    g_auto(GStrv) lines = g_regex_split_simple("\\R", text, 0, 0);
    for (unsigned i = 0; lines[i]; i++) {
        const char *line = g_strstrip(lines[i]);
        PresetEntry entry = {.line = i + 1};
        if (*line && *line != '#' && *line != ';' && !parse_line(line, &entry, &section, error)) {
            g_prefix_error(error, "%s: line %u: ", name, i + 1);
            return NULL;
        }
        if (entry.key)
            g_array_append_val(entries, entry);
    }
    return g_steal_pointer(&entries);
}

static char *read_preset(const char *path, GError **error)
{
    g_autofree char *text = g_malloc0(LIMIT_PRESET + 1);
    FILE *file = fopen(path, "re");
    size_t size = file ? fread(text, 1, LIMIT_PRESET + 1, file) : 0;
    int cause = !file || ferror(file) ? errno : size > LIMIT_PRESET ? EFBIG : 0;
    if (file)
        fclose(file);
    if (cause) {
        (void)fail(error, "%s: cannot be read as a preset: %s; give an INI file of at most %s",
                   path, g_strerror(cause), format_bytes(LIMIT_PRESET).text);
        return NULL;
    }
    if (!g_utf8_validate(text, (gssize)size, NULL)) {
        (void)misuse(error, "%s: is not UTF-8 text; save it as UTF-8", path);
        return NULL;
    }
    input_note_read(path);
    return g_strdup(text + (g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0));
}

static gboolean apply(Options *options, const char *name, const char *folder, int depth,
                      GError **error);

static gboolean apply_bases(Options *options, const PresetEntry *entry, const char *folder,
                            int depth, GError **error)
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

static gboolean apply_entry(Options *options, const PresetEntry *entry, GError **error)
{
    gboolean color = !g_str_equal(entry->section, "preset");
    if (!color && g_str_equal(entry->key, "base"))
        return TRUE;
    if (!color && g_str_equal(entry->key, "version"))
        return g_str_equal(entry->value, FORMAT_VERSION) ||
               misuse(error,
                      "this tilereel reads presets of version " FORMAT_VERSION "; upgrade it");
    const char *nearest = NULL;
    const Option *option = option_find(color ? "color" : entry->key, IN_PRESET, &nearest);
    if (!option)
        return misuse(error, "there is no key %s; did you mean %s?", entry->key,
                      text_nearest(entry->key, (const char *const[]){nearest, "base"}, 2));
    g_autofree char *value =
        color ? g_strconcat(entry->key, "=", entry->value, NULL) : g_strdup(entry->value);
    if (options_set(options, option, value, error))
        return TRUE;
    g_prefix_error(error, "%s = %s: ", entry->key, entry->value);
    return FALSE;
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
        from_file ? read_preset(path, error) : g_strdup(preset_text(name, error));
    g_autoptr(GArray) entries = text ? parse_entries(text, path, error) : NULL;
    if (!entries)
        return FALSE;
    g_autofree char *own_folder = g_path_get_dirname(path);
    for (int bases_done = FALSE; bases_done <= TRUE; bases_done++) {
        options_next_layer(options);
        for (guint i = 0; i < entries->len; i++) {
            const PresetEntry *entry = &g_array_index(entries, PresetEntry, i);
            gboolean is_base =
                g_str_equal(entry->key, "base") && g_str_equal(entry->section, "preset");
            if (bases_done ? apply_entry(options, entry, error)
                           : !is_base || apply_bases(options, entry, own_folder, depth, error))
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
