/* A run: its nodes, matrices and tasks, and its events in time order. It never changes once made,
 * so what is worked out from it is kept with it. */
#pragma once

#include "replay/model/trace.h"

#include <math.h>

/* A number that the trace cannot tell. */
#define UNKNOWN (-1)

typedef struct {
    const char *name; /* unique in the run */
    uint32_t columns, rows;
    uint32_t first_tile, n_tiles;
    GridOrigin origin;
    gboolean transposed; /* a tile's `x` is known to be its row */
    Time born, died;     /* its first registration and last unregistration, or NEVER */
} Matrix;

/* Whether the grid is a guess, as against what the program or the user said. */
static inline gboolean matrix_grid_is_inferred(const Matrix *matrix)
{
    return matrix->origin != GRID_COORDINATES && matrix->origin != GRID_FLAG;
}

typedef struct {
    uint64_t bytes;      /* at first; a Cursor has its size and its owner at any moment */
    uint64_t most_bytes; /* the largest that it ever is */
    uint32_t matrix;
    int32_t x, y;   /* as the program gave them */
    uint32_t owner; /* the first owning rank, or NONE */
    /* Its cell in the drawn grid: the coordinates moved to start at 0, with wide gaps closed. */
    uint32_t column, row;
} Tile;

/* Whether an axis of a grid keeps empty places for the coordinates that no tile has: it does while
 * they are few. `span` counts all places from the least coordinate to the greatest. */
static inline gboolean grid_keeps_gaps(int64_t span, uint32_t n_coordinates)
{
    return span <= 2 * (int64_t)n_coordinates;
}

/* A tile on a node. Only the pairs that the run mentions exist. */
typedef struct {
    uint32_t tile, node;
    gboolean mapped; /* the node reaches another's copy in place, so it never needs to load it */
} Copy;

typedef struct {
    uint32_t from, to;
} Link;

/* A tile that a transfer carries. One of a partitioned whole carries several. */
typedef struct {
    uint32_t tile;
    uint32_t copy;   /* that it goes to */
    uint32_t source; /* the copy that it is read from, or NONE if the trace shows none */
    uint8_t reload;
} PayloadTile;

/* A tile that a task uses. */
typedef struct {
    uint32_t task, tile;
    uint32_t copy;
    uint16_t node;  /* where the task finds the tile: usually the node that it runs on */
    uint8_t access; /* Access */
} Operand;

/* How often a law fails on a node, and where it first does. */
typedef struct {
    Law law;
    uint32_t node;
    uint64_t count;
    Time time;     /* or NEVER */
    uint32_t tile; /* or NONE */
} Violation;

/* Each event changes something: a gain is of a copy that was absent, and so on. */
typedef enum {
    /* `index` is a tile. Its copies are released before it is unregistered. */
    EVENT_REGISTER,
    EVENT_UNREGISTER,
    /* `index` is a copy. */
    EVENT_HOME, /* resident with no load: registered there, or found there after a pause */
    EVENT_GAIN,
    EVENT_EVICT,
    EVENT_INVALIDATE,
    EVENT_RELEASE, /* gone because it was unregistered, or during a pause */
    EVENT_WRITE,   /* by the program itself */
    /* `index` is a revision. */
    EVENT_RESIZE,
    EVENT_MIGRATE,
    /* `index` is a transfer. */
    EVENT_LOAD_START,
    EVENT_LOAD_END,
    /* `index` is a task. */
    EVENT_TASK_START,
    EVENT_TASK_END,
} EventKind;

static inline gboolean event_gains_copy(EventKind kind)
{
    return kind == EVENT_HOME || kind == EVENT_GAIN;
}

static inline gboolean event_loses_copy(EventKind kind)
{
    return kind == EVENT_EVICT || kind == EVENT_INVALIDATE || kind == EVENT_RELEASE;
}

