/* The two axes of a scaling chart: their ranges, their text, and where a value lies between them.
 */
#pragma once

#include "layouts/axis.h"
#include "render/context/context.h"
#include "replay/campaign/scaling.h"

typedef struct {
    Axis axis;                              /* in `unit` */
    double unit;                            /* such as a MiB, in the variable's own */
    const char *unit_name;                  /* or NULL */
    const char *title, *labels[MOST_TICKS]; /* interned */
} PlotAxis;

typedef struct {
    PlotAxis x, y;
    Rect box;  /* with the titles and the numbers */
    Rect plot; /* between the axes */
} PlotAxes;

/* Fits the axes into `box`. They leave `above` free between the upper title and the plot, and
 * `beside` on the plot's right. */
PlotAxes plot_axes_fit(const RenderContext *context, const Campaign *campaign,
                       const Scaling *scaling, Rect box, int above, int beside);

/* The height that their text takes. */
int plot_axes_text_height(const Theme *theme);

Point plot_axes_point(const PlotAxes *axes, double x, double y);

void plot_axes_draw(Scene *scene, const Theme *theme, const PlotAxes *axes);
