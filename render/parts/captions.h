/* Text under the panels: the user's captions, the step of --pace events, and the latest event of
 * the tile that is followed. */
#pragma once

#include "render/context/context.h"

typedef struct {
    Interval interval;   /* on the lead's clock */
    gboolean in_scene;   /* or, if this is set, from the start of a storyboard's scene */
    gboolean open_ended; /* it lasts until the next begins */
    const char *text;
} TimedCaption;

/* An array of TimedCaption, by start: those of --caption or, with none, what differs at `diverge`
 * if the picture starts there. */
GArray *captions_list(const RenderContext *context, GError **error);

/* "Task 12 differs: …", interned. The runs must differ. */
const char *captions_describe_divergence(const RunSet *set);
const char *captions_describe_gap(const RunSet *set);

typedef struct Captions Captions;

/* `tile` is the followed tile of a lone run, or NONE. */
Captions *captions_new(const RenderContext *context, uint32_t tile, int width, GError **error);
/* For a picture with no clock: only the captions that are timed in its scene. */
Captions *captions_of_scene(const RenderContext *context, int width);
void captions_free(Captions *captions);

/* For a frame that shows these moments; 0 if there is never any text. */
int captions_height(const Captions *captions, unsigned n_moments);
void captions_draw(Scene *scene, const Captions *captions, Rect box, const Moment *moments,
                   unsigned n_moments);
