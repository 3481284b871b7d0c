#include "render/parts/series.h"

#define MOST_CORNERS 20

void series_draw_line(Scene *scene, const Theme *theme, const Point *points, unsigned count,
                      unsigned index, Ink ink)
{
    scene_line(scene, points, count, theme->em / 7.0, index, ink);
}

/* Returns their count. They go past the start again, so that its corner is joined in an outline. */
static int find_corners(Point centre, double em, unsigned index, Point points[MOST_CORNERS + 2])
{
    /* Regular polygons. The radius is in ems, and the first corner in turns from straight up. */
    static const struct {
        int corners;
        double radius, turn;
    } shapes[] = {{MOST_CORNERS, 0.38, 0}, {4, 0.48, 0.125}, {3, 0.52, 0},    {4, 0.5, 0},
                  {3, 0.52, 0.5},          {5, 0.45, 0},     {3, 0.52, 0.25}, {3, 0.52, 0.75}};
    index %= G_N_ELEMENTS(shapes);
    int count = shapes[index].corners + 2;
    for (int i = 0; i < count; i++) {
        double angle = 2 * G_PI * (shapes[index].turn + (double)i / shapes[index].corners),
               radius = shapes[index].radius * em;
        points[i] = (Point){centre.x + radius * sin(angle), centre.y - radius * cos(angle)};
    }
    return count;
}

void series_draw_marker(Scene *scene, const Theme *theme, Point centre, unsigned index, Ink ink)
{
    Point points[MOST_CORNERS + 2];
    scene_line(scene, points, find_corners(centre, theme->em, index, points), theme->em / 7.0, 0,
               ink);
}

double series_point_scale(const Theme *theme)
{
    return theme->per_point ? theme->em : fonts_size(theme->fonts, FACE_LARGE);
}

void series_draw_point(Scene *scene, const Theme *theme, Point centre, unsigned index, Ink ink,
                       gboolean hollow)
{
    Point points[MOST_CORNERS + 2];
    double em = series_point_scale(theme);
    int count = find_corners(centre, em * (hollow ? 0.6 : 0.72), index, points);
    scene_polygon(scene, points, count, hollow ? theme->inks[COLOR_BACKGROUND] : ink);
    scene_line(scene, points, count, em / 12, 0, ink);
}
