#include "replay/path/late_loading.h"

#include "replay/path/path.h"
#include "replay/path/provenance.h"

/* The task's own loads, one after another, each at the rate that its link showed. */
static double time_to_load(const Run *run, const LinkSummary *links, uint32_t index)
{
    const Task *task = &run->tasks[index];
    const Provenances *all = run_provenances(run);
    double time = 0;
    uint32_t counted = NONE; /* the parts of a whole come in one load */
    for (uint32_t i = task->first_operand; i < task->first_operand + task->n_operands; i++) {
        uint32_t arrival = all->operands[i].arrival;
        if (arrival == NONE || arrival == counted || all->transfers[arrival].reader != index)
            continue;
        counted = arrival;
        const Transfer *load = &run->transfers[arrival];
        if (transfer_is_message(run, load))
            continue;
        if (load->link != NONE && links[load->link].rate > 0)
            time += (double)load->bytes * SECOND / links[load->link].rate;
        else
            time += (double)(load->end - load->start);
    }
    return time;
}

static Time ready_time(const Run *run, uint32_t task)
{
    if (run->tasks[task].ready != NEVER)
        return run->tasks[task].ready;
    return MAX(path_step_before_ready(run, task).end, run->window.start);
}

Time late_loading(const Summary *summary)
{
    const Run *run = summary->run;
    const Activities *activities = run_activities(run);
    if (summary->total.time[ACTIVITY_LOADING] == UNKNOWN || !activities->knows_arrivals)
        return UNKNOWN;

    Time late = 0;
    for (const ActivitySpan *span = activities->spans;
         span < activities->spans + activities->n_spans; span++) {
        if (span->activity != ACTIVITY_LOADING || span->task == NONE ||
            !node_kind_does_work(run->nodes[run->workers[span->worker].node].kind, run->busy_kinds))
            continue;
        Time could_have_come =
            ready_time(run, span->task) +
            (Time)fmin(time_to_load(run, summary->links, span->task), (double)LIMIT_TIME);
        Interval after = {MAX(span->start, could_have_come), span->end};
        summary_add(&late, interval_length(interval_intersect(after, summary->window)));
    }
    return late;
}
