/* Tells a gathered history to starpu.h. A slot's address there is its index plus 1. */
#include "replay/readers/starpu/history.h"

typedef struct {
    History *history;
    Trace *trace;
    Starpu *starpu;
    uint32_t rank;
    Messages *messages;
    GHashTable *placed;      /* the names whose links give coordinates, and not always 0, 0 */
    guint deed, job;         /* the next of each to tell */
    GHashTable *undescribed; /* the handles that tasks use, and that data.rec lacks */
    gboolean started;        /* the program has started the recording itself */
} Teller;

static uint64_t address_of(uint32_t slot)
{
    return (uint32_t)(slot + 1);
}

static Life *life_in(const Teller *teller, uint32_t slot)
{
    uint32_t life = HISTORY_SLOT(teller->history, slot)->life;
    return life == NONE ? NULL : HISTORY_LIFE(teller->history, life);
}

/* Gives the slot's handle what data.rec says of it, and registers it if asked. */
static void describe(Teller *teller, Time time, uint32_t slot, gboolean registers, int depth)
{
    Life *life = life_in(teller, slot);
    uint32_t parent = NONE;
    if (life && life->parent_slot != NONE && life->parent_slot != slot) {
        uint64_t address = address_of(life->parent_slot);
        if (starpu_find_handle(teller->starpu, address) == NONE && depth < DEEPEST_PARTITION &&
            life_in(teller, life->parent_slot))
            describe(teller, time, life->parent_slot, TRUE, depth + 1);
        parent = starpu_find_handle(teller->starpu, address);
    }

    int64_t home = life ? life->home : HOME_UNKNOWN;
    uint32_t index = registers ? starpu_register(teller->starpu, time, address_of(slot), home)
                               : starpu_handle(teller->starpu, time, address_of(slot));
    if (!life)
        return;
    life->told = TRUE;
    Handle *handle = TRACE_HANDLE(teller->trace, index);
    life->handle.phase = handle->phase;
    life->handle.root = NONE;
    *handle = life->handle;
    if (HISTORY_SLOT(teller->history, slot)->superseded) { /* only its size is likely the same */
        trace_set_coordinates(teller->trace, index, NULL, 0);
        handle->name = NULL;
        handle->tag = -1;
        handle->owner = NONE;
    }
    if (life->parent_known)
        starpu_set_parent(teller->starpu, index, parent);
    if (handle->tag >= 0)
        starpu_set_tag(teller->starpu, index, handle->tag);
}

static uint64_t mention(Teller *teller, Time time, uint32_t slot)
{
    const Life *life = slot == NONE ? NULL : life_in(teller, slot);
    if (life && !life->told)
        describe(teller, time, slot, FALSE, 0);
    return address_of(slot);
}

/* Where data.rec does not describe it, a handle has the name and coordinates that its links give.
 */
static uint32_t handle_of_move(Teller *teller, const Move *move)
{
    if (move->slot == NONE)
        return NONE;
    uint32_t index =
        starpu_handle(teller->starpu, move->start, mention(teller, move->start, move->slot));
    if (move->described &&
        (!life_in(teller, move->slot) || HISTORY_SLOT(teller->history, move->slot)->superseded)) {
        Handle *handle = TRACE_HANDLE(teller->trace, index);
        handle->name = move->name;
        handle->bytes = handle->bytes ? handle->bytes : move->bytes;
        if (g_hash_table_contains(teller->placed, move->name))
            trace_set_coordinates(teller->trace, index, (int64_t[]){move->x, move->y}, 2);
    }
    return index;
}

/* A link pairs the two ends of a message, so each link is given a communicator of its own. */
static Message message_of(const History *history, uint32_t index, Time time, uint32_t handle)
{
    const Move *move = HISTORY_MOVE(history, index);
    return (Message){.time = time,
                     .bytes = move->bytes,
                     .tag = move->tag,
                     .communicator = index,
                     .from = move->from.rank,
                     .to = move->to.rank,
                     .handle = handle,
                     .worker = NONE};
}

