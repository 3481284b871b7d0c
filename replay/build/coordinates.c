#include "replay/build/coordinates.h"

#include <string.h>

/* A matrix has some tile this near the origin, even if its coordinates count elements. */
#define NEAR_ORIGIN 1000000

/* Programs name tiles "A(3,5)", "A[3][5]" or "A_3_5". Where the numbers are the tile's coordinates,
 * or are in brackets on a tile that has none, the matrix's name is what stands before them. */
static void split_name(Handle *handle)
{
    const char *name = handle->name, *end = name + strlen(name), *at = end;
    int32_t numbers[MAX_DIMENSIONS];
    unsigned count = 0, wanted = handle->dimensions ? handle->dimensions : 2;
    while (count < wanted) {
        const char *last = at;
        while (last > name && strchr(")](,[_ ", last[-1]))
            last--;
        const char *first = last;
        while (first > name && g_ascii_isdigit(first[-1]))
            first--;
        if (first == last || last - first > 9 || first == name || !strchr("([,_ ", first[-1]))
            break;
        numbers[count++] = (int32_t)g_ascii_strtoll(first, NULL, 10);
        at = first;
    }
    while (at > name && strchr("([_ ", at[-1]))
        at--;
    if (count != wanted || at == name || (!handle->dimensions && !strchr(")]", end[-1])))
        return;
    gboolean forward = TRUE, backward = TRUE;
    for (unsigned i = 0; i < handle->dimensions; i++) {
        forward &= handle->coordinates[i] == numbers[count - 1 - i];
        backward &= handle->coordinates[i] == numbers[i];
    }
    if (!forward && !backward)
        return;
    handle->name = trace_name(name, at - name);
    if (!handle->dimensions) { /* A(row, column) */
        handle->dimensions = 2;
        handle->origin = GRID_NAMES;
        memcpy(handle->coordinates, numbers, 2 * sizeof *numbers);
    }
}

/* What the handles of one name show of their coordinates. Each is a bit for each dimension. */
typedef struct {
    unsigned given, near_origin, past_limit;
} Axes;

static void observe(Axes *axes, const Handle *handle)
{
    for (unsigned i = 0; i < handle->dimensions; i++) {
        int64_t distance = ABS((int64_t)handle->coordinates[i]);
        axes->given |= 1U << i;
        axes->near_origin |= (unsigned)(distance <= NEAR_ORIGIN) << i;
        axes->past_limit |= (unsigned)(distance > LIMIT_COORDINATE) << i;
    }
}

/* A program that passes a pointer in place of the numbers, as NNTile does, gives bits of an address
 * and of whatever lay on the stack. */
static gboolean make_sense(const Axes *axes)
{
    return axes->near_origin == axes->given && !axes->past_limit;
}

/* An event log's coordinates are its tiles' identity, and a partition's are worked out here. */
static gboolean has_program_coordinates(const Handle *handle)
{
    return handle->dimensions > 0 && handle->origin == GRID_COORDINATES && !handle->name_is_matrix;
}

static void pass_over_nonsense(Trace *trace)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint i = 0; i < trace->handles->len; i++) {
        const Handle *handle = TRACE_HANDLE(trace, i);
        if (!has_program_coordinates(handle))
            continue;
        if (!g_hash_table_contains(by_name, handle->name))
            g_hash_table_insert(by_name, (gpointer)handle->name, g_new0(Axes, 1));
        observe(g_hash_table_lookup(by_name, handle->name), handle);
    }
    Handle example = {0};
    uint64_t count = 0;
    for (guint i = 0; i < trace->handles->len; i++) {
        Handle *handle = TRACE_HANDLE(trace, i);
        if (!has_program_coordinates(handle) ||
            make_sense(g_hash_table_lookup(by_name, handle->name)))
            continue;
        example = count++ ? example : *handle;
        trace_set_coordinates(trace, i, NULL, 0);
        handle->origin = GRID_ORDER;
    }
    if (count == 0)
        return;
    g_autoptr(GString) values = g_string_new(NULL);
    for (unsigned i = 0; i < example.dimensions; i++)
        g_string_append_printf(values, "%s%d", i ? ", " : "", example.coordinates[i]);
    trace_note(trace,
               "the coordinates of %s %s, such as (%s), make no sense and were passed over; "
               "starpu_data_set_coordinates takes numbers, and starpu_data_set_coordinates_array "
               "a pointer to them",
               format_count(count).text, count == 1 ? "handle" : "handles", values->str);
}

void coordinates_mend(Trace *trace)
{
    for (guint i = 0; i < trace->handles->len; i++) {
        Handle *handle = TRACE_HANDLE(trace, i);
        if (handle->name && !handle->name_is_matrix)
            split_name(handle);
    }
    pass_over_nonsense(trace);
}
