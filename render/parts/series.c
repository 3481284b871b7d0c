#include "render/parts/series.h"

#define MOST_CORNERS 20

void series_draw_line(Scene *scene, const Theme *theme, const Point *points, unsigned count,
                      unsigned index, Ink ink)
{
    scene_line(scene, points, count, theme->em / 7.0, index, ink);
}

void series_draw_marker(Scene *scene, const Theme *theme, Point centre, unsigned index, Ink ink)
{
    /* Regular polygons. The radius is in ems, and the first corner in turns from straight up. */
    static const struct {
        int corners;
        double radius, turn;
    } shapes[] = {{MOST_CORNERS, 0.38, 0}, {4, 0.48, 0.125}, {3, 0.52, 0},    {4, 0.5, 0},
                  {3, 0.52, 0.5},          {5, 0.45, 0},     {3, 0.52, 0.25}, {3, 0.52, 0.75}};
    index %= G_N_ELEMENTS(shapes);
    Point points[MOST_CORNERS + 2];
    int count = shapes[index].corners + 2; /* past the start again, so that its corner is joined */
    for (int i = 0; i < count; i++) {
        double angle = 2 * G_PI * (shapes[index].turn + (double)i / shapes[index].corners),
               radius = shapes[index].radius * theme->em;
        points[i] = (Point){centre.x + radius * sin(angle), centre.y - radius * cos(angle)};
    }
    scene_line(scene, points, count, theme->em / 7.0, 0, ink);
}
