/* What every reader makes of its input. Records may be added in any order: the replay sorts them
 * by time, and those at one time keep the order in which they were added. */
#pragma once

#include "base/error.h"
#include "base/limits.h"
#include "base/map.h"
#include "base/text.h"
#include "replay/model/forecast.h"

/* The end of a task or transfer that the trace does not show. */
#define NEVER INT64_MAX

#define MAX_DIMENSIONS 5

/* What the trace can tell. What it cannot is unknown, which is not the same as none. */
typedef enum {
    KNOWS_TASKS = 1 << 0,       /* when each task ran, and on which worker */
    KNOWS_OPERANDS = 1 << 1,    /* which tiles each task read and wrote */
    KNOWS_TRANSFERS = 1 << 2,   /* loads and messages */
    KNOWS_RESIDENCY = 1 << 3,   /* which node holds which tile, and so evictions */
    KNOWS_WAITS = 1 << 4,       /* when workers waited */
    KNOWS_MAKING_ROOM = 1 << 5, /* when each worker's thread was evicting */
    /* Its tasks' times are those that its loads and evictions led to. No reader sets this: it holds
     * for every recording, and for a simulation that has a forecast. */
    KNOWS_TIMES = 1 << 7,
} Knowledge;

typedef enum {
    NODE_RAM,
    NODE_GPU,
    NODE_DISK,
    NODE_OTHER,
} NodeKind;

typedef struct {
    uint32_t rank, index;
    NodeKind kind;
    const char *name;       /* NULL: the replay names it after its kind and rank */
    const char *rank_label; /* replay: its rank's number, or a short name if ranks have names */
    int device;             /* the number in "GPU 1", or -1 */
    int column, row;        /* of its rank on the process grid, or -1 */
    gboolean missing;       /* other ranks mention it, but its own file was not read */
} Node;

typedef struct {
    uint32_t node;
    const char *name;
} Worker;

/* Where a matrix's grid came from. */
typedef enum {
    GRID_COORDINATES,
    GRID_PARTITION,
    GRID_NAMES,
    GRID_TAGS,
    GRID_ORDER, /* no structure: a block in registration order */
    GRID_FLAG,
} GridOrigin;

/* How a handle came by its first data. Of a tile's handles on several ranks, the one that is
 * highest in this order is likely the owner's. */
typedef enum {
    STARTS_EMPTY, /* it is received or computed later, if at all */
    STARTS_FOUND, /* it has no home, but held data when the recording resumed */
    STARTS_AT_HOME,
} HandleStart;

/* One registration on one rank. The replay decides which handles, on different ranks, are the
 * same tile, and of which matrix. */
typedef struct {
    const char *name; /* or NULL */
    uint64_t bytes;   /* at first: see Revision */
    int64_t tag;      /* identifies the tile across ranks, or -1 */
    int32_t coordinates[MAX_DIMENSIONS];
    uint32_t shape[MAX_DIMENSIONS]; /* in elements, contiguous dimension first; 0 where unknown */
    uint32_t rank;
    uint32_t root;  /* the handle that it was cut from, over all levels, or NONE */
    uint32_t owner; /* its first owning rank, or NONE */
    uint32_t batch; /* how many tasks its rank had submitted before its registration */
    uint32_t phase; /* how often the recording had paused or resumed before its registration */

    /* A handle that is no tile stands for the tiles that these entries of `Trace.parts` list: a
     * partitioned whole for its parts, and one of the runtime's buffers for none. Tasks and
     * transfers may name it; changes may not. */
    uint32_t first_part, n_parts;
    uint8_t no_tile;

    uint8_t dimensions;
    uint8_t origin;         /* GridOrigin of the coordinates */
    uint8_t transposed;     /* its first coordinate is known to be its row */
    uint8_t name_is_matrix; /* so the name holds no coordinates, whatever it looks like */
    uint8_t start;          /* HandleStart */
    uint8_t tag_unrecorded; /* it was registered in a pause, so it may have a tag that we lack */
    char layout;            /* the letter of StarPU's description, such as 'M', or 0 */
} Handle;

/* The handles at the two ends of a message. */
typedef struct {
    uint32_t sent, received;
} HandlePair;