static inline gboolean event_changes_residency(EventKind kind)
{
    return event_gains_copy(kind) || event_loses_copy(kind);
}

typedef struct {
    Time time;
    uint32_t index;
    uint8_t kind;      /* EventKind */
    uint8_t requested; /* an eviction that the program asked for */
} Event;

typedef struct {
    Time start, end;
} Interval;

static inline Time interval_length(Interval interval)
{
    return interval.end - interval.start;
}

/* The time at `part` of it, from 0 at its start to 1 at its end. */
static inline Time interval_at(Interval interval, double part)
{
    return interval.start + llround(part * (double)interval_length(interval));
}

/* Empty, but never of negative length, if they do not meet. */
static inline Interval interval_intersect(Interval a, Interval b)
{
    Time start = MAX(a.start, b.start);
    return (Interval){start, MAX(start, MIN(a.end, b.end))};
}

typedef struct {
    const char *format;
    /* NULL for a recording. For a simulated run, its rules: "lru policy, room for 54 tiles". */
    const char *simulation;
    Forecast forecast;
    /* Why a simulated run has no forecast, as in "the trace is incomplete"; or NULL. */
    const char *no_forecast;
    const char *settings; /* see settings.h; a simulated run has none */
    unsigned knows;       /* Knowledge */
    gboolean sizeless;    /* every count of bytes is 0, and means unknown */
    uint32_t n_ranks;
    /* A bit for each NodeKind on which a task ran. With no tasks, for each but the disk that the
     * run has. */
    unsigned busy_kinds;

    Time end;                   /* of the recording */
    Time cut;                   /* from when on events are lost, though the run went on; or NEVER */
    Interval window;            /* where the work is: see window.h */
    Interval work;              /* from the first task that touches data to the last */
    uint64_t thrashing_reloads; /* after that, if tiles go on evicting each other; or else 0 */

    Node *nodes; /* by rank and index, all named */
    Worker *workers;
    Matrix *matrices;
    Tile *tiles; /* a matrix's lie together, in registration order */
    Copy *copies;
    Link *links; /* by `from`, then `to` */
    Transfer *transfers;
    PayloadTile *payload;
    Task *tasks;              /* by start, then worker */
    Operand *operands;        /* by task; a tile appears once in a task */
    Wait *waits;              /* by worker, then start; they overlap neither each other nor tasks */
    Wait *evicting;           /* likewise, but they may overlap tasks and waits */
    Allocation *allocations;  /* by worker, then start */
    Wait *making_room;        /* evicting or allocating, in the form of `evicting` */
    TeamMember *team_members; /* by task */
    Revision *revisions;      /* those that change something, in the order of their events */
    /* Those that the trace states, in the order of dependencies_sort(). Syncs are numbered after
     * the tasks. run_task_graph() adds those that follow from operands and messages. */
    Dependency *dependencies;
    Hint *hints; /* by time */
    Event *events;
    StateTotal *states;
    Finding *findings;
    Violation *violations; /* by law, then node */
    uint32_t n_nodes, n_workers, n_matrices, n_tiles, n_copies, n_links, n_transfers, n_tasks;
    uint32_t n_operands, n_waits, n_events, n_states, n_findings, n_payload, n_violations;
    uint32_t n_evicting, n_allocations, n_making_room, n_team_members, n_revisions;
    uint32_t n_dependencies, n_syncs, n_hints;

    Time *task_ends; /* in order, and moved into `work` */

    /* The copies on node n are node_copies[node_copies_from[n]] up to those of node n + 1. */
    uint32_t *node_copies, *node_copies_from;
    uint32_t *tile_copies, *tile_copies_from; /* the same for the copies of each tile */

    GPtrArray *warnings, *public_warnings, *notes; /* as in Trace */
    GArray *analyses;                              /* for run_analysis() */
} Run;

/* An empty one, for replay/build/ to fill. */
Run *run_new(void);
Run *run_ref(const Run *run);
void run_unref(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_unref)

