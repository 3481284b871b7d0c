#include "render/context/schedule.h"

#include "render/context/event_pace.h"

#include <math.h>
#include <string.h>

/* A still is of an idle moment if the nearest work is further away than this share of the window.
 */
#define NEAR_WORK (1.0 / 90)

/* Under --pace events, the marks of this many steps before the frame's own remain. */
#define STEPS_MARKED 2

/* A skipped stretch takes this share of the time at work, and all together at most the second. */
#define SKIP_SHARE 0.025
#define ALL_SKIPS_SHARE 0.2

Time schedule_to_lead(const Schedule *schedule, const Run *run, Time time)
{
    if (run == schedule->lead)
        return time;
    return schedule->by_progress ? progress_time(schedule->lead, progress_at(run, time))
                                 : time - run->window.start + schedule->lead->window.start;
}

/* A run as long as the lead skips the round trip through progress, which can be off by a
 * nanosecond. */
gboolean schedule_has_own_pace(const Schedule *schedule, const Run *run)
{
    return schedule->by_progress &&
           interval_length(run->window) != interval_length(schedule->lead->window);
}

Time schedule_from_lead(const Schedule *schedule, const Run *run, Time time)
{
    return schedule_has_own_pace(schedule, run)
               ? progress_time(run, progress_at(schedule->lead, time))
               : time - schedule->lead->window.start + run->window.start;
}

/* When the run's task of that index ends, on the lead's clock; or 0 if it has none. */
static Time end_of_task(const Schedule *schedule, const Run *run, uint32_t task)
{
    return task < run->n_tasks ? schedule_to_lead(schedule, run, run->tasks[task].end) : 0;
}

/* The moment is the start of the earlier of the two tasks, and its end that of the later. */
static gboolean find_divergence(const Schedule *schedule, gboolean at_end, Time *time,
                                GError **error)
{
    const RunSet *set = schedule->set;
    if (!(run_set_knows(set) & KNOWS_TASKS))
        return fail(
            error,
            "diverge: a trace records no tasks, so where the runs differ is unknown; give a time");
    unsigned other = 0;
    Divergence found = run_set_divergence(set, &other);
    const Run *run = set->runs[other];
    if (!found.differs)
        return fail(error, "diverge: each worker has the same tasks, in the same order, in all "
                           "runs; give a time");
    *time = schedule_to_lead(schedule, run, run->window.start + found.time);
    if (at_end)
        *time = MAX(*time + 1, MAX(end_of_task(schedule, set->runs[0], found.tasks[0]),
                                   end_of_task(schedule, run, found.tasks[1])));
    return TRUE;
}

static gboolean find_gap(const Schedule *schedule, double part, Time *time, GError **error)
{
    const RunSet *set = schedule->set;
    if (!(run_set_knows(set) & KNOWS_TASKS) || set->mixes_problems)
        return fail(error, "gap: the runs do not record the same tasks, so there is no gap between "
                           "them; give a time");
    unsigned slowest = 0, fastest = 0;
    GapStretch gap = run_set_gap(set, &slowest, &fastest);
    if (gap.growth <= 0 || !(run_set_knows(set) & KNOWS_TIMES))
        return fail(error, "gap: no run ever falls behind another; give a time");
    const Run *run = set->runs[slowest];
    Interval times = {progress_time(run, gap.from), progress_time(run, gap.to)};
    *time = schedule_to_lead(schedule, run, interval_at(times, part));
    return TRUE;
}

gboolean schedule_resolve(const Schedule *schedule, When when, double part, Time *time,
                          GError **error)
{
    if (when.kind == WHEN_DIVERGE && schedule->set->n_runs > 1)
        return find_divergence(schedule, part == 1, time, error);
    if (when.kind == WHEN_GAP && schedule->set->n_runs > 1)
        return find_gap(schedule, part, time, error);
    if (when.kind == WHEN_SHARE && schedule->by_progress) {
        *time = progress_time(schedule->lead, when.share);
        return TRUE;
    }
    gboolean of_first = when.kind == WHEN_WORST || when.kind == WHEN_ITERATION;
    const Run *run = of_first ? schedule->set->runs[0] : schedule->lead;
    if (!when_resolve(run, when, part, time, error))
        return FALSE;
    *time =
        schedule_to_lead(schedule, run, *time) + (when.kind == WHEN_TIME ? schedule->origin : 0);
    return TRUE;
}