static void tell_move(Teller *teller, uint32_t index)
{
    const Move *move = HISTORY_MOVE(teller->history, index);
    uint32_t handle = handle_of_move(teller, move);
    if (move->is_message) {
        starpu_send(teller->starpu, message_of(teller->history, index, move->start, handle));
        return;
    }
    uint32_t transfer =
        starpu_transfer(teller->starpu, move->start, address_of(move->slot), move->from.node,
                        move->to.node, move->bytes, move->prefetch);
    TRACE_TRANSFER(teller->trace, transfer)->end = move->end;
}

static void tell_deed(Teller *teller, const Deed *deed)
{
    Starpu *starpu = teller->starpu;
    Time time = deed->time;
    uint64_t address = deed->kind > DEED_REGISTER && deed->kind < DEED_MOVE_STARTS
                           ? mention(teller, time, deed->index)
                           : 0;
    switch ((DeedKind)deed->kind) {
    case DEED_REGISTER:
        HISTORY_SLOT(teller->history, deed->index)->superseded = deed->superseded;
        describe(teller, time, deed->index, TRUE, 0);
        break;
    case DEED_UNREGISTER:
        starpu_unregister(starpu, time, address);
        if (life_in(teller, deed->index))
            HISTORY_SLOT(teller->history, deed->index)->life = life_in(teller, deed->index)->next;
        break;
    case DEED_INVALID:
        starpu_invalid(starpu, time, address, deed->node);
        break;
    case DEED_OWNER:
    case DEED_SHARED:
        starpu_valid(starpu, time, address, deed->node, deed->kind == DEED_OWNER);
        break;
    case DEED_EVICTION_STARTS:
        starpu_eviction_starts(starpu, time, address, deed->node);
        break;
    case DEED_EVICTION_ENDS:
        starpu_eviction_ends(starpu, time, address, deed->node);
        break;
    case DEED_MOVE_STARTS:
        if (HISTORY_MOVE(teller->history, deed->index)->known)
            tell_move(teller, deed->index);
        break;
    case DEED_MOVE_ARRIVES:
        starpu_receive(starpu, message_of(teller->history, deed->index, time, NONE));
        break;
    case DEED_START_PROFILING:
    case DEED_STOP_PROFILING:
        teller->started |= deed->kind == DEED_START_PROFILING;
        starpu_marker(starpu, time,
                      deed->kind == DEED_START_PROFILING ? "start_profiling" : "stop_profiling");
        break;
    }
}

static void tell_job(Teller *teller, const Job *job)
{
    uint32_t worker = HISTORY_WORKER(teller->history, job->worker)->index;
    uint32_t task = starpu_task(teller->starpu, job->submitted, job->start, worker, job->name);
    TRACE_TASK(teller->trace, task)->end = job->end;

    /* Without tasks.rec, what the program chose to record is taken to be its work. */
    TRACE_TASK(teller->trace, task)->unlisted_data = !job->listed && teller->started;
    for (uint32_t i = job->first_use; i < job->first_use + job->n_uses; i++) {
        const Use *use = HISTORY_USE(teller->history, i);
        starpu_operand(teller->starpu, task, mention(teller, job->start, use->slot), use->bytes,
                       use->mode);
        const Life *life = life_in(teller, use->slot);
        if (HISTORY_SLOT(teller->history, use->slot)->superseded && life && life->handle.dimensions)
            map_set(teller->undescribed, starpu_find_handle(teller->starpu, address_of(use->slot)),
                    0);
    }
}

static uint32_t rank_of(const History *history, const Job *job)
{
    return HISTORY_WORKER(history, job->worker)->site.rank;
}

