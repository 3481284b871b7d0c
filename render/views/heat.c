/* The heatmaps: one number for each tile on each node. */
#include "render/views/marks.h"

#define AGE_DECADES 3

typedef enum {
    GATHER_SUM,
    GATHER_MEAN,
    GATHER_LEAST,
    GATHER_MOST,
} Gathering;

typedef struct Heat Heat;

typedef struct {
    CellColoring coloring; /* first, so that a view's `data` leads here */
    Ramp ramp;             /* with the ends that are the same for all runs */
    Gathering gathering;   /* over the tiles of a cell */

    /* NAN where the copy has no value. */
    double (*value)(const Heat *heat, const RunSnapshot *snapshot, uint32_t copy);
} HeatMeasure;

struct Heat {
    CellContext cells;
    const HeatMeasure *measure;
    Ramp ramp;
    Marks marks;
    double unit;                                           /* of time, in nanoseconds */
    Time starts[LIMIT_RUNS], *resident_before[LIMIT_RUNS]; /* of the window, for `presence` */
};

static uint64_t count_of_copy(const CopyState *copy, Count count)
{
    if (count == COUNT_EVICTIONS)
        return copy->evictions;
    return count == COUNT_RELOADS ? copy->reloads : copy->loads;
}

/* Of what the view counts. */
static double events(const Heat *heat, const RunSnapshot *snapshot, uint32_t copy)
{
    Count count = heat->cells.view->counts;
    return (double)(count_of_copy(&snapshot->cursor->copies[copy], count) -
                    (snapshot->base ? count_of_copy(&snapshot->base->copies[copy], count) : 0));
}

/* In percent of the time since the window's start. */
static double presence(const Heat *heat, const RunSnapshot *snapshot, uint32_t copy)
{
    Time elapsed = snapshot->cursor->time - heat->starts[snapshot->run];
    if (elapsed <= 0)
        return snapshot->cursor->copies[copy].resident ? 100.0 / snapshot->n_nodes : 0;
    Time resident =
        cursor_resident_for(snapshot->cursor, copy) - heat->resident_before[snapshot->run][copy];
    return 100.0 * (double)resident / (double)elapsed / snapshot->n_nodes;
}

static double age(const Heat *heat, const RunSnapshot *snapshot, uint32_t index)
{
    const CopyState *copy = &snapshot->cursor->copies[index];
    gboolean known = snapshot->cursor->run->knows & KNOWS_RESIDENCY;
    if (known ? !copy->resident : copy->used == LONG_AGO)
        return NAN;
    Time since = known ? MAX(copy->used, copy->gained) : copy->used;
    return copy->reading || copy->writing ? 0
                                          : (double)(snapshot->cursor->time - since) / heat->unit;
}

/* The clock's time at the last write. */
static double order(const Heat *heat, const RunSnapshot *snapshot, uint32_t index)
{
    const CopyState *copy = &snapshot->cursor->copies[index];
    if (copy->written == LONG_AGO || (snapshot->base && copy->written <= snapshot->base->time))
        return NAN;
    Time origin = run_set_origin(heat->cells.context->set, snapshot->cursor->run);
    return (double)(copy->written - origin) / heat->unit;
}

static void tally(const void *data, const RunSnapshot *snapshot, uint32_t copy, Tally *tally)
{
    const Heat *heat = data;
    double value = heat->measure->value(heat, snapshot, copy),
           *kept = tally_value_of(tally, snapshot);
    Gathering gathering = heat->measure->gathering;
    if (gathering <= GATHER_MEAN) {
        *kept += value;
        tally->counted |= value != 0;
    } else if (!isnan(value)) {
        if (!tally->counted || (gathering == GATHER_LEAST ? value < *kept : value > *kept))
            *kept = value;
        tally->counted = TRUE;
    }
    if (heat->marks.kinds)
        marks_tally(&heat->marks, snapshot, &snapshot->cursor->copies[copy], tally);
}

static double value_of(const void *data, const Tally *tally, uint32_t n_tiles)
{
    const Heat *heat = data;
    double value = tally->value - tally->subtracted;
    return heat->measure->gathering == GATHER_MEAN ? value / n_tiles : value;
}

