#include "cli/storyboard/storyboard.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"

static void clear_section(gpointer section)
{
    g_ptr_array_unref(((Section *)section)->entries);
}

void storyboard_free(Storyboard *storyboard)
{
    clear_section(&storyboard->common);
    g_array_unref(storyboard->scenes);
    g_clear_pointer(&storyboard->entries, g_array_unref);
    g_free(storyboard->folder);
    g_free(storyboard->path);
    g_free(storyboard);
}

const char *storyboard_place(const Storyboard *storyboard, unsigned line)
{
    return storyboard->path ? text_intern_printf("%s: line %u: ", storyboard->path, line) : "";
}

static gboolean is_common(const IniEntry *entry)
{
    return !*entry->section || ini_entry_is_in(entry, "storyboard") || ini_entry_is_color(entry);
}

static gboolean add_heading(Storyboard *storyboard, const IniEntry *entry, GError **error)
{
    if (ini_entry_is_in(entry, "preset"))
        return misuse(
            error,
            "[preset] belongs in a preset; name that file with `preset = FILE` under [storyboard]");
    if (is_common(entry))
        return TRUE;
    if (storyboard->scenes->len == 0 && text_is_near(entry->section, "storyboard"))
        return misuse(error, "did you mean [storyboard], for [%s]? Or give that scene another name",
                      entry->section);
    if (storyboard->scenes->len == LIMIT_SCENES)
        return misuse(error, "a storyboard has at most %d scenes; split it", LIMIT_SCENES);
    g_array_append_vals(storyboard->scenes,
                        &(Section){entry->section, entry->line, g_ptr_array_new()}, 1);
    return TRUE;
}

static gboolean add_entry(Storyboard *storyboard, IniEntry *entry, GError **error)
{
    if (!entry->key)
        return add_heading(storyboard, entry, error);
    if (is_common(entry) && g_str_equal(entry->key, "version"))
        return ini_entry_check_version(entry, STORYBOARD_VERSION, "storyboards", error);
    Section *section = is_common(entry) ? &storyboard->common
                                        : STORYBOARD_SCENE(storyboard, storyboard->scenes->len - 1);
    g_ptr_array_add(section->entries, entry);
    return TRUE;
}

Storyboard *storyboard_parse(const char *text, const char *path, GError **error)
{
    g_autoptr(Storyboard) storyboard = g_new(Storyboard, 1);
    *storyboard = (Storyboard){g_strdup(path),
                               g_path_get_dirname(path ? path : "."),
                               {"storyboard", 1, g_ptr_array_new()},
                               g_array_new(FALSE, FALSE, sizeof(Section)),
                               ini_file_parse(text, path ? path : "the story", error)};
    g_array_set_clear_func(storyboard->scenes, clear_section);
    if (!storyboard->entries)
        return NULL;
    for (guint i = 0; i < storyboard->entries->len; i++) {
        IniEntry *entry = &g_array_index(storyboard->entries, IniEntry, i);
        if (!add_entry(storyboard, entry, error)) {
            g_prefix_error(error, "%s", storyboard_place(storyboard, entry->line));
            return NULL;
        }
    }
    if (storyboard->scenes->len > 0)
        return g_steal_pointer(&storyboard);
    (void)misuse(error,
                 "%s: has no scene; add a section for each, such as [race], under [storyboard]",
                 path);
    return NULL;
}
