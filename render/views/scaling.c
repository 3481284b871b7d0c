/* A figure of many runs against another, such as GFlop/s against the working set, with a line for
 * each scheduler. Lines are solid, and told apart by their markers and the names at their ends. */
#include "render/parts/plot_axes.h"
#include "render/parts/series.h"
#include "render/views/view.h"

#define N_MARK_FORMS 4

typedef struct {
    const RenderContext *context;
    const Campaign *campaign;
    Scaling *scaling;
    Ink inks[LIMIT_LINES], text_inks[LIMIT_LINES];
} ScalingChart;

/* A name in the margin on the right of the plot. */
typedef struct {
    const char *text;
    Point end; /* of its line */
    int line;  /* its index; -1 for the optimum of several */
    gboolean is_optimum;
} EndLabel;

/* As against an optimum, which some evictions do reach. */
static gboolean is_bound(const Scaling *scaling)
{
    return scaling->y == COLUMN_MAKESPAN || scaling->y == COLUMN_GFLOPS;
}

static const char *optimum_name(const Scaling *scaling)
{
    return scaling->y == COLUMN_MAKESPAN ? "floor"
           : scaling->y == COLUMN_GFLOPS ? "ceiling"
                                         : "optimum";
}

/* --memory-limit gives the size of each working node. */
static uint64_t node_memory(const RenderContext *context, PictureSetup *setup)
{
    const GArray *limits = context->options->limits;
    uint64_t bytes = 0;
    for (guint i = 0; i < limits->len; i++) {
        const NodeSize *limit = &g_array_index(limits, NodeSize, i);
        if (limit->node)
            text_list_add(setup->warnings,
                          "--memory-limit for %s is not used: this chart takes one size for all "
                          "working nodes, so leave out the node's name",
                          limit->node);
        else
            bytes = limit->amount;
    }
    return bytes;
}

static void add_notes(const ScalingChart *self, PictureSetup *setup)
{
    const Scaling *scaling = self->scaling;
    const Campaign *campaign = self->campaign;
    if (scaling->mixed) {
        text_list_add(setup->notes, "median and range over %s", scaling->mixed);
        text_list_add(
            setup->warnings,
            "runs that differ in %s share a point, which shows their median and range; if "
            "they are not repeats, choose with --where %s=VALUE, or add %s to --by",
            scaling->mixed, scaling->mixed, scaling->mixed);
    } else if (scaling->mixes_memories) {
        text_list_add(setup->notes, "median and range over sizes of memory");
        text_list_add(setup->warnings,
                      "runs that differ in the size of their memory share a point; name that size "
                      "in --key, and choose with --where");
    } else if (scaling->most_runs > 1) {
        text_list_add(setup->notes, "median and range of %s%u runs",
                      scaling->fewest_runs < scaling->most_runs ? "up to " : "",
                      scaling->most_runs);
    }
    if (!campaign->goes_by_fields && campaign->by->len == 0 && scaling->most_runs > 1)
        text_list_add(setup->warnings,
                      "all runs are on one line; for a line for each scheduler, add a key such as "
                      "--key '{sched}-n{n}'");
    if (scaling->has_optimum)
        text_list_add(setup->notes, is_bound(scaling)
                                        ? "dotted: a bound that no choice of evictions can beat"
                                        : "dotted: with perfect evictions, in the same task order");
    if (scaling->n_unknown > 0)
        text_list_add(setup->warnings,
                      "the chart leaves out %s run%s whose %s or %s is unknown, such as %s",
                      format_count(scaling->n_unknown).text, plural(scaling->n_unknown),
                      variable_name(campaign, scaling->x), variable_name(campaign, scaling->y),
                      scaling->first_unknown);
}

/* Lines of one family share a colour. Where families outnumber the colours, these come again, and
 * the markers tell the lines apart. */
static Rgb line_color(const ScalingChart *self, guint index)
{
    const Color *colors = &self->context->theme->colors[COLOR_RUNS];
    g_autoptr(GPtrArray) families = g_ptr_array_new();
    guint own = 0;
    for (guint i = 0; i < self->scaling->lines->len; i++) {
        const char *family = SCALING_LINE(self->scaling, i)->family;
        if (!g_ptr_array_find(families, family, NULL))
            g_ptr_array_add(families, (gpointer)family);
    }
    g_ptr_array_find(families, SCALING_LINE(self->scaling, index)->family, &own);
    return families->len > colors->count
               ? colors->stops[own % colors->count]
               : context_name_color(self->context, (const char *const *)families->pdata,
                                    families->len, own);
}

