/* The story's timeline: what the worker does, and where the victim is, around the eviction. */
#pragma once

#include "render/context/context.h"
#include "render/views/story/script.h"

typedef struct {
    const RenderContext *context;
    const EvictionStory *story;
    Ink activities[N_ACTIVITIES], resident;
    Rect worker, victim; /* the two lanes */
    Rect stall;          /* in the first, around all its parts; empty if there is none */
    /* The activity spans from its first part to its last. Making room may come between them. */
    const ActivitySpan *stall_start, *stall_end;
} StoryLanes;

StoryLanes story_lanes(const RenderContext *context, const EvictionStory *story,
                       PaletteBuilder *palette);

int story_lanes_height(const StoryLanes *lanes, int width);

/* Also settles where the lanes lie, for story_lanes_draw(). */
void story_lanes_draw_static(Scene *scene, StoryLanes *lanes, Rect box);
void story_lanes_draw(Scene *scene, const StoryLanes *lanes, ScriptPlace place);
