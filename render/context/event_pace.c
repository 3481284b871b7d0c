#include "render/context/event_pace.h"

/* How long a mark and a glow last in the movie. Neither outlasts that share of a short one. */
#define MARK_SECONDS 0.6
#define GLOW_SECONDS 0.8
#define EVICTION_GLOW_SECONDS 0.25 /* any longer, and more tiles glow than are resident */
#define LONGEST_FADE (1.0 / 15)

static Interval window_of(const Schedule *schedule, const Run *run)
{
    Time end = schedule_from_lead(schedule, run, schedule->window.end);
    return (Interval){schedule_from_lead(schedule, run, schedule->window.start),
                      schedule->set->n_runs > 1 ? MIN(end, run->window.end) : end};
}

static gboolean shows(const Schedule *schedule, unsigned run, Interval window, const Event *event)
{
    return event->time >= window.start && event->time <= window.end &&
           run_set_shows_event(schedule->set, run, event);
}

static int by_lead(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const PacedEvent *)a)->lead, ((const PacedEvent *)b)->lead);
}

gboolean event_pace_find_steps(Schedule *schedule, const PictureOptions *options, GError **error)
{
    GArray *steps = schedule->steps = g_array_new(FALSE, FALSE, sizeof(PacedEvent));
    for (unsigned r = 0; r < schedule->set->n_runs; r++) {
        const Run *run = schedule->set->runs[r];
        Interval window = window_of(schedule, run);
        for (uint32_t i = 0; i < run->n_events && steps->len <= LIMIT_FRAMES; i++)
            if (shows(schedule, r, window, &run->events[i]))
                g_array_append_vals(
                    steps,
                    &(PacedEvent){schedule_to_lead(schedule, run, run->events[i].time), r, i}, 1);
    }
    if (steps->len == 0)
        return misuse(error, "--pace events: no load, eviction or task starts in this window; "
                             "widen it with --from and --to");
    if (steps->len > LIMIT_FRAMES)
        return misuse(error,
                      "--pace events: the window has over %s events, the limit; narrow it with "
                      "--from and --to, --nodes or --region",
                      format_count(LIMIT_FRAMES).text);
    g_array_sort(steps, by_lead); /* which is stable */
    if (!options->frames && !options->duration)
        schedule->n_frames = steps->len;
    return TRUE;
}

void event_pace_measure(Schedule *schedule, double fps)
{
    double seconds = schedule->n_frames / fps;
    for (unsigned r = 0; r < schedule->set->n_runs && !schedule->steps; r++) {
        const Run *run = schedule->set->runs[r];
        Interval window = window_of(schedule, run);
        /* A lone event is easy to follow, however short the movie. */
        double most = MOST_FOLLOWED * fmax(seconds, 1), tasks = 0, transfers = 0, evictions = 0;
        for (const Event *event = run->events;
             event < run->events + run->n_events && (tasks <= most || evictions <= most); event++) {
            gboolean shown = shows(schedule, r, window, event);
            *(event->kind == EVENT_TASK_START ? &tasks : &transfers) += shown;
            evictions += shown && event->kind == EVENT_EVICT;
        }
        /* Each eviction comes with a load, so half as many are too fast. */
        schedule->fast_evictions |= transfers > most && evictions > most / 2;
        schedule->fast_tasks |= tasks > most;
        schedule->fast_transfers |= transfers > most;
    }
    double frame = schedule->n_frames > 1 ? 1.0 / (schedule->n_frames - 1) : 0;
    double lasts = schedule->fast_transfers ? GLOW_SECONDS : MARK_SECONDS;
    if (schedule->fast_evictions)
        lasts = EVICTION_GLOW_SECONDS;
    schedule->fade = fmax(frame, fmin(lasts / seconds, LONGEST_FADE));
}

const PacedEvent *event_pace_step_at(const Schedule *schedule, Time time)
{
    const PacedEvent *steps = (const PacedEvent *)schedule->steps->data;
    guint low = 0;
    for (guint high = schedule->steps->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (steps[middle].lead <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? &steps[low - 1] : NULL;
}
