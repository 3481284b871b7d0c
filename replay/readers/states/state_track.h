/* The states that one thread goes through. They are most of a text trace and may come in any
 * order, so they are kept, at a few bytes each. */
#pragma once

#include "replay/model/trace.h"

typedef enum {
    STATE_SET,
    STATE_PUSH,
    STATE_POP,
    STATE_RESET, /* ends every state */
} StateAction;

typedef struct {
    Time time;
    uint64_t job;   /* 1 + the number of the task that the state is, or 0 */
    uint32_t state; /* the caller's index; unused when states only end */
    StateAction action;
} StateChange;

typedef struct StateTrack StateTrack;

StateTrack *state_track_new(void);
void state_track_free(StateTrack *track);

void state_track_add(StateTrack *track, StateChange change);

typedef struct {
    const uint8_t *next, *end;
    StateChange change;
} TrackWalk;

/* Walks in time order; changes at one time keep the order in which they were added. */
TrackWalk state_track_walk(StateTrack *track);
gboolean state_track_step(TrackWalk *walk);

/* What a STATE_SET does to the states that were pushed before it. */
typedef enum {
    SET_ENDS_ALL,     /* as Paje defines it */
    SET_KEEPS_PUSHED, /* as StarPU's script reads trace.rec, where two threads share one stack */
} SetRule;

typedef void (*TakeStay)(uint32_t state, Time start, Time end, void *data);

/* Calls `take` as each stay in a state ends. A pushed state does not interrupt the one below it.
 * States that are still open end at `end`, or are left out if that is NEVER. */
void state_track_stays(StateTrack *track, SetRule rule, Time end, TakeStay take, void *data);
