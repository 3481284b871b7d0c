#include "replay/readers/mpi/process_grid.h"

#include <string.h>

/* The distinct communicators of rank 0 that are tried as its row and its column. */
#define MOST_CANDIDATES 16

#define MEMBER(communicator, i) g_array_index(communicator, uint32_t, i)

/* FALSE unless each rank has a place of its own. The grid has as many places as there are ranks. */
static gboolean place(Trace *trace, const uint32_t *columns, const uint32_t *rows, uint32_t width)
{
    uint32_t count = trace->nodes->len;
    g_autofree gboolean *taken = g_new0(gboolean, count);
    for (uint32_t rank = 0; rank < count; rank++) {
        uint64_t at = (uint64_t)rows[rank] * width + columns[rank];
        if (columns[rank] >= width || at >= count || taken[at])
            return FALSE;
        taken[at] = TRUE;
    }
    for (uint32_t rank = 0; rank < count; rank++) {
        TRACE_NODE(trace, rank)->column = (int)columns[rank];
        TRACE_NODE(trace, rank)->row = (int)rows[rank];
    }
    return TRUE;
}

static uint32_t *new_unplaced(uint32_t count)
{
    return memset(g_new(uint32_t, count), 0xff, count * sizeof(uint32_t));
}

/* How many leading dimensions make the rows of the squarest grid, and its width. 0 if the sizes
 * do not multiply to `count`, or make only a line. */
static unsigned fold(const uint32_t *sizes, uint32_t count, uint32_t *width)
{
    unsigned split = 0;
    uint64_t height = 1, longest = count;
    for (unsigned d = 0; d < MAX_DIMENSIONS && height <= count; d++) {
        height *= sizes[d];
        if (MAX(height, count / height) < longest) {
            longest = MAX(height, count / height);
            *width = count / height;
            split = d + 1;
        }
    }
    return height == count ? split : 0;
}

gboolean process_grid_from_topology(Trace *trace, const GArray *positions)
{
    uint32_t count = trace->nodes->len, width = 0, sizes[MAX_DIMENSIONS] = {0};
    if (positions->len != count || count == 0)
        return FALSE;
    const GridPosition *first = &g_array_index(positions, GridPosition, 0);
    for (unsigned d = 0; d < MAX_DIMENSIONS; d++)
        for (const GridPosition *position = first; position < first + count; position++)
            sizes[d] = MAX(sizes[d], MIN(position->coordinates[d], count) + 1);
    unsigned split = fold(sizes, count, &width);
    g_autofree uint32_t *columns = new_unplaced(count), *rows = new_unplaced(count);
    for (const GridPosition *position = first; split > 0 && position < first + count; position++) {
        if (position->rank >= count)
            return FALSE;
        columns[position->rank] = rows[position->rank] = 0;
        for (unsigned d = 0; d < MAX_DIMENSIONS; d++) {
            uint32_t *along = d < split ? &rows[position->rank] : &columns[position->rank];
            *along = *along * sizes[d] + position->coordinates[d];
        }
    }
    if (!place(trace, columns, rows, width))
        return FALSE;
    trace_note(trace,
               "the trace's Cartesian topology gives a process grid of %u columns by %u rows",
               width, count / width);
    return TRUE;
}

/* For each rank, where `across` is crossed by the rank's communicator of `length` members: one
 * that meets `across` once, and no line found before it. */
static uint32_t *find_lines(const GPtrArray *communicators, const GArray *across, guint length,
                            uint32_t count)
{
    uint32_t *lines = new_unplaced(count);
    g_autofree uint32_t *positions = new_unplaced(count);
    for (guint i = 0; i < across->len; i++)
        positions[MEMBER(across, i)] = i;
    for (guint c = 0; c < communicators->len; c++) {
        const GArray *line = communicators->pdata[c];
        uint32_t crossings = 0, taken = 0, position = NONE;
        for (guint i = 0; line->len == length && i < length; i++) {
            crossings += positions[MEMBER(line, i)] != NONE;
            position = MIN(position, positions[MEMBER(line, i)]);
            taken += lines[MEMBER(line, i)] != NONE;
        }
        for (guint i = 0; crossings == 1 && taken == 0 && i < length; i++)
            lines[MEMBER(line, i)] = position;
    }
    return lines;
}

static gboolean same_members(gconstpointer left, gconstpointer right)
{
    const GArray *a = left, *b = right;
    return a->len == b->len && memcmp(a->data, b->data, a->len * sizeof(uint32_t)) == 0;
}

gboolean process_grid_from_communicators(Trace *trace, const GPtrArray *communicators)
{
    uint32_t count = trace->nodes->len;
    g_autoptr(GPtrArray) lines = g_ptr_array_new(), candidates = g_ptr_array_new();
    for (guint c = 0; c < communicators->len; c++) {
        GArray *members = communicators->pdata[c];
        uint32_t lowest = NONE, highest = 0;
        for (guint i = 0; i < members->len && members->len < count; i++) {
            lowest = MIN(lowest, MEMBER(members, i));
            highest = MAX(highest, MEMBER(members, i));
        }
        if (lowest >= highest || highest >= count)
            continue;
        g_ptr_array_add(lines, members);
        if (lowest == 0 && candidates->len < MOST_CANDIDATES &&
            !g_ptr_array_find_with_equal_func(candidates, members, same_members, NULL))
            g_ptr_array_add(candidates, members);
    }
    for (guint later = 0; later < candidates->len; later++) {
        for (guint earlier = 0; earlier < later; earlier++) {
            const GArray *row = candidates->pdata[earlier], *column = candidates->pdata[later];
            if (row->len * column->len != count)
                continue;
            g_autofree uint32_t *rows = find_lines(lines, column, row->len, count);
            g_autofree uint32_t *columns = find_lines(lines, row, column->len, count);
            if (place(trace, columns, rows, row->len)) {
                trace_note(trace,
                           "a process grid of %u columns by %u rows is inferred from the row and "
                           "column communicators",
                           row->len, column->len);
                return TRUE;
            }
        }
    }
    return FALSE;
}
