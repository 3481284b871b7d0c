#include "replay/analyses/bound.h"

#include "replay/analyses/time_account.h"

/* With this share of computing, ridding a run of all else would shorten it by a quarter at most. */
#define MOSTLY_COMPUTING 0.75

/* One worker that computes for this share of the run sets its length, whatever the others do. */
#define ALWAYS_COMPUTING 0.9

const char *bound_name(Bound bound)
{
    static const char *const names[] = {NULL, "transfers", "computing", "idle"};
    return names[bound];
}

static uint32_t busiest_worker(const Summary *summary)
{
    uint32_t busiest = NONE;
    for (uint32_t i = 0; i < summary->run->n_workers; i++)
        if (busiest == NONE || summary->workers[i].computing > summary->workers[busiest].computing)
            busiest = i;
    return busiest;
}

uint32_t bound_by_one_worker(const Summary *summary, Time paused)
{
    uint32_t busiest = busiest_worker(summary);
    double length = (double)(interval_length(summary->run->window) - paused);
    return busiest != NONE && summary->total.time[ACTIVITY_COMPUTING] != UNKNOWN && length > 0 &&
                   (double)summary->workers[busiest].computing >= ALWAYS_COMPUTING * length
               ? busiest
               : NONE;
}

Bound bound_of(const Summary *summary, Time paused)
{
    const Time *time = summary->total.time;
    double length = (double)(interval_length(summary->run->window) - paused);
    if (time[ACTIVITY_COMPUTING] == UNKNOWN || summary->run->n_tasks == 0 || length <= 0)
        return BOUND_UNKNOWN;
    if ((double)time[ACTIVITY_COMPUTING] >= MOSTLY_COMPUTING * length * summary->n_working ||
        bound_by_one_worker(summary, paused) != NONE)
        return BOUND_COMPUTING;
    if (time[ACTIVITY_LOADING] == UNKNOWN)
        return BOUND_UNKNOWN;
    double moving = (double)time[ACTIVITY_LOADING] + (double)MAX(time[ACTIVITY_MAKING_ROOM], 0),
           idle = (double)time[ACTIVITY_IDLE] - (double)paused * summary->n_working;
    return moving >= idle ? BOUND_TRANSFERS : BOUND_IDLE;
}

/* By node: its loads that lie within the window. */
static BusyTime *find_inflows(const Run *run)
{
    BusyTime *inflows = g_new0(BusyTime, run->n_nodes + 1);
    for (const Event *event = run->events; event < run->events + run->n_events; event++) {
        const Transfer *load = event_started_load(run, event);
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
    floor.worker = busiest_worker(summary);
    if (floor.worker != NONE)
        floor.time = summary->workers[floor.worker].computing;
    raise_to_loading(summary, &floor);
    return floor;
}
