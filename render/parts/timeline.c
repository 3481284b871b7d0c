#include "render/parts/timeline.h"

#include "layouts/axis.h"
#include "render/parts/lane.h"
#include "render/parts/run_inset.h"

static const Lane *const lanes[] = {&workers_lane, &bars_lane, &curves_lane};

#define N_LANES G_N_ELEMENTS(lanes)

struct Timeline {
    const RenderContext *context;
    void *open[N_LANES];
    LaneNeeds needs[N_LANES];
    Rect plots[N_LANES];
};

Timeline *timeline_new(const RenderContext *context)
{
    Timeline *timeline = g_new0(Timeline, 1);
    timeline->context = context;
    for (size_t i = 0; i < N_LANES; i++)
        timeline->open[i] = lanes[i]->open(context, &timeline->needs[i]);
    return timeline;
}

void timeline_free(Timeline *timeline)
{
    for (size_t i = 0; i < N_LANES; i++)
        if (timeline->open[i])
            lanes[i]->close(timeline->open[i]);
    g_free(timeline);
}

static int line_height(const Timeline *timeline)
{
    const Theme *theme = timeline->context->theme;
    return fonts_line_height(theme->fonts, FACE_SMALL) + theme->em / 4;
}

static gboolean has_time_axis(const Timeline *timeline)
{
    for (size_t i = 0; i < N_LANES; i++)
        if (timeline->open[i] && !lanes[i]->has_own_axis)
            return TRUE;
    return FALSE;
}

int timeline_height(const Timeline *timeline)
{
    int height = has_time_axis(timeline) ? line_height(timeline) : 0;
    for (size_t i = 0; i < N_LANES; i++)
        if (timeline->open[i])
            height +=
                (1 + lanes[i]->has_own_axis) * line_height(timeline) + timeline->needs[i].height;
    return height;
}

int timeline_slack(const Timeline *timeline)
{
    int slack = 0;
    for (size_t i = 0; i < N_LANES; i++)
        slack += timeline->needs[i].slack;
    return slack;
}

int timeline_useful_extra(const Timeline *timeline)
{
    for (size_t i = 0; i < N_LANES; i++)
        if (timeline->open[i])
            return timeline->needs[i].height * (lanes[i]->has_own_axis ? 4 : 3) / 2;
    return 0;
}

void lane_draw_key(Scene *scene, const Theme *theme, Rect *title, Ink ink, const char *name)
{
    int size = theme_ems(theme, 0.75);
    int width = MIN(fonts_width(theme->fonts, FACE_SMALL, name), theme_ems(theme, 14));
    if (title->width < size + theme->em / 3 + width)
        return;
    Rect swatch = {title->x, title->y + (title->height - size) / 2, size, size};
    if (ink == theme->inks[COLOR_BACKGROUND])
        scene_outline(scene, rect_grow(swatch, -theme->hairline), theme->hairline,
                      theme->inks[COLOR_MUTED]);
    else
        scene_box(scene, swatch, ink);
    rect_take_left(title, size + theme->em / 3);
    Rect room = {title->x, title->y, MIN(title->width, theme_ems(theme, 14)), title->height};
    rect_take_left(title,
                   scene_text(scene, room, TO_LEFT, FACE_SMALL, theme->inks[COLOR_MUTED], name) +
                       theme->em);
}

static int x_of(const Timeline *timeline, Rect plot, Time time)
{
    const Schedule *schedule = timeline->context->schedule;
    return plot.x + lround(plot.width * schedule_place(schedule, schedule->lead, time));
}

void lane_draw_tick(Scene *scene, const Theme *theme, Rect axis, double place, const char *label,
                    Rect *free)
{
    int x = axis.x + lround(place * (axis.width - theme->hairline)), tick = theme->em / 4,
        width = fonts_width(theme->fonts, FACE_SMALL, label),
        start = MIN(MAX(x - width / 2, axis.x), rect_right(*free) - width);
    /* A label may move aside at the ends of the axis, but must stay under its tick. */
    if (start < free->x || start + width + theme->hairline < x)
        return;
    scene_box(scene, (Rect){x, axis.y, theme->hairline, tick}, theme->inks[COLOR_MUTED]);
    scene_text(scene, (Rect){start, axis.y + tick, width, axis.height - tick}, TO_LEFT, FACE_SMALL,
               theme->inks[COLOR_MUTED], label);
    rect_take_left(free, start + width + theme->em - free->x);
}

