/* What one StarPU process's events mean, whichever file format carried them: addresses that come
 * back as other tiles, writes that invalidate the writer's own copy, evictions that are only
 * attempts. Feed it the events of each handle in the order in which they happened. */
#pragma once

#include "replay/readers/trace.h"

typedef struct Starpu Starpu;

/* For starpu_register(): the home node is not recorded, and is deduced from later events. */
#define HOME_UNKNOWN (-2)

typedef enum {
    WORKER_CPU,
    WORKER_CUDA,
    WORKER_OPENCL,
    WORKER_HIP,
    WORKER_OTHER,
} WorkerKind;

/* What the recording lacks, gathered over all ranks for starpu_warn(). */
typedef struct {
    gboolean started_late, paused, stopped;
} RecordingGaps;

Starpu *starpu_new(Trace *trace, uint32_t rank);
void starpu_free(Starpu *starpu);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Starpu, starpu_free)

/* These take StarPU's own numbers and return indices into the trace, creating what is new. */
uint32_t starpu_node(Starpu *starpu, uint64_t node);
uint32_t starpu_worker(Starpu *starpu, uint64_t worker, uint64_t node);
uint32_t starpu_handle(Starpu *starpu, Time time, uint64_t address);

/* These create nothing, and return NONE instead. */
uint32_t starpu_find_worker(const Starpu *starpu, uint64_t worker);
uint32_t starpu_find_handle(const Starpu *starpu, uint64_t address);

/* Names the worker (an index into the trace), and its node after it. */
void starpu_describe_worker(Starpu *starpu, uint32_t worker, WorkerKind kind, int device);

/* `home` is a node's number, -1 for none, or HOME_UNKNOWN. */
uint32_t starpu_register(Starpu *starpu, Time time, uint64_t address, int64_t home);
void starpu_unregister(Starpu *starpu, Time time, uint64_t address);

/* Takes the handle's shape from a description like "M960x960x4". */
void starpu_describe_handle(Handle *handle, const char *description);

void starpu_valid(Starpu *starpu, Time time, uint64_t address, uint64_t node, gboolean owner);
void starpu_invalid(Starpu *starpu, Time time, uint64_t address, uint64_t node);
void starpu_eviction_starts(Starpu *starpu, Time time, uint64_t address, uint64_t node);
void starpu_eviction_ends(Starpu *starpu, uint64_t address, uint64_t node);

/* `address` is 0 if unknown. Returns the transfer, whose end is NEVER until the caller sets it. */
uint32_t starpu_transfer(Starpu *starpu, Time time, uint64_t address, uint64_t from, uint64_t to,
                         uint64_t bytes, gboolean prefetch);

void starpu_operand(Starpu *starpu, uint32_t task, uint64_t address, uint64_t bytes,
                    unsigned access);

/* A message for `handle`, an index into the trace, has arrived. StarPU calls the buffer valid from
 * when the receive is posted; this moves that gain to when it holds the data. */
void starpu_received(Starpu *starpu, Time time, uint32_t handle);

/* A text event, such as "stop_profiling". */
void starpu_marker(Starpu *starpu, const char *text);

/* Whether the program stopped the recording for good, so that no shutdown is to be expected. */
gboolean starpu_stopped(const Starpu *starpu);

/* Call once, after the last event. */
void starpu_finish(Starpu *starpu, RecordingGaps *gaps);

void starpu_warn(Trace *trace, const RecordingGaps *gaps);

/* Marks as missing, with a warning, each rank below `world_size` that has no node yet. */
void starpu_add_missing_ranks(Trace *trace, uint64_t world_size);
