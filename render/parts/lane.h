/* A lane of the timeline. All lanes share one axis. */
#pragma once

#include "render/context/stage.h"

/* Room that a lane needs besides its plot, whose height is `height`. */
typedef struct {
    int height, left, right;
    int slack; /* how much lower it can be, where that buys larger tiles */
} LaneNeeds;

typedef struct {
    /* NULL if the lane has nothing to show. */
    void *(*open)(const Stage *stage, LaneNeeds *needs);

    /* `title` is a line above the plot, as wide as the whole timeline. */
    void (*draw_static)(Scene *scene, void *self, Rect title, Rect plot);

    /* May be NULL. `moment` is NULL in a strip. */
    void (*draw)(Scene *scene, const void *self, const Moment *moment);

    void (*close)(void *self);
    gboolean stretches;
} Lane;

/* A swatch and its name at the start of `title`, whose room they take, if there is any. */
void lane_draw_key(Scene *scene, const Stage *stage, Rect *title, Ink ink, const char *name);

extern const Lane bars_lane, curves_lane, workers_lane;
