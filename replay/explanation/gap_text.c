/* What `why --against` says. It tells of the slower run first, whichever was given first. */
#include "replay/explanation/gap.h"

#include "replay/explanation/explanation_lines.h"

static ShortText describe_shares(GapStretch stretch)
{
    int decimals = stretch.to - stretch.from < 0.02 ? 1 : 0;
    return short_text("between %.*f%% and %.*f%% of the tasks", decimals, 100 * stretch.from,
                      decimals, 100 * stretch.to);
}

const char *gap_describe_stretch(GapStretch stretch, const char *slower, const char *faster)
{
    return text_intern_printf("%s loses %s to %s %s", slower, format_span(stretch.growth).text,
                              faster, describe_shares(stretch).text);
}

static double time_lost(const Gap *gap, Activity activity)
{
    double lost = gap->times[gap->slower][activity] - gap->times[!gap->slower][activity];
    return isnan(lost) ? 0 : lost;
}

static int most_lost_first(gconstpointer a, gconstpointer b, gpointer gap)
{
    return COMPARE(time_lost(gap, *(const Activity *)b), time_lost(gap, *(const Activity *)a));
}

static gboolean has_forecast(const Gap *gap)
{
    return gap->summaries[0]->run->simulation || gap->summaries[1]->run->simulation;
}

/* Whether either run's time lies within the range of the other's forecast. */
static gboolean is_within_ranges(const Gap *gap)
{
    const Run *slower = gap->summaries[gap->slower]->run,
              *faster = gap->summaries[!gap->slower]->run;
    return scope_is_whole(gap->summaries[0]->scope) &&
           (interval_length(slower->window) <= faster->forecast.high ||
            (forecast_exists(slower->forecast) &&
             interval_length(faster->window) >= slower->forecast.low));
}

static gboolean is_tie(const Gap *gap)
{
    return (double)gap->whole.growth <=
           LEAST_GAP * (double)interval_length(gap->summaries[gap->slower]->window);
}

gboolean gap_is_clear(const Gap *gap)
{
    return !is_tie(gap) && !is_within_ranges(gap);
}

static void tell_division(GArray *lines, const Gap *gap)
{
    if (isnan(gap->times[0][ACTIVITY_COMPUTING])) {
        explanation_add(lines, "How the gap divides is unknown, as the traces do not both record "
                               "waits and making room; give FxT files, recorded with no "
                               "STARPU_FXT_EVENTS filter.");
        return;
    }
    gboolean estimated =
        gap->summaries[0]->total.time_is_estimate || gap->summaries[1]->total.time_is_estimate;
    explanation_start(lines, "How the gap divides, for the average %sworker, as %s:",
                      explanation_gpus_work(gap->summaries[gap->slower]->run) ? "GPU " : "",
                      has_forecast(gap) ? "simulated"
                      : estimated       ? "estimated"
                                        : "recorded");
    Activity order[N_ACTIVITIES] = {ACTIVITY_COMPUTING, ACTIVITY_LOADING, ACTIVITY_MAKING_ROOM,
                                    ACTIVITY_IDLE};
    g_qsort_with_data(order, N_ACTIVITIES, sizeof *order, most_lost_first, (gpointer)gap);
    for (const Activity *activity = order; activity < order + N_ACTIVITIES; activity++) {
        Time lost = llround(time_lost(gap, *activity));
        if ((double)ABS(lost) < NOTABLE_SHARE * (double)gap->whole.growth)
            continue;
        ShortText figure = short_text("%s%s", lost < 0 ? "-" : "", format_span(ABS(lost)).text);
        explanation_add_row(lines, format_signed(figure.text), "%s: %s against %s",
                            activity_name(*activity),
                            format_span(llround(gap->times[gap->slower][*activity])).text,
                            format_span(llround(gap->times[!gap->slower][*activity])).text);
    }
}

const char *gap_describe_difference(const Gap *gap, const Difference *difference,
                                    const char *const labels[2])
{
    return text_intern_printf("%s: %s %s in %s, against %s in %s", difference->subject,
                              difference->format(difference->values[gap->slower]).text,
                              difference->meaning, labels[gap->slower],
                              difference->format(difference->values[!gap->slower]).text,
                              labels[!gap->slower]);
}

static void tell_differences(GArray *lines, const Gap *gap, const char *const labels[2])
{
    if (gap->n_differences == 0) {
        explanation_start(lines,
                          "The runs differ little in workers, memory, links, prefetching, "
                          "write-backs, placement or order, as far as that would slow %s.",
                          labels[gap->slower]);
        return;
    }
    explanation_start(lines, "What goes with the gap, as %s:",
                      has_forecast(gap) ? "simulated" : "measured in both runs");
    for (const Difference *at = gap->differences; at < gap->differences + gap->n_differences; at++)
        explanation_add(lines, "%s.", gap_describe_difference(gap, at, labels));
}

GArray *explanation_of_gap(const Gap *gap, const char *const labels[2])
{
    GArray *lines = explanation_new();
    const char *slower = labels[gap->slower], *faster = labels[!gap->slower];
    Time longer = interval_length(gap->summaries[gap->slower]->window),
         shorter = interval_length(gap->summaries[!gap->slower]->window);
    const ShortText took[] = {
        forecast_format_span(gap->summaries[gap->slower]->run->forecast, longer),
        forecast_format_span(gap->summaries[!gap->slower]->run->forecast, shorter)};
    g_autofree char *part = scope_is_whole(gap->summaries[0]->scope)
                                ? g_strdup("")
                                : g_strconcat(" ", describe_shares(gap->whole).text, NULL);
    if (is_tie(gap)) {
        explanation_start(lines, "%s and %s are within 1%% of each other%s: %s against %s.", slower,
                          faster, part, took[0].text, took[1].text);
        return lines;
    }
    if (is_within_ranges(gap)) {
        explanation_start(lines,
                          "%s and %s are too close for a forecast to tell apart: %s against %s.",
                          slower, faster, took[0].text, took[1].text);
        return lines;
    }
    explanation_start(
        lines, "%s %s %s to %s%s: it %s %s against %s.", slower,
        has_forecast(gap) ? "would lose about" : "loses",
        (has_forecast(gap) ? forecast_format_time : format_span)(gap->whole.growth).text, faster,
        part, has_forecast(gap) ? "would take" : "took", took[0].text, took[1].text);
    tell_division(lines, gap);
    tell_differences(lines, gap, labels);
    explanation_start(lines, "The gap opens fastest %s, by %s.", describe_shares(gap->opens).text,
                      format_span(gap->opens.growth).text);
    if (gap->half.to - gap->half.from > 1.5 * (gap->opens.to - gap->opens.from))
        explanation_add(lines, "Half of it opens %s.", describe_shares(gap->half).text);

    return lines;
}
