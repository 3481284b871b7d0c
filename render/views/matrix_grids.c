#include "render/views/matrix_grids.h"

#include "render/views/grid_numbers.h"
#include "replay/analyses/comparison.h"

/* Pieces with no grid show their sizes if the largest is this many times the smallest. */
#define WIDELY_DIFFERENT 2
#define MOST_SHRINK 11

static gboolean has_no_grid(const Matrix *matrix)
{
    return matrix->origin == GRID_ORDER && matrix->n_tiles > 1;
}

static void add_matrix(MatrixGrids *matrices, GPtrArray *notes, const RenderContext *context,
                       unsigned run, uint32_t index)
{
    const Matrix *matrix = &context->set->runs[run]->matrices[index];
    MatrixGrid shown = {.name = matrix->name,
                        .numbered = matrix->origin != GRID_ORDER && matrix->n_tiles > 1};
    for (unsigned r = 0; r < LIMIT_RUNS; r++)
        shown.matrix[r] = r == run ? index : NONE;
    if (has_no_grid(matrix)) {
        g_autofree char *starred = g_strconcat(matrix->name, "*", NULL);
        shown.name = text_intern(starred);
        text_list_add(notes, "%sno grid is known: tiles in registration order",
                      context->set->runs[run]->n_matrices > 1 ? "* " : "");
    }
    g_array_append_val(matrices->all, shown);
}

static void match_matrices(MatrixGrids *matrices, GPtrArray *notes, const RenderContext *context)
{
    const RunSet *set = context->set;
    for (unsigned r = 0; r < set->n_runs; r++) {
        const Run *run = set->runs[r];
        g_autofree gboolean *taken = g_new0(gboolean, run->n_matrices + 1);
        for (guint s = 0; s < matrices->all->len; s++) {
            MatrixGrid *shown = MATRIX_GRID(matrices, s);
            unsigned first = 0;
            while (shown->matrix[first] == NONE)
                first++;
            uint32_t match = comparison_matrix(set->runs[first], shown->matrix[first], run);
            if (match == NONE && set->is_difference) /* which pairs tiles, whatever the shapes */
                match = run_find_matrix_exactly(run, shown->name);
            if (match != NONE && !taken[match] &&
                matrix_is_picked(set->picked[r], &run->matrices[match])) {
                shown->matrix[r] = match;
                taken[match] = TRUE;
            }
        }
        for (uint32_t i = 0; i < run->n_matrices; i++)
            if (!taken[i] && matrix_is_picked(set->picked[r], &run->matrices[i]))
                add_matrix(matrices, notes, context, r, i);
    }
}

static const Matrix *matrix_of(const MatrixGrids *matrices, const MatrixGrid *shown, unsigned run)
{
    return shown->matrix[run] == NONE
               ? NULL
               : &matrices->context->set->runs[run]->matrices[shown->matrix[run]];
}

typedef struct {
    Time free_from[LIMIT_RUNS];
    MatrixGrid *holder[LIMIT_RUNS];
} SlotUse;

static void assign_slots(MatrixGrids *matrices, SlotSharing sharing)
{
    const RunSet *set = matrices->context->set;
    g_autoptr(GArray) uses = g_array_new(FALSE, TRUE, sizeof(SlotUse));
    for (guint s = 0; s < matrices->all->len; s++) {
        MatrixGrid *shown = MATRIX_GRID(matrices, s);
        for (gboolean clash = TRUE; clash && shown->slot < (int)uses->len; shown->slot += clash) {
            clash = sharing == SHARE_NEVER;
            for (unsigned r = 0; r < set->n_runs && !clash; r++)
                clash = matrix_of(matrices, shown, r) &&
                        matrix_of(matrices, shown, r)->born <
                            g_array_index(uses, SlotUse, shown->slot).free_from[r];
        }
        g_array_set_size(uses, MAX((int)uses->len, shown->slot + 1));
        g_array_set_size(matrices->slots, uses->len);
        for (unsigned r = 0; r < set->n_runs; r++) {
            const Matrix *matrix = matrix_of(matrices, shown, r);
            SlotUse *use = &g_array_index(uses, SlotUse, shown->slot);
            if (!matrix)
                continue;
            shown->turn[r] = (Interval){use->holder[r] ? matrix->born : LONG_AGO, NEVER};
            if (use->holder[r])
                use->holder[r]->turn[r].end = matrix->born;
            use->holder[r] = shown;
            use->free_from[r] =
                sharing == SHARE_IN_TURNS ? MAX(matrix->died, matrix->born + 1) : NEVER;
        }
        Slot *slot = &g_array_index(matrices->slots, Slot, shown->slot);
        slot->tiles = size_union(slot->tiles, shown->shape.size);
        if (shown->numbered)
            slot->numbers = size_union(
                slot->numbers, grid_numbers_margin(matrices->context->theme, &shown->shape));
    }
}

