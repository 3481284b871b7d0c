/* The heatmaps: one number for each tile on each node. */
#include "render/views/marks.h"

/* A difference can be greatest at any time, so its scale is found from this many moments. */
#define SURVEYS 24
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
    const char *title, *none;
    Gathering gathering; /* over the tiles of a cell */

    /* NAN where the copy has no value. */
    double (*value)(const Heat *heat, const RunSnapshot *snapshot, uint32_t copy);
    void (*scale)(Heat *heat);
} Measure;

struct Heat {
    CellContext cells;
    const Measure *measure;
    Ramp ramp;
    Marks marks;
    double unit; /* of time, in nanoseconds */
    const char *unit_name;
    Time starts[LIMIT_RUNS], *resident_before[LIMIT_RUNS]; /* of the window, for `presence` */
};

static double loads(const Heat *heat, const RunSnapshot *snapshot, uint32_t copy)
{
    (void)heat;
    return snapshot->cursor->copies[copy].loads -
           (snapshot->base ? snapshot->base->copies[copy].loads : 0);
}

static double reloads(const Heat *heat, const RunSnapshot *snapshot, uint32_t copy)
{
    (void)heat;
    return snapshot->cursor->copies[copy].reloads -
           (snapshot->base ? snapshot->base->copies[copy].reloads : 0);
}

static double evictions(const Heat *heat, const RunSnapshot *snapshot, uint32_t copy)
{
    (void)heat;
    return snapshot->cursor->copies[copy].evictions -
           (snapshot->base ? snapshot->base->copies[copy].evictions : 0);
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
    Time origin = heat->cells.stage->n_runs > 1 ? snapshot->cursor->run->window.start : 0;
    return (double)(copy->written - origin) / heat->unit;
}

