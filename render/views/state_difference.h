/* The `state` view under --diff: which of the two runs holds each tile. */
#pragma once

#include "render/views/tile_grid.h"

extern const CellColoring state_difference_coloring;
