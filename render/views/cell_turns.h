/* Short-lived tiles with no place of their own take turns in the cells of a smaller block. */
#pragma once

#include "replay/model/run.h"

typedef struct {
    uint32_t cell; /* NONE for a tile that no node ever holds */
    Interval turn; /* from when it first is in a memory or on its way, until the next tile is */
} CellTurn;

/* Returns one for each of the matrix's tiles, which the caller frees, and the count of cells. */
CellTurn *cell_turns_find(const Run *run, uint32_t matrix, uint32_t *n_cells);
