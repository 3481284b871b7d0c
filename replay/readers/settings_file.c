#include "replay/readers/settings_file.h"

#include "replay/model/settings.h"
#include "replay/readers/io/ini_file.h"

#define SETTINGS_VERSION "1"

char *settings_file_text(const char *settings)
{
    g_auto(GStrv) variables = settings_split(settings);
    GString *text = g_string_new("# StarPU's settings in this run, kept by `tilereel record`.\n"
                                 "version=" SETTINGS_VERSION "\n");
    for (char **variable = variables; *variable; variable++)
        g_string_append_printf(text, "%s\n", *variable);
    return g_string_free(text, FALSE);
}

static gboolean add_entry(GStrv *variables, const IniEntry *entry, GError **error)
{
    if (g_str_equal(entry->key, "version"))
        return ini_entry_check_version(entry, SETTINGS_VERSION, "settings", error);
    g_autofree char *name = g_strdelimit(g_ascii_strup(entry->key, -1), "-", '_');
    if (!settings_keep(name))
        return fail(error,
                    "%s is not one of the settings that `tilereel record` keeps; remove the line",
                    name);
    if (!settings_allow(name, entry->value))
        return fail(error, "%s cannot be \"%s\"; give the value that StarPU was given, such as %s",
                    name, entry->value, g_str_equal(name, "STARPU_SCHED") ? "dmdas" : "200");
    if (g_environ_getenv(*variables, name))
        return fail(error, "%s is given twice; remove one", name);
    *variables = g_environ_setenv(*variables, name, entry->value, TRUE);
    return TRUE;
}

static const char *parse(const char *text, const char *label, GError **error)
{
    g_autoptr(GArray) entries = ini_file_parse(text, label, error);
    if (!entries)
        return NULL;
    if (entries->len == 0) { /* which does not say that StarPU had its defaults */
        (void)fail(error, "%s: is empty; copy it again, or remove it", label);
        return NULL;
    }
    g_auto(GStrv) variables = g_new0(char *, 1);
    for (guint i = 0; i < entries->len; i++) {
        const IniEntry *entry = &g_array_index(entries, IniEntry, i);
        if (entry->key && !add_entry(&variables, entry, error)) {
            g_prefix_error(error, "%s: line %u: ", label, entry->line);
            return NULL;
        }
    }
    return settings_of_environment(variables);
}

/* A mistake in a preset is wrong usage, but here it is bad input. */
const char *settings_file_parse(const char *text, const char *label, GError **error)
{
    g_autoptr(GError) problem = NULL;
    const char *settings = parse(text, label, &problem);
    if (problem)
        (void)fail(error, "%s", problem->message);
    return settings;
}

gboolean settings_file_read_beside(Input *input, const Source *source, const char **settings,
                                   GError **error)
{
    const Source *file = input_named_beside(input, source, SETTINGS_FILE);
    *settings = NULL;
    if (!file)
        return TRUE;
    input_note_read(file->path);
    if (file->head_size >= SOURCE_HEAD ||
        !g_utf8_validate(file->head, (gssize)file->head_size, NULL))
        return fail(error, "%s: is not UTF-8 text of under %s; save it so, or remove it",
                    file->label, format_bytes(SOURCE_HEAD).text);
    *settings = settings_file_parse(file->head, file->label, error);
    return *settings != NULL;
}
