#include "replay/readers/starpu.h"

#include <inttypes.h>
#include <string.h>

/* A write's `invalid` and `owner` are emitted back to back, under one lock. */
#define SAME_WRITE (MILLISECOND / 5)

/* Masks have a bit for each of the process's nodes. */
typedef struct {
    uint32_t handle;
    uint32_t newest_loss; /* head of a list in `losses`, since the last gain */
    uint32_t unused_gain; /* the newest gain, until anything else happens to the handle */
    uint64_t valid, evicting;
    uint8_t registered, touched, used;
    uint8_t home_unknown;
    uint32_t deduced_home;
} Replica;

typedef struct {
    uint32_t change, older;
} Loss;

struct Starpu {
    Trace *trace;
    uint32_t rank;
    GHashTable *live;    /* address to index in `replicas` */
    GHashTable *workers; /* StarPU's number to the trace's */
    GHashTable *streams; /* kind and device to their count of workers */
    GArray *replicas, *losses;
    uint32_t nodes[LIMIT_NODES_PER_PROCESS];
    uint64_t nodes_with_workers;
    gboolean marked, has_tasks, stopped, paused, started_late;
};

Starpu *starpu_new(Trace *trace, uint32_t rank)
{
    Starpu *starpu = g_new0(Starpu, 1);
    starpu->trace = trace;
    starpu->rank = rank;
    starpu->live = map_new();
    starpu->workers = map_new();
    starpu->streams = map_new();
    starpu->replicas = g_array_new(FALSE, FALSE, sizeof(Replica));
    starpu->losses = g_array_new(FALSE, FALSE, sizeof(Loss));
    memset(starpu->nodes, 0xff, sizeof starpu->nodes);
    return starpu;
}

void starpu_free(Starpu *starpu)
{
    g_hash_table_unref(starpu->live);
    g_hash_table_unref(starpu->workers);
    g_hash_table_unref(starpu->streams);
    g_array_unref(starpu->replicas);
    g_array_unref(starpu->losses);
    g_free(starpu);
}

static uint64_t bit(uint64_t node)
{
    return UINT64_C(1) << (node % LIMIT_NODES_PER_PROCESS);
}

uint32_t starpu_node(Starpu *starpu, uint64_t node)
{
    if (node >= LIMIT_NODES_PER_PROCESS) {
        trace_fail(starpu->trace,
                   "names memory node %" PRIu64
                   ", but the limit is %d for a process; the file may be damaged",
                   node, LIMIT_NODES_PER_PROCESS);
        node = 0;
    }
    if (starpu->nodes[node] == NONE)
        starpu->nodes[node] = trace_node(starpu->trace, starpu->rank, node);
    return starpu->nodes[node];
}

uint32_t starpu_find_worker(const Starpu *starpu, uint64_t worker)
{
    return map_get(starpu->workers, worker);
}

uint32_t starpu_worker(Starpu *starpu, uint64_t worker, uint64_t node)
{
    uint32_t index = starpu_find_worker(starpu, worker);
    if (index == NONE) {
        const char *name = text_intern(words("worker %" PRIu64, worker).text);
        index = trace_add_worker(starpu->trace, starpu_node(starpu, node), name);
        map_set(starpu->workers, worker, index);
        starpu->nodes_with_workers |= bit(node);
        if (node != 0)
            TRACE_NODE(starpu->trace, starpu_node(starpu, node))->kind = NODE_OTHER;
    }
    return index;
}

void starpu_describe_worker(Starpu *starpu, uint32_t worker, WorkerKind kind, int device)
{
    static const char *const names[] = {"CPU", "CUDA", "OpenCL", "HIP", "device"};
    Worker *target = TRACE_WORKER(starpu->trace, worker);
    uint64_t key = (uint64_t)kind << 32 | (uint32_t)device;
    uint32_t stream = map_get(starpu->streams, key) + 1;
    map_set(starpu->streams, key, stream);
    target->name = text_intern(kind == WORKER_CUDA || stream > 0
                                   ? words("%s%d_%u", names[kind], device, stream).text
                                   : words("%s%d", names[kind], device).text);
    Node *node = TRACE_NODE(starpu->trace, target->node);
    if (node->index != 0) {
        node->kind = kind == WORKER_CPU ? NODE_RAM : kind == WORKER_OTHER ? NODE_OTHER : NODE_GPU;
        node->device = kind == WORKER_CPU ? -1 : device;
    }
}

