/* Which of a StarPU process's handles are tiles. docs/starpu.md states the rules. */
#include "replay/readers/starpu/starpu_private.h"

static gboolean is_described(const Handle *handle)
{
    return handle->name || handle->dimensions > 0;
}

static void mark_operands_used(Starpu *starpu)
{
    for (guint i = starpu->first_operand; i < starpu->trace->operands->len; i++)
        STARPU_HANDLE(starpu, TRACE_OPERAND(starpu->trace, i)->handle - starpu->first_handle)
            ->used = TRUE;
}

/* A message that comes before its receive is posted goes into a buffer, and is copied from there
 * to the handle that has its tag. The buffer has a home if no handle had the tag yet. */
static void route_arrivals(Starpu *starpu)
{
    for (guint i = 0; i < starpu->arrivals->len; i++) {
        const Arrival *arrival = &g_array_index(starpu->arrivals, Arrival, i);
        Message *message = &g_array_index(starpu->messages->receives, Message, arrival->message);
        gboolean direct = message->handle != NONE;
        if (direct) {
            const Handle *description = TRACE_HANDLE(starpu->trace, message->handle);
            StarpuHandle *handle = STARPU_HANDLE(starpu, message->handle - starpu->first_handle);
            direct = is_described(description) || description->tag >= 0 || handle->used ||
                     (handle->home >= 0 && arrival->tagged == NONE);
            handle->is_buffer |= !direct && arrival->tagged != NONE;
        }
        if (!direct && arrival->tagged != NONE)
            message->handle = arrival->tagged;
        if (message->handle != NONE && message->bytes == 0)
            message->bytes = TRACE_HANDLE(starpu->trace, message->handle)->bytes;
        starpu->receives_without_handle |= !direct && arrival->tagged == NONE;
    }
}

static void find_lifetimes(Starpu *starpu)
{
    gboolean paused = starpu->starts_paused;
    uint32_t unbroken_since = 0;
    for (guint i = 0; i < starpu->events->len; i++) {
        const DataEvent *event = DATA_EVENT(starpu, i);
        if (event->kind <= DATA_RESUME) {
            paused = event->kind == DATA_PAUSE;
            unbroken_since = i;
        }
        uint32_t index = starpu_handle_in(starpu, event);
        if (index == NONE)
            continue;
        StarpuHandle *handle = STARPU_HANDLE(starpu, index);
        if (event->kind == DATA_BIRTH) {
            handle->born = i;
            STARPU_DESCRIPTION(starpu, index)->tag_unrecorded = paused;
        } else if (event->kind == DATA_END) {
            handle->ended = i;
        } else if (event->kind >= DATA_INVALID && handle->first_active == NONE) {
            handle->first_active = i;
            handle->starts_invalid =
                event->kind == DATA_OWNER && handle->home >= 0 && handle->born >= unbroken_since;
        }
        if (event->kind == DATA_BIRTH ? !paused : !(event->flags & FLAG_UNRECORDED))
            handle->last_mention = i;
    }
}

/* The tasks with which StarPU and StarPU-MPI add one contribution to another. */
static gboolean gathers_reduction(const Task *task)
{
    return task->name && (g_str_has_prefix(task->name, "redux_task_") ||
                          g_str_has_prefix(task->name, "redux_prio_tree_"));
}

typedef enum {
    USED_AS_SCRATCH = 1 << 0,
    USED_AS_CONTRIBUTION = 1 << 1, /* read by a task that gathers a reduction */
    USED_OTHERWISE = 1 << 2,
    BEING_REDUCED = 1 << 3, /* its latest use was in that mode */
} Usage;

/* A scratch buffer has no other use. A reduction's is read by the tasks that gather the result, and
 * is used by no others. Whatever its name, the first task to write the result is one of those. */
