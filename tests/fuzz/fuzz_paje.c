/* A Paje file from any writer, with the .rec files that may lie beside StarPU's. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *folder =
        fuzz_write(data, size, (const char *const[]){"paje.trace", "data.rec", "tasks.rec", NULL});
    g_autoptr(Run) run =
        run_read((const char *const[]){folder, NULL}, &(RunOptions){.want_states = TRUE}, NULL);
    if (run)
        fuzz_replay(run);
    return 0;
}
