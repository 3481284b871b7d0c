/* Scalasca's trace.stat. */
#include "replay/readers/otf2/scalasca.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *folder = fuzz_write(data, size, (const char *const[]){"trace.stat", NULL});
    g_autoptr(Input) input = input_open((const char *const[]){folder, NULL}, NULL);
    g_autoptr(GPtrArray) sources = input_sources(input, scalasca_probe, NULL);
    g_autoptr(Trace) trace = trace_new();
    if (sources->len > 0)
        scalasca_read(sources->pdata[0], trace, NULL);
    for (guint i = 0; i < trace->findings->len; i++) {
        const Finding *finding = &g_array_index(trace->findings, Finding, i);
        g_assert_true(g_utf8_validate(finding->name, -1, NULL));
        g_assert_true(finding->start >= 0 && finding->start <= finding->end);
    }
    return 0;
}