/* A task follows the events of its own moment, but not the end of a handle that it could use. */
static gboolean comes_before(const Teller *teller, const Job *job, const Deed *deed)
{
    if (job->start != deed->time || deed->kind != DEED_UNREGISTER)
        return job->start < deed->time;
    for (uint32_t i = job->first_use; i < job->first_use + job->n_uses; i++)
        if (starpu_find_handle(teller->starpu, address_of(HISTORY_USE(teller->history, i)->slot)) ==
            NONE)
            return FALSE;
    return TRUE;
}

static void tell_events(Teller *teller)
{
    const History *history = teller->history;
    while (!teller->trace->error) {
        const Deed *deed =
            teller->deed < history->deeds->len ? HISTORY_DEED(history, teller->deed) : NULL;
        const Job *job =
            teller->job < history->jobs->len ? HISTORY_JOB(history, teller->job) : NULL;
        deed = deed && deed->rank == teller->rank ? deed : NULL;
        job = job && rank_of(history, job) == teller->rank ? job : NULL;
        if (job && (!deed || comes_before(teller, job, deed))) {
            tell_job(teller, job);
            teller->job++;
        } else if (deed) {
            tell_deed(teller, deed);
            teller->deed++;
        } else {
            return;
        }
    }
}

/* Lists of indices, one for each rank. */
typedef struct {
    GArray *sites, *workers, *lives, *waits;
    gboolean exists;
} Rank;

static void enlist(Rank *rank, GArray **list, uint32_t index)
{
    rank->exists = TRUE;
    *list = *list ? *list : g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_array_append_val(*list, index);
}

static void tell_rank(Teller *teller, const Rank *rank, StarpuRemarks *remarks)
{
    History *history = teller->history;
    g_autoptr(Starpu) starpu = teller->starpu =
        starpu_new(teller->trace, teller->messages, teller->rank);
    teller->started = FALSE;
    starpu_node(starpu, 0);
    for (guint i = 0; rank->sites && i < rank->sites->len; i++) {
        Site site = g_array_index(history->sites, Site, g_array_index(rank->sites, uint32_t, i));
        if (site.before_workers)
            starpu_announce_node(starpu, site.node);
        else
            starpu_node(starpu, site.node);
    }
    for (guint i = 0; rank->workers && i < rank->workers->len; i++) {
        KnownWorker *worker = HISTORY_WORKER(history, g_array_index(rank->workers, uint32_t, i));
        worker->index = starpu_worker(starpu, worker->number, worker->site.node);
        if (worker->kind >= 0)
            starpu_describe_worker(starpu, worker->index, worker->kind, worker->device);
    }
    tell_events(teller);

    /* A handle may have had its coordinates recorded, and nothing else. */
    for (guint i = 0; rank->lives && i < rank->lives->len && !history->cut; i++) {
        uint32_t index = g_array_index(rank->lives, uint32_t, i);
        const Life *life = HISTORY_LIFE(history, index);
        if (!life->told && HISTORY_SLOT(history, life->slot)->life == index)
            mention(teller, 0, life->slot);
    }
    for (guint i = 0; rank->waits && i < rank->waits->len; i++) {
        Wait wait = g_array_index(history->waits, Wait, g_array_index(rank->waits, uint32_t, i));
        trace_add_wait(teller->trace, wait.start, wait.end,
                       HISTORY_WORKER(history, wait.worker)->index, wait.kind);
    }

    /* The last rank's are the last to be needed, and the next step takes as much memory again. */
    if (teller->deed == history->deeds->len) {
        g_free(g_array_steal(history->deeds, NULL));
        teller->deed = 0;
    }
    starpu_finish(starpu, remarks);
}

static int by_rank_and_time(gconstpointer left, gconstpointer right)
{
    const Deed *a = left, *b = right;
    return a->rank != b->rank ? COMPARE(a->rank, b->rank) : COMPARE(a->time, b->time);
}

/* Sorting takes as much memory again, and most files need none. */
static void sort_deeds(History *history)
{
    for (guint i = 1; i < history->deeds->len; i++) {
        if (by_rank_and_time(HISTORY_DEED(history, i - 1), HISTORY_DEED(history, i)) > 0) {
            g_array_sort(history->deeds, by_rank_and_time);
            return;
        }
    }
}

