/* TAU's traces: a tautrace.RANK.0.THREAD.trc for each thread with an events.RANK.edf for each rank,
 * or the one pair that tau_merge makes of them. */
#include "replay/readers/reader.h"
#include "replay/readers/tau/tau_edf.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define INIT_ID 60000 /* until tau_merge renumbers the events */
#define INIT_PARAMETER 3
#define MOST_IDS (1 << 24)

/* Peers from here up are MPI_PROC_NULL and MPI_ANY_SOURCE. */
#define FIRST_WILDCARD (UINT16_MAX - 2)

typedef struct {
    uint32_t id;
    uint16_t rank, thread;
    uint64_t parameter;
    uint64_t microseconds;
} TauEvent;

_Static_assert(sizeof(TauEvent) == 24, "it is read as it lies in the file");

typedef struct {
    const Reading *reading;
    Trace *trace;
    Ranks *ranks;
    GHashTable *definitions; /* an .edf's Source to its meanings */
    uint64_t origin;         /* microseconds */
    GPtrArray *files;        /* by worker: the Source in which it began, or NULL */
    GHashTable *closed;      /* the ranks that ended their trace */
} Tau;

static TauEvent in_order(TauEvent event, gboolean swapped)
{
    if (!swapped)
        return event;
    return (TauEvent){GUINT32_SWAP_LE_BE(event.id), GUINT16_SWAP_LE_BE(event.rank),
                      GUINT16_SWAP_LE_BE(event.thread), GUINT64_SWAP_LE_BE(event.parameter),
                      GUINT64_SWAP_LE_BE(event.microseconds)};
}

static TauEvent raw_event(const Source *source, size_t index)
{
    TauEvent event;
    memcpy(&event, source->head + index * sizeof event, sizeof event);
    return event;
}

static gboolean is_swapped(const Source *source)
{
    return raw_event(source, 0).parameter != INIT_PARAMETER;
}

static TauEvent head_event(const Source *source, size_t index)
{
    return in_order(raw_event(source, index), is_swapped(source));
}

/* There is no header, but the first event is always the same, and a merged file is sorted. */
static gboolean probe(const Source *source)
{
    if (source->head_size < sizeof(TauEvent))
        return FALSE;
    TauEvent first = head_event(source, 0);
    TauEvent next = head_event(source, source->head_size >= 2 * sizeof first);
    return first.parameter == INIT_PARAMETER && first.id > 0 && first.id < MOST_IDS &&
           (first.id == INIT_ID ||
            (next.id < MOST_IDS && next.microseconds - first.microseconds < LIMIT_TIME / 1000));
}

static gboolean is_merged(const Source *source)
{
    TauEvent first = head_event(source, 0);
    if (first.id != INIT_ID)
        return TRUE;
    for (size_t i = 1; i < source->head_size / sizeof first; i++)
        if (head_event(source, i).id == INIT_ID && head_event(source, i).rank != first.rank)
            return TRUE;
    return FALSE;
}

static GHashTable *meanings_in(Tau *tau, Source *edf, GError **error)
{
    GHashTable *meanings = g_hash_table_lookup(tau->definitions, edf);
    if (!meanings && (meanings = tau_edf_read(edf, error)))
        g_hash_table_insert(tau->definitions, edf, meanings);
    return meanings;
}

/* The .edf files that a merged trace may go with: those that the user named, if any. Those of
 * single ranks are not among them, since their ids differ. */
static GPtrArray *merged_definitions(const Tau *tau, const Source *trc)
{
    GPtrArray *found = g_ptr_array_new();
    const GPtrArray *places[] = {tau->reading->others, input_beside(tau->reading->input, trc)};
    for (size_t p = 0; p < G_N_ELEMENTS(places) && found->len == 0; p++) {
        for (guint i = 0; i < places[p]->len; i++) {
            Source *source = places[p]->pdata[i];
            if (!g_pattern_match_simple("events.*.edf", source->name) && tau_edf_probe(source))
                g_ptr_array_add(found, source);
        }
    }
    return found;
}

static Source *find_definitions(const Tau *tau, const Source *trc, GError **error)
{
    Input *input = tau->reading->input;
    ShortText own = short_text("events.%u.edf", head_event(trc, 0).rank);
    Source *edf = is_merged(trc) ? NULL : input_named_beside(input, trc, own.text);
    if (edf)
        return edf;
    g_autoptr(GPtrArray) found = merged_definitions(tau, trc);
    g_autofree char *stem = g_strndup(trc->name, strcspn(trc->name, "."));
    g_autofree char *namesake = g_strconcat(stem, ".edf", NULL);
    if (found->len > 1 && (edf = input_named_beside(input, trc, namesake)))
        return edf;
    if (found->len == 1)
        return found->pdata[0];
    if (found->len > 1)
        (void)fail(error, "%s: several .edf files are beside it; name its own too", trc->label);
    else
        (void)fail(error, "%s: needs %s, which says what its events are; put that beside it",
                   trc->label, is_merged(trc) ? "the merged .edf file (tau.edf)" : own.text);
    return NULL;
}

static Envelope envelope_of(uint64_t bits)
{
    return (Envelope){.peer = (bits >> 24 & 0xff) | (bits >> 56) << 8,
                      .communicator = bits >> 42 & 0x3f,
                      .tag = (bits >> 16 & 0xff) | (bits >> 48 & 0xff) << 8,
                      .bytes = (bits & 0xffff) | (bits >> 32 & 0x3ff) << 16,
                      .request = NO_REQUEST};
}