static Replica *find_replica(const Starpu *starpu, uint64_t address)
{
    uint32_t index = map_get(starpu->live, address);
    return index == NONE ? NULL : &g_array_index(starpu->replicas, Replica, index);
}

static Replica *replica_at(Starpu *starpu, Time time, uint64_t address)
{
    Replica *replica = find_replica(starpu, address);
    if (replica)
        return replica;
    Replica fresh = {.handle = trace_add_handle(starpu->trace, starpu->rank),
                     .newest_loss = NONE,
                     .unused_gain = NONE,
                     .home_unknown = TRUE,
                     .deduced_home = NONE};
    trace_add_change(starpu->trace, time, CHANGE_REGISTER, fresh.handle, NONE);
    map_set(starpu->live, address, starpu->replicas->len);
    g_array_append_val(starpu->replicas, fresh);
    return &g_array_index(starpu->replicas, Replica, starpu->replicas->len - 1);
}

uint32_t starpu_handle(Starpu *starpu, Time time, uint64_t address)
{
    return replica_at(starpu, time, address)->handle;
}

uint32_t starpu_find_handle(const Starpu *starpu, uint64_t address)
{
    const Replica *replica = find_replica(starpu, address);
    return replica ? replica->handle : NONE;
}

void starpu_unregister(Starpu *starpu, Time time, uint64_t address)
{
    uint32_t handle = starpu_find_handle(starpu, address);
    if (handle != NONE) {
        trace_add_change(starpu->trace, time, CHANGE_UNREGISTER, handle, NONE);
        map_take(starpu->live, address);
    }
}

uint32_t starpu_register(Starpu *starpu, Time time, uint64_t address, int64_t home)
{
    /* A name may come before its registration; anything more belongs to an earlier tile, whose
     * unregistration was not recorded. */
    Replica *replica = find_replica(starpu, address);
    if (replica && (replica->registered || replica->touched || replica->used))
        starpu_unregister(starpu, time, address);
    replica = replica_at(starpu, time, address);
    replica->registered = TRUE;
    replica->home_unknown = home == HOME_UNKNOWN;
    if (home >= 0) {
        uint32_t node = starpu_node(starpu, home);
        TRACE_HANDLE(starpu->trace, replica->handle)->home = node;
        replica->valid = bit(home);
    }
    return replica->handle;
}

void starpu_describe_handle(Handle *handle, const char *description)
{
    unsigned count = *description == 'V'   ? 1
                     : *description == 'M' ? 2
                     : *description == 'B' ? 3
                                           : 0;
    uint32_t shape[3] = {0};
    const char *at = description + 1;
    for (unsigned i = 0; i < count; i++) {
        char *end = NULL;
        shape[i] = (uint32_t)g_ascii_strtoull(at, &end, 10);
        if (end == at || *end != 'x')
            return;
        at = end + 1;
    }
    memcpy(handle->shape, shape, sizeof shape);
}

/* For an event that only a valid copy can have. If it is the first that we hear of a handle whose
 * home is unknown, the copy was there all along. */
static Replica *replica_valid_on(Starpu *starpu, Time time, uint64_t address, uint64_t node)
{
    Replica *replica = replica_at(starpu, time, address);
    if (replica->home_unknown && !replica->touched) {
        replica->deduced_home = starpu_node(starpu, node);
        replica->valid = bit(node);
    }
    replica->touched = TRUE;
    replica->unused_gain = NONE;
    return replica;
}

