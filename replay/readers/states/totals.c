#include "replay/readers/states/totals.h"

#include "base/sort.h"

typedef struct {
    Time time;
    gboolean starts;
    Time recorded; /* the time that counts, up to here */
} Marker;

struct Totals {
    Trace *trace;
    GHashTable *rows;
    GArray *markers;
    gboolean windowed, summed;
};

#define MARKER(totals, i) (&g_array_index((totals)->markers, Marker, i))

Totals *totals_new(Trace *trace)
{
    Totals *totals = g_new0(Totals, 1);
    totals->trace = trace;
    totals->rows = map_new();
    totals->markers = g_array_new(FALSE, FALSE, sizeof(Marker));
    return totals;
}

void totals_free(Totals *totals)
{
    g_hash_table_unref(totals->rows);
    g_array_unref(totals->markers);
    g_free(totals);
}

void totals_marker(Totals *totals, Time time, const char *text)
{
    gboolean starts = g_str_equal(text, "start_profiling");
    totals->windowed |= starts;
    if (starts || g_str_equal(text, "stop_profiling"))
        g_array_append_vals(totals->markers, &(Marker){time, starts, 0}, 1);
}

static int by_time(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const Marker *)a)->time, ((const Marker *)b)->time);
}

/* Each rank has markers of its own, and the recording is on while any rank's is. */
static void sum_markers(Totals *totals)
{
    if (totals->summed)
        return;
    g_array_sort(totals->markers, by_time);
    for (guint i = 0, depth = 0; i < totals->markers->len; i++) {
        Marker *marker = MARKER(totals, i);
        if (i > 0)
            marker->recorded = marker[-1].recorded + (depth ? marker->time - marker[-1].time : 0);
        depth = marker->starts ? depth + 1 : depth - (depth > 0);
        marker->starts = depth > 0;
    }
    totals->summed = TRUE;
}

Time totals_end(Totals *totals)
{
    sum_markers(totals);
    return totals->windowed ? MARKER(totals, totals->markers->len - 1)->time : NEVER;
}

/* The last marker at or before `time`, or NULL. */
static const Marker *marker_at(const Totals *totals, Time time)
{
    guint count = sorted_count_below(totals->markers, &(Marker){.time = time + 1}, by_time);
    return count ? MARKER(totals, count - 1) : NULL;
}

void totals_add(Totals *totals, const char *name, const char *category, Time start, Time end)
{
    Time duration = end - start;
    if (totals->windowed) {
        sum_markers(totals);
        const Marker *first = marker_at(totals, start), *last = marker_at(totals, end);
        if (!first || !first->starts)
            return;
        duration = last->recorded + (last->starts ? end - last->time : 0) -
                   (first->recorded + (start - first->time));
    }
    GArray *states = totals->trace->states;
    uint32_t row = map_get(totals->rows, GPOINTER_TO_SIZE(name));
    if (row == NONE) {
        map_set(totals->rows, GPOINTER_TO_SIZE(name), row = states->len);
        g_array_append_vals(states, &(StateTotal){.name = name, .category = category}, 1);
    }
    StateTotal *total = &g_array_index(states, StateTotal, row);
    total->count++;
    if (__builtin_add_overflow(total->duration, duration, &total->duration))
        trace_fail(totals->trace, "spends centuries in the state %s; the file may be damaged",
                   name);
}
