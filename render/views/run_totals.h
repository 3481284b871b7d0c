/* What a run has cost so far, over all the nodes that are shown: its traffic, and its workers'
 * time. */
#pragma once

#include "render/context/context.h"
#include "render/parts/readouts.h"

typedef enum {
    TOTAL_MOVED = 1 << 0,
    TOTAL_RELOADS = 1 << 1, /* in a run that has none, its loads */
    TOTAL_EVICTIONS = 1 << 2,
    TOTAL_LOST_TIME =
        1 << 3, /* the workers' share of the part of time in which the longest run loses most */
} TotalKinds;

#define N_TOTAL_KINDS 4

typedef struct RunTotals RunTotals;

RunTotals *run_totals_new(const RenderContext *context);
void run_totals_free(RunTotals *self);

/* Fills in those of `kinds` that the runs can tell and that are not 0 throughout, in the order of
 * their bits. Returns how many. */
int run_totals_list(const RunTotals *self, const FrameGroup *group, unsigned kinds,
                    Readout totals[N_TOTAL_KINDS]);

/* A bar for each part of the workers' time. Returns the least size, which is 0 by 0 if their time
 * is unknown; and only measures if `scene` is NULL. */
Size run_totals_draw_times(Scene *scene, const RunTotals *self, Rect box, const FrameGroup *group);
