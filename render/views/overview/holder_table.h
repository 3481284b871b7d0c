/* A row for each holder, with its colour, its gauge and its counts; or, where they are too many,
 * their colours on the process grid. */
#pragma once

#include "render/views/overview/holders.h"

/* The least that it needs; 0 by 0 if it has nothing to say. */
Size holder_table_size(const RenderContext *context, const Holders *holders);

void holder_table_draw_static(Scene *scene, const RenderContext *context, const Holders *holders,
                              Rect box);
void holder_table_draw(Scene *scene, const RenderContext *context, const Holders *holders, Rect box,
                       const FrameGroup *group);
