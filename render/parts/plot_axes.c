#include "render/parts/plot_axes.h"

#include <string.h>

/* A field with no more values than this has a tick at each. */
#define MOST_OWN_TICKS 10

typedef struct {
    double least, greatest;
} ValueRange;

static void widen(ValueRange *range, double value)
{
    *range = (ValueRange){fmin(range->least, value), fmax(range->greatest, value)};
}

static const char *tick_label(double value)
{
    ShortText text = fabs(value) >= 1e9 || value != round(value)
                         ? short_text("%g", fabs(value))
                         : format_count(llround(fabs(value)));
    return text_intern_printf("%s%s", value < 0 ? "−" : "", text.text);
}

/* The column whose units the variable has, or NONE for a plain number. */
static Column units_of(const Campaign *campaign, Variable variable)
{
    if (variable < N_COLUMNS)
        return variable;
    FieldKind kind = campaign->fields[variable - N_COLUMNS].kind;
    return kind == FIELD_SIZE ? COLUMN_MOVED : kind == FIELD_TIME ? COLUMN_MAKESPAN : NONE;
}

/* `title` is the user's, or NULL. The unit is added only if the axis is in one of its own. */
static const char *axis_title(const Campaign *campaign, Variable variable, const char *title,
                              const PlotAxis *own)
{
    if (!title)
        title = variable_title(campaign, variable);
    const char *unit = own->unit_name, *scale = own->axis.logarithmic ? "log scale" : NULL;
    if (unit && strstr(title, short_text("(%s)", unit).text))
        unit = NULL;
    if (!unit && !scale)
        return text_intern(title);
    return text_intern_printf("%s (%s%s%s)", title, unit ? unit : "", unit && scale ? ", " : "",
                              scale ? scale : "");
}

static PlotAxis numeric_axis(const Campaign *campaign, Variable variable, ValueRange range,
                             int most_ticks, unsigned style)
{
    Column units = units_of(campaign, variable);
    PlotAxis own = {.unit = 1};
    if (units != NONE)
        own.unit = column_unit(units, range.greatest, &own.unit_name);
    style |= units != NONE && column_table[units].quantity == QUANTITY_COUNT ? AXIS_WHOLE : 0;
    own.axis = axis_covering(range.least / own.unit, range.greatest / own.unit, most_ticks, style);
    for (unsigned i = 0; i < own.axis.n_ticks; i++)
        own.labels[i] = tick_label(own.axis.ticks[i]);
    return own;
}

static int by_x(gconstpointer a, gconstpointer b)
{
    return COMPARE((*(const ScalingPoint *const *)a)->x, (*(const ScalingPoint *const *)b)->x);
}

/* A point for each value of x, in order. */
static GPtrArray *distinct_points(const Scaling *scaling)
{
    GPtrArray *points = g_ptr_array_new();
    for (guint l = 0; l < scaling->lines->len; l++)
        for (guint i = 0; i < SCALING_LINE(scaling, l)->points->len; i++)
            g_ptr_array_add(points, LINE_POINT(SCALING_LINE(scaling, l), i));
    g_ptr_array_sort(points, by_x);
    guint kept = 0;
    for (guint i = 0; i < points->len; i++)
        if (kept == 0 || by_x(&points->pdata[kept - 1], &points->pdata[i]) != 0)
            points->pdata[kept++] = points->pdata[i];
    g_ptr_array_set_size(points, (gint)kept);
    return points;
}

/* As 512 MB, 2 GB and 16 GB, whose first labels a linear axis would press together. */
static gboolean grows_by_factors(const GPtrArray *points)
{
    const ScalingPoint *const *sorted = (const ScalingPoint *const *)points->pdata;
    double first = sorted[0]->x, span = sorted[points->len - 1]->x - first;
    return first > 0 && points->len > 2 && span > 9 * first &&
           sorted[1]->x - first < span / (2 * points->len);
}

