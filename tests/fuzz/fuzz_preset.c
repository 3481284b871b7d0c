/* Preset files, and through them the parser of each option's value. */
#include "tests/fuzz/fuzz.h"

#include "cli/options/preset_file.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (memchr(data, '/', size)) /* a `base` could name any file on the machine */
        return 0;
    const char *folder = fuzz_write(data, size, (const char *const[]){"a.ini", "b.ini", NULL});
    g_autofree char *path = g_build_filename(folder, "a.ini", NULL);
    g_autoptr(GError) error = NULL;
    g_auto(Options) options;
    options_init(&options);
    gboolean applied = preset_apply(&options, path, &error);
    g_assert_true(applied == (error == NULL));
    if (applied) {
        g_assert_cmpuint(options.picture.frames, <=, LIMIT_FRAMES);
        g_assert_cmpfloat(options.picture.size.width, <=, LIMIT_CANVAS);
        g_assert_cmpfloat(options.picture.size.height, <=, LIMIT_CANVAS);
    }
    return 0;
}
