/* What the threads of an MPI program did, each on its rank's clock, made into a trace of messages
 * and waits. RankState 3 is node r3n0, and each thread is a worker. */
#pragma once

#include "replay/model/trace.h"

typedef enum {
    CALL_NONE, /* not MPI's */
    CALL_MPI,
    CALL_PROBE, /* waits for the message that the next call receives */
    CALL_SENDRECV,
    CALL_COLLECTIVE,
    /* Was entered as a collective, but only made or freed a handle, as MPI_Init does. */
    CALL_SETUP,
} Call;

/* By a function's name, such as "MPI_Bcast()" or "mpi_recv_". */
Call call_named(const char *name);

/* A warning. */
#define ONLY_COLLECTIVES                                                                           \
    "the trace holds collectives but no send or receive, so it has no link; `stats` gives the "    \
    "time in them"

/* Adds a note on that many sends with no receive, if there are any. */
void ranks_note_unreceived(Trace *trace, uint64_t sends);

#define NO_REQUEST UINT64_MAX

typedef struct {
    uint32_t peer; /* a world rank, or NONE if the trace's is not one */
    uint32_t communicator, tag;
    uint64_t bytes;
    uint64_t request; /* of a non-blocking call, or NO_REQUEST */
} Envelope;

typedef struct Ranks Ranks;

/* `trace` has no node yet. Past a limit it fails, as in trace_fail(). */
Ranks *ranks_new(Trace *trace);
void ranks_free(Ranks *ranks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ranks, ranks_free)

/* The thread's worker, made when first asked for. `thread` is any number unique in the rank. */
uint32_t ranks_worker(Ranks *ranks, uint32_t rank, uint32_t thread);

/* Some or all of the rank's events are lost. So are those of a rank with no worker. */
void ranks_lose(Ranks *ranks, uint32_t rank);

/* A worker's events, in its own order. Times may have any origin within LIMIT_TIME. */
void ranks_tick(Ranks *ranks, uint32_t worker, Time time); /* an event of no other interest */
void ranks_enter(Ranks *ranks, uint32_t worker, Time time, Call call);
void ranks_leave(Ranks *ranks, uint32_t worker, Time time, Call call);
void ranks_send(Ranks *ranks, uint32_t worker, Time time, Envelope envelope);
void ranks_receive(Ranks *ranks, uint32_t worker, Time time, Envelope envelope);
void ranks_post_receive(Ranks *ranks, uint32_t worker, Time time, uint64_t request);
void ranks_cancel(Ranks *ranks, uint32_t worker, uint64_t request);

/* Says, before it is left, that the worker's collective is one that no rank of the run leaves
 * before all have entered it. */
void ranks_meet(Ranks *ranks, uint32_t worker, Time time);

/* Pairs the messages, corrects the clocks and fills the trace. It fails if ranks did not
 * communicate; `cure` says how to record a run in which they do. */
void ranks_finish(Ranks *ranks, const char *cure);
