#include "replay/build/matrices.h"

#include "base/sort.h"
#include "replay/build/grids.h"
#include "replay/build/overlaps.h"

/* Past this count, the lone tiles that have no place go into one block. */
#define MOST_LONE_TILES 4

/* Among this many times as many handles with no name or place, as in a sparse solver, the parts of
 * one that happens to be partitioned are no matrix of their own. */
#define OUTNUMBERED 16

/* A matrix in the making. */
typedef struct {
    const TileCandidate *first; /* as registered */
    uint32_t count;
    uint32_t family; /* shared by the slices of one array */
    gboolean sliced, loose;
    gboolean guessed; /* only its order sets it apart from others of its shape */
    uint32_t final;
} TileGroup;

#define GROUP(groups, i) (&g_array_index(groups, TileGroup, i))

static int by_family(const TileCandidate *a, const TileCandidate *b)
{
    if (a->handle->name != b->handle->name)
        return g_strcmp0(a->handle->name, b->handle->name);
    if (a->kind != b->kind)
        return COMPARE(a->kind, b->kind);
    return a->root != b->root ? COMPARE(a->root, b->root)
                              : COMPARE(a->handle->dimensions, b->handle->dimensions);
}

static int by_slice(gconstpointer left, gconstpointer right)
{
    const TileCandidate *a = *(TileCandidate *const *)left, *b = *(TileCandidate *const *)right;
    int order = by_family(a, b);
    for (int i = 2; i < MAX_DIMENSIONS && order == 0; i++)
        order = COMPARE(a->handle->coordinates[i], b->handle->coordinates[i]);
    return order;
}

static void add_groups(GArray *groups, TileCandidate **candidates, size_t count, TileGroup model)
{
    model.loose = candidates[0]->handle->dimensions == 0;
    uint32_t first = groups->len, layers = model.loose ? 1 : overlaps_split(candidates, count);
    model.guessed = layers > 1;
    for (uint32_t i = 0; i < layers; i++)
        g_array_append_val(groups, model);
    for (size_t i = 0; i < count; i++) {
        candidates[i]->matrix = model.loose ? first : first + candidates[i]->matrix;
        TileGroup *group = GROUP(groups, candidates[i]->matrix);
        group->first = group->count++ ? group->first : candidates[i];
    }
}

static GArray *find_groups(GArray *candidates)
{
    g_autoptr(GPtrArray) sorted = sort_addresses(candidates, by_slice);
    TileCandidate **all = (TileCandidate **)sorted->pdata;
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(TileGroup));
    for (guint first = 0, end = 0, family = 0; first < sorted->len; first = end) {
        while (end < sorted->len && by_slice(&all[first], &all[end]) == 0)
            end++;
        gboolean continues = first > 0 && by_family(all[first - 1], all[first]) == 0;
        family += !continues;
        gboolean sliced = continues || (end < sorted->len && by_family(all[first], all[end]) == 0);
        add_groups(groups, all + first, end - first,
                   (TileGroup){.family = family, .sliced = sliced});
    }
    return groups;
}

static int by_registration(gconstpointer a, gconstpointer b)
{
    return COMPARE((*(TileGroup *const *)a)->first->number,
                   (*(TileGroup *const *)b)->first->number);
}

static int by_size(gconstpointer a, gconstpointer b)
{
    int order = COMPARE((*(TileGroup *const *)b)->count, (*(TileGroup *const *)a)->count);
    return order ? order : by_registration(a, b);
}

/* The run has `lone` groups of one tile with no place, and `anonymous` tiles with no name either.
 */
static gboolean stands_alone(const TileGroup *group, unsigned lone, unsigned anonymous)
{
    const Handle *handle = group->first->handle;
    if (group->loose)
        return group->first->kind_name ||
               (handle->name &&
                (group->count > 1 || lone <= MOST_LONE_TILES || handle->origin == GRID_ORDER));
    return handle->name || handle->origin != GRID_PARTITION ||
           group->count >= anonymous / OUTNUMBERED;
}

/* The groups that become matrices of their own, in registration order. `surplus` is how many more
 * would have, but for `limit`. */
static GPtrArray *choose_groups(GArray *groups, unsigned limit, unsigned *surplus)
{
    unsigned lone = 0, anonymous = 0;
    for (guint i = 0; i < groups->len; i++) {
        const TileGroup *group = GROUP(groups, i);
        lone += group->loose && group->count == 1;
        anonymous += group->loose && !group->first->handle->name ? group->count : 0;
    }
    GPtrArray *chosen = g_ptr_array_new();
    for (guint i = 0; i < groups->len; i++) {
        TileGroup *group = GROUP(groups, i);
        group->final = NONE;
        if (group->count > 0 && stands_alone(group, lone, anonymous))
            g_ptr_array_add(chosen, group);
    }
    g_ptr_array_sort(chosen, by_size);
    /* A block of the rest would take the place of one. */
    *surplus = chosen->len > limit + 1 ? chosen->len - limit : 0;
    g_ptr_array_set_size(chosen, (int)(chosen->len - *surplus));
    g_ptr_array_sort(chosen, by_registration);
    return chosen;
}

