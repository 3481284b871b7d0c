/* The heading above each group of panels: in a comparison its run's name and progress, and in a
 * strip its moment. */
#pragma once

#include "render/context/context.h"

/* The two parts of each run's progress bar. */
typedef struct {
    Ink done[LIMIT_RUNS], to_do[LIMIT_RUNS];
} HeadingInks;

/* The least that a heading needs. Its height is 0 where a frame has one group. */
Size heading_size(const RenderContext *context);
HeadingInks heading_inks(const RenderContext *context, PaletteBuilder *palette);
void heading_draw(Scene *scene, const RenderContext *context, const HeadingInks *inks, Rect box,
                  const FrameGroup *group);
