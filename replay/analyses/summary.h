/* A whole run in numbers: everything that `stats` and `compare` print. */
#pragma once

#include "replay/analyses/hindsight.h"
#include "replay/analyses/sweep.h"
#include "replay/analyses/worst.h"
#include "replay/model/caveats.h"

#define MOST_RELOADED 5

/* Any number may be UNKNOWN. */
typedef struct {
    int64_t tasks;
    int64_t loads, loaded_bytes, sent_bytes, prefetches, wasted_prefetches;
    int64_t evictions, invalidations, reloads, avoidable_reloads;
    int64_t harmless_evictions, needless_evictions, requested_evictions;
    int64_t peak_tiles, peak_bytes;
    int64_t optimal_loads, compulsory_loads;
    int64_t first_loads, placement_loads; /* the compulsory loads, split */
    int64_t order_loads;                  /* optimal less compulsory: due to the task order */
    int64_t choice_loads;        /* loads less optimal: due to eviction and prefetch choices */
    int64_t migration_loads;     /* the part of those that migrations caused */
    int64_t bytes_above_optimal; /* loaded, beyond the fewest that were shown to be possible */
    int64_t unavoidable_bytes;   /* a proven bound on the bytes that it must load */
    Time waited;                 /* by its workers, for data or for senders */
    Time in_collectives;         /* by its workers, in a run that has no tasks */
    Time time[N_ACTIVITIES];     /* of its workers, within the window: see time_account.h */
    Time overlap;                /* of making room and tasks: see activity.h */
    Time evicting;          /* the time that its workers' threads spent evicting, as recorded */
    Time allocating;        /* the part of making room in which they allocated or freed buffers */
    Time allocating_in_ram; /* the part of that */
    gboolean time_is_estimate;
    gboolean
        approximate; /* its tiles differ in size, so its optimum is only the best that was found */
    SweepPoint sweep[SWEEP_POINTS];
    unsigned n_sweep;
} NodeSummary;

typedef struct {
    uint64_t tasks;
    Time busy, waited, in_collectives; /* as recorded */
    Time computing;                    /* within the window */
} WorkerSummary;

typedef struct {
    Time busy;   /* with a transfer under way; UNKNOWN if none of them has a duration */
    double rate; /* bytes a second while it is busy; 0 if that is unknown */
} LinkSummary;

typedef struct {
    uint32_t tile;
    uint64_t reloads, loads, evictions;
} TileSummary;

typedef struct {
    const Run *run;
    Scope scope;
    Interval window; /* the part of the run's that lies in the scope */
    Cursor *end;     /* after the scope's last event, with the counts of the scope */
    double flops;    /* that the program stated */
    NodeSummary *nodes;
    WorkerSummary *workers;
    LinkSummary *links;
    /* NULL if the trace cannot tell, or a failed law puts it in doubt. */
    const Hindsight *hindsight;
    gboolean has_unjudged_evictions;            /* so the counts of the verdicts are unknown */
    uint32_t eviction_counts[N_EVICTION_KINDS]; /* by verdict, where there is `hindsight` */
    int64_t working_set_bytes;                  /* of the tiles that tasks use */

    /* Sums over the nodes. Those of the optimum and of time, with `worked_loads`, cover the nodes
     * that ran tasks, and if GPUs did, those alone: the others' loads are mostly write-backs, which
     * no order of their own could spare. */
    NodeSummary total;
    int64_t worked_loads;
    uint32_t n_working; /* the workers of those nodes */

    TileSummary most_reloaded[MOST_RELOADED];
    Burst bursts[WORST_COUNT];
    Wait waits[WORST_COUNT];
    unsigned n_most_reloaded, n_bursts, n_waits;
} Summary;

const Summary *run_summary(const Run *run);
/* The same counts and times, for a picture, without the costly optimum and verdicts on evictions.
 */
const Summary *run_totals_summary(const Run *run);
/* Of a part of the run. The optimum and the loads by cause are those of a whole run, so they are
 * UNKNOWN. Workers' times are those of the interval, whichever tiles are picked. */
Summary *summary_new_within(const Run *run, Scope scope);
void summary_free(Summary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Summary, summary_free)

/* NAN for UNKNOWN. */
static inline double summary_real(int64_t value)
{
    return value == UNKNOWN ? NAN : (double)value;
}

/* Adds `value` to `*sum`. A sum is UNKNOWN until it has a term that is not. */
static inline void summary_add(int64_t *sum, int64_t value)
{
    if (value != UNKNOWN)
        *sum = MIN(MAX(*sum, 0), INT64_MAX - value) + value;
}

static inline gboolean summary_has_eviction(const Summary *summary, const Eviction *eviction)
{
    return scope_has_time(summary->scope, eviction->time) &&
           tile_is_selected(summary->scope.selected_tiles,
                            summary->run->copies[eviction->victim].tile);
}

/* Whether an eviction's stall is known, as against 0 for want of waits or of arrivals. */
static inline gboolean summary_knows_stalls(const Summary *summary)
{
    return (summary->run->knows & KNOWS_WAITS) && run_activities(summary->run)->knows_arrivals;
}

/* One of `total.time`, as a share from 0 to 1 of all the time that those workers had. */
double summary_time_share(const Summary *summary, Time time);

/* The sum over the nodes that do the work of the count at that offset in a NodeSummary, or UNKNOWN.
 */
int64_t summary_of_working_nodes(const Summary *summary, size_t offset);

/* Of those nodes' loads, from 0 to 1; NAN if there are none, or they are unknown. */
double summary_prefetched_share(const Summary *summary);

/* Both are NAN where there is none, as for a number that is UNKNOWN. Nothing is as much as nothing.
 */
double summary_ratio(int64_t value, int64_t base);
double summary_times_optimal(const Summary *summary);

/* Flops a second over the window. NAN if the tasks that state no flops take so much of the time
 * that the rate would be far too low. */
double summary_flop_rate(const Summary *summary);

/* `bytes`, or UNKNOWN if the run gives no sizes. */
int64_t summary_bytes(const Run *run, int64_t bytes);

/* The trace's own totals of worker states; where it has none, those of its kernels and waits.
 * An array of StateTotal. */
GArray *summary_states(const Run *run);

/* Loads that even unlimited room would not spare are the fewest, whatever the tiles' sizes. */
static inline gboolean summary_optimum_is_exact(const NodeSummary *node)
{
    return !node->approximate || node->order_loads <= 0;
}
