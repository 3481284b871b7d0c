#include "replay/analyses/floor.h"

#include "replay/analyses/time_account.h"

static uint32_t busiest_worker(const Summary *summary)
{
    uint32_t busiest = NONE;
    for (uint32_t i = 0; i < summary->run->n_workers; i++)
        if (busiest == NONE || summary->workers[i].computing > summary->workers[busiest].computing)
            busiest = i;
    return busiest;
}

/* A node's loads that lie within the window. */
typedef struct {
    BusyTime together;
    double best_rate; /* of any one */
} Inflow;

static Inflow *find_inflows(const Run *run)
{
    Inflow *inflows = g_new0(Inflow, run->n_nodes + 1);
    for (const Event *event = run->events; event < run->events + run->n_events; event++) {
        const Transfer *load = event_started_load(run, event);
        if (!load || load->start < run->window.start || load->end > run->window.end)
            continue;
        Inflow *inflow = &inflows[load->to];
        BusyTime alone = {0};
        busy_time_add(&alone, (Interval){load->start, load->end}, load->bytes);
        busy_time_add(&inflow->together, (Interval){load->start, load->end}, load->bytes);
        inflow->best_rate = MAX(inflow->best_rate, busy_time_rate(&alone));
    }
    return inflows;
}

/* The bytes that could be spared are taken off those that came within the window, since the first
 * task's operands come before it. A node with several links may beat the rate of any one. So may
 * other evictions where sizes differ, by loading large tiles in the place of small and slow ones.
 */
static void raise_to_loading(const Summary *summary, Floor *floor)
{
    const Run *run = summary->run;
    double best_rate = 0;
    for (uint32_t i = 0; i < run->n_links; i++)
        best_rate = MAX(best_rate, summary->links[i].rate);
    g_autofree Inflow *inflows = find_inflows(run);
    for (uint32_t i = 0; i < run->n_nodes; i++) {
        const NodeSummary *node = &summary->nodes[i];
        const BusyTime *inflow = &inflows[i].together;
        if (node->unavoidable_bytes == UNKNOWN || inflow->busy == 0)
            continue;
        double bytes = inflow->bytes - (double)(node->loaded_bytes - node->unavoidable_bytes);
        double rate = MAX(best_rate, busy_time_rate(inflow));
        if (node->approximate)
            rate = MAX(rate, inflows[i].best_rate);
        Time time = bytes > 0 ? (Time)(bytes / rate * SECOND) : 0;
        if (time > floor->time)
            *floor = (Floor){MIN(time, inflow->busy), NONE, i, rate};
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
