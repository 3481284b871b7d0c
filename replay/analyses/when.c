#include "replay/analyses/when.h"

#include "base/decimal.h"
#include "replay/analyses/worst.h"

#include <inttypes.h>
#include <string.h>

/* What follows the prefix, in any letter case; or "" if the text does not start with it. */
static const char *after(const char *text, const char *prefix)
{
    return g_ascii_strncasecmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : "";
}

gboolean when_parse(const char *text, When *when, GError **error)
{
    double number = 0;
    const char *unit = NULL;
    *when = (When){0};
    if (g_ascii_strcasecmp(text, "worst") == 0)
        when->kind = WHEN_WORST;
    else if (g_ascii_strcasecmp(text, "diverge") == 0)
        when->kind = WHEN_DIVERGE;
    else if (g_ascii_strcasecmp(text, "gap") == 0)
        when->kind = WHEN_GAP;
    else if (g_ascii_string_to_signed(after(text, "task:"), 10, 0, INT32_MAX, &when->amount, NULL))
        when->kind = WHEN_TASK;
    else if (iteration_parse(after(text, "iteration:"), &when->iteration))
        when->kind = WHEN_ITERATION;
    else if (parse_quantity(text, &number, &unit) && g_str_equal(unit, "%") && number >= 0 &&
             number <= 100)
        *when = (When){WHEN_SHARE, .share = number / 100};
    else if (parse_span(text, g_str_equal(text, "0"), &when->amount))
        when->kind = WHEN_TIME;
    return when->kind != WHEN_UNSET ||
           misuse(error, "give a moment such as 412.5ms, 1.2s, 80us, 40%%, task:300, iteration:7, "
                         "worst, diverge or gap; 0%% is the first task and 100%% the last");
}

gboolean when_resolve(const Run *run, When when, double part, Time *time, GError **error)
{
    Interval interval = run->window;
    switch (when.kind) {
    case WHEN_UNSET:
        break;
    case WHEN_TIME:
        interval = (Interval){when.amount, when.amount};
        break;
    case WHEN_SHARE:
        part = when.share;
        break;
    case WHEN_TASK:
        if (when.amount > run->n_tasks)
            return misuse(error, "task:%" PRId64 " is past the run's last, which is task:%u",
                          when.amount, run->n_tasks);
        interval.start = interval.end =
            when.amount ? run->task_ends[when.amount - 1] : run->window.start;
        break;
    case WHEN_WORST:
        if (!worst_interval(run, &interval, NULL))
            return fail(error,
                        "the run has no reload, wait or load, so no worst moment; give a time");
        break;
    case WHEN_ITERATION:
        if (!iterations_find(run, when.iteration, &interval, error))
            return FALSE;
        break;
    case WHEN_DIVERGE:
        return misuse(error, "diverge is the moment at which compared runs first differ, so it is "
                             "for `tilereel compare`");
    case WHEN_GAP:
        return misuse(error, "gap is where one run falls behind another fastest, so it is for "
                             "`tilereel compare`, or for `tilereel why` with --against");
    }
    *time = interval_at(interval, part);
    return TRUE;
}

gboolean when_resolve_scope(const Run *run, When from, When to, Scope *scope, GError **error)
{
    Interval *interval = &scope->interval;
    *scope = WHOLE_RUN;
    if ((from.kind && !when_resolve(run, from, 0, &interval->start, error)) ||
        (to.kind && !when_resolve(run, to, 1, &interval->end, error)))
        return FALSE;
    if (to.kind)
        interval->end = MIN(interval->end, run->end);
    if (!to.kind && interval->start > run->end)
        return misuse(
            error, "--from is after the end of the trace; the tasks run from %s ms to %s ms",
            format_exact_ms(run->window.start).text, format_exact_ms(run->window.end).text);
    return interval->start <= MIN(interval->end, run->end) ||
           misuse(error,
                  "the window from %s ms to %s ms is empty; give a --from before --to; the tasks "
                  "run from %s ms to %s ms of the trace",
                  format_exact_ms(interval->start).text,
                  format_exact_ms(MIN(interval->end, run->end)).text,
                  format_exact_ms(run->window.start).text, format_exact_ms(run->window.end).text);
}

static Time nth_end(const Run *run, uint32_t n)
{
    return n ? run->task_ends[n - 1] : run->window.start;
}

double progress_at(const Run *run, Time time)
{
    if (time >= run->window.end || time < run->window.start)
        return time >= run->window.end;
    if (run->n_tasks == 0)
        return (double)(time - run->window.start) / (double)(run->window.end - run->window.start);
    uint32_t done = 0;
    for (uint32_t high = run->n_tasks; done < high;) {
        uint32_t middle = done + (high - done) / 2;
        if (run->task_ends[middle] <= time)
            done = middle + 1;
        else
            high = middle;
    }
    if (done == run->n_tasks) /* in a run that thrashes */
        return 1;
    Time last = nth_end(run, done), next = nth_end(run, done + 1);
    return (done + (double)(time - last) / (double)(next - last)) / run->n_tasks;
}

Time progress_time(const Run *run, double progress)
{
    progress = CLAMP(progress, 0, 1);
    if (run->n_tasks == 0)
        return interval_at(run->window, progress);
    double tasks = progress * run->n_tasks;
    uint32_t done = MIN((uint32_t)tasks, run->n_tasks - 1);
    return interval_at((Interval){nth_end(run, done), nth_end(run, done + 1)}, tasks - done);
}
