/* The frames of a movie, made one at a time for an output to take. */
#pragma once

#include "render/draw/raster.h"
#include "render/movie/movie.h"

typedef enum {
    TAKE_FRAMES,
    TAKE_SLIDES, /* the still of each shot */
    TAKE_POSTER, /* that of the first */
} FrameChoice;

typedef struct {
    Movie *movie;                 /* borrowed */
    const RenderContext *context; /* of its first picture */
    const Palette *palette;
    Size size;
    FrameChoice choice;
    unsigned n_frames;
    double fps;
    unsigned quality_drop; /* steps of quality to give up for size; see Output */
    void (*progress)(const char *unit, unsigned done, unsigned total); /* or NULL */
    Raster *raster;
    const Scene *painted; /* the scene that the raster serves; NULL after a frame of a cut */
} FrameSource;

/* The movie must be finished. */
FrameSource frame_source_of(Movie *movie, FrameChoice choice);
void frame_source_clear(FrameSource *frames);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FrameSource, frame_source_clear)

/* Both are valid until the next call of either. */
const Scene *frame_source_scene(FrameSource *frames, unsigned frame);
const Raster *frame_source_pixels(FrameSource *frames, unsigned frame);
