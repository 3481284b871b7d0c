/* The state of one simulation, and the parts that work on it:
 *
 *   memories.c   which node holds which tile
 *   victims.c    which buffer a node gives up next
 *   room.c       getting a buffer: evicting, writing back, allocating
 *   routes.c     where a tile comes from
 *   requests.c   getting it: the queues of the links, and the transfers
 *   prefetch.c   getting tiles for the tasks that are ready
 *   admission.c  getting and holding all the tiles of a job
 *   workers.c    when each job is ready, starts and ends
 *   program.c    what the program does to its tiles itself
 *
 * A part that ends what a node or a job is waiting for only *wakes* it. simulation.c then attends
 * to it at the same instant, once the state is whole again. */
#pragma once

#include "base/heap.h"
#include "replay/simulation/eviction_plan.h"
#include "replay/simulation/runtime_model.h"
#include "replay/simulation/simulation.h"
#include "replay/simulation/traffic.h"

/* StarPU's three kinds of request, from the most urgent. */
typedef enum {
    URGENCY_DEMAND,
    URGENCY_PREFETCH,
    URGENCY_IDLE,
    N_URGENCIES,
} Urgency;

typedef enum {
    REQUEST_NONE,
    REQUEST_RELAYED, /* it waits for its source to get the tile */
    REQUEST_QUEUED,
    REQUEST_MOVING,
    REQUEST_PART, /* of a whole, which the request of its first part stands for */
} RequestState;

/* For a copy. Each copy has at most one. */
typedef struct {
    uint32_t priority;     /* within its urgency; the lowest goes first */
    uint32_t worker;       /* that it is for, or NONE */
    uint32_t source;       /* a copy, or NONE */
    uint32_t link;         /* while it is queued or moving */
    uint32_t next_part;    /* the next copy of its whole, or NONE */
    uint32_t next_relayed; /* the next copy whose request waits for the same source, or NONE */
    uint32_t transfer;     /* in the trace */
    uint32_t evictor;      /* 1 + the node whose thread waits for it, or 0 */
    uint32_t message;      /* 1 + the recorded one that it stands for, or 0 */
    uint8_t state;         /* RequestState */
    uint8_t urgency;       /* Urgency */
    uint8_t needs_content; /* or else only a buffer */
    uint8_t is_for_writer;
    uint8_t is_for_home; /* whose buffer the program brings, so that allocating it takes no time */
} TileRequest;

/* The buffers that a node may give up fall into these, by who has a claim on them. */
typedef enum {
    CLAIM_NONE,
    CLAIM_RESERVED, /* it was prefetched for a task, or the plan keeps it */
    CLAIM_SOURCE,   /* a queued request is to read it */
    N_CLAIMS,
} Claim;

/* The clean buffers of one size on one node, least recently used first. */
typedef struct {
    Heap *by_claim[CLAIM_SOURCE];
} ReusableBuffers;

/* The first are the recording's copies, with their numbers. */
typedef struct {
    uint32_t tile, node;
    uint32_t store, ram; /* the tile's copies on those nodes of NodeRoom, or NONE */
    uint32_t previous_holder, next_holder; /* among the tile's valid copies */
    uint64_t room;                         /* that it is to have: see Use */
    uint64_t buffer;                       /* the room that it has; an invalid copy keeps that */
    uint64_t committed;                    /* its part of its node's */
    uint64_t age;                          /* the lowest is evicted first */
    uint32_t n_jobs, n_transfers;          /* that hold it now */
    uint32_t n_reservations, n_readers;    /* see Claim */
    uint32_t first_waiter;                 /* a need, or NONE */
    uint32_t first_relayed;                /* a copy, or NONE */
    /* Only in the copy that rank_record() gives: how many of the tile's valid copies are on this
     * rank, and the exclusive or of their numbers, which names the last one. */
    uint32_t n_on_rank, on_rank;
    TileRequest request;
    ReusableBuffers *reusable;            /* NULL unless StarPU's policy evicts on its node */
    Heap *among_victims, *among_reusable; /* the heaps that it is in, or NULL */
    uint8_t is_valid;
    uint8_t is_tidy; /* it was not written since it came, or since room_tidy() passed it */
} SimulatedCopy;

