/* Each matrix once, coloured by who owns each tile: under MPI its owning rank, and in one process
 * the node that holds its only copy. */
#include "render/views/marks.h"

#define MOST_EXPLAINED 16
#define COLORS 70 /* after which they repeat */

typedef struct {
    CellContext cells;
    Marks marks;
    gboolean by_rank;
    uint32_t last; /* owner */
    Ink inks[COLORS], shared;
} Owners;

static void prepare(void *data, PictureSetup *setup, Legend *legend)
{
    Owners *self = data;
    const RenderContext *context = self->cells.context;
    const Theme *theme = context->theme;
    const RunSet *set = context->set;
    const Run *widest = set->runs[0];
    self->by_rank = run_set_has_owners(set);
    for (unsigned r = 0; r < set->n_runs; r++)
        widest = set->runs[r]->n_nodes > widest->n_nodes ? set->runs[r] : widest;
    self->last = self->by_rank ? widest->nodes[widest->n_nodes - 1].rank : widest->n_nodes - 1;
    for (uint32_t i = 0; i <= self->last && i < COLORS; i++) {
        self->inks[i] = palette_add(setup->palette, theme_series(theme, i));
        palette_request_blends(setup->palette, self->inks[i], theme_ink_on(theme, self->inks[i]),
                               self->last < MOST_EXPLAINED ? 8 : 3);
        if (self->last < MOST_EXPLAINED)
            legend_add(legend, (CellStyle){.fill = self->inks[i]}, "%s",
                       self->by_rank ? short_text("rank %u", i).text : widest->nodes[i].name);
    }
    if (self->last >= MOST_EXPLAINED)
        legend_add(legend, (CellStyle){0}, "a colour for each of %u %s%s", self->last + 1,
                   self->by_rank ? "ranks" : "nodes", self->last < COLORS ? "" : ", with repeats");
    self->shared = palette_add(setup->palette, theme_pale(theme, theme->inks[COLOR_MUTED]));
    if (!self->by_rank)
        legend_add(legend, (CellStyle){.fill = self->shared}, "on several nodes");
    text_list_add(setup->notes,
                  self->by_rank ? "the rank that owns each tile" : "the node with the only copy");
    self->marks = marks_prepare(&self->cells, setup->palette, MARKS_USES, NO_INK, legend);
}

static void tally(const void *data, const RunSnapshot *snapshot, uint32_t index, Tally *tally)
{
    const Owners *self = data;
    const Cursor *cursor = snapshot->cursor;
    const Copy *copy = &cursor->run->copies[index];
    uint32_t owner = self->by_rank                    ? cursor->tiles[copy->tile].owner
                     : cursor->copies[index].resident ? copy->node
                                                      : NONE;
    if (!self->by_rank && cursor->tiles[copy->tile].copies > 1) {
        tally->role = COLOR_SHARED;
    } else if (owner != NONE && !tally->counted) { /* a cell of many tiles shows one of them */
        tally->value = owner;
        tally->counted = TRUE;
    }
    marks_tally(&self->marks, snapshot, &cursor->copies[index], tally);
}

static CellStyle style(const void *data, const Tally *tally, uint32_t n_tiles)
{
    (void)n_tiles;
    const Owners *self = data;
    uint32_t owner = MIN(tally->value, self->last);
    return marks_style(&self->marks, tally,
                       tally->counted ? self->inks[owner % COLORS]
                       : tally->role  ? self->shared
                                      : self->cells.context->theme->inks[COLOR_ABSENT]);
}

static ShortText label(const void *data, const Tally *tally)
{
    return ((const Owners *)data)->by_rank && tally->counted ? short_text("%.0f", tally->value)
                                                             : short_text("%s", "");
}

static ShortText widest_label(const void *data)
{
    return short_text("%u", ((const Owners *)data)->last);
}

static const CellColoring coloring = {
    .size = sizeof(Owners),
    .one_panel = TRUE,
    .prepare = prepare,
    .tally = tally,
    .style = style,
    .label = label,
    .widest_label = widest_label,
};

const View owner_view = {
    .name = "owner",
    .subject = "The owner of each tile",
    .body = &tile_grid_body,
    .data = &coloring,
    .needs_tiles = TRUE,
};