static CellStyle style(const void *data, const Tally *tally, uint32_t n_tiles)
{
    const Heat *heat = data;
    return marks_style(&heat->marks, tally,
                       tally->counted ? ramp_ink(&heat->ramp, value_of(heat, tally, n_tiles))
                                      : heat->ramp.zero);
}

static ShortText signed_count(const Heat *heat, double count)
{
    ShortText text = short_text("%.0f", count);
    return count == 0             ? short_text("%s", "")
           : heat->ramp.diverging ? format_signed(text.text)
                                  : text;
}

static ShortText label(const void *data, const Tally *tally)
{
    return signed_count(data, value_of(data, tally, 1));
}

static ShortText widest_label(const void *data)
{
    return signed_count(data, ((const Heat *)data)->ramp.most);
}

static Ramp scale(const View *view, const RenderContext *context)
{
    const HeatMeasure *measure = view->data;
    const Schedule *schedule = context->schedule;
    Ramp ramp = measure->ramp;
    if (measure->value == age) {
        ramp.most = (double)interval_length(schedule->whole);
        ramp.least = ramp.most / pow(10, AGE_DECADES);
    } else if (measure->value == order) {
        ramp.least = (double)(schedule->window.start - schedule->zero);
        ramp.most = (double)(schedule->window.end - schedule->zero);
    }
    return ramp;
}

static void start_presence(Heat *heat, PictureSetup *setup)
{
    const RenderContext *context = heat->cells.context;
    const RunSet *set = context->set;
    Moment start = schedule_moment(context->schedule, context->schedule->window.start);
    playback_seek(setup->playback, &start);
    for (unsigned r = 0; r < set->n_runs; r++) {
        heat->starts[r] = start.time[r];
        heat->resident_before[r] = g_renew(Time, heat->resident_before[r], set->runs[r]->n_copies);
        for (uint32_t i = 0; i < set->runs[r]->n_copies; i++)
            heat->resident_before[r][i] =
                cursor_resident_for(playback_cursor(context->playback, r), i);
    }
}

/* Settles the ramp's top or its unit, and says so in its title. */
static void finish_ramp(Heat *heat, PictureSetup *setup)
{
    Ramp *ramp = &heat->ramp;
    const Schedule *schedule = heat->cells.context->schedule;
    if (ramp->kind == RAMP_WHOLE) {
        ramp->most = fmax(tile_grid_find_greatest(heat->cells.grid, setup, value_of), 1);
        ramp->title = text_intern_printf("%s of each %s", ramp->title,
                                         heat->cells.scale.merge > 1 ? "cell" : "tile");
    } else if (heat->measure->value == presence) {
        start_presence(heat, setup);
        ramp->title = text_intern_printf("%s (%%)", ramp->title);
    } else {
        Time from = heat->measure->value == age ? schedule->whole.start : schedule->zero;
        gboolean in_seconds = schedule->whole.end - from >= 10 * SECOND;
        heat->unit = in_seconds ? SECOND : MILLISECOND;
        ramp->least /= heat->unit;
        ramp->most /= heat->unit;
        ramp->title = text_intern_printf("%s (%s)", ramp->title, in_seconds ? "s" : "ms");
    }
}

static void prepare(void *data, PictureSetup *setup, Legend *legend)
{
    Heat *heat = data;
    const RenderContext *context = heat->cells.context;
    const RunSet *set = context->set;
    heat->measure = heat->cells.view->data;
    heat->marks = (Marks){.cells = &heat->cells};
    heat->ramp = scale(heat->cells.view, context);
    finish_ramp(heat, setup);
    ramp_prepare(&heat->ramp, context, setup->palette);
    legend_set_ramp(legend, &heat->ramp, set);
    /* With no residency this is the default movie, so it shows the transfers too. */
    if (heat->cells.view->counts == COUNT_LOADS && !heat->ramp.diverging &&
        !(run_set_knows(set) & KNOWS_RESIDENCY)) {
        heat->marks = marks_prepare(&heat->cells, setup->palette, MARKS_LOADS,
                                    context->theme->inks[COLOR_EVICTION], legend);
        for (int i = 0; i < RAMP_LEVELS; i += 4)
            marks_request_fades(&heat->marks, setup->palette, heat->ramp.inks[i]);
    }
}

