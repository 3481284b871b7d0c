/* Which tiles each node holds, or in a difference, which of the two runs holds them. */
#include "render/views/marks.h"

#define SHARES 8

typedef struct {
    CellContext cells;
    Marks marks;
    Ink shares[SHARES + 1]; /* by the share of a cell's tiles that are resident */
    Ink both;
} StateView;

static void prepare_difference(StateView *self, Legend *legend)
{
    const Stage *stage = self->cells.stage;
    const Rgb *colors = stage->palette->colors;
    self->both = palette_add(stage->palette, color_blend(colors[stage->inks[COLOR_ABSENT]],
                                                         colors[stage->inks[COLOR_MUTED]], 0.3));
    legend_add(legend, (CellStyle){.fill = stage->inks[COLOR_FIRST]}, "only in %s",
               stage->labels[0]);
    legend_add(legend, (CellStyle){.fill = stage->inks[COLOR_SECOND]}, "only in %s",
               stage->labels[1]);
    legend_add(legend, (CellStyle){.fill = self->both}, "resident in both");
    legend_add(legend, (CellStyle){.fill = stage->inks[COLOR_ABSENT]}, "in neither");
}

static void prepare(void *data, Legend *legend)
{
    StateView *self = data;
    const Stage *stage = self->cells.stage;
    const Ink *inks = stage->inks;
    if (stage->options->diff) {
        prepare_difference(self, legend);
        return;
    }
    Rgb ends[] = {stage->palette->colors[inks[COLOR_ABSENT]],
                  stage->palette->colors[inks[COLOR_OWNER]]};
    gboolean merged = self->cells.scale.merge > 1;
    for (int i = 0; merged && i <= SHARES; i++)
        self->shares[i] = palette_add(stage->palette, color_along(ends, 2, (double)i / SHARES));
    if (!(stage_knows(stage) & KNOWS_RESIDENCY)) {
        legend_add(legend, (CellStyle){.fill = inks[COLOR_SHARED]}, "just read");
        legend_add(legend, (CellStyle){.fill = inks[COLOR_OWNER]}, "just written");
    } else if (merged) {
        legend_add(legend, (CellStyle){.fill = self->shares[0]}, "none resident");
        legend_add(legend, (CellStyle){.fill = self->shares[SHARES / 2]}, "half");
        legend_add(legend, (CellStyle){.fill = self->shares[SHARES]}, "all");
    } else {
        legend_add(legend, (CellStyle){.fill = inks[COLOR_ABSENT]}, "absent");
        legend_add(legend, (CellStyle){.fill = inks[COLOR_SHARED]}, "shared copy");
        legend_add(legend, (CellStyle){.fill = inks[COLOR_OWNER]}, "only copy");
    }
    self->marks = marks_prepare(&self->cells, ~0U, inks[COLOR_LOAD], legend);
    for (ColorRole fill = COLOR_ABSENT; fill <= COLOR_OWNER; fill++)
        marks_wish(&self->marks, inks[fill]);
    for (int i = 0; merged && i <= SHARES; i++)
        marks_wish(&self->marks, self->shares[i]);
}

static void tally(const void *data, const RunSnapshot *snapshot, uint32_t index, Tally *tally)
{
    const StateView *self = data;
    const Cursor *cursor = snapshot->cursor;
    const CopyState *copy = &cursor->copies[index];
    if (copy->resident) {
        tally->values[snapshot->side]++;
        tally->role =
            cursor->tiles[cursor->run->copies[index].tile].copies > 1 ? COLOR_SHARED : COLOR_OWNER;
    } else if (!(cursor->run->knows & KNOWS_RESIDENCY)) {
        Time faded = snapshot->moment->faded[snapshot->run];
        if (copy->writing || copy->written > faded)
            tally->role = COLOR_OWNER;
        else if ((copy->reading || copy->used > faded) && !tally->role)
            tally->role = COLOR_SHARED;
    }
    if (self->marks.kinds)
        marks_tally(&self->marks, snapshot, copy, tally);
}

static CellStyle style(const void *data, const Tally *tally, uint32_t n_tiles)
{
    const StateView *self = data;
    const Stage *stage = self->cells.stage;
    const double *held = tally->values;
    if (stage->options->diff) {
        /* In a cell of one tile, the count of nodes that hold it does not matter. */
        gboolean same = n_tiles > 1 ? held[0] == held[1] : !held[0] == !held[1];
        return (CellStyle){.fill = !same
                                       ? stage->inks[held[0] > held[1] ? COLOR_FIRST : COLOR_SECOND]
                                   : held[0] ? self->both
                                             : stage->inks[COLOR_ABSENT]};
    }
    Ink fill = stage->inks[tally->role ? tally->role : COLOR_ABSENT];
    if (self->cells.scale.merge > 1 && held[0] > 0) /* "none" and "all" mean just that */
        fill =
            self->shares[held[0] >= n_tiles ? SHARES : 1 + (int)(held[0] * (SHARES - 1) / n_tiles)];
    return marks_style(&self->marks, tally, fill);
}

static const CellColoring coloring = {sizeof(StateView), .prepare = prepare, .tally = tally,
                                      .style = style};

const View state_view = {"state",         "Tiles resident on each node", .needs_tiles = TRUE,
                         .differs = TRUE, .body = &tile_grid_body,       .data = &coloring};
