#include "render/parts/timeline.h"

#include "layouts/axis.h"
#include "render/parts/lane.h"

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

int timeline_height(const Timeline *timeline)
{
    int height = 0;
    for (size_t i = 0; i < N_LANES; i++)
        if (timeline->open[i])
            height += line_height(timeline) + timeline->needs[i].height;
    return height ? height + line_height(timeline) : 0;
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
        if (timeline->open[i] && lanes[i]->stretches)
            return timeline->needs[i].height * 3 / 2;
    return 0;
}

void lane_draw_key(Scene *scene, const Theme *theme, Rect *title, Ink ink, const char *name)
{
    int size = theme_ems(theme, 0.75);
    if (title->width < theme_ems(theme, 5))
        return;
    scene_box(scene, (Rect){title->x, title->y + (title->height - size) / 2, size, size}, ink);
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

static void draw_tick(Scene *scene, const Theme *theme, Rect axis, double place, const char *label,
                      Rect *free)
{
    int x = axis.x + lround(place * (axis.width - theme->hairline)), tick = theme->em / 4,
        width = fonts_width(theme->fonts, FACE_SMALL, label),
        start = MIN(MAX(x - width / 2, axis.x), rect_right(*free) - width);
    if (start < free->x)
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
    Time origin = schedule->origin;
    for (Time time = (piece.start - origin + step - 1) / step * step; time <= piece.end - origin;
         time += step)
        draw_tick(scene, context->theme, axis,
                  schedule_place(schedule, schedule->lead, time + origin),
                  format_clock(time, schedule->whole.end - origin, step).text, free);
}

/* Times, and under each skipped stretch its length. Those go first, unless they would crowd the
 * times out. */
static void draw_times(Scene *scene, const RenderContext *context, Rect axis, Rect free, int most)
{
    const Theme *theme = context->theme;
    const Schedule *schedule = context->schedule;
    gboolean labelled = (int)schedule->n_skips <= most / 3;
    Time step = ceil(axis_step((double)schedule_span(schedule, schedule->whole), most));
    Time start = schedule->whole.start;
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
            draw_tick(scene, theme, axis, place, label.text, &free);
            rect_take_left(&free, theme_ems(theme, 1.5));
        }
        start = skip->end;
    }
    draw_ticks_in(scene, context, axis, (Interval){start, schedule->whole.end}, step, &free);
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

static void draw_axis(Scene *scene, const Timeline *timeline, PaletteBuilder *palette, Rect axis,
                      Rect free)
{
    const RenderContext *context = timeline->context;
    const Theme *theme = context->theme;
    const Schedule *schedule = context->schedule;
    int most = axis.width / theme_ems(theme, 5 + 5 * theme->roominess);
    if (schedule->by_progress) {
        int step = axis_step(100, most);
        for (int percent = 0; percent <= 100; percent += MAX(step, 10))
            draw_tick(scene, theme, axis, percent / 100.0,
                      short_text(percent ? "%d%%" : "%d%% of tasks", percent).text, &free);
    } else {
        draw_times(scene, context, axis, free, MAX(most, 3));
    }
    scene_box(scene, (Rect){axis.x, axis.y, axis.width, theme->hairline},
              palette_add(palette, theme_pale(theme, theme->inks[COLOR_MUTED])));
    /* A window that is only part of the run is underlined. */
    int start = x_of(timeline, axis, schedule->window.start),
        end = x_of(timeline, axis, schedule->window.end);
    if (end - start < axis.width)
        scene_box(scene,
                  (Rect){start, axis.y, MAX(end - start, theme->hairline), 3 * theme->hairline},
                  theme->inks[COLOR_TEXT]);
}

void timeline_draw_static(Scene *scene, Timeline *timeline, PaletteBuilder *palette, Rect box)
{
    int left = 0, right = 0, spare = box.height - timeline_height(timeline);
    for (size_t i = 0; i < N_LANES; i++) {
        left = MAX(left, MIN(timeline->needs[i].left, box.width / 4));
        right = MAX(right, MIN(timeline->needs[i].right, box.width * 2 / 5));
    }
    for (size_t i = 0; i < N_LANES; i++) {
        if (!timeline->open[i])
            continue;
        Rect title = rect_take_top(&box, line_height(timeline)), *plot = &timeline->plots[i];
        *plot = rect_take_top(&box, timeline->needs[i].height + (lanes[i]->stretches ? spare : 0));
        rect_take_left(plot, left);
        rect_take_right(plot, right);
        draw_skips(scene, timeline, palette, *plot);
        lanes[i]->draw_static(scene, timeline->open[i], palette, title, *plot);
    }
    draw_axis(scene, timeline, palette,
              (Rect){box.x + left, box.y, box.width - left - right, box.height}, box);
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
        for (unsigned m = 0; timeline->open[i] && m < n_moments; m++) {
            int x = x_of(timeline, plot, moments[m].lead) - width / 2;
            scene_box(
                scene,
                (Rect){CLAMP(x, plot.x, rect_right(plot) - width), plot.y, width, plot.height},
                theme->inks[COLOR_TEXT]);
        }
    }
}