static void clear(void *data)
{
    for (unsigned r = 0; r < LIMIT_RUNS; r++)
        g_free(((Heat *)data)->resident_before[r]);
}

static const char *lacks_tile_loads(const Run *run)
{
    for (uint32_t i = 0; i < run->n_transfers; i++)
        if (run->transfers[i].n_payload > 0)
            return NULL;
    return run->n_transfers > 0 ? "does not say which tiles its transfers carry" : NULL;
}

static DefaultRank rank_loads(const RunSet *set)
{
    (void)set;
    return DEFAULT_WITHOUT_RESIDENCY;
}

#define PLAIN_CELLS                                                                                \
    .size = sizeof(Heat), .prepare = prepare, .tally = tally, .style = style, .clear = clear
#define NUMBERED_CELLS PLAIN_CELLS, .label = label, .widest_label = widest_label

static const HeatMeasure loads_measure = {
    {NUMBERED_CELLS},
    {RAMP_WHOLE, .least = 1, .title = "Loads", .none = "none"},
    GATHER_SUM,
    events};
const View loads_view = {
    .name = "loads",
    .subject = "Loads of each tile into each node",
    .body = &tile_grid_body,
    .data = &loads_measure,
    .scale = scale,
    .needs = KNOWS_TRANSFERS,
    .needs_tiles = TRUE,
    .lacks = lacks_tile_loads,
    .default_rank = rank_loads,
    .accumulates = TRUE,
    .counts = COUNT_LOADS,
    .draws_difference = TRUE,
};

static const HeatMeasure reloads_measure = {
    {NUMBERED_CELLS},
    {RAMP_WHOLE, .least = 1, .title = "Reloads", .none = "none"},
    GATHER_SUM,
    events};
const View reloads_view = {
    .name = "reloads",
    .subject = "Reloads of each tile into each node",
    .body = &tile_grid_body,
    .data = &reloads_measure,
    .scale = scale,
    .needs = KNOWS_TRANSFERS | KNOWS_RESIDENCY,
    .needs_tiles = TRUE,
    .accumulates = TRUE,
    .counts = COUNT_RELOADS,
    .draws_difference = TRUE,
};

static const HeatMeasure evictions_measure = {
    {NUMBERED_CELLS},
    {RAMP_WHOLE, .least = 1, .title = "Evictions", .none = "none"},
    GATHER_SUM,
    events};
const View evictions_view = {
    .name = "evictions",
    .subject = "Evictions of each tile from each node",
    .body = &tile_grid_body,
    .data = &evictions_measure,
    .scale = scale,
    .needs = KNOWS_RESIDENCY,
    .needs_tiles = TRUE,
    .accumulates = TRUE,
    .counts = COUNT_EVICTIONS,
    .draws_difference = TRUE,
};

static const HeatMeasure presence_measure = {
    {PLAIN_CELLS},
    {RAMP_LINEAR, .most = 100, .title = "Time resident", .none = "never"},
    GATHER_MEAN,
    presence};
const View presence_view = {
    .name = "presence",
    .subject = "Share of the time that each tile was resident on each node",
    .body = &tile_grid_body,
    .data = &presence_measure,
    .scale = scale,
    .needs = KNOWS_RESIDENCY,
    .needs_tiles = TRUE,
    .accumulates = TRUE,
    .draws_difference = TRUE,
};

static const HeatMeasure age_measure = {
    {PLAIN_CELLS},
    {RAMP_LOGARITHMIC, .title = "Time since last use or arrival", .none = "absent"},
    GATHER_LEAST,
    age};
const View age_view = {
    .name = "age",
    .subject = "Time since each tile was last used on each node",
    .body = &tile_grid_body,
    .data = &age_measure,
    .scale = scale,
    .needs = KNOWS_OPERANDS,
    .needs_tiles = TRUE,
};

static const HeatMeasure order_measure = {
    {PLAIN_CELLS},
    {RAMP_LINEAR, .title = "Last written here at", .none = "not written here"},
    GATHER_MOST,
    order};
const View order_view = {
    .name = "order",
    .subject = "When each node last wrote each tile",
    .body = &tile_grid_body,
    .data = &order_measure,
    .scale = scale,
    .needs = KNOWS_OPERANDS,
    .needs_tiles = TRUE,
    .accumulates = TRUE,
};
