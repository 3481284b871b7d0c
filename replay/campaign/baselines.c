#include "replay/campaign/baselines.h"

#include "replay/campaign/groups.h"

#include <math.h>
#include <string.h>

static guint index_of(const Campaign *campaign, const RunFigures *run)
{
    return (guint)(run - CAMPAIGN_RUN(campaign, 0));
}

/* Where nothing but the repeat varies, and --by names nothing, the repeats are what is compared. */
static gboolean compares_repeats(const Campaign *campaign)
{
    g_autoptr(GArray) settings = campaign_settings(campaign, NULL);
    return settings->len == 0 && !campaign->by_was_given;
}

/* Whether the run is one of those whose medians stand for that baseline. */
static gboolean joins_baseline(const Campaign *campaign, const RunFigures *run,
                               const RunFigures *baseline)
{
    return runs_are_repeats(campaign, run, baseline) && !compares_repeats(campaign) &&
           !(run->caveats.kinds & CAVEATS_INCOMPLETE) &&
           problems_match(&run->problem, &baseline->problem);
}

static void set_ratios(RunFigures *run)
{
    for (Column column = 0; column < N_RATIOS; column++) {
        double value = run->values[column], base = run->baseline_values[column];
        run->values[COLUMN_RATIOS + column] = value == base ? 1 : base > 0 ? value / base : NAN;
    }
    /* Only the first run's tasks are at hand while the others are read. */
    if (run->baseline != 0) {
        run->values[COLUMN_DIVERGENCE] = NAN;
        run->divergence = NULL;
        run->has_same_tasks = FALSE;
    }
}

static void set_baseline(Campaign *campaign, const RunGroup *group, const RunFigures *baseline)
{
    g_autoptr(GPtrArray) repeats = g_ptr_array_new();
    g_ptr_array_add(repeats, (gpointer)baseline);
    for (guint i = 0; i < group->runs->len; i++)
        if (joins_baseline(campaign, GROUP_RUN(group, i), baseline))
            g_ptr_array_add(repeats, group->runs->pdata[i]);
    double medians[N_COLUMNS];
    for (Column column = 0; column < N_COLUMNS; column++)
        medians[column] = group_median(&(RunGroup){.runs = repeats}, column);
    for (guint i = 0; i < group->runs->len; i++) {
        RunFigures *run = group->runs->pdata[i];
        run->baseline = index_of(campaign, baseline);
        run->baseline_runs = repeats->len;
        memcpy(run->baseline_values, medians, sizeof medians);
        set_ratios(run);
    }
}

/* Where the runs of a group are of several problems, as with a matrix for each seed, each problem
 * has a baseline of its own. But that must agree with the group's first run in what is compared, or
 * new runs of another problem than the old ones would be judged among themselves. */
static void assign_in_group(Campaign *campaign, const RunGroup *group)
{
    g_autoptr(GArray) problems = groups_by_problem(group);
    for (guint p = 0; p < problems->len; p++) {
        const RunGroup *problem = RUN_GROUP(problems, p);
        const RunFigures *baseline = GROUP_RUN(problem, 0);
        if (!runs_agree_in(baseline, GROUP_RUN(group, 0), campaign->by))
            baseline = GROUP_RUN(group, 0);
        set_baseline(campaign, problem, baseline);
    }
}

void baselines_assign(Campaign *campaign)
{
    if (!campaign->goes_by_fields) {
        g_autoptr(GArray) nothing = g_array_new(FALSE, FALSE, sizeof(Variable));
        g_autoptr(GArray) all = groups_by(campaign, NULL, nothing);
        set_baseline(campaign, RUN_GROUP(all, 0), CAMPAIGN_RUN(campaign, 0));
        return;
    }
    g_autoptr(GArray) groups = groups_alike(campaign);
    for (guint i = 0; i < groups->len; i++)
        assign_in_group(campaign, RUN_GROUP(groups, i));
}

gboolean *baselines_find_used(const Campaign *campaign)
{
    gboolean *used = g_new0(gboolean, campaign->runs->len);
    for (guint i = 0; i < campaign->runs->len; i++) {
        const RunFigures *run = CAMPAIGN_RUN(campaign, i), *baseline = run_baseline(campaign, run);
        if (run != baseline &&
            (!runs_are_repeats(campaign, run, baseline) || compares_repeats(campaign)))
            used[run->baseline] = TRUE;
    }
    for (guint i = 0; i < campaign->runs->len; i++) {
        const RunFigures *run = CAMPAIGN_RUN(campaign, i);
        used[i] |=
            used[run->baseline] && joins_baseline(campaign, run, run_baseline(campaign, run));
    }
    return used;
}

char *baseline_name(const Campaign *campaign, const RunFigures *run)
{
    const char *label = run_baseline(campaign, run)->label;
    return run->baseline_runs > 1
               ? g_strdup_printf("%s and its repeats (the median of %u)", label, run->baseline_runs)
               : g_strdup(label);
}
