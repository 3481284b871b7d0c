/* Which tiles each node holds. */
#include "render/views/marks.h"
#include "render/views/state_difference.h"

#define SHARES 8

typedef struct {
    CellContext cells;
    Marks marks;
    Ink shares[SHARES + 1]; /* by the share of a cell's tiles that are resident */
} StateView;

static void prepare(void *data, PictureSetup *setup, Legend *legend)
{
    StateView *self = data;
    const RenderContext *context = self->cells.context;
    const Theme *theme = context->theme;
    const RunSet *set = context->set;
    const Ink *inks = theme->inks;

    Rgb ends[] = {theme->palette->colors[inks[COLOR_ABSENT]],
                  theme->palette->colors[inks[COLOR_OWNER]]};
    gboolean merged = self->cells.scale.merge > 1;
    for (int i = 0; merged && i <= SHARES; i++)
        self->shares[i] = palette_add(setup->palette, color_along(ends, 2, (double)i / SHARES));
    if (!(run_set_knows(set) & KNOWS_RESIDENCY)) {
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
    self->marks = marks_prepare(&self->cells, setup->palette, ~0U, inks[COLOR_LOAD], legend);
    for (ColorRole fill = COLOR_ABSENT; fill <= COLOR_OWNER; fill++)
        marks_request_fades(&self->marks, setup->palette, inks[fill]);
    for (int i = 0; merged && i <= SHARES; i++)
        marks_request_fades(&self->marks, setup->palette, self->shares[i]);
}

static void tally(const void *data, const RunSnapshot *snapshot, uint32_t index, Tally *tally)
{
    const StateView *self = data;
    const Cursor *cursor = snapshot->cursor;
    const CopyState *copy = &cursor->copies[index];
    if (copy->resident) {
        tally->value++;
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
    double held = tally->value;
    Ink fill = self->cells.context->theme->inks[tally->role ? tally->role : COLOR_ABSENT];
    if (self->cells.scale.merge > 1 && held > 0) /* "none" and "all" mean just that */
        fill = self->shares[held >= n_tiles ? SHARES : 1 + (int)(held * (SHARES - 1) / n_tiles)];
    return marks_style(&self->marks, tally, fill);
}

/* With neither residency nor transfers, this view still shows the tasks on their tiles. */
static DefaultRank default_rank(const RunSet *set)
{
    unsigned knows = run_set_knows(set);
    return !(knows & KNOWS_RESIDENCY) && (knows & KNOWS_TRANSFERS) ? DEFAULT_LAST_RESORT
                                                                   : DEFAULT_USUAL;
}

static const CellColoring coloring = {
    .size = sizeof(StateView),
    .draws_store_smaller = TRUE,
    .draws_arrows = TRUE,
    .meaning = ", shown once for each memory",
    .prepare = prepare,
    .tally = tally,
    .style = style,
    .difference = &state_difference_coloring,
};

const View state_view = {
    .name = "state",
    .subject = "Tiles resident on each node",
    .body = &tile_grid_body,
    .data = &coloring,
    .needs_tiles = TRUE,
    .has_gauges = TRUE,
    .suits_finding = TRUE,
    .default_rank = default_rank,
    .when_crowded = "overview",
    .draws_difference = TRUE,
};
