#include "replay/analyses/bound.h"

#include "replay/analyses/time_account.h"

/* With this share of computing, ridding a run of all else would shorten it by a quarter at most. */
#define MOSTLY_COMPUTING 0.75

const char *bound_name(Bound bound)
{
    static const char *const names[] = {NULL, "transfers", "computing", "idle"};
    return names[bound];
}

Bound bound_of(const Summary *summary)
{
    const Time *time = summary->total.time;
    double share = summary_time_share(summary, time[ACTIVITY_COMPUTING]);
    if (time[ACTIVITY_COMPUTING] == UNKNOWN || summary->run->n_tasks == 0 ||
        interval_length(summary->run->window) == 0)
        return BOUND_UNKNOWN;
    if (share >= MOSTLY_COMPUTING)
        return BOUND_COMPUTING;
    if (time[ACTIVITY_LOADING] == UNKNOWN)
        return BOUND_UNKNOWN;
    return time[ACTIVITY_LOADING] >= time[ACTIVITY_IDLE] - MAX(time[ACTIVITY_MAKING_ROOM], 0)
               ? BOUND_TRANSFERS
               : BOUND_IDLE;
}

/* By node: its loads that lie within the window. */
static BusyTime *find_inflows(const Run *run)
{
    BusyTime *inflows = g_new0(BusyTime, run->n_nodes + 1);
    for (const Event *event = run->events; event < run->events + run->n_events; event++) {
        const Transfer *load =
            event->kind == EVENT_LOAD_START ? &run->transfers[event->index] : NULL;
        if (load && load->start >= run->window.start && load->end <= run->window.end)
            busy_time_add(&inflows[load->to], (Interval){load->start, load->end}, load->bytes);
    }
    return inflows;
}

/* The bytes above the optimum are taken off those that came within the window, since the first
 * task's operands come before it. A node with several links may beat the rate of any one. */
static void raise_to_loading(const Summary *summary, Floor *floor)
{
    const Run *run = summary->run;
    double best_rate = 0;
    for (uint32_t i = 0; i < run->n_links; i++)
        best_rate = MAX(best_rate, summary->links[i].rate);
    g_autofree BusyTime *inflows = find_inflows(run);
    for (uint32_t i = 0; i < run->n_nodes; i++) {
        const NodeSummary *node = &summary->nodes[i];
        if (node->choice_loads == UNKNOWN || node->loaded_bytes <= 0 || inflows[i].busy == 0)
            continue;
        double spared =
            (double)node->loaded_bytes * (double)node->choice_loads / (double)node->loads;
        double rate = MAX(best_rate, busy_time_rate(&inflows[i]));
        Time time =
            inflows[i].bytes > spared ? (Time)((inflows[i].bytes - spared) / rate * SECOND) : 0;
        if (time > floor->time)
            *floor = (Floor){MIN(time, inflows[i].busy), NONE, i, rate};
    }
}

Floor floor_of(const Summary *summary)
{
    Floor floor = {UNKNOWN, NONE, NONE, 0};
    if (summary->total.time[ACTIVITY_COMPUTING] == UNKNOWN)
        return floor;
    for (uint32_t i = 0; i < summary->run->n_workers; i++)
        if (summary->workers[i].computing > floor.time)
            floor = (Floor){summary->workers[i].computing, i, NONE, 0};
    raise_to_loading(summary, &floor);
    return floor;
}