/* Whether it has all of that Knowledge. */
static inline gboolean run_knows(const Run *run, unsigned knowledge)
{
    return (run->knows & knowledge) == knowledge;
}

/* What `work_out` gives for the run. It is called only the first time, and the run owns the result,
 * which may rely on other analyses. Each analysis wraps this, as run_activities() does. For one
 * thread only. */
gconstpointer run_analysis(const Run *run, gpointer (*work_out)(const Run *run),
                           GDestroyNotify free_result);
/* Frees them all, for the sake of memory. None may be in use. */
void run_forget_analyses(const Run *run);

ShortText node_id(const Node *node); /* r0n1 */

/* Whether `word` is the node's id, or its name or kind in any letter case and spacing. */
gboolean node_matches(const Node *node, const char *word);

/* "RAM", "GPU", "Disk" or "Node". */
const char *node_kind_name(NodeKind kind);

/* Whether nodes of that kind do the work, given a run's `busy_kinds` or the union of several runs'.
 * Where GPUs are busy they alone do, and RAM counts as their store. The totals of optimal loads,
 * the timeline's bars and a --memory-limit that names no node are about these nodes. */
gboolean node_kind_does_work(NodeKind kind, unsigned busy_kinds);

/* "coordinates", "partitioning", "names", "MPI tags", "registration order" or "--grid". */
const char *grid_origin_name(GridOrigin origin);

/* NONE if there is none. The second falls back on another letter case. */
uint32_t run_find_matrix_exactly(const Run *run, const char *name);
uint32_t run_find_matrix(const Run *run, const char *name);

/* For an error message: "A, B, C". */
char *run_matrix_names(const Run *run);

/* `text` is "A:3,5", or "3,5" if the run has one matrix. */
gboolean run_find_tile(const Run *run, const char *text, uint32_t *tile, GError **error);
char *run_tile_name(const Run *run, uint32_t tile);
/* The name of the copy's tile, interned; NULL for NONE. */
const char *run_copy_name(const Run *run, uint32_t copy);

/* The sum over its tasks, which is 0 if the program gave none. It may exceed any integer type. */
double run_flops(const Run *run);

/* For each of the run's `count` tasks or transfers, the index of its event of that kind. The caller
 * frees the array. */
uint32_t *run_find_events(const Run *run, EventKind kind, uint32_t count);

/* How many events happen at or before `time`. */
uint32_t run_count_events(const Run *run, Time time);

/* By tile: when the last task that uses it ends. The caller frees the array. */
Time *run_find_last_uses(const Run *run);

/* The transfer that the event starts, or NULL for an event of another kind. */
static inline const Transfer *event_started_load(const Run *run, const Event *event)
{
    return event->kind == EVENT_LOAD_START ? &run->transfers[event->index] : NULL;
}

/* For a map of links. */
static inline uint64_t link_key(uint32_t from, uint32_t to)
{
    return (uint64_t)from << 32 | to;
}

static inline uint32_t task_node(const Run *run, const Task *task)
{
    return run->workers[task->worker].node;
}

static inline uint32_t task_rank(const Run *run, const Task *task)
{
    return run->nodes[task_node(run, task)].rank;
}

/* A transfer from one rank to another. */
static inline gboolean transfer_is_message(const Run *run, const Transfer *transfer)
{
    return transfer->from != NONE &&
           run->nodes[transfer->from].rank != run->nodes[transfer->to].rank;
}

/* For a sentence: a GPU's only worker goes by the name of that GPU, and any other by its own,
 * with its rank if there are several. */
const char *run_worker_name(const Run *run, uint32_t index);

/* Those of all workers. The caller frees the array. */
const char **run_worker_names(const Run *run);

/* "gemm(A:0,1 A:0,2 A:1,2) on GPU 0"; for NONE, "no further task". The caller frees it. */
char *run_describe_task(const Run *run, uint32_t task);