static void choose_inks(ScalingChart *self, PaletteBuilder *palette)
{
    const Theme *theme = self->context->theme;
    for (guint i = 0; i < self->scaling->lines->len; i++) {
        Rgb color = line_color(self, i);
        self->inks[i] = palette_add(palette, color);
        self->text_inks[i] =
            palette_add(palette, color_blend(color, theme->colors[COLOR_TEXT].stops[0], 0.25));
        palette_request_blends(palette, theme->inks[COLOR_BACKGROUND], self->inks[i], 8);
        palette_request_blends(palette, theme->inks[COLOR_BACKGROUND], self->text_inks[i], 8);
    }
}

static Face label_face(const Theme *theme, gboolean is_optimum)
{
    return (theme->per_point ? FACE_SMALL : FACE_BODY) + !is_optimum;
}

static int label_height(const Theme *theme)
{
    return fonts_size(theme->fonts, label_face(theme, FALSE)) * 5 / 4;
}

/* Of the band above the plot in which the marks of memory are named. */
static int marks_height(const ScalingChart *self)
{
    return self->scaling->marks->len > 0 ? label_height(self->context->theme) / 2 : 0;
}

static void close_scaling(void *data)
{
    scaling_free(((ScalingChart *)data)->scaling);
    g_free(data);
}

static void *open_scaling(const Campaign *campaign, const RenderContext *context,
                          PictureSetup *setup, LayoutContent *content, GError **error)
{
    const Theme *theme = context->theme;
    Scaling *scaling = scaling_new(campaign, node_memory(context, setup), error);
    if (!scaling)
        return NULL;
    if (!options_show(context->options, PART_MARKS))
        scaling_drop_marks(scaling);
    ScalingChart *self = g_new(ScalingChart, 1);
    *self = (ScalingChart){context, campaign, .scaling = scaling};
    choose_inks(self, setup->palette);
    add_notes(self, setup);
    /* A chart's margins are the least that the layout grants it. */
    int least = plot_axes_text_height(theme) + marks_height(self) +
                label_height(theme) * (int)MAX(scaling->lines->len, 3);
    content->styles[0] = (PanelStyle){.bottom = least, .left = theme_ems(theme, 14), .worth = 1};
    content->chart_height =
        MAX(MIN(theme->size.width * 2 / 3, theme_ems(theme, 30)), least + theme->em);
    content->n_panels = content->n_styles = 1;
    return self;
}

static const char *subject(const void *data)
{
    const ScalingChart *self = data;
    const Campaign *campaign = self->campaign;
    const PictureOptions *options = self->context->options;
    Variable x = self->scaling->x, y = self->scaling->y;
    return text_intern_printf("%s against %s",
                              options->y_title ? options->y_title : variable_title(campaign, y),
                              options->x_title ? options->x_title : variable_heading(campaign, x));
}

/* From the longest form, which is 0. The shortest keeps what tells the marks apart. */
static ShortText mark_text(const Scaling *scaling, const MemoryMark *mark, int form)
{
    const MemoryMark *first = &g_array_index(scaling->marks, MemoryMark, 0);
    ShortText nodes = short_text("%u %s%s", mark->n_nodes, scaling->on_gpus ? "GPU" : "node",
                                 plural(mark->n_nodes)),
              bytes = column_format(COLUMN_MEMORY, mark->bytes);
    gboolean has_size = !isnan(mark->bytes),
             by_size = has_size && scaling->marks->len > 1 && first[0].n_nodes == first[1].n_nodes;
    const char *start = form == 0 && scaling->x != COLUMN_WORKING_SET ? "working set fills "
                        : form + 1 < N_MARK_FORMS                     ? "fills "
                                                                      : "";
    return form < 2 && has_size ? short_text("%s%s (%s)", start, nodes.text, bytes.text)
                                : short_text("%s%s", start, by_size ? bytes.text : nodes.text);
}

/* Names a mark above the plot, on either side of its line at `x`, between `from` and `to`. Returns
 * where the next name may start. */
