/* How much would more memory help? Optimal loads over memory sizes: of each node or, in a
 * comparison, of each run's nodes of one kind together. */
#include "render/views/view.h"

#include "layouts/axis.h"
#include "render/parts/series.h"
#include "replay/analyses/summary.h"

#include <string.h>

#define MOST_CURVES 8

typedef struct {
    const char *name;
    SweepPoint points[SWEEP_POINTS + 1];
    unsigned n_points;
    int64_t loads; /* of the run itself; or UNKNOWN */
    Ink ink;       /* its run's, or in a lone run its node's */
} Curve;

typedef struct {
    const RenderContext *context;
    GArray *curves;
    int left; /* the room for the numbers of loads */
    double most_room, most_loads;
    int64_t tile_bytes;         /* 0 unless all tiles have this size */
    gboolean sums, beyond_gpus; /* some curve is of several nodes; some is not of GPUs */
    double step, top;           /* of the axis of loads */
} Sweep;

static double room_of(const Sweep *self, const SweepPoint *point)
{
    return (double)(run_set_is_sizeless(self->context->set) ? point->tiles : point->room);
}

/* The sum over `nodes`, with the same room on each. It passes through the largest of their peaks.
 */
static Curve curve_of(const Summary *summary, const GArray *nodes)
{
    const NodeSummary *fullest = NULL;
    SweepPoint last = {0};
    int64_t loads = UNKNOWN;
    for (guint i = 0; i < nodes->len; i++) {
        const NodeSummary *node = &summary->nodes[g_array_index(nodes, uint32_t, i)];
        if (!fullest || node->peak_bytes > fullest->peak_bytes ||
            (node->peak_bytes == fullest->peak_bytes && node->peak_tiles > fullest->peak_tiles))
            fullest = node;
        if (node->sweep[node->n_sweep - 1].room > last.room)
            last = node->sweep[node->n_sweep - 1];
        summary_add(&loads, node->loads);
    }
    g_assert(fullest);
    Curve curve = {.n_points = fullest->n_sweep, .loads = loads};
    memcpy(curve.points, fullest->sweep, sizeof fullest->sweep);
    if (nodes->len == 1)
        return curve;

    last.is_peak = FALSE;
    if (last.room > curve.points[curve.n_points - 1].room)
        curve.points[curve.n_points++] = last;
    const Demand *demand = run_demand(summary->run);
    for (SweepPoint *point = curve.points; point < curve.points + curve.n_points; point++) {
        point->loads = 0;
        for (guint i = 0; i < nodes->len; i++)
            point->loads +=
                (int64_t)optimum_of(demand, g_array_index(nodes, uint32_t, i), point->room).loads;
    }
    return curve;
}

static void add_curve(Sweep *self, PictureSetup *setup, const Summary *summary, const GArray *nodes,
                      const char *name, Rgb color)
{
    if (self->curves->len == MOST_CURVES) {
        text_list_add(setup->notes, "the first %d curves; --nodes picks others", MOST_CURVES);
        return;
    }
    Curve curve = curve_of(summary, nodes);
    curve.name = name;
    curve.ink = palette_add(setup->palette, color);
    g_array_append_val(self->curves, curve);

    gboolean approximate = FALSE;
    for (guint i = 0; i < nodes->len; i++)
        approximate |= summary->nodes[g_array_index(nodes, uint32_t, i)].approximate;
    if (approximate)
        text_list_add(setup->notes, "approximate: tiles differ in size");
    int64_t each = approximate || summary->run->sizeless
                       ? 0
                       : curve.points->room / MAX(curve.points->tiles, 1);
    self->tile_bytes = self->curves->len == 1 || self->tile_bytes == each ? each : 0;
    self->most_room = fmax(self->most_room, room_of(self, &curve.points[curve.n_points - 1]));
    self->most_loads = fmax(self->most_loads, (double)MAX(curve.points->loads, curve.loads));
    self->sums |= nodes->len > 1;
    self->beyond_gpus |= summary->run->nodes[g_array_index(nodes, uint32_t, 0)].kind != NODE_GPU;
}

/* Of the nodes that lacked room; if none did, of all that ran tasks. */
static void add_curves(Sweep *self, PictureSetup *setup, unsigned index)
{
    const RenderContext *context = self->context;
    const RunSet *set = context->set;
    const Run *run = set->runs[index];
    const Summary *summary = run_summary(run);
    gboolean only_evicting =
        summary->total.evictions > 0 && context->options->selection.nodes->len == 0;
    g_autoptr(GArray) left = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t i = 0; i < run->n_nodes; i++)
        if (summary->nodes[i].n_sweep > 0 && set->selected_nodes[index][i] &&
            (!only_evicting || summary->nodes[i].evictions > 0))
            g_array_append_val(left, i);

    for (guint count = left->len; left->len > 0;) {
        const Node *first = &run->nodes[g_array_index(left, uint32_t, 0)];
        g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        for (guint i = left->len; i-- > 0;) {
            uint32_t node = g_array_index(left, uint32_t, i);
            if (i == 0 || (set->n_runs > 1 && run->nodes[node].kind == first->kind)) {
                g_array_prepend_val(nodes, node);
                g_array_remove_index(left, i);
            }
        }
        if (set->n_runs == 1)
            add_curve(self, setup, summary, nodes, first->name,
                      theme_series(context->theme, self->curves->len));
        else
            add_curve(self, setup, summary, nodes,
                      nodes->len == count
                          ? set->labels[index]
                          : text_intern_printf("%s · %s", set->labels[index],
                                               first->kind == NODE_GPU ? "GPU" : "RAM"),
                      context_run_color(context, index));
    }
}

