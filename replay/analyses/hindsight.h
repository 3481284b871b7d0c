/* Each eviction, judged by what came after it. docs/why.md defines the terms. */
#pragma once

#include "replay/analyses/activity.h"
#include "replay/analyses/next_use.h"

/* What a trace must record for this. */
#define HINDSIGHT_NEEDS (KNOWS_RESIDENCY | KNOWS_OPERANDS)

typedef enum {
    EVICTION_HARMLESS,  /* its victim was dead */
    EVICTION_NEEDLESS,  /* its victim had a next use, while a dead copy could have gone */
    EVICTION_FORCED,    /* its victim had a next use, and no dead copy could have gone */
    EVICTION_REQUESTED, /* the program asked for it */
    EVICTION_UNJUDGED,  /* which of the first three it is depends on what followed a cut */
    N_EVICTION_KINDS,
} EvictionKind;

/* "harmless", "needless", "forced" or "requested"; NULL if it is not judged. */
const char *eviction_kind_name(EvictionKind kind);

typedef struct {
    Time time;
    /* The loading of the tasks whose last operand to arrive was the victim, reloaded. */
    Time stall;
    uint32_t event;
    uint32_t victim;        /* a copy, like the next two */
    uint32_t made_room_for; /* the next tile to come to the node; NONE if that is the victim, or if
                               it was requested */
    /* If it was needless: the dead copy that has been so for longest, of those that no transfer is
     * reading. One that is not its tile's only copy is preferred. Otherwise NONE. */
    uint32_t better_victim;
    uint32_t needed_by; /* the victim's next use, or NONE */
    uint32_t stalled;   /* the first task of the stall, or NONE */
    uint32_t n_waits;   /* of which the stall is the sum: making room can interrupt a task's wait */
    uint8_t stalled_several;     /* it held up other tasks too */
    uint8_t kind;                /* EvictionKind */
    uint8_t better_is_only_copy; /* so evicting that one would have taken a write-back */
} Eviction;

typedef struct {
    Eviction *evictions; /* in time order */
    uint32_t n_evictions;
    uint32_t counts[N_EVICTION_KINDS]; /* of those, by kind */
} Hindsight;

/* NULL if the trace does not record residency, or a failed law puts it in doubt. The verdicts
 * mean something only in a run that has HINDSIGHT_NEEDS. */
const Hindsight *run_hindsight(const Run *run);

/* Whether the runtime chose a victim that was needed again. */
static inline gboolean eviction_costs_a_load(const Eviction *eviction)
{
    return eviction->needed_by != NONE && eviction->kind != EVICTION_REQUESTED;
}

/* The task that its reload holds up, or else the victim's next use, or else NONE. */
static inline uint32_t eviction_awaiting_task(const Eviction *eviction)
{
    return eviction->stalled != NONE ? eviction->stalled : eviction->needed_by;
}

/* How long after the eviction its victim's next use starts, or NEVER. */
Time eviction_needed_after(const Run *run, const Eviction *eviction);

/* Pointers to the evictions, costliest first: those that cost a load, by stall, and then by how
 * soon their victims were needed. The caller owns the array. `why` numbers them from 1 in this
 * order. */
GPtrArray *hindsight_rank(const Hindsight *hindsight, const Run *run);
