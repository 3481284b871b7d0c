/* The matrices that a picture shows, matched across its runs, and the cell of each tile. */
#pragma once

#include "render/context/stage.h"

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
    const Stage *stage;
    GArray *all;   /* MatrixGrid */
    GArray *slots; /* Size */
    uint32_t n_cells;
    uint32_t *cell_of[LIMIT_RUNS];    /* by tile; NONE if it is not shown */
    uint32_t *population[LIMIT_RUNS]; /* by cell: how many tiles it stands for */
} MatrixGrids;

/* With `in_turns`, matrices that never live at the same time take turns in one slot. */
MatrixGrids *matrix_grids_new(Stage *stage, gboolean in_turns);
void matrix_grids_free(MatrixGrids *matrices);

/* Gives each tile its cell at that scale. */
void matrix_grids_divide(MatrixGrids *matrices, Scale scale);
