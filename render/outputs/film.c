#include "render/outputs/film.h"

Film film_of(Picture *picture, gboolean still)
{
    const Stage *stage = picture_stage(picture);
    return (Film){.picture = picture,
                  .n_frames = still ? 1 : stage->schedule.n_frames,
                  .fps = stage->options->fps};
}

void film_clear(Film *film)
{
    g_clear_pointer(&film->raster, raster_free);
}

Time film_time(const Film *film, unsigned frame)
{
    const Schedule *schedule = &picture_stage(film->picture)->schedule;
    return film->n_frames > 1 ? schedule_time(schedule, (double)frame / (film->n_frames - 1))
                              : picture_still(film->picture);
}

unsigned film_frame_at(const Film *film, Time time)
{
    unsigned nearest = 0;
    for (unsigned i = 1; i < film->n_frames; i++)
        if (ABS(film_time(film, i) - time) <= ABS(film_time(film, nearest) - time))
            nearest = i;
    return nearest;
}

const Scene *film_scene(Film *film, unsigned frame)
{
    if (film->progress && film->n_frames > 1)
        film->progress(frame + 1, film->n_frames);
    return picture_scene(film->picture, film_time(film, frame));
}

const Raster *film_pixels(Film *film, unsigned frame)
{
    const Scene *scene = film_scene(film, frame);
    if (!film->raster)
        film->raster = raster_new(scene);
    raster_paint(film->raster, scene);
    return film->raster;
}
