/* Three lines: the pattern of --key, a run's name, and a condition. */
#include "tests/fuzz/fuzz.h"

#include "replay/campaign/condition.h"
#include "replay/campaign/key.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text =
        g_utf8_make_valid((const char *)data, MIN((gssize)size, 2 * LIMIT_NAME));
    g_auto(GStrv) lines = g_strsplit(text, "\n", 4);
    if (g_strv_length(lines) < 3)
        return 0;
    Condition condition;
    if (condition_parse(lines[2], &condition))
        g_assert_true(strstr(lines[2], condition.subject) && strstr(lines[2], condition.value));
    g_autoptr(NameKey) key = name_key_new(lines[0], NULL);
    const char *values[LIMIT_FIELDS];
    if (key && name_key_read(key, (const char *const[]){lines[1], NULL}, values, NULL))
        for (unsigned i = 0; i < key->n_fields; i++)
            g_assert_true(*values[i] && strstr(lines[1], values[i]));
    return 0;
}