typedef struct {
    uint64_t bytes;
    Time registered;
    uint32_t home; /* the copy that it was registered with, or NONE */
    uint32_t first_holder, last_holder, n_holders;
    uint32_t n_moving;       /* transfers */
    uint32_t waiting_writer; /* a job that waits for those to end, or NONE */
    gboolean ever_held;
} SimulatedTile;

typedef struct {
    uint64_t room, taken, most_taken;
    uint64_t most_units;   /* that it has had allocated at once: see allocation_units() */
    uint64_t committed;    /* to the copies that jobs hold or that the plan keeps */
    uint32_t n_jobs;       /* the needs of those jobs */
    uint32_t first_worker; /* or NONE */
    uint32_t turn;         /* as in JobNeed: the next to be admitted under a plan */
    Heap *victims[N_CLAIMS];
    Heap *untidy; /* the buffers that are not `is_tidy`, by age */
    uint32_t n_buffers, n_tidy;

    /* The thread that makes its room. On a GPU it also starts and ends the tasks. */
    uint32_t writing_back;    /* the victim that it waits for, or NONE */
    uint32_t making_room_for; /* a copy, or NONE */
    uint32_t worker;          /* that this is for, or NONE */
    Time since, allocating_until;
    double store_allocation; /* the time that it is to spend on the victim's buffer in the store */
    uint64_t to_reclaim;     /* bytes that it goes on to free, beyond what it needs */

    /* The needs whose copies had a request already when their tasks were prefetched, by priority.
     */
    Heap *later_prefetches;
    GArray *busy_links; /* uint32_t: those to it that have queued requests */
    GArray *stalled;    /* uint32_t: the jobs that wait for it to change */
    gboolean is_awake;
} SimulatedNode;

typedef struct {
    Link ends; /* from a node to itself for the requests that need only a buffer */
    LinkFacts facts;
    Heap *queue;
    uint32_t n_moving;
    gboolean is_busy; /* it is among its node's `busy_links` */
} SimulatedLink;

typedef enum {
    JOB_BLOCKED,
    JOB_READY,
    JOB_ADMITTED, /* it holds its copies, which may have yet to arrive */
    JOB_LAUNCHED,
    JOB_ENDED,
} JobStage;

typedef struct {
    Time time;           /* of a launched task, when its kernel starts; of an ended job, its end */
    uint32_t n_missing;  /* predecessors while it is blocked, and then copies */
    uint32_t worker;     /* of a task, and else NONE */
    uint32_t place;      /* of a task, among its worker's */
    uint32_t stalled_on; /* 1 + a node, or 0 */
    uint8_t stage;       /* JobStage */
    uint8_t is_prefetched, is_sent, is_awake;
    uint8_t is_work; /* a task within the recording's `work` */
} SimulatedJob;

typedef struct {
    uint32_t *tasks;
    uint32_t n_tasks, n_admitted, n_launched, n_ended;
    uint32_t next_on_node; /* a worker, or NONE */
    FetchDepth depth;
    double speed;     /* of its kernels, against the recording's */
    Time kernels_end; /* of those that it has launched */
    Time last_end;
    Time wants_since; /* when its next task to launch was first ready and in reach; or NEVER */
} SimulatedWorker;

