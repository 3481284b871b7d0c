/* Moments as users type them, and the two ways of counting through a run. */
#pragma once

#include "replay/analyses/iterations.h"
#include "replay/analyses/scope.h"

typedef enum {
    WHEN_UNSET,
    WHEN_TIME,
    WHEN_SHARE, /* of the default window */
    WHEN_TASK,  /* when that many tasks are done */
    WHEN_WORST,
    WHEN_ITERATION,
    /* These take several runs: see schedule_resolve(). */
    WHEN_DIVERGE,
    WHEN_GAP,
} WhenKind;

typedef struct {
    WhenKind kind;
    int64_t amount; /* nanoseconds, or tasks */
    double share;
    Iteration iteration; /* its `repetition` is NONE for the first that has such an iteration */
} When;

gboolean when_parse(const char *text, When *when, GError **error);

/* `part` picks from an interval such as `worst`: 0 its start, 1 its end. An unset When is that
 * part of the default window. */
gboolean when_resolve(const Run *run, When when, double part, Time *time, GError **error);

/* The part of the trace that --from and --to choose. An end that is not given is the trace's own.
 */
gboolean when_resolve_scope(const Run *run, When from, When to, Scope *scope, GError **error);

/* The share of the tasks that are done, growing evenly between one's end and the next, and its
 * inverse. Both stay within the default window. A run with no tasks counts time. */
double progress_at(const Run *run, Time time);
Time progress_time(const Run *run, double progress);