static void close_sweep(void *data)
{
    g_array_unref(((Sweep *)data)->curves);
    g_free(data);
}

static void *open_sweep(const View *view, const RenderContext *context, PictureSetup *setup,
                        LayoutContent *content, GError **error)
{
    const Theme *theme = context->theme;
    (void)view;
    Sweep *self = g_new(Sweep, 1);
    *self =
        (Sweep){context, g_array_new(FALSE, FALSE, sizeof(Curve)), .most_room = 1, .most_loads = 1};
    for (unsigned r = 0; r < context->set->n_runs; r++)
        add_curves(self, setup, r);
    if (self->curves->len == 0) {
        (void)fail(error, "none of these nodes ran a task, so none has optimal loads; pick others "
                          "with --nodes");
        close_sweep(self);
        return NULL;
    }
    int line = fonts_line_height(theme->fonts, FACE_SMALL);
    self->left = fonts_width(theme->fonts, FACE_SMALL, format_count(4 * self->most_loads).text) +
                 theme->em / 2;
    content->styles[0] =
        (PanelStyle){.top = fonts_line_height(theme->fonts, FACE_BODY) + theme->em * 3 / 4,
                     .bottom = 2 * line + theme->em / 2,
                     .left = self->left,
                     .worth = 1};
    content->n_panels = content->n_styles = 1;
    return self;
}

static int key_line(const Theme *theme)
{
    return theme_ems(theme, 1.25);
}

/* In the top right of the plot, which falling curves leave empty. */
static Rect key_box(const Sweep *self, Rect plot)
{
    const Theme *theme = self->context->theme;
    int names = 0;
    for (guint i = 0; i < self->curves->len; i++)
        names = MAX(names, fonts_width(theme->fonts, FACE_SMALL,
                                       g_array_index(self->curves, Curve, i).name));
    plot = rect_take_right(&plot, MIN(names + theme_ems(theme, 5), plot.width * 2 / 3));
    return rect_take_top(&plot, key_line(theme) * (int)self->curves->len + theme->em / 2);
}

/* The least top of the axis at which the curves and their markers pass under the key. */
static double top_under_key(const Sweep *self, Rect plot)
{
    Rect key = key_box(self, plot);
    double room = self->most_room * (key.x - plot.x) / plot.width, most = 0;
    for (guint i = 0; i < self->curves->len; i++) {
        const Curve *curve = &g_array_index(self->curves, Curve, i);
        for (unsigned j = 0; j < curve->n_points; j++) {
            const SweepPoint *point = &curve->points[j];
            if (j + 1 == curve->n_points || room_of(self, point + 1) > room)
                most = fmax(most, (double)point->loads);
            if (point->is_peak && room_of(self, point) > room)
                most = fmax(most, (double)curve->loads);
        }
    }
    return most / fmax(1 - (double)(key.height + self->context->theme->em / 2) / plot.height, 0.3);
}

static void prepare(void *data, PictureSetup *setup, const Layout *layout, Legend *legend)
{
    Sweep *self = data;
    const RenderContext *context = self->context;
    const Theme *theme = context->theme;
    int ticks = 2 * layout->panel.slots->height / (3 * fonts_line_height(theme->fonts, FACE_SMALL));
    double least = fmax(self->most_loads, top_under_key(self, *layout->panel.slots));
    self->step = ceil(axis_step(least, CLAMP(ticks, 3, 8)));
    self->top = self->step * ceil(least / self->step);
    for (guint i = 0; i < self->curves->len; i++)
        palette_request_blends(setup->palette, theme->inks[COLOR_BACKGROUND],
                               g_array_index(self->curves, Curve, i).ink, 12);
    legend_add(legend, (CellStyle){0}, "Lines: the optimum for the same task order.");
    if (run_set_knows(context->set) & KNOWS_RESIDENCY)
        legend_add(legend, (CellStyle){0}, "Markers: the run itself.");
}

static Point point_at(const Sweep *self, Rect plot, double room, double loads)
{
    return (Point){plot.x + plot.width * room / self->most_room,
                   rect_bottom(plot) - plot.height * loads / self->top};
}

