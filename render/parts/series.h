/* The lines and markers of a chart. Each `index` has its own dashes and its own shape, so that
 * they can be told apart in grey. */
#pragma once

#include "render/context/theme.h"

void series_draw_line(Scene *scene, const Theme *theme, const Point *points, unsigned count,
                      unsigned index, Ink ink);

/* It is an outline, so that one marker shows through another. */
void series_draw_marker(Scene *scene, const Theme *theme, Point centre, unsigned index, Ink ink);

/* What a line of many points and its markers are measured in. It is larger on a screen, which is
 * seen from further away than print. */
double series_point_scale(const Theme *theme);

/* A smaller marker, for each point of such a line. */
void series_draw_point(Scene *scene, const Theme *theme, Point centre, unsigned index, Ink ink,
                       gboolean hollow);
