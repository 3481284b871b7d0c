#include "replay/readers/fxt/fxt_workers.h"

/* Kinds of worker. Each is 1 lower since 1.4. */
#define NEW_CPU 0x100
#define CPU_OR_CUDA 0x101
#define OLD_OPENCL 0x103

typedef struct {
    uint64_t kind, thread;
    int device;
    uint32_t same_thread; /* an earlier worker that its thread drives too, or NONE */
    Time waiting_since;   /* or NEVER */

    /* Kept in the thread's last worker. An attempt to evict may hold another. */
    unsigned evictions_under_way;
    Time evicting_since;
    gboolean is_allocating;
    Time allocating_since;
} FxtWorker;

struct FxtWorkers {
    Starpu *starpu;
    Trace *trace;
    GArray *all;           /* FxtWorker, by the trace's worker index */
    GHashTable *by_thread; /* the last worker that it drives */
    gboolean old_numbering;
};

FxtWorkers *fxt_workers_new(Starpu *starpu, Trace *trace)
{
    FxtWorkers workers = {starpu, trace, g_array_new(FALSE, FALSE, sizeof(FxtWorker)), map_new(),
                          FALSE};
    return g_memdup2(&workers, sizeof workers);
}

void fxt_workers_free(FxtWorkers *workers)
{
    g_array_unref(workers->all);
    g_hash_table_unref(workers->by_thread);
    g_free(workers);
}

static FxtWorker *worker_at(FxtWorkers *workers, uint32_t index)
{
    while (workers->all->len <= index)
        g_array_append_vals(workers->all, &(FxtWorker){.same_thread = NONE, .waiting_since = NEVER},
                            1);
    return &g_array_index(workers->all, FxtWorker, index);
}

void fxt_workers_add(FxtWorkers *workers, uint64_t number, uint64_t node, uint64_t kind, int device,
                     uint64_t thread)
{
    uint32_t index = starpu_worker(workers->starpu, number, node),
             other = map_get(workers->by_thread, thread);
    *worker_at(workers, index) =
        (FxtWorker){kind, thread, device, other < index ? other : NONE, .waiting_since = NEVER};
    workers->old_numbering |= kind == CPU_OR_CUDA && node == 0;
    map_set(workers->by_thread, thread, index);
}

/* NONE unless the thread drives exactly one. */
static uint32_t only_worker_of(FxtWorkers *workers, uint64_t thread)
{
    uint32_t index = map_get(workers->by_thread, thread);
    return index != NONE && worker_at(workers, index)->same_thread == NONE ? index : NONE;
}

static void stop_waiting(FxtWorkers *workers, Time time, uint32_t index)
{
    FxtWorker *worker = worker_at(workers, index);
    if (worker->waiting_since != NEVER)
        trace_add_wait(workers->trace, worker->waiting_since, time, index, WAIT_DATA);
    worker->waiting_since = NEVER;
}

void fxt_workers_start_wait(FxtWorkers *workers, Time time, uint64_t number)
{
    uint32_t index = starpu_find_worker(workers->starpu, number);
    workers->trace->knows |= KNOWS_WAITS;
    if (index != NONE && worker_at(workers, index)->waiting_since == NEVER)
        worker_at(workers, index)->waiting_since = time;
}

void fxt_workers_end_wait(FxtWorkers *workers, Time time, uint64_t thread)
{
    uint32_t index = only_worker_of(workers, thread);
    if (index != NONE)
        stop_waiting(workers, time, index);
}

/* A thread that drives several workers does not say whose wait ends, so the task has to. */
void fxt_workers_start_task(FxtWorkers *workers, Time time, uint32_t index)
{
    if (only_worker_of(workers, worker_at(workers, index)->thread) != index)
        stop_waiting(workers, time, index);
}

void fxt_workers_start_eviction(FxtWorkers *workers, Time time, uint64_t thread)
{
    uint32_t index = map_get(workers->by_thread, thread);
    if (index != NONE && worker_at(workers, index)->evictions_under_way++ == 0)
        worker_at(workers, index)->evicting_since = time;
}

/* The thread serves none of its workers meanwhile. */
void fxt_workers_end_eviction(FxtWorkers *workers, Time time, uint64_t thread)
{
    uint32_t index = map_get(workers->by_thread, thread);
    FxtWorker *last = index == NONE ? NULL : worker_at(workers, index);
    if (!last || last->evictions_under_way == 0 || --last->evictions_under_way > 0)
        return;
    for (Time start = last->evicting_since; index != NONE;
         index = worker_at(workers, index)->same_thread)
        trace_add_wait(workers->trace, start, time, index, WAIT_MAKING_ROOM);
}

void fxt_workers_start_allocation(FxtWorkers *workers, Time time, uint64_t thread)
{
    uint32_t index = map_get(workers->by_thread, thread);
    if (index == NONE)
        return;
    worker_at(workers, index)->is_allocating = TRUE;
    worker_at(workers, index)->allocating_since = time;
}

void fxt_workers_end_allocation(FxtWorkers *workers, Time time, uint64_t thread, uint32_t node)
{
    uint32_t index = map_get(workers->by_thread, thread);
    FxtWorker *last = index == NONE ? NULL : worker_at(workers, index);
    if (!last || !last->is_allocating)
        return;
    last->is_allocating = FALSE;
    for (Time start = last->allocating_since; index != NONE;
         index = worker_at(workers, index)->same_thread)
        trace_add_allocation(workers->trace, (Allocation){start, time, index, node});
}

void fxt_workers_pause(FxtWorkers *workers)
{
    for (guint i = 0; i < workers->all->len; i++) {
        worker_at(workers, i)->evictions_under_way = 0;
        worker_at(workers, i)->is_allocating = FALSE;
    }
}

gboolean fxt_workers_show_old_numbering(const FxtWorkers *workers)
{
    return workers->old_numbering;
}

static WorkerKind worker_kind(uint64_t code, gboolean old_numbering)
{
    switch (code - (old_numbering ? CPU_OR_CUDA : NEW_CPU)) {
    case 0:
        return WORKER_CPU;
    case 1:
        return WORKER_CUDA;
    case 2:
        return WORKER_OPENCL;
    case 7:
        return WORKER_HIP;
    case 8:
        return WORKER_SYCL;
    default:
        return WORKER_OTHER;
    }
}

/* With no CPU worker to tell by, a run of 1.3 shows in its registrations, or in having OpenCL's
 * old code, which later versions do not use. */
static gboolean has_old_numbering(FxtWorkers *workers, gboolean old_registrations)
{
    gboolean old = old_registrations;
    for (guint i = 0; i < workers->all->len; i++) {
        uint64_t kind = worker_at(workers, i)->kind;
        if (kind == NEW_CPU || kind == CPU_OR_CUDA)
            return workers->old_numbering;
        old |= kind == OLD_OPENCL;
    }
    return old;
}

void fxt_workers_finish(FxtWorkers *workers, gboolean old_registrations, gboolean shut_down)
{
    Trace *trace = workers->trace;
    gboolean old_numbering = has_old_numbering(workers, old_registrations);
    for (guint i = 0; i < workers->all->len; i++) {
        const FxtWorker *worker = worker_at(workers, i);
        if (worker->kind)
            starpu_describe_worker(workers->starpu, i, worker_kind(worker->kind, old_numbering),
                                   worker->device);
        if (!shut_down)
            stop_waiting(workers, trace->end, i);
    }
    /* StarPU records attempts to evict whenever it records the states of copies. */
    if (trace->knows & KNOWS_RESIDENCY)
        trace->knows |= KNOWS_MAKING_ROOM;
}
