#include "base/checksum.h"

#define WORDS " If you edit this file, tilereel keeps it. Checksum: "

char *checksum_append(const char *text, char comment)
{
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    return g_strdup_printf("%s%c" WORDS "%.8s\n", text, comment, sum);
}

static const char *find_line(const char *text, char comment)
{
    g_autofree char *start = g_strdup_printf("%c" WORDS, comment);
    return g_strrstr(text, start);
}

gboolean checksum_is_present(const char *text, char comment)
{
    return find_line(text, comment) != NULL;
}

gboolean checksum_holds(const char *text, char comment)
{
    const char *line = find_line(text, comment);
    if (!line)
        return FALSE;
    g_autofree char *body = g_strndup(text, line - text);
    g_autofree char *as_written = checksum_append(body, comment);
    return g_str_equal(as_written, text);
}
