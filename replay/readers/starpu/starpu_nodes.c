/* A StarPU process's memory nodes and workers. */
#include "replay/readers/starpu/starpu_private.h"

#include <inttypes.h>

const char *starpu_worker_kind_name(WorkerKind kind)
{
    static const char *const names[] = {"CPU", "CUDA", "OpenCL", "HIP", "SYCL", "device"};
    return names[kind];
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

void starpu_announce_node(Starpu *starpu, uint64_t node)
{
    starpu_node(starpu, node);
    if (!starpu->nodes_with_workers)
        starpu->nodes_before_workers |= NODE_BIT(node % LIMIT_NODES_PER_PROCESS);
}

uint32_t starpu_find_worker(const Starpu *starpu, uint64_t worker)
{
    return map_get(starpu->workers, worker);
}

uint32_t starpu_worker(Starpu *starpu, uint64_t worker, uint64_t node)
{
    uint32_t index = starpu_find_worker(starpu, worker);
    if (index == NONE) {
        const char *name = text_intern_printf("worker %" PRIu64, worker);
        index = trace_add_worker(starpu->trace, starpu_node(starpu, node), name);
        map_set(starpu->workers, worker, index);
        starpu->nodes_with_workers |= NODE_BIT(node % LIMIT_NODES_PER_PROCESS);
        if (node != 0)
            TRACE_NODE(starpu->trace, starpu_node(starpu, node))->kind = NODE_OTHER;
    }
    return index;
}

void starpu_describe_worker(Starpu *starpu, uint32_t worker, WorkerKind kind, int device)
{
    const char *name = starpu_worker_kind_name(kind);
    Worker *target = TRACE_WORKER(starpu->trace, worker);
    uint64_t key = map_key(kind, device);
    uint32_t stream = map_get(starpu->streams, key) + 1;
    map_set(starpu->streams, key, stream);
    target->name = text_intern(kind == WORKER_CUDA || stream > 0
                                   ? short_text("%s%d_%u", name, device, stream).text
                                   : short_text("%s%d", name, device).text);
    Node *node = TRACE_NODE(starpu->trace, target->node);
    if (node->index != 0) {
        node->kind = kind == WORKER_CPU ? NODE_RAM : kind == WORKER_OTHER ? NODE_OTHER : NODE_GPU;
        node->device = kind == WORKER_CPU ? -1 : device;
    }
}

/* StarPU numbers the NUMA nodes first, then the devices, then the disks; and it announces a disk
 * only once the workers have started. */
void starpu_finish_nodes(Starpu *starpu)
{
    gboolean past_ram = FALSE;
    for (uint64_t number = 1; number < LIMIT_NODES_PER_PROCESS; number++) {
        if (starpu->nodes[number] == NONE)
            continue;
        Node *node = TRACE_NODE(starpu->trace, starpu->nodes[number]);
        gboolean late = !(starpu->nodes_before_workers & NODE_BIT(number));
        if (starpu->nodes_with_workers >> number == 0 && (past_ram || late))
            node->kind = NODE_DISK;
        past_ram |= node->kind != NODE_RAM;
    }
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
