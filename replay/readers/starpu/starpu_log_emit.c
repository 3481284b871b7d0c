/* Passes a StarpuLog's events to starpu.h. There, an address is its index in the log plus 1. */
#include "replay/readers/starpu/starpu_log.h"

#include "base/sort.h"

/* What is under way on a memory node. */
typedef struct {
    Time evicting_since, allocating_since; /* or NEVER */
    uint32_t victim;                       /* the address that is being evicted */
} NodeWork;

typedef struct {
    StarpuLog *log;
    Trace *trace;
    Starpu *starpu;
    uint32_t rank;
    Messages *messages;
    GHashTable *placed;           /* the names whose links give coordinates, and not always 0, 0 */
    guint event, job, dependency; /* the next of each to emit */
    GHashTable *undescribed;      /* the handles that tasks use, and that data.rec lacks */
    gboolean started;             /* the program has started the recording itself */

    const GArray *workers;                   /* the rank's, as indices into the log's; or NULL */
    NodeWork nodes[LIMIT_NODES_PER_PROCESS]; /* the rank's */
    gboolean evictor_unknown;                /* some attempt to evict may be any thread's */
} Emitter;

static uint64_t key_of(uint32_t address)
{
    return (uint32_t)(address + 1);
}

static HandleDescription *description_at(const Emitter *emitter, uint32_t address)
{
    uint32_t description = STARPU_LOG_ADDRESS(emitter->log, address)->description;
    return description == NONE ? NULL : STARPU_LOG_DESCRIPTION(emitter->log, description);
}

/* Gives the handle at that address what data.rec says of it, and registers it if asked. */
static void describe(Emitter *emitter, Time time, uint32_t address, gboolean registers, int depth)
{
    HandleDescription *description = description_at(emitter, address);
    uint32_t parent = NONE;
    if (description && description->parent_address != NONE &&
        description->parent_address != address) {
        uint64_t key = key_of(description->parent_address);
        if (starpu_find_handle(emitter->starpu, key) == NONE && depth < DEEPEST_PARTITION &&
            description_at(emitter, description->parent_address))
            describe(emitter, time, description->parent_address, TRUE, depth + 1);
        parent = starpu_find_handle(emitter->starpu, key);
    }

    int64_t home = description ? description->home : HOME_UNKNOWN;
    uint32_t index = registers ? starpu_register(emitter->starpu, time, key_of(address), home)
                               : starpu_handle(emitter->starpu, time, key_of(address));
    if (!description)
        return;
    description->emitted = TRUE;
    Handle *handle = TRACE_HANDLE(emitter->trace, index);
    description->handle.phase = handle->phase;
    description->handle.root = NONE;
    *handle = description->handle;
    if (STARPU_LOG_ADDRESS(emitter->log, address)
            ->superseded) { /* only its size is likely the same */
        trace_set_coordinates(emitter->trace, index, NULL, 0);
        handle->name = NULL;
        handle->tag = -1;
        handle->owner = NONE;
    }
    if (description->parent_known)
        starpu_set_parent(emitter->starpu, index, parent);
    if (handle->tag >= 0)
        starpu_set_tag(emitter->starpu, index, handle->tag);
}

static uint64_t mention(Emitter *emitter, Time time, uint32_t address)
{
    const HandleDescription *description =
        address == NONE ? NULL : description_at(emitter, address);
    if (description && !description->emitted)
        describe(emitter, time, address, FALSE, 0);
    return key_of(address);
}

/* Where data.rec does not describe it, a handle has the name and coordinates that its links give.
 */
static uint32_t handle_of_move(Emitter *emitter, const StarpuMove *move)
{
    if (move->address == NONE)
        return NONE;
    uint32_t index =
        starpu_handle(emitter->starpu, move->start, mention(emitter, move->start, move->address));
    if (move->described && (!description_at(emitter, move->address) ||
                            STARPU_LOG_ADDRESS(emitter->log, move->address)->superseded)) {
        Handle *handle = TRACE_HANDLE(emitter->trace, index);
        handle->name = move->name;
        handle->bytes = handle->bytes ? handle->bytes : move->bytes;
        if (g_hash_table_contains(emitter->placed, move->name))
            trace_set_coordinates(emitter->trace, index, (int64_t[]){move->x, move->y}, 2);
    }
    return index;
}

/* A link pairs the two ends of a message, so each link is given a communicator of its own. */
static Message message_of(const StarpuLog *log, uint32_t index, Time time, uint32_t handle)
{
    const StarpuMove *move = STARPU_LOG_MOVE(log, index);
    return (Message){.time = time,
                     .bytes = move->bytes,
                     .tag = move->tag,
                     .communicator = index,
                     .from = move->from.rank,
                     .to = move->to.rank,
                     .handle = handle,
                     .worker = NONE};
}

