#include "replay/explanation/gap.h"

#include "replay/analyses/when.h"
#include "replay/path/path.h"

gboolean gap_check(const Run *const runs[2], const char *const labels[2], GError **error)
{
    for (unsigned i = 0; i < 2; i++) {
        const char *lack = caveats_describe_lack(run_caveats(runs[i]));
        if (!run_knows(runs[i], KNOWS_TIMES))
            return fail(error,
                        "%s: is simulated, and has no forecast of time, so there is no gap to "
                        "explain; give recorded runs",
                        labels[i]);
        if (!path_is_known(runs[i]))
            return fail(error,
                        "%s: has no tasks that take time, so there is no gap to explain; "
                        "`tilereel compare` sets the runs' other figures side by side",
                        labels[i]);
        if (lack)
            return fail(error, "%s: %s, so its gap to another run is unknown; give a whole run",
                        labels[i], lack);
    }
    Problem first = run_problem(runs[0]), second = run_problem(runs[1]);
    if (problems_match(&first, &second))
        return TRUE;
    g_autofree char *contrast = problems_contrast(&first, &second);
    return fail(error,
                "%s and %s are runs of different problems (%s), so there is no gap between them; "
                "give two runs of the same tasks, or ask `tilereel why` about each",
                labels[0], labels[1], contrast);
}

static GapStretch shares_of(const Summary *summary)
{
    if (scope_is_whole(summary->scope))
        return (GapStretch){0, 1, 0};
    return (GapStretch){progress_at(summary->run, summary->window.start),
                        progress_at(summary->run, summary->window.end), 0};
}

Scope gap_scope(const Summary *summary, const Run *other)
{
    Scope scope = WHOLE_RUN;
    GapStretch shares = shares_of(summary);
    if (summary->scope.interval.start != LONG_AGO)
        scope.interval.start = progress_time(other, shares.from);
    if (summary->scope.interval.end != NEVER)
        scope.interval.end = progress_time(other, shares.to);
    return scope;
}

/* Where only one trace tells an activity, the other hides it in the rest: no part is then like for
 * like. Where neither tells the waits, the rest would not add up. */
static gboolean can_divide(const Gap *gap)
{
    const Time *own = gap->summaries[0]->total.time, *other = gap->summaries[1]->total.time;
    for (Activity activity = 0; activity < N_ACTIVITIES; activity++)
        if ((own[activity] == UNKNOWN) != (other[activity] == UNKNOWN))
            return FALSE;
    return own[ACTIVITY_IDLE] != UNKNOWN;
}

Gap gap_of(const Summary *summary, const Summary *other)
{
    Time longer = interval_length(summary->window) - interval_length(other->window);
    Gap gap = {{summary, other}, .slower = longer < 0, .whole = shares_of(summary)};
    gap.whole.growth = ABS(longer);
    const Run *slower = gap.summaries[gap.slower]->run, *faster = gap.summaries[!gap.slower]->run;
    gap.opens = comparison_gap_opens(slower, faster, gap.whole);
    gap.half = comparison_half_of_gap(slower, faster, gap.whole);
    for (unsigned i = 0; i < 2; i++)
        for (Activity activity = 0; activity < N_ACTIVITIES; activity++)
            gap.times[i][activity] = can_divide(&gap)
                                         ? summary_real(gap.summaries[i]->total.time[activity]) /
                                               MAX(gap.summaries[i]->n_working, 1)
                                         : NAN;
    gap_find_differences(&gap);
    return gap;
}
