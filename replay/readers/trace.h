/* What every reader makes of its input. Records may be added in any order: the replay sorts them
 * by time, and those at one time keep the order in which they were added. */
#pragma once

#include "base/error.h"
#include "base/limits.h"
#include "base/map.h"
#include "base/text.h"

/* The end of a task or transfer that the trace does not show. */
#define NEVER INT64_MAX

#define MAX_DIMENSIONS 5

/* What the trace can tell. What it cannot is unknown, which is not the same as none. */
typedef enum {
    KNOWS_TASKS = 1 << 0,
    KNOWS_OPERANDS = 1 << 1,
    KNOWS_TRANSFERS = 1 << 2,
    KNOWS_RESIDENCY = 1 << 3,
    KNOWS_WAITS = 1 << 4,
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
    const char *name; /* NULL: the replay names it after its kind and rank */
    int device;       /* the number in "GPU 1", or -1 */
    int column, row;  /* of its rank on the process grid, or -1 */
    gboolean missing; /* other ranks mention it, but its own file was not read */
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
    GRID_ORDER, /* no structure: a block in registration order */
    GRID_FLAG,
} GridOrigin;

/* One registration on one rank. The replay decides which handles are tiles, and of which matrix. */
typedef struct {
    const char *name; /* or NULL */
    uint64_t bytes;
    int64_t tag; /* identifies the tile across ranks, or -1 */
    int32_t coordinates[MAX_DIMENSIONS];
    uint32_t shape[3]; /* in elements, contiguous dimension first; 0 where unknown */
    uint32_t rank;
    uint32_t home;   /* the node that holds it at registration, or NONE */
    uint32_t parent; /* the handle that was partitioned into it, or NONE */
    uint32_t owner;  /* its owning rank, or NONE */
    uint8_t dimensions;
    uint8_t origin;         /* GridOrigin of the coordinates */
    uint8_t name_is_matrix; /* so the name holds no coordinates, whatever it looks like */
    uint8_t parent_known;   /* the trace records partitioning, so none need be inferred */
} Handle;

typedef enum {
    CHANGE_NOTHING, /* withdrawn by the reader */
    CHANGE_REGISTER,
    CHANGE_UNREGISTER,
    CHANGE_GAIN,
    CHANGE_EVICT,
    CHANGE_INVALIDATE,
    /* For a handle that stands for its tile on every rank: one rank's registration, and the loss of
     * one copy to an unregistration. */
    CHANGE_HOME,
    CHANGE_RELEASE,
} ChangeKind;

/* Changes that change nothing, such as gaining a resident tile, are harmless. A handle with no
 * CHANGE_REGISTER exists from time 0. */
typedef struct {
    Time time;
    uint32_t order;
    uint32_t tile;
    uint32_t node; /* NONE for registration and unregistration */
    ChangeKind kind;
} Change;

/* In a Trace, `tile` indexes the handles; in a Run, the tiles. Fields marked "replay" are filled
 * in there. */
typedef struct {
    Time start, end;
    uint64_t bytes;
    uint32_t tile; /* NONE if the trace does not say */
    uint32_t from; /* NONE if the trace does not say: a load on no link */
    uint32_t to;
    uint32_t order;
    uint32_t copy, link; /* replay; NONE where `tile` or `from` is */
    uint8_t prefetch;
    uint8_t reload, avoidable; /* replay */
} Transfer;

typedef enum {
    ACCESS_READ = 1 << 0,
    ACCESS_WRITE = 1 << 1,
    ACCESS_SCRATCH = 1 << 2,
    ACCESS_REDUCE = 1 << 3,
} Access;

typedef struct {
    uint32_t task;
    uint32_t tile;
    uint32_t access;
    uint32_t copy; /* replay */
} Operand;

typedef struct {
    Time start, end;
    const char *name;
    uint32_t worker;
    uint32_t first_operand, n_operands; /* replay */
} Task;

typedef enum {
    WAIT_DATA,
    WAIT_SENDER, /* in a receive whose message has not left yet */
    WAIT_COLLECTIVE,
} WaitKind;

typedef struct {
    Time start, end;
    uint32_t worker;
    WaitKind kind;
} Wait;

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

typedef struct {
    const char *format; /* for people: "FxT" */
    unsigned knows;     /* Knowledge */
    gboolean sizeless;  /* it gives no sizes: every count of bytes is 0, and means unknown */
    Time end;           /* of the recording, where that is later than the last record */
    GArray *nodes, *workers, *handles, *changes, *transfers, *tasks, *operands, *waits;
    GArray *states, *findings;
    GPtrArray *warnings; /* for standard error: a cause and its cure */
    GPtrArray *notes;    /* for `stats`: what was inferred or corrected */

    /* The first failure, such as a limit passed. From then on the trace is of no use, so a
     * reader's loop may stop; the indices that it was given stay valid. */
    GError *error;

    GHashTable *node_ids;
    GArray *faults;
    uint32_t order;
} Trace;

#define TRACE_NODE(trace, i) (&g_array_index((trace)->nodes, Node, i))
#define TRACE_WORKER(trace, i) (&g_array_index((trace)->workers, Worker, i))
#define TRACE_HANDLE(trace, i) (&g_array_index((trace)->handles, Handle, i))
#define TRACE_CHANGE(trace, i) (&g_array_index((trace)->changes, Change, i))
#define TRACE_TRANSFER(trace, i) (&g_array_index((trace)->transfers, Transfer, i))
#define TRACE_TASK(trace, i) (&g_array_index((trace)->tasks, Task, i))
#define TRACE_OPERAND(trace, i) (&g_array_index((trace)->operands, Operand, i))
#define TRACE_WAIT(trace, i) (&g_array_index((trace)->waits, Wait, i))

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
void trace_add_operand(Trace *trace, uint32_t task, uint32_t handle, unsigned access);
void trace_add_wait(Trace *trace, Time start, Time end, uint32_t worker, WaitKind kind);

void trace_set_coordinates(Trace *trace, uint32_t handle, const int64_t *values, unsigned count);

/* A warning or note that the trace already has is not repeated. */
void trace_warn(Trace *trace, const char *format, ...) G_GNUC_PRINTF(2, 3);
void trace_note(Trace *trace, const char *format, ...) G_GNUC_PRINTF(2, 3);
void trace_fail(Trace *trace, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Counts a fault that reading survives. Each `what`, a string literal, becomes one warning with
 * its first line and a count when trace_report_faults() is called. */
void trace_fault(Trace *trace, const char *file, uint64_t line, const char *what);
void trace_report_faults(Trace *trace);

/* Replaces every time in the trace. `clock` is never given NEVER. */
void trace_retime(Trace *trace, Time (*clock)(Time time, const void *data), const void *data);

/* Appends `part`, a process read alone, as `rank`. Its handle i becomes the result plus i. */
uint32_t trace_append_rank(Trace *trace, const Trace *part, uint32_t rank);
