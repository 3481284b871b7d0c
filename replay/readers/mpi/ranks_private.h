/* What ranks.c gathers, for ranks_finish.c. */
#pragma once

#include "replay/readers/mpi/messages.h"
#include "replay/readers/mpi/ranks.h"

typedef struct {
    uint32_t rank;
    gboolean is_main;
    Time first, last;
    Time called; /* when it entered the MPI call that it is in, or NEVER */
    Call call;
    Time probed;     /* when it entered the probe that it has not followed up, or NEVER */
    Time collective; /* when it entered the collective that it is in, or NEVER */
} RankThread;

/* A non-blocking call that may yet complete or be cancelled. */
typedef struct {
    Time posted;
    uint32_t send; /* or NONE for a receive */
} Request;

typedef struct {
    uint32_t n_threads;
    GHashTable *request_ids; /* here, since any of its threads may complete one */
    uint64_t n_meetings;
    Time entered, left; /* its first meeting */
} RankState;

struct Ranks {
    Trace *trace;
    Messages *messages;
    GArray *threads;     /* RankThread, by worker */
    GHashTable *workers; /* by rank and thread */
    GArray *requests;
    RankState each[LIMIT_NODES];
    uint64_t strays; /* ends whose peer is not a rank */
    uint64_t sendrecvs;
    gboolean sendrecv_recorded; /* some MPI_Sendrecv has its send in the trace */
};

#define THREAD(ranks, worker) (&g_array_index((ranks)->threads, RankThread, worker))
#define RANK_OF(ranks, worker) (&(ranks)->each[THREAD(ranks, worker)->rank])
