#include "replay/simulation/runtime_model.h"

#include "replay/analyses/demand.h"
#include "replay/analyses/kernel_time.h"
#include "replay/model/settings.h"
#include "replay/path/path_walk.h"
#include "replay/path/provenance.h"

/* A depth is the greatest that loads reach, but for this share of them. */
#define RARE 0.01

/* By worker: the first of its times of making room. The caller frees the array. */
static uint32_t *index_making_room(const Run *run)
{
    uint32_t *first = indices_new(run->n_workers, sizeof *first);
    for (uint32_t i = run->n_making_room; i-- > 0;)
        first[run->making_room[i].worker] = i;
    return first;
}

/* The part of the interval in which the worker did not make room. `*next` moves on through that
 * worker's times of doing so. */
static Time time_without_making_room(const Run *run, uint32_t worker, Interval interval,
                                     uint32_t *next)
{
    Time time = interval_length(interval);
    for (; *next < run->n_making_room && run->making_room[*next].worker == worker; ++*next) {
        const Wait *room = &run->making_room[*next];
        time -= interval_length(interval_intersect(interval, (Interval){room->start, room->end}));
        if (room->end > interval.end)
            break;
    }
    return time;
}

static TaskCost *find_task_costs(const Run *run)
{
    TaskCost *costs = g_new(TaskCost, run->n_tasks + 1);
    g_autofree Time *kernels = kernel_time_lengths(run);
    g_autofree uint32_t *next_room = index_making_room(run);
    for (uint32_t i = 0; i < run->n_tasks; i++) {
        const Task *task = &run->tasks[i];
        Time cause = path_step_before_task(run, i).end;
        Interval gap = {CLAMP(cause, MIN(run->work.start, task->start), task->start), task->start};
        costs[i] = (TaskCost){
            kernels[i], time_without_making_room(run, task->worker, gap, &next_room[task->worker])};
    }
    return costs;
}

/* How many loads were made at each depth. */
typedef struct {
    GArray *counts; /* uint32_t */
    uint32_t all;
} DepthCounts;

static void count_depth(DepthCounts *counts, uint32_t depth)
{
    if (!counts->counts)
        counts->counts = g_array_new(FALSE, TRUE, sizeof(uint32_t));
    if (depth >= counts->counts->len)
        g_array_set_size(counts->counts, depth + 1);
    g_array_index(counts->counts, uint32_t, depth)++;
    counts->all++;
}

/* The greatest depth that more than that share of the loads reach. It frees the counts. */
static uint32_t take_depth(DepthCounts *counts, double share)
{
    g_autoptr(GArray) own = counts->counts;
    uint32_t depth = own ? own->len - 1 : 0;
    for (uint32_t deeper = 0; depth > 0; depth--)
        if ((deeper += g_array_index(own, uint32_t, depth)) > share * counts->all)
            break;
    return depth;
}

/* A load's depth is how many tasks its reader's worker had yet to end before that reader. */
static void find_depths(const Run *run, FetchDepth *depths)
{
    const TransferProvenance *provenances = run_provenances(run)->transfers;
    g_autofree uint32_t *places = g_new(uint32_t, run->n_tasks + 1);
    g_autofree uint32_t *n_tasks = g_new0(uint32_t, run->n_workers + 1);
    g_autofree uint32_t *n_ended = g_new0(uint32_t, run->n_workers + 1);
    for (uint32_t i = 0; i < run->n_tasks; i++)
        places[i] = n_tasks[run->tasks[i].worker]++;
    DepthCounts fetches[NODE_OTHER + 1] = {0}, prefetches[NODE_OTHER + 1] = {0};
    for (const Event *event = run->events; event < run->events + run->n_events; event++) {
        if (event->kind == EVENT_TASK_END)
            n_ended[run->tasks[event->index].worker]++;
        const Transfer *load = event_started_load(run, event);
        uint32_t reader = load ? provenances[event->index].reader : NONE;
        if (reader == NONE || transfer_is_message(run, load) || load->n_payload > 1 ||
            task_node(run, &run->tasks[reader]) != load->to)
            continue;
        uint32_t ended = MIN(n_ended[run->tasks[reader].worker], places[reader]);
        count_depth(&(load->prefetch ? prefetches : fetches)[run->nodes[load->to].kind],
                    places[reader] - ended);
    }
    for (NodeKind kind = 0; kind <= NODE_OTHER; kind++) {
        /* Write-backs ahead of need are prefetches too, and a CPU may happen to read one. */
        gboolean prefetched = prefetches[kind].all > fetches[kind].all / 10;
        /* The workers of one RAM read what the others fetched, so there the usual depth counts. */
        depths[kind] = (FetchDepth){take_depth(&fetches[kind], kind == NODE_GPU ? RARE : 0.5),
                                    take_depth(&prefetches[kind], RARE)};
        depths[kind].prefetch = prefetched ? MAX(depths[kind].prefetch, 1) : 0;
        /* Prefetches can leave a GPU nothing to fetch. Its pipeline then tells how far it would: as
         * it was set, or else StarPU's default of two tasks. */
        int pipeline = settings_pipeline(run);
        if (kind == NODE_GPU && prefetched)
            depths[kind].lookahead =
                MAX((int)depths[kind].lookahead, pipeline < 0 ? 1 : pipeline - 1);
    }
}

