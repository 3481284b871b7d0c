#include "render/parts/ramp.h"

#include "layouts/axis.h"

#define BAR_EMS 22

/* The palest level of a difference is this far from "none", so that it can be seen. */
#define PALEST_DIFFERENCE 0.14

void ramp_prepare(Ramp *ramp, const RenderContext *context, PaletteBuilder *palette)
{
    const Color *colors = context->theme->colors;
    ramp->diverging = context->set->is_difference;
    ramp->least = ramp->diverging ? -ramp->most : ramp->least;
    const Color *scale = &colors[ramp->diverging ? COLOR_DIFFERENCE : COLOR_HEAT];
    Color of_runs = {.count = 3};
    if (scale->count == 0) {
        of_runs.stops[0] = context_run_color(context, 0);
        of_runs.stops[1] = colors[COLOR_ABSENT].stops[0];
        of_runs.stops[2] = context_run_color(context, 1);
        scale = &of_runs;
    }
    ramp->zero = ramp->diverging
                     ? palette_add(palette, color_along(scale->stops, scale->count, 0.5))
                     : context->theme->inks[COLOR_ABSENT];
    for (int i = 0; i < RAMP_LEVELS; i++) {
        double place = i / (RAMP_LEVELS - 1.0), away = 2 * place - 1;
        away = copysign(PALEST_DIFFERENCE + (1 - PALEST_DIFFERENCE) * fabs(away), away);
        ramp->inks[i] = palette_add(palette, color_along(scale->stops, scale->count,
                                                         ramp->diverging ? (away + 1) / 2 : place));
        palette_request_blends(palette, ramp->inks[i], theme_ink_on(context->theme, ramp->inks[i]),
                               5);
    }
}

static double place_of(const Ramp *ramp, double value)
{
    if (ramp->kind == RAMP_LOGARITHMIC)
        return log(MAX(value, ramp->least) / ramp->least) / log(ramp->most / ramp->least);
    double margin = ramp->kind == RAMP_WHOLE ? 0.5 : 0;
    return (value - ramp->least + margin) / (ramp->most - ramp->least + 2 * margin);
}

static Ink ink_at(const Ramp *ramp, double place)
{
    return ramp->inks[(int)CLAMP(place * RAMP_LEVELS, 0, RAMP_LEVELS - 1)];
}

Ink ramp_ink(const Ramp *ramp, double value)
{
    return ramp->diverging && value == 0 ? ramp->zero : ink_at(ramp, place_of(ramp, value));
}

static int bar_width(const Theme *theme, int width)
{
    return MIN(theme_ems(theme, BAR_EMS * (0.6 + 0.4 * theme->roominess)), width);
}

/* The title stands before the bar if there is room, and else above it. */
static gboolean title_is_above(const Theme *theme, const Ramp *ramp, int width)
{
    return fonts_width(theme->fonts, FACE_BODY, ramp->title) + theme->em + bar_width(theme, width) >
           width;
}

Size ramp_bar_size(const Theme *theme, const Ramp *ramp, int width)
{
    int line = fonts_line_height(theme->fonts, FACE_BODY),
        ticks = fonts_line_height(theme->fonts, FACE_SMALL),
        title = fonts_width(theme->fonts, FACE_BODY, ramp->title);
    if (title_is_above(theme, ramp, width))
        return (Size){MIN(MAX(title, bar_width(theme, width)), width), 2 * line + ticks};
    return (Size){title + theme->em + bar_width(theme, width), line + ticks};
}

/* Returns where the label ends. It is left out unless it lies between `left` and `right`. */
static int draw_tick(Scene *scene, const Theme *theme, const Ramp *ramp, Rect bar, double value,
                     int left, int right)
{
    ShortText label = short_text("%.10g", value + 0.0);
    label = ramp->diverging && value != 0 ? format_signed(label.text) : label;
    int x = bar.x + lround(place_of(ramp, value) * (bar.width - theme->hairline)),
        width = fonts_width(theme->fonts, FACE_SMALL, label.text),
        start = CLAMP(x - width / 2, bar.x, rect_right(bar) - width);
    if (start < left || start + width > right)
        return left;
    scene_box(scene, (Rect){x, rect_bottom(bar), theme->hairline, theme->em / 4},
              theme->inks[COLOR_MUTED]);
    scene_text(scene,
               (Rect){start, rect_bottom(bar) + theme->em / 4, width,
                      fonts_line_height(theme->fonts, FACE_SMALL)},
               TO_LEFT, FACE_SMALL, theme->inks[COLOR_MUTED], label.text);
    return start + width + theme->em / 2;
}

static void draw_ticks(Scene *scene, const Theme *theme, const Ramp *ramp, Rect bar)
{
    int left = bar.x, right = rect_right(bar);
    if (ramp->kind == RAMP_LOGARITHMIC) {
        for (int power = ceil(log10(ramp->least)); pow(10, power) <= ramp->most; power++)
            left = draw_tick(scene, theme, ramp, bar, pow(10, power), left, right);
        return;
    }
    double step = axis_step(MAX(ramp->most - ramp->least, 1e-6), bar.width / theme_ems(theme, 3));
    if (ramp->kind == RAMP_WHOLE) { /* its ends are worth knowing exactly */
        step = MAX(step, 1);
        left = draw_tick(scene, theme, ramp, bar, ramp->least, left, right);
        draw_tick(scene, theme, ramp, bar, ramp->most, left, right);
        right = bar.x + place_of(ramp, ramp->most) * bar.width - theme->em / 2 -
                fonts_width(theme->fonts, FACE_SMALL, short_text("%+.0f", ramp->most).text);
    }
    for (int64_t i = ceil(ramp->least / step); i * step <= ramp->most; i++)
        left = draw_tick(scene, theme, ramp, bar, i * step, left, right);
}

void ramp_draw_bar(Scene *scene, const Theme *theme, const Ramp *ramp, Rect box)
{
    int line = fonts_line_height(theme->fonts, FACE_BODY);
    gboolean above = title_is_above(theme, ramp, box.width);
    Rect row = rect_take_top(&box, line);
    int title = scene_text(scene, row, TO_LEFT, FACE_BODY, theme->inks[COLOR_MUTED], ramp->title);
    if (above)
        row = rect_take_top(&box, line);
    else
        rect_take_left(&row, title + theme->em);
    Rect bar = {row.x, row.y + line / 8, bar_width(theme, row.width), line * 3 / 4};
    /* Each band runs to the end and the next covers it, so that viewers show no seams. */
    Ink last = NO_INK;
    for (int x = 0; x < bar.width; x++) {
        double place = (x + 0.5) / bar.width;
        Ink ink = ramp->kind == RAMP_WHOLE
                      ? ramp_ink(ramp, ramp->least + floor(place * (ramp->most - ramp->least + 1)))
                      : ink_at(ramp, place);
        if (ink != last)
            scene_box(scene, (Rect){bar.x + x, bar.y, bar.width - x, bar.height}, ink);
        last = ink;
    }
    draw_ticks(scene, theme, ramp, bar);
}
