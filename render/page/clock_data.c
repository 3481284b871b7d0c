/* The page's clock: its frames, its captions, and the moments that have names. */
#include "render/page/page_private.h"

#include "render/context/event_pace.h"
#include "render/parts/captions.h"

/* A page always has a first frame and a last. */
static unsigned count_frames(const PageExtent *extent)
{
    return MAX(extent->schedule.n_frames, 2);
}

Moment page_frame_moment(const PageExtent *extent, size_t frame)
{
    return schedule_moment_at(&extent->schedule, (double)frame / (count_frames(extent) - 1));
}

static json_t *frames_json(const PageExtent *extent)
{
    json_t *frames = json_array();
    for (unsigned i = 0; i < count_frames(extent); i++) {
        Time time = page_frame_moment(extent, i).lead - extent->schedule.origin;
        json_array_append_new(frames, json_pack("{sI sn}", "time", (json_int_t)time, "step"));
    }
    return frames;
}

static json_t *captions_json(const PageExtent *extent)
{
    /* Choosing the view has found them sound already. */
    g_autoptr(GArray) captions = captions_list(&extent->page->state.context, NULL);
    json_t *list = json_array();
    for (guint i = 0; i < captions->len; i++) {
        const TimedCaption *caption = &g_array_index(captions, TimedCaption, i);
        Interval shown = {caption->interval.start,
                          caption->open_ended ? extent->range.end : caption->interval.end};
        json_array_append_new(list, json_pack("{ss so}", "text", caption->text, "shown",
                                              page_interval(shown, extent->schedule.origin)));
    }
    return list;
}

/* Its time, the window around it and its words; or no time, and why not. */
static json_t *moment_json(const PageExtent *extent, WhenKind kind,
                           const char *(*describe)(const RunSet *set))
{
    Time time = 0;
    g_autoptr(GError) error = NULL;
    if (!schedule_resolve(&extent->schedule, (When){.kind = kind}, 0.5, &time, &error))
        return json_pack("{sn ss}", "time", "text", error->message);
    Interval window = {time, time};
    schedule_resolve(&extent->schedule, (When){.kind = kind}, 0, &window.start, NULL);
    schedule_resolve(&extent->schedule, (When){.kind = kind}, 1, &window.end, NULL);
    return json_pack("{sI so ss}", "time", (json_int_t)(time - extent->schedule.origin), "window",
                     page_interval(window, extent->schedule.origin), "text",
                     describe(&extent->set));
}

/* The middle of each, by every name that it has. */
static json_t *iterations_json(const PageExtent *extent)
{
    const Run *run = extent->set.runs[0];
    g_autoptr(GArray) spans = iterations_list(run);
    json_t *times = json_object();
    for (guint i = 0; i < spans->len; i++) {
        IterationSpan span = g_array_index(spans, IterationSpan, i);
        Time middle = schedule_to_lead(&extent->schedule, run, interval_at(span.interval, 0.5)) -
                      extent->schedule.origin;
        json_object_set_new(times, iteration_name(span.iteration).text, json_integer(middle));
        span.iteration.repetition = NONE;
        if (!json_object_get(times, iteration_name(span.iteration).text))
            json_object_set_new(times, iteration_name(span.iteration).text, json_integer(middle));
    }
    return times;
}

static json_t *scale_times_json(const PageExtent *extent)
{
    Time times[MOST_SCALE_TIMES];
    json_t *list = json_array();
    for (unsigned i = 0, count = context_scale_times(&extent->context, times); i < count; i++)
        json_array_append_new(list, json_integer(times[i] - extent->schedule.origin));
    return list;
}

/* One moment, in the lead's time and in another run's. */
typedef struct {
    Time lead, own;
} TimePair;

static int by_lead_then_own(gconstpointer left, gconstpointer right)
{
    const TimePair *a = left, *b = right;
    return a->lead != b->lead ? COMPARE(a->lead, b->lead) : COMPARE(a->own, b->own);
}

/* Between the ends of the tasks of both runs, the clock and the run's time go in step. */
void page_add_pace_table(const PageRun *self)
{
    static const PageColumn columns[] = {RUNNING_COLUMN("clock"), RUNNING_COLUMN("time"), {0}};
    PageTable *table = page_tables_add(self->tables, "pace", 1, columns);
    const Schedule *schedule = &self->extent->schedule;
    const Run *run = self->run, *lead = schedule->lead;
    if (!schedule_has_own_pace(schedule, run))
        return;
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(TimePair));
    g_array_append_vals(
        pairs,
        (TimePair[]){{lead->window.start, run->window.start}, {lead->window.end, run->window.end}},
        2);
    for (const Time *end = lead->task_ends; end < lead->task_ends + lead->n_tasks; end++)
        g_array_append_vals(pairs, &(TimePair){*end, schedule_from_lead(schedule, run, *end)}, 1);
    for (const Time *end = run->task_ends; end < run->task_ends + run->n_tasks; end++)
        g_array_append_vals(pairs, &(TimePair){schedule_to_lead(schedule, run, *end), *end}, 1);
    g_array_sort(pairs, by_lead_then_own);
    Time time = LONG_AGO;
    for (guint i = 0; i < pairs->len; i++) {
        TimePair pair = g_array_index(pairs, TimePair, i);
        time = MAX(time, pair.own);
        PAGE_ROW(table, 0, pair.lead - schedule->origin, time - self->origin);
    }
}

json_t *page_clock_json(const PageExtent *extent)
{
    const Schedule *schedule = &extent->schedule;
    unsigned lead = 0;
    while (extent->set.runs[lead] != schedule->lead)
        lead++;
    gboolean counts_from = extent->page->state.context.options->from.kind;
    return json_pack("{si sb sb so so sf sf si so so so so so so}", "lead", lead, "byProgress",
                     schedule->by_progress, "countsFromStart", counts_from, "range",
                     page_interval(extent->range, schedule->origin), "window",
                     page_interval(schedule->window, schedule->origin), "fps", extent->options.fps,
                     "fade", schedule->fade, "mostFollowed", MOST_FOLLOWED, "frames",
                     frames_json(extent), "captions", captions_json(extent), "divergence",
                     moment_json(extent, WHEN_DIVERGE, captions_describe_divergence), "gap",
                     moment_json(extent, WHEN_GAP, captions_describe_gap), "iterations",
                     iterations_json(extent), "scaleTimes", scale_times_json(extent));
}
