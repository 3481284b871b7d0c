/* StarPU's FxT files: one for a process, or one for each MPI rank. */
#include "replay/readers/fxt/fxt_files.h"
#include "replay/readers/reader.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* A file opens with its architecture, and then the size and type of its first block. */
static gboolean probe(const Source *source)
{
    uint64_t size = 0;
    uint32_t type = 0;
    if (source->head_size < 16 || source->head[0] != 0)
        return FALSE;
    memcpy(&size, source->head + 4, sizeof size);
    memcpy(&type, source->head + 12, sizeof type);
    return (type == 1 && size >> 32 == 0 && size > 16) ||
           (GUINT32_SWAP_LE_BE(type) == 1 && GUINT64_SWAP_LE_BE(size) >> 32 == 0);
}

/* The walk takes each word of an event for eight bytes, least first. The architecture's number is
 * big-endian in every file. */
static gboolean check_architecture(const Source *source, GError **error)
{
    enum {
        I386 = 0,
        ARM32 = 4,
    };
    gboolean big_endian = source->head[1] != 0;
    if (!big_endian && source->head[3] != I386 && source->head[3] != ARM32)
        return TRUE;
    return fail(error,
                "%s: was recorded on a %s machine; run `starpu_fxt_tool -memory-states` on it "
                "there, and give the paje.trace",
                source->label, big_endian ? "big-endian" : "32-bit");
}

/* From a rank's clock to the run's. As in starpu_fxt_tool, so that times are those of paje.trace:
 * each barrier is put where the slowest rank saw it, with the drift between two spread evenly. */
typedef struct {
    Time at[2], shift[2];
} Clock;

static Time on_clock(Time time, const void *data)
{
    const Clock *clock = data;
    if (time <= clock->at[0] || clock->at[1] <= clock->at[0])
        return time + clock->shift[0];
    double share =
        (double)(MIN(time, clock->at[1]) - clock->at[0]) / (double)(clock->at[1] - clock->at[0]);
    return time + clock->shift[0] + llround(share * (double)(clock->shift[1] - clock->shift[0]));
}

static Clock clock_of(const FxtProcess *process, const FxtFile *files, size_t count)
{
    Clock clock = {0};
    int usable = process->n_barriers;
    for (size_t i = 0; i < count; i++)
        if (files[i].process->n_barriers > 0)
            usable = MIN(usable, files[i].process->n_barriers);
    for (int b = 0; b < usable; b++) {
        clock.at[b] = process->barriers[b];
        for (size_t i = 0; i < count; i++)
            clock.shift[b] = MAX(clock.shift[b], files[i].process->barriers[b] - clock.at[b]);
    }
    return clock;
}

static void append_messages(GArray *all, const GArray *own, uint32_t rank, uint32_t first_handle,
                            const Clock *clock)
{
    for (guint i = 0; i < own->len; i++) {
        Message message = g_array_index(own, Message, i);
        message.time = on_clock(message.time, clock);
        message.from = message.from == NONE ? rank : message.from;
        message.to = message.to == NONE ? rank : message.to;
        message.handle += message.handle == NONE ? 0 : first_handle;
        g_array_append_val(all, message);
    }
}

static gboolean same_run(const FxtProcess *a, const FxtProcess *b)
{
    return a->mpi && b->mpi && a->world_size == b->world_size && a->rank != b->rank &&
           (a->run_key == b->run_key || a->n_barriers == 0 || b->n_barriers == 0);
}

static gboolean check_one_run(const FxtFile *files, size_t count, GError **error)
{
    g_autofree size_t *runs = g_new0(size_t, count);
    size_t n_runs = 0;
    for (size_t i = 0; i < count; i++) {
        g_autofree gboolean *refused = g_new0(gboolean, n_runs + 1);
        for (size_t j = 0; j < i; j++)
            refused[runs[j]] |= !same_run(files[i].process, files[j].process);
        while (refused[runs[i]])
            runs[i]++;
        n_runs = MAX(n_runs, runs[i] + 1);
    }
    if (n_runs == 1)
        return TRUE;
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t run = 0; run < n_runs; run++) {
        g_string_append_printf(list, "%s(%zu)", run ? " " : "", run + 1);
        for (size_t i = 0; i < count; i++)
            if (runs[i] == run)
                g_string_append_printf(list, " %s", files[i].source->label);
    }
    return fail(error,
                "these files are from %zu runs: %s; name the files of one run, or use `tilereel "
                "compare` or `why --against`",
                n_runs, list->str);
}

