/* A lane of the timeline. Lanes share the axis of time, but for the last, which may have its own.
 */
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
    gboolean has_own_axis; /* which it draws on the line under its plot */
} Lane;

/* A swatch and its name at the start of `title`, whose room they take, if there is any. */
void lane_draw_key(Scene *scene, const Theme *theme, Rect *title, Ink ink, const char *name);

/* A tick at `place`, from 0 to 1 along `axis`. Its label takes room from the left of `free`, and is
 * left out if there is none. */
void lane_draw_tick(Scene *scene, const Theme *theme, Rect axis, double place, const char *label,
                    Rect *free);

/* The schedule's axis, in times or in tasks done. Its labels stay within `free`. */
void lane_draw_time_axis(Scene *scene, const RenderContext *context, Rect axis, Rect free);

/* An axis of tasks done, between those two shares. */
void lane_draw_progress_axis(Scene *scene, const RenderContext *context, Rect axis, double first,
                             double last);

extern const Lane bars_lane, curves_lane, workers_lane;
