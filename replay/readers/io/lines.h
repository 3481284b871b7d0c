/* A text trace, read a line at a time in constant memory, and the numbers on its lines. */
#pragma once

#include "replay/model/trace.h"
#include "replay/readers/io/input.h"

typedef struct {
    const char *label;
    uint64_t number;       /* of the latest line, from 1 */
    gboolean unterminated; /* it is the last, and has no line end */
    GError *error;         /* why there are no more lines, if not for the file's end */

    int file;
    char *buffer, *next, *end;
    char terminator;
    gboolean has_nul; /* somewhere in what has been buffered */
} Lines;

Lines *lines_open(Source *source, GError **error);
void lines_free(Lines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lines, lines_free)

/* The next line without its leading blanks and its line end, or NULL. `lines` owns it, but the
 * caller may write in it until the next call. */
char *lines_next(Lines *lines);

/* Ends the reading with an error at the latest line. */
void lines_fail(Lines *lines, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* After the last line: FALSE if the reading ended with an error. */
gboolean lines_finish(Lines *lines, GError **error);

/* Whether a line in the source's head starts with `prefix`, in any letter case. */
gboolean head_has_line(const Source *source, const char *prefix);

/* A negative number comes back in two's complement, as a writer's "%lu" would show it. */
gboolean parse_integer(const char *text, unsigned base, uint64_t *value);

static inline gboolean is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}