static void draw_ticks_in(Scene *scene, const RenderContext *context, Rect axis, Interval piece,
                          Time step, Rect *free)
{
    const Schedule *schedule = context->schedule;
    Time origin = schedule->zero;
    for (Time time = (piece.start - origin + step - 1) / step * step; time <= piece.end - origin;
         time += step)
        lane_draw_tick(scene, context->theme, axis,
                       schedule_place(schedule, schedule->lead, time + origin),
                       format_clock(time, schedule->axis.end - origin, step).text, free);
}

/* Times, and under each skipped stretch its length. Those go first, unless they would crowd the
 * times out. */
static void draw_times(Scene *scene, const RenderContext *context, Rect axis, Rect free, int most)
{
    const Theme *theme = context->theme;
    const Schedule *schedule = context->schedule;
    gboolean labelled = (int)schedule->n_skips <= most / 3;
    Time step = ceil(axis_step((double)schedule_span(schedule, schedule->axis), most));
    Time start = schedule->axis.start;
    for (const Interval *skip = schedule->skips; skip < schedule->skips + schedule->n_skips;
         skip++) {
        ShortText label = short_text("%s skipped", format_span(interval_length(*skip)).text);
        double place = schedule_place(schedule, schedule->lead, skip->start / 2 + skip->end / 2);
        int width = labelled ? fonts_width(theme->fonts, FACE_SMALL, label.text) : 0;
        Rect before = free;
        before.width = axis.x + (int)lround(place * axis.width) -
                       (width / 2 + theme_ems(theme, labelled ? 2.5 : 0.5)) - free.x;
        draw_ticks_in(scene, context, axis, (Interval){start, skip->start}, step, &before);
        rect_take_left(&free, MIN(before.x, rect_right(before)) - free.x);
        if (labelled) {
            lane_draw_tick(scene, theme, axis, place, label.text, &free);
            rect_take_left(&free, theme_ems(theme, 1.5));
        }
        start = skip->end;
    }
    draw_ticks_in(scene, context, axis, (Interval){start, schedule->axis.end}, step, &free);
}

/* A skipped stretch is a pale band between two lines, through every lane. */
static void draw_skips(Scene *scene, const Timeline *timeline, PaletteBuilder *palette, Rect plot)
{
    const RenderContext *context = timeline->context;
    const Theme *theme = context->theme;
    const Schedule *schedule = context->schedule;
    for (const Interval *skip = schedule->skips; skip < schedule->skips + schedule->n_skips;
         skip++) {
        Ink edge = palette_add(palette, theme_pale(theme, theme->inks[COLOR_MUTED]));
        int left = x_of(timeline, plot, skip->start), right = x_of(timeline, plot, skip->end);
        scene_box(scene, (Rect){left, plot.y, MAX(right - left, theme->hairline), plot.height},
                  edge);
        if (right - left > 2 * theme->hairline)
            scene_box(scene,
                      (Rect){left + theme->hairline, plot.y, right - left - 2 * theme->hairline,
                             plot.height},
                      palette_add(palette, theme_pale(theme, edge)));
    }
}

static int most_ticks(const Theme *theme, Rect axis)
{
    return MAX(axis.width / theme_ems(theme, 5 + 5 * theme->roominess), 3);
}

void lane_draw_progress_axis(Scene *scene, const RenderContext *context, Rect axis, double first,
                             double last)
{
    double range = fmax(100 * (last - first), 1e-6),
           step = axis_step(range, most_ticks(context->theme, axis));
    const char *of_what = run_set_knows(context->set) & KNOWS_TASKS ? " of tasks" : " of the run";
    Rect free = axis;
    for (int64_t i = (int64_t)ceil(100 * first / step - 1e-9);
         (double)i * step <= 100 * last + 1e-9; i++)
        lane_draw_tick(scene, context->theme, axis, ((double)i * step - 100 * first) / range,
                       short_text("%g%%%s", (double)i * step, free.x == axis.x ? of_what : "").text,
                       &free);
}

