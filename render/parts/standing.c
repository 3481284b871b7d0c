#include "render/parts/standing.h"

static gboolean is_race(const RunSet *set)
{
    return !set->mixes_problems && (run_set_knows(set) & KNOWS_TIMES);
}

/* "1st" for the shortest run. Empty where runs tie. */
static const char *place_of(const RunSet *set, unsigned run)
{
    static const char *const places[LIMIT_RUNS] = {"1st", "2nd", "3rd", "4th", "5th", "6th"};
    unsigned shorter = 0;
    for (unsigned i = 0; i < set->n_runs; i++) {
        Time lead = interval_length(set->runs[run]->window) - interval_length(set->runs[i]->window);
        if (i != run && lead == 0)
            return "";
        shorter += lead > 0;
    }
    return is_race(set) ? places[shorter] : "";
}

static Standing standing_finished(const RenderContext *context, unsigned index)
{
    const Run *run = context->set->runs[index];
    const char *place = place_of(context->set, index);
    Time took = interval_length(run->window);
    if (!run_knows(run, KNOWS_TIMES))
        return (Standing){.score = {"done"}};
    Standing standing = {.score = format_span(took), .words = {"took"}};
    if (forecast_exists(run->forecast))
        standing.score = forecast_format_mark((double)took);
    if (*place) {
        standing.words = short_text("%s in", place);
        standing.unit = short_text(", %s", place);
    }
    return standing;
}

static Standing standing_under_way(const RenderContext *context, const Run *run, Time time)
{
    if (context->schedule->by_progress)
        return (Standing){.score = schedule_clock(context->schedule, time - run->window.start)};
    Standing standing = {.score = short_text("%d%%", MIN((int)(100 * progress_at(run, time)), 99))};
    if (run->n_tasks > 0) {
        standing.words = short_text("done");
        standing.unit = short_text(" of tasks");
    }
    return standing;
}

/* Whether the first has done more tasks than the second, or as many in less time. */
static gboolean is_ahead(const RenderContext *context, const Moment *moment, unsigned first,
                         unsigned second)
{
    const Run *a = context->set->runs[first], *b = context->set->runs[second];
    double more = progress_at(a, moment->time[first]) - progress_at(b, moment->time[second]);
    if (more != 0 && !context->schedule->by_progress)
        return more > 0;
    return MIN(moment->time[first], a->window.end) - a->window.start <
           MIN(moment->time[second], b->window.end) - b->window.start;
}

Standing standing_at(const RenderContext *context, const Moment *moment, unsigned run)
{
    const RunSet *set = context->set;
    Standing standing = moment->finished[run]
                            ? standing_finished(context, run)
                            : standing_under_way(context, set->runs[run], moment->time[run]);
    standing.leads = is_race(set);
    for (unsigned other = 0; other < set->n_runs; other++)
        standing.leads &= other == run || is_ahead(context, moment, run, other);
    return standing;
}

Standing standing_widest(const RenderContext *context, unsigned run, gboolean finished)
{
    const Run *own = context->set->runs[run];
    return finished ? standing_finished(context, run)
                    : standing_under_way(context, own, own->window.end);
}
