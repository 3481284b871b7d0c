#include "replay/readers/tau/tau_edf.h"

#include "replay/readers/io/lines.h"

#include <string.h>

#define TAG_SEND (-7)
#define TAG_RECEIVE (-8)

gboolean tau_edf_probe(const Source *source)
{
    return g_regex_match_simple("^(\xef\xbb\xbf)?[ \t]*\\d+[ \t]+dynamic_trace_events\\s",
                                source->head, G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_MULTILINE,
                                0);
}

static uint32_t meaning_of(int64_t tag, const char *name, const char *kind)
{
    if (strcasestr(kind, "EntryExit"))
        return call_named(name);
    if (tag == TAG_SEND || tag == TAG_RECEIVE)
        return tag == TAG_SEND ? TAU_SEND : TAU_RECEIVE;
    if (g_ascii_strcasecmp(name, "EV_INIT") == 0)
        return TAU_INIT;
    return g_ascii_strcasecmp(name, "FLUSH_CLOSE") == 0 ? TAU_CLOSE : TAU_OTHER;
}

/* `id group tag "name" kind`. The group may hold blanks, and the name quotes. */
static void define(GHashTable *meanings, char *line)
{
    char *group = NULL, *open = strchr(line, '"'), *close = strrchr(line, '"');
    uint64_t id = g_ascii_strtoull(line, &group, 10);
    if (group == line || open == close)
        return;
    *open = *close = '\0';
    const char *tag = group + strlen(g_strchomp(group));
    while (tag > group && !g_ascii_isspace(tag[-1]))
        tag--;
    map_set(meanings, id, meaning_of(g_ascii_strtoll(tag, NULL, 10), open + 1, close + 1));
}

GHashTable *tau_edf_read(Source *source, GError **error)
{
    g_autoptr(Lines) lines = lines_open(source, error);
    if (!lines)
        return NULL;
    g_autoptr(GHashTable) meanings = map_new();
    for (char *line; (line = lines_next(lines));)
        define(meanings, line);
    return lines_finish(lines, error) ? g_steal_pointer(&meanings) : NULL;
}
