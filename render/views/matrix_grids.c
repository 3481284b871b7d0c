#include "render/views/matrix_grids.h"

#include "render/views/grid_slots.h"
#include "replay/analyses/comparison.h"

/* Areas go with sizes if the largest tile is this many times the smallest. */
#define WIDELY_DIFFERENT 1.5

/* However small a tile is, its cell keeps 5 of SHRINK_STEPS, and its grid half of the pitch. */
#define MOST_SHRINK 11
#define MOST_SLOT_SHRINK 0.5

/* Tiles take turns in cells if there are this many, and it saves a third of the cells. */
#define FEWEST_TO_TAKE_TURNS 32

/* Unlabelled grids are named one by one, up to this many. */
#define MOST_LISTED 6

static void add_matrix(MatrixGrids *matrices, unsigned run, uint32_t index)
{
    const Matrix *matrix = &matrices->context->set->runs[run]->matrices[index];
    MatrixGrid shown = {.name = matrix->name,
                        .label = matrix->name,
                        .numbered = matrix->origin != GRID_ORDER && matrix->n_tiles > 1};
    for (unsigned r = 0; r < LIMIT_RUNS; r++)
        shown.matrix[r] = r == run ? index : NONE;
    g_array_append_val(matrices->all, shown);
}

static unsigned first_run_of(const MatrixGrid *shown)
{
    unsigned first = 0;
    while (shown->matrix[first] == NONE)
        first++;
    return first;
}

static gboolean is_gridless(const MatrixGrids *matrices, const MatrixGrid *shown)
{
    const Matrix *matrix = matrix_grid_in_run(matrices, shown, first_run_of(shown));
    return matrix->origin == GRID_ORDER && matrix->n_tiles > 1;
}

static void note_gridless(MatrixGrids *matrices, GPtrArray *notes)
{
    gboolean some_lack = FALSE, some_have = FALSE;
    for (guint s = 0; s < matrices->all->len; s++) {
        some_lack |= is_gridless(matrices, MATRIX_GRID(matrices, s));
        some_have |= MATRIX_GRID(matrices, s)->numbered;
    }
    if (some_lack && (some_have || options_show(matrices->context->options, PART_DETAILS)))
        text_list_add(notes, "%sno grid is known: tiles in %s", some_have ? "* " : "",
                      matrices->changes ? "order of arrival, and cells are reused"
                                        : "registration order");
    for (guint s = 0; s < matrices->all->len && some_have; s++) {
        MatrixGrid *shown = MATRIX_GRID(matrices, s);
        if (is_gridless(matrices, shown))
            shown->label = text_intern_printf("%s*", shown->name);
    }
}

