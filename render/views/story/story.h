/* The view of `why`, which no --view names. */
#pragma once

#include "render/views/story/script.h"
#include "render/views/view.h"

extern const View story_view;

/* In place of its body's `open`. The context has the story's run alone. */
void *story_view_open(const EvictionStory *story, const RenderContext *context, PictureSetup *setup,
                      LayoutContent *content);
