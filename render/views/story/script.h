/* The pacing of the movie of one eviction. It plays up to the eviction, stands still for three
 * steps, plays on to the victim's next use, and ends back at the eviction with every step shown. */
#pragma once

#include "render/context/schedule.h"
#include "replay/analyses/eviction_story.h"

typedef struct {
    Time time;
    unsigned n_steps;     /* that have been told */
    gboolean recapping;   /* it is the end, where no step stands out */
    const Cursor *frozen; /* while it stands at the eviction, the state to show; or else NULL */
} ScriptPlace;

/* Returns how many there are. */
unsigned script_segments(const EvictionStory *story, Segment segments[MOST_SEGMENTS]);

/* `moment` is of a schedule with those segments. */
ScriptPlace script_place(const EvictionStory *story, const Moment *moment);
