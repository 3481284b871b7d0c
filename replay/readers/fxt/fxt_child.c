#include "replay/readers/fxt/fxt_child.h"

#ifndef HAVE_FXT

gboolean fxt_read_files(FxtFile *files, size_t count, GError **error)
{
    (void)count;
    return fail(
        error,
        "%s: is an FxT file, but tilereel was built without libfxt; install it (Debian: "
        "libfxt-dev) and rebuild, or give the paje.trace from `starpu_fxt_tool -memory-states`",
        files->source->label);
}

#else

#include "replay/readers/io/child.h"

#include <fxt.h>
#include <string.h>
#include <sys/stat.h>

#define SMALLEST_RECORD 16 /* bytes of an event in the file */
#define HEARTBEAT 65536    /* events that may pass with nothing sent */
#define LARGEST_CODE 0xffffff

/* A record's kind is an event's code, and its words are the time and the parameters. This kind
 * says instead that the whole file was read. */
#define CODE_END (LARGEST_CODE + 1)

static void send_events(ChildOutput *output, const void *path)
{
    struct stat status;
    fxt_t trace = stat(path, &status) == 0 ? fxt_open(path) : NULL;
    fxt_blockev_t events = trace ? fxt_blockev_enter(trace) : NULL;
    if (!events)
        return;

    /* On a 64-bit machine this holds what FXT_EV_TYPE_64 does, and libfxt copies less for it. */
    static struct fxt_ev any;
    const struct fxt_ev_native *event = &any.native;
    int result = FXT_EV_ERROR;
    /* The file's size bounds its events, whatever libfxt makes of a damaged one. */
    for (off_t seen = 0; seen <= status.st_size / SMALLEST_RECORD; seen++) {
        result = fxt_next_ev(events, FXT_EV_TYPE_NATIVE, &any);
        /* libfxt checks nothing, and would read on through a hole or out of step. */
        if (result != FXT_EV_OK || event->code == 0 || event->code > LARGEST_CODE)
            break;
        gboolean beat = seen % HEARTBEAT == 0, matters = fxt_code_matters(event->code);
        if (!beat && !matters)
            continue;
        uint32_t count = MIN(event->nb_params, FXT_MAX_PARAMS);
        uint64_t *words = child_add_record(output, matters ? event->code : 0, 1 + count);
        words[0] = event->time;
        memcpy(&words[1], event->param, count * sizeof *words);
        if (beat)
            child_flush(output);
    }
    if (result == FXT_EV_EOT)
        child_add_record(output, CODE_END, 0);
}

static gboolean take_event(const ChildRecord *record, void *receiver)
{
    FxtFile *file = receiver;
    if (record->kind == CODE_END)
        file->outcome = file->outcome == FXT_BROKEN ? FXT_WHOLE : FXT_UNREADABLE;
    if (record->kind == CODE_END || record->count == 0 || file->process->trace->error)
        return FALSE;
    file->outcome = FXT_BROKEN; /* until the end is seen */
    FxtEvent event = {record->words[0], record->kind, record->count - 1, &record->words[1]};
    fxt_process_event(file->process, &event);
    return TRUE;
}

gboolean fxt_read_files(FxtFile *files, size_t count, GError **error)
{
    g_autofree ChildJob *jobs = g_new(ChildJob, count);
    for (size_t i = 0; i < count; i++) {
        const char *path = source_unpack(files[i].source, error);
        if (!path)
            return FALSE;
        jobs[i] =
            (ChildJob){send_events, path, take_event, &files[i], .label = files[i].source->label};
    }
    return child_run_all(jobs, count, error);
}

#endif
