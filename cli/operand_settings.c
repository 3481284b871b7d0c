#include "cli/operand_settings.h"

#include "cli/reports/saved_stats.h"
#include "cli/runs.h"
#include "replay/readers/io/unpack.h"
#include "replay/readers/reader.h"
#include "replay/readers/settings_file.h"

/* Whatever goes wrong here is reported when the run is read. */
static const char *settings_of_path(const char *path)
{
    g_autoptr(Source) file = g_str_equal(path, "-") ? NULL : source_peek(path);
    if (file && unpack_is_tar(file)) {
        g_autofree char *text = unpack_tar_head(file, SETTINGS_FILE);
        return text && g_utf8_validate(text, -1, NULL) ? settings_file_parse(text, path, NULL)
                                                       : NULL;
    }
    /* A pipe can be read only once. */
    if (!file && !g_file_test(path, G_FILE_TEST_IS_DIR))
        return NULL;
    g_autoptr(Input) input = input_open((const char *const[]){path, NULL}, NULL);
    if (!input)
        return NULL;
    Source *json = input_json_file(input);
    return json ? saved_stats_settings(json) : reader_find_settings(input);
}

gboolean settings_of_paths(GHashTable *cache, const char *const *paths, unsigned count,
                           const char **settings)
{
    for (unsigned i = 0; i < count; i++) {
        g_autoptr(Run) run = runs_cache_find(cache, paths[i]);
        settings[i] = run ? run->settings : settings_of_path(paths[i]);
        if (!settings[i])
            return FALSE;
    }
    return TRUE;
}