typedef enum {
    CHANGE_REGISTER,
    CHANGE_UNREGISTER,
    CHANGE_GAIN,
    CHANGE_EVICT,
    CHANGE_INVALIDATE,
    CHANGE_HOME,    /* a gain that took no load: registered there, or found there after a pause */
    CHANGE_RELEASE, /* a loss to an unregistration, or during a pause */
    CHANGE_WRITE,   /* by the program itself, outside any task */
    CHANGE_EVICT_ON_REQUEST, /* of the program, and not to make room */
    CHANGE_MAP,              /* a gain of a mapped copy: see Copy */
} ChangeKind;

/* Changes that change nothing, such as gaining a resident tile, are harmless. A handle with no
 * CHANGE_REGISTER exists from time 0. */
typedef struct {
    Time time;
    uint32_t order;
    uint32_t handle;
    uint32_t node; /* NONE for registration and unregistration */
    ChangeKind kind;
} Change;

typedef enum {
    REVISION_SIZE,
    REVISION_OWNER,
} RevisionKind;

/* A tile gets another size, or migrates to another owning rank. */
typedef struct {
    Time time;
    uint64_t value; /* the bytes, or the rank */
    uint32_t order;
    uint32_t handle;
    uint32_t tile; /* filled in when the trace becomes a run */
    RevisionKind kind;
} Revision;

/* The program says that a rank will not use a tile soon, as with starpu_data_wont_use(). It changes
 * nothing by itself, so it is no event of a run. */
typedef struct {
    Time time;
    uint32_t handle; /* in a run, the tile */
    uint32_t rank;
} Hint;

/* Fields marked "replay" are filled in when the trace becomes a run. */
typedef struct {
    Time start, end;
    uint64_t bytes;
    uint32_t handle; /* NONE if the trace does not say; a run has its payload instead */
    uint32_t from;   /* NONE if the trace does not say: a load on no link */
    uint32_t to;
    uint32_t order;
    uint32_t link;                     /* replay; NONE where `from` is */
    uint32_t first_payload, n_payload; /* replay: the tiles that it carries, in `Run.payload` */
    uint8_t prefetch;
    uint8_t reload, avoidable; /* replay: it is, for one of those tiles at least */
} Transfer;

typedef enum {
    ACCESS_READ = 1 << 0,
    ACCESS_WRITE = 1 << 1,
    ACCESS_SCRATCH = 1 << 2,
    ACCESS_REDUCE = 1 << 3,
} Access;

/* Whether a task with this Access changes the tile, so that other copies go out of date. Scratch
 * and reduction operands do not: they live in buffers of the worker's own. */
static inline gboolean access_writes(unsigned access)
{
    return (access & ACCESS_WRITE) != 0;
}

/* Whether such a task needs the tile's own copy, and so takes room for it on the node. */
static inline gboolean access_needs_copy(unsigned access)
{
    return (access & ACCESS_READ) || access_writes(access);
}

/* A handle that a task uses. A run has an Operand for each of its tiles instead. */
typedef struct {
    uint32_t task, handle;
    uint16_t node; /* where the task finds the data, or TASK_NODE */
    uint8_t access;
} TraceOperand;

/* The node of the operand's task, as opposed to one that the task reaches without a transfer. */
#define TASK_NODE UINT16_MAX

/* A task's place in the program's loops. */
typedef struct {
    uint32_t number;     /* of the outermost loop, or NONE */
    uint32_t inner;      /* of the loop within that, or NONE */
    uint32_t repetition; /* how often the outermost loop had started again */
} Iteration;

#define NO_ITERATION ((Iteration){NONE, NONE, 0})

typedef struct {
    Time start, end;
    /* When the program submitted it, and when the runtime found that it could run. Each is NEVER if
     * the trace does not say. */
    Time submitted, ready;
    const char *name;
    uint64_t flops; /* 0 if the program gave none */
    Iteration iteration;
    uint32_t worker;
    uint32_t order; /* among the trace's tasks, changes and transfers */
    /* The same for its end, where that is known to follow a change of the same instant. With NONE,
     * it ends before them all. */
    uint32_t end_order;
    uint32_t first_operand, n_operands; /* replay */
    uint8_t unlisted_data; /* it uses data that is no tile, or that the trace does not list */
} Task;

