/* Which moment of each run a frame shows. The longest run leads: times here are its own unless
 * they are indexed by run. */
#pragma once

#include "render/context/options.h"
#include "render/context/run_set.h"
#include "replay/analyses/idle.h"

/* A step of --pace events: the start of a load or a task, or an eviction. */
typedef struct {
    Time lead;
    uint32_t run, event;
} PacedEvent;

#define MOST_SEGMENTS 8

/* A stretch of a movie. It plays through `times`, or holds if they are one instant. */
typedef struct {
    double until; /* the position at which it ends, from 0 on the first frame to 1 on the last */
    Interval times;
} Segment;

typedef struct {
    unsigned segment; /* that the frame is in; for a still, the last */
    Time elapsed;     /* since its scene of a storyboard began; NEVER for a still */
    Time lead;
    Time time[LIMIT_RUNS];
    Time faded[LIMIT_RUNS];        /* marks of events at or before this are gone */
    gboolean finished[LIMIT_RUNS]; /* in a comparison: it holds its last frame */
    const PacedEvent *step;        /* under --pace events the latest one, and else NULL */
    gboolean stops_at_step; /* the events after it are yet to come, even those of the same time */
} Moment;

typedef struct {
    const RunSet *set;
    const Run *lead; /* the longest run */
    Time origin;     /* from which the times of flags count: see run_set_origin() */
    /* Where the clock shows 0. That is the origin; but for an audience, which cannot know of a
     * trace's own clock, it is the first task, unless the options name times. */
    Time zero;
    Interval window; /* what the frames cover */
    Interval whole;  /* the default window, and any of `window` that is outside it */
    Interval axis;   /* what the timeline covers: `window` if the user chose it, and else `whole` */
    Segment segments[MOST_SEGMENTS]; /* in the order in which they are shown */
    unsigned n_segments, n_frames;
    GArray *steps; /* PacedEvent, in time order; NULL unless the pace is by events */

    gboolean fast_transfers, fast_evictions, fast_tasks; /* too fast for an eye to follow */
    double fade; /* how long a mark lasts, as a share of the movie */

    gboolean by_tasks, by_progress; /* the pace, and the alignment */
    /* If not 0, a run's last frame shows this time, past the write-backs after its last task. */
    Time totals_time[LIMIT_RUNS];

    /* The long stretches in which no run does anything, unless the user chose the window or the
     * pace. Frames and the timeline pass each as if it were `skip_length` long. */
    Interval skips[MOST_IDLE_STRETCHES];
    unsigned n_skips;
    Time skip_length;
} Schedule;

/* One segment, which plays the window that the options give. `set` must outlive the schedule. Even
 * after an error, schedule_clear() frees what it owns. */
gboolean schedule_init(Schedule *schedule, const RunSet *set, const PictureOptions *options,
                       GError **error);

/* Those segments of a lone run, which lie within `window`. */
void schedule_init_segments(Schedule *schedule, const RunSet *set, const PictureOptions *options,
                            Interval window, const Segment *segments, unsigned n_segments);

void schedule_clear(Schedule *schedule);

/* Whether the timeline shows only a part of the run. */
static inline gboolean schedule_is_zoomed(const Schedule *schedule)
{
    return schedule->axis.start > schedule->whole.start || schedule->axis.end < schedule->whole.end;
}

/* Whether the run's time passes at another rate than the lead's. */
gboolean schedule_has_own_pace(const Schedule *schedule, const Run *run);

/* A time of `run` as the lead's, and back. */
Time schedule_to_lead(const Schedule *schedule, const Run *run, Time time);
Time schedule_from_lead(const Schedule *schedule, const Run *run, Time time);

/* For views that count: each run's last frame then includes the write-backs after its last task. */
void schedule_end_on_totals(Schedule *schedule);

/* As when_resolve(). In a comparison, times count from the first task and `worst` and
 * iterations are the first run's. Aligned by progress, a share is one of the tasks. */
gboolean schedule_resolve(const Schedule *schedule, When when, double part, Time *time,
                          GError **error);

/* `position` goes from 0 to 1 through the movie, at the chosen pace. */
Time schedule_time(const Schedule *schedule, double position);

/* The same, but moved to the nearest work if the lead is idle then. For a still. */
Time schedule_busy_time(const Schedule *schedule, double position);

/* The middle of the run, for a still. That is by time, unless hardly any or nearly all of the tasks
 * are done by then: then it is by tasks. */
Time schedule_middle(const Schedule *schedule);

/* The length of `interval`, with each skipped stretch in it cut short. */
Time schedule_span(const Schedule *schedule, Interval interval);

Moment schedule_moment(const Schedule *schedule, Time time);

/* The moment of a movie's frame at that position. */
Moment schedule_moment_at(const Schedule *schedule, double position);

/* Where a time of `run` lies along the timeline: from 0 to 1, if it is on the axis. */
double schedule_place(const Schedule *schedule, const Run *run, Time time);

/* A time for people, with no more digits than frames can tell apart. */
ShortText schedule_clock(const Schedule *schedule, Time shown);

#define FADE_STEPS 4

/* How strongly an event at `when` is marked: from FADE_STEPS down to 0. */
static inline unsigned moment_freshness(const Moment *moment, unsigned run, Time when)
{
    Time span = moment->time[run] - moment->faded[run];
    return when <= moment->faded[run] ? 0
                                      : ((when - moment->faded[run]) * FADE_STEPS - 1) / span + 1;
}
