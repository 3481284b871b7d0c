/* The runs that one picture shows, and what holds for all of them. */
#pragma once

#include "replay/analyses/divergence.h"
#include "replay/explanation/headline.h"

/* Borrows the runs. The labels are interned. */
typedef struct {
    const Run *runs[LIMIT_RUNS];
    const char *labels[LIMIT_RUNS];
    /* By run, if all are variants of one recording: what_if_phrase() of what was changed. */
    const char *changes[LIMIT_RUNS];
    const char *title; /* if the labels would make a poor one, and else NULL */
    unsigned n_runs;
    gboolean is_difference; /* --diff: there are two runs, drawn as the second less the first */
    /* Set by run_set_select(). The picture shows what is picked, and its numbers count only that.
     */
    gboolean mixes_problems;  /* the runs differ in their tiles or their count of tasks */
    gboolean has_mixed_sizes; /* some run's tiles differ in size, or change theirs */
    uint8_t *selected_nodes[LIMIT_RUNS]; /* by node */
    uint8_t *selected_tiles[LIMIT_RUNS]; /* as selection_tiles() gives them */
} RunSet;

/* Applies the selection. run_set_deselect() frees what that takes. */
void run_set_select(RunSet *set, const Selection *selection);
void run_set_deselect(RunSet *set);

/* The title where the user gives none. It is interned. */
const char *run_set_title(const RunSet *set);

/* Whether they are the same objects, in the same order, and drawn alike as a difference or not. */
gboolean run_sets_have_same_runs(const RunSet *a, const RunSet *b);

/* Of the one run, or of their race. `limits` is as for headline_of_run(). */
Headline run_set_headline(const RunSet *set, const GArray *limits);

/* How many runs are drawn together in one group of panels: both of a difference, and else one. */
static inline unsigned run_set_group_size(const RunSet *set)
{
    return set->is_difference ? 2 : 1;
}

/* How many groups stand side by side at one moment. */
static inline unsigned run_set_n_groups(const RunSet *set)
{
    return set->n_runs / run_set_group_size(set);
}

/* The time of `run` from which a picture's times count: the start of the trace for a lone run,
 * and in a comparison the run's first task. */
static inline Time run_set_origin(const RunSet *set, const Run *run)
{
    return set->n_runs > 1 ? run->window.start : 0;
}

/* What every run's trace records, as Knowledge. */
unsigned run_set_knows(const RunSet *set);
/* The same, less what a failed law puts in doubt: for numbers, which must be right or absent. */
unsigned run_set_trusts(const RunSet *set);

/* Whether some run gives no sizes. Counts of tiles and transfers then stand in for bytes. */
gboolean run_set_is_sizeless(const RunSet *set);

/* Whether each run has several ranks, and says which owns some tile. */
gboolean run_set_has_owners(const RunSet *set);

/* The earliest place at which a run's tasks differ from the first run's. That run goes in `other`.
 */
Divergence run_set_divergence(const RunSet *set, unsigned *other);

/* The twentieth of the tasks in which the slowest run loses most to the fastest. */
GapStretch run_set_gap(const RunSet *set, unsigned *slowest, unsigned *fastest);

/* Whether the event starts a load or a task, or evicts, and its node and tile are shown. */
gboolean run_set_shows_event(const RunSet *set, unsigned run, const Event *event);

/* The counts of loads and evictions, summed over a run's selected nodes. `counts` has an entry for
 * each of its nodes. */
NodeState run_set_sum(const RunSet *set, const NodeState *counts, unsigned run);

/* The bytes that a run's selected nodes have loaded, or in a sizeless set the count of their loads.
 */
uint64_t run_set_moved(const RunSet *set, const NodeState *counts, unsigned run);
