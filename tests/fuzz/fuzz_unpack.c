/* Compression, tar and the search of folders, with a trace or anything else inside. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *folder = fuzz_write(data, size, (const char *const[]){"packed", NULL});
    g_autofree char *path = g_build_filename(folder, "packed", NULL);
    fuzz_read(path);
    return 0;
}