static void find_shapes(MatrixGrids *matrices, GPtrArray *notes, double aspect)
{
    Size beside = {0, 0};
    unsigned thin = 0;
    for (guint s = 0; s < matrices->all->len; s++) {
        MatrixGrid *shown = MATRIX_GRID(matrices, s);
        shown->shape = grid_shape_of(matrices->context, shown->matrix);
        if (grid_shape_is_thin(&shown->shape))
            thin++;
        else
            beside = size_union(beside, shown->shape.size);
    }
    for (guint s = 0; s < matrices->all->len; s++) {
        GridShape *shape = &MATRIX_GRID(matrices, s)->shape;
        grid_shape_wrap(shape, thin > 1 ? 1 : aspect, beside);
        if (shape->wrapping != WRAP_NONE && thin > 1)
            text_list_add(notes, "long matrices are wrapped in bands");
        else if (shape->wrapping != WRAP_NONE)
            text_list_add(notes, "wrapped in bands of %d %s", shape->band_length,
                          shape->wrapping == WRAP_TALL ? "rows" : "columns");
    }
}

typedef void TileVisitor(MatrixGrids *matrices, const MatrixGrid *shown, unsigned run,
                         uint32_t tile, void *data);

/* Calls `visit` with each tile that is shown, of each run. */
static void visit_tiles(MatrixGrids *matrices, TileVisitor *visit, void *data)
{
    const RunSet *set = matrices->context->set;
    for (guint s = 0; s < matrices->all->len; s++) {
        for (unsigned r = 0; r < set->n_runs; r++) {
            const Matrix *matrix = matrix_of(matrices, MATRIX_GRID(matrices, s), r);
            for (uint32_t i = 0; matrix && i < matrix->n_tiles; i++)
                if (tile_is_picked(set->picked[r], matrix->first_tile + i))
                    visit(matrices, MATRIX_GRID(matrices, s), r, matrix->first_tile + i, data);
        }
    }
}

static void measure_tile(MatrixGrids *matrices, const MatrixGrid *shown, unsigned run,
                         uint32_t index, void *data)
{
    (void)data;
    const Tile *tile = &matrices->context->set->runs[run]->tiles[index];
    Rect place = grid_shape_place(&shown->shape, tile);
    ColumnSpan *row =
        (ColumnSpan *)&g_array_index(matrices->slots, Slot, shown->slot).rows[place.y];
    *row = (ColumnSpan){row->end ? MIN(row->first, place.x) : place.x, MAX(row->end, place.x + 1)};

    matrices->tile_bytes =
        matrices->tile_bytes == UINT64_MAX || matrices->tile_bytes == tile->bytes ? tile->bytes : 0;
    if (has_no_grid(matrix_of(matrices, shown, run))) {
        matrices->least_bytes = MIN(matrices->least_bytes, tile->bytes);
        matrices->most_bytes = MAX(matrices->most_bytes, tile->bytes);
    }
}

MatrixGrids *matrix_grids_new(const RenderContext *context, GPtrArray *notes, SlotSharing sharing,
                              double aspect)
{
    MatrixGrids *matrices = g_new0(MatrixGrids, 1);
    matrices->context = context;
    matrices->all = g_array_new(FALSE, FALSE, sizeof(MatrixGrid));
    matrices->slots = g_array_new(FALSE, TRUE, sizeof(Slot));
    match_matrices(matrices, notes, context);
    find_shapes(matrices, notes, aspect);
    assign_slots(matrices, sharing);

    for (guint i = 0; i < matrices->slots->len; i++) {
        Slot *slot = &g_array_index(matrices->slots, Slot, i);
        slot->rows = g_new0(ColumnSpan, slot->tiles.height);
    }
    matrices->tile_bytes = matrices->least_bytes = UINT64_MAX;
    visit_tiles(matrices, measure_tile, NULL);
    if (matrices->most_bytes / WIDELY_DIFFERENT <= matrices->least_bytes)
        matrices->least_bytes = matrices->most_bytes = 0;
    return matrices;
}