static void match_matrices(MatrixGrids *matrices)
{
    const RunSet *set = matrices->context->set;
    for (unsigned r = 0; r < set->n_runs; r++) {
        const Run *run = set->runs[r];
        g_autofree gboolean *taken = g_new0(gboolean, run->n_matrices + 1);
        for (guint s = 0; s < matrices->all->len; s++) {
            MatrixGrid *shown = MATRIX_GRID(matrices, s);
            unsigned first = first_run_of(shown);
            uint32_t match = comparison_matrix(set->runs[first], shown->matrix[first], run);
            if (match == NONE && set->is_difference) /* which pairs tiles, whatever the shapes */
                match = run_find_matrix_exactly(run, shown->name);
            if (match != NONE && !taken[match] &&
                matrix_is_selected(set->selected_tiles[r], &run->matrices[match])) {
                shown->matrix[r] = match;
                taken[match] = TRUE;
            }
        }
        for (uint32_t i = 0; i < run->n_matrices; i++)
            if (!taken[i] && matrix_is_selected(set->selected_tiles[r], &run->matrices[i]))
                add_matrix(matrices, r, i);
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

static void drop_cell_turns(MatrixGrid *shown)
{
    for (unsigned r = 0; r < LIMIT_RUNS; r++)
        g_clear_pointer(&shown->cell_turns[r], g_free);
}

/* Makes the grid a smaller block in which its tiles take turns, if that pays. */
static void reuse_cells(MatrixGrids *matrices, MatrixGrid *shown)
{
    const RunSet *set = matrices->context->set;
    uint32_t most_tiles = 0, most_cells = 1;
    for (unsigned r = 0; r < set->n_runs; r++)
        if (shown->matrix[r] != NONE)
            most_tiles = MAX(most_tiles, matrix_grid_in_run(matrices, shown, r)->n_tiles);
    if (most_tiles < FEWEST_TO_TAKE_TURNS || !is_gridless(matrices, shown) ||
        !(run_set_knows(set) & KNOWS_RESIDENCY))
        return;
    for (unsigned r = 0; r < set->n_runs; r++) {
        uint32_t n_cells = 0;
        if (shown->matrix[r] != NONE)
            shown->cell_turns[r] = cell_turns_find(set->runs[r], shown->matrix[r], &n_cells);
        most_cells = MAX(most_cells, n_cells);
    }
    if (3 * most_cells > 2 * most_tiles) {
        drop_cell_turns(shown);
        return;
    }
    int columns = (int)ceil(sqrt(most_cells));
    shown->shape.size = (Size){columns, divide_up((int)most_cells, columns)};
    matrices->changes = TRUE;
}

/* NULL if the tile has a cell of its own. */
static const CellTurn *cell_turn_of(const MatrixGrids *matrices, const MatrixGrid *shown,
                                    unsigned run, uint32_t tile)
{
    if (!shown->cell_turns[run])
        return NULL;
    return &shown->cell_turns[run][tile - matrix_grid_in_run(matrices, shown, run)->first_tile];
}

/* The tile's column and row, as `x` and `y`. It is empty if the tile has no cell. */
static Rect place_of(const MatrixGrids *matrices, const MatrixGrid *shown, unsigned run,
                     uint32_t tile)
{
    const CellTurn *turn = cell_turn_of(matrices, shown, run, tile);
    int columns = shown->shape.size.width;
    if (!turn)
        return grid_shape_place(&shown->shape, &matrices->context->set->runs[run]->tiles[tile]);
    return turn->cell == NONE ? (Rect){0}
                              : (Rect){(int)turn->cell % columns, (int)turn->cell / columns, 1, 1};
}

typedef void TileVisitor(MatrixGrids *matrices, MatrixGrid *shown, unsigned run, uint32_t tile,
                         Rect place, const void *data);

/* Calls `visit` with each tile of the run that is shown, and its column and row. */
static void visit_tiles(MatrixGrids *matrices, unsigned run, TileVisitor *visit, const void *data)
{
    for (guint s = 0; s < matrices->all->len; s++) {
        MatrixGrid *shown = MATRIX_GRID(matrices, s);
        const Matrix *matrix = matrix_grid_in_run(matrices, shown, run);
        for (uint32_t i = 0; matrix && i < matrix->n_tiles; i++) {
            uint32_t tile = matrix->first_tile + i;
            Rect place = tile_is_selected(matrices->context->set->selected_tiles[run], tile)
                             ? place_of(matrices, shown, run, tile)
                             : (Rect){0};
            if (!rect_is_empty(place))
                visit(matrices, shown, run, tile, place, data);
        }
    }
}

static void measure_tile(MatrixGrids *matrices, MatrixGrid *shown, unsigned run, uint32_t index,
                         Rect place, const void *data)
{
    (void)data;
    const Tile *tile = &matrices->context->set->runs[run]->tiles[index];
    ColumnSpan *row = (ColumnSpan *)&MATRIX_SLOT(matrices, shown->slot)->rows[place.y];
    *row = (ColumnSpan){row->end ? MIN(row->first, place.x) : place.x, MAX(row->end, place.x + 1)};
    shown->most_bytes = MAX(shown->most_bytes, tile->most_bytes);
    matrices->least_bytes = MIN(matrices->least_bytes, tile->bytes);
    matrices->most_bytes = MAX(matrices->most_bytes, tile->most_bytes);
}

static gboolean resizes_tiles(const Run *run)
{
    for (uint32_t i = 0; i < run->n_revisions; i++)
        if (run->revisions[i].kind == REVISION_SIZE)
            return TRUE;
    return FALSE;
}

MatrixGrids *matrix_grids_new(const RenderContext *context, GPtrArray *notes, SlotSharing sharing,
                              double aspect)
{
    MatrixGrids *matrices = g_new0(MatrixGrids, 1);
    matrices->context = context;
    matrices->all = g_array_new(FALSE, FALSE, sizeof(MatrixGrid));
    match_matrices(matrices);
    find_shapes(matrices, notes, aspect);
    for (guint s = 0; s < matrices->all->len && sharing == SHARE_CELLS_IN_TURNS; s++)
        reuse_cells(matrices, MATRIX_GRID(matrices, s));
    note_gridless(matrices, notes);
    grid_slots_assign(matrices, sharing);

    for (guint i = 0; i < matrices->slots->len; i++)
        MATRIX_SLOT(matrices, i)->rows = g_new0(ColumnSpan, MATRIX_SLOT(matrices, i)->tiles.height);
    matrices->least_bytes = UINT64_MAX;
    for (unsigned r = 0; r < context->set->n_runs; r++) {
        visit_tiles(matrices, r, measure_tile, NULL);
        matrices->changes |= resizes_tiles(context->set->runs[r]);
    }
    return matrices;
}

void matrix_grids_free(MatrixGrids *matrices)
{
    for (unsigned r = 0; r < LIMIT_RUNS; r++) {
        g_free(matrices->cell_of[r]);
        g_free(matrices->population[r]);
    }
    for (guint s = 0; s < matrices->all->len; s++) {
        grid_shape_clear(&MATRIX_GRID(matrices, s)->shape);
        drop_cell_turns(MATRIX_GRID(matrices, s));
    }
    for (guint i = 0; i < matrices->slots->len; i++)
        g_free((ColumnSpan *)g_array_index(matrices->slots, Slot, i).rows);
    g_free(matrices->shrink);
    g_array_unref(matrices->all);
    g_array_unref(matrices->slots);
    g_array_unref(matrices->slot_names);
    g_free(matrices);
}

static gboolean differ_widely(const MatrixGrids *matrices)
{
    return matrices->most_bytes > 0 &&
           (double)matrices->most_bytes >= WIDELY_DIFFERENT * (double)matrices->least_bytes;
}

/* The side of a square of so many bytes, if that of the largest tile is 1. */
static double side_of(const MatrixGrids *matrices, uint64_t bytes)
{
    return sqrt((double)bytes / (double)matrices->most_bytes);
}

void matrix_grids_pack(MatrixGrids *matrices)
{
    if (!differ_widely(matrices))
        return;
    for (guint i = 0; i < matrices->slots->len; i++)
        MATRIX_SLOT(matrices, i)->shrink = MOST_SLOT_SHRINK;
    for (guint s = 0; s < matrices->all->len; s++) {
        const MatrixGrid *shown = MATRIX_GRID(matrices, s);
        Slot *slot = MATRIX_SLOT(matrices, shown->slot);
        slot->shrink = fmin(slot->shrink, 1 - side_of(matrices, shown->most_bytes));
    }
}

static uint32_t cell_at(const MatrixGrids *matrices, const MatrixGrid *shown, Rect place)
{
    int merge = matrices->scale.merge;
    return shown->first_cell + place.y / merge * shown->cells.width + place.x / merge;
}

/* The shrinking of the whole grid has done a part of the work. */
uint8_t matrix_grid_shrink(const MatrixGrids *matrices, const MatrixGrid *grid, uint64_t bytes)
{
    if (!matrices->shrink)
        return 0;
    double side = fmax(side_of(matrices, bytes), 1 - (double)MOST_SHRINK / SHRINK_STEPS) /
                  (1 - MATRIX_SLOT(matrices, grid->slot)->shrink);
    return (uint8_t)MAX(lround(SHRINK_STEPS * (1 - side)), 0);
}

static void size_cell(MatrixGrids *matrices, const MatrixGrid *shown, uint32_t cell, uint64_t bytes)
{
    if (matrices->shrink)
        matrices->shrink[cell] = matrix_grid_shrink(matrices, shown, bytes);
}

static void place_tile(MatrixGrids *matrices, MatrixGrid *shown, unsigned run, uint32_t tile,
                       Rect place, const void *data)
{
    (void)data;
    const CellTurn *turn = cell_turn_of(matrices, shown, run, tile);
    uint32_t cell = cell_at(matrices, shown, place);
    matrices->cell_of[run][tile] = cell;
    matrices->population[run][cell] += !turn || turn->turn.start == LONG_AGO;
    size_cell(matrices, shown, cell, matrices->context->set->runs[run]->tiles[tile].bytes);
}

static void follow_tile(MatrixGrids *matrices, MatrixGrid *shown, unsigned run, uint32_t tile,
                        Rect place, const void *data)
{
    const Cursor *cursor = data;
    const CellTurn *turn = cell_turn_of(matrices, shown, run, tile);
    gboolean has_turn =
        !turn || (turn->turn.start <= cursor->time && cursor->time < turn->turn.end);
    matrices->cell_of[run][tile] = has_turn ? cell_at(matrices, shown, place) : NONE;
    if (has_turn)
        size_cell(matrices, shown, matrices->cell_of[run][tile], cursor->tiles[tile].bytes);
}

/* Runs share the cells, and may have tiles of different sizes in them. */
void matrix_grids_follow(MatrixGrids *matrices, unsigned run, const Cursor *cursor)
{
    if (matrices->changes || (matrices->shrink && matrices->context->set->n_runs > 1))
        visit_tiles(matrices, run, follow_tile, cursor);
}

void matrix_grids_divide(MatrixGrids *matrices, Scale scale)
{
    const RunSet *set = matrices->context->set;
    matrices->scale = scale;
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
    if (differ_widely(matrices) && scale.pitch >= theme_marked_pitch(matrices->context->theme))
        matrices->shrink = g_new0(uint8_t, matrices->n_cells);
    for (unsigned r = 0; r < set->n_runs; r++)
        visit_tiles(matrices, r, place_tile, NULL);
}

Scale matrix_grid_scale(const MatrixGrids *matrices, const MatrixGrid *grid, Scale scale)
{
    return slot_scale(MATRIX_SLOT(matrices, grid->slot), scale);
}

Rect matrix_grid_cell(const MatrixGrid *grid, Rect slot, Scale scale, uint32_t cell)
{
    int place = (int)(cell - grid->first_cell);
    return scene_cell(slot.x, slot.y, scale, place % grid->cells.width, place / grid->cells.width);
}

/* "matrix A", "a matrix", or "A, B or C, in that order". */
static const char *name_grids(const MatrixGrids *matrices, gboolean labelled)
{
    guint count = matrices->all->len;
    const char *first = MATRIX_GRID(matrices, 0)->label,
               *last = MATRIX_GRID(matrices, count - 1)->label;
    if (count == 1)
        return is_gridless(matrices, MATRIX_GRID(matrices, 0))
                   ? first
                   : text_intern_printf("matrix %s", first);
    if (labelled)
        return "a matrix";
    if (count > MOST_LISTED)
        return text_intern_printf("%u matrices, from %s to %s", count, first, last);
    g_autoptr(GString) names = g_string_new(first);
    for (guint s = 1; s < count; s++)
        g_string_append_printf(names, "%s%s", s + 1 < count ? ", " : " or ",
                               MATRIX_GRID(matrices, s)->label);
    return text_intern_printf("%s, in that order", names->str);
}

const char *matrix_grids_explain(const MatrixGrids *matrices, Scale scale, gboolean labelled)
{
    const char *grids = matrices->all->len ? name_grids(matrices, labelled) : "a matrix";
    if (scale.merge > 1)
        return text_intern_printf("Each dot is %d×%d tiles of %s", scale.merge, scale.merge, grids);
    gboolean alike = matrices->most_bytes > 0 && matrices->most_bytes == matrices->least_bytes;
    ShortText size =
        alike ? short_text("one %s", format_bytes(matrices->most_bytes).text) : short_text("a");
    return text_intern_printf("Each square is %s tile of %s", size.text, grids);
}

void matrix_grids_add_legend(const MatrixGrids *matrices, Legend *legend)
{
    if (matrices->shrink)
        legend_add(legend,
                   (CellStyle){.fill = matrices->context->theme->inks[COLOR_MUTED],
                               .shrink = SHRINK_STEPS / 2},
                   "area goes with size, up to %s", format_bytes(matrices->most_bytes).text);
    if (matrices->scale.merge > 1)
        legend_add(legend, (CellStyle){0}, "one cell is %d×%d tiles", matrices->scale.merge,
                   matrices->scale.merge);
}
