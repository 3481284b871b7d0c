#include "replay/readers/fxt/fxt_text.h"

#include <string.h>

static gboolean is_all_text(uint64_t word)
{
    for (int i = 0; i < 8; i++, word >>= 8)
        if ((word & 0xff) < ' ' || (word & 0xff) == 0xff)
            return FALSE;
    return TRUE;
}

/* Only the last word of a text can hold a NUL, and every number or address holds one, so the text
 * starts after the last such word. */
unsigned fxt_text_start(const FxtEvent *event, unsigned earliest)
{
    if (event->count <= earliest)
        return event->count;
    unsigned start = event->count - 1;
    while (start > earliest && is_all_text(event->params[start - 1]))
        start--;
    const unsigned char *text = (const unsigned char *)&event->params[start];
    size_t length = strnlen((const char *)text, 8);
    gboolean valid =
        length > 0 && (length == 8 || g_utf8_validate((const char *)text, length, NULL));
    for (size_t i = 0; i < length; i++)
        valid = valid && text[i] >= ' ' && text[i] != 0xff;
    return valid ? start : event->count;
}

const char *fxt_text(const FxtEvent *event, unsigned start)
{
    return start < event->count
               ? trace_name((const char *)&event->params[start], (event->count - start) * 8)
               : NULL;
}
