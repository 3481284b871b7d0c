/* The forward walk over a StarPU process's events. starpu_replay.c follows where each handle is
 * valid. The functions below, in starpu_residency.c, say what that means for the tiles: a tile is
 * resident wherever a handle that stands for it holds its data. A root and all its parts are a
 * family, whose tiles begin and end together. */
#pragma once

#include "replay/readers/starpu/starpu_private.h"

typedef struct {
    NodeSet valid;    /* as StarPU has it */
    NodeSet shown;    /* where it makes its tiles resident: it lags where the data is yet to come */
    NodeSet evicting; /* where an attempt to evict it is under way */
    NodeSet awaited;  /* where a transfer has started to, and it is yet to become valid */
    NodeSet sent_late;    /* where it is invalid, but shown until a transfer has left from there */
    uint32_t migration;   /* 1 + the revision that waits for the message to come, or 0 */
    Time lost;            /* when it last became invalid somewhere */
    uint32_t parts_alive; /* of a partition that is not planned */
    NodeSet gathered;     /* where all of those parts that have ended were valid */
    uint32_t early_messages; /* that have come for it into buffers, and are yet to be copied */
    uint8_t receiving;       /* 1 + the node on which it awaits a message, or 0 */
    uint8_t is_private_sum;
    uint8_t announced; /* its tiles have been registered, and its first copies shown */
    uint8_t ended;     /* of a root: its tiles have been unregistered */
    uint8_t switching; /* of a root: some of its handles are in `StarpuReplay.switching` */
} HandleState;

/* The changes that a handle's invalidation made, during an attempt to evict it. */
typedef struct {
    uint32_t handle, node;
    uint32_t first_change, end_change;
} Loss;

typedef struct {
    Starpu *starpu;
    Trace *trace;
    HandleState *states;
    GHashTable *holders; /* by tile and node: how many of a family's handles show it there */
    GArray *losses;      /* Loss */

    /* Arrays of handles. */
    GArray *unannounced; /* born in this pause */
    GArray *silent;      /* roots that are not mentioned again */
    GArray *switching;   /* made valid for a switch between planned partitions, still under way */

    const Evidence *evidence; /* the next to come is just before this */
    guint n_evidence;
    uint32_t last_resumption; /* an event, or 0 */
    gboolean paused;
    Time time;
    Time resumed; /* the latest resumption so far, or NEVER */
} StarpuReplay;

/* Adds the change, at `time`, for each tile that the handle stands for. */
void replay_change_tiles(const StarpuReplay *replay, uint32_t handle, ChangeKind kind,
                         uint32_t node);

/* Makes the handle one of those that hold its tiles on the node, or no longer one. */
void replay_show_on(StarpuReplay *replay, uint32_t handle, unsigned node, ChangeKind kind);

void replay_show_on_each(StarpuReplay *replay, uint32_t handle, NodeSet nodes, ChangeKind kind);

/* For copies that were not loaded in the recording: homes, and what a pause left. */
void replay_show_found(StarpuReplay *replay, uint32_t handle);

/* `event` is the index of the DataEvent. */
void replay_resume(StarpuReplay *replay, uint32_t event);

/* After the last pause, nothing says whether a tile lives on. */
void replay_pause(StarpuReplay *replay, uint32_t event);

void replay_begin_handle(StarpuReplay *replay, uint32_t event, uint32_t index);

/* Planned parts may outlive their whole, and then the tiles end with the last of them. */
void replay_end_handle(StarpuReplay *replay, uint32_t index);

/* Whether another handle of its family has the handle's data, on any node. */
gboolean replay_is_held_by_family(const StarpuReplay *replay, uint32_t handle);
