/* The path through a run: from its last task back to its first, what each step waited for last. */
#pragma once

#include "replay/path/path_walk.h"

typedef struct {
    PathStep *steps; /* in time order. They cover the run's window, with no gap and no overlap */
    uint32_t n_steps;
    uint32_t last_task;
} Path;

/* Whether the run has tasks that take time, at times of its own. */
gboolean path_is_known(const Run *run);

/* NULL unless it is known. */
const Path *run_path(const Run *run);

/* A kernel or a link, and its time on the path. */
typedef struct {
    Time time;
    const char *kernel; /* or NULL */
    uint32_t from, to;  /* the nodes of a link; `from` may be NONE */
} PathShare;

/* A runtime takes some microseconds, or tens of them, for each task. A longer gap is a stall. */
#define SHORT_GAP (MILLISECOND / 10)

/* The path within a window, added up. */
typedef struct {
    Time length;
    Time times[N_PATH_KINDS];      /* which add up to `length` */
    Time beside_gpus;              /* the computing on CPUs, in a run that has GPUs at work */
    uint32_t counts[N_PATH_KINDS]; /* of steps */
    uint32_t n_short_gaps;         /* the unexplained steps that are shorter than SHORT_GAP */
    Time short_gaps;
    GArray *kernels, *links;               /* PathShare, longest first */
    const PathStep *longest[N_PATH_KINDS]; /* by its time within the window; or NULL */
} PathTotals;

/* NULL unless the path is known. */
PathTotals *path_totals_new(const Run *run, Interval window);
void path_totals_free(PathTotals *totals);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PathTotals, path_totals_free)

/* From 0 to 1. The window must not be empty. */
static inline double path_share(const PathTotals *totals, PathKind kind)
{
    return (double)totals->times[kind] / (double)totals->length;
}

/* Whether the trace records steps of that kind. If not, their time hides in the others. */
gboolean path_kind_is_recorded(const Run *run, PathKind kind);

/* "computing", "loads", "messages", "making room", "submitting tasks" or "unexplained". */
const char *path_kind_name(PathKind kind);

typedef enum {
    BOUND_UNKNOWN,
    BOUND_TRANSFERS,
    BOUND_COMPUTING,
    BOUND_IDLE,
} Bound;

/* "transfers", "computing" or "idle"; NULL if it is unknown. */
const char *bound_name(Bound bound);

/* What has most of the path. `totals` may be NULL. */
Bound path_bound(const Run *run, const PathTotals *totals);

/* The longest kind among those that count towards that bound. */
PathKind path_leading_kind(const PathTotals *totals, Bound bound);
