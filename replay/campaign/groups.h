/* The runs of a campaign in groups, such as a line for each scheduler or a block for each size. */
#pragma once

#include "replay/campaign/campaign.h"

typedef struct {
    const char *name; /* "dmdas" or "n=16, mem=150"; interned, and empty if nothing sets it apart */
    GPtrArray *runs;  /* const RunFigures *: at least one, in the order in which they were given */
} RunGroup;

#define RUN_GROUP(groups, i) (&g_array_index(groups, RunGroup, i))
#define GROUP_RUN(group, i) ((const RunFigures *)(group)->runs->pdata[i])

gboolean runs_agree_in(const RunFigures *a, const RunFigures *b, const GArray *variables);

/* Whether they differ, and only in fields that count repeats. */
gboolean runs_are_repeats(const Campaign *campaign, const RunFigures *a, const RunFigures *b);

/* Splits `within`, or for NULL the whole campaign, into groups whose runs agree in each of
 * `variables`. Returns an array of RunGroup, sorted by those, which the caller owns. */
GArray *groups_by(const Campaign *campaign, const RunGroup *within, const GArray *variables);

/* Groups of runs that are like for like: they differ only in `by`, or are repeats. They are in the
 * order of `x`, if there is one. With no `by`, all runs are one group. */
GArray *groups_alike(const Campaign *campaign);

/* Splits a group by the runs' problems, in the order in which those first come. What problem an
 * incomplete run had is unknown, so it joins the first. */
GArray *groups_by_problem(const RunGroup *within);

void group_sort(const RunGroup *group, const GArray *variables);

/* These pass over runs in which the variable is unknown. If it is in all, they give NAN and the
 * first run. Of two middle runs, the second function takes the lower. */
double group_median(const RunGroup *group, Variable variable);
const RunFigures *group_median_run(const RunGroup *group, Variable variable);

/* A copy in which the runs that differ only in a field that counts repeats are one, with the median
 * of each column and the caveats of all. Sets the most runs that became one. */
Campaign *groups_merge_repeats(const Campaign *campaign, unsigned *most_repeats);

/* Of an array of doubles, which it sorts and rids of NAN. NAN if none is left. */
double median_of(GArray *values);

/* The title of a chart, such as "dmdas vs lws, mem=150". It is interned. */
const char *groups_title(const Campaign *campaign);
