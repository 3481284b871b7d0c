/* What starpu.c records of a process, and the steps that then make sense of it. */
#pragma once

#include "replay/readers/starpu/starpu.h"

/* A write's `invalid` and `owner` are emitted back to back, under one lock. */
#define SAME_WRITE (MILLISECOND / 5)

/* A bit for each of the process's nodes, by StarPU's numbers. */
typedef uint64_t NodeSet;

#define NODE_BIT(node) (UINT64_C(1) << (node))

typedef enum {
    DATA_PAUSE,
    DATA_RESUME,
    DATA_BIRTH, /* the first that is heard of the handle, usually its registration */
    DATA_END,
    DATA_EVICTION_STARTS,
    DATA_EVICTION_ENDS,
    DATA_TASK_ENDS, /* at the instant of an eviction; `index` is in the trace's tasks */
    DATA_MIGRATION, /* away from this rank; `index` is in the trace's revisions */
    /* From here on, the handle is "active": its data is used, moved or lost. */
    DATA_INVALID,
    DATA_OWNER,
    DATA_SHARED,
    DATA_TRANSFER, /* `index` is in the trace's transfers */
    DATA_USE,      /* `index` is in the trace's operands */
    DATA_SEND,     /* `index` is in the messages */
    DATA_RECEIVE,
} DataEventKind;

typedef enum {
    FLAG_UNRECORDED = 1 << 0, /* an end that shows only in the reuse of the address */
    FLAG_COMMUTES = 1 << 1,   /* a use */

    /* From starpu_look_ahead(). The first is for `invalid`, and the others are for `owner`. */
    FLAG_KEPT = 1 << 2,                /* the writer's own copy, which is valid again at once */
    FLAG_RECEIVING = 1 << 3,           /* the data comes with the next message */
    FLAG_FOR_TASK = 1 << 4,            /* it is made ready for the next task, which writes it */
    FLAG_READ_NEXT = 1 << 5,           /* the next task or message reads this content */
    FLAG_PARTIAL_SUM_TO_SEND = 1 << 6, /* the next task adds to it, and it is then sent away */
    FLAG_SENT_LATE = 1 << 7, /* for `invalid`: a transfer has yet to leave from this copy */

    FLAG_REQUESTED = 1 << 8, /* the end of an eviction that the program asked for */
} DataEventFlag;

typedef struct {
    Time time;
    uint32_t index; /* in `handles`, unless the kind says otherwise */
    uint8_t node;   /* StarPU's number */
    uint8_t kind;   /* DataEventKind */
    uint16_t flags; /* DataEventFlag */
} DataEvent;

/* What StarPU knows of a handle beyond the trace's Handle. Handles are counted from the process's
 * first, and moments in events. */
typedef struct {
    uint64_t bytes;        /* as last seen in a task or a transfer, or 0 */
    uint32_t writer;       /* the task that has written it since, in the trace; or NONE */
    uint32_t owner;        /* its latest owning rank, or NONE */
    uint32_t parent, root; /* NONE, and itself, if it is no part */
    uint32_t partition;    /* that it is a part of, or NONE */
    uint32_t born, ended;  /* NONE if it does not end */
    uint32_t first_active; /* or NONE */
    uint32_t last_mention; /* while recording, or NONE; a root's covers all its parts */
    int8_t home;           /* a node's number, -1 for none, or HOME_UNKNOWN */
    uint8_t registered;    /* by its own event, or as its use implies */
    uint8_t parent_known;  /* so none need be inferred */
    uint8_t used;          /* by a task */

    /* A handle with a home loses that copy before it first becomes an owner. One that does not
     * started invalid, which only a planned part does. */
    uint8_t starts_invalid;

    uint8_t is_buffer;     /* the runtime's own, and so no tile */
    uint8_t is_whole;      /* it has parts */
    uint8_t name_doubtful; /* its parts may belong to a matrix of the same shape and another name */
} StarpuHandle;

/* One cut of a whole into parts. */
typedef struct {
    uint32_t whole;
    uint32_t first_member, n_members; /* in `members` */
    uint32_t next;                    /* of the same whole, or NONE */

    /* By starpu_data_partition_plan: the parts start invalid, and take turns with the whole.
     * Otherwise they take over its copies, until the last of them is unregistered. */
    gboolean planned;
} Partition;

/* Where later events show a handle to be, at a moment when the recording does not say. */
typedef struct {
    uint32_t event; /* a resumption, or the birth of a handle whose home is unknown */
    uint32_t handle;
    NodeSet present, absent;
} Evidence;

/* A message that has arrived, for the handle that MPI wrote into or the one that has its tag. */
typedef struct {
    uint32_t message;
    uint32_t tagged;  /* or NONE */
    uint32_t earlier; /* the arrival before it that awaits a handle with this tag, or NONE */
} Arrival;

