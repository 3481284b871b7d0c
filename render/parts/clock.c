#include "render/parts/clock.h"

#include <string.h>

Readout readout_time(const RenderContext *context, Time time, Time largest)
{
    Readout readout = {.value = schedule_clock(context->schedule, time),
                       .widest = schedule_clock(context->schedule, largest)};
    readout.suffix = short_text("%s", strchr(readout.value.text, ' '));
    *strchr(readout.value.text, ' ') = *strchr(readout.widest.text, ' ') = '\0';
    return readout;
}

Readout readout_tasks(const RenderContext *context)
{
    uint32_t all = context->set->runs[0]->n_tasks;
    return readout_count(playback_cursor(context->playback, 0)->tasks_done, all,
                         short_text(" of %s task%s", format_count(all).text, plural(all)).text);
}

Readout readout_moved(const RenderContext *context, const Moment *moment, unsigned run,
                      const char *suffix)
{
    const RunSet *set = context->set;
    uint64_t largest = 0;
    for (unsigned r = 0; r < set->n_runs; r++)
        largest = MAX(largest, run_set_moved(set, playback_totals(context->playback, r), r));
    const Cursor *base = playback_base(context->playback, run);
    return readout_traffic(
        set,
        run_set_moved(set, playback_counts(context->playback, moment, run), run) -
            (base ? run_set_moved(set, base->nodes, run) : 0),
        largest, suffix);
}

static unsigned percent_done(const RenderContext *context, const Moment *moment)
{
    return (unsigned)(100 * progress_at(context->schedule->lead, moment->lead) + 1e-4);
}

static Time clock_time(const RenderContext *context, const Moment *moment)
{
    return MAX(
        (context->set->n_runs > 1 ? moment->lead : moment->time[0]) - context->schedule->zero, 0);
}

int clock_readouts(const RenderContext *context, const Moment *moment, Readout readouts[2])
{
    const RunSet *set = context->set;
    const Schedule *schedule = context->schedule;
    if (schedule->by_progress) {
        readouts[0] = readout_count(percent_done(context, moment), 100, "% of tasks done");
        return 1;
    }
    readouts[0] = readout_time(
        context, clock_time(context, moment),
        MAX(schedule->whole.end - schedule->zero, set->n_runs > 1 ? 0 : schedule->totals_time[0]));
    /* Or else it would seem to run past the run's own length. */
    if (schedule->lead->window.start - schedule->zero >
        interval_length(schedule->lead->window) / 100)
        readouts[0].suffix = short_text("%s into the trace", readouts[0].suffix.text);
    if (set->n_runs > 1 || !options_show(context->options, PART_DETAILS) ||
        !(run_set_trusts(set) & (KNOWS_TASKS | KNOWS_TRANSFERS)))
        return 1;
    readouts[1] = set->runs[0]->n_tasks ? readout_tasks(context)
                                        : readout_moved(context, moment, 0, " moved");
    return 2;
}

ShortText moment_name(const RenderContext *context, const Moment *moment)
{
    return context->schedule->by_progress
               ? short_text("%u%% of tasks", percent_done(context, moment))
               : schedule_clock(context->schedule, clock_time(context, moment));
}
