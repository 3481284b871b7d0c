/* The tiles of the node that evicts, by next use, with those of the story pointed out. */
#pragma once

#include "render/views/story/script.h"
#include "render/views/view.h"

typedef struct StoryTiles StoryTiles;

StoryTiles *story_tiles_new(const RenderContext *context, const EvictionStory *story,
                            GPtrArray *notes);
void story_tiles_free(StoryTiles *self);

/* Lays the grids out in `room`, and returns the width that they take, or 0 if they do not fit. The
 * colours are explained in an empty corner of the grid, or below it, or failing both in `legend`.
 */
int story_tiles_prepare(StoryTiles *self, PaletteBuilder *palette, Size room, Legend *legend);

/* `box` is as high as the room was. Also settles where the grids lie, for story_tiles_draw(). */
void story_tiles_draw_static(Scene *scene, StoryTiles *self, Rect box);
void story_tiles_draw(Scene *scene, StoryTiles *self, ScriptPlace place);
