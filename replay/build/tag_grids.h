/* Grids that are written in MPI tags, as `matrix << 24 | column * rows + row`. */
#pragma once

#include "replay/build/candidates.h"

/* Gives coordinates, and a `kind` for each matrix, to the candidates that have no coordinates and
 * whose tags plainly hold a grid. */
void tag_grids_find(GArray *candidates);