static void emit_move(Emitter *emitter, uint32_t index)
{
    const StarpuMove *move = STARPU_LOG_MOVE(emitter->log, index);
    uint32_t handle = handle_of_move(emitter, move);
    if (move->is_message) {
        starpu_send(emitter->starpu, message_of(emitter->log, index, move->start, handle));
        return;
    }
    uint32_t transfer =
        starpu_transfer(emitter->starpu, move->start, key_of(move->address), move->from.node,
                        move->to.node, move->bytes, move->prefetch);
    TRACE_TRANSFER(emitter->trace, transfer)->end = move->end;
}

/* These files do not say which thread evicts or allocates. On a GPU it is the one that drives the
 * GPU's workers, but in RAM it can be any. */
static gboolean is_gpu(const Emitter *emitter, unsigned node)
{
    return TRACE_NODE(emitter->trace, starpu_node(emitter->starpu, node))->kind == NODE_GPU;
}

/* The rank's worker number `i` in the trace, if it is on that node; and else NONE. */
static uint32_t worker_on(const Emitter *emitter, guint i, unsigned node)
{
    const KnownWorker *worker =
        STARPU_LOG_WORKER(emitter->log, g_array_index(emitter->workers, uint32_t, i));
    return worker->site.node == node ? worker->index : NONE;
}

static void end_evicting(Emitter *emitter, const StarpuEvent *event)
{
    Time start = emitter->nodes[event->node].evicting_since;
    emitter->nodes[event->node].evicting_since = NEVER;
    if (!is_gpu(emitter, event->node)) {
        emitter->evictor_unknown = TRUE;
        return;
    }
    for (guint i = 0; emitter->workers && i < emitter->workers->len; i++)
        if (worker_on(emitter, i, event->node) != NONE)
            trace_add_wait(emitter->trace, start, event->time, worker_on(emitter, i, event->node),
                           WAIT_MAKING_ROOM);
}

/* A buffer in RAM that is for a GPU's victim is allocated by that GPU's thread. */
static void end_allocating(Emitter *emitter, const StarpuEvent *event)
{
    Allocation allocation = {emitter->nodes[event->node].allocating_since, event->time, NONE,
                             starpu_node(emitter->starpu, event->node)};
    emitter->nodes[event->node].allocating_since = NEVER;
    unsigned driven = event->node;
    for (unsigned node = 0; node < LIMIT_NODES_PER_PROCESS && !is_gpu(emitter, driven); node++)
        if (emitter->nodes[node].evicting_since != NEVER &&
            emitter->nodes[node].victim == event->index)
            driven = node;
    for (guint i = 0; emitter->workers && i < emitter->workers->len && is_gpu(emitter, driven);
         i++) {
        allocation.worker = worker_on(emitter, i, driven);
        if (allocation.worker != NONE)
            trace_add_allocation(emitter->trace, allocation);
    }
}

static void end_task_late(Emitter *emitter, const StarpuEvent *event)
{
    uint32_t worker = starpu_log_find_worker(emitter->log, event->rank, event->index);
    uint32_t task = worker == NONE ? NONE : STARPU_LOG_WORKER(emitter->log, worker)->task;
    if (task != NONE && TRACE_TASK(emitter->trace, task)->end == event->time)
        starpu_task_ends(emitter->starpu, event->time, task);
}

