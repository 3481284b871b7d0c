/* Paje files: StarPU's paje.trace, with the .rec files beside it, and those of other writers. */
#include "replay/readers/paje/paje_data.h"
#include "replay/readers/paje/paje_ranks.h"
#include "replay/readers/paje/paje_workers.h"
#include "replay/readers/rec/starpu_records.h"

#include <string.h>

static gboolean probe(const Source *source)
{
    return head_has_line(source, "%EventDef") || head_has_line(source, "% EventDef");
}

/* Containers alone are what a converter leaves when it stops after the header. */
static gboolean refuse_eventless(const PajeFile *file, GError **error)
{
    const char *label = file->lines->label, *writer = file->dialect->writer;
    if (file->first == NEVER && file->trace->faults->len > 0)
        return fail(error,
                    "%s: this Paje file has no event that its header defines; check that the copy "
                    "is whole, with blanks or tabs between its values",
                    label);
    return fail(error,
                "%s: this %s trace has no events after its header, or only variables; check that "
                "the run was recorded, and that the file is whole",
                label, writer ? writer : "Paje");
}

static gboolean gather(PajeContent *content, PajeData *data, GError **error)
{
    PajeFile *file = content->file;
    gboolean any = FALSE;
    for (PajeEvent event; paje_next(file, &event); any = TRUE) {
        if (event.kind == PAJE_NEW_EVENT) {
            paje_data_event(data, &event);
        } else if (event.kind == PAJE_START_LINK) {
            paje_data_link(data, &event, paje_add_link_end(content, &event));
        } else if (event.kind == PAJE_END_LINK) {
            paje_add_link_end(content, &event);
        } else {
            paje_add_state(content, &event);
            paje_data_state(data, &event);
        }
    }
    if (!lines_finish(file->lines, error))
        return FALSE;
    if (!any && !file->trace->error)
        return refuse_eventless(file, error);
    if (!file->dialect->writer)
        trace_warn_of_file(
            file->trace, file->lines->label,
            "Paje has no unit of time and this file's writer is unknown, so seconds are "
            "assumed; if it wrote milliseconds, every time here is 1,000 times too long");
    file->trace->end = file->last;
    return TRUE;
}

static gboolean has_registrations(const StarpuLog *log)
{
    for (guint i = 0; i < log->events->len; i++)
        if (STARPU_LOG_EVENT(log, i)->kind <= STARPU_EVENT_UNREGISTER)
            return TRUE;
    return FALSE;
}

/* States and links are written together, so a run with states and no link had no transfer, unless
 * a device came to share a tile. Then the links were left out, and the evictions with them. */
static gboolean lacks_links(const StarpuLog *log)
{
    gboolean shared = FALSE;
    for (guint i = 0; i < log->events->len; i++) {
        const StarpuEvent *event = STARPU_LOG_EVENT(log, i);
        if (event->kind == STARPU_EVENT_EVICTION_STARTS ||
            (event->kind == STARPU_EVENT_MOVE_STARTS &&
             !STARPU_LOG_MOVE(log, event->index)->is_message))
            return FALSE;
        shared |= event->kind == STARPU_EVENT_SHARED && event->node != 0;
    }
    return shared;
}

static void emit_events(StarpuLog *log, const char *label, gboolean cut)
{
    Trace *trace = log->trace;
    gboolean inferred = !has_registrations(log) && !cut && log->descriptions->len > 0;
    if (inferred)
        starpu_log_infer_registrations(log);
    gboolean linkless = lacks_links(log);
    if (!starpu_log_emit(log))
        return;
    if (linkless) {
        trace->knows &= ~(KNOWS_RESIDENCY | KNOWS_TRANSFERS);
        trace_warn_of_file(
            trace, label,
            "has no links, so transfers, evictions and reloads are unknown; convert the "
            "FxT file again without -no-bus");
    } else if (!(trace->knows & KNOWS_RESIDENCY)) {
        trace_warn_of_file(
            trace, label,
            "residency was not recorded, so evictions and reloads%s are unknown; give "
            "the FxT file, or convert it with `starpu_fxt_tool -memory-states` (any "
            "STARPU_FXT_EVENTS must include DSM_VERBOSE)",
            trace->knows & KNOWS_TRANSFERS ? "" : ", like transfers,");
    } else {
        trace->knows |= KNOWS_TRANSFERS;
        if (inferred)
            trace_warn_of_file(
                trace, label,
                "does not say when tiles were unregistered, so peaks may be too high; "
                "convert the FxT file again without -no-events");
    }
}

