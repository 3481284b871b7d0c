#include "render/outputs/frame_source.h"

FrameSource frame_source_of(Movie *movie, FrameChoice choice)
{
    const Picture *first = movie_picture(movie, 0);
    const RenderContext *context = picture_context(first);
    const unsigned counts[] = {[TAKE_FRAMES] = movie_count_frames(movie),
                               [TAKE_SLIDES] = movie_count_shots(movie),
                               [TAKE_POSTER] = 1};
    return (FrameSource){.movie = movie,
                         .context = context,
                         .palette = context->theme->palette,
                         .size = picture_size(first),
                         .choice = choice,
                         .n_frames = counts[choice],
                         .fps = context->options->fps};
}

void frame_source_clear(FrameSource *frames)
{
    g_clear_pointer(&frames->raster, raster_free);
}

static MovieFrame take_frame(FrameSource *frames, unsigned frame)
{
    if (frames->progress && frames->n_frames > 1)
        frames->progress("frame", frame + 1, frames->n_frames);
    return frames->choice == TAKE_FRAMES ? movie_frame(frames->movie, frame)
                                         : movie_still(frames->movie, frame);
}

const Scene *frame_source_scene(FrameSource *frames, unsigned frame)
{
    return take_frame(frames, frame).scene;
}

const Raster *frame_source_pixels(FrameSource *frames, unsigned frame)
{
    MovieFrame taken = take_frame(frames, frame);
    if (taken.scene != frames->painted) {
        g_clear_pointer(&frames->raster, raster_free);
        frames->raster = raster_new(taken.scene);
    }
    frames->painted = taken.is_in_cut ? NULL : taken.scene;
    raster_paint(frames->raster, taken.scene);
    return frames->raster;
}
