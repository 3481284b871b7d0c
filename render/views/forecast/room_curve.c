#include "layouts/axis.h"
#include "render/views/forecast/forecast_parts.h"

#define TRIAL(curve, i) (&g_array_index(curve, Trial, i))

typedef struct {
    Rect box;
    double most_room, most_time; /* at the ends of the axes */
} RoomPlot;

static Point point_at(RoomPlot plot, double room, double time)
{
    return (Point){plot.box.x + plot.box.width * room / plot.most_room,
                   rect_bottom(plot.box) - plot.box.height * time / plot.most_time};
}

static void draw_title(Scene *scene, const Theme *theme, const Run *run, Rect line)
{
    const EnoughRoom *room = run_enough_room(run);
    const char *title = text_intern_printf("Enough memory: %s%s",
                                           enough_room_format(room, room->enough.room.amount).text,
                                           explanation_gpus_work(run) ? " a GPU" : "");
    Face face = FACE_LARGE_BOLD;
    while (face > FACE_SMALL_BOLD && fonts_width(theme->fonts, face, title) > line.width)
        face -= 2;
    if (fonts_width(theme->fonts, face, title) > line.width)
        title = text_intern_printf("Enough: %s",
                                   enough_room_format(room, room->enough.room.amount).text);
    scene_text(scene, line, TO_LEFT, face, theme->inks[COLOR_TEXT], title);
}

/* Takes its room from the left of the plot. */
static void draw_time_axis(Scene *scene, const Theme *theme, RoomPlot *plot)
{
    int line = fonts_line_height(theme->fonts, FACE_SMALL);
    double step =
        MAX(axis_step(plot->most_time, CLAMP(plot->box.height * 2 / (3 * line), 3, 7)), 1);
    int n_steps = (int)(plot->most_time / step);
    Time top = llround(plot->most_time);
    Rect names =
        rect_take_left(&plot->box, fonts_width(theme->fonts, FACE_SMALL,
                                               format_clock(top, top, llround(step)).text) +
                                       theme->em / 2);
    for (int i = 0; i <= n_steps; i++) {
        int y = (int)lround(point_at(*plot, 0, i * step).y);
        scene_box(scene, (Rect){plot->box.x, y, plot->box.width, theme->hairline},
                  theme->inks[i ? COLOR_ABSENT : COLOR_MUTED]);
        if (i > 0)
            scene_text(scene, (Rect){names.x, y - line / 2, names.width - theme->em / 3, line},
                       TO_RIGHT, FACE_SMALL, theme->inks[COLOR_MUTED],
                       format_clock(llround(i * step), top, llround(step)).text);
    }
}

static void draw_room_axis(Scene *scene, const Theme *theme, const EnoughRoom *room, RoomPlot plot)
{
    const char *name = "tiles";
    double unit = room->tile ? (double)room->tile : byte_unit(plot.most_room, &name);
    double step = axis_step(plot.most_room / unit, CLAMP(plot.box.width / (4 * theme->em), 1, 8));
    step = room->tile ? ceil(step) : step;
    int line = fonts_line_height(theme->fonts, FACE_SMALL), tick = theme->em / 4,
        bottom = rect_bottom(plot.box);
    Ink muted = theme->inks[COLOR_MUTED];
    for (int i = 0; i * step * unit <= plot.most_room; i++) {
        int x = (int)lround(point_at(plot, i * step * unit, 0).x);
        scene_box(scene, (Rect){x, bottom, theme->hairline, tick}, muted);
        scene_text(scene, (Rect){x - 2 * theme->em, bottom + tick, 4 * theme->em, line}, TO_CENTRE,
                   FACE_SMALL, muted, short_text("%g", i * step).text);
    }
    scene_text(scene, (Rect){plot.box.x, bottom + tick + line, plot.box.width, line}, TO_CENTRE,
               FACE_SMALL, muted, short_text("Room (%s)", name).text);
}

static void draw_line(Scene *scene, const Theme *theme, const ForecastInks *inks,
                      const GArray *curve, RoomPlot plot)
{
    guint count = curve->len;
    g_autofree Point *band = g_new(Point, 2 * count), *line = g_new(Point, count);
    for (guint i = 0; i < count; i++) {
        const Trial *trial = TRIAL(curve, i);
        double room = (double)trial->room.amount;
        line[i] = point_at(plot, room, (double)trial->makespan);
        band[i] = point_at(plot, room, (double)trial->forecast.high);
        band[2 * count - 1 - i] = point_at(plot, room, (double)trial->forecast.low);
    }
    scene_polygon(scene, band, 2 * count, inks->faint);
    scene_line(scene, line, count, MAX(theme->em / 6.0, theme->hairline), 0, inks->forecast);
}

/* A curve that falls leaves room above it to the right, and below it to the left. The name goes
 * there, beyond the `edge` of the band. */
static void draw_mark(Scene *scene, const Theme *theme, RoomPlot plot, Point at, double edge,
                      Ink ink, const char *name)
{
    int width = fonts_width(theme->fonts, FACE_SMALL_BOLD, name),
        line = fonts_line_height(theme->fonts, FACE_SMALL);
    gboolean is_above = edge <= at.y;
    double radius = theme->em * 0.4;
    int x = (int)(is_above ? at.x : at.x - width),
        y = (int)(is_above ? MIN(edge, at.y - radius) - line : MAX(edge, at.y + radius));
    scene_disc(scene, at, radius, ink);
    x = MAX(MIN(x, rect_right(plot.box) - width), plot.box.x);
    if (y + line <= rect_bottom(plot.box) && y >= plot.box.y - line / 2)
        scene_text(scene, (Rect){x, y, MIN(width, plot.box.width), line}, TO_LEFT, FACE_SMALL_BOLD,
                   ink, name);
}

void room_curve_draw(Scene *scene, const Theme *theme, const ForecastInks *inks, const Run *run,
                     const GArray *curve, Rect box)
{
    const EnoughRoom *room = run_enough_room(run);
    int line = fonts_line_height(theme->fonts, FACE_SMALL);
    draw_title(scene, theme, run, rect_take_top(&box, fonts_line_height(theme->fonts, FACE_LARGE)));
    rect_take_top(&box, line * 3 / 4);
    rect_take_bottom(&box, 2 * line + theme->em / 4);
    rect_take_right(&box, theme_ems(theme, 1.5)); /* for half of the last number of the axis */
    double recorded = (double)interval_length(run->window);
    RoomPlot plot = {box, (double)TRIAL(curve, curve->len - 1)->room.amount, recorded};
    double recorded_high = recorded;
    for (guint i = 0; i < curve->len; i++) {
        const Trial *trial = TRIAL(curve, i);
        plot.most_time = MAX(plot.most_time, (double)trial->forecast.high);
        if (trial->room.amount == room->recorded)
            recorded_high = MAX(recorded, (double)trial->forecast.high);
    }
    plot.most_time = MAX(plot.most_time, recorded_high * box.height / MAX(box.height - line, 1));
    draw_time_axis(scene, theme, &plot);
    draw_room_axis(scene, theme, room, plot);
    draw_line(scene, theme, inks, curve, plot);
    double enough = (double)room->enough.room.amount;
    draw_mark(scene, theme, plot, point_at(plot, enough, (double)room->enough.makespan),
              point_at(plot, 0, MIN(recorded, (double)room->enough.forecast.low)).y + 1, inks->gain,
              "enough");
    draw_mark(scene, theme, plot, point_at(plot, (double)room->recorded, recorded),
              point_at(plot, 0, recorded_high).y, theme->inks[COLOR_TEXT], "this run");
}
