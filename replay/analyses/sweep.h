/* A node's optimal loads for other amounts of room. */
#pragma once

#include "replay/analyses/optimal.h"

#define SWEEP_POINTS 16

typedef struct {
    int64_t room;  /* as in demand.h */
    int64_t tiles; /* how many of the node's largest tile fit in that */
    int64_t loads;
    gboolean is_peak; /* it is the room that the node had */
} SweepPoint;

/* Rooms grow by a constant factor, from the least that works to `ample`, past which more is no
 * help. They pass through `peak`, unless that is 0. Returns the count of points. */
unsigned sweep_rooms(const Demand *demand, uint32_t node, uint64_t peak, uint64_t ample,
                     SweepPoint points[SWEEP_POINTS]);
