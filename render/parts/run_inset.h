/* Beside a timeline that shows only a window: the whole run's loads, small, with that window
 * framed. */
#pragma once

#include "render/context/context.h"

/* The top and the bottom of `box` each have a line of text, of height `line`. */
void run_inset_draw(Scene *scene, const RenderContext *context, PaletteBuilder *palette, Rect box,
                    int line);
