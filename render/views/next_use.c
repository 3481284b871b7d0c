/* How soon each resident tile is needed, and which evictions hurt. */
#include "render/views/marks.h"
#include "render/views/next_use_colors.h"

typedef struct {
    const NextUses *uses;
    /* Whether each eviction was harmless. Those of copy c start at harmless[first[c]]. */
    uint8_t *harmless;
    uint32_t *first;
} RunFuture;

typedef struct {
    CellContext cells;
    NextUseColors colors;
    Marks marks;
    Ink quiet; /* of a harmless eviction */
    RunFuture runs[LIMIT_RUNS];
} NextUseView;

static RunFuture look_ahead(const Run *run)
{
    const Hindsight *hindsight = run_hindsight(run);
    RunFuture future = {run_next_uses(run), g_new0(uint8_t, hindsight->n_evictions + 1),
                        g_new0(uint32_t, run->n_copies + 2)};
    for (uint32_t i = 0; i < hindsight->n_evictions; i++)
        future.first[hindsight->evictions[i].victim + 2]++;
    for (uint32_t i = 2; i < run->n_copies + 2; i++)
        future.first[i] += future.first[i - 1];
    for (uint32_t i = 0; i < hindsight->n_evictions; i++)
        future.harmless[future.first[hindsight->evictions[i].victim + 1]++] =
            hindsight->evictions[i].kind == EVICTION_HARMLESS;
    return future;
}

/* A fill or a glow would be no quieter than that of the evictions that hurt. */
static gboolean marks_quietly(const NextUseView *self)
{
    return !self->cells.small && !self->marks.glows;
}

static void prepare(void *data, PictureSetup *setup, Legend *legend)
{
    NextUseView *self = data;
    const RenderContext *context = self->cells.context;
    const Theme *theme = context->theme;
    for (unsigned r = 0; r < context->set->n_runs; r++)
        if (!self->runs[r].uses)
            self->runs[r] = look_ahead(context->set->runs[r]);
    self->colors = next_use_colors(context, setup->palette, self->cells.scale, legend);

    /* Loads are left unmarked, so that the evictions stand out. They have their own legend here. */
    g_autoptr(GArray) unused = g_array_new(FALSE, FALSE, sizeof(LegendEntry));
    self->marks = marks_prepare(&self->cells, setup->palette, MARKS_EVICTIONS, NO_INK,
                                &(Legend){.entries = unused});
    if (!self->marks.kinds)
        return;
    Ink absent = theme->inks[COLOR_ABSENT], loud = theme->inks[COLOR_EVICTION];
    self->quiet = palette_add_blend(setup->palette, absent, theme->inks[COLOR_MUTED], 0.55);
    marks_request_fades(&self->marks, setup->palette, absent);
    palette_request_blends(setup->palette, absent, self->quiet, 2 * FADE_STEPS);
    CellStyle hurtful = g_array_index(unused, LegendEntry, 0).style;
    if (hurtful.cross)
        hurtful = (CellStyle){.fill = absent, .ring = loud, .cross = loud};
    legend_add(legend, hurtful, "evicted, but needed again");
    if (marks_quietly(self))
        legend_add(legend, (CellStyle){.fill = absent, .cross = self->quiet}, "evicted when dead");
}

static void tally(const void *data, const RunSnapshot *snapshot, uint32_t index, Tally *tally)
{
    const NextUseView *self = data;
    const RunFuture *future = &self->runs[snapshot->run];
    const CopyState *copy = &snapshot->cursor->copies[index];
    next_use_tally(&self->colors, future->uses, snapshot->cursor, index, tally);
    if (!self->marks.kinds || copy->mark != MARK_EVICTION || copy->resident)
        return;
    gboolean harmless = future->harmless[future->first[index] + copy->evictions - 1];
    if (harmless && !marks_quietly(self))
        return;
    marks_tally(&self->marks, snapshot, copy, tally);
    if (harmless && tally->marks.cross)
        tally->marks.cross = self->quiet;
}

static CellStyle style(const void *data, const Tally *tally, uint32_t n_tiles)
{
    (void)n_tiles;
    const NextUseView *self = data;
    CellStyle plain = next_use_style(&self->colors, tally),
              marked = marks_style(&self->marks, tally, plain.fill);
    marked.shapes |= plain.shapes;
    if (marked.cross && tally->marks.cross != self->quiet && !self->cells.small)
        marked.ring = marked.cross;
    return marked;
}

static void clear(void *data)
{
    NextUseView *self = data;
    for (unsigned r = 0; r < LIMIT_RUNS; r++) {
        g_free(self->runs[r].harmless);
        g_free(self->runs[r].first);
    }
}

static const char *lacks_hindsight(const Run *run)
{
    return run_hindsight(run) ? NULL : "fails a law, so its evictions cannot be judged";
}

static const CellColoring coloring = {
    .size = sizeof(NextUseView),
    .working_nodes = TRUE,
    .draws_arrows = TRUE,
    .prepare = prepare,
    .tally = tally,
    .style = style,
    .clear = clear,
};

const View next_use_view = {
    .name = "next-use",
    .subject = "How soon each resident tile is needed",
    .body = &tile_grid_body,
    .data = &coloring,
    .needs = HINDSIGHT_NEEDS,
    .needs_tiles = TRUE,
    .lacks = lacks_hindsight,
    .has_gauges = TRUE,
};
