/* The heading above each group of panels: in a comparison its run's name and progress, and in a
 * strip its moment. A strip of several runs names each moment above its column, and each run above
 * its row. */
#pragma once

#include "render/context/context.h"

/* Sets the `heading` and the `banner`. Both are 0 where a frame has one group. */
void headings_describe(const RenderContext *context, LayoutContent *content);

/* `run_ink` is that of context_run_color(). `with_moved` adds the bytes that the run has moved. */
void heading_draw(Scene *scene, const RenderContext *context, const Layout *layout,
                  const FrameGroup *group, Ink run_ink, gboolean with_moved);