static Change *newest_loss_on(Starpu *starpu, const Replica *replica, uint32_t node)
{
    for (uint32_t i = replica->newest_loss, steps = 0;
         i != NONE && steps < 2 * LIMIT_NODES_PER_PROCESS; steps++) {
        const Loss *loss = &g_array_index(starpu->losses, Loss, i);
        Change *change = TRACE_CHANGE(starpu->trace, loss->change);
        if (change->node == node)
            return change;
        i = loss->older;
    }
    return NULL;
}

void starpu_valid(Starpu *starpu, Time time, uint64_t address, uint64_t node, gboolean owner)
{
    starpu->trace->knows |= KNOWS_RESIDENCY;
    Replica *replica =
        owner ? replica_at(starpu, time, address) : replica_valid_on(starpu, time, address, node);
    replica->touched = TRUE;
    if (replica->valid & bit(node))
        return;
    replica->valid |= bit(node);
    uint32_t index = starpu_node(starpu, node);
    Change *loss = owner ? newest_loss_on(starpu, replica, index) : NULL;
    if (loss && loss->kind == CHANGE_INVALIDATE && time - loss->time < SAME_WRITE)
        loss->kind = CHANGE_NOTHING;
    else
        replica->unused_gain =
            trace_add_change(starpu->trace, time, CHANGE_GAIN, replica->handle, index);
    if (!replica->evicting)
        replica->newest_loss = NONE;
}

void starpu_invalid(Starpu *starpu, Time time, uint64_t address, uint64_t node)
{
    Replica *replica = replica_valid_on(starpu, time, address, node);
    if (!(replica->valid & bit(node)))
        return;
    replica->valid &= ~bit(node);
    Loss loss = {trace_add_change(starpu->trace, time, CHANGE_INVALIDATE, replica->handle,
                                  starpu_node(starpu, node)),
                 replica->newest_loss};
    replica->newest_loss = starpu->losses->len;
    g_array_append_val(starpu->losses, loss);
}

void starpu_eviction_starts(Starpu *starpu, Time time, uint64_t address, uint64_t node)
{
    Replica *replica = replica_at(starpu, time, address);
    replica->evicting |= replica->valid & bit(node);
}

void starpu_eviction_ends(Starpu *starpu, uint64_t address, uint64_t node)
{
    Replica *replica = find_replica(starpu, address);
    if (!replica || !(replica->evicting & bit(node)))
        return;
    replica->evicting &= ~bit(node);
    Change *loss = newest_loss_on(starpu, replica, starpu_node(starpu, node));
    if (loss && !(replica->valid & bit(node)))
        loss->kind = CHANGE_EVICT;
}

static void learn_size(Starpu *starpu, const Replica *replica, uint64_t bytes)
{
    Handle *handle = TRACE_HANDLE(starpu->trace, replica->handle);
    if (handle->bytes == 0)
        handle->bytes = bytes;
}

uint32_t starpu_transfer(Starpu *starpu, Time time, uint64_t address, uint64_t from, uint64_t to,
                         uint64_t bytes, gboolean prefetch)
{
    Transfer transfer = {
        .start = time, .end = NEVER, .bytes = bytes, .tile = NONE, .prefetch = prefetch != 0};
    transfer.from = starpu_node(starpu, from);
    transfer.to = starpu_node(starpu, to);
    if (address) {
        const Replica *replica = replica_valid_on(starpu, time, address, from);
        learn_size(starpu, replica, bytes);
        transfer.tile = replica->handle;
    }
    starpu->trace->knows |= KNOWS_TRANSFERS;
    return trace_add_transfer(starpu->trace, transfer);
}

void starpu_operand(Starpu *starpu, uint32_t task, uint64_t address, uint64_t bytes,
                    unsigned access)
{
    Replica *replica = replica_at(starpu, TRACE_TASK(starpu->trace, task)->start, address);
    replica->used = starpu->has_tasks = TRUE;
    replica->unused_gain = NONE;
    learn_size(starpu, replica, bytes);
    trace_add_operand(starpu->trace, task, replica->handle, access);
    starpu->trace->knows |= KNOWS_OPERANDS;
}

