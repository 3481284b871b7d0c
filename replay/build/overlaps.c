/* Each way of splitting below numbers the candidates' `matrix` from 0 and returns the count, or 0
 * if it does not fit. The surest evidence is used first: MPI tags, the tiles' shapes, then the
 * pauses between their registrations, and last their order. */
#include "replay/build/overlaps.h"

#include <string.h>

/* With more shapes than this at the first place, the tiling is taken to be irregular. */
#define MOST_SHAPES 16

typedef uint32_t (*Split)(TileCandidate **candidates, size_t count);

static uint64_t place_of(const TileCandidate *candidate)
{
    return map_key(candidate->handle->coordinates[0], candidate->handle->coordinates[1]);
}

/* The nth tile at a place is of the nth matrix. The count is the least that any split can give. */
static uint32_t split_by_occurrence(TileCandidate **candidates, size_t count)
{
    g_autoptr(GHashTable) seen = map_new();
    uint32_t matrices = 0;
    for (size_t i = 0; i < count; i++) {
        candidates[i]->matrix = map_get(seen, place_of(candidates[i])) + 1;
        map_set(seen, place_of(candidates[i]), candidates[i]->matrix);
        matrices = MAX(matrices, candidates[i]->matrix + 1);
    }
    return matrices;
}

/* Whether `b` comes before `a` both row by row and column by column. */
static gboolean steps_back(const TileCandidate *a, const TileCandidate *b)
{
    const int32_t *from = a->handle->coordinates, *to = b->handle->coordinates;
    return to[0] <= from[0] && to[1] <= from[1];
}

/* One matrix after another: the next starts where a place repeats, or also where the coordinates
 * start again. */
static uint32_t split_in_sequence(TileCandidate **candidates, size_t count, gboolean at_restarts)
{
    g_autoptr(GHashTable) seen = map_new();
    uint32_t matrix = 0;
    for (size_t i = 0; i < count; i++) {
        matrix += map_get(seen, place_of(candidates[i])) == matrix ||
                  (at_restarts && i > 0 && steps_back(candidates[i - 1], candidates[i]));
        candidates[i]->matrix = matrix;
        map_set(seen, place_of(candidates[i]), matrix);
    }
    return matrix + 1;
}

/* For tiles registered when first used: a kernel takes each matrix in its own place. */
static uint32_t split_by_role(TileCandidate **candidates, size_t count)
{
    g_autoptr(GHashTable) seen = map_new();
    uint32_t matrices = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t role = candidates[i]->role, taken = map_get(seen, place_of(candidates[i])) + 1;
        if (role > 30 || taken & (1U << role))
            return 0;
        map_set(seen, place_of(candidates[i]), (taken | 1U << role) - 1);
        candidates[i]->matrix = role;
        matrices = MAX(matrices, role + 1);
    }
    return matrices;
}

/* For one sequence of registrations, from a set that has `expected` matrices. */
static uint32_t split_sequence(TileCandidate **candidates, size_t count, uint32_t expected)
{
    uint32_t matrices = split_in_sequence(candidates, count, TRUE);
    if (matrices > expected)
        matrices = split_in_sequence(candidates, count, FALSE);
    if (matrices > expected)
        matrices = split_by_role(candidates, count);
    return matrices > 0 && matrices <= expected ? matrices : split_by_occurrence(candidates, count);
}

/* The lowest tag in each matrix, or -1. */
static int64_t *lowest_tags(TileCandidate *const *candidates, size_t count, uint32_t matrices)
{
    int64_t *tags = memset(g_new(int64_t, matrices), 0xff, matrices * sizeof(int64_t));
    for (size_t i = 0; i < count; i++) {
        int64_t tag = candidates[i]->handle->tag, *lowest = &tags[candidates[i]->matrix];
        *lowest = tag >= 0 && (*lowest < 0 || tag < *lowest) ? tag : *lowest;
    }
    return tags;
}

/* A rank that has no tile of some matrix counts the others differently from one that has them all,
 * whose lowest tags are `model`. Its matrices keep their order, and go where the tags are nearest.
 */
