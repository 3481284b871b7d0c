/* The frames of a picture, made one at a time for an output to take. */
#pragma once

#include "render/draw/raster.h"
#include "render/picture.h"

typedef struct {
    Picture *picture;             /* borrowed */
    const RenderContext *context; /* the picture's, as are the next two */
    const Palette *palette;
    Size size;
    unsigned n_frames; /* 1 for a still */
    double fps;
    unsigned quality_drop; /* steps of quality to give up for size; see Output */
    void (*progress)(const char *unit, unsigned done, unsigned total); /* or NULL */

    Raster *raster;
} FrameSource;

FrameSource frame_source_of(Picture *picture, gboolean still);
void frame_source_clear(FrameSource *frames);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FrameSource, frame_source_clear)

/* The frame nearest to a time. */
unsigned frame_source_frame_at(const FrameSource *frames, Time time);

/* Both are valid until the next call of either. */
const Scene *frame_source_scene(FrameSource *frames, unsigned frame);
const Raster *frame_source_pixels(FrameSource *frames, unsigned frame);
