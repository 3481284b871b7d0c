/* One grid for all nodes: a tile has the colour of the node or rank that holds it. */
#include "render/views/marks.h"
#include "render/views/overview/holders.h"
#include "render/views/overview/overview_text.h"

#define FINISHED_SHRINK 7

/* What the tiles go through, so that the legend names nothing else. */
typedef struct {
    uint32_t most_holders;
    gboolean nowhere;
} Occurrences;

typedef struct {
    CellContext cells;
    Holders *holders;
    Occurrences found;
    Marks marks;
    Ink several;                  /* of a tile that has more holders than a cell can show */
    CellStyle stores[2], nowhere; /* of one that has none: on the disk, in memory, or in neither */
    /* By tile: when its last task ends. NULL unless finished tiles are drawn smaller. */
    Time *finishes[LIMIT_RUNS];
} Overview;

static gboolean holds_none(const Cursor *cursor, const uint8_t *selected_tiles)
{
    for (uint32_t i = 0; i < cursor->run->n_tiles; i++)
        if (cursor->tiles[i].copies == 0 && tile_is_selected(selected_tiles, i))
            return TRUE;
    return FALSE;
}

static Occurrences find_occurrences(const Overview *self, PictureSetup *setup)
{
    const RenderContext *context = self->cells.context;
    Occurrences found = {0};
    for (int end = 0; end <= 1; end++) {
        Moment moment = schedule_moment(context->schedule, schedule_time(context->schedule, end));
        playback_seek(setup->playback, &moment);
        for (unsigned r = 0; r < context->set->n_runs; r++)
            found.nowhere |=
                holds_none(playback_cursor(context->playback, r), context->set->selected_tiles[r]);
    }
    for (unsigned r = 0; r < context->set->n_runs; r++) {
        const Run *run = context->set->runs[r];
        g_autofree uint16_t *held = g_new0(uint16_t, run->n_tiles + 1);
        for (const Event *event = run->events;
             event < run->events + run->n_events && found.most_holders < 3; event++) {
            const Copy *copy =
                event_changes_residency(event->kind) ? &run->copies[event->index] : NULL;
            if (!copy || self->holders->of_node[r][copy->node] >= STORE_DISK ||
                !tile_is_selected(context->set->selected_tiles[r], copy->tile))
                continue;
            held[copy->tile] += event_gains_copy(event->kind) ? 1 : -1;
            found.most_holders = MAX(found.most_holders, held[copy->tile]);
        }
    }
    return found;
}

/* Whether a cell can show two colours. */
static gboolean splits(const Overview *self)
{
    return !self->cells.small;
}

static gboolean has_one_node_a_rank(const RunSet *set)
{
    gboolean all = TRUE;
    for (unsigned r = 0; r < set->n_runs; r++)
        all &= set->runs[r]->n_ranks > 1 && set->runs[r]->n_nodes == set->runs[r]->n_ranks;
    return all;
}

static void explain_holders(const Overview *self, Legend *legend, uint32_t most_holders)
{
    const Holders *holders = self->holders;
    guint count = holders->panels->len;
    const char *noun = holders_noun(holders);
    if (!holders_are_named(holders)) {
        legend_add(legend, (CellStyle){.fill = holders->inks[0]}, "on one of %u %s", count,
                   holders->are_ranks ? "ranks" : "nodes");
        if (most_holders > 1 && self->cells.scale.merge == 1)
            legend_add(legend,
                       splits(self) ? (CellStyle){.fill = holders->inks[0], .corner = self->several}
                                    : (CellStyle){.fill = self->several},
                       "also copied to other %s", holders->are_ranks ? "ranks" : "nodes");
        return;
    }
    for (guint p = 0; p < count; p++) {
        const Panel *panel = PANEL(holders->panels, p);
        CellStyle swatch = {.fill = holders->inks[p]};
        if (has_one_node_a_rank(self->cells.context->set))
            legend_add(legend, swatch, "on rank %s", panel->brief);
        else
            legend_add(legend, swatch, "%s %s", panel->kind == NODE_RAM ? "in" : "on", panel->name);
    }
    if (MIN(most_holders, count) < 2 || self->cells.scale.merge > 1)
        return;
    if (splits(self))
        legend_add(legend, (CellStyle){.fill = holders->inks[0], .corner = holders->inks[1]}, "%s",
                   count == 2 ? "on both" : "on two at once");
    if (!splits(self) || (most_holders > 2 && count > 2))
        legend_add(legend, (CellStyle){.fill = self->several}, "on %s %s",
                   splits(self) ? "3 or more" : "several",
                   has_one_node_a_rank(self->cells.context->set) ? "ranks"
                   : g_str_equal(noun, "memory")                 ? "nodes"
                                                                 : short_text("%ss", noun).text);
}

