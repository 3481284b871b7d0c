/* StarPU's FxT events, decoded. The file has no version stamp and development builds mix the
 * shapes of 1.3 and 1.4, so each event's shape is told from the event itself. */
#pragma once

#include "replay/readers/fxt/fxt_walk.h"
#include "replay/readers/mpi/messages.h"
#include "replay/readers/starpu/starpu.h"

/* One process's file. Times count from its first event. */
typedef struct {
    Trace *trace;       /* as rank 0 */
    Messages *messages; /* this process's own rank is NONE in them */
    gboolean killed;

    gboolean mpi;
    uint64_t rank, world_size;
    uint64_t run_key; /* shared by the ranks of one run, where there is a barrier */
    Time barriers[2];
    int n_barriers;

    struct FxtDecoder *decoder;
} FxtProcess;

FxtProcess *fxt_process_new(void);
void fxt_process_free(FxtProcess *process);

/* The first event sets the origin of time, whatever its code. */
void fxt_process_event(FxtProcess *process, const FxtEvent *event);
void fxt_process_finish(FxtProcess *process, StarpuRemarks *remarks);
