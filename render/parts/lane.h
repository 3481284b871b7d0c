/* A lane of the timeline. All lanes share one axis. */
#pragma once

#include "render/context/context.h"

/* Room that a lane needs besides its plot, whose height is `height`. */
typedef struct {
    int height, left, right;
    int slack; /* how much lower it can be, where that buys larger tiles */
} LaneNeeds;

typedef struct {
    /* Returns the lane's state, which `close` frees; or NULL if it has nothing to show. */
    void *(*open)(const RenderContext *context, LaneNeeds *needs);

    /* `title` is a line above the plot, as wide as the whole timeline. */
    void (*draw_static)(Scene *scene, void *self, PaletteBuilder *palette, Rect title, Rect plot);

    /* May be NULL. `moment` is NULL in a strip. */
    void (*draw)(Scene *scene, const void *self, const Moment *moment);

    void (*close)(void *self);
    gboolean stretches; /* it takes any height that the frame has to spare */
} Lane;

/* A swatch and its name at the start of `title`, whose room they take, if there is any. */
void lane_draw_key(Scene *scene, const Theme *theme, Rect *title, Ink ink, const char *name);

extern const Lane bars_lane, curves_lane, workers_lane;
