/* The story's steps in words: a badge, a heading and a detail for each. */
#pragma once

#include "render/context/context.h"
#include "render/context/script.h"

/* The height that they take at that width, in the smallest type. */
int steps_least_height(const RenderContext *context, int width);

/* In the largest type that fits, and without the details if none does. Each step has its place from
 * the start, so nothing moves as the next one comes. */
void steps_draw(Scene *scene, const RenderContext *context, Rect box, ScriptPlace place);
