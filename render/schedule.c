#include "render/schedule.h"

#include <math.h>

/* Marks last four frames, but in a short movie no longer than this share of it, or one frame. */
#define LONGEST_FADE (1.0 / 90)

static Time length(Interval interval)
{
    return interval.end - interval.start;
}

static Time to_lead(const Schedule *schedule, const Run *run, Time time)
{
    if (run == schedule->lead)
        return time;
    return schedule->by_progress ? progress_time(schedule->lead, progress_at(run, time))
                                 : time - run->window.start + schedule->lead->window.start;
}

static Time from_lead(const Schedule *schedule, const Run *run, Time time)
{
    /* Twins skip the round trip through progress, which can be off by a nanosecond. */
    gboolean twin = length(run->window) == length(schedule->lead->window);
    return schedule->by_progress && !twin ? progress_time(run, progress_at(schedule->lead, time))
                                          : time - schedule->lead->window.start + run->window.start;
}

gboolean schedule_resolve(const Schedule *schedule, When when, double part, Time *time,
                          GError **error)
{
    const Run *run = when.kind == WHEN_WORST ? schedule->runs[0] : schedule->lead;
    if (!when_resolve(run, when, part, time, error))
        return FALSE;
    *time = to_lead(schedule, run, *time) + (when.kind == WHEN_TIME ? schedule->origin : 0);
    return TRUE;
}

static Words exact_clock(const Schedule *schedule, Time time)
{
    return format_exact_ms(time - schedule->origin);
}

static gboolean find_window(Schedule *schedule, const PictureOptions *options, GError **error)
{
    Interval *window = &schedule->window;
    Time at = 0, last = schedule->n_runs > 1 ? schedule->lead->window.end : schedule->lead->end;
    if (!schedule_resolve(schedule, options->from, 0, &window->start, error) ||
        !schedule_resolve(schedule, options->to, 1, &window->end, error) ||
        !schedule_resolve(schedule, options->at, 0.5, &at, error))
        return FALSE;
    window->end = MIN(window->end, last);
    if (options->at.kind && !options->from.kind)
        window->start = MIN(window->start, at);
    if (options->at.kind && !options->to.kind)
        window->end = MAX(window->end, at);
    if (window->end == window->start && !options->from.kind && !options->to.kind)
        window->end++;
    const char *clock =
        schedule->n_runs > 1 ? "on a clock that starts at each run's first task" : "of the trace";
    if (window->end <= window->start)
        return misuse(error,
                      "the window from %s ms to %s ms is empty; give a --from before --to; the "
                      "tasks run from %s ms to %s ms %s",
                      exact_clock(schedule, window->start).text,
                      exact_clock(schedule, window->end).text,
                      exact_clock(schedule, schedule->lead->window.start).text,
                      exact_clock(schedule, schedule->lead->window.end).text, clock);
    if (options->at.kind && (at < window->start || at > MIN(window->end, last)))
        return misuse(
            error, "--at is %s ms; give a moment from %s ms to %s ms %s",
            exact_clock(schedule, at).text,
            exact_clock(schedule, options->from.kind ? window->start : schedule->origin).text,
            exact_clock(schedule, MIN(window->end, last)).text, clock);
    return TRUE;
}

gboolean schedule_init(Schedule *schedule, const Run *const *runs, unsigned n_runs,
                       const PictureOptions *options, GError **error)
{
    *schedule = (Schedule){runs, n_runs, runs[0], .n_frames = options_frames(options)};
    for (unsigned i = 1; i < n_runs; i++)
        if (length(runs[i]->window) > length(schedule->lead->window))
            schedule->lead = runs[i];
    schedule->origin = n_runs > 1 ? schedule->lead->window.start : 0;
    schedule->by_progress = n_runs > 1 && options->align == ALIGN_PROGRESS;
    if (!find_window(schedule, options, error))
        return FALSE;
    schedule->by_tasks = (options->pace == PACE_TASKS || schedule->by_progress) &&
                         progress_at(schedule->lead, schedule->window.start) <
                             progress_at(schedule->lead, schedule->window.end);
    schedule->whole = (Interval){MIN(schedule->window.start, schedule->lead->window.start),
                                 MAX(schedule->window.end, schedule->lead->window.end)};
    return TRUE;
}

void schedule_end_on_totals(Schedule *schedule)
{
    for (unsigned i = 0; i < schedule->n_runs; i++) {
        const Run *run = schedule->runs[i];
        schedule->totalled[i] = run->window.end;
        for (uint32_t e = run->n_events; e-- > 0 && run->events[e].time > schedule->totalled[i];)
            if (run->events[e].kind == EVENT_LOAD_END || run->events[e].kind == EVENT_EVICT)
                schedule->totalled[i] = run->events[e].time;
    }
}

/* The time that is `share` of the window after `time`. */
static Time advance(const Schedule *schedule, Time time, double share)
{
    if (!schedule->by_tasks)
        return time + llround(share * (double)length(schedule->window));
    const Run *lead = schedule->lead;
    double all =
        progress_at(lead, schedule->window.end) - progress_at(lead, schedule->window.start);
    return progress_time(lead, progress_at(lead, time) + share * all);
}

Time schedule_time(const Schedule *schedule, double position)
{
    if (position <= 0 || position >= 1)
        return position <= 0 ? schedule->window.start : schedule->window.end;
    Time time = advance(schedule, schedule->window.start, position);
    return CLAMP(time, schedule->window.start, schedule->window.end);
}

Moment schedule_moment(const Schedule *schedule, Time time)
{
    double frame = schedule->n_frames > 1 ? 1.0 / (schedule->n_frames - 1) : LONGEST_FADE;
    Time faded = advance(schedule, time, -MAX(frame, MIN(FADE_STEPS * frame, LONGEST_FADE)));
    Moment moment = {.lead = time};
    for (unsigned i = 0; i < schedule->n_runs; i++) {
        const Run *run = schedule->runs[i];
        Time own = from_lead(schedule, run, time), own_faded = from_lead(schedule, run, faded);
        moment.finished[i] = schedule->n_runs > 1 && own >= run->window.end;
        moment.time[i] = moment.finished[i] ? run->window.end : own;
        moment.faded[i] = moment.finished[i] ? moment.time[i] : MIN(own_faded, own - 1);
        if (schedule->totalled[i] && own >= run->window.end)
            moment.time[i] = moment.faded[i] = schedule->totalled[i];
    }
    return moment;
}

double schedule_place(const Schedule *schedule, const Run *run, Time time)
{
    if (schedule->by_progress)
        return progress_at(run, time);
    return (double)(to_lead(schedule, run, time) - schedule->whole.start) /
           (double)length(schedule->whole);
}

Words schedule_clock(const Schedule *schedule, Time shown)
{
    return format_clock(shown, schedule->whole.end - schedule->origin,
                        length(schedule->window) / MAX(schedule->n_frames, 200));
}
