#include "replay/readers/reader.h"

#include "base/registry.h"
#include "base/text_list.h"
#include "replay/model/public_names.h"
#include "replay/readers/settings_file.h"

/* Best first: a folder is read by the first that takes any of its files. */
/* clang-format off */
#define READERS(ROW) \
    ROW(fxt_reader), \
    ROW(paje_reader), \
    ROW(otf2_reader), \
    ROW(tau_reader), \
    ROW(log_reader), \
    ROW(task_records_reader), \
    ROW(state_records_reader)
/* clang-format on */
REGISTRY(Reader, readers, READERS);

/* The analyser supposes that a row of the table may be NULL. */
/* NOLINTBEGIN(clang-analyzer-core.NullDereference) */
static const Companion *companion_of(const Source *source)
{
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++)
        for (const Companion *kind = readers[i]->companions; kind && kind->probe; kind++)
            if (kind->probe(source))
                return kind;
    return NULL;
}

static const Reader *reader_of(const Source *source)
{
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++)
        if (readers[i]->probe(source))
            return readers[i];
    return NULL;
}

/* NOLINTEND(clang-analyzer-core.NullDereference) */

static gboolean is_trace(const Source *source)
{
    return reader_of(source) != NULL;
}

gboolean reader_recognises(const Source *source)
{
    return reader_of(source) || companion_of(source);
}

static gboolean may_have_trace_beside(const GPtrArray *sources)
{
    for (guint i = 0; i < sources->len; i++) {
        const Companion *kind = companion_of(sources->pdata[i]);
        if (kind && !kind->stands_alone)
            return TRUE;
    }
    return FALSE;
}

static const Reader *best_reader(const GPtrArray *sources, gboolean need_states)
{
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++)
        for (guint j = 0; j < sources->len && (readers[i]->has_states || !need_states); j++)
            if (readers[i]->probe(sources->pdata[j]))
                return readers[i];
    return need_states ? best_reader(sources, FALSE) : NULL;
}

gboolean reader_refuse_several(const GPtrArray *sources, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < sources->len; i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", ((Source *)sources->pdata[i])->label);
    return fail(error, "these are several runs: %s; name one, or use `tilereel compare`",
                list->str);
}

char *reader_list_formats(void)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++)
        if (readers[i]->files)
            g_ptr_array_add(files, (gpointer)readers[i]->files);
    return text_join_choices((const char *const *)files->pdata, files->len);
}

/* Sets the error for `sources` that no reader takes. */
static void refuse_unreadable(const char *path, const GPtrArray *sources, GError **error)
{
    for (guint i = 0; i < sources->len; i++) {
        const Source *companion = sources->pdata[i];
        const Companion *kind = companion_of(companion);
        if (!kind)
            continue;
        g_autofree char *parent = g_path_get_dirname(companion->label);
        gboolean member = kind->is_tarball && g_file_test(parent, G_FILE_TEST_IS_REGULAR);
        (void)fail(error, "%s: %s", member ? parent : companion->label, kind->advice);
        return;
    }
    g_autofree char *formats = reader_list_formats();
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        (void)fail(error,
                   "%s: holds no trace; give %s, or to compare the runs that are saved in a "
                   "folder, FOLDER/*",
                   path, formats);
    else
        (void)fail(error, "%s: is not a trace; give %s",
                   g_str_equal(path, "-") ? "standard input" : path, formats);
}

/* `path` is a companion. Replaces `all` with the files of the best trace in the same folder, if
 * there is one. */
static void look_beside(Input *input, const char *path, GPtrArray *all, Trace *trace)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return;
    g_autofree char *name = g_strdup(path);
    const GPtrArray *beside = input_beside(input, &(Source){.path = name, .label = name});
    const Reader *reader = best_reader(beside, FALSE);
    if (!reader)
        return;
    trace_warn_of_file(trace, path, "is not the trace itself, so the %s trace beside it is read",
                       reader->name);
    g_ptr_array_set_size(all, 0);
    for (guint i = 0; i < beside->len; i++)
        if (reader->probe(beside->pdata[i]))
            g_ptr_array_add(all, beside->pdata[i]);
}

/* A folder of companions must not end the search for a trace further down. */
static GPtrArray *find_sources(Input *input, gboolean want_states, GError **error)
{
    g_autoptr(GPtrArray) sources = input_sources(input, is_trace, error);
    if (sources && !best_reader(sources, want_states))
        return input_sources(input, reader_recognises, error);
    return g_steal_pointer(&sources);
}

Trace *trace_read(Input *input, const char *const *paths, gboolean want_states, GError **error)
{
    const Source *json = input_json_file(input);
    if (json) {
        (void)fail(error,
                   "%s: is JSON, and not a trace; a saved `stats --json` can stand for a run only "
                   "in the tables and charts of `tilereel compare`, so give the trace",
                   json->label);
        return NULL;
    }
    g_autoptr(GPtrArray) all = find_sources(input, want_states, error);
    if (!all)
        return NULL;
    g_autoptr(Trace) trace = trace_new();
    if (!best_reader(all, want_states) && may_have_trace_beside(all))
        look_beside(input, paths[0], all, trace);
    const Reader *reader = best_reader(all, want_states);
    if (!reader) {
        refuse_unreadable(paths[0], all, error);
        return NULL;
    }
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        Source *source = all->pdata[i];
        g_ptr_array_add(reader->probe(source) ? sources : others, source);
        const Companion *kind = is_trace(source) ? NULL : companion_of(source);
        if (g_strv_contains(paths, source->label) && !is_trace(source) &&
            (!kind || kind->stands_alone))
            trace_warn_of_file(trace, source->label, "is not a trace, and was passed over");
    }
    if (input_unreadable(input)) {
        text_list_add(trace->warnings, "a file was passed over: %s", input_unreadable(input));
        text_list_add(trace->public_warnings, UNREADABLE_FILE);
    }
    trace->format = reader->name;
    if (!reader->read(&(Reading){input, sources, others, want_states}, trace, error))
        return NULL;
    if (trace->error) {
        g_propagate_prefixed_error(error, g_steal_pointer(&trace->error),
                                   "%s: ", ((Source *)sources->pdata[0])->label);
        return NULL;
    }
    if (!trace->simulation &&
        !settings_file_read_beside(input, sources->pdata[0], &trace->settings, error))
        return NULL;
    trace_report_faults(trace);
    return g_steal_pointer(&trace);
}

const char *reader_find_settings(Input *input)
{
    g_autoptr(GPtrArray) sources = input_sources(input, is_trace, NULL);
    const char *settings = NULL;
    if (sources && sources->len > 0)
        settings_file_read_beside(input, sources->pdata[0], &settings, NULL);
    return settings;
}
