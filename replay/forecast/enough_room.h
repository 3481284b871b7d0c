/* How a recorded run's time would change with the room of each node that may evict, under StarPU's
 * policy. Rooms are as in demand.h. */
#pragma once

#include "replay/forecast/trials.h"

/* Room is enough if it comes within this share of the time with unlimited room. */
#define ENOUGH_WITHIN 0.1

typedef struct {
    Trial enough, unlimited;
    uint64_t least;    /* in which every task fits */
    uint64_t recorded; /* the largest of those nodes' peaks */
    uint64_t tile;     /* the size of every tile, or 0 if they differ */
    gboolean evicted;  /* in the recording, so that its peak is the room that it had */
} EnoughRoom;

/* NULL if no node may evict, or there is no forecast. */
const EnoughRoom *run_enough_room(const Run *run);

/* "106 tiles" or "373 MiB". */
ShortText enough_room_format(const EnoughRoom *room, uint64_t amount);

/* Trials, by room, from little to well past enough. `enough` is among them. The run must have an
 * EnoughRoom, and the caller owns the array. */
GArray *enough_room_curve(const Run *run);
