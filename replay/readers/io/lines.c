#include "replay/readers/io/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#define CHUNK (64 << 10)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

Lines *lines_open(Source *source, GError **error)
{
    const char *path = source_unpack(source, error);
    if (!path)
        return NULL;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        (void)fail(error, "%s: %s; check the path", source->label, g_strerror(errno));
        return NULL;
    }
    Lines *lines = g_new0(Lines, 1);
    lines->label = source->label;
    lines->file = file;
    lines->buffer = lines->next = lines->end = g_malloc(LIMIT_LINE + CHUNK + 1);
    lines->terminator = strchr(source->head, '\r') && !strchr(source->head, '\n') ? '\r' : '\n';
    return lines;
}

void lines_free(Lines *lines)
{
    close(lines->file);
    g_clear_error(&lines->error);
    g_free(lines->buffer);
    g_free(lines);
}

void lines_fail(Lines *lines, const char *format, ...)
{
    if (lines->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    lines->error = g_error_new_valist(TILEREEL_ERROR, ERROR_FAILED, format, arguments);
    va_end(arguments);
    g_prefix_error(&lines->error, "%s: line %" PRIu64 ": ", lines->label, lines->number);
}

gboolean lines_finish(Lines *lines, GError **error)
{
    if (!lines->error)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&lines->error));
    return FALSE;
}

static gboolean refill(Lines *lines)
{
    size_t kept = lines->end - lines->next;
    lines->next = memmove(lines->buffer, lines->next, kept);
    ssize_t count = TEMP_FAILURE_RETRY(read(lines->file, lines->buffer + kept, CHUNK));
    if (count < 0)
        lines_fail(lines, "%s; copy the file again", g_strerror(errno));
    lines->end = lines->buffer + kept + MAX(count, 0);
    lines->has_nul |= count > 0 && memchr(lines->buffer + kept, '\0', count) != NULL;
    return count > 0;
}

char *lines_next(Lines *lines)
{
    if (lines->error || (lines->next == lines->end && !refill(lines)))
        return NULL;
    lines->number++;
    char *stop = NULL;
    while (!(stop = memchr(lines->next, lines->terminator, lines->end - lines->next)) &&
           lines->end - lines->next <= LIMIT_LINE && refill(lines))
        continue;
    lines->unterminated = !stop;
    stop = stop ? stop : lines->end;
    if (stop - lines->next > LIMIT_LINE)
        lines_fail(lines, "is longer than %s, which is the limit; the file may be damaged",
                   format_bytes(LIMIT_LINE).text);
    else if (lines->has_nul && memchr(lines->next, '\0', stop - lines->next))
        lines_fail(lines, "holds a NUL byte, so the file is damaged; copy it again");
    if (lines->error)
        return NULL;

    char *line = lines->next;
    lines->next = stop + !lines->unterminated;
    while (stop > line && is_blank(stop[-1]))
        stop--;
    *stop = '\0';
    if (lines->number == 1 && g_str_has_prefix(line, BYTE_ORDER_MARK))
        line += strlen(BYTE_ORDER_MARK);
    while (is_blank(*line))
        line++;
    return line;
}

gboolean head_has_line(const Source *source, const char *prefix)
{
    for (const char *line = source->head; *line; line += strcspn(line, "\r\n")) {
        line += strspn(line, " \t\r\n" BYTE_ORDER_MARK);
        if (g_ascii_strncasecmp(line, prefix, strlen(prefix)) == 0)
            return TRUE;
    }
    return FALSE;
}

gboolean parse_integer(const char *text, unsigned base, uint64_t *value)
{
    char *end = NULL;
    errno = 0;
    *value = strtoull(text, &end, (int)base);
    return end > text && !*end && errno == 0;
}