static int by_handle(const void *handle, const void *replica)
{
    return COMPARE(*(const uint32_t *)handle, ((const Replica *)replica)->handle);
}

void starpu_received(Starpu *starpu, Time time, uint32_t handle)
{
    Replica *replica =
        bsearch(&handle, starpu->replicas->data, starpu->replicas->len, sizeof(Replica), by_handle);
    if (replica && replica->unused_gain != NONE) {
        TRACE_CHANGE(starpu->trace, replica->unused_gain)->time = time;
        replica->unused_gain = NONE;
    }
}

void starpu_marker(Starpu *starpu, const char *text)
{
    if (g_str_equal(text, "stop_profiling")) {
        starpu->stopped = starpu->marked = TRUE;
    } else if (g_str_equal(text, "start_profiling")) {
        starpu->paused |= starpu->stopped;
        starpu->started_late |= !starpu->marked && !starpu->has_tasks && starpu->replicas->len > 0;
        starpu->stopped = FALSE;
        starpu->marked = TRUE;
    }
}

gboolean starpu_stopped(const Starpu *starpu)
{
    return starpu->stopped;
}

void starpu_finish(Starpu *starpu, RecordingGaps *gaps)
{
    /* StarPU numbers RAM first, then devices, then disks. */
    for (uint64_t node = 1; node < LIMIT_NODES_PER_PROCESS; node++)
        if (starpu->nodes[node] != NONE && starpu->nodes_with_workers >> node == 0)
            TRACE_NODE(starpu->trace, starpu->nodes[node])->kind = NODE_DISK;

    /* A deduced home must not turn one of the runtime's buffers into a tile. */
    for (guint i = 0; i < starpu->replicas->len; i++) {
        const Replica *replica = &g_array_index(starpu->replicas, Replica, i);
        Handle *handle = TRACE_HANDLE(starpu->trace, replica->handle);
        if (replica->deduced_home != NONE &&
            (replica->registered || replica->used || handle->name || handle->dimensions))
            handle->home = replica->deduced_home;
    }
    gaps->started_late |= starpu->started_late;
    gaps->paused |= starpu->paused;
    gaps->stopped |= starpu->stopped && g_hash_table_size(starpu->live) > 0;
}

void starpu_warn(Trace *trace, const RecordingGaps *gaps)
{
    const char *parts[4] = {NULL};
    int count = 0;
    if (gaps->started_late)
        parts[count++] = "started late";
    if (gaps->paused)
        parts[count++] = "paused";
    if (gaps->stopped)
        parts[count++] = "stopped early";
    g_autofree char *how = g_strjoinv(" and ", (char **)parts);
    if (count > 0)
        trace_warn(trace,
                   "the recording was %s, so the figures cover the recorded part only; to record "
                   "it all, remove the program's calls of starpu_fxt_autostart_profiling and "
                   "starpu_fxt_stop_profiling",
                   how);
}

void starpu_add_missing_ranks(Trace *trace, uint64_t world_size)
{
    g_autoptr(GString) list = g_string_new(NULL);
    unsigned count = 0;
    for (uint64_t rank = 0; rank < world_size && !trace->error; rank++) {
        guint known = trace->nodes->len;
        uint32_t node = trace_node(trace, rank, 0);
        if (node < known)
            continue;
        TRACE_NODE(trace, node)->missing = TRUE;
        if (++count <= 16)
            g_string_append_printf(list, "%s%" PRIu64, count > 1 ? ", " : "", rank);
    }
    if (count > 0)
        trace_warn(trace,
                   "rank%s %s%s of %" PRIu64 " %s missing, and with that their tasks and tiles; "
                   "give the files of all ranks, or their folder",
                   plural(count), list->str, count > 16 ? " and more" : "", world_size,
                   count == 1 ? "is" : "are");
}
