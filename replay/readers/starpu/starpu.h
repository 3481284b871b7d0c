/* What one StarPU process's events mean, whichever file format carried them: addresses that come
 * back as other tiles, wholes and their parts, the runtime's own buffers, pauses in the recording,
 * writes that invalidate the writer's own copy, evictions that are only attempts.
 *
 * Much of that shows only in later events. So the calls below just record, and must be made in the
 * order in which things happened; starpu_finish() then adds the changes of residency to the trace.
 */
#pragma once

#include "replay/readers/mpi/messages.h"
#include "replay/readers/starpu/job_graph.h"

#define STARPU_HOW_TO_SWITCH_ON                                                                    \
    "give Chameleon's testers --trace, or have the program call "                                  \
    "CHAMELEON_Enable(CHAMELEON_GENERATE_TRACE) or starpu_fxt_start_profiling"

typedef struct Starpu Starpu;

/* For starpu_register(): the home node is not recorded, and is deduced from later events. */
#define HOME_UNKNOWN (-2)

/* A chain of partitions is a few levels deep; a damaged file's may be endless. */
#define DEEPEST_PARTITION 32

/* Beside the Access bits of an operand: tasks that write it may run in any order. */
#define STARPU_COMMUTE (1U << 4)

typedef enum {
    WORKER_CPU,
    WORKER_CUDA,
    WORKER_OPENCL,
    WORKER_HIP,
    WORKER_SYCL,
    WORKER_OTHER,
} WorkerKind;

/* As StarPU names its workers: "CPU", "CUDA" and so on. */
const char *starpu_worker_kind_name(WorkerKind kind);

/* What the user should know about a run. starpu_finish() adds each rank's share. */
typedef struct {
    gboolean started_late, stopped; /* the recording did */
    Time paused_for;                /* between recorded parts, on the rank that paused longest */
    gboolean recorded;              /* it was on, at some time */
    gboolean chameleon;             /* some tiles are its */
    gboolean switches;              /* tasks used both a whole and its planned parts */
    gboolean hidden_partitions;     /* tasks used parts that cut across the drawn tiles */
    gboolean partial_partitions;    /* the drawn parts of some whole do not cover it */
} StarpuRemarks;

/* The process's sends and receives are appended to `messages`. Both must outlive the result. */
Starpu *starpu_new(Trace *trace, Messages *messages, uint32_t rank);
void starpu_free(Starpu *starpu);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Starpu, starpu_free)

/* For a process that is read alone, into a trace where it has another rank. */
void starpu_set_world_rank(Starpu *starpu, uint32_t rank);

/* These take StarPU's own numbers and return indices into the trace, creating what is new. */
uint32_t starpu_node(Starpu *starpu, uint64_t node);
uint32_t starpu_worker(Starpu *starpu, uint64_t worker, uint64_t node);
uint32_t starpu_handle(Starpu *starpu, Time time, uint64_t address);

/* These create nothing, and return NONE instead. */
uint32_t starpu_find_worker(const Starpu *starpu, uint64_t worker);
uint32_t starpu_find_handle(const Starpu *starpu, uint64_t address);

/* The node's own event. Whether it comes before the first worker tells more RAM from a disk. */
void starpu_announce_node(Starpu *starpu, uint64_t node);

/* Names the worker (an index into the trace), and its node after it. */
void starpu_describe_worker(Starpu *starpu, uint32_t worker, WorkerKind kind, int device);

/* `home` is a node's number, -1 for none, or HOME_UNKNOWN. */
uint32_t starpu_register(Starpu *starpu, Time time, uint64_t address, int64_t home);
void starpu_unregister(Starpu *starpu, Time time, uint64_t address);

/* Takes the handle's shape from a description like "M960x960x4". Set its bytes first. */
void starpu_describe_handle(Handle *handle, const char *description);

/* For the versions that record it: the handle that was partitioned into `handle`, or NONE. */
void starpu_set_parent(Starpu *starpu, uint32_t handle, uint32_t parent);
void starpu_set_tag(Starpu *starpu, uint32_t handle, int64_t tag);

/* A handle that already has another owning rank migrates. */
void starpu_set_owner(Starpu *starpu, Time time, uint32_t handle, uint32_t rank);

/* The handle's parts are unregistered between these two. */
void starpu_unpartition_starts(Starpu *starpu);
void starpu_unpartition_ends(Starpu *starpu, uint64_t address);

void starpu_valid(Starpu *starpu, Time time, uint64_t address, uint64_t node, gboolean owner);
void starpu_invalid(Starpu *starpu, Time time, uint64_t address, uint64_t node);
void starpu_eviction_starts(Starpu *starpu, Time time, uint64_t address, uint64_t node);
void starpu_eviction_ends(Starpu *starpu, Time time, uint64_t address, uint64_t node);

/* The handle's buffer on the node is freed, while StarPU is not reclaiming memory there. If it has
 * just been evicted, then the program asked for that: StarPU's own victims are either freed while
 * it reclaims, or handed on to another handle. */
void starpu_freed_without_need(Starpu *starpu, uint64_t address, uint64_t node);

/* `address` is 0 if unknown. Returns the transfer, whose end is NEVER until the caller sets it. */
uint32_t starpu_transfer(Starpu *starpu, Time time, uint64_t address, uint64_t from, uint64_t to,
                         uint64_t bytes, gboolean prefetch);

/* `job` is StarPU's number for it. The task's end is NEVER until it is set. */
uint32_t starpu_task(Starpu *starpu, uint64_t job, Time start, uint32_t worker, const char *name);
void starpu_task_ends(Starpu *starpu, Time time, uint32_t task);

/* The process's dependencies, for the reader to add to. `starpu` owns them. */
JobGraph *starpu_jobs(Starpu *starpu);

/* It only submits other tasks, so it is left out of the trace, with its operands. */
void starpu_task_is_recursive(Starpu *starpu, uint32_t task);

/* `mode` is StarPU's: Access, and STARPU_COMMUTE. */
void starpu_operand(Starpu *starpu, uint32_t task, uint64_t address, uint64_t bytes, unsigned mode);

/* A message leaves, or has arrived. Where its `handle` is NONE, its tag tells. */
void starpu_send(Starpu *starpu, Message message);
void starpu_receive(Starpu *starpu, Message message);

/* A text event, such as "stop_profiling". */
void starpu_marker(Starpu *starpu, Time time, const char *text);

/* Whether the program stopped the recording for good, so that no shutdown is to be expected. */
gboolean starpu_stopped(const Starpu *starpu);

/* Call once, after the last event and the process's last wait. */
void starpu_finish(Starpu *starpu, StarpuRemarks *remarks);

/* Adds the notes, or the warning that nothing was recorded. Call once for the run. */
void starpu_remark(Trace *trace, const StarpuRemarks *remarks);

/* Marks as missing, with a warning, each rank below `world_size` that has no node yet. */
void starpu_add_missing_ranks(Trace *trace, uint64_t world_size);

/* Pairs the messages of all ranks, which must have their world ranks at their own ends, and adds
 * them to the trace. */
void starpu_add_messages(Trace *trace, Messages *messages);
