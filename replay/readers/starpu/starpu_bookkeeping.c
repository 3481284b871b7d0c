/* StarPU's development branch records tasks that run no kernel and touch no data, though they list
 * operands: recursive tasks, and those by which it orders them. */
#include "replay/readers/starpu/starpu_private.h"

static gboolean is_bookkeeping(const Starpu *starpu, uint32_t task)
{
    return map_get(starpu->recursive, task) != NONE ||
           g_strcmp0(TRACE_TASK(starpu->trace, task)->name, "control_sync_jobids") == 0;
}

/* Each of the next two returns the new index of each old one, or NONE, counting the old ones from
 * the process's first. */
static uint32_t *drop_tasks(Starpu *starpu)
{
    Trace *trace = starpu->trace;
    uint32_t count = trace->tasks->len - starpu->first_task, kept = 0;
    uint32_t *renumbered = g_new0(uint32_t, count + 1);
    uint64_t *jobs = (uint64_t *)starpu->task_jobs->data;
    for (uint32_t i = 0; i < count; i++) {
        renumbered[i] = NONE;
        if (is_bookkeeping(starpu, starpu->first_task + i))
            continue;
        jobs[kept] = jobs[i];
        renumbered[i] = starpu->first_task + kept++;
        *TRACE_TASK(trace, renumbered[i]) = *TRACE_TASK(trace, starpu->first_task + i);
    }
    g_array_set_size(starpu->task_jobs, kept);
    g_array_set_size(trace->tasks, starpu->first_task + kept);
    return renumbered;
}

static uint32_t *drop_operands(Starpu *starpu, const uint32_t *tasks)
{
    Trace *trace = starpu->trace;
    uint32_t count = trace->operands->len - starpu->first_operand, end = starpu->first_operand;
    uint32_t *renumbered = g_new0(uint32_t, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        TraceOperand operand = *TRACE_OPERAND(trace, starpu->first_operand + i);
        operand.task = tasks[operand.task - starpu->first_task];
        renumbered[i] = operand.task == NONE ? NONE : end;
        if (operand.task != NONE)
            *TRACE_OPERAND(trace, end++) = operand;
    }
    g_array_set_size(trace->operands, end);
    return renumbered;
}

static void drop_team_members(Starpu *starpu, const uint32_t *tasks)
{
    guint kept = 0;
    for (guint i = 0; i < starpu->trace->team_members->len; i++) {
        TeamMember member = *TRACE_TEAM_MEMBER(starpu->trace, i);
        if (member.task >= starpu->first_task)
            member.task = tasks[member.task - starpu->first_task];
        if (member.task != NONE)
            *TRACE_TEAM_MEMBER(starpu->trace, kept++) = member;
    }
    g_array_set_size(starpu->trace->team_members, kept);
}

static void drop_events(Starpu *starpu, const uint32_t *tasks, const uint32_t *operands)
{
    guint kept = 0;
    for (guint i = 0; i < starpu->events->len; i++) {
        DataEvent event = *DATA_EVENT(starpu, i);
        if (event.kind == DATA_USE)
            event.index = operands[event.index - starpu->first_operand];
        else if (event.kind == DATA_TASK_ENDS)
            event.index = tasks[event.index - starpu->first_task];
        if (event.index != NONE || (event.kind != DATA_USE && event.kind != DATA_TASK_ENDS))
            *DATA_EVENT(starpu, kept++) = event;
    }
    g_array_set_size(starpu->events, kept);
}

void starpu_drop_bookkeeping_tasks(Starpu *starpu)
{
    guint before = starpu->trace->tasks->len;
    g_autofree uint32_t *tasks = drop_tasks(starpu);
    if (starpu->trace->tasks->len == before)
        return;
    g_autofree uint32_t *operands = drop_operands(starpu, tasks);
    drop_team_members(starpu, tasks);
    drop_events(starpu, tasks, operands);
}
