#include "replay/analyses/worst.h"

#include <string.h>

#define BURSTS_IN_RUN 20

typedef struct {
    Time start;
    uint64_t bytes;
} TimedLoad;

static gboolean overlaps_any(Interval interval, const Burst *bursts, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (interval.start <= bursts[i].interval.end && bursts[i].interval.start <= interval.end)
            return TRUE;
    return FALSE;
}

unsigned worst_bursts(const Run *run, Scope scope, gboolean reloads_only, Burst bursts[WORST_COUNT])
{
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(TimedLoad));
    for (const Event *event = run->events; event < run->events + run->n_events; event++) {
        const Transfer *transfer = event_started_load(run, event);
        SelectedLoad load = transfer ? scope_load(scope, run, transfer) : (SelectedLoad){0};
        if (load.counts && (!reloads_only || load.reload))
            g_array_append_vals(list, &(TimedLoad){transfer->start, load.bytes}, 1);
    }
    const TimedLoad *loads = (const TimedLoad *)list->data;
    Time width = MAX((run->window.end - run->window.start) / BURSTS_IN_RUN, 1);

    unsigned found = 0;
    for (; found < WORST_COUNT; found++) {
        Burst best = {0};
        uint64_t bytes = 0;
        for (guint first = 0, end = 0; first < list->len; bytes -= loads[first++].bytes) {
            Interval interval = {loads[first].start, loads[first].start + width};
            for (; end < list->len && loads[end].start <= interval.end; end++)
                bytes += loads[end].bytes;
            gboolean heavier =
                bytes > best.bytes || (bytes == best.bytes && end - first > best.count);
            if (heavier && !overlaps_any(interval, bursts, found))
                best = (Burst){interval, end - first, bytes};
        }
        if (best.count == 0)
            break;
        best.interval.end = MIN(best.interval.end, MIN(run->end, scope.interval.end));
        bursts[found] = best;
    }
    return found;
}

/* The kind of the wait that holds the span. `next` walks the waits in step with the spans. */
static WaitKind kind_of_wait(const Run *run, const ActivitySpan *span, uint32_t *next)
{
    while (run->waits[*next].worker < span->worker || run->waits[*next].end < span->end)
        ++*next;
    return run->waits[*next].kind;
}

unsigned worst_waits(const Run *run, Scope scope, Wait waits[WORST_COUNT])
{
    const Activities *activities = run_activities(run);
    unsigned found = 0;
    for (uint32_t i = 0, next = 0; i < activities->n_spans; i++) {
        const ActivitySpan *span = &activities->spans[i];
        unsigned place = found;
        while (place > 0 && span->end - span->start > waits[place - 1].end - waits[place - 1].start)
            place--;
        if (place == WORST_COUNT || span->activity != ACTIVITY_LOADING ||
            !scope_has_time(scope, span->start))
            continue;
        found = MIN(found + 1, WORST_COUNT);
        memmove(&waits[place + 1], &waits[place], (found - 1 - place) * sizeof *waits);
        waits[place] = (Wait){span->start, span->end, span->worker, kind_of_wait(run, span, &next)};
    }
    return found;
}

static const char *describe_burst(const Run *run, const Burst *burst, const char *noun)
{
    return text_intern_printf(
        "the heaviest %sing: %s %s%s%s%s within %s", noun, format_count(burst->count).text, noun,
        plural(burst->count), run->sizeless ? "" : ", of ",
        run->sizeless ? "" : short_text("%s,", format_bytes(burst->bytes).text).text,
        format_span(interval_length(burst->interval)).text);
}

gboolean worst_interval(const Run *run, Interval *interval, const char **what)
{
    Burst bursts[WORST_COUNT];
    Wait waits[WORST_COUNT];
    gboolean reloaded = worst_bursts(run, WHOLE_RUN, TRUE, bursts) > 0;
    const char *text = NULL;
    if (!reloaded && worst_waits(run, WHOLE_RUN, waits) > 0) {
        *interval = (Interval){waits[0].start, waits[0].end};
        text = text_intern_printf("the longest wait: %s waits %s for %s",
                                  run_worker_name(run, waits[0].worker),
                                  format_span(interval_length(*interval)).text,
                                  waits[0].kind == WAIT_SENDER ? "a sender" : "data");
    } else if (reloaded || worst_bursts(run, WHOLE_RUN, FALSE, bursts) > 0) {
        *interval = bursts[0].interval;
        text = describe_burst(run, bursts, reloaded ? "reload" : "load");
    }
    if (what)
        *what = text;
    return text != NULL;
}
