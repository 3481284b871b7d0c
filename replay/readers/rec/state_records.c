/* StarPU's trace.rec alone: the workers' states, and nothing of the data. They are totalled as
 * starpu_trace_state_stats.py does, but for every MPI rank and not the first alone. */
#include "replay/readers/reader.h"
#include "replay/readers/rec/records.h"
#include "replay/readers/states/state_track.h"
#include "replay/readers/states/totals.h"

enum {
    ACTION,
    NAME,
    CATEGORY,
    WORKER,
    THREAD,
    START
};
static const char *const keys[] = {"E", "N", "C", "W", "T", "S", NULL};

typedef struct {
    const char *name, *category;
} StateName;

/* A worker, or a thread that is none. */
typedef struct {
    StateTrack *track;
    gboolean initialized, ended;
} ThreadStates;

typedef struct {
    Totals *totals;
    GArray *threads, *states;
    GHashTable *thread_ids; /* of the rank being read */
    GHashTable *state_ids;  /* by name and category, as the file spells them */
    GString *spelling;
    gboolean has_drivers;
} States;

static gboolean probe(const Source *source)
{
    return head_has_line(source, "E:") && head_has_line(source, "W:") &&
           head_has_line(source, "S:");
}

static ThreadStates *thread_of(States *states, uint64_t key)
{
    if (map_get(states->thread_ids, key) == NONE) {
        map_set(states->thread_ids, key, states->threads->len);
        g_array_append_vals(states->threads, &(ThreadStates){.track = state_track_new()}, 1);
    }
    return &g_array_index(states->threads, ThreadStates, map_get(states->thread_ids, key));
}

static uint32_t state_of(States *states, const char *name, const char *category)
{
    GString *key = g_string_assign(states->spelling, name);
    g_string_append(g_string_append_c(key, '\n'), category);
    guint id = GPOINTER_TO_UINT(g_hash_table_lookup(states->state_ids, key->str));
    if (id == 0) {
        StateName state = {trace_name(name, -1), trace_name(category, -1)};
        id = g_array_append_val(states->states, state)->len;
        g_hash_table_insert(states->state_ids, g_strdup(key->str), GUINT_TO_POINTER(id));
    }
    return id - 1;
}

static void take_record(Record *record, void *data)
{
    static const char *const actions[] = {"SetState", "PushState", "PopState", "ProgEvent"};
    States *states = data;
    const char *name = record->values[NAME] ? record->values[NAME] : "";
    const char *category = record->values[CATEGORY] ? record->values[CATEGORY] : "";
    if (!record->values[ACTION] || !record->values[START]) {
        trace_fault(record->trace, record->lines->label, record->line,
                    "a record lacks its E or its S, and was passed over");
        return;
    }
    StateChange change = {.time = record_milliseconds(record, START, 0)};
    int64_t worker = record_integer(record, WORKER, 10, -1);
    uint64_t key =
        worker >= 0 ? (uint64_t)worker : ~(uint64_t)record_integer(record, THREAD, 10, 0);
    size_t action = 0;
    while (action < G_N_ELEMENTS(actions) &&
           g_ascii_strcasecmp(record->values[ACTION], actions[action]) != 0)
        action++;
    if (action == G_N_ELEMENTS(actions))
        record_refuse(record, ACTION, record->values[ACTION], "SetState, PushState or PopState");
    if (record->lines->error)
        return;
    record->trace->end = MAX(record->trace->end, change.time);
    if (action > STATE_POP) {
        totals_marker(states->totals, change.time, name);
        return;
    }

    /* Ranks follow one another, unmarked, and number their workers alike. */
    gboolean initializing = g_str_equal(name, "Initializing");
    if (initializing && thread_of(states, key)->initialized)
        g_hash_table_remove_all(states->thread_ids);
    ThreadStates *thread = thread_of(states, key);
    if (thread->ended)
        return;
    thread->initialized |= !initializing;
    thread->ended = g_str_equal(name, "Deinitializing");
    states->has_drivers |= g_str_equal(name, "Executing");
    change.action = action;
    change.state = state_of(states, name, category);
    state_track_add(thread->track, change);
}

static void take_stay(uint32_t index, Time start, Time end, void *data)
{
    States *states = data;
    const StateName *state = &g_array_index(states->states, StateName, index);
    if (state->name && state->category)
        totals_add(states->totals, state->name, state->category, start, end);
}

static void clear_thread(gpointer thread)
{
    state_track_free(((ThreadStates *)thread)->track);
}

static gboolean read_states(const Reading *reading, Trace *trace, GError **error)
{
    if (reading->sources->len > 1)
        return reader_refuse_several(reading->sources, error);
    Source *source = reading->sources->pdata[0];
    g_autoptr(Totals) totals = totals_new(trace);
    g_autoptr(GArray) threads = g_array_new(FALSE, FALSE, sizeof(ThreadStates));
    g_autoptr(GArray) known = g_array_new(FALSE, FALSE, sizeof(StateName));
    g_autoptr(GHashTable) thread_ids = map_new();
    g_autoptr(GHashTable) state_ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) spelling = g_string_new(NULL);
    g_array_set_clear_func(threads, clear_thread);
    States states = {totals, threads, known, thread_ids, state_ids, spelling, FALSE};
    if (!records_read(source, keys, trace, take_record, &states, error))
        return FALSE;
    for (guint i = 0; i < threads->len; i++)
        state_track_stays(g_array_index(threads, ThreadStates, i).track, SET_KEEPS_PUSHED,
                          totals_end(totals), take_stay, &states);

    if (!reading->want_states)
        trace_warn_of_file(trace, source->label,
                           "holds only the workers' states, which `stats --states` lists; for the "
                           "data, give the FxT file or paje.trace");
    else if (states.has_drivers)
        trace_warn_of_file(
            trace, source->label,
            "a GPU's kernels are cut short by the states of the thread that drives it; "
            "for their whole time, give paje.trace");
    return TRUE;
}

const Reader state_records_reader = {
    .name = "trace.rec", .has_states = TRUE, .probe = probe, .read = read_states};
