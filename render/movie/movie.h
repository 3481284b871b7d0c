/* Pictures one after another, with one size and one palette. Each is a *shot*. Between two shots
 * the camera moves if it can, and otherwise one fades out and the next in. Either takes its frames
 * from the shots' own, so the movie is as long as they are together. */
#pragma once

#include "render/picture.h"

typedef struct Movie Movie;

Movie *movie_new(void);
void movie_free(Movie *movie);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Movie, movie_free)

/* For the pictures that are to be added. It is valid until movie_finish(). */
PaletteBuilder *movie_palette(Movie *movie);

/* A copy that lasts as long as the movie, for a picture that needs other options. It shares their
 * lists. */
PictureOptions *movie_copy_options(Movie *movie, const PictureOptions *options);

/* In frames. A shot plays its picture's schedule, and then holds the last moment of that. One that
 * plays for no frame holds the picture's still. */
typedef struct {
    unsigned played, held;
} ShotLength;

/* Takes over the picture, which must have the size of the first, and at least one frame. */
void movie_add(Movie *movie, Picture *picture, ShotLength length);
/* Call it once, after the last shot is added, and before any scene is asked for. */
void movie_finish(Movie *movie);

unsigned movie_count_shots(const Movie *movie);
Picture *movie_picture(const Movie *movie, unsigned shot);
unsigned movie_count_frames(const Movie *movie);
/* The frame of the first shot that is nearest to its still. */
unsigned movie_frame_of_still(const Movie *movie);

typedef struct {
    const Scene *scene; /* valid until the next is asked for */
    /* Whether it is of a cut, and so shares nothing with other frames. The others of one shot all
     * have the same Scene, with the same static items. */
    gboolean is_in_cut;
} MovieFrame;

MovieFrame movie_frame(Movie *movie, unsigned frame);
/* One frame that stands for the shot, as for a slide. */
MovieFrame movie_still(Movie *movie, unsigned shot);
