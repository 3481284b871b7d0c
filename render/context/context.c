#include "render/context/context.h"

/* The place of a run's colour among those of runs. StarPU's best-known schedulers, which are the
 * ones that get compared, each have their own. Any other name gets one by its letters. */
static unsigned place_by_name(const char *label)
{
    static const char *const schedulers[] = {"dmdas", "darts", "lws",
                                             "eager", "dmda",  "heteroprio"};
    g_auto(GStrv) parts = g_str_tokenize_and_fold(label, NULL, NULL);
    for (char **word = parts; *word; word++)
        for (unsigned i = 0; i < G_N_ELEMENTS(schedulers); i++)
            if (g_str_equal(*word, schedulers[i]))
                return i;
    return g_str_hash(label);
}

Rgb context_name_color(const RenderContext *context, const char *const *names, unsigned count,
                       unsigned index)
{
    const Color *runs = &context->theme->colors[COLOR_RUNS];
    if (runs->count < count)
        return theme_series(context->theme, index);

    /* Of two names that want one colour, the later gets the next that is free. */
    unsigned taken = 0, place = 0;
    for (unsigned i = 0; i <= index; i++) {
        place = place_by_name(names[i]) % runs->count;
        while (taken & 1U << place)
            place = (place + 1) % runs->count;
        taken |= 1U << place;
    }
    return runs->stops[place];
}

Rgb context_run_color(const RenderContext *context, unsigned run)
{
    const RunSet *set = context->set;
    const Color *own = &context->theme->colors[run ? COLOR_SECOND : COLOR_FIRST];
    return set->is_difference && own->count > 0
               ? own->stops[0]
               : context_name_color(context, set->labels, set->n_runs, run);
}

unsigned context_scale_times(const RenderContext *context, Time times[MOST_SCALE_TIMES])
{
    unsigned count = context->set->is_difference ? MOST_SCALE_TIMES : 1;
    for (unsigned i = 0; i < count; i++)
        times[i] = schedule_time(context->schedule, (i + 1.0) / count);
    return count;
}

double context_find_greatest(const RenderContext *context, PictureSetup *setup,
                             double (*measure)(void *data, const FrameGroup *group), void *data)
{
    const RunSet *set = context->set;
    double greatest = 0;
    Time times[MOST_SCALE_TIMES];
    for (unsigned i = 0, count = context_scale_times(context, times); i < count; i++) {
        Moment moment = schedule_moment(context->schedule, times[i]);
        playback_seek(setup->playback, &moment);
        for (FrameGroup group = {0, 0, run_set_group_size(set), &moment}; group.run < set->n_runs;
             group.run += group.n_runs)
            greatest = fmax(greatest, measure(data, &group));
    }
    return greatest;
}
