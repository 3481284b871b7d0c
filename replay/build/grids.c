#include "replay/build/grids.h"

#include <math.h>
#include <stddef.h>
#include <stdlib.h>

#define MOST_SPILLS 256

/* `taken` has, by each name, the highest number that has been tried after it. */
const char *grids_unique_name(GHashTable *taken, const char *name)
{
    const char *unique = name = text_intern(name);
    while (map_get(taken, GPOINTER_TO_SIZE(unique)) != NONE) {
        uint32_t number = map_get(taken, GPOINTER_TO_SIZE(name)) + 1;
        map_set(taken, GPOINTER_TO_SIZE(name), number);
        unique = text_intern_printf("%s#%u", name, number);
    }
    map_set(taken, GPOINTER_TO_SIZE(unique), 1);
    return unique;
}

static int by_value(const void *a, const void *b)
{
    return COMPARE(*(const int32_t *)a, *(const int32_t *)b);
}

/* Offsets in elements become plain indices. */
static uint32_t lay_out_axis(Tile *tiles, uint32_t count, size_t value_field, size_t place_field,
                             gboolean offsets)
{
    g_autofree int32_t *values = g_new(int32_t, count);
    for (uint32_t i = 0; i < count; i++)
        values[i] = G_STRUCT_MEMBER(int32_t, &tiles[i], value_field);
    qsort(values, count, sizeof *values, by_value);
    uint32_t distinct = 1;
    for (uint32_t i = 1; i < count; i++)
        if (values[i] != values[distinct - 1])
            values[distinct++] = values[i];
    int64_t span = (int64_t)values[distinct - 1] - values[0] + 1;
    gboolean packed = offsets || !grid_keeps_gaps(span, distinct);
    for (uint32_t i = 0; i < count; i++) {
        int32_t *value = G_STRUCT_MEMBER_P(&tiles[i], value_field);
        int64_t place =
            packed ? (int32_t *)bsearch(value, values, distinct, sizeof *values, by_value) - values
                   : (int64_t)*value - values[0];
        G_STRUCT_MEMBER(uint32_t, &tiles[i], place_field) = (uint32_t)place;
        if (offsets)
            *value = (int32_t)place;
    }
    return packed ? distinct : (uint32_t)span;
}

static void fill_rows(Run *run, Matrix *matrix, uint32_t columns)
{
    matrix->columns = MIN(columns, matrix->n_tiles);
    matrix->rows = (matrix->n_tiles + columns - 1) / columns;
    for (uint32_t i = 0; i < matrix->n_tiles; i++) {
        Tile *tile = &run->tiles[matrix->first_tile + i];
        tile->matrix = matrix - run->matrices;
        tile->x = (int32_t)(tile->column = i % columns);
        tile->y = (int32_t)(tile->row = i / columns);
    }
}

void grids_lay_out(Run *run, Matrix *matrix, gboolean placed)
{
    if (!placed) {
        fill_rows(run, matrix, (uint32_t)ceil(sqrt(matrix->n_tiles)));
        return;
    }
    Tile *tiles = &run->tiles[matrix->first_tile];
    gboolean offsets = matrix->origin == GRID_PARTITION;
    matrix->columns =
        lay_out_axis(tiles, matrix->n_tiles, offsetof(Tile, x), offsetof(Tile, column), offsets);
    matrix->rows =
        lay_out_axis(tiles, matrix->n_tiles, offsetof(Tile, y), offsetof(Tile, row), offsets);
}

/* Tiles that do not fit on the grid start further matrices. */
static gboolean regrid(Run *run, uint32_t index, const GridChoice *grid, GHashTable *taken,
                       GError **error)
{
    Matrix whole = run->matrices[index];
    uint64_t places = (uint64_t)grid->columns * grid->rows,
             parts = (whole.n_tiles + places - 1) / places;
    if (parts > MOST_SPILLS)
        return misuse(
            error,
            "--grid %ux%u would cut the %u tiles of %s into over %d matrices; give a larger grid",
            grid->columns, grid->rows, whole.n_tiles, whole.name, MOST_SPILLS);
    run->matrices = g_renew(Matrix, run->matrices, run->n_matrices + parts);
    for (uint32_t part = 0; part < parts; part++) {
        Matrix next = {.name = part ? grids_unique_name(taken, whole.name) : whole.name,
                       .origin = GRID_FLAG};
        next.first_tile = whole.first_tile + part * places;
        next.n_tiles = MIN(places, whole.n_tiles - part * places);
        Matrix *matrix = &run->matrices[part ? run->n_matrices++ : index];
        *matrix = next;
        fill_rows(run, matrix, grid->columns);
    }
    return TRUE;
}

static gboolean no_such_matrix(const Run *run, const char *flag, const char *name, GError **error)
{
    g_autofree char *names = run_matrix_names(run);
    return misuse(error, "%s: there is no matrix %s; the run has %s", flag, name, names);
}

static gboolean apply_grid(Run *run, const GridChoice *grid, GError **error)
{
    g_autoptr(GHashTable) taken = map_new();
    for (uint32_t i = 0; i < run->n_matrices; i++)
        grids_unique_name(taken, run->matrices[i].name);
    if (grid->matrix) {
        uint32_t index = run_find_matrix(run, grid->matrix);
        return index == NONE ? no_such_matrix(run, "--grid", grid->matrix, error)
                             : regrid(run, index, grid, taken, error);
    }
    gboolean applied = run->n_tiles == 0;
    for (uint32_t i = 0, count = run->n_matrices; i < count; i++) {
        if (run->matrices[i].origin == GRID_COORDINATES || run->matrices[i].origin == GRID_FLAG)
            continue;
        if (!regrid(run, i, grid, taken, error))
            return FALSE;
        applied = TRUE;
    }
    return applied || misuse(error,
                             "--grid: every matrix has coordinates of its own; to override them, "
                             "name it, as in --grid %s=%ux%u",
                             run->matrices[0].name, grid->columns, grid->rows);
}

gboolean grids_correct(Run *run, const RunOptions *options, GError **error)
{
    for (guint i = 0; options->grids && i < options->grids->len; i++)
        if (!apply_grid(run, &g_array_index(options->grids, GridChoice, i), error))
            return FALSE;
    for (guint i = 0; options->renamings && i < options->renamings->len; i++) {
        const Renaming *renaming = &g_array_index(options->renamings, Renaming, i);
        uint32_t index = run_find_matrix(run, renaming->from),
                 holder = run_find_matrix_exactly(run, renaming->to);
        if (index == NONE)
            return no_such_matrix(run, "--rename", renaming->from, error);
        if (holder != NONE && holder != index)
            return misuse(error, "--rename: the run already has a matrix %s; choose another name",
                          renaming->to);
        run->matrices[index].name = renaming->to;
    }
    return TRUE;
}

void grids_explain(const Run *run, Trace *trace, uint32_t explained)
{
    for (GridOrigin origin = GRID_PARTITION; origin <= GRID_ORDER; origin++) {
        g_autoptr(GString) names = g_string_new(NULL);
        unsigned count = 0;
        for (uint32_t i = 0; i < run->n_matrices; i++)
            if (i != explained && run->matrices[i].origin == origin && count++ < 6)
                g_string_append_printf(names, "%s%s", count > 1 ? ", " : "", run->matrices[i].name);
        if (count > 0)
            trace_note(trace,
                       "the grid of %s%s was inferred from the %s, as the trace has no "
                       "coordinates; --grid corrects it, and --transpose turns its picture",
                       names->str, count > 6 ? " and more" : "", grid_origin_name(origin));
    }
}
