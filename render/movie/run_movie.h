/* The movie of `render` and `compare`: the runs, and then their result. */
#pragma once

#include "render/movie/movie.h"

/* Adds the shots to an empty movie. The result takes the last fifth of its length, or five seconds,
 * if the first picture tells a finding. There is none if the options set each frame's moment
 * themselves, as --frames does, or if the view ends on its own totals. */
gboolean run_movie_add(Movie *movie, const RunSet *set, const PictureOptions *options,
                       gboolean is_still, GError **error);
