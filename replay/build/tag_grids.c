#include "replay/build/tag_grids.h"

/* Tags that lie this far apart belong to different matrices. */
#define MATRIX_GAP (1 << 20)

/* Fewer columns than this fit some pattern by chance. */
#define FEWEST_COLUMNS 3

/* The tiles of one matrix, by tag, and what its tags mean: `base + column * rows + row`. */
typedef struct {
    TileCandidate **tiles;
    size_t count;
    int64_t base;
    int64_t rows; /* 0 while unknown */
} TagRange;

static int64_t tag_at(const TagRange *range, size_t index)
{
    return range->tiles[index]->handle->tag;
}

static gboolean is_unbroken(const TagRange *range)
{
    return tag_at(range, range->count - 1) - tag_at(range, 0) == (int64_t)range->count - 1;
}

/* The step between the values, or 0 unless they are enough and evenly spaced. */
static int64_t even_step(const GArray *values)
{
    const int64_t *at = (const int64_t *)values->data;
    for (guint i = 2; i < values->len; i++)
        if (at[i] - at[i - 1] != at[1] - at[0])
            return 0;
    return values->len >= FEWEST_COLUMNS ? at[1] - at[0] : 0;
}

/* Tiles that do not exist leave gaps, and so each column is a stretch of consecutive tags. The
 * columns of an upper triangle all start in its first row, and those of a lower one all end in its
 * last. Their other ends lie on the diagonal, one step further apart. */
static void find_rows_by_gaps(TagRange *range)
{
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(int64_t));
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(int64_t));
    for (size_t i = 0; i < range->count; i++) {
        int64_t tag = tag_at(range, i);
        if (i == 0 || tag_at(range, i - 1) != tag - 1)
            g_array_append_val(starts, tag);
        if (i + 1 == range->count || tag_at(range, i + 1) - 1 != tag)
            g_array_append_val(ends, tag);
    }
    if (starts->len == range->count)
        return;
    int64_t by_starts = even_step(starts), by_ends = even_step(ends);
    range->rows = by_starts;
    if (by_ends == 0 || (by_starts > 0 && by_starts <= by_ends))
        return;
    int64_t longest = 0;
    for (guint i = 0; i < ends->len; i++)
        longest = MAX(longest, g_array_index(ends, int64_t, i) - g_array_index(starts, int64_t, i));
    range->rows = by_ends;
    range->base = g_array_index(ends, int64_t, 0) - longest;
}

static uint32_t owner_at(const TagRange *range, size_t index)
{
    return range->tiles[index]->handle->owner;
}

/* A full matrix leaves no gap. But if it is dealt out block-cyclically, the owners repeat down a
 * column, change with the next, and come round again some columns later. */
static void find_rows_by_owners(TagRange *range)
{
    size_t down = 1, count = range->count;
    while (down < count && owner_at(range, down) != owner_at(range, 0))
        down++;
    size_t rows = down;
    while (rows < count && owner_at(range, rows) == owner_at(range, rows % down))
        rows++;
    size_t across = 1;
    while (across * rows < count && owner_at(range, across * rows) != owner_at(range, 0))
        across++;
    if (count % rows != 0 || across * rows >= count || across == 1 || rows < FEWEST_COLUMNS)
        return;
    for (size_t i = 0; i < count; i++)
        if (owner_at(range, i) != owner_at(range, i / rows % across * rows + i % rows % down))
            return;
    range->rows = (int64_t)rows;
}

/* Beside a matrix of `rows` rows, tags that say nothing by themselves may be a square of that
 * side, its diagonal, or a tile for each of its rows. */
static gboolean fits_beside(const TagRange *range, int64_t rows)
{
    int64_t count = (int64_t)range->count;
    if (is_unbroken(range))
        return count == rows || count == rows * rows;
    for (size_t i = 1; i < range->count; i++)
        if (tag_at(range, i) - tag_at(range, i - 1) != rows + 1)
            return FALSE;
    return TRUE;
}

static int by_name_and_tag(gconstpointer left, gconstpointer right)
{
    const Handle *a = (*(TileCandidate *const *)left)->handle,
                 *b = (*(TileCandidate *const *)right)->handle;
    return a->name != b->name ? g_strcmp0(a->name, b->name) : COMPARE(a->tag, b->tag);
}

/* A range in which a tag repeats is left out. */
static GArray *find_ranges(const GPtrArray *tagged)
{
    TileCandidate **all = (TileCandidate **)tagged->pdata;
    GArray *ranges = g_array_new(FALSE, FALSE, sizeof(TagRange));
    for (guint first = 0, end = 0; first < tagged->len; first = end) {
        gboolean repeats = FALSE;
        for (end = first + 1;
             end < tagged->len && all[end]->handle->name == all[first]->handle->name &&
             all[end]->handle->tag - all[end - 1]->handle->tag < MATRIX_GAP;
             end++)
            repeats |= all[end]->handle->tag == all[end - 1]->handle->tag;
        if (!repeats && end - first >= FEWEST_COLUMNS)
            g_array_append_vals(
                ranges, &(TagRange){all + first, end - first, all[first]->handle->tag, 0}, 1);
    }
    return ranges;
}

static void place_tiles(const TagRange *range, uint32_t kind)
{
    for (size_t i = 0; i < range->count; i++) {
        Handle *handle = range->tiles[i]->handle;
        int64_t index = handle->tag - range->base;
        handle->coordinates[0] = (int32_t)(index / range->rows);
        handle->coordinates[1] = (int32_t)(index % range->rows);
        handle->dimensions = 2;
        handle->origin = GRID_TAGS;
        range->tiles[i]->kind = kind;
    }
}

void tag_grids_find(GArray *candidates)
{
    g_autoptr(GPtrArray) tagged = g_ptr_array_new();
    for (guint i = 0; i < candidates->len; i++) {
        TileCandidate *candidate = &g_array_index(candidates, TileCandidate, i);
        if (candidate->handle->dimensions == 0 && candidate->handle->tag >= 0)
            g_ptr_array_add(tagged, candidate);
    }
    g_ptr_array_sort(tagged, by_name_and_tag);
    g_autoptr(GArray) ranges = find_ranges(tagged);
    int64_t known_rows = 0;
    for (guint i = 0; i < ranges->len; i++) {
        TagRange *range = &g_array_index(ranges, TagRange, i);
        if (is_unbroken(range))
            find_rows_by_owners(range);
        else
            find_rows_by_gaps(range);
        known_rows = known_rows ? known_rows : range->rows;
    }
    for (guint i = 0; i < ranges->len && known_rows > 0; i++) {
        TagRange *range = &g_array_index(ranges, TagRange, i);
        if (range->rows == 0 && fits_beside(range, known_rows))
            range->rows = known_rows;
        if (range->rows > 0)
            place_tiles(range, i + 1);
    }
}
