#include "replay/explanation/time_parts.h"

#include "replay/path/idle_causes.h"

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

const char *time_part_name(TimePart part)
{
    static const char *const names[N_TIME_PARTS] = {
        "computing",         "waiting for data",        "making room", "waiting for messages",
        "waiting for tasks", "waiting for the program", "idle"};
    return names[part];
}