static void find_task_buffers(Starpu *starpu)
{
    const Trace *trace = starpu->trace;
    g_autofree uint8_t *usages = g_new0(uint8_t, starpu->handles->len + 1);
    gboolean gathers = FALSE;
    for (guint i = starpu->first_operand; i < trace->operands->len; i++) {
        const TraceOperand *operand = TRACE_OPERAND(trace, i);
        uint8_t *usage = &usages[operand->handle - starpu->first_handle];
        if (i == starpu->first_operand || operand[-1].task != operand->task)
            gathers = FALSE;
        gathers |= *usage & BEING_REDUCED && access_writes(operand->access);
        gboolean named = gathers_reduction(TRACE_TASK(trace, operand->task));
        *usage &= ~BEING_REDUCED;
        if (operand->access == ACCESS_SCRATCH)
            *usage |= USED_AS_SCRATCH;
        else if (operand->access == ACCESS_READ &&
                 (named || (gathers && !is_described(TRACE_HANDLE(trace, operand->handle)))))
            *usage |= USED_AS_CONTRIBUTION;
        else if (!named)
            *usage |= USED_OTHERWISE | (operand->access == ACCESS_REDUCE ? BEING_REDUCED : 0);
    }
    for (guint i = 0; i < starpu->handles->len; i++)
        STARPU_HANDLE(starpu, i)->is_buffer |=
            usages[i] == USED_AS_SCRATCH || usages[i] == USED_AS_CONTRIBUTION;
}

/* Where the trace does not say what tasks use, a handle that travels is taken to be used. So is
 * one that becomes resident, unless it is described well enough to be told from a buffer. */
static void assume_uses(Starpu *starpu)
{
    for (guint i = 0; i < starpu->events->len; i++) {
        const DataEvent *event = DATA_EVENT(starpu, i);
        uint32_t index = starpu_handle_in(starpu, event);
        gboolean gains = event->kind == DATA_OWNER || event->kind == DATA_SHARED;
        if (index != NONE && (event->kind == DATA_TRANSFER || event->kind == DATA_SEND ||
                              (gains && STARPU_DESCRIPTION(starpu, index)->bytes == 0)))
            STARPU_HANDLE(starpu, index)->used = TRUE;
    }
}

/* StarPU-MPI and the drivers register buffers that have no home, no description and no task. */
static gboolean is_anonymous_buffer(const Starpu *starpu, uint32_t index)
{
    const StarpuHandle *handle = STARPU_HANDLE(starpu, index);
    const Handle *description = STARPU_DESCRIPTION(starpu, index);
    gboolean active = handle->first_active != NONE;
    gboolean may_have_home =
        handle->home >= 0 || (handle->home == HOME_UNKNOWN && active && description->bytes > 0);
    return !may_have_home && !is_described(description) && !handle->used &&
           !(description->tag >= 0 && active) && handle->parent == NONE && !handle->is_whole;
}

/* A family is a handle with all its parts. */
static void mention_families(Starpu *starpu)
{
    for (guint i = 0; i < starpu->handles->len; i++) {
        const StarpuHandle *handle = STARPU_HANDLE(starpu, i);
        uint32_t *last = &STARPU_HANDLE(starpu, handle->root)->last_mention;
        if (handle->last_mention != NONE && (*last == NONE || *last < handle->last_mention))
            *last = handle->last_mention;
    }
}

/* A planned part whose whole was not found is counted beside it, with the same bytes. */
static void report_orphan(Starpu *starpu, uint32_t index)
{
    const StarpuHandle *handle = STARPU_HANDLE(starpu, index);
    trace_add_violation(starpu->trace,
                        (TraceViolation){LAW_BYTES_ONCE, starpu->nodes[handle->home], 1,
                                         DATA_EVENT(starpu, handle->first_active)->time,
                                         starpu->first_handle + index});
}

void starpu_find_tiles(Starpu *starpu, StarpuRemarks *remarks)
{
    mark_operands_used(starpu);
    route_arrivals(starpu);
    find_lifetimes(starpu);
    find_task_buffers(starpu);
    if (!(starpu->trace->knows & KNOWS_OPERANDS))
        assume_uses(starpu);
    starpu_find_partitions(starpu);
    starpu_choose_parts(starpu, remarks);
    mention_families(starpu);
    for (guint i = 0; i < starpu->handles->len; i++) {
        StarpuHandle *handle = STARPU_HANDLE(starpu, i);
        Handle *description = STARPU_DESCRIPTION(starpu, i);
        handle->is_buffer |= is_anonymous_buffer(starpu, i);
        description->transposed &=
            description->dimensions >= 2 && description->origin == GRID_COORDINATES;
        if (handle->is_buffer || STARPU_HANDLE(starpu, handle->root)->last_mention == NONE) {
            description->no_tile = TRUE;
            description->n_parts = 0;
        } else if (handle->starts_invalid && handle->parent == NONE) {
            report_orphan(starpu, i);
        }
        remarks->chameleon |= description->transposed && !description->no_tile;
        remarks->switches |= handle->starts_invalid && handle->used && handle->parent != NONE &&
                             STARPU_HANDLE(starpu, handle->parent)->used;
    }
}