static void emit_event(Emitter *emitter, const StarpuEvent *event)
{
    Starpu *starpu = emitter->starpu;
    Time time = event->time;
    uint64_t key = event->kind > STARPU_EVENT_REGISTER && event->kind <= STARPU_EVENT_EVICTION_ENDS
                       ? mention(emitter, time, event->index)
                       : 0;
    switch ((StarpuEventKind)event->kind) {
    case STARPU_EVENT_REGISTER:
        STARPU_LOG_ADDRESS(emitter->log, event->index)->superseded = event->superseded;
        describe(emitter, time, event->index, TRUE, 0);
        break;
    case STARPU_EVENT_UNREGISTER:
        starpu_unregister(starpu, time, key);
        if (description_at(emitter, event->index))
            STARPU_LOG_ADDRESS(emitter->log, event->index)->description =
                description_at(emitter, event->index)->next;
        break;
    case STARPU_EVENT_INVALID:
        starpu_invalid(starpu, time, key, event->node);
        break;
    case STARPU_EVENT_OWNER:
    case STARPU_EVENT_SHARED:
        starpu_valid(starpu, time, key, event->node, event->kind == STARPU_EVENT_OWNER);
        break;
    case STARPU_EVENT_EVICTION_STARTS:
        starpu_eviction_starts(starpu, time, key, event->node);
        emitter->nodes[event->node].evicting_since = time;
        emitter->nodes[event->node].victim = event->index;
        break;
    case STARPU_EVENT_EVICTION_ENDS:
        starpu_eviction_ends(starpu, time, key, event->node);
        end_evicting(emitter, event);
        break;
    case STARPU_EVENT_ALLOCATION_STARTS:
        emitter->nodes[event->node].allocating_since = time;
        break;
    case STARPU_EVENT_ALLOCATION_ENDS:
        end_allocating(emitter, event);
        break;
    case STARPU_EVENT_FREED_WITHOUT_NEED:
        starpu_freed_without_need(starpu, key_of(event->index), event->node);
        break;
    case STARPU_EVENT_WORKER_MOVES_ON:
        end_task_late(emitter, event);
        break;
    case STARPU_EVENT_MOVE_STARTS:
        if (STARPU_LOG_MOVE(emitter->log, event->index)->known)
            emit_move(emitter, event->index);
        break;
    case STARPU_EVENT_MOVE_ARRIVES:
        starpu_receive(starpu, message_of(emitter->log, event->index, time, NONE));
        break;
    case STARPU_EVENT_START_PROFILING:
    case STARPU_EVENT_STOP_PROFILING:
        emitter->started |= event->kind == STARPU_EVENT_START_PROFILING;
        starpu_marker(starpu, time,
                      event->kind == STARPU_EVENT_START_PROFILING ? "start_profiling"
                                                                  : "stop_profiling");
        break;
    }
}

static void emit_job(Emitter *emitter, const StarpuJob *job)
{
    uint32_t worker = STARPU_LOG_WORKER(emitter->log, job->worker)->index;
    uint32_t task = starpu_task(emitter->starpu, job->number, job->start, worker, job->name);
    if (job->recursive)
        starpu_task_is_recursive(emitter->starpu, task);
    TRACE_TASK(emitter->trace, task)->end = job->end;
    TRACE_TASK(emitter->trace, task)->flops = job->flops;
    if (job->listed) {
        TRACE_TASK(emitter->trace, task)->iteration = job->iteration;
        TRACE_TASK(emitter->trace, task)->submitted = job->submitted;
        TRACE_TASK(emitter->trace, task)->ready = job->ready;
    }
    STARPU_LOG_WORKER(emitter->log, job->worker)->task = task;
    for (uint32_t next = job->team; next != 0;) {
        JobTeamMember member = g_array_index(emitter->log->team_members, JobTeamMember, next - 1);
        trace_add_team_member(emitter->trace,
                              (TeamMember){member.start, task,
                                           STARPU_LOG_WORKER(emitter->log, member.worker)->index});
        next = member.next;
    }

    /* Without tasks.rec, what the program chose to record is taken to be its work. */
    TRACE_TASK(emitter->trace, task)->unlisted_data = !job->listed && emitter->started;
    for (uint32_t i = job->first_use; i < job->first_use + job->n_uses; i++) {
        const JobOperand *use = STARPU_LOG_USE(emitter->log, i);
        starpu_operand(emitter->starpu, task, mention(emitter, job->start, use->address),
                       use->bytes, use->mode);
        const HandleDescription *description = description_at(emitter, use->address);
        if (STARPU_LOG_ADDRESS(emitter->log, use->address)->superseded && description &&
            description->handle.dimensions)
            map_set(emitter->undescribed, starpu_find_handle(emitter->starpu, key_of(use->address)),
                    0);
    }
}

static uint32_t rank_of(const StarpuLog *log, const StarpuJob *job)
{
    return STARPU_LOG_WORKER(log, job->worker)->site.rank;
}

/* A task follows the events of its own moment, but not the end of a handle that it could use. */
static gboolean comes_before(const Emitter *emitter, const StarpuJob *job, const StarpuEvent *event)
{
    if (job->start != event->time || event->kind != STARPU_EVENT_UNREGISTER)
        return job->start < event->time;
    for (uint32_t i = job->first_use; i < job->first_use + job->n_uses; i++)
        if (starpu_find_handle(emitter->starpu, key_of(STARPU_LOG_USE(emitter->log, i)->address)) ==
            NONE)
            return FALSE;
    return TRUE;
}