/* A field is shown as the user wrote it, and its axis ends a little beyond its values. */
static void tick_own_values(PlotAxis *own, const GPtrArray *points, gboolean is_number)
{
    Axis *axis = &own->axis;
    const ScalingPoint *first = points->pdata[0], *last = points->pdata[points->len - 1];
    double margin = !is_number || points->len == 1 ? 0.3 : (last->x - first->x) / 20;
    axis->logarithmic = is_number && (axis->logarithmic || grows_by_factors(points));
    axis->low = axis->logarithmic ? first->x / 1.3 : first->x - margin;
    axis->high = last->x + (is_number && points->len > 1 ? 0 : margin);
    axis->n_ticks = 0;
    own->unit = 1;
    own->unit_name = NULL;
    for (guint i = 0; i < points->len; i += divide_up((int)points->len, MOST_TICKS)) {
        const ScalingPoint *point = points->pdata[i];
        own->labels[axis->n_ticks] = point->x_text;
        axis->ticks[axis->n_ticks++] = point->x;
    }
}

static PlotAxis fit_x(const Theme *theme, const Campaign *campaign, const Scaling *scaling,
                      int width)
{
    g_autoptr(GPtrArray) points = distinct_points(scaling);
    ValueRange range = {((ScalingPoint *)points->pdata[0])->x,
                        ((ScalingPoint *)points->pdata[points->len - 1])->x};
    /* A memory that all the runs exceed, or that is not far above them, belongs in the picture. */
    for (guint i = 0, n = scaling->marks->len; i < n; i++) {
        double mark = g_array_index(scaling->marks, MemoryMark, i).x;
        if (mark < 1.5 * range.greatest && mark > range.greatest / 100)
            widen(&range, mark);
    }
    gboolean is_number = variable_is_number(campaign, scaling->x);
    PlotAxis own = numeric_axis(campaign, scaling->x, is_number ? range : (ValueRange){0, 1},
                                MIN(width / theme_ems(theme, 3.2), 10), 0);
    if (!is_number || (scaling->x >= N_COLUMNS && points->len <= MOST_OWN_TICKS))
        tick_own_values(&own, points, is_number);
    return own;
}

static PlotAxis fit_y(const Theme *theme, const Campaign *campaign, const Scaling *scaling,
                      int height)
{
    ValueRange range = {NAN, NAN};
    for (guint l = 0; l < scaling->lines->len; l++)
        for (guint i = 0; i < SCALING_LINE(scaling, l)->points->len; i++) {
            const ScalingPoint *point = LINE_POINT(SCALING_LINE(scaling, l), i);
            widen(&range, point->least);
            widen(&range, point->greatest);
            widen(&range, point->optimum);
        }
    return numeric_axis(campaign, scaling->y, range, CLAMP(height / theme_ems(theme, 1.6), 3, 8),
                        AXIS_FROM_ZERO | AXIS_ENDS_ON_TICK);
}

/* Numbers are larger on a roomy canvas, which is seen from further away. */
static Face tick_face(const Theme *theme)
{
    return theme->per_point ? FACE_SMALL : FACE_BODY;
}

static int height_below(const Theme *theme)
{
    return theme->em / 4 + fonts_line_height(theme->fonts, tick_face(theme)) +
           fonts_line_height(theme->fonts, FACE_BODY);
}

static int height_above(const Theme *theme)
{
    return fonts_line_height(theme->fonts, FACE_BODY) + theme->em * 2 / 3;
}

int plot_axes_text_height(const Theme *theme)
{
    return height_above(theme) + height_below(theme);
}

