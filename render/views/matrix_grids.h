/* The matrices that a picture shows, matched across its runs, and the cell of each tile. */
#pragma once

#include "render/views/cell_turns.h"
#include "render/views/grid_shape.h"
#include "render/views/view.h"

typedef struct {
    const char *name;
    const char *label;           /* its name, starred if it has no grid and others have */
    uint32_t matrix[LIMIT_RUNS]; /* NONE where a run lacks it */
    GridShape shape;
    gboolean numbered;   /* its rows and columns mean something, and are more than one cell */
    uint64_t most_bytes; /* of one of its tiles */
    int slot;
    Interval turn[LIMIT_RUNS]; /* when it has the slot; empty in a run that lacks it */
    /* If its tiles take turns in its cells: a CellTurn for each, by run. Otherwise NULL. */
    CellTurn *cell_turns[LIMIT_RUNS];
    Size cells;
    uint32_t first_cell;
} MatrixGrid;

#define MATRIX_GRID(matrices, i) (&g_array_index((matrices)->all, MatrixGrid, i))

/* Whether the grid has its slot at the group's moment. */
static inline gboolean matrix_grid_has_turn(const MatrixGrid *grid, const FrameGroup *group)
{
    Time now = group->moment->time[group->run];
    return group->n_runs > 1 ||
           (grid->turn[group->run].start <= now && now < grid->turn[group->run].end);
}

typedef struct {
    const RenderContext *context;
    GArray *all;        /* MatrixGrid */
    GArray *slots;      /* Slot */
    GArray *slot_names; /* SlotNames, for each slot */
    uint32_t n_cells;
    Scale scale;
    uint32_t *cell_of[LIMIT_RUNS];    /* by tile; NONE if it is not shown, or it is not its turn */
    uint32_t *population[LIMIT_RUNS]; /* by cell: how many tiles it stands for */
    uint64_t least_bytes, most_bytes; /* of a tile */
    gboolean changes;                 /* some tile changes its size, or takes turns in a cell */
    /* By cell, as in CellStyle, so that areas go with sizes. NULL if the tiles differ little, or
     * the cells are too small. */
    uint8_t *shrink;
} MatrixGrids;

#define MATRIX_SLOT(matrices, i) (&g_array_index((matrices)->slots, Slot, i))

/* NULL if the run lacks it. */
static inline const Matrix *matrix_grid_in_run(const MatrixGrids *matrices, const MatrixGrid *grid,
                                               unsigned run)
{
    return grid->matrix[run] == NONE
               ? NULL
               : &matrices->context->set->runs[run]->matrices[grid->matrix[run]];
}

/* Which matrices may be drawn in the same slot. */
typedef enum {
    SHARE_NEVER,
    SHARE_ACROSS_RUNS,    /* those that no run has both of */
    SHARE_SLOTS_IN_TURNS, /* also those that never live at the same time */
    SHARE_CELLS_IN_TURNS, /* and the tiles of a matrix with no grid may share its cells likewise */
} SlotSharing;

/* `notes` is a text_list, for what the frame must say of the grids. `aspect` is the width
 * over the height of the room that a panel is likely to get. */
MatrixGrids *matrix_grids_new(const RenderContext *context, GPtrArray *notes, SlotSharing sharing,
                              double aspect);
void matrix_grids_free(MatrixGrids *matrices);

/* Draws the grids of small tiles closer, so that they take less room. It comes before the layout.
 */
void matrix_grids_pack(MatrixGrids *matrices);

/* Gives each tile its cell at that scale, which is the panel's. */
void matrix_grids_divide(MatrixGrids *matrices, Scale scale);

/* Brings `cell_of` and `shrink` to the cursor's moment of that run. */
void matrix_grids_follow(MatrixGrids *matrices, unsigned run, const Cursor *cursor);

/* What `shrink` has for a tile of that size in the grid, or 0. */
uint8_t matrix_grid_shrink(const MatrixGrids *matrices, const MatrixGrid *grid, uint64_t bytes);

/* The scale of the grid, in a panel of that scale. */
Scale matrix_grid_scale(const MatrixGrids *matrices, const MatrixGrid *grid, Scale scale);

/* Where a grid at the corner of `slot` has that cell, which must be one of its own. `scale` is the
 * grid's. */
Rect matrix_grid_cell(const MatrixGrid *grid, Rect slot, Scale scale, uint32_t cell);

/* "Each square is one 3.52 MiB tile of matrix A". Unless the grids are `labelled`, it names them.
 * It is interned. */
const char *matrix_grids_explain(const MatrixGrids *matrices, Scale scale, gboolean labelled);

/* Adds an entry that says that area goes with size, or that a cell has many tiles, if so. */
void matrix_grids_add_legend(const MatrixGrids *matrices, Legend *legend);