static void draw_axes(Scene *scene, const Sweep *self, Rect plot)
{
    const RenderContext *context = self->context;
    const Theme *theme = context->theme;
    Ink muted = theme->inks[COLOR_MUTED];
    int line = fonts_line_height(theme->fonts, FACE_SMALL), tick = theme->em / 4;
    double step = self->step;
    for (int i = 0; i * step <= self->top; i++) {
        int y = lround(point_at(self, plot, 0, i * step).y);
        scene_box(scene, (Rect){plot.x, y, plot.width, theme->hairline},
                  i ? theme->inks[COLOR_ABSENT] : muted);
        scene_text(scene,
                   (Rect){plot.x - self->left, y - line / 2, self->left - theme->em / 2, line},
                   TO_RIGHT, FACE_SMALL, muted, format_count(i * step).text);
    }
    const char *name = "tiles";
    double unit = run_set_is_sizeless(context->set) ? 1 : byte_unit(self->most_room, &name);
    step = axis_step(self->most_room / unit, MIN(plot.width / (4 * theme->em), 10));
    step = unit == 1 ? ceil(step) : step;
    const char *each = self->sums ? " of each node" : "";
    ShortText title = self->tile_bytes > 0 ? short_text("Memory%s (%s); a tile is %s", each, name,
                                                        format_bytes(self->tile_bytes).text)
                                           : short_text("Memory%s (%s)", each, name);
    for (int i = 0; i * step * unit <= self->most_room; i++) {
        int x = lround(point_at(self, plot, i * step * unit, 0).x);
        scene_box(scene, (Rect){x, rect_bottom(plot), theme->hairline, tick}, muted);
        scene_text(scene, (Rect){x - 2 * theme->em, rect_bottom(plot) + tick, 4 * theme->em, line},
                   TO_CENTRE, FACE_SMALL, muted, short_text("%g", i * step).text);
    }
    scene_text(scene, (Rect){plot.x, rect_bottom(plot) + tick + line, plot.width, line}, TO_CENTRE,
               FACE_BODY, theme->inks[COLOR_TEXT], title.text);
}

/* Each run's own loads, above the optimum for the room that it had. */
static void draw_markers(Scene *scene, const Sweep *self, Rect plot)
{
    const Theme *theme = self->context->theme;
    for (guint i = 0; i < self->curves->len; i++) {
        const Curve *curve = &g_array_index(self->curves, Curve, i);
        const SweepPoint *own = curve->points, *end = own + curve->n_points;
        while (own < end && !own->is_peak)
            own++;
        if (own < end && curve->loads != UNKNOWN)
            series_draw_marker(scene, theme,
                               point_at(self, plot, room_of(self, own), (double)curve->loads), i,
                               curve->ink);
    }
}

static void draw_key(Scene *scene, const Sweep *self, Rect box)
{
    const Theme *theme = self->context->theme;
    scene_box(scene, box, theme->inks[COLOR_BACKGROUND]);
    rect_take_top(&box, theme->em / 4);
    for (guint i = 0; i < self->curves->len; i++) {
        const Curve *curve = &g_array_index(self->curves, Curve, i);
        Rect row = rect_take_top(&box, key_line(theme)),
             sample = rect_take_left(&row, 5 * theme->em);
        double y = sample.y + sample.height / 2.0;
        series_draw_marker(scene, theme, (Point){sample.x + 0.9 * theme->em, y}, i, curve->ink);
        series_draw_line(
            scene, theme,
            (Point[]){{sample.x + 1.8 * theme->em, y}, {rect_right(sample) - 0.5 * theme->em, y}},
            2, i, curve->ink);
        scene_text(scene, row, TO_LEFT, FACE_SMALL, theme->inks[COLOR_TEXT], curve->name);
    }
}

static void draw_static(Scene *scene, void *data, const Layout *layout, const FrameGroup *group)
{
    const Sweep *self = data;
    const Theme *theme = self->context->theme;
    Rect plot = layout_slot(layout, group->index, 0, 0),
         panel = layout_panel(layout, group->index, 0);
    scene_text(scene, rect_take_top(&panel, fonts_line_height(theme->fonts, FACE_BODY)), TO_LEFT,
               FACE_BODY, theme->inks[COLOR_TEXT],
               !self->sums         ? "Loads"
               : self->beyond_gpus ? "Loads, summed over the nodes"
                                   : "Loads of the GPUs together");
    rect_take_right(&plot, theme_ems(theme, 1.3)); /* for half of the last number of the axis */
    draw_axes(scene, self, plot);
    draw_key(scene, self, key_box(self, plot));
    for (guint i = 0; i < self->curves->len; i++) {
        const Curve *curve = &g_array_index(self->curves, Curve, i);
        Point points[G_N_ELEMENTS(curve->points) + 1] = {0};
        for (unsigned j = 0; j < curve->n_points; j++)
            points[j] = point_at(self, plot, room_of(self, &curve->points[j]),
                                 (double)curve->points[j].loads);
        /* Past the last point, more memory changes nothing. */
        points[curve->n_points] = (Point){rect_right(plot), points[curve->n_points - 1].y};
        series_draw_line(scene, theme, points, curve->n_points + 1, i, curve->ink);
    }
    draw_markers(scene, self, plot);
}

static const ViewBody body = {open_sweep, prepare, draw_static, .close = close_sweep};

const View sweep_view = {
    .name = "sweep",
    .subject = "Optimal loads over memory sizes",
    .body = &body,
    .needs = KNOWS_OPERANDS,
    .needs_tiles = TRUE,
    .timeless = TRUE,
};
