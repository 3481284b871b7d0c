#include "render/parts/stacked_bars.h"

#define GROUP_GAP 0.5      /* rows */
#define LEAST_IN_KEY 0.002 /* of a bar: a smaller part cannot be seen */

#define BAR(chart, i) (&g_array_index((chart)->bars, StackedBar, i))

static double total_of(const StackedBar *bar)
{
    double total = 0;
    for (int part = 0; part < MOST_BAR_PARTS; part++)
        total += bar->parts[part];
    return total;
}

/* Draws the title and the key at the top of `box`, or only measures them if `scene` is NULL.
 * Returns their height. */
static int draw_heading(Scene *scene, const BarChart *chart, const Theme *theme, Rect box)
{
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(LegendEntry));
    Legend key = {.entries = entries};
    for (int part = 0; part < MOST_BAR_PARTS; part++) {
        gboolean occurs = FALSE;
        for (guint i = 0; i < chart->bars->len; i++)
            occurs |= BAR(chart, i)->parts[part] > LEAST_IN_KEY * total_of(BAR(chart, i));
        if (occurs)
            legend_add(&key, (CellStyle){.fill = chart->inks[part]}, "%s", chart->part_names[part]);
    }
    int top = box.y, gap = theme_ems(theme, 0.2 + 0.3 * theme->roominess);
    Rect title = rect_take_top(&box, fonts_line_height(theme->fonts, FACE_LARGE));
    if (scene)
        scene_text(scene, title, TO_LEFT, FACE_LARGE_BOLD, theme->inks[COLOR_TEXT], chart->title);
    rect_take_top(&box, gap);
    return box.y - top + legend_draw(scene, theme, &key, box) + gap;
}

double bar_chart_rows(const BarChart *chart)
{
    double rows = chart->bars->len;
    for (guint i = 1; i < chart->bars->len; i++)
        rows += BAR(chart, i)->starts_group ? GROUP_GAP : 0;
    return rows;
}

int bar_chart_height(const BarChart *chart, const Theme *theme, int width, int row_height)
{
    return draw_heading(NULL, chart, theme, (Rect){0, 0, width, 0}) +
           (int)(row_height * bar_chart_rows(chart));
}

static Face group_face(gboolean roomy)
{
    return roomy ? FACE_BODY_BOLD : FACE_SMALL_BOLD;
}

static Face face_of(const StackedBar *bar, gboolean roomy)
{
    return (roomy ? FACE_BODY : FACE_SMALL) + !bar->minor;
}

/* Of the bars' own names, or of their groups', with the space after it. */
static int widest_name(const BarChart *chart, const Theme *theme, gboolean of_groups,
                       gboolean roomy)
{
    int width = 0;
    for (guint i = 0; i < chart->bars->len; i++) {
        const StackedBar *bar = BAR(chart, i);
        if (!of_groups)
            width = MAX(width, fonts_width(theme->fonts, face_of(bar, roomy), bar->name));
        else if (bar->group)
            width = MAX(width, fonts_width(theme->fonts, group_face(roomy), bar->group));
    }
    return width ? width + theme_ems(theme, 0.7) : 0;
}

static int width_of_groups(const BarChart *chart, const Theme *theme, int width, gboolean roomy)
{
    return MIN(widest_name(chart, theme, TRUE, roomy), width / 3);
}

static gboolean is_roomy(const Theme *theme, int row_height)
{
    return row_height >= fonts_line_height(theme->fonts, FACE_BODY);
}

int bar_chart_names_width(const BarChart *chart, const Theme *theme, int width, int row_height)
{
    gboolean roomy = is_roomy(theme, row_height);
    int groups = width_of_groups(chart, theme, width, roomy);
    return groups + MIN(widest_name(chart, theme, FALSE, roomy), width * 2 / 5 - groups / 2);
}

static ShortText format_for(const BarChart *chart, const StackedBar *bar, double value)
{
    return (bar->format ? bar->format : chart->format)(value);
}

static gboolean fits(const Theme *theme, Face face, const char *text, Rect box)
{
    return fonts_width(theme->fonts, face, text) + theme->em / 5 <= box.width &&
           box.height >= fonts_size(theme->fonts, face);
}

/* Returns where the bar ends. A part has its number if that fits. */
static int draw_bar(Scene *scene, const BarChart *chart, const Theme *theme, const StackedBar *bar,
                    Rect box, double scale, Face face)
{
    double reached = 0;
    int left = box.x;
    for (int part = 0; part < MOST_BAR_PARTS; part++) {
        reached += bar->parts[part];
        int right = box.x + (int)lround(reached * scale);
        Rect piece = {left, box.y, right - left, box.height};
        left = right;
        if (piece.width > 3 * theme->hairline)
            rect_take_right(&piece, theme->hairline);
        if (rect_is_empty(piece))
            continue;
        scene_box(scene, piece, chart->inks[part]);
        ShortText number = format_for(chart, bar, bar->parts[part]);
        Face fitting = fits(theme, face, number.text, piece) ? face : FACE_SMALL;
        if (fits(theme, fitting, number.text, piece))
            scene_text(scene, piece, TO_CENTRE, fitting, theme_ink_on(theme, chart->inks[part]),
                       number.text);
    }
    return left;
}

void bar_chart_draw(Scene *scene, const BarChart *chart, const Theme *theme, Rect box,
                    int row_height, gboolean named)
{
    draw_heading(scene, chart, theme, box);
    box = rect_take_bottom(&box, (int)(row_height * bar_chart_rows(chart)));
    int totals_width = 0, gap = theme->em / 2;
    gboolean roomy = is_roomy(theme, row_height);
    double longest = 1;
    for (guint i = 0; i < chart->bars->len; i++) {
        double total = total_of(BAR(chart, i));
        longest = MAX(longest, total);
        totals_width = MAX(totals_width, fonts_width(theme->fonts, face_of(BAR(chart, i), roomy),
                                                     format_for(chart, BAR(chart, i), total).text));
    }
    int groups_width = named ? width_of_groups(chart, theme, box.width, roomy) : 0,
        names_width = named ? bar_chart_names_width(chart, theme, box.width, row_height) : 0;
    double scale = (box.width - names_width - gap - totals_width) / longest;
    for (guint i = 0; i < chart->bars->len; i++) {
        const StackedBar *bar = BAR(chart, i);
        Face face = face_of(bar, roomy);
        Ink ink =
            theme->inks[bar->minor && !BAR(chart, 0)->starts_group ? COLOR_MUTED : COLOR_TEXT];
        rect_take_top(&box, i > 0 && bar->starts_group ? (int)(row_height * GROUP_GAP) : 0);
        Rect row = rect_take_top(&box, row_height);
        rect_take_bottom(&row, row_height / 8);
        rect_take_top(&row, row_height / 8);
        Rect group = rect_take_left(&row, groups_width),
             name = rect_take_left(&row, names_width - groups_width);
        rect_take_right(&group, gap);
        if (bar->group && named)
            scene_text(scene, group, TO_LEFT, group_face(roomy), ink, bar->group);
        rect_take_right(&name, gap);
        if (named)
            scene_text(scene, name, TO_LEFT, face, ink, bar->name);
        if (bar->missing) {
            scene_text(scene, row, TO_LEFT, FACE_SMALL, theme->inks[COLOR_MUTED], bar->missing);
            continue;
        }
        rect_take_left(
            &row, draw_bar(scene, chart, theme, bar, row, scale, roomy ? FACE_BODY : FACE_SMALL) -
                      row.x + gap);
        scene_text(scene, row, TO_LEFT, face, ink, format_for(chart, bar, total_of(bar)).text);
    }
}
