/* The settings that `record` keeps. Whatever is read can be written, and reads back the same. */
#include "tests/fuzz/fuzz.h"

#include "replay/model/settings.h"
#include "replay/readers/settings_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size >= SOURCE_HEAD || !g_utf8_validate((const char *)data, (gssize)size, NULL))
        return 0;
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(GError) error = NULL;
    const char *settings = settings_file_parse(text, SETTINGS_FILE, &error);
    g_assert_true((settings != NULL) == (error == NULL));
    if (!settings)
        return 0;
    g_autofree char *written = settings_file_text(settings);
    g_assert_cmpstr(settings_file_parse(written, SETTINGS_FILE, NULL), ==, settings);
    g_assert_nonnull(settings_phrase(settings, ~0U));
    return 0;
}