typedef struct {
    const SimulationSetup *setup;
    const Run *run; /* the recording */
    const Jobs *graph;
    const RuntimeModel *runtime; /* NULL if the tasks keep their recorded times */
    const uint32_t *plan;        /* see eviction_plan.h; NULL under StarPU's policy */
    Trace *trace;                /* as run_derive() takes it; or NULL */
    SimulationOutcome outcome;
    Time now;
    uint64_t clock; /* counts uses and requests, for their order */

    SimulatedCopy *copies;
    SimulatedTile *tiles;
    SimulatedNode *nodes;
    SimulatedJob *jobs;
    SimulatedWorker *workers;
    GPtrArray *links; /* SimulatedLink */
    LinkTraffic *traffic;
    uint32_t n_copies;
    uint32_t *next_waiters; /* by need: the next that waits for the same copy */
    uint8_t *holds;         /* by need: its job holds the copy */

    Heap *timers;                     /* of the jobs, and after those of the nodes */
    GArray *awake_jobs, *awake_nodes; /* uint32_t */
    GHashTable *copy_numbers;         /* by tile and node */
    GHashTable *link_numbers;         /* by link_key() */
    GPtrArray *owned;                 /* arrays and records that only need g_free() */
    GPtrArray *heaps;                 /* all of them */
    uint32_t *victim_places, *reusable_places, *untidy_places, *request_places;
} Simulation;

#define LINK(simulation, i) ((SimulatedLink *)(simulation)->links->pdata[i])

static inline gboolean node_evicts(const Simulation *simulation, uint32_t node)
{
    return simulation->nodes[node].room != UNLIMITED;
}

static inline SimulatedCopy *rank_record(const Simulation *simulation, uint32_t copy)
{
    return &simulation->copies[simulation->copies[copy].ram == NONE ? copy
                                                                    : simulation->copies[copy].ram];
}

/* Such a copy is *dirty*, and all others are *clean*: a rank cannot count on another's. */
static inline gboolean is_alone_on_rank(const Simulation *simulation, uint32_t copy)
{
    return simulation->copies[copy].is_valid && rank_record(simulation, copy)->n_on_rank == 1;
}

/* By a job or a transfer, so that it cannot go. */
static inline gboolean copy_is_held(const SimulatedCopy *copy)
{
    return copy->n_jobs > 0 || copy->n_transfers > 0;
}

static inline gboolean worker_is_running(const SimulatedWorker *worker)
{
    return worker->n_ended < worker->n_launched;
}

/* simulation.c. The simulation owns what the first two give. */
gpointer simulation_own(Simulation *simulation, gpointer memory);
Heap *simulation_new_heap(Simulation *simulation, uint32_t *places);
void simulation_wake_job(Simulation *simulation, uint32_t job, Time when);
void simulation_wake_node(Simulation *simulation, uint32_t node, Time when);
/* Wakes the job when the node next changes. */
void simulation_stall(Simulation *simulation, uint32_t job, uint32_t node);

/* memories.c */
void memories_init(Simulation *simulation);
/* Adds the change to the trace, if there is one. */
void memories_record(const Simulation *simulation, ChangeKind kind, uint32_t tile, uint32_t node);
/* The copy of the tile on the node if that is valid, and else NONE. */
uint32_t memories_valid_copy(const Simulation *simulation, uint32_t tile, uint32_t node);
/* Both do nothing to a copy that is so already. Only an invalidation leaves it its buffer. */
void memories_gain(Simulation *simulation, uint32_t index, ChangeKind kind);
void memories_lose(Simulation *simulation, uint32_t index, ChangeKind kind);
void memories_lose_tile(Simulation *simulation, uint32_t tile, ChangeKind kind);
/* Invalidates the tile's other copies. No transfer of the tile may be under way. */
void memories_write(Simulation *simulation, uint32_t copy);
void memories_set_buffer(Simulation *simulation, uint32_t index, uint64_t bytes);
gboolean memories_is_mapped(const Simulation *simulation, uint32_t copy);

