/* Records a StarPU process's handles and data events, and runs the steps that interpret them. */
#include "replay/readers/starpu/starpu_private.h"

#include <string.h>

Starpu *starpu_new(Trace *trace, Messages *messages, uint32_t rank)
{
    Starpu *starpu = g_new(Starpu, 1);
    *starpu = (Starpu){.trace = trace,
                       .messages = messages,
                       .rank = rank,
                       .world_rank = rank,
                       .first_handle = trace->handles->len,
                       .first_task = trace->tasks->len,
                       .first_operand = trace->operands->len,
                       .first_wait = trace->waits->len,
                       .workers = map_new(),
                       .streams = map_new(),
                       .handles = g_array_new(FALSE, FALSE, sizeof(StarpuHandle)),
                       .events = g_array_new(FALSE, FALSE, sizeof(DataEvent)),
                       .task_jobs = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
                       .jobs = job_graph_new(trace),
                       .unregistered = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
                       .arrivals = g_array_new(FALSE, FALSE, sizeof(Arrival)),
                       .live = map_new(),
                       .tags = map_new(),
                       .early = map_new(),
                       .recursive = map_new(),
                       .partitions = g_array_new(FALSE, FALSE, sizeof(Partition)),
                       .members = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
                       .last_eviction_end = NEVER,
                       .private_sum = NONE};
    memset(starpu->nodes, 0xff, sizeof starpu->nodes);
    return starpu;
}

