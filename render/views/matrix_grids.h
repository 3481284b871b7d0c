/* The matrices that a picture shows, matched across its runs, and the cell of each tile. */
#pragma once

#include "render/views/view.h"

typedef struct {
    const char *name;
    uint32_t matrix[LIMIT_RUNS]; /* NONE where a run lacks it */
    Size size;                   /* in tiles, as drawn */
    gboolean wrapped;            /* a long vector, in rows */
    int slot;
    Interval turn[LIMIT_RUNS]; /* when it has the slot; empty in a run that lacks it */
    Size cells;
    uint32_t first_cell;
} MatrixGrid;

#define MATRIX_GRID(matrices, i) (&g_array_index((matrices)->all, MatrixGrid, i))

typedef struct {
    const RenderContext *context;
    GArray *all;   /* MatrixGrid */
    GArray *slots; /* Size */
    uint32_t n_cells;
    uint32_t *cell_of[LIMIT_RUNS];    /* by tile; NONE if it is not shown */
    uint32_t *population[LIMIT_RUNS]; /* by cell: how many tiles it stands for */
} MatrixGrids;

/* Which matrices may be drawn in the same slot. */
typedef enum {
    SHARE_NEVER,
    SHARE_ACROSS_RUNS, /* those that no run has both of */
    SHARE_IN_TURNS,    /* also those that never live at the same time */
} SlotSharing;

/* `notes` is a text_list, for what the frame must say of the grids. */
MatrixGrids *matrix_grids_new(const RenderContext *context, GPtrArray *notes, SlotSharing sharing);
void matrix_grids_free(MatrixGrids *matrices);

/* Gives each tile its cell at that scale. */
void matrix_grids_divide(MatrixGrids *matrices, Scale scale);

/* The run's grid at the corner of `slot`, for the web player. The caller sets name and nodes. */
GridArea matrix_grid_area(const MatrixGrids *matrices, const MatrixGrid *grid, unsigned run,
                          Rect slot, Scale scale);