/* victims.c */
void victims_init(Simulation *simulation);
/* Call it after any change to a copy's buffer, validity, age, holders or claims. */
void victims_update(Simulation *simulation, uint32_t index);
/* These make it the most recently used, and the least. */
void victims_touch(Simulation *simulation, uint32_t index);
void victims_put_first(Simulation *simulation, uint32_t copy);
/* Each gives NONE if there is none. The first is a clean buffer of that copy's size. */
uint32_t victims_first_reusable(const Simulation *simulation, uint32_t copy, Urgency urgency);
uint32_t victims_first(const Simulation *simulation, uint32_t index, Urgency urgency);
void victims_mark_tidy(Simulation *simulation, uint32_t index, gboolean is_tidy);

/* room.c */
gboolean room_is_being_made(const Simulation *simulation, uint32_t node);
/* Gives the copy, which has a request, a buffer of its `room`. If that takes time or has to wait,
 * it returns FALSE, and the node is woken later. */
gboolean room_allocate(Simulation *simulation, uint32_t index);
/* Ends the node's write-back, if that has arrived. */
void room_resume(Simulation *simulation, uint32_t index);
/* Evicts a copy that is valid; or if that has to wait, returns FALSE and wakes its node later. */
gboolean room_evict(Simulation *simulation, uint32_t copy, uint32_t worker);
/* Writes back ahead of need, under StarPU's policy. */
void room_tidy(Simulation *simulation, uint32_t index);

/* routes.c */
typedef struct {
    uint32_t source;     /* a copy, or NONE */
    uint32_t from;       /* its node; the request's own if only a buffer is needed; or NONE */
    gboolean is_relayed; /* the source has yet to get the tile */
} TileRoute;

/* The number of the link, which is made if it is new. */
uint32_t routes_link(Simulation *simulation, uint32_t from, uint32_t to);
/* For the copy's request: over a link that the recording used, or else through RAM. */
TileRoute routes_choose(Simulation *simulation, uint32_t index);

/* requests.c */
/* `wanted` gives the priority, worker, next part, urgency and purpose. If the copy has a request
 * already, that only becomes as urgent. */
void requests_make(Simulation *simulation, uint32_t copy, TileRequest wanted);
/* For the write-back of a copy, which must have a store. */
void requests_write_back(Simulation *simulation, uint32_t copy, Urgency urgency, uint32_t worker);
/* Does nothing unless the copy's request is queued. */
void requests_cancel(Simulation *simulation, uint32_t index);
/* Starts that request if it is queued. FALSE if it finds no room. */
gboolean requests_start(Simulation *simulation, uint32_t copy);
/* Starts those to the node that can start. */
void requests_serve(Simulation *simulation, uint32_t node);
/* The transfer to that copy has ended. */
void requests_arrive(Simulation *simulation, uint32_t first);

/* admission.c */
/* Lets a ready job hold its copies, and asks for those that are absent. FALSE if it is stalled. */
gboolean admission_admit(Simulation *simulation, uint32_t job);
/* Makes an admitted job the owner of what it writes. FALSE if it has to wait, until it is woken. */
gboolean admission_complete(Simulation *simulation, uint32_t job);
void admission_release(Simulation *simulation, uint32_t job);

/* prefetch.c */
void prefetch_task(Simulation *simulation, uint32_t task);
/* Serves the node's first later prefetch, if it goes before that priority. */
gboolean prefetch_serve_later(Simulation *simulation, uint32_t node, uint32_t priority);
/* For each need of a job: as it is admitted, and as it is launched. */
void prefetch_overtake(Simulation *simulation, const JobNeed *need);
void prefetch_end(Simulation *simulation, const JobNeed *need);

/* workers.c */
void workers_init(Simulation *simulation);
/* Takes the job, and for a task its worker, as far as they can go now. */
void workers_attend(Simulation *simulation, uint32_t index);

/* program.c, for a job that is no task. If the first says no, the job is woken later. */
gboolean program_may_proceed(Simulation *simulation, uint32_t job);
void program_proceed(Simulation *simulation, uint32_t job);