void starpu_free(Starpu *starpu)
{
    GHashTable *maps[] = {starpu->workers, starpu->streams, starpu->live,
                          starpu->tags,    starpu->early,   starpu->recursive};
    GArray *arrays[] = {starpu->handles,      starpu->events,   starpu->task_jobs,
                        starpu->unregistered, starpu->arrivals, starpu->partitions,
                        starpu->members};
    for (size_t i = 0; i < G_N_ELEMENTS(maps); i++)
        g_hash_table_unref(maps[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    job_graph_free(starpu->jobs);
    g_free(starpu->first_partition);
    g_free(starpu);
}

void starpu_set_world_rank(Starpu *starpu, uint32_t rank)
{
    starpu->world_rank = rank;
}

DataEvent *starpu_record(Starpu *starpu, Time time, DataEventKind kind, uint32_t index,
                         uint64_t node)
{
    if (G_UNLIKELY(starpu->events->len >= LIMIT_EVENTS / 2)) {
        trace_fail(starpu->trace, "has more than %s data events, which is the limit",
                   format_count(LIMIT_EVENTS / 2).text);
        g_array_set_size(starpu->events, 0);
    }
    starpu_node(starpu, node);
    DataEvent event = {time, index, node % LIMIT_NODES_PER_PROCESS, kind, 0};
    g_array_append_val(starpu->events, event);
    return DATA_EVENT(starpu, starpu->events->len - 1);
}

uint32_t starpu_handle_in(const Starpu *starpu, const DataEvent *event)
{
    uint32_t handle = NONE;
    switch (event->kind) {
    case DATA_TRANSFER:
        handle = TRACE_TRANSFER(starpu->trace, event->index)->handle;
        break;
    case DATA_USE:
        handle = TRACE_OPERAND(starpu->trace, event->index)->handle;
        break;
    case DATA_SEND:
        handle = g_array_index(starpu->messages->sends, Message, event->index).handle;
        break;
    case DATA_RECEIVE:
        handle = g_array_index(starpu->messages->receives, Message, event->index).handle;
        break;
    case DATA_MIGRATION:
        handle = TRACE_REVISION(starpu->trace, event->index)->handle;
        break;
    case DATA_TASK_ENDS:
        break;
    default:
        return event->index;
    }
    return handle == NONE ? NONE : handle - starpu->first_handle;
}

/* Past the limit of tiles, the trace hands out its last index again. */
static uint32_t handle_at(Starpu *starpu, Time time, uint64_t address)
{
    uint32_t index = map_get(starpu->live, address);
    if (index != NONE)
        return index;
    if (starpu->trace->error && starpu->handles->len > 0)
        return 0;
    starpu->first_handle = trace_add_handle(starpu->trace, starpu->rank) - starpu->handles->len;
    index = starpu->handles->len;
    StarpuHandle fresh = {.writer = NONE,
                          .owner = NONE,
                          .parent = NONE,
                          .root = index,
                          .partition = NONE,
                          .ended = NONE,
                          .first_active = NONE,
                          .last_mention = NONE,
                          .home = HOME_UNKNOWN};
    g_array_append_val(starpu->handles, fresh);
    STARPU_DESCRIPTION(starpu, index)->phase = starpu->phase;
    map_set(starpu->live, address, index);
    starpu_record(starpu, time, DATA_BIRTH, index, 0);
    return index;
}

/* A new size shows only when the data is next used or moved. The task that last wrote it is taken
 * to have changed the size as it ended. */
static void observe_size(Starpu *starpu, Time time, uint32_t index, uint64_t bytes)
{
    StarpuHandle *handle = STARPU_HANDLE(starpu, index);
    Handle *description = STARPU_DESCRIPTION(starpu, index);
    if (description->bytes == 0 && handle->writer == NONE)
        description->bytes = bytes;
    if (bytes != (handle->bytes ? handle->bytes : description->bytes)) {
        Time changed = handle->writer == NONE
                           ? time
                           : MIN(time, TRACE_TASK(starpu->trace, handle->writer)->end);
        trace_add_revision(starpu->trace, changed, REVISION_SIZE, starpu->first_handle + index,
                           bytes);
    }
    handle->bytes = bytes;
    handle->writer = NONE;
}

/* For an event that uses or moves the data. `bytes` is 0 if it gives no size. */
static uint32_t active_handle_at(Starpu *starpu, Time time, uint64_t address, uint64_t bytes)
{
    uint32_t index = handle_at(starpu, time, address);
    STARPU_HANDLE(starpu, index)->registered = TRUE;
    if (bytes > 0)
        observe_size(starpu, time, index, bytes);
    return index;
}

uint32_t starpu_handle(Starpu *starpu, Time time, uint64_t address)
{
    uint32_t index = handle_at(starpu, time, address);
    return starpu->first_handle + index;
}

uint32_t starpu_find_handle(const Starpu *starpu, uint64_t address)
{
    uint32_t index = map_get(starpu->live, address);
    return index == NONE ? NONE : starpu->first_handle + index;
}

static uint32_t end_handle(Starpu *starpu, Time time, uint64_t address, unsigned flags)
{
    uint32_t index = map_take(starpu->live, address);
    if (index == NONE)
        return NONE;
    uint64_t tag = (uint64_t)STARPU_DESCRIPTION(starpu, index)->tag;
    if (map_get(starpu->tags, tag) == starpu->first_handle + index)
        map_take(starpu->tags, tag);
    starpu_record(starpu, time, DATA_END, index, 0)->flags = flags;
    return index;
}

void starpu_unregister(Starpu *starpu, Time time, uint64_t address)
{
    uint32_t index = end_handle(starpu, time, address, 0);
    if (index != NONE)
        g_array_append_val(starpu->unregistered, index);
}

uint32_t starpu_register(Starpu *starpu, Time time, uint64_t address, int64_t home)
{
    /* A name may come before its registration; anything more belongs to an earlier tile, whose
     * unregistration was not recorded. */
    uint32_t index = map_get(starpu->live, address);
    if (index != NONE && STARPU_HANDLE(starpu, index)->registered)
        end_handle(starpu, time, address, FLAG_UNRECORDED);
    index = active_handle_at(starpu, time, address, 0);
    if (home >= 0)
        starpu_node(starpu, home);
    STARPU_HANDLE(starpu, index)->home = (int8_t)(home % LIMIT_NODES_PER_PROCESS);
    return starpu->first_handle + index;
}

/* Chameleon's tiles have a description like a matrix's, but it ends in a code for the type of the
 * elements, which is never their size. */
static gboolean is_chameleon_tile(const Handle *handle, uint64_t last_number)
{
    uint64_t elements = (uint64_t)handle->shape[0] * handle->shape[1];
    if (handle->layout != 'M' || elements == 0 || handle->shape[2] || handle->bytes % elements)
        return FALSE;
    uint64_t size = handle->bytes / elements;
    return size != last_number && size <= 16 && (size & (size - 1)) == 0 && size > 0;
}

void starpu_describe_handle(Handle *handle, const char *description)
{
    uint64_t numbers[MAX_DIMENSIONS + 1];
    unsigned count = 0;
    char *at = (char *)description;
    while (*at && count < G_N_ELEMENTS(numbers) && g_ascii_isdigit(at[1]) && (!count || *at == 'x'))
        numbers[count++] = g_ascii_strtoull(at + 1, &at, 10);
    if (count < 2 || !strchr("VMBTNCb", *description) || *at == 'x')
        return;
    handle->layout = *description;
    memset(handle->shape, 0, sizeof handle->shape);

    /* A sparse matrix gives its count of entries and then of rows, and is cut by rows. */
    if (*description == 'C' || *description == 'b')
        handle->shape[0] = (uint32_t)numbers[1];
    else
        for (unsigned i = 0; i + 1 < count; i++)
            handle->shape[i] = (uint32_t)numbers[i];
    handle->transposed = is_chameleon_tile(handle, numbers[count - 1]);
}

void starpu_set_parent(Starpu *starpu, uint32_t handle, uint32_t parent)
{
    StarpuHandle *part = STARPU_HANDLE(starpu, handle - starpu->first_handle);
    part->parent = parent < handle ? parent - starpu->first_handle : NONE;
    part->parent_known = TRUE;
}

void starpu_unpartition_starts(Starpu *starpu)
{
    g_array_set_size(starpu->unregistered, 0);
}

/* Another thread may unregister handles meanwhile, so only the last run of handles that were
 * registered one after another is taken. */
void starpu_unpartition_ends(Starpu *starpu, uint64_t address)
{
    uint32_t whole = map_get(starpu->live, address);
    const GArray *ended = starpu->unregistered;
    for (guint i = ended->len; whole != NONE && i-- > 0;) {
        uint32_t part = g_array_index(ended, uint32_t, i);
        if (!STARPU_HANDLE(starpu, part)->parent_known && whole < part)
            starpu_set_parent(starpu, starpu->first_handle + part, starpu->first_handle + whole);
        if (i > 0 && g_array_index(ended, uint32_t, i - 1) > part)
            break;
    }
    g_array_set_size(starpu->unregistered, 0);
}

void starpu_valid(Starpu *starpu, Time time, uint64_t address, uint64_t node, gboolean owner)
{
    starpu->trace->knows |= KNOWS_RESIDENCY;
    starpu_record(starpu, time, owner ? DATA_OWNER : DATA_SHARED,
                  active_handle_at(starpu, time, address, 0), node);
}

void starpu_invalid(Starpu *starpu, Time time, uint64_t address, uint64_t node)
{
    starpu_record(starpu, time, DATA_INVALID, active_handle_at(starpu, time, address, 0), node);
}

void starpu_eviction_starts(Starpu *starpu, Time time, uint64_t address, uint64_t node)
{
    starpu_record(starpu, time, DATA_EVICTION_STARTS, handle_at(starpu, time, address), node);
}

void starpu_eviction_ends(Starpu *starpu, Time time, uint64_t address, uint64_t node)
{
    uint32_t index = map_get(starpu->live, address);
    if (index == NONE)
        return;
    const DataEvent *event = starpu_record(starpu, time, DATA_EVICTION_ENDS, index, node);
    starpu->last_evictions[event->node] = starpu->events->len - 1;
    starpu->last_eviction_end = time;
}

void starpu_freed_without_need(Starpu *starpu, uint64_t address, uint64_t node)
{
    uint32_t last = starpu->last_evictions[node % LIMIT_NODES_PER_PROCESS];
    if (last >= starpu->events->len)
        return;
    DataEvent *event = DATA_EVENT(starpu, last);
    if (event->kind == DATA_EVICTION_ENDS && event->index == map_get(starpu->live, address))
        event->flags |= FLAG_REQUESTED;
}

uint32_t starpu_transfer(Starpu *starpu, Time time, uint64_t address, uint64_t from, uint64_t to,
                         uint64_t bytes, gboolean prefetch)
{
    Transfer transfer = {
        .start = time, .end = NEVER, .bytes = bytes, .handle = NONE, .prefetch = prefetch != 0};
    transfer.from = starpu_node(starpu, from);
    transfer.to = starpu_node(starpu, to);
    if (address) {
        transfer.handle = active_handle_at(starpu, time, address, bytes);
        transfer.handle += starpu->first_handle;
    }
    starpu->trace->knows |= KNOWS_TRANSFERS;
    uint32_t index = trace_add_transfer(starpu->trace, transfer);
    starpu_record(starpu, time, DATA_TRANSFER, index, from);
    return index;
}

uint32_t starpu_task(Starpu *starpu, uint64_t job, Time start, uint32_t worker, const char *name)
{
    g_array_append_val(starpu->task_jobs, job);
    starpu->trace->knows |= KNOWS_TASKS;
    return trace_add_task(starpu->trace, start, NEVER, worker, name);
}

JobGraph *starpu_jobs(Starpu *starpu)
{
    return starpu->jobs;
}

void starpu_task_is_recursive(Starpu *starpu, uint32_t task)
{
    map_set(starpu->recursive, task, 0);
}

void starpu_task_ends(Starpu *starpu, Time time, uint32_t task)
{
    TRACE_TASK(starpu->trace, task)->end = time;
    if (time == starpu->last_eviction_end)
        starpu_record(starpu, time, DATA_TASK_ENDS, task, 0);
}

void starpu_operand(Starpu *starpu, uint32_t task, uint64_t address, uint64_t bytes, unsigned mode)
{
    Trace *trace = starpu->trace;
    Time time = TRACE_TASK(trace, task)->start;
    uint32_t node = TRACE_WORKER(trace, TRACE_TASK(trace, task)->worker)->node;
    uint32_t index = active_handle_at(starpu, time, address, bytes);
    if (access_writes(mode))
        STARPU_HANDLE(starpu, index)->writer = task;
    uint32_t operand = trace_add_operand(trace, task, starpu->first_handle + index, mode);
    starpu_record(starpu, time, DATA_USE, operand, TRACE_NODE(trace, node)->index)->flags =
        mode & STARPU_COMMUTE ? FLAG_COMMUTES : 0;
    trace->knows |= KNOWS_OPERANDS;
}

void starpu_set_tag(Starpu *starpu, uint32_t handle, int64_t tag)
{
    TRACE_HANDLE(starpu->trace, handle)->tag = tag;
    map_set(starpu->tags, (uint64_t)tag, handle);
    for (uint32_t i = map_take(starpu->early, (uint64_t)tag); i != NONE;) {
        Arrival *arrival = &g_array_index(starpu->arrivals, Arrival, i);
        arrival->tagged = handle;
        i = arrival->earlier;
    }
}

/* Every rank that has the tile records a migration, each in its own time. That of the rank which
 * gives the tile away is the one that counts. */
void starpu_set_owner(Starpu *starpu, Time time, uint32_t handle, uint32_t rank)
{
    StarpuHandle *own = STARPU_HANDLE(starpu, handle - starpu->first_handle);
    if (own->owner == NONE)
        TRACE_HANDLE(starpu->trace, handle)->owner = rank;
    else if (own->owner == starpu->world_rank && rank != own->owner && rank != NONE)
        starpu_record(starpu, time, DATA_MIGRATION,
                      trace_add_revision(starpu->trace, time, REVISION_OWNER, handle, rank), 0);
    own->owner = rank;
}

void starpu_send(Starpu *starpu, Message message)
{
    if (message.handle == NONE)
        message.handle = map_get(starpu->tags, (uint64_t)message.tag);
    else if (message.bytes > 0)
        observe_size(starpu, message.time, message.handle - starpu->first_handle, message.bytes);
    starpu_record(starpu, message.time, DATA_SEND, starpu->messages->sends->len, 0);
    g_array_append_val(starpu->messages->sends, message);
    starpu->trace->knows |= KNOWS_TRANSFERS;
}

void starpu_receive(Starpu *starpu, Message message)
{
    Arrival arrival = {starpu->messages->receives->len,
                       map_get(starpu->tags, (uint64_t)message.tag),
                       map_get(starpu->early, (uint64_t)message.tag)};
    if (arrival.tagged == NONE)
        map_set(starpu->early, (uint64_t)message.tag, starpu->arrivals->len);
    g_array_append_val(starpu->arrivals, arrival);
    starpu_record(starpu, message.time, DATA_RECEIVE, arrival.message, 0);
    g_array_append_val(starpu->messages->receives, message);
    starpu->trace->knows |= KNOWS_TRANSFERS;
}

void starpu_finish(Starpu *starpu, StarpuRemarks *remarks)
{
    if (starpu->trace->error)
        return;
    starpu_finish_nodes(starpu);
    starpu_drop_bookkeeping_tasks(starpu);
    job_graph_finish(starpu->jobs, starpu->task_jobs, starpu->first_task);
    starpu_apply_pauses(starpu, remarks);
    starpu_follow_submissions(starpu);
    starpu_find_tiles(starpu, remarks);
    if (starpu->trace->error)
        return;
    g_autoptr(GArray) evidence = starpu_look_ahead(starpu);
    starpu_replay(starpu, evidence);
    g_free(g_array_steal(starpu->events, NULL));
}

void starpu_remark(Trace *trace, const StarpuRemarks *remarks)
{
    if (!remarks->recorded) {
        trace_warn(trace, "the recording was never switched on, so the trace has no tasks and no "
                          "transfers; " STARPU_HOW_TO_SWITCH_ON);
        return;
    }
    if (remarks->started_late || remarks->stopped || remarks->paused_for > 0)
        trace_note(trace,
                   "the program chose when to record, so the figures cover the recorded part%s",
                   remarks->paused_for > 0 ? short_text("; the makespan includes %s of pauses",
                                                        format_span(remarks->paused_for).text)
                                                 .text
                                           : "");
    if (remarks->chameleon)
        trace_note(trace, "the tiles are Chameleon's, whose first coordinate is the row, so they "
                          "are drawn transposed; `render --no-transpose` undoes this");
    if (remarks->switches)
        trace_note(trace, "StarPU gathers data on one node to switch between a whole and its "
                          "planned parts; the loads that follow count among the choices");
    if (remarks->partial_partitions)
        trace_note(trace, "the parts of some data do not cover all of it; the rest is not drawn, "
                          "and is not counted in peaks");
    if (remarks->hidden_partitions)
        trace_note(trace, "some data is partitioned in several ways, and the finest is drawn; a "
                          "part of another shows only as the tiles that lie wholly within it");
}
