#include "render/views/forecast/forecast_parts.h"

#define RECORDED "As recorded"

/* In ems. */
#define LEAST_BAR_LENGTH 6
#define GREATEST_ROW 14

typedef struct {
    Face face;
    int names, figures; /* widths */
} LeverColumns;

static ShortText change_text(const Lever *lever)
{
    if (lever->helps || lever->saving <= -LEAST_SAVING)
        return format_signed(short_text("%.0f%%", -100 * lever->saving).text);
    return short_text(lever->saving < LEAST_SAVING ? "no gain" : "unsure");
}

static ShortText time_text(const Lever *lever)
{
    return forecast_format_mark((double)lever->trial.makespan);
}

static LeverColumns measure(const Theme *theme, const Levers *levers, Face face)
{
    LeverColumns columns = {face, fonts_width(theme->fonts, face + 1, RECORDED),
                            fonts_width(theme->fonts, face + 1, "000 ms")};
    for (const Lever *lever = levers->all; lever < levers->all + levers->count; lever++) {
        columns.names =
            MAX(columns.names, fonts_width(theme->fonts, face, lever_name(lever, TRUE)));
        columns.figures =
            MAX(columns.figures, fonts_width(theme->fonts, face + 1, time_text(lever).text) +
                                     fonts_width(theme->fonts, face + 1, change_text(lever).text) +
                                     theme->em / 2);
    }
    columns.names += theme->em;
    columns.figures += theme->em / 2 + 1;
    return columns;
}

static int width_of(const Theme *theme, LeverColumns columns)
{
    return columns.names + columns.figures + theme_ems(theme, LEAST_BAR_LENGTH);
}

int lever_bars_least_width(const Theme *theme, const Run *run)
{
    return width_of(theme, measure(theme, run_levers(run), FACE_SMALL));
}

/* Cuts the name off the row's left, and returns the box of a bar that is `length` long. */
static Rect start_row(Scene *scene, const Theme *theme, Rect *row, int names, Face face,
                      const char *name, double length)
{
    Rect room = rect_take_left(row, names);
    rect_take_right(&room, theme->em / 2);
    scene_text(scene, room, TO_LEFT, face, theme->inks[COLOR_TEXT], name);
    return (Rect){row->x, row->y + row->height / 5, MAX((int)lround(length), theme->hairline),
                  row->height - 2 * (row->height / 5)};
}

static void draw_lever(Scene *scene, const Theme *theme, const ForecastInks *inks,
                       const Lever *lever, LeverColumns columns, Rect row, double scale)
{
    Rect bar = start_row(scene, theme, &row, columns.names, columns.face, lever_name(lever, TRUE),
                         scale * (double)lever->trial.makespan);
    scene_box(scene, bar, lever->helps ? inks->forecast : inks->faint);
    int low = (int)lround(scale * (double)lever->trial.forecast.low),
        high = (int)lround(scale * (double)lever->trial.forecast.high);
    int pen = MAX(theme->hairline, theme->em / 8), cap = MAX(bar.height / 3, 3 * pen);
    Ink ink = theme->inks[COLOR_TEXT],
        within = theme_ink_on(theme, lever->helps ? inks->forecast : inks->faint);
    int y = bar.y + (bar.height - pen) / 2, top = bar.y + (bar.height - cap) / 2;
    scene_box(scene, (Rect){bar.x + low, y, bar.width - low, pen}, within);
    scene_box(scene, (Rect){bar.x + low, top, pen, cap}, within);
    scene_box(scene, (Rect){rect_right(bar), y, high - bar.width, pen}, ink);
    scene_box(scene, (Rect){bar.x + high - pen, top, pen, cap}, ink);
    rect_take_left(&row, high + theme->em / 2);
    rect_take_left(&row,
                   scene_text(scene, row, TO_LEFT, columns.face + 1, ink, time_text(lever).text) +
                       theme->em / 2);
    scene_text(scene, row, TO_LEFT, columns.face + lever->helps,
               lever->helps ? inks->gain : theme->inks[COLOR_MUTED], change_text(lever).text);
}

void lever_bars_draw(Scene *scene, const Theme *theme, const ForecastInks *inks, const Run *run,
                     Rect box)
{
    const Levers *levers = run_levers(run);
    int least_row = fonts_line_height(theme->fonts, FACE_SMALL);
    int n_rows = MIN((int)levers->count + 1, box.height / least_row);
    if (n_rows <= 0)
        return;
    int height = MIN(box.height / n_rows, theme_ems(theme, GREATEST_ROW));
    LeverColumns columns = measure(theme, levers, FACE_LARGE);
    while (columns.face > FACE_SMALL &&
           (height < 3 * fonts_line_height(theme->fonts, columns.face) / 2 ||
            width_of(theme, columns) + theme_ems(theme, 2 * LEAST_BAR_LENGTH) > box.width))
        columns = measure(theme, levers, columns.face - 2);
    columns.names = CLAMP(box.width - columns.figures - 2 * theme->em, 0, columns.names);
    Time recorded = interval_length(run->window), longest = recorded;
    for (unsigned i = 0; i < levers->count; i++)
        longest = MAX(longest, levers->all[i].trial.forecast.high);
    double scale = MAX(box.width - columns.names - columns.figures, 1) / (double)longest;

    rect_take_top(&box, (box.height - n_rows * height) / 3);
    Rect row = rect_take_top(&box, height);
    Rect bar = start_row(scene, theme, &row, columns.names, columns.face + 1, RECORDED,
                         scale * (double)recorded);
    scene_box(scene, bar, inks->recorded);
    rect_take_left(&row, bar.width + theme->em / 2);
    scene_text(scene, row, TO_LEFT, columns.face + 1, theme->inks[COLOR_TEXT],
               format_span(recorded).text);
    for (int i = 0; i + 1 < n_rows; i++)
        draw_lever(scene, theme, inks, &levers->all[i], columns, rect_take_top(&box, height),
                   scale);
}
