/* The state of a run at one time. Moving forward costs the events passed; moving back replays
 * from the start. */
#pragma once

#include "replay/model/selection.h"

/* Before anything: the time of what has not happened. */
#define LONG_AGO (INT64_MIN / 2)

/* The last load or eviction of a copy. */
typedef enum {
    MARK_NONE,
    MARK_LOAD,
    MARK_RELOAD,
    MARK_EVICTION,
} Mark;

typedef struct {
    Time marked;        /* when that load ended, or that eviction happened */
    Time used, written; /* when a task, or the program, last did so on the node */
    Time gained;
    Time resident_for; /* over its earlier stays */
    uint32_t loads, reloads, evictions;
    /* How many transfers and tasks do so now. A task that reads and writes counts as writing alone.
     */
    uint16_t loading, reading, writing;
    uint8_t resident;
    uint8_t mark;     /* Mark */
    uint8_t prefetch; /* that load was one */
    uint8_t unused_prefetch;
} CopyState;

typedef struct {
    uint64_t bytes;
    uint32_t owner;  /* the owning rank, or NONE */
    uint32_t copies; /* that are resident, over all ranks */
    gboolean registered;
} TileState;

typedef struct {
    uint64_t tiles, bytes; /* resident */
    uint64_t peak_tiles, peak_bytes;
    uint64_t loads, loaded_bytes, sent_bytes, prefetches, reloads, avoidable_reloads;
    uint64_t evictions, requested_evictions, invalidations;
    uint64_t wasted_prefetches; /* evicted before any task on the node used them */
    uint64_t tasks;             /* started */
} NodeState;

/* Adds what a picture shows of a node: its levels and peaks, and its loads and evictions. */
void node_state_add(NodeState *sum, const NodeState *node);

typedef struct {
    uint64_t transfers, bytes;
    uint32_t flying;
    Time arrived; /* the last one */
} LinkState;

/* The arrays are indexed like the run's. */
typedef struct {
    const Run *run;
    const uint8_t *selected_tiles; /* that `moved_bytes`, `nodes` and `links` count; or NULL */
    Time time;
    uint32_t next_event;
    uint32_t tasks_done;
    uint64_t moved_bytes;
    CopyState *copies;
    TileState *tiles;
    NodeState *nodes;
    LinkState *links;
} Cursor;

/* Starts before the first event. */
Cursor *cursor_new(const Run *run);
/* The same, for counts of some tiles alone. `selected_tiles` must outlive the cursor. */
Cursor *cursor_new_selecting(const Run *run, const uint8_t *selected_tiles);
Cursor *cursor_copy(const Cursor *cursor);
void cursor_free(Cursor *cursor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cursor, cursor_free)

/* Applies the next event and returns it, or NULL at the end. */
const Event *cursor_step(Cursor *cursor);

/* To the state that includes every event at or before `time`. */
void cursor_seek(Cursor *cursor, Time time);

/* To the state just after that event, though later ones may have the same time. */
void cursor_seek_event(Cursor *cursor, uint32_t event);

/* Sets every count to 0, and the peaks to what is resident now. Moving back undoes that. */
void cursor_restart_counts(Cursor *cursor);

/* How long the copy has been resident, in all. */
Time cursor_resident_for(const Cursor *cursor, uint32_t copy);
