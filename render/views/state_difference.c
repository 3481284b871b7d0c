#include "render/views/state_difference.h"

typedef struct {
    CellContext cells;
    Ink only[2], both;
} StateDifference;

static void prepare(void *data, PictureSetup *setup, Legend *legend)
{
    StateDifference *self = data;
    const Theme *theme = self->cells.context->theme;
    const RunSet *set = self->cells.context->set;
    self->both =
        palette_add_blend(setup->palette, theme->inks[COLOR_ABSENT], theme->inks[COLOR_MUTED], 0.3);
    for (unsigned r = 0; r < 2; r++) {
        self->only[r] = palette_add(setup->palette, context_run_color(self->cells.context, r));
        legend_add(legend, (CellStyle){.fill = self->only[r]}, "only in %s", set->labels[r]);
    }
    legend_add(legend, (CellStyle){.fill = self->both}, "resident in both");
    legend_add(legend, (CellStyle){.fill = theme->inks[COLOR_ABSENT]}, "in neither");
}

static void tally(const void *data, const RunSnapshot *snapshot, uint32_t copy, Tally *tally)
{
    (void)data;
    if (snapshot->cursor->copies[copy].resident)
        ++*tally_value_of(tally, snapshot);
}

static CellStyle style(const void *data, const Tally *tally, uint32_t n_tiles)
{
    const StateDifference *self = data;
    const Ink *inks = self->cells.context->theme->inks;
    double first = tally->subtracted, second = tally->value;
    /* In a cell of one tile, the count of nodes that hold it does not matter. */
    gboolean same = n_tiles > 1 ? first == second : !first == !second;
    if (!same)
        return (CellStyle){.fill = self->only[second > first]};
    return (CellStyle){.fill = first > 0 ? self->both : inks[COLOR_ABSENT]};
}

const CellColoring state_difference_coloring = {
    .size = sizeof(StateDifference),
    .prepare = prepare,
    .tally = tally,
    .style = style,
};