static void align(TileCandidate **candidates, size_t count, uint32_t own, const int64_t *model,
                  uint32_t all)
{
    g_autofree int64_t *tags = lowest_tags(candidates, count, own);
    g_autofree uint32_t *aligned = g_new0(uint32_t, own);
    for (uint32_t m = 0, next = 0; m < own; next = aligned[m++] + 1) {
        aligned[m] = next;
        for (uint32_t other = next + 1; other <= all - (own - m) && tags[m] >= 0; other++)
            if (model[other] >= 0 &&
                (model[aligned[m]] < 0 ||
                 ABS(tags[m] - model[other]) < ABS(tags[m] - model[aligned[m]])))
                aligned[m] = other;
    }
    for (size_t i = 0; i < count; i++)
        candidates[i]->matrix = aligned[candidates[i]->matrix];
}

typedef struct {
    size_t first, count;
    uint32_t matrices;
} Sequence;

static uint32_t split_by_order(TileCandidate **candidates, size_t count)
{
    uint32_t expected = split_by_occurrence(candidates, count);
    g_autoptr(GArray) sequences = g_array_new(FALSE, FALSE, sizeof(Sequence));
    Sequence fullest = {0};
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && candidates[end]->sequence == candidates[first]->sequence)
            end++;
        Sequence sequence = {first, end - first,
                             split_sequence(candidates + first, end - first, expected)};
        g_array_append_val(sequences, sequence);
        fullest = sequence.matrices > fullest.matrices ? sequence : fullest;
    }
    g_autofree int64_t *model =
        lowest_tags(candidates + fullest.first, fullest.count, fullest.matrices);
    for (guint i = 0; i < sequences->len; i++) {
        Sequence sequence = g_array_index(sequences, Sequence, i);
        if (sequence.matrices < fullest.matrices)
            align(candidates + sequence.first, sequence.count, sequence.matrices, model,
                  fullest.matrices);
    }
    return fullest.matrices;
}

static GPtrArray *sorted_copy(TileCandidate **candidates, size_t count, GCompareFunc compare)
{
    GPtrArray *sorted = g_ptr_array_sized_new(count);
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(sorted, candidates[i]);
    g_ptr_array_sort(sorted, compare);
    return sorted;
}

static int by_tag(gconstpointer a, gconstpointer b)
{
    return COMPARE((*(TileCandidate *const *)a)->handle->tag,
                   (*(TileCandidate *const *)b)->handle->tag);
}

/* The next matrix starts wherever the order of the tags goes back in the grid, which is read with
 * coordinate `outer` as the outer loop. */
static uint32_t split_where_tags_go_back(const GPtrArray *by_tags, int outer)
{
    uint32_t matrix = 0;
    uint64_t previous = 0;
    for (guint i = 0; i < by_tags->len; i++) {
        TileCandidate *candidate = by_tags->pdata[i];
        const int32_t *at = candidate->handle->coordinates;
        uint64_t place = map_key(at[outer], at[!outer]);
        matrix += i > 0 && place <= previous;
        candidate->matrix = matrix;
        previous = place;
    }
    return matrix + 1;
}

/* A matrix has a range of tags, which go through it column by column or row by row, whatever the
 * order in which ranks registered its tiles. Tags that give far more matrices than the overlaps
 * call for are numbered in some other way. */
static uint32_t split_by_tags(TileCandidate **candidates, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (candidates[i]->handle->tag < 0)
            return 0;
    g_autoptr(GPtrArray) sorted = sorted_copy(candidates, count, by_tag);
    uint32_t least = split_by_occurrence(candidates, count);
    int outer = split_where_tags_go_back(sorted, 1) < split_where_tags_go_back(sorted, 0);
    uint32_t matrices = split_where_tags_go_back(sorted, outer);
    return 2 * matrices <= 3 * least ? matrices : 0;
}

static int by_phase(gconstpointer a, gconstpointer b)
{
    return COMPARE((*(TileCandidate *const *)a)->handle->phase,
                   (*(TileCandidate *const *)b)->handle->phase);
}

