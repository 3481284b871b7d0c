/* Which slot of a panel each matrix is drawn in, and the names by the slots. */
#pragma once

#include "render/views/matrix_grids.h"

/* The names by a slot of a table, each NULL if it has none. For the matrix layer3.weight, they are
 * "3" above its column, "weight" beside its row, and "layer" in the corner between the two. */
typedef struct {
    const char *above, *beside, *corner;
} SlotNames;

/* Fills in `slots` and `slot_names`, and each grid's `slot` and `turn`. The grids have their
 * shapes.
 */
void grid_slots_assign(MatrixGrids *matrices, SlotSharing sharing);

/* Draws the names of the tables' rows and columns. */
void grid_slots_draw_tables(Scene *scene, const MatrixGrids *matrices, const Layout *layout,
                            int group, int panel);

/* Draws the grid's name, unless it is in a table. */
void grid_slots_draw_name(Scene *scene, const MatrixGrids *matrices, const MatrixGrid *grid,
                          const Layout *layout, int group, int panel);