static void emit_events(Emitter *emitter)
{
    const StarpuLog *log = emitter->log;
    while (!emitter->trace->error) {
        const StarpuEvent *event =
            emitter->event < log->events->len ? STARPU_LOG_EVENT(log, emitter->event) : NULL;
        const StarpuJob *job =
            emitter->job < log->jobs->len ? STARPU_LOG_JOB(log, emitter->job) : NULL;
        event = event && event->rank == emitter->rank ? event : NULL;
        job = job && rank_of(log, job) == emitter->rank ? job : NULL;
        if (job && (!event || comes_before(emitter, job, event))) {
            emit_job(emitter, job);
            emitter->job++;
        } else if (event) {
            emit_event(emitter, event);
            emitter->event++;
        } else {
            return;
        }
    }
}

static void emit_dependencies(Emitter *emitter)
{
    const GArray *all = emitter->log->dependencies;
    for (; emitter->dependency < all->len; emitter->dependency++) {
        const JobDependency *at = &g_array_index(all, JobDependency, emitter->dependency);
        if (at->rank > emitter->rank)
            return;
        if (at->rank == emitter->rank)
            (at->of_end ? job_graph_add_to_end : job_graph_add)(starpu_jobs(emitter->starpu),
                                                                at->before, at->after);
    }
}

/* Lists of indices, one for each rank. */
typedef struct {
    GArray *sites, *workers, *descriptions, *waits;
    gboolean exists;
} RankItems;

static void enlist(RankItems *rank, GArray **list, uint32_t index)
{
    rank->exists = TRUE;
    *list = *list ? *list : g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_array_append_val(*list, index);
}

static void emit_rank(Emitter *emitter, const RankItems *rank, StarpuRemarks *remarks)
{
    StarpuLog *log = emitter->log;
    g_autoptr(Starpu) starpu = emitter->starpu =
        starpu_new(emitter->trace, emitter->messages, emitter->rank);
    emitter->started = FALSE;
    emitter->workers = rank->workers;
    for (size_t i = 0; i < G_N_ELEMENTS(emitter->nodes); i++)
        emitter->nodes[i] = (NodeWork){NEVER, NEVER, NONE};
    starpu_node(starpu, 0);
    for (guint i = 0; rank->sites && i < rank->sites->len; i++) {
        Site site = g_array_index(log->sites, Site, g_array_index(rank->sites, uint32_t, i));
        if (site.before_workers)
            starpu_announce_node(starpu, site.node);
        else
            starpu_node(starpu, site.node);
    }
    for (guint i = 0; rank->workers && i < rank->workers->len; i++) {
        KnownWorker *worker = STARPU_LOG_WORKER(log, g_array_index(rank->workers, uint32_t, i));
        worker->index = starpu_worker(starpu, worker->number, worker->site.node);
        if (worker->kind >= 0)
            starpu_describe_worker(starpu, worker->index, worker->kind, worker->device);
    }
    emit_events(emitter);
    emit_dependencies(emitter);

    /* A handle may have had its coordinates recorded, and nothing else. */
    for (guint i = 0; rank->descriptions && i < rank->descriptions->len && !log->cut; i++) {
        uint32_t index = g_array_index(rank->descriptions, uint32_t, i);
        const HandleDescription *description = STARPU_LOG_DESCRIPTION(log, index);
        if (!description->emitted &&
            STARPU_LOG_ADDRESS(log, description->address)->description == index)
            mention(emitter, 0, description->address);
    }
    for (guint i = 0; rank->waits && i < rank->waits->len; i++) {
        Wait wait = g_array_index(log->waits, Wait, g_array_index(rank->waits, uint32_t, i));
        trace_add_wait(emitter->trace, wait.start, wait.end,
                       STARPU_LOG_WORKER(log, wait.worker)->index, wait.kind);
    }

    /* The last rank's are the last to be needed, and the next step takes as much memory again. */
    if (emitter->event == log->events->len) {
        g_free(g_array_steal(log->events, NULL));
        emitter->event = 0;
    }
    starpu_finish(starpu, remarks);
}

static int by_rank_and_time(gconstpointer left, gconstpointer right)
{
    const StarpuEvent *a = left, *b = right;
    return a->rank != b->rank ? COMPARE(a->rank, b->rank) : COMPARE(a->time, b->time);
}

static void mark_superseded(StarpuLog *log)
{
    g_autofree uint8_t *registered_next = g_new0(uint8_t, log->addresses->len + 1);
    for (guint i = log->events->len; i-- > 0;) {
        StarpuEvent *event = STARPU_LOG_EVENT(log, i);
        if (event->kind > STARPU_EVENT_UNREGISTER)
            continue;
        event->superseded = event->kind == STARPU_EVENT_REGISTER && registered_next[event->index];
        registered_next[event->index] = event->kind == STARPU_EVENT_REGISTER;
    }
}