/* Tiles that are registered after a pause, or in one, start another matrix if they overlap. */
static uint32_t split_by_phase(TileCandidate **candidates, size_t count)
{
    g_autoptr(GPtrArray) sorted = sorted_copy(candidates, count, by_phase);
    TileCandidate **all = (TileCandidate **)sorted->pdata;
    g_autoptr(GHashTable) seen = map_new();
    uint32_t matrix = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        gboolean overlaps = FALSE;
        for (; end < count && by_phase(&all[first], &all[end]) == 0; end++)
            overlaps |= map_get(seen, place_of(all[end])) == matrix;
        matrix += overlaps;
        for (size_t i = first; i < end; i++)
            map_set(seen, place_of(all[i]), all[i]->matrix = matrix);
    }
    return matrix + 1;
}

static uint64_t element_size(const Handle *handle)
{
    uint64_t size = handle->bytes;
    for (int i = 0; i < MAX_DIMENSIONS && handle->shape[i]; i++)
        size /= handle->shape[i];
    return size;
}

/* In how many dimensions `tile` is smaller than `full`, or NONE if it is no such tile cut short. */
static uint32_t shortfall(const Handle *tile, const Handle *full)
{
    uint32_t count = 0;
    for (int i = 0; i < MAX_DIMENSIONS; i++) {
        if (tile->shape[i] > full->shape[i] || !tile->shape[i] != !full->shape[i])
            return NONE;
        count += tile->shape[i] < full->shape[i];
    }
    return tile->layout == full->layout && element_size(tile) == element_size(full) ? count : NONE;
}

/* The class that the tile is nearest to, of those that it fits in; on a tie, the larger. */
static uint32_t nearest_shape(const Handle *tile, const Handle *const *shapes, uint32_t n_shapes)
{
    uint32_t best = NONE, least = NONE;
    for (uint32_t i = 0; i < n_shapes; i++) {
        uint32_t found = shortfall(tile, shapes[i]);
        if (found < least ||
            (found == least && found != NONE && shapes[i]->bytes > shapes[best]->bytes)) {
            best = i;
            least = found;
        }
    }
    return best;
}

/* A matrix's first tile has its full shape. Only tiles on its far edges are smaller. */
static uint32_t split_by_shape(TileCandidate **candidates, size_t count)
{
    uint64_t first_place = UINT64_MAX;
    for (size_t i = 0; i < count; i++)
        first_place = MIN(first_place, place_of(candidates[i]));
    const Handle *shapes[MOST_SHAPES];
    uint32_t n_shapes = 0;
    for (size_t i = 0; i < count; i++) {
        const Handle *tile = candidates[i]->handle;
        if (place_of(candidates[i]) != first_place)
            continue;
        uint32_t known = nearest_shape(tile, shapes, n_shapes);
        if (known != NONE && shortfall(tile, shapes[known]) == 0)
            continue;
        if (n_shapes == MOST_SHAPES || tile->shape[0] == 0)
            return 0;
        shapes[n_shapes++] = tile;
    }
    for (size_t i = 0; i < count; i++)
        if ((candidates[i]->matrix = nearest_shape(candidates[i]->handle, shapes, n_shapes)) ==
            NONE)
            return 0;
    return n_shapes;
}

static int by_matrix(gconstpointer a, gconstpointer b)
{
    return COMPARE((*(TileCandidate *const *)a)->matrix, (*(TileCandidate *const *)b)->matrix);
}

/* Applies the first split, and the others to what still overlaps. The list ends with NULL. */
static uint32_t split(TileCandidate **candidates, size_t count, const Split *splits)
{
    uint32_t least = split_by_occurrence(candidates, count);
    if (least == 1 || !*splits)
        return least;
    if (splits[0](candidates, count) <= 1)
        return split(candidates, count, splits + 1);
    g_autoptr(GPtrArray) copy = sorted_copy(candidates, count, by_matrix);
    TileCandidate **sorted = (TileCandidate **)copy->pdata;
    uint32_t total = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && sorted[end]->matrix == sorted[first]->matrix)
            end++;
        uint32_t matrices = split(sorted + first, end - first, splits + 1);
        for (size_t i = first; i < end; i++)
            sorted[i]->matrix += total;
        total += matrices;
    }
    return total;
}

uint32_t overlaps_split(TileCandidate **candidates, size_t count)
{
    /* Tags are lost in a pause, so they may only serve once the tiles from it are set apart. */
    static const Split splits[] = {split_by_tags, split_by_shape, split_by_phase,
                                   split_by_tags, split_by_order, NULL};
    return split(candidates, count, splits);
}
