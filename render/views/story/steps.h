/* The story's steps in words: a badge, a heading and a detail for each. */
#pragma once

#include "render/context/context.h"
#include "render/views/story/script.h"

/* The height that they take at that width, in the smallest type. */
int steps_least_height(const Theme *theme, const EvictionStory *story, int width);

/* In the largest type that fits, and without the details if none does. Each step has its place from
 * the start, so nothing moves as the next one comes. */
void steps_draw(Scene *scene, const Theme *theme, const EvictionStory *story, Rect box,
                ScriptPlace place);
