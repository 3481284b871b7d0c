#include "render/views/matrix_grids.h"

#include "replay/analyses/comparison.h"
#include "replay/model/selection.h"

#define LONGEST_VECTOR 40 /* that is drawn in one line */

static void add_matrix(MatrixGrids *matrices, GPtrArray *notes, const RenderContext *context,
                       unsigned run, uint32_t index)
{
    const Matrix *matrix = &context->set->runs[run]->matrices[index];
    MatrixGrid shown = {.name = matrix->name, .size = {matrix->columns, matrix->rows}};
    for (unsigned r = 0; r < LIMIT_RUNS; r++)
        shown.matrix[r] = r == run ? index : NONE;
    if (selection_turns(context->options->orientation, matrix))
        shown.size = (Size){matrix->rows, matrix->columns};
    int length = MAX(matrix->columns, matrix->rows);
    if (MIN(matrix->columns, matrix->rows) == 1 && length > LONGEST_VECTOR) {
        shown.wrapped = TRUE;
        shown.size.width = 10 * divide_up(ceil(sqrt(length)), 10);
        shown.size.height = divide_up(length, shown.size.width);
        text_list_add(notes, "long vectors are wrapped in rows");
    }
    if (matrix->origin == GRID_ORDER && matrix->n_tiles > 1) {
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
            if (match != NONE && !taken[match]) {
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
        Size *slot = &g_array_index(matrices->slots, Size, shown->slot);
        *slot = (Size){MAX(slot->width, shown->size.width), MAX(slot->height, shown->size.height)};
    }
}

MatrixGrids *matrix_grids_new(const RenderContext *context, GPtrArray *notes, SlotSharing sharing)
{
    MatrixGrids *matrices = g_new0(MatrixGrids, 1);
    matrices->context = context;
    matrices->all = g_array_new(FALSE, FALSE, sizeof(MatrixGrid));
    matrices->slots = g_array_new(FALSE, TRUE, sizeof(Size));
    match_matrices(matrices, notes, context);
    assign_slots(matrices, sharing);
    return matrices;
}

void matrix_grids_free(MatrixGrids *matrices)
{
    for (unsigned r = 0; r < LIMIT_RUNS; r++) {
        g_free(matrices->cell_of[r]);
        g_free(matrices->population[r]);
    }
    g_array_unref(matrices->all);
    g_array_unref(matrices->slots);
    g_free(matrices);
}

static void place_tiles(MatrixGrids *matrices, const MatrixGrid *shown, unsigned run, int merge)
{
    const Matrix *matrix = matrix_of(matrices, shown, run);
    gboolean turned = selection_turns(matrices->context->options->orientation, matrix);
    for (uint32_t i = matrix->first_tile; i < matrix->first_tile + matrix->n_tiles; i++) {
        const Tile *tile = &matrices->context->set->runs[run]->tiles[i];
        uint32_t column = turned ? tile->row : tile->column,
                 row = turned ? tile->column : tile->row;
        if (shown->wrapped) {
            column = (tile->column + tile->row) % shown->size.width;
            row = (tile->column + tile->row) / shown->size.width;
        }
        uint32_t cell = shown->first_cell + row / merge * shown->cells.width + column / merge;
        matrices->cell_of[run][i] = cell;
        matrices->population[run][cell]++;
    }
}

void matrix_grids_divide(MatrixGrids *matrices, Scale scale)
{
    const RunSet *set = matrices->context->set;
    matrices->n_cells = 0;
    for (guint s = 0; s < matrices->all->len; s++) {
        MatrixGrid *shown = MATRIX_GRID(matrices, s);
        shown->cells = scale_cells(scale, shown->size);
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
        for (guint s = 0; s < matrices->all->len; s++)
            if (matrix_of(matrices, MATRIX_GRID(matrices, s), r))
                place_tiles(matrices, MATRIX_GRID(matrices, s), r, scale.merge);
    }
}

GridArea matrix_grid_area(const MatrixGrids *matrices, const MatrixGrid *grid, unsigned run,
                          Rect slot, Scale scale)
{
    return (GridArea){
        .box = {slot.x, slot.y, grid->cells.width * scale.pitch, grid->cells.height * scale.pitch},
        .scale = scale,
        .columns = grid->cells.width,
        .run = run,
        .cell_of = matrices->cell_of[run],
        .first_cell = grid->first_cell,
        .n_cells = grid->cells.width * grid->cells.height,
        .shown = grid->turn[run]};
}