static void tally(const void *data, const RunSnapshot *snapshot, uint32_t copy, Tally *tally)
{
    const Heat *heat = data;
    double value = heat->measure->value(heat, snapshot, copy),
           *kept = &tally->values[snapshot->side];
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
    double value =
        heat->cells.stage->options->diff ? tally->values[1] - tally->values[0] : tally->values[0];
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

static void scale_counts(Heat *heat)
{
    const Stage *stage = heat->cells.stage;
    heat->ramp = (Ramp){.kind = RAMP_WHOLE, .least = 1, .most = 1};
    for (int i = stage->options->diff ? 1 : SURVEYS; i <= SURVEYS; i++) {
        Time time = schedule_time(&stage->schedule, (double)i / SURVEYS);
        heat->ramp.most = fmax(heat->ramp.most, tile_grid_survey(heat->cells.grid, time, value_of));
    }
}

static void scale_presence(Heat *heat)
{
    const Stage *stage = heat->cells.stage;
    Moment start = schedule_moment(&stage->schedule, stage->schedule.window.start);
    stage_seek(stage, &start);
    for (unsigned r = 0; r < stage->n_runs; r++) {
        heat->starts[r] = start.time[r];
        heat->resident_before[r] =
            g_renew(Time, heat->resident_before[r], stage->runs[r]->n_copies);
        for (uint32_t i = 0; i < stage->runs[r]->n_copies; i++)
            heat->resident_before[r][i] = cursor_resident_for(stage->cursors[r], i);
    }
    heat->ramp = (Ramp){.kind = RAMP_LINEAR, .most = 100};
    heat->unit_name = "%";
}

static void choose_unit(Heat *heat, Time largest)
{
    gboolean seconds = largest >= 10 * SECOND;
    heat->unit = seconds ? SECOND : MILLISECOND;
    heat->unit_name = seconds ? "s" : "ms";
}

static void scale_age(Heat *heat)
{
    Interval whole = heat->cells.stage->schedule.whole;
    choose_unit(heat, whole.end - whole.start);
    double most = (double)(whole.end - whole.start) / heat->unit;
    heat->ramp =
        (Ramp){.kind = RAMP_LOGARITHMIC, .least = most / pow(10, AGE_DECADES), .most = most};
}

static void scale_order(Heat *heat)
{
    const Schedule *schedule = &heat->cells.stage->schedule;
    choose_unit(heat, schedule->whole.end - schedule->origin);
    heat->ramp = (Ramp){.kind = RAMP_LINEAR,
                        .least = (double)(schedule->window.start - schedule->origin) / heat->unit,
                        .most = (double)(schedule->window.end - schedule->origin) / heat->unit};
}

static void prepare(void *data, Legend *legend)
{
    Heat *heat = data;
    const Stage *stage = heat->cells.stage;
    const Measure *measure = heat->measure = heat->cells.view->data;
    heat->marks = (Marks){.cells = &heat->cells};
    measure->scale(heat);
    gboolean sums = measure->gathering == GATHER_SUM;
    heat->ramp.title =
        text_intern(sums ? short_text("%s of each %s", measure->title,
                                      heat->cells.scale.merge > 1 ? "cell" : "tile")
                               .text
                         : short_text("%s (%s)", measure->title, heat->unit_name).text);
    ramp_prepare(&heat->ramp, stage);
    legend->ramp = &heat->ramp;
    if (stage->options->diff) {
        legend_add_sides(legend, stage);
        return;
    }
    legend_add(legend, (CellStyle){.fill = heat->ramp.zero}, "%s", measure->none);
    /* With no residency this is the default movie, so it shows the transfers too. */
    if (measure->value == loads && !(stage_knows(stage) & KNOWS_RESIDENCY)) {
        heat->marks = marks_prepare(&heat->cells, MARKS_LOADS, stage->inks[COLOR_EVICTION], legend);
        for (int i = 0; i < RAMP_LEVELS; i += 4)
            marks_wish(&heat->marks, heat->ramp.inks[i]);
    }
}

static void clear(void *data)
{
    for (unsigned r = 0; r < LIMIT_RUNS; r++)
        g_free(((Heat *)data)->resident_before[r]);
}

/* clang-format off */
#define PLAIN {sizeof(Heat), FALSE, prepare, tally, style, NULL, NULL, clear}
#define NUMBERED {sizeof(Heat), FALSE, prepare, tally, style, label, widest_label, clear}

const View loads_view = {
    "loads", "Loads of each tile into each node", KNOWS_TRANSFERS,
    .needs_tiles = TRUE, .accumulates = TRUE, .counts = COUNT_LOADS, .differs = TRUE,
    .body = &tile_grid_body,
    .data = &(const Measure){NUMBERED, "Loads", "none", GATHER_SUM, loads, scale_counts}};

const View reloads_view = {
    "reloads", "Reloads of each tile into each node", KNOWS_TRANSFERS | KNOWS_RESIDENCY,
    .needs_tiles = TRUE, .accumulates = TRUE, .counts = COUNT_RELOADS, .differs = TRUE,
    .body = &tile_grid_body,
    .data = &(const Measure){NUMBERED, "Reloads", "none", GATHER_SUM, reloads, scale_counts}};

const View evictions_view = {
    "evictions", "Evictions of each tile from each node", KNOWS_RESIDENCY,
    .needs_tiles = TRUE, .accumulates = TRUE, .counts = COUNT_EVICTIONS, .differs = TRUE,
    .body = &tile_grid_body,
    .data = &(const Measure){NUMBERED, "Evictions", "none", GATHER_SUM, evictions, scale_counts}};

const View presence_view = {
    "presence", "Share of the time that each tile was resident on each node", KNOWS_RESIDENCY,
    .needs_tiles = TRUE, .accumulates = TRUE, .differs = TRUE, .body = &tile_grid_body,
    .data = &(const Measure){PLAIN, "Time resident", "never", GATHER_MEAN, presence, scale_presence}};

const View age_view = {
    "age", "Time since each tile was last used on each node", KNOWS_OPERANDS,
    .needs_tiles = TRUE, .body = &tile_grid_body,
    .data = &(const Measure){PLAIN, "Time since last use or arrival", "absent", GATHER_LEAST, age,
                             scale_age}};

const View order_view = {
    "order", "When each node last wrote each tile", KNOWS_OPERANDS,
    .needs_tiles = TRUE, .accumulates = TRUE, .body = &tile_grid_body,
    .data = &(const Measure){PLAIN, "Last written here at", "not written here", GATHER_MOST, order,
                             scale_order}};
/* clang-format on */
