#include "render/context/context.h"

/* A count is greatest at the end, but a difference can be at any time, so this many are tried. */
#define SAMPLES 24

Rgb context_run_color(const RenderContext *context, unsigned run)
{
    return context->set->is_difference
               ? context->theme->colors[run ? COLOR_SECOND : COLOR_FIRST].stops[0]
               : theme_series(context->theme, run);
}

double context_find_greatest(const RenderContext *context, PictureSetup *setup,
                             double (*measure)(void *data, const FrameGroup *group), void *data)
{
    const RunSet *set = context->set;
    double greatest = 0;
    for (int i = set->is_difference ? 1 : SAMPLES; i <= SAMPLES; i++) {
        Time time = schedule_time(context->schedule, (double)i / SAMPLES);
        Moment moment = schedule_moment(context->schedule, time);
        playback_seek(setup->playback, &moment);
        for (FrameGroup group = {0, 0, run_set_group_size(set), &moment}; group.run < set->n_runs;
             group.run += group.n_runs)
            greatest = fmax(greatest, measure(data, &group));
    }
    return greatest;
}
