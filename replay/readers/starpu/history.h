/* What starpu_fxt_tool's files say of a run. They say it in pieces and out of order, so it is
 * gathered here, and then told to starpu.h rank by rank and in time order. */
#pragma once

#include "replay/readers/starpu/starpu.h"

/* An address on one rank, where handles live one after another. */
typedef struct {
    uint32_t rank;
    uint32_t life, last_life; /* the ends of its list in `lives`, or NONE */
    gboolean mentioned;       /* by an event or a task, and not by data.rec alone */
    gboolean superseded;      /* its present handle is: see Deed */
} Slot;

/* One handle, as data.rec describes it. */
typedef struct {
    Handle handle;
    int64_t home;
    uint32_t slot, parent_slot;
    uint32_t next; /* in the same slot */
    gboolean parent_known, told;
} Life;

typedef enum {
    DEED_REGISTER, /* `index` is a slot */
    DEED_UNREGISTER,
    DEED_INVALID,
    DEED_OWNER,
    DEED_SHARED,
    DEED_EVICTION_STARTS,
    DEED_EVICTION_ENDS,
    DEED_MOVE_STARTS, /* `index` is a move */
    DEED_MOVE_ARRIVES,
    DEED_START_PROFILING,
    DEED_STOP_PROFILING,
} DeedKind;

typedef struct {
    uint16_t rank;
    uint8_t node;
    uint8_t before_workers; /* in `History.sites`: it was created before its rank's workers */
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
} Deed;

/* A copy between two nodes, or a message between two ranks. */
typedef struct {
    Time start, end;
    uint64_t bytes;
    int64_t tag;      /* a message's, or -1 */
    const char *name; /* of the handle, with `x` and `y`, as far as the link says */
    int32_t x, y;
    uint32_t slot; /* or NONE */
    Site from, to;
    uint8_t known; /* it has both ends, so it counts */
    uint8_t prefetch, is_message, described;
} Move;

typedef struct {
    Site site;
    uint64_t number;
    int kind; /* WorkerKind, or -1 */
    int device;
    uint32_t index; /* in the trace, once told */
} KnownWorker;

typedef struct {
    uint64_t bytes;
    uint32_t slot;
    uint32_t mode; /* as for starpu_operand() */
} Use;

typedef struct {
    Time submitted, start, end;
    const char *name;
    uint32_t worker;
    uint32_t first_use, n_uses;
    gboolean listed; /* in tasks.rec */
} Job;

typedef struct {
    Trace *trace;
    GArray *slots, *lives, *deeds, *moves, *workers, *jobs, *uses;
    GArray *sites;   /* Site: nodes that exist whether or not anything happens there */
    GArray *waits;   /* Wait, whose workers index `workers` */
    gboolean ranked; /* the files number their ranks */
    gboolean cut;    /* the events stop before data.rec and tasks.rec do */
    GHashTable *slot_ids, *worker_ids;
} History;

#define HISTORY_SLOT(history, i) (&g_array_index((history)->slots, Slot, i))
#define HISTORY_LIFE(history, i) (&g_array_index((history)->lives, Life, i))
#define HISTORY_DEED(history, i) (&g_array_index((history)->deeds, Deed, i))
#define HISTORY_MOVE(history, i) (&g_array_index((history)->moves, Move, i))
#define HISTORY_WORKER(history, i) (&g_array_index((history)->workers, KnownWorker, i))
#define HISTORY_JOB(history, i) (&g_array_index((history)->jobs, Job, i))
#define HISTORY_USE(history, i) (&g_array_index((history)->uses, Use, i))

History *history_new(Trace *trace);
void history_free(History *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)

/* A rank or node past its limit fails the trace, and becomes 0. */
Site history_site(History *history, uint64_t rank, uint64_t node);

/* Both return an index, and create what is new. The slot of address 0 is NONE. */
uint32_t history_slot(History *history, uint32_t rank, uint64_t address, gboolean mentioned);
uint32_t history_worker(History *history, Site site, uint64_t number);

/* NONE if there is none. */
uint32_t history_find_worker(const History *history, uint32_t rank, uint64_t number);

void history_add_job(History *history, Job job);
void history_add_deed(History *history, Time time, DeedKind kind, Site site, uint32_t index);

/* The lives of a slot must be added in order. */
void history_add_life(History *history, Life life);

/* For files that record no registrations: adds those that the lives and the tasks imply. */
void history_infer_registrations(History *history);

/* Fills in the trace, and empties `deeds`. Returns whether the recording was ever on. */
gboolean history_tell(History *history);
