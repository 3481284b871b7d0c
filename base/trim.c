#include "base/trim.h"

#include <glib.h>
#include <string.h>

static gboolean is_boundary(const char *text, size_t at, const char *separators)
{
    return at == 0 || !text[at] || strchr(separators, text[at - 1]) || strchr(separators, text[at]);
}

/* How many bytes, in whole words, all start with; each keeps at least one word. */
static size_t common_start(char *const *texts, unsigned count, const char *separators)
{
    size_t length = 0;
    for (size_t at = 0;; at++) {
        gboolean boundary = TRUE;
        for (unsigned i = 0; i < count; i++) {
            if (!texts[i][at + strspn(texts[i] + at, separators)])
                return length;
            boundary &= is_boundary(texts[i], at, separators);
        }
        length = boundary ? at : length;
        for (unsigned i = 0; i < count; i++)
            if (texts[i][at] != texts[0][at])
                return length;
    }
}

/* Drops the common start, and leaves the texts reversed. */
static void trim_and_reverse(char **texts, unsigned count, const char *separators)
{
    size_t length = common_start(texts, count, separators);
    for (unsigned i = 0; i < count; i++) {
        const char *rest = texts[i] + length;
        rest += rest[strspn(rest, separators)] ? strspn(rest, separators) : 0;
        g_strreverse(memmove(texts[i], rest, strlen(rest) + 1));
    }
}

void trim_common_words(char **texts, unsigned count, const char *separators)
{
    trim_and_reverse(texts, count, separators);
    trim_and_reverse(texts, count, separators);
}