static int label_mark(Scene *scene, const ScalingChart *self, const PlotAxes *axes,
                      const MemoryMark *mark, int from, int to)
{
    const Theme *theme = self->context->theme;
    Face face = label_face(theme, TRUE);
    int gap = theme->em / 3, height = label_height(theme),
        x = lround(plot_axes_point(axes, mark->x, 0).x);
    for (int form = 0; form < N_MARK_FORMS; form++) {
        ShortText text = mark_text(self->scaling, mark, form);
        int width = fonts_width(theme->fonts, face, text.text),
            left = x + gap + width <= to ? x + gap : x - gap - width;
        if (left < from)
            continue;
        scene_text(scene, (Rect){left, axes->plot.y - height, width, height}, TO_LEFT, face,
                   theme->inks[COLOR_MUTED], text.text);
        return MAX(left + width, x) + gap;
    }
    return x + gap;
}

static void draw_marks(Scene *scene, const ScalingChart *self, const PlotAxes *axes)
{
    const Theme *theme = self->context->theme;
    const GArray *marks = self->scaling->marks;
    Rect plot = axes->plot;
    int free_from = plot.x;
    for (guint i = 0; i < marks->len; i++) {
        const MemoryMark *mark = &g_array_index(marks, MemoryMark, i);
        double x = plot_axes_point(axes, mark->x, 0).x,
               next = i + 1 < marks->len ? plot_axes_point(axes, mark[1].x, 0).x - theme->em / 3.0
                                         : INFINITY;
        if (x <= plot.x || x > rect_right(plot) + 1)
            continue;
        scene_line(scene,
                   (Point[]){{x, plot.y - label_height(theme) * 0.8}, {x, rect_bottom(plot)}}, 2,
                   theme->em / 12.0, DASHED, theme->inks[COLOR_MUTED]);
        free_from =
            label_mark(scene, self, axes, mark, free_from, (int)fmin(next, rect_right(axes->box)));
    }
}

/* The bars of several lines stand a little apart, or they would hide each other. */
static void draw_ranges(Scene *scene, const ScalingChart *self, const PlotAxes *axes, guint index)
{
    const ScalingLine *line = SCALING_LINE(self->scaling, index);
    guint n_lines = self->scaling->lines->len;
    double em = series_point_scale(self->context->theme), cap = 0.18 * em,
           shift = n_lines > 1 ? 0.55 * em * (index / (n_lines - 1.0) - 0.5) : 0;
    for (guint i = 0; i < line->points->len; i++) {
        const ScalingPoint *point = LINE_POINT(line, i);
        Point low = plot_axes_point(axes, point->x, point->least),
              high = plot_axes_point(axes, point->x, point->greatest);
        low.x = high.x = low.x + shift;
        const Point bar[] = {{low.x - cap, low.y},   {low.x + cap, low.y},  low, high,
                             {high.x - cap, high.y}, {high.x + cap, high.y}};
        if (point->greatest > point->least)
            scene_line(scene, bar, G_N_ELEMENTS(bar), em / 12, 0, self->inks[index]);
    }
}

/* Draws the line or its optimum, and adds its label. Markers that would run together are left out.
 */
static void draw_line(Scene *scene, const ScalingChart *self, const PlotAxes *axes, guint index,
                      gboolean is_optimum, GArray *labels)
{
    const Theme *theme = self->context->theme;
    const ScalingLine *line = SCALING_LINE(self->scaling, index);
    g_autofree Point *points = g_new(Point, line->points->len);
    guint count = 0;
    for (guint i = 0; i < line->points->len; i++) {
        const ScalingPoint *point = LINE_POINT(line, i);
        if (!is_optimum || !isnan(point->optimum))
            points[count++] =
                plot_axes_point(axes, point->x, is_optimum ? point->optimum : point->y);
    }
    if (count > 1)
        scene_line(scene, points, count, series_point_scale(theme) / 7, is_optimum ? DOTTED : 0,
                   self->inks[index]);
    for (guint i = count, marked = count; i-- > 0;) {
        if (marked < count &&
            hypot(points[marked].x - points[i].x, points[marked].y - points[i].y) <
                (count > MOST_TICKS ? 2 : 0) * theme->em)
            continue;
        series_draw_point(scene, theme, points[i], line->variant, self->inks[index], is_optimum);
        marked = i;
    }
    const char *text = is_optimum ? optimum_name(self->scaling) : line->name;
    if (count > 0 && *text)
        g_array_append_vals(labels, &(EndLabel){text, points[count - 1], (int)index, is_optimum},
                            1);
}

/* Optima that end close together get one label. One that would push a line's name aside gets none,
 * since a note says what is dotted. */
