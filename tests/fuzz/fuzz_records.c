/* StarPU's .rec files with no Paje file: tasks.rec with data.rec, or trace.rec. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return FUZZ_FILES(data, size, "first.rec", "data.rec");
}
