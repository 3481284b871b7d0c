/* Ranks on their process grid, or one process's nodes in a ring, with an arrow for each link. */
#pragma once

#include "render/parts/legend.h"
#include "render/views/panels.h"

/* `shown` is a run's nodes that the picture has, as uint32_t. */
void network_draw(Scene *scene, const RenderContext *context, Ink idle_link, Rect title, Rect box,
                  const FrameGroup *group, const GArray *shown);

/* Adds to the palette and the legend. Returns the ink of a link that is not in use. */
Ink network_prepare(const RenderContext *context, PaletteBuilder *palette, Legend *legend);

/* FADE_STEPS while a transfer is in flight on the link, then fading to 0. */
unsigned link_freshness(const LinkState *link, const Moment *moment, unsigned run);