static gboolean check_file(const FxtFile *file, GError **error)
{
    const Trace *part = file->process->trace;
    if (part->error)
        return fail(error, "%s: %s", file->source->label, part->error->message);
    if (file->outcome == FXT_UNREADABLE || (file->outcome == FXT_BROKEN && part->nodes->len == 0))
        return fail(error,
                    "%s: this FxT file is damaged or cut before its first events; copy it again, "
                    "or record the run again",
                    file->source->label);
    if (part->nodes->len == 0)
        return fail(error,
                    "%s: this FxT file has none of StarPU's events; record with STARPU_FXT_TRACE=1",
                    file->source->label);
    if (file->process->rank >= LIMIT_NODES || file->process->world_size > LIMIT_NODES)
        return fail(error, "%s: is rank %" PRIu64 " of %" PRIu64 ", but the limit is %d ranks",
                    file->source->label, file->process->rank, file->process->world_size,
                    LIMIT_NODES);
    return TRUE;
}

static gboolean is_cut(const FxtFile *file)
{
    return file->outcome != FXT_WHOLE || file->source->cut;
}

static void warn_incomplete(Trace *trace, const FxtFile *files, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const FxtFile *file = &files[i];
        gboolean cut = is_cut(file);
        if (cut || file->process->killed) {
            trace_cut(trace, file->source->label, "%s %s, and the figures stop there; %s",
                      cut ? "the file is cut or damaged after"
                          : "the run was killed or the file cut after",
                      format_span(file->process->trace->end).text,
                      cut ? "copy it again" : "let the program reach starpu_shutdown");
            return;
        }
    }
}

static int by_rank(const void *a, const void *b)
{
    return COMPARE(((const FxtFile *)a)->process->rank, ((const FxtFile *)b)->process->rank);
}

static void join_ranks(Trace *trace, FxtFile *files, size_t count, const StarpuRemarks *remarks)
{
    qsort(files, count, sizeof *files, by_rank);
    g_autoptr(Messages) messages = messages_new();
    for (size_t i = 0; i < count && !trace->error; i++) {
        FxtProcess *process = files[i].process;
        Clock clock = clock_of(process, files, count);
        if (is_cut(&files[i]) || process->killed)
            process->trace->cut = process->trace->end;
        if (count > 1 && process->n_barriers == 0)
            trace_warn(trace, "some ranks recorded no MPI barrier, so their clocks are aligned on "
                              "their first events only; record from before starpu_mpi_init");
        if (count > 1)
            trace_retime(process->trace, on_clock, &clock);
        uint32_t first_handle = trace_append_rank(trace, process->trace, process->rank);
        append_messages(messages->sends, process->messages->sends, process->rank, first_handle,
                        &clock);
        append_messages(messages->receives, process->messages->receives, process->rank,
                        first_handle, &clock);
    }
    starpu_add_missing_ranks(trace, files[0].process->world_size);
    starpu_add_messages(trace, messages);
    starpu_remark(trace, remarks);
    warn_incomplete(trace, files, count);

    /* States and transfers are recorded together, so a run with states and no transfer had none. */
    if (trace->knows & KNOWS_RESIDENCY)
        trace->knows |= KNOWS_TRANSFERS;
    else if (remarks->recorded)
        trace_warn(
            trace,
            "residency was not recorded, so evictions and reloads%s are unknown; record with "
            "StarPU 1.3 or later, and leave STARPU_FXT_EVENTS unset or add %sDSM_VERBOSE to it",
            trace->knows & KNOWS_TRANSFERS ? "" : ", like transfers,",
            trace->knows & KNOWS_TRANSFERS ? "" : "DSM and ");
}

static gboolean read_fxt(const Reading *reading, Trace *trace, GError **error)
{
    size_t count = reading->sources->len;
    g_autofree FxtFile *files = g_new0(FxtFile, count);
    g_autoptr(GPtrArray) processes =
        g_ptr_array_new_with_free_func((GDestroyNotify)fxt_process_free);
    for (size_t i = 0; i < count; i++) {
        files[i] = (FxtFile){reading->sources->pdata[i], fxt_process_new(), FXT_UNREADABLE};
        g_ptr_array_add(processes, files[i].process);
        if (!check_architecture(files[i].source, error))
            return FALSE;
    }
    if (!fxt_read_files(files, count, error))
        return FALSE;
    StarpuRemarks remarks = {0};
    for (size_t i = 0; i < count; i++) {
        fxt_process_finish(files[i].process, &remarks);
        if (!check_file(&files[i], error))
            return FALSE;
    }
    if (!check_one_run(files, count, error))
        return FALSE;
    join_ranks(trace, files, count, &remarks);
    return TRUE;
}

const Reader fxt_reader = {
    .name = "FxT", .files = "StarPU's prof_file_*", .probe = probe, .read = read_fxt};
