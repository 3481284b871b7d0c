/* TAU's events and their definitions, for two ranks or merged. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return FUZZ_FILES(data, size, "tau.edf", "tautrace.0.0.0.trc", "tautrace.1.0.0.trc",
                      "events.1.edf");
}
