#include "render/movie/run_movie.h"

#define RESULT_SHARE 0.2
#define LONGEST_RESULT 5  /* seconds */
#define SHORTEST_RESULT 1 /* in less, nobody could read it */

static unsigned count_result_frames(const Picture *picture)
{
    const RenderContext *context = picture_context(picture);
    const PictureOptions *options = context->options;
    double seconds = MIN(RESULT_SHARE * context->schedule->n_frames / options->fps, LONGEST_RESULT);
    if (!picture_tells_finding(picture) || picture_view(picture)->accumulates || options->frames ||
        context->schedule->steps || seconds < SHORTEST_RESULT)
        return 0;
    return (unsigned)lround(seconds * options->fps);
}

/* NULL if the runs have no result, or it does not fit on the canvas. */
static Picture *open_result(Movie *movie, const RunSet *set, const Picture *played)
{
    const RenderContext *context = picture_context(played);
    const View *view = view_named("result");
    PictureOptions *options = movie_copy_options(movie, context->options);
    options->size.height = picture_size(played).height / MAX(context->theme->per_point, 1);
    return view_suits(set, view) ? picture_of_runs(set, view, options, movie_palette(movie), NULL)
                                 : NULL;
}

gboolean run_movie_add(Movie *movie, const RunSet *set, const PictureOptions *options,
                       gboolean is_still, GError **error)
{
    Picture *picture = picture_of_runs(set, NULL, options, movie_palette(movie), error);
    if (!picture)
        return FALSE;
    unsigned held = is_still ? 0 : count_result_frames(picture);
    Picture *result = held ? open_result(movie, set, picture) : NULL;
    unsigned all = picture_context(picture)->schedule->n_frames;
    movie_add(movie, picture, (ShotLength){result ? all - held : all, 0});
    if (result)
        movie_add(movie, result, (ShotLength){0, held});
    return TRUE;
}
