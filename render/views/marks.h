/* Events, as marks on a cell: a ring for a load, a cross for an eviction, a dot or a square for a
 * task's use. They fade, so that an event shorter than a frame is still seen.
 *
 * Where events come faster than an eye can follow, only what matters most is marked, and softly: an
 * evicted tile glows, and a reloaded one has a rim. Rare evictions keep their cross. With no
 * evictions to show, a load has the rim, and a tile that was written keeps its square for a while.
 */
#pragma once

#include "render/views/tile_grid.h"

typedef enum {
    MARKS_LOADS = 1 << 0, /* and reloads too, unless they have their own mark */
    MARKS_EVICTIONS = 1 << 1,
    MARKS_USES = 1 << 2,
    MARKS_RELOADS = 1 << 3,
} MarkKinds;

typedef struct {
    const CellContext *cells;
    unsigned kinds;
    Ink load;
    gboolean glows;          /* transfers are too fast to follow */
    gboolean evictions_glow; /* and so are the evictions among them */
    gboolean fast_tasks;
} Marks;

/* Takes those of `kinds` that occur and that the options do not hide, and explains them. */
Marks marks_prepare(const CellContext *cells, PaletteBuilder *palette, unsigned kinds, Ink load,
                    Legend *legend);

/* Asks for the blends through which the marks fade on `fill`. */
void marks_request_fades(const Marks *marks, PaletteBuilder *palette, Ink fill);

void marks_tally(const Marks *marks, const RunSnapshot *snapshot, const CopyState *copy,
                 Tally *tally);

/* The cell with its marks on `fill`. */
CellStyle marks_style(const Marks *marks, const Tally *tally, Ink fill);
