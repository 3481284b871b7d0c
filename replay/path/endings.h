/* Lists that tell what ended last before a moment, in each group such as a worker or a node. */
#pragma once

#include "replay/model/run.h"

typedef struct {
    Time end;
    uint32_t group;
    uint32_t index; /* of the task, or whatever the list is of */
} Ending;

/* An empty array of Ending. */
GArray *endings_new(void);
void endings_add(GArray *endings, uint32_t group, Time end, uint32_t index);

/* By group, end and index. Call it after the last is added, and before any search. */
void endings_sort(GArray *endings, uint32_t n_groups);

/* The index of the group's last to end by `time`, or NONE. Of those that end at that very time,
 * only an index less than `below` counts. */
uint32_t endings_last(GArray *endings, uint32_t group, Time time, uint32_t below);
