/* Stands in for libFuzzer in the ordinary build: gives a target each file that is named. */
#include "tests/fuzz/fuzz.h"

int main(int argc, char **argv)
{
    g_assert_cmpint(argc, >, 1); /* a target needs a corpus */
    for (int i = 1; i < argc; i++) {
        g_autofree char *data = NULL;
        size_t size = 0;
        g_printerr("%s\n", argv[i]);
        g_assert_true(g_file_get_contents(argv[i], &data, &size, NULL));
        LLVMFuzzerTestOneInput((const uint8_t *)data, size);
    }
    return 0;
}