typedef struct {
    uint64_t units, most_units; /* of the buffers that the runtime allocated */
    uint64_t reclaims;
    Time first_eviction; /* or NEVER */
} NodeBuffers;

typedef struct {
    uint64_t units; /* of its buffer, if the runtime allocated one */
    gboolean is_home;
    gboolean was_sent; /* on demand and as its tile's only copy, with no use or transfer since */
} CopyBuffer;

typedef struct {
    NodeBuffers *nodes;
    CopyBuffer *copies;
    uint32_t *holders; /* by tile */
} BufferCount;

static void count_change(const Run *run, const BufferCount *count, const Event *event)
{
    const Copy *place = &run->copies[event->index];
    NodeBuffers *node = &count->nodes[place->node];
    CopyBuffer *copy = &count->copies[event->index];
    count->holders[place->tile] += event_gains_copy(event->kind) ? 1 : -1;
    copy->is_home |= event->kind == EVENT_HOME;
    if (event->kind == EVENT_GAIN && !copy->is_home && copy->units == 0) {
        copy->units = allocation_units(&run->nodes[place->node], 1,
                                       MAX(run->tiles[place->tile].most_bytes, 1));
        node->units += copy->units;
        node->most_units = MAX(node->most_units, node->units);
    } else if (event->kind == EVENT_EVICT || event->kind == EVENT_RELEASE) {
        node->units -= copy->units;
        copy->units = 0;
    }
    if (event->kind == EVENT_EVICT) {
        node->first_eviction = MIN(node->first_eviction, event->time);
        node->reclaims += copy->was_sent || demand_has_mixed_sizes(run_demand(run), place->node);
    }
    copy->was_sent = FALSE;
}

static NodeBuffers *count_buffers(const Run *run)
{
    g_autofree CopyBuffer *copies = g_new0(CopyBuffer, run->n_copies + 1);
    g_autofree uint32_t *holders = g_new0(uint32_t, run->n_tiles + 1);
    BufferCount count = {g_new0(NodeBuffers, run->n_nodes + 1), copies, holders};
    for (uint32_t i = 0; i < run->n_nodes; i++)
        count.nodes[i].first_eviction = NEVER;
    for (const Event *event = run->events; event < run->events + run->n_events; event++) {
        const Transfer *load = event_started_load(run, event);
        const PayloadTile *tile =
            load && load->n_payload > 0 ? &run->payload[load->first_payload] : NULL;
        if (event_changes_residency(event->kind))
            count_change(run, &count, event);
        else if (tile && tile->source != NONE)
            copies[tile->source].was_sent = !load->prefetch && holders[tile->tile] == 1 &&
                                            run->nodes[load->to].kind != NODE_GPU;
    }
    return count.nodes;
}

/* What a node spent on allocating until its first eviction went to filling it, and the rest to
 * reclaiming. */
static AllocationCost *find_allocation_costs(const Run *run)
{
    AllocationCost *costs = g_new0(AllocationCost, run->n_nodes + 1);
    if (run->n_allocations == 0)
        return costs;
    g_autofree NodeBuffers *nodes = count_buffers(run);
    for (const Allocation *at = run->allocations; at < run->allocations + run->n_allocations;
         at++) {
        const NodeBuffers *node = &nodes[at->node];
        double time = (double)(at->end - at->start);
        if (at->start >= run->work.end)
            continue;
        if (at->start >= node->first_eviction && node->reclaims > 0)
            *(demand_has_mixed_sizes(run_demand(run), at->node)
                  ? &costs[at->node].per_eviction
                  : &costs[at->node].per_write_back) += time / (double)node->reclaims;
        else if (node->most_units > 0)
            costs[at->node].per_new_unit += time / (double)node->most_units;
    }
    return costs;
}

static gpointer runtime_model_new(const Run *run)
{
    RuntimeModel model = {find_task_costs(run), .allocations = find_allocation_costs(run)};
    find_depths(run, model.depths);
    return g_memdup2(&model, sizeof model);
}

static void runtime_model_free(gpointer data)
{
    RuntimeModel *model = data;
    g_free(model->tasks);
    g_free(model->allocations);
    g_free(model);
}

const RuntimeModel *run_runtime_model(const Run *run)
{
    return run_analysis(run, runtime_model_new, runtime_model_free);
}
