#include "render/movie/movie.h"

#include "render/movie/camera.h"
#include "render/movie/fade.h"

/* Neither takes more than a quarter of a shot. */
#define FADE_SECONDS 0.2
#define CAMERA_SECONDS 1.0

typedef struct {
    Picture *picture;
    ShotLength length;
    unsigned first_frame;
    Camera *camera; /* that brings it in, or NULL */
} Shot;

struct Movie {
    Palette *palette;
    PaletteBuilder *builder; /* NULL once the movie is finished */
    GArray *shots;
    GPtrArray *options; /* of movie_copy_options() */
    unsigned n_frames;
    Scene *cut; /* the latest frame of a fade or of a camera's move */
};

#define SHOT(movie, i) (&g_array_index((movie)->shots, Shot, i))

static void clear_shot(gpointer data)
{
    Shot *shot = data;
    g_clear_pointer(&shot->camera, camera_free);
    picture_free(shot->picture);
}

Movie *movie_new(void)
{
    Movie *movie = g_new0(Movie, 1);
    movie->palette = palette_new();
    movie->builder = palette_builder_new(movie->palette);
    movie->shots = g_array_new(FALSE, FALSE, sizeof(Shot));
    g_array_set_clear_func(movie->shots, clear_shot);
    movie->options = g_ptr_array_new_with_free_func(g_free);
    return movie;
}

void movie_free(Movie *movie)
{
    g_clear_pointer(&movie->cut, scene_free);
    g_array_unref(movie->shots);
    g_ptr_array_unref(movie->options);
    g_clear_pointer(&movie->builder, palette_builder_finish);
    palette_free(movie->palette);
    g_free(movie);
}

PaletteBuilder *movie_palette(Movie *movie)
{
    return movie->builder;
}

PictureOptions *movie_copy_options(Movie *movie, const PictureOptions *options)
{
    PictureOptions *copy = g_memdup2(options, sizeof *options);
    g_ptr_array_add(movie->options, copy);
    return copy;
}

static unsigned count_frames(const Shot *shot)
{
    return shot->length.played + shot->length.held;
}

static double rate_of(const Shot *shot)
{
    return picture_context(shot->picture)->options->fps;
}

static unsigned frames_of_cut(const Shot *shot, double seconds)
{
    return MIN((unsigned)lround(seconds * rate_of(shot)), count_frames(shot) / 4);
}

/* The shot waits for the camera to arrive. */
static unsigned frames_of_camera(const Shot *shot)
{
    return shot->camera ? frames_of_cut(shot, CAMERA_SECONDS) : 0;
}

static Moment still_moment(const Shot *shot)
{
    if (picture_view(shot->picture)->timeless)
        return (Moment){0};
    return schedule_moment(picture_context(shot->picture)->schedule, picture_still(shot->picture));
}

/* `frame` counts from the shot's first. */
static Moment moment_at(const Shot *shot, unsigned frame)
{
    unsigned waited = MIN(frames_of_camera(shot), shot->length.played / 2);
    unsigned played = shot->length.played - waited;
    Moment moment = played > 1
                        ? schedule_moment_at(picture_context(shot->picture)->schedule,
                                             CLAMP(((double)frame - waited) / (played - 1), 0, 1))
                        : still_moment(shot);
    moment.elapsed = llround(frame / rate_of(shot) * SECOND);
    return moment;
}

void movie_add(Movie *movie, Picture *picture, ShotLength length)
{
    Shot shot = {picture, length, movie->n_frames, NULL};
    if (movie->shots->len > 0) {
        const Shot *last = SHOT(movie, movie->shots->len - 1);
        shot.camera =
            camera_new((CameraStop){last->picture, moment_at(last, count_frames(last) - 1)},
                       (CameraStop){picture, moment_at(&shot, 0)}, movie->builder);
    }
    g_array_append_val(movie->shots, shot);
    movie->n_frames += count_frames(&shot);
}

void movie_finish(Movie *movie)
{
    if (movie->shots->len > 1)
        fade_request_blends(
            movie->builder,
            picture_context(movie_picture(movie, 0))->theme->inks[COLOR_BACKGROUND]);
    g_clear_pointer(&movie->builder, palette_builder_finish);
}

unsigned movie_count_shots(const Movie *movie)
{
    return movie->shots->len;
}

Picture *movie_picture(const Movie *movie, unsigned shot)
{
    return SHOT(movie, shot)->picture;
}

unsigned movie_count_frames(const Movie *movie)
{
    return movie->n_frames;
}

unsigned movie_frame_of_still(const Movie *movie)
{
    const Shot *shot = SHOT(movie, 0);
    unsigned nearest = 0;
    Time least = NEVER;
    for (unsigned frame = 0; frame < shot->length.played; frame++) {
        Time distance = moment_at(shot, frame).lead - picture_still(shot->picture);
        if (ABS(distance) <= least) {
            nearest = frame;
            least = ABS(distance);
        }
    }
    return nearest;
}

/* Takes over the scene. */
static MovieFrame frame_of_cut(Movie *movie, Scene *scene)
{
    g_clear_pointer(&movie->cut, scene_free);
    movie->cut = scene;
    return (MovieFrame){scene, TRUE};
}

/* From 0 to 1: less than 1 near either end of the shot, if a fade is there. */
static double opacity_at(const Movie *movie, unsigned index, unsigned frame)
{
    const Shot *shot = SHOT(movie, index);
    double steps = frames_of_cut(shot, FADE_SECONDS) + 1, opacity = 1;
    if (index > 0 && !shot->camera)
        opacity = MIN(opacity, (frame + 1) / steps);
    if (index + 1 < movie->shots->len && !shot[1].camera)
        opacity = MIN(opacity, (count_frames(shot) - frame) / steps);
    return opacity;
}

MovieFrame movie_frame(Movie *movie, unsigned frame)
{
    unsigned index = movie->shots->len - 1;
    while (SHOT(movie, index)->first_frame > frame)
        index--;
    const Shot *shot = SHOT(movie, index);
    frame -= shot->first_frame;
    if (frame < frames_of_camera(shot))
        return frame_of_cut(
            movie, camera_scene_new(shot->camera, (frame + 1.0) / (frames_of_camera(shot) + 1)));

    const Scene *scene = picture_scene(shot->picture, moment_at(shot, frame));
    double opacity = opacity_at(movie, index, frame);
    if (opacity < 1)
        return frame_of_cut(movie, fade_scene_new(scene, opacity, NULL));
    return (MovieFrame){scene, FALSE};
}

MovieFrame movie_still(Movie *movie, unsigned shot)
{
    const Shot *own = SHOT(movie, shot);
    /* A shot that plays up to a moment, and holds that, is about that moment. */
    gboolean holds_end = own->length.played > 0 && own->length.held > 0;
    Moment moment = holds_end ? moment_at(own, count_frames(own) - 1) : still_moment(own);
    moment.elapsed = NEVER;
    return (MovieFrame){picture_scene(own->picture, moment), FALSE};
}
