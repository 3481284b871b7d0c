/* How a run of a race stands at a moment. */
#pragma once

#include "render/context/context.h"

typedef struct {
    /* What decides the race: the share of its tasks that are done, "62%"; or its time, once it has
     * finished and under --align progress. */
    ShortText score;
    ShortText words; /* "done", to follow a share; or "1st in", to go before a time */
    ShortText unit;  /* to follow the score in a line of small text: " of tasks", or ", 1st" */
    gboolean leads;
} Standing;

/* Runs have no leader, and no places, if they do different work or have no times of their own. */
Standing standing_at(const RenderContext *context, const Moment *moment, unsigned run);
/* With the longest texts that the run has before, or after, it has finished. */
Standing standing_widest(const RenderContext *context, unsigned run, gboolean finished);
