/* Storyboards, up to the settings of each scene. No run is read. */
#include "tests/fuzz/fuzz.h"

#include "cli/storyboard/production.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* A path could name any file on the machine. */
    if (memchr(data, '/', size) || size > LIMIT_PRESET)
        return 0;
    const char *folder = fuzz_write(data, size, (const char *const[]){"talk.ini", "a", "b", NULL});
    g_autofree char *path = g_build_filename(folder, "talk.ini", NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) no_flags = g_array_new(FALSE, FALSE, sizeof(Flag));
    const Options command = {.flags = no_flags};
    g_autofree char *text = ini_file_read(path, "storyboard", &error);
    g_autoptr(Storyboard) storyboard = text ? storyboard_parse(text, path, &error) : NULL;
    g_autoptr(Production) production =
        storyboard ? production_new(storyboard, &command, &error) : NULL;
    g_assert_true((production != NULL) == (error == NULL));
    return 0;
}