PlotAxes plot_axes_fit(const RenderContext *context, const Campaign *campaign,
                       const Scaling *scaling, Rect box, int above, int beside)
{
    const Theme *theme = context->theme;
    PlotAxes axes = {.box = box, .plot = box};
    rect_take_top(&axes.plot, height_above(theme) + above);
    rect_take_bottom(&axes.plot, height_below(theme));
    axes.y = fit_y(theme, campaign, scaling, axes.plot.height);
    int numbers = 0;
    for (unsigned i = 0; i < axes.y.axis.n_ticks; i++)
        numbers = MAX(numbers, fonts_width(theme->fonts, tick_face(theme), axes.y.labels[i]));
    rect_take_left(&axes.plot, numbers + theme->em / 2);
    rect_take_right(&axes.plot, beside);
    axes.x = fit_x(theme, campaign, scaling, axes.plot.width);
    axes.x.title = axis_title(campaign, scaling->x, context->options->x_title, &axes.x);
    axes.y.title = axis_title(campaign, scaling->y, context->options->y_title, &axes.y);
    return axes;
}

Point plot_axes_point(const PlotAxes *axes, double x, double y)
{
    Rect plot = axes->plot;
    return (Point){plot.x + plot.width * axis_share(&axes->x.axis, x / axes->x.unit),
                   rect_bottom(plot) - plot.height * axis_share(&axes->y.axis, y / axes->y.unit)};
}

static void draw_y(Scene *scene, const Theme *theme, const PlotAxes *axes)
{
    Rect plot = axes->plot, box = axes->box;
    int line = fonts_line_height(theme->fonts, tick_face(theme));
    scene_text(scene, rect_take_top(&box, fonts_line_height(theme->fonts, FACE_BODY)), TO_LEFT,
               FACE_BODY, theme->inks[COLOR_TEXT], axes->y.title);
    for (unsigned i = 0; i < axes->y.axis.n_ticks; i++) {
        int y = lround(plot_axes_point(axes, 0, axes->y.axis.ticks[i] * axes->y.unit).y);
        scene_box(scene, (Rect){plot.x, y, plot.width, theme->hairline},
                  theme->inks[i ? COLOR_ABSENT : COLOR_MUTED]);
        scene_text(scene, (Rect){box.x, y - line / 2, plot.x - box.x - theme->em / 2, line},
                   TO_RIGHT, tick_face(theme), theme->inks[COLOR_MUTED], axes->y.labels[i]);
    }
}

/* Text is shortened to the room between two ticks. A number that would touch the last is left out.
 */
static void draw_x(Scene *scene, const Theme *theme, const PlotAxes *axes)
{
    Rect plot = axes->plot;
    const Axis *axis = &axes->x.axis;
    Face face = tick_face(theme);
    int line = fonts_line_height(theme->fonts, face), tick = theme->em / 4,
        top = rect_bottom(plot) + tick,
        widest = MAX(plot.width / (int)MAX(axis->n_ticks, 1) - theme->em / 3, theme_ems(theme, 5)),
        free_from = axes->box.x;
    for (unsigned i = 0; i < axis->n_ticks; i++) {
        int x = lround(plot_axes_point(axes, axis->ticks[i] * axes->x.unit, 0).x),
            width = MIN(fonts_width(theme->fonts, face, axes->x.labels[i]), widest),
            left = CLAMP(x - width / 2, axes->box.x, rect_right(axes->box) - width);
        scene_box(scene, (Rect){x, rect_bottom(plot), theme->hairline, tick},
                  theme->inks[COLOR_MUTED]);
        if (left < free_from)
            continue;
        scene_text(scene, (Rect){left, top, width, line}, TO_CENTRE, face, theme->inks[COLOR_MUTED],
                   axes->x.labels[i]);
        free_from = left + width + theme->em / 3;
    }
    scene_text(scene,
               (Rect){plot.x, top + line, plot.width, fonts_line_height(theme->fonts, FACE_BODY)},
               TO_CENTRE, FACE_BODY, theme->inks[COLOR_TEXT], axes->x.title);
}

void plot_axes_draw(Scene *scene, const Theme *theme, const PlotAxes *axes)
{
    draw_y(scene, theme, axes);
    draw_x(scene, theme, axes);
}