static void warn_of_missing_files(Trace *trace, const char *label, const RecordFiles *files)
{
    for (guint i = 0; i < trace->nodes->len; i++)
        if (TRACE_NODE(trace, i)->missing && trace->knows & KNOWS_TRANSFERS)
            trace_warn_of_file(
                trace, label,
                "has no messages to or from a missing rank, so the others' loads are "
                "too few; the FxT files of the same ranks do have them");
    if (trace->handles->len == 0 || (files->data && files->tasks))
        return;
    trace_warn_of_file(
        trace, label, "%s%s%s; put the .rec files that starpu_fxt_tool wrote beside it",
        files->data ? ""
                    : "without data.rec, only the tiles that links name have a place and a size",
        files->data || files->tasks ? "" : ", and ",
        files->tasks ? "" : "without tasks.rec, optimal loads are unknown");
}

/* What remains to be done once the file itself is closed. */
typedef struct {
    gboolean is_starpu, cut, killed;
    RecordFiles files;
} Outcome;

/* What `export` says of the run, in the name of its outermost container. */
static void find_caveats(const PajeFile *file, Trace *trace)
{
    for (guint i = 0; i < file->containers->len; i++) {
        const char *name = PAJE_ENTITY(file->containers, i)->name;
        if (g_str_has_prefix(name, PAJE_INCOMPLETE)) {
            name += strlen(PAJE_INCOMPLETE);
            trace_cut(
                trace, file->lines->label,
                "it was exported from a trace that is cut or lacks a rank; export a whole one");
        }
        if (g_str_has_prefix(name, PAJE_SIMULATED))
            trace->simulation = trace_name(name + strlen(PAJE_SIMULATED), -1);
    }
}

static gboolean read_files(const Reading *reading, StarpuLog *log, Outcome *outcome, GError **error)
{
    Source *source = reading->sources->pdata[0];
    Trace *trace = log->trace;
    PajeFile *file = paje_open(source, trace, error);
    if (!file)
        return FALSE;
    g_autoptr(PajeContent) content = paje_content_new(file);
    g_autoptr(Totals) totals = totals_new(trace);
    g_autoptr(PajeData) data = paje_data_new(content, log, totals);
    if (!gather(content, data, error))
        return FALSE;
    if (trace->error)
        return TRUE;
    find_caveats(file, trace);
    outcome->cut = file->cut;
    outcome->is_starpu = paje_data_finish(data);
    if (!outcome->is_starpu) {
        paje_ranks_read(content, trace, reading->want_states ? totals : NULL);
        return TRUE;
    }
    outcome->killed = paje_workers_read(content, log);
    log->cut = file->cut || (outcome->killed && log->jobs->len > 0);
    RecordFiles *files = &outcome->files;
    if (!record_files_find(reading, files, error) ||
        (files->tasks && !task_records_read(files->tasks, log, error)) ||
        (files->data && !data_records_read(files->data, log, error)))
        return FALSE;
    if (reading->want_states)
        paje_workers_total(content, log, totals);
    return TRUE;
}

static gboolean read_paje(const Reading *reading, Trace *trace, GError **error)
{
    if (reading->sources->len > 1)
        return reader_refuse_several(reading->sources, error);
    const char *label = ((Source *)reading->sources->pdata[0])->label;
    g_autoptr(StarpuLog) log = starpu_log_new(trace);
    Outcome outcome = {0};
    if (!read_files(reading, log, &outcome, error))
        return FALSE;
    if (outcome.is_starpu) {
        emit_events(log, label, outcome.cut);
        warn_of_missing_files(trace, label, &outcome.files);
    }
    if (outcome.cut || outcome.killed)
        trace_cut(trace, label, "%s after %s, and the figures stop there; %s",
                  outcome.cut ? "the file is cut" : "the run was killed or the file cut",
                  format_span(MAX(trace->end, 0)).text,
                  outcome.cut ? "copy it again" : "let the program reach starpu_shutdown");
    return TRUE;
}

extern const Companion paje_companions[];

const Reader paje_reader = {.name = "Paje",
                            .files = "paje.trace",
                            .has_states = TRUE,
                            .companions = paje_companions,
                            .probe = probe,
                            .read = read_paje};
