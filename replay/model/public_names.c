#include "replay/model/public_names.h"

#include <string.h>

ShortText public_file_name(const char *path)
{
    g_autoptr(GRegex) known =
        g_regex_new("(?:^|/)(?:prof_file_[^/"
                    "]*_([0-9]{1,9})|(paje\\.trace|(?:tasks|data|trace)\\.rec|trace\\.stat))"
                    "(?:\\.[a-z0-9]+)?$",
                    G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) parts = g_regex_split(known, path, 0);
    if (g_strv_length(parts) < 2)
        return short_text("the input");
    return *parts[1] ? short_text("the FxT file of rank %s", parts[1]) : short_text("%s", parts[2]);
}

char *public_stored_warning(const char *warning)
{
    if (g_str_has_prefix(warning, "a file was passed over: "))
        return g_strdup(UNREADABLE_FILE);
    const char *rest = strstr(warning, ": ");
    g_autofree char *path = rest ? g_strndup(warning, rest - warning) : NULL;
    if (!path || (!strchr(path, '/') && !g_str_has_prefix(path, "prof_file")))
        return g_strdup(warning);
    return g_strconcat(public_file_name(path).text, rest, NULL);
}
