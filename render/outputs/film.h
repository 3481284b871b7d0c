/* The frames of a picture, made one at a time for an output to take. */
#pragma once

#include "render/draw/raster.h"
#include "render/picture.h"

typedef struct {
    Picture *picture;
    unsigned n_frames; /* 1 for a still */
    double fps;
    unsigned roughness; /* steps of quality to give up for size; see Output */
    void (*progress)(unsigned done, unsigned total); /* or NULL */
    Raster *raster;
} Film;

Film film_of(Picture *picture, gboolean still);
void film_clear(Film *film);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Film, film_clear)

Time film_time(const Film *film, unsigned frame);

/* The frame nearest to a time. */
unsigned film_frame_at(const Film *film, Time time);

/* Both are valid until the next call of either. */
const Scene *film_scene(Film *film, unsigned frame);
const Raster *film_pixels(Film *film, unsigned frame);