/* `after` could not start before `before` had ended. Each is a task, or a *sync*: a job that runs
 * nowhere, and only passes dependencies on. With one, n tasks wait for m others by n + m
 * dependencies and not n times m. A trace numbers its syncs from FIRST_TRACE_SYNC. */
typedef struct {
    uint32_t before, after;
} Dependency;

#define FIRST_TRACE_SYNC (UINT32_C(1) << 31)

/* A further worker of a parallel task. It computes from `start` to the task's end. */
typedef struct {
    Time start;
    uint32_t task, worker;
} TeamMember;

typedef enum {
    WAIT_DATA,
    WAIT_SENDER, /* in a receive whose message has not left yet */
    WAIT_COLLECTIVE,
    WAIT_MAKING_ROOM, /* its thread is evicting, which may go on during a task or another wait */
} WaitKind;

typedef struct {
    Time start, end;
    uint32_t worker;
    WaitKind kind;
} Wait;

/* A worker's thread allocates or frees a buffer on `node`, which need not be the worker's own. */
typedef struct {
    Time start, end;
    uint32_t worker, node;
} Allocation;

/* The total of one worker state or kernel. */
typedef struct {
    const char *name, *category;
    uint64_t count;
    Time duration;
} StateTotal;

/* A bad moment that another tool found, on that tool's clock. */
typedef struct {
    const char *tool, *name;
    Time start, end, duration;
    uint32_t rank; /* or NONE */
} Finding;

/* What holds in every right replay. docs/laws.md numbers them from 1. */
typedef enum {
    LAW_SOURCE_HOLDS,
    LAW_READS_RESIDENT,
    LAW_LOAD_BOUNDS,
    LAW_NO_SELF_LINK,
    LAW_BYTES_ONCE,
    LAW_ONE_SIZE,
    N_LAWS,
} Law;

/* How often a law fails on a node, and where it first does. A run has a Violation instead. */
typedef struct {
    Law law;
    uint32_t node;
    uint64_t count;
    Time time;       /* or NEVER */
    uint32_t handle; /* or NONE */
} TraceViolation;

/* How the tasks that start at one instant are ordered, among themselves and with its changes and
 * transfers. Formats that keep tasks in another file cannot tell, so all of StarPU's take the
 * first, and give the same run. */
typedef enum {
    TASKS_LAST_BY_WORKER,
    TASKS_LAST_AS_ADDED,
    TASKS_AS_ADDED,
} TaskOrder;

typedef struct {
    const char *format;                              /* for people: "FxT" */
    const char *simulation, *no_forecast, *settings; /* as in Run */
    Forecast forecast;
    unsigned knows;          /* Knowledge */
    gboolean sizeless;       /* it gives no sizes: every count of bytes is 0, and means unknown */
    gboolean may_omit_homes; /* a tile with no home may start, unsaid, on any node but a GPU */
    TaskOrder task_order;
    Time end; /* of the recording, where that is later than the last record */
    gboolean is_cut;
    Time cut; /* from when on some rank's events are lost, if a reader knows that; or NEVER */
    GArray *nodes, *workers, *handles, *changes, *transfers, *tasks, *operands, *waits;
    GArray *revisions, *team_members, *allocations, *states, *findings, *hints;
    GArray *dependencies;       /* all that there are within each rank, or else none */
    GArray *parts;              /* uint32_t: handles that are tiles */
    GArray *exchanges;          /* HandlePair */
    GArray *violations;         /* those that only a reader can see */
    GPtrArray *warnings;        /* for standard error: a cause and its cure */
    GPtrArray *public_warnings; /* the same with no path, for what is stored or passed on */
    GPtrArray *notes;           /* for `stats`: what was inferred or corrected */

    /* The first failure, such as a limit passed. From then on the trace is of no use, so a
     * reader's loop may stop; the indices that it was given stay valid. */
    GError *error;

    GHashTable *node_ids;
    GArray *faults;
    uint32_t order, n_syncs;
} Trace;

