/* StarPU's tasks.rec and data.rec with no paje.trace: tasks moving over the tiles. */
#include "replay/readers/rec/starpu_records.h"

static gboolean probe(const Source *source)
{
    return is_task_records(source) || is_data_records(source);
}

static gboolean read_records(const Reading *reading, Trace *trace, GError **error)
{
    RecordFiles files = {0};
    if (!record_files_find(reading, &files, error))
        return FALSE;
    if (!files.tasks)
        return fail(error,
                    "%s: lists the tiles, but nothing that happened to them; put paje.trace or "
                    "tasks.rec beside it",
                    files.data->label);
    g_autoptr(StarpuLog) log = starpu_log_new(trace);
    if (!task_records_read(files.tasks, log, error) ||
        (files.data && !data_records_read(files.data, log, error)))
        return FALSE;
    if (log->jobs->len == 0 && !trace->error)
        return fail(error, "%s: lists no task that ran; give the FxT file or paje.trace",
                    files.tasks->label);
    starpu_log_infer_registrations(log);
    starpu_log_emit(log);
    trace_warn_of_file(
        trace, files.tasks->label,
        "shows tasks only, so transfers and residency are unknown%s; give the FxT file, "
        "or paje.trace from `starpu_fxt_tool -memory-states`",
        files.data ? "" : ", and without data.rec so are the matrices");
    return TRUE;
}

const Reader task_records_reader = {.name = "tasks.rec", .probe = probe, .read = read_records};
