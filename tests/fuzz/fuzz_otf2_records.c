/* What becomes of the records that libotf2 hands over: ranks, pairing, clocks and the grid.
 *
 * A record is a byte for its kind, one for its count, and one for each word. A byte from 0xf0 up
 * stands for a large word. */
#include "replay/readers/otf2/otf2_records.h"
#include "tests/fuzz/fuzz.h"

static uint64_t word_of(uint8_t byte)
{
    return byte < 0xf0 ? byte : UINT64_MAX >> (4 * (0xff - byte));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Trace) trace = trace_new();
    g_autoptr(Otf2Run) records = otf2_run_new(trace);
    for (size_t at = 0; at + 2 <= size && at + 2 + data[at + 1] <= size; at += 2 + data[at + 1]) {
        uint64_t words[UINT8_MAX] = {0};
        for (unsigned i = 0; i < data[at + 1]; i++)
            words[i] = word_of(data[at + 2 + i]);
        if (!otf2_run_take(&(Otf2Record){data[at], data[at + 1], words}, records))
            break;
    }
    if (!trace->error && otf2_run_progress(records).defined)
        otf2_run_finish(records);
    g_autoptr(Run) run = trace->error ? NULL : run_from_trace(trace, &(RunOptions){0}, NULL);
    if (run)
        fuzz_replay(run);
    return 0;
}
