#include "render/outputs/frame_source.h"

FrameSource frame_source_of(Picture *picture, gboolean still)
{
    const RenderContext *context = picture_context(picture);
    return (FrameSource){.picture = picture,
                         .context = context,
                         .palette = context->theme->palette,
                         .size = picture_size(picture),
                         .n_frames = still ? 1 : context->schedule->n_frames,
                         .fps = context->options->fps};
}

void frame_source_clear(FrameSource *frames)
{
    g_clear_pointer(&frames->raster, raster_free);
}

static Moment frame_source_moment(const FrameSource *frames, unsigned frame)
{
    const Schedule *schedule = frames->context->schedule;
    if (picture_view(frames->picture)->timeless)
        return (Moment){0};
    return frames->n_frames > 1
               ? schedule_moment_at(schedule, (double)frame / (frames->n_frames - 1))
               : schedule_moment(schedule, picture_still(frames->picture));
}

unsigned frame_source_frame_at(const FrameSource *frames, Time time)
{
    unsigned nearest = 0;
    Time least = NEVER;
    for (unsigned i = 0; i < frames->n_frames; i++) {
        Time lead = frame_source_moment(frames, i).lead, distance = ABS(lead - time);
        if (distance <= least) {
            nearest = i;
            least = distance;
        }
    }
    return nearest;
}

const Scene *frame_source_scene(FrameSource *frames, unsigned frame)
{
    if (frames->progress && frames->n_frames > 1)
        frames->progress("frame", frame + 1, frames->n_frames);
    return picture_scene(frames->picture, frame_source_moment(frames, frame));
}

const Raster *frame_source_pixels(FrameSource *frames, unsigned frame)
{
    const Scene *scene = frame_source_scene(frames, frame);
    if (!frames->raster)
        frames->raster = raster_new(scene);
    raster_paint(frames->raster, scene);
    return frames->raster;
}
