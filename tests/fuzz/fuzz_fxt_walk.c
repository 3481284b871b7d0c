/* The walk through the bytes of an FxT file. fuzz_fxt.c takes over from its events. */
#include "tests/fuzz/fuzz.h"

#include "replay/readers/fxt/fxt_walk.h"

#include <string.h>

typedef struct {
    const uint8_t *next, *end; /* the part of the file that no event has come from */
} Unread;

/* Each event's parameters lie in the file, behind its three first words and the event before. */
static gboolean lies_in_file(const FxtEvent *event, void *data)
{
    Unread *unread = data;
    size_t heading = 3 * sizeof(uint64_t), size = event->count * sizeof(uint64_t);
    g_assert_cmpuint(heading + size, <=, unread->end - unread->next);
    const uint8_t *from = unread->next + heading;
    const uint8_t *found = memmem(from, unread->end - from, event->params, size);
    g_assert_nonnull(found);
    unread->next = found + size;
    return TRUE;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FILE *file = size > 0 ? fmemopen((void *)data, size, "rb") : NULL;
    if (!file)
        return 0;
    Unread unread = {data, data + size};
    FxtOutcome outcome = fxt_walk(file, lies_in_file, &unread);
    g_assert_true((outcome == FXT_UNREADABLE) == (unread.next == data));
    fclose(file);
    return 0;
}