static int by_rank_and_start(gconstpointer a, gconstpointer b, gpointer log)
{
    int order = COMPARE(rank_of(log, a), rank_of(log, b));
    return order ? order : COMPARE(((const StarpuJob *)a)->start, ((const StarpuJob *)b)->start);
}

/* Returns the size of the world, as far as the log shows it. */
static uint32_t list_ranks(const StarpuLog *log, RankItems *ranks)
{
    uint32_t size = 0;
    for (guint i = 0; i < log->sites->len; i++) {
        Site site = g_array_index(log->sites, Site, i);
        enlist(&ranks[site.rank], &ranks[site.rank].sites, i);
    }
    for (guint i = 0; i < log->workers->len; i++) {
        RankItems *rank = &ranks[STARPU_LOG_WORKER(log, i)->site.rank];
        enlist(rank, &rank->workers, i);
    }
    for (guint i = 0; i < log->waits->len; i++) {
        uint32_t worker = g_array_index(log->waits, Wait, i).worker;
        RankItems *rank = &ranks[STARPU_LOG_WORKER(log, worker)->site.rank];
        enlist(rank, &rank->waits, i);
    }
    for (guint i = 0; i < log->events->len; i++)
        ranks[STARPU_LOG_EVENT(log, i)->rank].exists = TRUE;
    for (guint i = 0; i < log->descriptions->len; i++) {
        const Handle *handle = &STARPU_LOG_DESCRIPTION(log, i)->handle;
        if (ranks[handle->rank].exists)
            enlist(&ranks[handle->rank], &ranks[handle->rank].descriptions, i);
        size = MAX(size, MAX(handle->rank + 1, handle->owner + 1));
    }
    for (uint32_t rank = 0; rank < LIMIT_NODES; rank++)
        size = ranks[rank].exists ? MAX(size, rank + 1) : size;
    return size;
}

static void warn_of_unplaced(Trace *trace, GHashTable *undescribed)
{
    uint64_t count = 0;
    for (guint i = 0; i < trace->handles->len; i++)
        count += TRACE_HANDLE(trace, i)->dimensions == 0 && map_get(undescribed, i) != NONE;
    if (count > 0)
        trace_warn(trace,
                   "%s tile%s from before a pause %s shown outside the matrices, as data.rec keeps "
                   "only the last tile at each address; give the FxT file instead",
                   format_count(count).text, plural(count), count == 1 ? "is" : "are");
}

gboolean starpu_log_emit(StarpuLog *log)
{
    Trace *trace = log->trace;
    sort_unless_sorted(log->events, by_rank_and_time);
    mark_superseded(log);
    sort_by_key(log->dependencies, offsetof(JobDependency, rank), LIMIT_NODES);
    g_array_sort_with_data(log->jobs, by_rank_and_start, log);
    g_autoptr(Messages) messages = messages_new();
    g_autoptr(GHashTable) placed = map_new();
    g_autoptr(GHashTable) undescribed = map_new();
    for (guint i = 0; i < log->moves->len; i++)
        if (STARPU_LOG_MOVE(log, i)->x != 0 || STARPU_LOG_MOVE(log, i)->y != 0)
            g_hash_table_add(placed, (gpointer)STARPU_LOG_MOVE(log, i)->name);

    g_autofree RankItems *ranks = g_new0(RankItems, LIMIT_NODES);
    uint32_t world_size = list_ranks(log, ranks);
    Emitter emitter = {.log = log,
                       .trace = trace,
                       .messages = messages,
                       .placed = placed,
                       .undescribed = undescribed};
    StarpuRemarks remarks = {0};
    for (; emitter.rank < world_size; emitter.rank++) {
        RankItems *rank = &ranks[emitter.rank];
        if (rank->exists)
            emit_rank(&emitter, rank, &remarks);
        g_clear_pointer(&rank->sites, g_array_unref);
        g_clear_pointer(&rank->workers, g_array_unref);
        g_clear_pointer(&rank->descriptions, g_array_unref);
        g_clear_pointer(&rank->waits, g_array_unref);
    }
    if ((trace->knows & KNOWS_RESIDENCY) && !emitter.evictor_unknown)
        trace->knows |= KNOWS_MAKING_ROOM;
    if (log->ranked)
        starpu_add_missing_ranks(trace, world_size);
    else if (world_size > 1)
        trace_warn(trace, "this is one rank of an MPI run, shown as rank 0 and without its "
                          "messages; give starpu_fxt_tool the files of all ranks");
    warn_of_unplaced(trace, undescribed);
    starpu_add_messages(trace, messages);
    starpu_remark(trace, &remarks);
    return remarks.recorded;
}
