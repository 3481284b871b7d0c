/* A resident tile's colour by how soon it is needed, for --view next-use and the movie of `why`. */
#pragma once

#include "render/views/tile_grid.h"

/* Soon, within ten times that, later, and never. */
#define N_DELAYS 4

typedef struct {
    Time soon;
    Ink fills[N_DELAYS], absent;
    gboolean hatches; /* cells are large enough for it */
} NextUseColors;

/* What counts as soon: the power of ten that is nearest to a hundredth of the run. */
Time next_use_soon(const RenderContext *context);

/* Also explains them in `legend`. */
NextUseColors next_use_colors(const RenderContext *context, PaletteBuilder *palette, Scale scale,
                              Legend *legend);

/* Adds the copy to its cell, if it is resident. */
void next_use_tally(const NextUseColors *colors, const NextUses *uses, const Cursor *cursor,
                    uint32_t copy, Tally *tally);

/* A cell of several tiles has the average colour of those that are resident. */
CellStyle next_use_style(const NextUseColors *colors, const Tally *tally);
