/* The part of a run that a summary counts. */
#pragma once

#include "replay/model/cursor.h"

typedef struct {
    Interval interval;             /* events at both of its ends count */
    const uint8_t *selected_tiles; /* as selection_tiles() gives them; borrowed */
} Scope;

#define WHOLE_RUN ((Scope){{LONG_AGO, NEVER}, NULL})

static inline gboolean scope_is_whole(Scope scope)
{
    return !scope.selected_tiles && scope.interval.start == LONG_AGO && scope.interval.end == NEVER;
}

static inline gboolean scope_has_time(Scope scope, Time time)
{
    return scope.interval.start <= time && time <= scope.interval.end;
}

/* A task belongs to the time at which it starts. */
static inline gboolean scope_has_task(Scope scope, const Run *run, const Task *task)
{
    return scope_has_time(scope, task->start) && task_is_selected(scope.selected_tiles, run, task);
}

/* So does a transfer. */
static inline SelectedLoad scope_load(Scope scope, const Run *run, const Transfer *transfer)
{
    return scope_has_time(scope, transfer->start)
               ? selected_load(scope.selected_tiles, run, transfer)
               : (SelectedLoad){0};
}

static inline uint32_t scope_count_tiles(Scope scope, const Run *run)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < run->n_tiles; i++)
        count += tile_is_selected(scope.selected_tiles, i);
    return count;
}

/* How much of the time from `start` to `end` lies within it. */
static inline Time scope_overlap(Scope scope, Time start, Time end)
{
    return interval_length(interval_intersect(scope.interval, (Interval){start, end}));
}