/* The lowest store has the colour of absence, so that what is near the workers stands out. */
static void prepare_stores(Overview *self, PaletteBuilder *palette, Legend *legend,
                           gboolean occurs_nowhere)
{
    const RenderContext *context = self->cells.context;
    const Theme *theme = context->theme;
    const Holders *holders = self->holders;
    Ink absent = theme->inks[COLOR_ABSENT];
    gboolean some_hidden = context->options->selection.nodes->len > 0,
             has_store = holders->has_disk || holders->has_memory;
    self->stores[0] = self->stores[1] = self->nowhere = (CellStyle){.fill = absent};
    if (holders->has_disk && holders->has_memory)
        self->stores[1].fill = palette_add(palette, theme_pale(theme, theme->inks[COLOR_MUTED]));
    if (has_store)
        self->nowhere = (CellStyle){.fill = theme->inks[COLOR_BACKGROUND],
                                    .ring = self->cells.small ? NO_INK : absent};

    if (holders->has_memory)
        legend_add(legend, self->stores[1], "%s", holders->has_disk ? "in RAM" : "only in RAM");
    if (holders->has_disk)
        legend_add(legend, self->stores[0], "only on disk");
    if (some_hidden || occurs_nowhere)
        legend_add(legend, self->nowhere, "%s", some_hidden ? "elsewhere" : "in no memory");
}

/* Among many ranks a tile keeps its owner's colour throughout, so its size shows the progress. */
static void prepare_finishes(Overview *self, Legend *legend)
{
    const RenderContext *context = self->cells.context;
    const RunSet *set = context->set;
    gboolean shown = !holders_are_named(self->holders) && !self->cells.small &&
                     options_show(context->options, PART_MARKS) &&
                     (run_set_knows(set) & KNOWS_OPERANDS);
    for (unsigned r = 0; r < set->n_runs; r++) {
        g_free(self->finishes[r]);
        self->finishes[r] = shown ? run_find_last_uses(set->runs[r]) : NULL;
    }
    if (shown)
        legend_add(legend, (CellStyle){.fill = self->holders->inks[0], .shrink = FINISHED_SHRINK},
                   "finished: no task needs it again");
}

static void prepare(void *data, PictureSetup *setup, Legend *legend)
{
    Overview *self = data;
    const Theme *theme = self->cells.context->theme;
    if (!self->holders) { /* neither depends on the layout, and the second replays the runs */
        self->holders = holders_new(self->cells.context, setup->palette);
        self->found = find_occurrences(self, setup);
    }
    const Holders *holders = self->holders;
    self->several =
        palette_add_blend(setup->palette, theme->inks[COLOR_TEXT], theme->inks[COLOR_MUTED], 0.25);
    legend->meaning =
        text_intern_printf(", coloured by the %s that holds it", holders_noun(holders));
    explain_holders(self, legend, self->found.most_holders);
    prepare_finishes(self, legend);
    prepare_stores(self, setup->palette, legend, self->found.nowhere);

    /* A change of colour already shows a load or an eviction, and many marks would hide it. */
    unsigned kinds = self->cells.context->schedule->fast_transfers ? 0 : ~0U;
    self->marks =
        marks_prepare(&self->cells, setup->palette, kinds, theme->inks[COLOR_LOAD], legend);
    marks_request_fades(&self->marks, setup->palette, theme->inks[COLOR_ABSENT]);
    for (guint p = 0; p < holders->panels->len && holders_are_named(holders); p++)
        marks_request_fades(&self->marks, setup->palette, holders->inks[p]);
}

