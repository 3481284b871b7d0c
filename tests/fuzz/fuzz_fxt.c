/* StarPU's FxT events, from the decoder through the joining of ranks to the replay.
 *
 * The file itself is left to fuzz_fxt_walk.c. The input is a list of
 * events, each as numbers in LEB128: the code less 0x5100, the time since the event before, the
 * count of parameters, and the parameters. NEXT_FILE, alone, starts another rank's file. */
#include "tests/fuzz/fuzz.h"

#include "replay/readers/fxt/fxt_files.h"
#include "replay/readers/reader.h"

#define NEXT_FILE 0x7f
#define MOST_FILES 3
#define MOST_PARAMETERS 16

extern const Reader fxt_reader;

static GPtrArray *events[MOST_FILES];

/* The linker takes this for the one in fxt_files.c. */
gboolean fxt_read_files(FxtFile *files, size_t count, GError **error)
{
    (void)error;
    for (size_t i = 0; i < count; i++) {
        for (guint j = 0; j < events[i]->len && !files[i].process->trace->error; j++)
            fxt_process_event(files[i].process, events[i]->pdata[j]);
        files[i].outcome = FXT_WHOLE;
    }
    return TRUE;
}

static uint64_t next_number(const uint8_t **at, const uint8_t *end)
{
    uint64_t number = 0;
    for (int shift = 0; *at < end && shift < 64; shift += 7) {
        number |= (uint64_t)(**at & 0x7f) << shift;
        if (*(*at)++ < 0x80)
            break;
    }
    return number;
}

/* Each event is allocated at its own size, so that ASan sees a read past its parameters. */
static GPtrArray *next_file(const uint8_t **at, const uint8_t *end)
{
    GPtrArray *file = g_ptr_array_new_with_free_func(g_free);
    for (uint64_t code = 0, time = 0; *at < end && (code = next_number(at, end)) != NEXT_FILE;) {
        time += next_number(at, end);
        uint32_t count = next_number(at, end) % MOST_PARAMETERS;
        FxtEvent *event = g_malloc(sizeof *event + count * sizeof *event->params);
        uint64_t *params = (uint64_t *)(event + 1);
        *event = (FxtEvent){time, (uint32_t)(0x5100 + code), count, params};
        for (uint32_t i = 0; i < count; i++)
            params[i] = next_number(at, end);
        g_ptr_array_add(file, event);
    }
    return file;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Source source = {.label = (char[]){"events"}, .head = (char[]){0, 0, 0, 2}, .head_size = 4};
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    const uint8_t *end = data + size;
    do {
        events[sources->len] = next_file(&data, end);
        g_ptr_array_add(sources, &source);
    } while (data < end && sources->len < MOST_FILES);

    g_autoptr(Trace) trace = trace_new();
    if (fxt_reader.read(&(Reading){.sources = sources}, trace, NULL) && !trace->error) {
        g_autoptr(Run) run = run_from_trace(trace, &(RunOptions){0}, NULL);
        if (run)
            fuzz_replay(run);
    }
    for (guint i = 0; i < sources->len; i++)
        g_ptr_array_unref(events[i]);
    return 0;
}