static void mark_superseded(History *history)
{
    g_autofree uint8_t *registered_next = g_new0(uint8_t, history->slots->len + 1);
    for (guint i = history->deeds->len; i-- > 0;) {
        Deed *deed = HISTORY_DEED(history, i);
        if (deed->kind > DEED_UNREGISTER)
            continue;
        deed->superseded = deed->kind == DEED_REGISTER && registered_next[deed->index];
        registered_next[deed->index] = deed->kind == DEED_REGISTER;
    }
}

static int by_rank_and_start(gconstpointer a, gconstpointer b, gpointer history)
{
    int order = COMPARE(rank_of(history, a), rank_of(history, b));
    return order ? order : COMPARE(((const Job *)a)->start, ((const Job *)b)->start);
}

/* Returns the size of the world, as far as the history shows it. */
static uint32_t list_ranks(const History *history, Rank *ranks)
{
    uint32_t size = 0;
    for (guint i = 0; i < history->sites->len; i++) {
        Site site = g_array_index(history->sites, Site, i);
        enlist(&ranks[site.rank], &ranks[site.rank].sites, i);
    }
    for (guint i = 0; i < history->workers->len; i++) {
        Rank *rank = &ranks[HISTORY_WORKER(history, i)->site.rank];
        enlist(rank, &rank->workers, i);
    }
    for (guint i = 0; i < history->waits->len; i++) {
        uint32_t worker = g_array_index(history->waits, Wait, i).worker;
        Rank *rank = &ranks[HISTORY_WORKER(history, worker)->site.rank];
        enlist(rank, &rank->waits, i);
    }
    for (guint i = 0; i < history->deeds->len; i++)
        ranks[HISTORY_DEED(history, i)->rank].exists = TRUE;
    for (guint i = 0; i < history->lives->len; i++) {
        const Handle *handle = &HISTORY_LIFE(history, i)->handle;
        if (ranks[handle->rank].exists)
            enlist(&ranks[handle->rank], &ranks[handle->rank].lives, i);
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

gboolean history_tell(History *history)
{
    Trace *trace = history->trace;
    sort_deeds(history);
    mark_superseded(history);
    g_array_sort_with_data(history->jobs, by_rank_and_start, history);
    g_autoptr(Messages) messages = messages_new();
    g_autoptr(GHashTable) placed = map_new();
    g_autoptr(GHashTable) undescribed = map_new();
    for (guint i = 0; i < history->moves->len; i++)
        if (HISTORY_MOVE(history, i)->x != 0 || HISTORY_MOVE(history, i)->y != 0)
            g_hash_table_add(placed, (gpointer)HISTORY_MOVE(history, i)->name);

    g_autofree Rank *ranks = g_new0(Rank, LIMIT_NODES);
    uint32_t world_size = list_ranks(history, ranks);
    Teller teller = {.history = history,
                     .trace = trace,
                     .messages = messages,
                     .placed = placed,
                     .undescribed = undescribed};
    StarpuRemarks remarks = {0};
    for (; teller.rank < world_size; teller.rank++) {
        Rank *rank = &ranks[teller.rank];
        if (rank->exists)
            tell_rank(&teller, rank, &remarks);
        g_clear_pointer(&rank->sites, g_array_unref);
        g_clear_pointer(&rank->workers, g_array_unref);
        g_clear_pointer(&rank->lives, g_array_unref);
        g_clear_pointer(&rank->waits, g_array_unref);
    }
    if (history->ranked)
        starpu_add_missing_ranks(trace, world_size);
    else if (world_size > 1)
        trace_warn(trace, "this is one rank of an MPI run, shown as rank 0 and without its "
                          "messages; give starpu_fxt_tool the files of all ranks");
    warn_of_unplaced(trace, undescribed);
    starpu_add_messages(trace, messages);
    starpu_remark(trace, &remarks);
    return remarks.recorded;
}
