#include "replay/explanation/time_parts.h"

TimeParts time_parts_of(const Summary *summary)
{
    const Time *time = summary->total.time;
    Time times[N_TIME_PARTS] = {[TIME_COMPUTING] = time[ACTIVITY_COMPUTING],
                                [TIME_LOADING] = time[ACTIVITY_LOADING],
                                [TIME_MAKING_ROOM] = time[ACTIVITY_MAKING_ROOM]};
    g_autoptr(IdleTotals) idle = time[ACTIVITY_IDLE] > 0 ? idle_totals_new(summary) : NULL;
    if (idle) {
        times[TIME_FOR_MESSAGES] = idle->times[IDLE_FOR_MESSAGE];
        times[TIME_FOR_TASKS] = idle->times[IDLE_FOR_TASK];
        times[TIME_FOR_SUBMISSION] = idle->times[IDLE_FOR_SUBMISSION];
    }
    TimeParts parts = {.knows_waits = time[ACTIVITY_IDLE] != UNKNOWN};
    double rest = 1;
    for (TimePart part = 0; part < TIME_IDLE; part++) {
        parts.shares[part] = summary_time_share(summary, MAX(times[part], 0));
        rest -= parts.shares[part];
    }
    parts.shares[TIME_IDLE] = MAX(rest, 0);
    return parts;
}

TimeParts time_parts_until(const Run *run, const ActivityTotals *totals, const uint8_t *counted,
                           Time time, gboolean divides_idle)
{
    TimeParts parts = {.knows_waits = TRUE};
    double shares[N_ACTIVITIES];
    activity_totals_until(totals, time, shares);
    for (Activity activity = 0; activity < N_ACTIVITIES; activity++)
        parts.shares[time_part_of_activity(activity)] = shares[activity];

    const IdleCauses *idle = divides_idle ? run_idle_causes(run) : NULL;
    Time until = MIN(time, run->window.end), times[N_IDLE_CAUSES] = {0};
    if (!idle || until <= run->window.start)
        return parts;
    for (const IdleSpan *span = idle->spans; span < idle->spans + idle->n_spans; span++)
        if (span->start < until && counted[run->workers[span->worker].node])
            times[span->cause] += MIN(span->end, until) - span->start;
    double all = 0;
    for (uint32_t i = 0; i < run->n_workers; i++)
        all += counted[run->workers[i].node] ? (double)(until - run->window.start) : 0;
    for (IdleCause cause = 0; cause < IDLE_UNEXPLAINED; cause++) {
        parts.shares[time_part_of_idle_cause(cause)] = (double)times[cause] / all;
        parts.shares[TIME_IDLE] -= (double)times[cause] / all;
    }
    return parts;
}

TimePart time_part_of_activity(Activity activity)
{
    static const TimePart parts[N_ACTIVITIES] = {TIME_COMPUTING, TIME_LOADING, TIME_MAKING_ROOM,
                                                 TIME_IDLE};
    return parts[activity];
}

TimePart time_part_of_idle_cause(IdleCause cause)
{
    static const TimePart parts[N_IDLE_CAUSES] = {TIME_FOR_TASKS, TIME_FOR_MESSAGES,
                                                  TIME_FOR_SUBMISSION, TIME_IDLE};
    return parts[cause];
}

const char *time_part_name(TimePart part)
{
    static const char *const names[N_TIME_PARTS] = {
        "computing",         "waiting for data",        "making room", "waiting for messages",
        "waiting for tasks", "waiting for the program", "idle"};
    return names[part];
}
