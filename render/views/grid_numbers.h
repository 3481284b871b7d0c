/* The numbers of a grid's rows, on its left, and of its columns, below it. They are the coordinates
 * that the program gave, as in A:3,5. Where a grid is wrapped, each band has the coordinate at
 * which it starts, and the other side has what to add to that. */
#pragma once

#include "render/views/grid_shape.h"

/* The room that they need on those two sides. */
Size grid_numbers_margin(const Theme *theme, const GridShape *shape);

/* As many are drawn as fit. `slot` has the grid in its corner. */
void grid_numbers_draw(Scene *scene, const Theme *theme, const GridShape *shape, Rect slot,
                       Scale scale);
