/* What starpu_fxt_tool's files say of a run. They say it in pieces and out of order, so it is
 * gathered here, and then passed to starpu.h rank by rank and in time order. */
#pragma once

#include "replay/readers/starpu/starpu.h"

/* An address on one rank, where handles live one after another. */
typedef struct {
    uint32_t rank;
    uint32_t description, last_description; /* the ends of its list in `descriptions`, or NONE */
    gboolean mentioned;                     /* by an event or a task, and not by data.rec alone */
    gboolean superseded;                    /* its present handle is: see StarpuEvent */
} StarpuAddress;

/* One handle, as data.rec describes it. */
typedef struct {
    Handle handle;
    int64_t home;
    uint32_t address, parent_address;
    uint32_t next; /* at the same address */
    gboolean parent_known, emitted;
} HandleDescription;

typedef enum {
    STARPU_EVENT_REGISTER, /* `index` is into `addresses` */
    STARPU_EVENT_UNREGISTER,
    STARPU_EVENT_INVALID,
    STARPU_EVENT_OWNER,
    STARPU_EVENT_SHARED,
    STARPU_EVENT_EVICTION_STARTS,
    STARPU_EVENT_EVICTION_ENDS,
    STARPU_EVENT_ALLOCATION_STARTS, /* or the freeing of a buffer. `index` may be NONE */
    STARPU_EVENT_ALLOCATION_ENDS,
    STARPU_EVENT_FREED_WITHOUT_NEED, /* see starpu_freed_without_need() */
    /* A worker changes state at the instant of an eviction. `index` is StarPU's number for it. */
    STARPU_EVENT_WORKER_MOVES_ON,
    STARPU_EVENT_MOVE_STARTS, /* `index` is a move */
    STARPU_EVENT_MOVE_ARRIVES,
    STARPU_EVENT_START_PROFILING,
    STARPU_EVENT_STOP_PROFILING,
} StarpuEventKind;

typedef struct {
    uint16_t rank;
    uint8_t node;
    uint8_t before_workers; /* in `StarpuLog.sites`: it was created before its rank's workers */
} Site;

typedef struct {
    Time time;
    uint32_t index;
    uint16_t rank;
    uint8_t node;
    uint8_t kind : 7;

    /* For a registration: the address is registered again with no unregistration between, so that
     * data.rec describes only the later handle. */
    uint8_t superseded : 1;
} StarpuEvent;

/* A copy between two nodes, or a message between two ranks. */
typedef struct {
    Time start, end;
    uint64_t bytes;
    int64_t tag;      /* a message's, or -1 */
    const char *name; /* of the handle, with `x` and `y`, as far as the link says */
    int32_t x, y;
    uint32_t address; /* or NONE */
    Site from, to;
    uint8_t known; /* it has both ends, so it counts */
    uint8_t prefetch, is_message, described;
} StarpuMove;

typedef struct {
    Site site;
    uint64_t number;
    int kind; /* WorkerKind, or -1 */
    int device;
    uint32_t index; /* in the trace, once emitted */
    uint32_t task;  /* its latest to be emitted, or NONE */
} KnownWorker;

typedef struct {
    uint64_t bytes;
    uint32_t address;
    uint32_t mode; /* as for starpu_operand() */
} JobOperand;

typedef struct {
    Time start, end;
    const char *name;
    uint64_t flops;
    /* Only a listed job has the next four. The times are as in Task. */
    Time submitted, ready;
    uint64_t number; /* StarPU's */
    Iteration iteration;
    uint32_t team; /* 1 + its first further worker in `StarpuLog.team_members`, or 0 */
    uint32_t worker;
    uint32_t first_use, n_uses;
    gboolean listed; /* in tasks.rec */
    gboolean recursive;
} StarpuJob;

/* Between two jobs of one rank, by StarPU's numbers. */
typedef struct {
    uint64_t before, after;
    uint32_t rank;
    gboolean of_end; /* as for job_graph_add_to_end() */
} JobDependency;

/* A further worker of a parallel job. */
typedef struct {
    Time start;
    uint32_t worker;
    uint32_t next; /* as in StarpuJob.team */
} JobTeamMember;

typedef struct {
    Trace *trace;
    GArray *addresses, *descriptions, *events, *moves, *workers, *jobs, *uses, *team_members;
    GArray *dependencies; /* JobDependency */
    GArray *sites;        /* Site: nodes that exist whether or not anything happens there */
    GArray *waits;        /* Wait, whose workers index `workers` */
    gboolean ranked;      /* the files number their ranks */
    gboolean cut;         /* the events stop before data.rec and tasks.rec do */
    GHashTable *address_ids, *worker_ids;
} StarpuLog;

#define STARPU_LOG_ADDRESS(log, i) (&g_array_index((log)->addresses, StarpuAddress, i))
#define STARPU_LOG_DESCRIPTION(log, i) (&g_array_index((log)->descriptions, HandleDescription, i))
#define STARPU_LOG_EVENT(log, i) (&g_array_index((log)->events, StarpuEvent, i))
#define STARPU_LOG_MOVE(log, i) (&g_array_index((log)->moves, StarpuMove, i))
#define STARPU_LOG_WORKER(log, i) (&g_array_index((log)->workers, KnownWorker, i))
#define STARPU_LOG_JOB(log, i) (&g_array_index((log)->jobs, StarpuJob, i))
#define STARPU_LOG_USE(log, i) (&g_array_index((log)->uses, JobOperand, i))

StarpuLog *starpu_log_new(Trace *trace);
void starpu_log_free(StarpuLog *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StarpuLog, starpu_log_free)

/* A rank or node past its limit fails the trace, and becomes 0. */
Site starpu_log_site(StarpuLog *log, uint64_t rank, uint64_t node);

/* Both return an index, and create what is new. Address 0 has the index NONE. */
uint32_t starpu_log_address(StarpuLog *log, uint32_t rank, uint64_t pointer, gboolean mentioned);
uint32_t starpu_log_worker(StarpuLog *log, Site site, uint64_t number);

/* NONE if there is none. */
uint32_t starpu_log_find_worker(const StarpuLog *log, uint32_t rank, uint64_t number);

void starpu_log_add_job(StarpuLog *log, StarpuJob job);
void starpu_log_add_dependency(StarpuLog *log, JobDependency dependency);
void starpu_log_add_event(StarpuLog *log, Time time, StarpuEventKind kind, Site site,
                          uint32_t index);

/* The handles that had one address must be added in order. */
void starpu_log_add_description(StarpuLog *log, HandleDescription description);

/* For files that record no registrations: adds those that data.rec and the tasks imply. */
void starpu_log_infer_registrations(StarpuLog *log);

/* Fills in the trace, and empties `events`. Returns whether the recording was ever on. */
gboolean starpu_log_emit(StarpuLog *log);
