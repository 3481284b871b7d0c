/* The workers of one FxT file: their kinds, their threads, and when they wait or make room. Some
 * events name a worker, and others only the thread, which may drive several workers or none. */
#pragma once

#include "replay/readers/starpu/starpu.h"

typedef struct FxtWorkers FxtWorkers;

/* Both arguments must outlive the result. */
FxtWorkers *fxt_workers_new(Starpu *starpu, Trace *trace);
void fxt_workers_free(FxtWorkers *workers);

/* These take the numbers that the file gives. */
void fxt_workers_add(FxtWorkers *workers, uint64_t number, uint64_t node, uint64_t kind, int device,
                     uint64_t thread);
void fxt_workers_start_wait(FxtWorkers *workers, Time time, uint64_t number);
void fxt_workers_end_wait(FxtWorkers *workers, Time time, uint64_t thread);
void fxt_workers_start_eviction(FxtWorkers *workers, Time time, uint64_t thread);
void fxt_workers_end_eviction(FxtWorkers *workers, Time time, uint64_t thread);

/* These are for the freeing of a buffer too. `node` is the trace's. */
void fxt_workers_start_allocation(FxtWorkers *workers, Time time, uint64_t thread);
void fxt_workers_end_allocation(FxtWorkers *workers, Time time, uint64_t thread, uint32_t node);

/* The recording pauses, so an attempt to evict or to allocate that is under way ends unseen. */
void fxt_workers_pause(FxtWorkers *workers);

/* `index` is the worker's in the trace. */
void fxt_workers_start_task(FxtWorkers *workers, Time time, uint32_t index);

/* Whether a worker so far has shown that kinds are numbered as in StarPU 1.3. */
gboolean fxt_workers_show_old_numbering(const FxtWorkers *workers);

/* Names the workers. Unless they `shut_down`, a wait that is under way lasts to the trace's end.
 * `old_registrations` says that handles were registered in the way of 1.3. */
void fxt_workers_finish(FxtWorkers *workers, gboolean old_registrations, gboolean shut_down);