static void thin_out_optima(GArray *labels, int height)
{
    for (guint i = labels->len; i-- > 0;) {
        const EndLabel *label = &g_array_index(labels, EndLabel, i);
        gboolean is_dropped = FALSE;
        for (guint j = 0; label->is_optimum && j < labels->len; j++) {
            EndLabel *other = &g_array_index(labels, EndLabel, j);
            gboolean is_near = j != i && fabs(other->end.y - label->end.y) < height;
            is_dropped |= is_near;
            other->line = is_near && other->is_optimum ? -1 : other->line;
        }
        if (is_dropped)
            g_array_remove_index(labels, i);
    }
}

static int label_indent(const Theme *theme)
{
    return (int)lround(1.3 * series_point_scale(theme));
}

/* A short stroke leads from a line's end to its name. If a line ends early, each name has its
 * line's marker instead.
 */
static void draw_labels(Scene *scene, const ScalingChart *self, const PlotAxes *axes,
                        GArray *labels)
{
    const Theme *theme = self->context->theme;
    int height = label_height(theme), edge = rect_right(axes->plot),
        left = edge + label_indent(theme), places[2 * LIMIT_LINES];
    thin_out_optima(labels,
                    height * (int)labels->len > axes->plot.height ? axes->plot.height : height);
    gboolean all_reach_edge = TRUE;
    for (guint i = 0; i < labels->len; i++) {
        Point end = g_array_index(labels, EndLabel, i).end;
        places[i] = (int)lround(end.y) - height / 2;
        all_reach_edge &= end.x >= edge - 2 * theme->em;
    }
    axis_part_labels(places, labels->len, height, axes->plot.y,
                     rect_bottom(axes->plot) + theme->em / 4);
    for (guint i = 0; i < labels->len; i++) {
        const EndLabel *label = &g_array_index(labels, EndLabel, i);
        Ink ink = label->line < 0 ? theme->inks[COLOR_MUTED] : self->text_inks[label->line];
        double em = series_point_scale(theme);
        Point start = {left - 0.25 * em, places[i] + height / 2.0};
        if (all_reach_edge)
            scene_line(scene, (Point[]){{label->end.x + 0.5 * em, label->end.y}, start}, 2,
                       theme->em / 14.0, 0, ink);
        else if (label->line >= 0)
            series_draw_point(scene, theme, (Point){left - 0.55 * em, start.y},
                              SCALING_LINE(self->scaling, label->line)->variant,
                              self->inks[label->line], label->is_optimum);
        scene_text(scene, (Rect){left, places[i], rect_right(axes->box) - left, height}, TO_LEFT,
                   label_face(theme, label->is_optimum), ink, label->text);
    }
}

static int labels_width(const ScalingChart *self, int width)
{
    const Theme *theme = self->context->theme;
    const Scaling *scaling = self->scaling;
    int widest = scaling->has_optimum
                     ? fonts_width(theme->fonts, label_face(theme, TRUE), optimum_name(scaling))
                     : 0;
    for (guint i = 0; i < scaling->lines->len; i++)
        widest = MAX(widest, fonts_width(theme->fonts, label_face(theme, FALSE),
                                         SCALING_LINE(scaling, i)->name));
    return MIN(label_indent(theme) + widest, width * 2 / 5);
}

static void draw_static(Scene *scene, void *data, const Layout *layout, const FrameGroup *group)
{
    const ScalingChart *self = data;
    const Theme *theme = self->context->theme;
    Rect box = layout_panel(layout, group->index, 0);
    PlotAxes axes = plot_axes_fit(self->context, self->campaign, self->scaling, box,
                                  marks_height(self), labels_width(self, box.width));
    plot_axes_draw(scene, theme, &axes);
    draw_marks(scene, self, &axes);
    g_autoptr(GArray) labels = g_array_new(FALSE, FALSE, sizeof(EndLabel));
    for (guint i = 0; i < self->scaling->lines->len; i++)
        draw_line(scene, self, &axes, i, TRUE, labels);
    for (guint i = 0; i < self->scaling->lines->len; i++) {
        draw_ranges(scene, self, &axes, i);
        draw_line(scene, self, &axes, i, FALSE, labels);
    }
    draw_labels(scene, self, &axes, labels);
}

static const ViewBody body = {.open_chart = open_scaling,
                              .draw_static = draw_static,
                              .close = close_scaling,
                              .subject = subject};

const View scaling_view = {
    .name = "scaling",
    .subject = "One figure against another",
    .body = &body,
    .timeless = TRUE,
};
