/* The window of the run along an axis, with a cursor: its loads and evictions, or in a comparison
 * each run's curve of bytes moved; and on demand, the workers. */
#pragma once

#include "render/context/context.h"

typedef struct Timeline Timeline;

Timeline *timeline_new(const RenderContext *context);
void timeline_free(Timeline *timeline);

/* The usual height, or 0 if there is nothing to show; how much less would do; and how much more
 * would be of use. */
int timeline_height(const Timeline *timeline);
int timeline_slack(const Timeline *timeline);
int timeline_useful_extra(const Timeline *timeline);

void timeline_draw_static(Scene *scene, Timeline *timeline, PaletteBuilder *palette, Rect box);
void timeline_draw(Scene *scene, const Timeline *timeline, const Moment *moments,
                   unsigned n_moments);
