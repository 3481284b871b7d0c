/* What a recording shows of its links: how fast each is, and what they share.
 *
 * A transfer first waits for its *channel*, which carries one at a time. It then moves at its
 * link's rate, or slower while more transfers move on its *bus* than that has capacity for. */
#pragma once

#include "replay/model/run.h"

typedef enum {
    LINK_HOST, /* within a rank, and none of the next two */
    LINK_PEER, /* from a GPU to a GPU */
    LINK_DISK,
    LINK_NETWORK,
    N_LINK_KINDS,
} LinkKind;

/* A rank has a bus for each kind of link. A message is on that of its sender. */
#define N_BUSES (LIMIT_NODES * N_LINK_KINDS)

/* All in nanoseconds. */
typedef struct {
    double latency, per_byte;
} LinkCost;

typedef struct {
    LinkCost cost;
    gboolean is_recorded; /* the recording has transfers on it */
    gboolean is_timed;    /* they, or those of links of its kind, show its cost */
    gboolean beats_ram;   /* the runtime used it for tiles that RAM held too */
    uint32_t bus;
    double capacity; /* of that bus: how many transfers it moves at their full rates */
    /* The node whose channel it takes, or NONE if it is a channel of its own. A GPU receives one
     * transfer at a time. */
    uint32_t channel;
    /* A node that can receive nothing meanwhile, or NONE. StarPU queues a transfer between GPUs on
     * both (transfers_are_sequential() in its src/core/simgrid.c). */
    uint32_t also_blocks;
} LinkFacts;

typedef struct LinkModel LinkModel;

const LinkModel *run_link_model(const Run *run);

/* Of any two nodes. `from` is NONE for a load whose source the trace does not name. */
LinkFacts link_model_facts(const LinkModel *model, uint32_t from, uint32_t to);

/* How many times its link's cost that recorded transfer took. The times of messages vary far more
 * than their sizes tell, so each keeps its own. It is 1 where that was not measured. */
double link_model_weight(const LinkModel *model, uint32_t transfer);

/* A tile of no stated size counts as one byte. */
static inline double link_cost_of(LinkCost cost, uint64_t bytes)
{
    return cost.latency + cost.per_byte * (double)MAX(bytes, 1);
}

/* How many times longer a transfer takes, while `moving` of them are on the bus. */
static inline double bus_slowdown(uint32_t moving, double capacity)
{
    return MAX(1, moving / capacity);
}
