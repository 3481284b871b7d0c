/* The matrices that a picture shows, matched across its runs, and the cell of each tile. */
#pragma once

#include "render/views/grid_shape.h"
#include "render/views/view.h"

typedef struct {
    const char *name;
    uint32_t matrix[LIMIT_RUNS]; /* NONE where a run lacks it */
    GridShape shape;
    gboolean numbered; /* its rows and columns mean something, and are more than one cell */
    int slot;
    Interval turn[LIMIT_RUNS]; /* when it has the slot; empty in a run that lacks it */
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
    GArray *all;   /* MatrixGrid */
    GArray *slots; /* Slot */
    uint32_t n_cells;
    uint32_t *cell_of[LIMIT_RUNS];    /* by tile; NONE if it is not shown */
    uint32_t *population[LIMIT_RUNS]; /* by cell: how many tiles it stands for */
    uint64_t tile_bytes;              /* 0 unless all tiles have this size */
    /* Pieces with no grid can differ widely in size. If so these are the least and the most bytes
     * of one, and else 0. */
    uint64_t least_bytes, most_bytes;
    uint8_t *shrink; /* by cell, as in CellStyle; NULL unless those are shown */
} MatrixGrids;

/* Which matrices may be drawn in the same slot. */
typedef enum {
    SHARE_NEVER,
    SHARE_ACROSS_RUNS, /* those that no run has both of */
    SHARE_IN_TURNS,    /* also those that never live at the same time */
} SlotSharing;

/* `notes` is a text_list, for what the frame must say of the grids. `aspect` is the width
 * over the height of the room that a panel is likely to get. */
MatrixGrids *matrix_grids_new(const RenderContext *context, GPtrArray *notes, SlotSharing sharing,
                              double aspect);
void matrix_grids_free(MatrixGrids *matrices);

/* Gives each tile its cell at that scale. */
void matrix_grids_divide(MatrixGrids *matrices, Scale scale);

/* Where a grid at the corner of `slot` has that cell, which must be one of its own. */
Rect matrix_grid_cell(const MatrixGrid *grid, Rect slot, Scale scale, uint32_t cell);

/* "Each square is one 3.52 MiB tile of matrix A". It is interned. */
const char *matrix_grids_explain(const MatrixGrids *matrices, Scale scale);
