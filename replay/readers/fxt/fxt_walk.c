/* A file has four bytes for its architecture, a block with the header, and a block of events. An
 * event is a run of words: its time, its thread, `code << 8 | (1 + count)`, and `count` parameters.
 */
#include "replay/readers/fxt/fxt_walk.h"

#include <string.h>

#define ARCHITECTURE_BYTES 4
#define BLOCK_OF_64_BIT_EVENTS 0x201
#define LARGEST_CODE 0xffffff
#define FIXED_WORDS 3      /* of an event, before its parameters */
#define BUFFER_WORDS 16384 /* the longest event has 257 */

typedef struct {
    uint64_t size; /* in bytes, with this heading */
    uint32_t type, unused;
} BlockHeading;

static gboolean read_heading(FILE *file, off_t offset, BlockHeading *heading)
{
    return fseeko(file, offset, SEEK_SET) == 0 && fread(heading, sizeof *heading, 1, file) == 1 &&
           heading->size >= sizeof *heading;
}

/* Moves to the first event, and returns how many words the block claims to hold; or else 0. */
static uint64_t enter_events(FILE *file)
{
    BlockHeading header, events;
    if (!read_heading(file, ARCHITECTURE_BYTES, &header) || header.size > G_MAXUINT32)
        return 0;
    if (!read_heading(file, ARCHITECTURE_BYTES + (off_t)header.size, &events) ||
        events.type != BLOCK_OF_64_BIT_EVENTS)
        return 0;
    return (events.size - sizeof events + sizeof(uint64_t) - 1) / sizeof(uint64_t);
}

FxtOutcome fxt_walk(FILE *file, gboolean (*visit)(const FxtEvent *event, void *data), void *data)
{
    g_autofree uint64_t *buffer = g_new(uint64_t, BUFFER_WORDS);
    FxtOutcome outcome = FXT_UNREADABLE;
    size_t n_buffered = 0;
    for (uint64_t n_unread = enter_events(file); n_unread > 0;) {
        size_t n_read = fread(&buffer[n_buffered], sizeof *buffer,
                              MIN(n_unread, BUFFER_WORDS - n_buffered), file);
        if (n_read == 0)
            return outcome;
        n_unread -= n_read;
        n_buffered += n_read;

        const uint64_t *words = buffer;
        while (n_buffered >= FIXED_WORDS) {
            uint64_t code = words[2] >> 8;
            uint32_t count = MAX(words[2] & 0xff, 1) - 1;
            if (code == 0 || code > LARGEST_CODE)
                return outcome; /* a hole, or out of step */
            if (n_buffered < FIXED_WORDS + count)
                break;
            outcome = FXT_BROKEN;
            if (!visit(&(FxtEvent){words[0], (uint32_t)code, count, &words[FIXED_WORDS]}, data))
                return outcome;
            words += FIXED_WORDS + count;
            n_buffered -= FIXED_WORDS + count;
        }
        memmove(buffer, words, n_buffered * sizeof *buffer);
    }
    return outcome == FXT_BROKEN && n_buffered == 0 ? FXT_WHOLE : outcome;
}