static gboolean begin_thread(Tau *tau, Source *trc, uint32_t worker, GError **error)
{
    g_ptr_array_set_size(tau->files, (int)MAX(tau->files->len, worker + 1));
    Source *earlier = tau->files->pdata[worker];
    tau->files->pdata[worker] = trc;
    return !earlier || earlier == trc ||
           fail(error,
                "%s and %s hold the same rank, so they are from different runs; name the files of "
                "one, or use `tilereel compare`",
                earlier->label, trc->label);
}

static gboolean take_event(Tau *tau, Source *trc, TauEvent event, uint32_t meaning, GError **error)
{
    uint32_t worker = ranks_worker(tau->ranks, event.rank, event.thread);
    if (meaning == TAU_INIT && !begin_thread(tau, trc, worker, error))
        return FALSE;
    int64_t since = (int64_t)(event.microseconds - tau->origin);
    if (since < -LIMIT_TIME / 1000 || since > LIMIT_TIME / 1000)
        return fail(error, "%s: has an event more than a year from the others; copy it again",
                    trc->label);
    Time time = since * 1000;
    Envelope envelope = envelope_of(event.parameter);
    if (meaning < TAU_INIT)
        ((int64_t)event.parameter > 0 ? ranks_enter : ranks_leave)(tau->ranks, worker, time,
                                                                   meaning);
    else if ((meaning == TAU_SEND || meaning == TAU_RECEIVE) && envelope.peer < FIRST_WILDCARD)
        (meaning == TAU_SEND ? ranks_send : ranks_receive)(tau->ranks, worker, time, envelope);
    else
        ranks_tick(tau->ranks, worker, time);
    if (meaning == TAU_CLOSE && event.thread == 0)
        map_set(tau->closed, event.rank, TRUE);
    return TRUE;
}

static void cut_short(Tau *tau, const Source *trc)
{
    for (guint worker = 0; worker < tau->files->len; worker++)
        if (tau->files->pdata[worker] == trc)
            ranks_lose(tau->ranks, TRACE_WORKER(tau->trace, worker)->node);
}

static gboolean read_file(Tau *tau, Source *trc, GError **error)
{
    Source *edf = find_definitions(tau, trc, error);
    GHashTable *meanings = edf ? meanings_in(tau, edf, error) : NULL;
    const char *path = meanings ? source_unpack(trc, error) : NULL;
    if (!path)
        return FALSE;
    if (map_get(meanings, head_event(trc, 0).id) != TAU_INIT)
        return fail(error,
                    "%s: is cut, or does not define the events of %s; give the .edf file "
                    "that was written with it",
                    edf->label, trc->label);
    FILE *file = fopen(path, "rbe");
    if (!file)
        return fail(error, "%s: %s", trc->label, g_strerror(errno));
    gboolean good = TRUE, swapped = is_swapped(trc);
    TauEvent event;
    for (uint64_t number = 1;
         good && !tau->trace->error && fread_unlocked(&event, sizeof event, 1, file) == 1;
         number++) {
        event = in_order(event, swapped);
        uint32_t meaning = map_get(meanings, event.id);
        good = meaning != NONE
                   ? take_event(tau, trc, event, meaning, error)
                   : fail(error,
                          "%s: record %" PRIu64 " is event %u, which %s does not define; one of "
                          "the two is damaged or from another run, so copy both again",
                          trc->label, number, event.id, edf->label);
    }
    if (ferror(file) || trc->cut || ftello(file) % sizeof event != 0)
        cut_short(tau, trc);
    fclose(file);
    return good;
}

/* A folder often has both forms of one run. The files that TAU wrote itself are the ones read. */
static GPtrArray *choose_files(const GPtrArray *sources)
{
    GPtrArray *files = g_ptr_array_new();
    for (guint i = 0; i < sources->len; i++)
        if (!is_merged(sources->pdata[i]))
            g_ptr_array_add(files, sources->pdata[i]);
    if (files->len == 0)
        g_ptr_array_extend(files, (GPtrArray *)sources, NULL, NULL);
    return files;
}

static gboolean read_tau(const Reading *reading, Trace *trace, GError **error)
{
    g_autoptr(GPtrArray) chosen = choose_files(reading->sources), files = g_ptr_array_new();
    if (chosen->len > 1 && is_merged(chosen->pdata[0]))
        return reader_refuse_several(chosen, error);
    g_autoptr(Ranks) ranks = ranks_new(trace);
    g_autoptr(GHashTable) closed = map_new(),
                          definitions = g_hash_table_new_full(NULL, NULL, NULL,
                                                              (GDestroyNotify)g_hash_table_unref);
    Tau tau = {reading, trace, ranks, definitions, head_event(chosen->pdata[0], 0).microseconds,
               files,   closed};
    for (guint i = 0; i < chosen->len && !trace->error; i++)
        if (!read_file(&tau, chosen->pdata[i], error))
            return FALSE;
    for (uint32_t rank = 0; rank < trace->nodes->len; rank++)
        if (map_get(closed, rank) == NONE)
            ranks_lose(ranks, rank);
    ranks_finish(ranks,
                 "run an MPI program on two or more ranks with `TAU_TRACE=1 mpirun tau_exec`, "
                 "and give the files of all ranks");
    return TRUE;
}

extern const Companion tau_companions[];

const Reader tau_reader = {
    .name = "TAU", .files = "TAU", .companions = tau_companions, .probe = probe, .read = read_tau};
