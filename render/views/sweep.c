/* How much would more memory help? Each node's optimal loads over memory sizes. */
#include "render/views/view.h"

#include "layouts/axis.h"
#include "render/parts/readouts.h"
#include "replay/analyses/summary.h"
#include "replay/model/selection.h"

#define MOST_CURVES 8

typedef struct {
    const char *name;
    NodeSummary node;
    Ink ink; /* its run's, or in a lone run its own */
} Curve;

typedef struct {
    const RenderContext *context;
    GArray *curves;
    PanelStyle style;
    double most_room, most_loads;
    int64_t tile_bytes; /* 0 unless all tiles have this size */
    double step, top;   /* of the axis of loads */
} Sweep;

static double room_of(const Sweep *self, const SweepPoint *point)
{
    return (double)(run_set_is_sizeless(self->context->set) ? point->tiles : point->bytes);
}

/* The nodes that lacked room; if none did, all that ran tasks. */
static void add_curves(Sweep *self, PictureSetup *setup, unsigned index)
{
    const RenderContext *context = self->context;
    const RunSet *set = context->set;
    const Run *run = set->runs[index];
    g_autoptr(Summary) summary = summary_new(run);
    gboolean only_evicting =
        summary->total.evictions > 0 && context->options->selection.nodes->len == 0;
    for (uint32_t i = 0; i < run->n_nodes; i++) {
        const NodeSummary *node = &summary->nodes[i];
        if (node->n_sweep == 0 || (only_evicting && node->evictions <= 0) ||
            !selection_has_node(&context->options->selection, &run->nodes[i]))
            continue;
        if (self->curves->len == MOST_CURVES) {
            text_list_add(setup->notes, "the first %d nodes; --nodes picks others", MOST_CURVES);
            return;
        }
        if (node->approximate)
            text_list_add(setup->notes, "approximate: tiles differ in size");
        g_autofree char *name = g_strdup_printf("%s%s%s", set->n_runs > 1 ? set->labels[index] : "",
                                                set->n_runs > 1 ? " · " : "", run->nodes[i].name);
        g_array_append_vals(
            self->curves,
            &(Curve){text_intern(name), *node,
                     palette_add(setup->palette,
                                 theme_series(context->theme,
                                              set->n_runs > 1 ? index : self->curves->len))},
            1);
        self->most_room = fmax(self->most_room, room_of(self, &node->sweep[node->n_sweep - 1]));
        int64_t each = node->approximate ? 0 : node->sweep->bytes / MAX(node->sweep->tiles, 1);
        self->tile_bytes = self->curves->len == 1 || self->tile_bytes == each ? each : 0;
        self->most_loads = fmax(self->most_loads, MAX(node->sweep[0].loads, node->loads));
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
    self->style = (PanelStyle){
        .top = fonts_line_height(theme->fonts, FACE_BODY) + theme->em * 3 / 4,
        .bottom = 2 * line + theme->em / 2,
        .left = fonts_width(theme->fonts, FACE_SMALL, format_count(1.5 * self->most_loads).text) +
                theme->em / 2,
        .worth = 1};
    content->n_panels = content->n_styles = 1;
    content->styles[0] = self->style;
    return self;
}

static void prepare(void *data, PictureSetup *setup, const Layout *layout, Legend *legend)
{
    Sweep *self = data;
    const RenderContext *context = self->context;
    const Theme *theme = context->theme;
    int ticks = 2 * layout->panel.slots->height / (3 * fonts_line_height(theme->fonts, FACE_SMALL));
    self->step = ceil(axis_step(self->most_loads, CLAMP(ticks, 3, 8)));
    self->top = self->step * ceil(self->most_loads / self->step);
    for (guint i = 0; i < self->curves->len; i++)
        palette_request_blends(setup->palette, theme->inks[COLOR_BACKGROUND],
                               g_array_index(self->curves, Curve, i).ink, 12);
    legend_add(legend, (CellStyle){0}, "Lines: the optimum for the same task order.");
    if (run_set_knows(context->set) & KNOWS_RESIDENCY)
        legend_add(legend, (CellStyle){0}, "Dots: the run itself.");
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
        scene_text(
            scene,
            (Rect){plot.x - self->style.left, y - line / 2, self->style.left - theme->em / 2, line},
            TO_RIGHT, FACE_SMALL, muted, format_count(i * step).text);
    }
    const char *name = "tiles";
    double unit = run_set_is_sizeless(context->set) ? 1 : byte_unit(self->most_room, &name);
    step = axis_step(self->most_room / unit, MIN(plot.width / (4 * theme->em), 10));
    step = unit == 1 ? ceil(step) : step;
    ShortText title = self->tile_bytes > 0 ? short_text("Memory (%s); a tile is %s", name,
                                                        format_bytes(self->tile_bytes).text)
                                           : short_text("Memory (%s)", name);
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
static void draw_dots(Scene *scene, const Sweep *self, Rect plot)
{
    const Theme *theme = self->context->theme;
    Point dots[MOST_CURVES];
    Ink inks[MOST_CURVES];
    unsigned count = 0;
    for (guint i = 0; i < self->curves->len; i++) {
        const NodeSummary *node = &g_array_index(self->curves, Curve, i).node;
        const SweepPoint *own = node->sweep;
        while (own < node->sweep + node->n_sweep && own->tiles != node->peak_tiles)
            own++;
        if (own == node->sweep + node->n_sweep || node->loads == UNKNOWN)
            continue;
        dots[count] = point_at(self, plot, room_of(self, own), node->loads);
        inks[count] = g_array_index(self->curves, Curve, i).ink;
        scene_line(scene,
                   (Point[]){dots[count], point_at(self, plot, room_of(self, own), own->loads)}, 2,
                   theme->em / 10.0, i, inks[count]);
        count++;
    }
    for (unsigned i = 0; i < count; i++) {
        double radius = 0.35 * theme->em; /* and more, to show from under the dots that cover it */
        for (unsigned j = i + 1; j < count; j++)
            radius += hypot(dots[i].x - dots[j].x, dots[i].y - dots[j].y) < 0.3 * theme->em
                          ? 0.16 * theme->em
                          : 0;
        scene_disc(scene, dots[i], radius, inks[i]);
    }
}

static void draw_static(Scene *scene, void *data, const Layout *layout, const FrameGroup *group)
{
    const Sweep *self = data;
    const Theme *theme = self->context->theme;
    Rect plot = layout_slot(layout, group->index, 0, 0),
         panel = layout_panel(layout, group->index, 0);
    scene_text(scene, rect_take_top(&panel, fonts_line_height(theme->fonts, FACE_BODY)), TO_LEFT,
               FACE_BODY, theme->inks[COLOR_TEXT], "Loads");
    const Curve *curves = (const Curve *)self->curves->data;
    int line = theme_ems(theme, 1.2), names = 0, tops[MOST_CURVES];
    for (guint i = 0; i < self->curves->len; i++)
        names = MAX(names, fonts_width(theme->fonts, FACE_SMALL_BOLD, curves[i].name));
    Rect margin = rect_take_right(&plot, MIN(names + 3 * theme->em, plot.width * 2 / 5));
    draw_axes(scene, self, plot);
    for (guint i = 0; i < self->curves->len; i++) {
        const NodeSummary *node = &curves[i].node;
        Point points[SWEEP_POINTS + 1] = {0};
        for (unsigned j = 0; j < node->n_sweep; j++)
            points[j] = point_at(self, plot, room_of(self, &node->sweep[j]), node->sweep[j].loads);
        /* Past the last point, more memory changes nothing. */
        points[node->n_sweep] = (Point){rect_right(plot), points[node->n_sweep - 1].y};
        tops[i] = lround(points[node->n_sweep].y) - line / 2;
        scene_line(scene, points, node->n_sweep + 1, theme->em / 6.0, i, curves[i].ink);
    }
    draw_dots(scene, self, plot);
    axis_part_labels(tops, self->curves->len, line, plot.y, rect_bottom(plot));
    /* Each name follows a sample of its line. */
    Rect samples = rect_take_left(&margin, theme_ems(theme, 2.8));
    for (guint i = 0; i < self->curves->len; i++) {
        double y = tops[i] + line / 2.0;
        scene_line(
            scene,
            (Point[]){{samples.x + 0.6 * theme->em, y}, {rect_right(samples) - 0.4 * theme->em, y}},
            2, theme->em / 6.0, i, curves[i].ink);
        scene_text(scene, (Rect){margin.x, tops[i], margin.width, line}, TO_LEFT, FACE_SMALL_BOLD,
                   curves[i].ink, curves[i].name);
    }
}

static const ViewBody body = {open_sweep, prepare, draw_static, NULL, NULL, close_sweep};

const View sweep_view = {
    .name = "sweep",
    .subject = "Optimal loads of each node over memory sizes",
    .body = &body,
    .needs = KNOWS_OPERANDS,
    .needs_tiles = TRUE,
    .timeless = TRUE,
};