void lane_draw_time_axis(Scene *scene, const RenderContext *context, Rect axis, Rect free)
{
    const Schedule *schedule = context->schedule;
    double first = progress_at(schedule->lead, schedule->axis.start),
           last = progress_at(schedule->lead, schedule->axis.end);
    if (schedule->by_progress && last > first)
        lane_draw_progress_axis(scene, context, axis, first, last);
    else
        draw_times(scene, context, axis, free, most_ticks(context->theme, axis));
}

void timeline_draw_static(Scene *scene, Timeline *timeline, PaletteBuilder *palette, Rect box)
{
    const Theme *theme = timeline->context->theme;
    if (schedule_is_zoomed(timeline->context->schedule)) {
        Rect inset = rect_take_right(&box, MIN(theme_ems(theme, 15), box.width / 4));
        run_inset_draw(
            scene, timeline->context, palette,
            rect_take_bottom(&inset, MIN(inset.height, 2 * line_height(timeline) + 3 * theme->em)),
            line_height(timeline));
        rect_take_right(&box, theme_ems(theme, 1 + theme->roominess));
    }
    int left = 0, right = 0, spare = box.height - timeline_height(timeline);
    for (size_t i = 0; i < N_LANES; i++) {
        left = MAX(left, MIN(timeline->needs[i].left, box.width / 4));
        right = MAX(right, MIN(timeline->needs[i].right, box.width * 2 / 5));
    }
    Ink rule = palette_add(palette, theme_pale(theme, theme->inks[COLOR_MUTED]));
    for (size_t i = 0; i < N_LANES; i++) {
        if (!timeline->open[i])
            continue;
        Rect title = rect_take_top(&box, line_height(timeline)), *plot = &timeline->plots[i];
        /* The first lane takes any spare height; one with slack may give some. */
        int extra = spare > 0 || timeline->needs[i].slack > 0 ? spare : 0;
        spare -= extra;
        *plot = rect_take_top(&box, timeline->needs[i].height + extra);
        rect_take_left(plot, left);
        rect_take_right(plot, right);
        if (!lanes[i]->has_own_axis)
            draw_skips(scene, timeline, palette, *plot);
        lanes[i]->draw_static(scene, timeline->open[i], palette, title, *plot);

        size_t next = i + 1;
        while (next < N_LANES && !timeline->open[next])
            next++;
        if (next < N_LANES && !lanes[next]->has_own_axis)
            continue;
        Rect line = rect_take_top(&box, line_height(timeline));
        scene_box(scene, (Rect){plot->x, line.y, plot->width, theme->hairline}, rule);
        if (!lanes[i]->has_own_axis)
            lane_draw_time_axis(scene, timeline->context,
                                (Rect){plot->x, line.y, plot->width, line.height}, line);
    }
}

void timeline_draw(Scene *scene, const Timeline *timeline, const Moment *moments,
                   unsigned n_moments)
{
    const RenderContext *context = timeline->context;
    const Theme *theme = context->theme;
    int width = (n_moments > 1 ? 1 : 2) * theme->hairline;
    for (size_t i = 0; i < N_LANES; i++) {
        Rect plot = timeline->plots[i];
        if (timeline->open[i] && lanes[i]->draw)
            lanes[i]->draw(scene, timeline->open[i], context->options->strip ? NULL : moments);
        for (unsigned m = 0; timeline->open[i] && !lanes[i]->has_own_axis && m < n_moments; m++) {
            int x = x_of(timeline, plot, moments[m].lead) - width / 2;
            scene_box(
                scene,
                (Rect){CLAMP(x, plot.x, rect_right(plot) - width), plot.y, width, plot.height},
                theme->inks[COLOR_TEXT]);
        }
    }
}
