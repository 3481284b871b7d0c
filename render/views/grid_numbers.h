/* The numbers of a grid's rows, on its left, and of its columns, below it. */
#pragma once

#include "render/views/matrix_grids.h"

/* The room that they need on those two sides: 0 for a grid whose cells have no such numbers. */
Size grid_numbers_margin(const RenderContext *context, const MatrixGrid *grid, unsigned run);

/* They are the coordinates that the program gave, as in A:3,5. As many are drawn as fit. */
void grid_numbers_draw(Scene *scene, const RenderContext *context, const MatrixGrid *grid,
                       unsigned run, Rect slot, Scale scale);