/* `terms` counts the holders; `value` is when the first of `holders` gained its copy; and `role` is
 * 1 if a disk has the tile, or 2 if a store in memory does. */
static void add_holder(const Overview *self, uint16_t holder, Time gained, Tally *tally)
{
    if (tally->terms > 0 && self->cells.scale.merge == 1 && tally->holders[1] == holder)
        return; /* another node of the same rank */
    /* Of many, the one that has had the tile for longest stands for it: that is its owner. */
    if (tally->terms++ == 0 ||
        (!holders_are_named(self->holders) && (double)gained < tally->value)) {
        tally->holders[0] = holder;
        tally->value = (double)gained;
    }
    tally->holders[1] = holder;
}

static void tally(const void *data, const RunSnapshot *snapshot, uint32_t index, Tally *tally)
{
    const Overview *self = data;
    const CopyState *copy = &snapshot->cursor->copies[index];
    uint16_t holder =
        self->holders->of_node[snapshot->run][snapshot->cursor->run->copies[index].node];
    if (holder >= STORE_DISK) {
        if (copy->resident && holder != NOT_SHOWN)
            tally->role = MAX(tally->role, 1 + holder - STORE_DISK);
        return;
    }
    const Time *finishes = self->finishes[snapshot->run];
    if (finishes && finishes[snapshot->cursor->run->copies[index].tile] <=
                        snapshot->moment->time[snapshot->run])
        tally->marks.shrink = FINISHED_SHRINK;
    if (copy->resident)
        add_holder(self, holder, copy->gained, tally);
    if (self->marks.kinds)
        marks_tally(&self->marks, snapshot, copy, tally);
}

static CellStyle fills_of(const Overview *self, const Tally *tally, uint32_t n_tiles)
{
    const Ink *inks = self->holders->inks;
    /* A cell of many tiles has a holder's colour if half of them are held. */
    if (2 * tally->terms < n_tiles)
        return tally->role ? self->stores[tally->role - 1] : self->nowhere;
    if (tally->terms == 1 || self->cells.scale.merge > 1)
        return (CellStyle){.fill = inks[tally->holders[0]]};
    gboolean named = holders_are_named(self->holders);
    if (!splits(self) || (named && tally->terms > 2))
        return (CellStyle){.fill = self->several};
    uint16_t first = tally->holders[0], last = tally->holders[1];
    return named ? (CellStyle){.fill = inks[MIN(first, last)], .corner = inks[MAX(first, last)]}
                 : (CellStyle){.fill = inks[first], .corner = self->several};
}

static CellStyle style(const void *data, const Tally *tally, uint32_t n_tiles)
{
    const Overview *self = data;
    CellStyle fills = fills_of(self, tally, n_tiles),
              marked = marks_style(&self->marks, tally, fills.fill);
    marked.corner = fills.corner;
    marked.ring = marked.ring ? marked.ring : fills.ring;
    return marked;
}

static void clear(void *data)
{
    Overview *self = data;
    g_clear_pointer(&self->holders, holders_free);
    for (unsigned r = 0; r < LIMIT_RUNS; r++)
        g_free(self->finishes[r]);
}

static DefaultRank default_rank(const RunSet *set)
{
    return set->n_runs >= 3 ? DEFAULT_FOR_MANY_RUNS : DEFAULT_LAST_RESORT;
}

static const CellColoring coloring = {
    .size = sizeof(Overview),
    .one_panel = TRUE,
    .draws_arrows = TRUE,
    .text = &overview_text,
    .prepare = prepare,
    .tally = tally,
    .style = style,
    .clear = clear,
};

const View overview_view = {
    .name = "overview",
    .subject = "The node that holds each tile",
    .body = &tile_grid_body,
    .data = &coloring,
    .needs = KNOWS_RESIDENCY,
    .needs_tiles = TRUE,
    .default_rank = default_rank,
    .shows_totals = TRUE,
    .has_gauges = TRUE,
    .suits_finding = TRUE,
};
