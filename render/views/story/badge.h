/* The numbered discs that tie a step's words to its place in the picture. */
#pragma once

#include "render/context/context.h"
#include "replay/analyses/eviction_story.h"

int badge_radius(const Theme *theme);
Ink badge_ink(const Theme *theme, StoryStep step);
void badge_request_blends(const Theme *theme, PaletteBuilder *palette);
void badge_draw(Scene *scene, const Theme *theme, StoryStep step, int x, int y);

/* Where a badge with that centre lies. */
static inline Rect badge_box(const Theme *theme, int x, int y)
{
    return rect_grow((Rect){x, y, 0, 0}, badge_radius(theme));
}
