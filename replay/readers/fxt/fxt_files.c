#include "replay/readers/fxt/fxt_files.h"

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

#include "base/shortage.h"
#include "replay/readers/io/child.h"

#include <errno.h>
#include <fxt.h>

/* In a child process, since on a damaged header libfxt may exit, crash or hang. The one record says
 * that it can read the file. */
static void check_header(ChildOutput *output, const void *path)
{
    fxt_t trace = fxt_open(path);
    if (trace && fxt_blockev_enter(trace))
        child_add_record(output, 0, 0);
    else
        shortage_check();
}

static gboolean accept_header(const ChildRecord *record, void *is_sound)
{
    (void)record;
    *(gboolean *)is_sound = TRUE;
    return TRUE;
}

static gboolean decode(const FxtEvent *event, void *data)
{
    FxtProcess *process = data;
    fxt_process_event(process, event);
    return !process->trace->error;
}

static gboolean walk_file(FxtFile *file, const char *path, GError **error)
{
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return fail(error, "%s: %s; check the path", file->source->label, g_strerror(errno));
    file->outcome = fxt_walk(stream, decode, file->process);
    fclose(stream);
    return TRUE;
}

gboolean fxt_read_files(FxtFile *files, size_t count, GError **error)
{
    g_autofree ChildJob *jobs = g_new(ChildJob, count);
    g_autofree gboolean *is_sound = g_new0(gboolean, count);
    for (size_t i = 0; i < count; i++) {
        const char *path = source_unpack(files[i].source, error);
        if (!path)
            return FALSE;
        jobs[i] = (ChildJob){check_header, path, accept_header, &is_sound[i],
                             .label = files[i].source->label};
    }
    if (!child_run_all(jobs, count, error))
        return FALSE;
    for (size_t i = 0; i < count; i++)
        if (is_sound[i] && !walk_file(&files[i], jobs[i].input, error))
            return FALSE;
    return TRUE;
}

#endif