void matrix_grids_free(MatrixGrids *matrices)
{
    for (unsigned r = 0; r < LIMIT_RUNS; r++) {
        g_free(matrices->cell_of[r]);
        g_free(matrices->population[r]);
    }
    for (guint s = 0; s < matrices->all->len; s++)
        grid_shape_clear(&MATRIX_GRID(matrices, s)->shape);
    for (guint i = 0; i < matrices->slots->len; i++)
        g_free((ColumnSpan *)g_array_index(matrices->slots, Slot, i).rows);
    g_free(matrices->shrink);
    g_array_unref(matrices->all);
    g_array_unref(matrices->slots);
    g_free(matrices);
}

static void place_tile(MatrixGrids *matrices, const MatrixGrid *shown, unsigned run, uint32_t index,
                       void *data)
{
    int merge = ((const Scale *)data)->merge;
    const Tile *tile = &matrices->context->set->runs[run]->tiles[index];
    Rect place = grid_shape_place(&shown->shape, tile);
    uint32_t cell = shown->first_cell + place.y / merge * shown->cells.width + place.x / merge;
    matrices->cell_of[run][index] = cell;
    matrices->population[run][cell]++;
    if (matrices->shrink && has_no_grid(matrix_of(matrices, shown, run))) {
        /* Its area goes with its bytes. */
        double side = sqrt((double)tile->bytes / (double)matrices->most_bytes);
        matrices->shrink[cell] = (uint8_t)MIN(lround(SHRINK_STEPS * (1 - side)), MOST_SHRINK);
    }
}

void matrix_grids_divide(MatrixGrids *matrices, Scale scale)
{
    const RunSet *set = matrices->context->set;
    matrices->n_cells = 0;
    for (guint s = 0; s < matrices->all->len; s++) {
        MatrixGrid *shown = MATRIX_GRID(matrices, s);
        shown->cells = scale_cells(scale, shown->shape.size);
        shown->first_cell = matrices->n_cells;
        matrices->n_cells += shown->cells.width * shown->cells.height;
    }
    for (unsigned r = 0; r < set->n_runs; r++) {
        uint32_t n_tiles = set->runs[r]->n_tiles;
        g_free(matrices->population[r]);
        matrices->population[r] = g_new0(uint32_t, matrices->n_cells + 1);
        matrices->cell_of[r] = g_renew(uint32_t, matrices->cell_of[r], n_tiles + 1);
        for (uint32_t i = 0; i < n_tiles; i++)
            matrices->cell_of[r][i] = NONE;
    }
    g_clear_pointer(&matrices->shrink, g_free);
    if (matrices->most_bytes > 0 && scale.pitch >= theme_marked_pitch(matrices->context->theme))
        matrices->shrink = g_new0(uint8_t, matrices->n_cells);
    visit_tiles(matrices, place_tile, &scale);
}

Rect matrix_grid_cell(const MatrixGrid *grid, Rect slot, Scale scale, uint32_t cell)
{
    int place = (int)(cell - grid->first_cell);
    return scene_cell(slot.x, slot.y, scale, place % grid->cells.width, place / grid->cells.width);
}

const char *matrix_grids_explain(const MatrixGrids *matrices, Scale scale)
{
    if (scale.merge > 1)
        return text_intern_printf("Each dot is %d×%d tiles of a matrix", scale.merge, scale.merge);
    if (matrices->most_bytes > 0)
        return "Each square is a piece of data";
    gboolean sized = matrices->tile_bytes > 0, one = matrices->all->len == 1;
    ShortText size =
        sized ? short_text("one %s", format_bytes(matrices->tile_bytes).text) : short_text("a");
    return text_intern_printf("Each square is %s tile of %s%s", size.text,
                              one ? "matrix " : "a matrix",
                              one ? MATRIX_GRID(matrices, 0)->name : "");
}