#define TRACE_NODE(trace, i) (&g_array_index((trace)->nodes, Node, i))
#define TRACE_WORKER(trace, i) (&g_array_index((trace)->workers, Worker, i))
#define TRACE_HANDLE(trace, i) (&g_array_index((trace)->handles, Handle, i))
#define TRACE_CHANGE(trace, i) (&g_array_index((trace)->changes, Change, i))
#define TRACE_TRANSFER(trace, i) (&g_array_index((trace)->transfers, Transfer, i))
#define TRACE_TASK(trace, i) (&g_array_index((trace)->tasks, Task, i))
#define TRACE_OPERAND(trace, i) (&g_array_index((trace)->operands, TraceOperand, i))
#define TRACE_WAIT(trace, i) (&g_array_index((trace)->waits, Wait, i))
#define TRACE_REVISION(trace, i) (&g_array_index((trace)->revisions, Revision, i))
#define TRACE_TEAM_MEMBER(trace, i) (&g_array_index((trace)->team_members, TeamMember, i))
#define TRACE_HINT(trace, i) (&g_array_index((trace)->hints, Hint, i))
#define TRACE_ALLOCATION(trace, i) (&g_array_index((trace)->allocations, Allocation, i))

Trace *trace_new(void);
void trace_free(Trace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trace, trace_free)

/* Every name from a file goes through here. The result is clean (see text_clean), at most
 * LIMIT_NAME bytes and interned, so equal names are equal pointers. NULL for empty text. */
const char *trace_name(const char *text, gssize length);

/* Each returns the record's index. A node is created, as RAM, when it is first asked for. */
uint32_t trace_node(Trace *trace, uint64_t rank, uint64_t index);
uint32_t trace_add_worker(Trace *trace, uint32_t node, const char *name);
uint32_t trace_add_handle(Trace *trace, uint32_t rank);
uint32_t trace_add_change(Trace *trace, Time time, ChangeKind kind, uint32_t handle, uint32_t node);
uint32_t trace_add_transfer(Trace *trace, Transfer transfer);
uint32_t trace_add_task(Trace *trace, Time start, Time end, uint32_t worker, const char *name);
uint32_t trace_add_operand(Trace *trace, uint32_t task, uint32_t handle, unsigned access);
uint32_t trace_add_part(Trace *trace, uint32_t handle);
uint32_t trace_add_revision(Trace *trace, Time time, RevisionKind kind, uint32_t handle,
                            uint64_t value);
uint32_t trace_add_sync(Trace *trace);
void trace_add_hint(Trace *trace, Hint hint);
void trace_add_team_member(Trace *trace, TeamMember member);
void trace_add_dependency(Trace *trace, uint32_t before, uint32_t after);

/* Neither is added if it takes no time. */
void trace_add_wait(Trace *trace, Time start, Time end, uint32_t worker, WaitKind kind);
void trace_add_allocation(Trace *trace, Allocation allocation);

/* Each value is cut to 32 bits, which is what StarPU keeps of it. */
void trace_set_coordinates(Trace *trace, uint32_t handle, const int64_t *values, unsigned count);

/* The tiles that `*handle` stands for, as handles: itself, or its parts. NONE stands for none. */
const uint32_t *trace_tiles_of(const Trace *trace, const uint32_t *handle, uint32_t *count);

/* Merges it with an earlier violation of that law on that node, if there is one. */
void trace_add_violation(Trace *trace, TraceViolation violation);

/* Records that the trace in the file `label` is cut, and warns of it. The text gives the cause and
 * the cure. */
void trace_cut(Trace *trace, const char *label, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* A warning or note that the trace already has is not repeated. */
void trace_warn(Trace *trace, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* A path may come into a warning only as this `label`. */
void trace_warn_of_file(Trace *trace, const char *label, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void trace_note(Trace *trace, const char *format, ...) G_GNUC_PRINTF(2, 3);
void trace_fail(Trace *trace, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Counts a fault that reading survives. Each `what`, a literal or interned, becomes one warning
 * with its first line and a count when trace_report_faults() is called. */
void trace_fault(Trace *trace, const char *file, uint64_t line, const char *what);
void trace_report_faults(Trace *trace);

/* Replaces every time in the trace. `clock` is never given NEVER. */
void trace_retime(Trace *trace, Time (*clock)(Time time, const void *data), const void *data);

/* Appends `part`, a process read alone, as `rank`. Its handle i becomes the result plus i.
 * The caller still frees `part`, whose lists of events may have been emptied. */
uint32_t trace_append_rank(Trace *trace, Trace *part, uint32_t rank);
