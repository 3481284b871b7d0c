/* Events, as marks on a cell: a ring for a load, a cross for an eviction, a dot or a square for a
 * task's use. They fade, so that an event shorter than a frame is still seen. */
#pragma once

#include "render/views/tile_grid.h"

typedef enum {
    MARKS_LOADS = 1 << 0,
    MARKS_EVICTIONS = 1 << 1, /* and reloads, as against loads */
    MARKS_USES = 1 << 2,
} MarkKinds;

typedef struct {
    const CellContext *cells;
    unsigned kinds;
    Ink load;
} Marks;

/* Takes those of `kinds` that the runs record and the options do not hide, and explains them. */
Marks marks_prepare(const CellContext *cells, PaletteBuilder *palette, unsigned kinds, Ink load,
                    Legend *legend);

/* Asks for the blends through which the marks fade on `fill`. */
void marks_request_fades(const Marks *marks, PaletteBuilder *palette, Ink fill);

void marks_tally(const Marks *marks, const RunSnapshot *snapshot, const CopyState *copy,
                 Tally *tally);

/* The cell with its marks on `fill`. */
CellStyle marks_style(const Marks *marks, const Tally *tally, Ink fill);