static ShortText exact_clock(const Schedule *schedule, Time time)
{
    return format_exact_ms(time - schedule->origin);
}

static gboolean find_window(Schedule *schedule, const PictureOptions *options, GError **error)
{
    Interval *window = &schedule->window;
    Time at = 0,
         last = schedule->set->n_runs > 1 ? schedule->lead->window.end : schedule->lead->end;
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
    const char *clock = schedule->set->n_runs > 1
                            ? "on a clock that starts at each run's first task"
                            : "of the trace";
    if (window->end <= window->start)
        return misuse(error,
                      "the window from %s ms to %s ms is empty; give a --from before %s; the "
                      "tasks run from %s ms to %s ms %s",
                      exact_clock(schedule, window->start).text,
                      exact_clock(schedule, window->end).text,
                      window->start >= last ? "the end" : "--to",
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

/* Narrows `skip`, on the lead's clock, to its longest part in which `run` is idle or finished. */
static Interval idle_part(const Schedule *schedule, const Run *run, Interval skip)
{
    Interval idle[MOST_IDLE_STRETCHES + 1], best = {0, 0};
    unsigned count = idle_long_stretches(run, idle);
    idle[count++] = (Interval){run->window.end, schedule_from_lead(schedule, run, skip.end)};
    for (unsigned i = 0; i < count; i++) {
        Interval part = {MAX(skip.start, schedule_to_lead(schedule, run, idle[i].start)),
                         MIN(skip.end, schedule_to_lead(schedule, run, idle[i].end))};
        best = interval_length(part) > interval_length(best) ? part : best;
    }
    return best;
}

static void find_skips(Schedule *schedule)
{
    Interval idle[MOST_IDLE_STRETCHES];
    unsigned count = idle_long_stretches(schedule->lead, idle);
    Time work = interval_length(schedule->lead->window);
    for (unsigned i = 0; i < count; i++) {
        Interval skip = idle[i];
        for (unsigned r = 0; r < schedule->set->n_runs; r++)
            if (schedule->set->runs[r] != schedule->lead)
                skip = idle_part(schedule, schedule->set->runs[r], skip);
        if (2 * interval_length(skip) >= interval_length(idle[i])) {
            schedule->skips[schedule->n_skips++] = skip;
            work -= interval_length(skip);
        }
    }
    double share = MIN(SKIP_SHARE, ALL_SKIPS_SHARE / MAX(schedule->n_skips, 1));
    schedule->skip_length = MAX(llround(share * (double)work), 1);
}

/* The movie's own clock runs with the lead's, but takes `skip_length` for each skipped stretch. */
static Time to_movie(const Schedule *schedule, Time time)
{
    Time movie = time;
    for (unsigned i = 0; i < schedule->n_skips && schedule->skips[i].start < time; i++) {
        Interval skip = schedule->skips[i];
        Time passed = MIN(time, skip.end) - skip.start;
        double part = (double)passed / (double)interval_length(skip);
        movie += llround(part * (double)schedule->skip_length) - passed;
    }
    return movie;
}

static Time from_movie(const Schedule *schedule, Time movie)
{
    Time time = movie;
    for (unsigned i = 0; i < schedule->n_skips && schedule->skips[i].start < time; i++) {
        Interval skip = schedule->skips[i];
        double part = (double)(time - skip.start) / (double)schedule->skip_length;
        if (part < 1)
            return skip.start + llround(part * (double)interval_length(skip));
        time += interval_length(skip) - schedule->skip_length;
    }
    return time;
}

Time schedule_span(const Schedule *schedule, Interval interval)
{
    return to_movie(schedule, interval.end) - to_movie(schedule, interval.start);
}

gboolean schedule_init(Schedule *schedule, const RunSet *set, const PictureOptions *options,
                       GError **error)
{
    *schedule = (Schedule){set, set->runs[0], .n_frames = options_frames(options)};
    for (unsigned i = 1; i < set->n_runs; i++)
        if (interval_length(set->runs[i]->window) > interval_length(schedule->lead->window))
            schedule->lead = set->runs[i];
    schedule->origin = schedule->zero = run_set_origin(set, schedule->lead);
    if (!options_show(options, PART_DETAILS) && options->at.kind != WHEN_TIME &&
        options->from.kind != WHEN_TIME && options->to.kind != WHEN_TIME)
        schedule->zero = schedule->lead->window.start;
    schedule->by_progress = set->n_runs > 1 && options->align == ALIGN_PROGRESS;
    if (!find_window(schedule, options, error))
        return FALSE;
    schedule->segments[schedule->n_segments++] = (Segment){1, schedule->window};
    schedule->by_tasks = (options->pace == PACE_TASKS || schedule->by_progress) &&
                         progress_at(schedule->lead, schedule->window.start) <
                             progress_at(schedule->lead, schedule->window.end);
    schedule->whole = (Interval){MIN(schedule->window.start, schedule->lead->window.start),
                                 MAX(schedule->window.end, schedule->lead->window.end)};
    gboolean chosen = options->from.kind || options->to.kind;
    schedule->axis = chosen ? schedule->window : schedule->whole;
    if (options->pace == PACE_EVENTS && !event_pace_find_steps(schedule, options, error))
        return FALSE;
    if (!chosen && !schedule->by_tasks && !schedule->by_progress && !schedule->steps)
        find_skips(schedule);
    event_pace_measure(schedule, options->fps);
    return TRUE;
}

void schedule_init_segments(Schedule *schedule, const RunSet *set, const PictureOptions *options,
                            Interval window, const Segment *segments, unsigned n_segments)
{
    g_assert(n_segments <= MOST_SEGMENTS);
    *schedule = (Schedule){set,
                           set->runs[0],
                           .window = window,
                           .whole = window,
                           .axis = window,
                           .n_segments = n_segments,
                           .n_frames = options_frames(options)};
    memcpy(schedule->segments, segments, n_segments * sizeof *segments);
    /* The usual title names a time of the trace, with which the clock must then agree. */
    if (options->title && !options_show(options, PART_DETAILS))
        schedule->zero = set->runs[0]->window.start;
}

void schedule_clear(Schedule *schedule)
{
    g_clear_pointer(&schedule->steps, g_array_unref);
}

void schedule_end_on_totals(Schedule *schedule)
{
    for (unsigned i = 0; i < schedule->set->n_runs; i++) {
        const Run *run = schedule->set->runs[i];
        schedule->totals_time[i] = run->window.end;
        for (uint32_t e = run->n_events; e-- > 0 && run->events[e].time > schedule->totals_time[i];)
            if (run->events[e].kind == EVENT_LOAD_END || run->events[e].kind == EVENT_EVICT)
                schedule->totals_time[i] = run->events[e].time;
    }
}

/* The time that comes after `time` when `share` of `times` has been played. */
static Time advance(const Schedule *schedule, Interval times, Time time, double share)
{
    if (!schedule->by_tasks)
        return from_movie(schedule, to_movie(schedule, time) +
                                        llround(share * (double)schedule_span(schedule, times)));
    const Run *lead = schedule->lead;
    double all = progress_at(lead, times.end) - progress_at(lead, times.start);
    return progress_time(lead, progress_at(lead, time) + share * all);
}

static unsigned segment_at(const Schedule *schedule, double position)
{
    unsigned index = 0;
    while (index + 1 < schedule->n_segments && position >= schedule->segments[index].until)
        index++;
    return index;
}

static const PacedEvent *step_at_position(const Schedule *schedule, double position)
{
    /* Each step gets as many frames as the others, give or take one. */
    double n_steps = schedule->steps->len, n_frames = schedule->n_frames;
    double step = n_frames >= n_steps
                      ? floor((position * (n_frames - 1) + 0.5) * n_steps / n_frames)
                      : round(position * (n_steps - 1));
    return &g_array_index(schedule->steps, PacedEvent, (guint)CLAMP(step, 0, n_steps - 1));
}

Time schedule_time(const Schedule *schedule, double position)
{
    if (schedule->steps)
        return step_at_position(schedule, position)->lead;
    unsigned index = segment_at(schedule, position);
    Interval times = schedule->segments[index].times;
    double from = index > 0 ? schedule->segments[index - 1].until : 0;
    double part = (position - from) / (schedule->segments[index].until - from);
    if (part <= 0)
        return times.start;
    if (part >= 1)
        return times.end;
    Time time = advance(schedule, times, times.start, part);
    return CLAMP(time, times.start, times.end);
}

Time schedule_busy_time(const Schedule *schedule, double position)
{
    Time tolerance = llround(NEAR_WORK * (double)schedule_span(schedule, schedule->window));
    Time time = idle_avoid(schedule->lead, schedule_time(schedule, position), tolerance);
    return CLAMP(time, schedule->window.start, schedule->window.end);
}

Time schedule_middle(const Schedule *schedule)
{
    const Run *run = schedule->lead;
    Time middle = schedule_busy_time(schedule, 0.5);
    uint32_t few = run->n_tasks / 10;
    if (few == 0 || (run->task_ends[few] <= middle && middle < run->task_ends[run->n_tasks - few]))
        return middle;
    return CLAMP(run->task_ends[run->n_tasks / 2], schedule->window.start, schedule->window.end);
}

/* The marks of events at or before this are gone. */
static Time faded_at(const Schedule *schedule, Time time, const PacedEvent *step)
{
    if (!step)
        return advance(schedule, schedule->window, time, -schedule->fade);
    ptrdiff_t before = step - (const PacedEvent *)schedule->steps->data;
    return step[-MIN(before, STEPS_MARKED)].lead - 1;
}

static Moment moment_of(const Schedule *schedule, Time time, const PacedEvent *step)
{
    Time faded = faded_at(schedule, time, step);
    Moment moment = {.segment = schedule->n_segments - 1, .lead = time, .step = step};
    for (unsigned i = 0; i < schedule->set->n_runs; i++) {
        const Run *run = schedule->set->runs[i];
        Time own = schedule_from_lead(schedule, run, time),
             own_faded = schedule_from_lead(schedule, run, faded);
        moment.finished[i] = schedule->set->n_runs > 1 && own >= run->window.end;
        moment.time[i] = moment.finished[i] ? run->window.end : own;
        moment.faded[i] = moment.finished[i] ? moment.time[i] : MIN(own_faded, own - 1);
        if (schedule->totals_time[i] && own >= run->window.end)
            moment.time[i] = moment.faded[i] = schedule->totals_time[i];
    }
    return moment;
}

Moment schedule_moment(const Schedule *schedule, Time time)
{
    return moment_of(schedule, time, schedule->steps ? event_pace_step_at(schedule, time) : NULL);
}

Moment schedule_moment_at(const Schedule *schedule, double position)
{
    const PacedEvent *step = schedule->steps ? step_at_position(schedule, position) : NULL;
    Moment moment = moment_of(schedule, schedule_time(schedule, position), step);
    moment.segment = segment_at(schedule, position);
    if (step) {
        moment.stops_at_step = TRUE;
        moment.finished[step->run] = FALSE;
        moment.time[step->run] = schedule->set->runs[step->run]->events[step->event].time;
        moment.faded[step->run] = MIN(moment.faded[step->run], moment.time[step->run] - 1);
    }
    return moment;
}

double schedule_place(const Schedule *schedule, const Run *run, Time time)
{
    Interval axis = schedule->axis;
    double first = schedule->by_progress ? progress_at(schedule->lead, axis.start) : 0,
           last = schedule->by_progress ? progress_at(schedule->lead, axis.end) : 0;
    if (last > first)
        return (progress_at(run, time) - first) / (last - first);
    return (double)schedule_span(schedule,
                                 (Interval){axis.start, schedule_to_lead(schedule, run, time)}) /
           (double)schedule_span(schedule, axis);
}

ShortText schedule_clock(const Schedule *schedule, Time shown)
{
    return format_clock(shown, schedule->whole.end - schedule->zero,
                        schedule_span(schedule, schedule->window) /
                            MAX(schedule->n_frames * (schedule->steps ? 10 : 1), 200));
}