struct Starpu {
    Trace *trace;
    Messages *messages;
    uint32_t rank;                                                /* in the trace */
    uint32_t world_rank;                                          /* as owners are given */
    uint32_t first_handle, first_task, first_operand, first_wait; /* the process's, in the trace */

    uint32_t nodes[LIMIT_NODES_PER_PROCESS]; /* StarPU's number to the trace's */
    NodeSet nodes_with_workers, nodes_before_workers;
    GHashTable *workers; /* StarPU's number to the trace's */
    GHashTable *streams; /* kind and device to their count of workers */

    GArray *handles;   /* StarpuHandle */
    GArray *events;    /* DataEvent */
    GArray *task_jobs; /* uint64_t: the job of each of the process's tasks */
    JobGraph *jobs;
    GArray *unregistered;  /* uint32_t: the handles that were, since an unpartitioning began */
    GArray *arrivals;      /* Arrival */
    GHashTable *live;      /* address to handle */
    GHashTable *tags;      /* to the latest handle to have it */
    GHashTable *early;     /* tag to the last arrival that came before any handle had it */
    GHashTable *recursive; /* the tasks that are, by their index in the trace */
    uint32_t last_evictions[LIMIT_NODES_PER_PROCESS]; /* by node: the event that ended it, or 0 */
    Time last_eviction_end;                           /* on any node, or NEVER */
    uint32_t phase;                                   /* the count of markers so far */
    gboolean paused, starts_paused;
    gboolean receives_without_handle; /* some message arrived for a handle that is not known */

    /* From starpu_find_tiles(). */
    GArray *partitions;        /* Partition */
    GArray *members;           /* uint32_t: handles */
    uint32_t *first_partition; /* by whole, or NONE */
    uint32_t private_sum;      /* a buffer in the trace that stands in for all of those, or NONE */
};

#define STARPU_HANDLE(starpu, i) (&g_array_index((starpu)->handles, StarpuHandle, i))
#define DATA_EVENT(starpu, i) (&g_array_index((starpu)->events, DataEvent, i))

/* Appends to `events`. `node` is StarPU's number. */
DataEvent *starpu_record(Starpu *starpu, Time time, DataEventKind kind, uint32_t index,
                         uint64_t node);

#define STARPU_PARTITION(starpu, i) (&g_array_index((starpu)->partitions, Partition, i))
#define STARPU_MEMBER(starpu, partition, i)                                                        \
    g_array_index((starpu)->members, uint32_t, (partition)->first_member + (i))

/* The trace's side of a handle. */
#define STARPU_DESCRIPTION(starpu, i) TRACE_HANDLE((starpu)->trace, (starpu)->first_handle + (i))

/* A task whose submission was not recorded is taken to be there from the start. */
static inline Time starpu_submission_time(const Starpu *starpu, uint32_t task)
{
    Time time = TRACE_TASK(starpu->trace, task)->submitted;
    return time == NEVER ? 0 : time;
}

/* The handle that the event is about, or NONE. */
uint32_t starpu_handle_in(const Starpu *starpu, const DataEvent *event);

/* The steps of starpu_finish(), in their order. */

/* Takes out the tasks that run no kernel, and renumbers the others. */
void starpu_drop_bookkeeping_tasks(Starpu *starpu);

/* Ends the tasks and waits that a pause cut short, and says how much was recorded. */
void starpu_apply_pauses(Starpu *starpu, StarpuRemarks *remarks);

/* Works out, from the order in which tasks were submitted, each task's repetition of the program's
 * loop and each handle's batch. */
void starpu_follow_submissions(Starpu *starpu);

/* Gives the nodes that have no workers their kinds. */
void starpu_finish_nodes(Starpu *starpu);

/* Settles which handles are tiles, buffers and wholes. It calls the next two. */
void starpu_find_tiles(Starpu *starpu, StarpuRemarks *remarks);

/* Sets the parents that the trace does not give, and gathers the parts into `partitions`. */
void starpu_find_partitions(Starpu *starpu);

/* Chooses the parts that are drawn, names and places them, and lists the tiles that each other
 * handle of their family stands for. */
void starpu_choose_parts(Starpu *starpu, StarpuRemarks *remarks);

/* Walks the events backwards, and flags them. Returns an array of Evidence, the latest first. */
GArray *starpu_look_ahead(Starpu *starpu);

/* Walks the events forwards, and adds the changes of residency to the trace. */
void starpu_replay(Starpu *starpu, const GArray *evidence);

/* The one dimension in which `part` is smaller than `whole`, or -1. */
int starpu_cut_axis(const Handle *whole, const Handle *part);