static char *name_of(const TileGroup *group, GHashTable *unnamed)
{
    const Handle *handle = group->first->handle;
    GString *name = g_string_new(handle->name ? handle->name : group->first->kind_name);
    if (name->len == 0) {
        uint64_t key = group->sliced ? group->family : (uint64_t)(group->first->number + 1) << 32;
        if (map_get(unnamed, key) == NONE)
            map_set(unnamed, key, g_hash_table_size(unnamed) + 1);
        g_string_printf(name, "M%u", map_get(unnamed, key));
    }
    for (unsigned i = 2; group->sliced && i < handle->dimensions; i++)
        g_string_append_printf(name, "%c%d%s", i == 2 ? '[' : ',', handle->coordinates[i],
                               i + 1 == handle->dimensions ? "]" : "");
    return g_string_free(name, FALSE);
}

/* Returns how many matrices the limit put into the last. */
static unsigned make_matrices(Run *run, Trace *trace, const RunOptions *options, GArray *groups,
                              uint32_t n_candidates)
{
    unsigned surplus = 0;
    g_autoptr(GPtrArray) chosen =
        choose_groups(groups, options->for_log ? LIMIT_LOG_MATRICES - 2 : LIMIT_MATRICES, &surplus);
    g_autoptr(GHashTable) taken = map_new();
    g_autoptr(GHashTable) unnamed = map_new();
    run->matrices = g_new0(Matrix, chosen->len + 1);
    for (guint i = 0; i < chosen->len; i++) {
        TileGroup *group = chosen->pdata[i];
        g_autofree char *name = name_of(group, unnamed);
        group->final = i;
        run->matrices[i] =
            (Matrix){.name = grids_unique_name(taken, name),
                     .first_tile = run->n_tiles,
                     .n_tiles = group->count,
                     .origin = group->loose ? GRID_ORDER : group->first->handle->origin,
                     .transposed = !group->loose && group->first->handle->transposed};
        run->n_matrices++;
        run->n_tiles += group->count;
        if (group->first->kind_name)
            trace_note(trace, "data with no name or coordinates is grouped by its place among the "
                              "kernels' operands and by when it was registered, and is named after "
                              "a kernel that uses it; "
                              "starpu_data_set_name removes the guess");
        if (group->guessed && !group->first->handle->name)
            trace_note(trace,
                       "unnamed matrices with the same coordinates were told apart by the order of "
                       "their registration and use; starpu_data_set_name removes the guess");
    }
    if (run->n_tiles < n_candidates) {
        run->matrices[run->n_matrices] =
            (Matrix){.name = grids_unique_name(taken, chosen->len ? "other data" : "data"),
                     .first_tile = run->n_tiles,
                     .n_tiles = n_candidates - run->n_tiles,
                     .origin = GRID_ORDER};
        run->n_matrices++;
        run->n_tiles = n_candidates;
    }
    return surplus;
}

static void note_surplus(const Run *run, Trace *trace, const RunOptions *options, unsigned surplus)
{
    uint32_t kept = run->n_matrices - 1;
    if (options->for_log)
        trace_warn(
            trace,
            "a log names up to %s matrices, so the smallest %s lose their names, and become %s",
            format_count(LIMIT_LOG_MATRICES).text, format_count(surplus).text,
            run->matrices[kept].name);
    else
        trace_note(
            trace,
            "the run has %s matrices, and the limit is %u: the largest are kept apart, and the "
            "other %s are one block, %s; `tilereel export` keeps all their names",
            format_count(kept + surplus).text, kept, format_count(surplus).text,
            run->matrices[kept].name);
}

gboolean matrices_recover(Run *run, Trace *trace, const RunOptions *options, uint32_t *tile_of,
                          GError **error)
{
    g_autoptr(GArray) candidates = candidates_find(run, trace, tile_of);
    g_autoptr(GArray) groups = find_groups(candidates);
    unsigned surplus = make_matrices(run, trace, options, groups, candidates->len);
    if (surplus > 0)
        note_surplus(run, trace, options, surplus);
    uint32_t block = surplus > 0 ? run->n_matrices - 1 : NONE;

    run->tiles = g_new0(Tile, run->n_tiles + 1);
    g_autofree uint32_t *filled = g_new0(uint32_t, run->n_matrices + 1);
    g_autofree uint8_t *placed = g_new0(uint8_t, run->n_matrices + 1);
    g_autofree uint32_t *tile_of_candidate = g_new(uint32_t, candidates->len + 1);
    for (guint i = 0; i < candidates->len; i++) {
        const TileCandidate *candidate = &g_array_index(candidates, TileCandidate, i);
        const TileGroup *group = GROUP(groups, candidate->matrix);
        uint32_t matrix = group->final != NONE ? group->final : run->n_matrices - 1;
        const Handle *handle = candidate->handle;
        placed[matrix] = group->final != NONE && !group->loose;
        tile_of_candidate[i] = run->matrices[matrix].first_tile + filled[matrix]++;
        run->tiles[tile_of_candidate[i]] = (Tile){.bytes = handle->bytes,
                                                  .matrix = matrix,
                                                  .x = handle->coordinates[0],
                                                  .y = handle->coordinates[1],
                                                  .owner = handle->owner};
    }
    for (guint i = 0; i < trace->handles->len; i++)
        tile_of[i] = tile_of[i] == NONE ? NONE : tile_of_candidate[tile_of[i]];
    for (uint32_t i = 0; i < run->n_matrices; i++)
        grids_lay_out(run, &run->matrices[i], placed[i]);
    if (!grids_correct(run, options, error))
        return FALSE;
    grids_explain(run, trace, block);
    return TRUE;
}
