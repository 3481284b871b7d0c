/* The headline of several runs: which wins, by how much, and where it loses less time. */
#include "replay/explanation/explanation_lines.h"
#include "replay/explanation/gap.h"
#include "replay/explanation/headline.h"

static Time length_of(const Competitor *competitor)
{
    return interval_length(competitor->run->window);
}

static ShortText format_length(const Competitor *competitor)
{
    return forecast_format_span(competitor->run->forecast, length_of(competitor));
}

static gint shortest_first(gconstpointer a, gconstpointer b, gpointer unused)
{
    (void)unused;
    return COMPARE(length_of(a), length_of(b));
}

/* The part in which the others together lose most time to the first. */
static TimePart largest_loss(const Competitor *ranked, const TimeParts *parts, unsigned count)
{
    double lost[N_TIME_PARTS] = {0};
    TimePart largest = 0;
    for (TimePart part = 0; part < N_TIME_PARTS; part++) {
        for (unsigned i = 1; i < count; i++)
            lost[part] += parts[i].shares[part] * (double)length_of(&ranked[i]) -
                          parts[0].shares[part] * (double)length_of(ranked);
        if (lost[part] > lost[largest])
            largest = part;
    }
    return largest;
}

/* ": it waits for data 7% of the time, and lws 29%". Empty unless it does so least of all. */
static const char *describe_advantage(const Competitor *ranked, const TimeParts *parts,
                                      unsigned count, TimePart part)
{
    static const char *const verbs[N_TIME_PARTS] = {NULL,
                                                    "waits for data",
                                                    "makes room",
                                                    "waits for messages",
                                                    "waits for tasks",
                                                    "waits for the program",
                                                    "is idle"};
    double least = 1, most = 0;
    gboolean knows_waits = parts[0].knows_waits;
    for (unsigned i = 1; i < count; i++) {
        least = MIN(least, parts[i].shares[part]);
        most = MAX(most, parts[i].shares[part]);
        knows_waits &= parts[i].knows_waits;
    }
    if (!verbs[part] || !knows_waits || least < parts[0].shares[part] + NOTABLE_ROW)
        return "";
    ShortText others = explanation_percent(least), highest = explanation_percent(most);
    if (!g_str_equal(others.text, highest.text))
        others = short_text("%s to %s", others.text, highest.text);
    return text_intern_printf(": it %s %s of the time, and %s %s", verbs[part],
                              explanation_percent(parts[0].shares[part]).text,
                              count > 2 ? "the others" : ranked[1].label, others.text);
}

static Headline headline_of_recordings(const Competitor *ranked, unsigned count)
{
    Time lead = length_of(&ranked[1]) - length_of(ranked);
    if ((double)lead <= LEAST_GAP * (double)length_of(&ranked[1]))
        return (Headline){text_intern_printf("%s and %s tie: %s against %s", ranked[0].label,
                                             ranked[1].label, format_length(&ranked[0]).text,
                                             format_length(&ranked[1]).text),
                          TIME_COMPUTING};
    TimeParts parts[LIMIT_RUNS] = {0};
    for (unsigned i = 0; i < count; i++)
        parts[i] = time_parts_of(run_totals_summary(ranked[i].run));
    TimePart part = largest_loss(ranked, parts, count);
    return (Headline){text_intern_printf("%s wins by %s%s%s%s", ranked->label,
                                         format_span(lead).text, count > 2 ? " over " : "",
                                         count > 2 ? ranked[1].label : "",
                                         describe_advantage(ranked, parts, count, part)),
                      part};
}

/* The best of the forecasts, against the recording that they are all of. */
static Headline headline_of_forecast(const Competitor *best, const Competitor *recording)
{
    Forecast forecast = best->run->forecast;
    const char *contrast = "against";
    const char *verdict = "";
    if (forecast.high < length_of(recording))
        contrast = "not";
    else
        verdict = forecast.low > length_of(recording) ? ": it is slower" : ": no clear gain";
    return (Headline){text_intern_printf("With %s, the run would take %s, %s %s%s", best->change,
                                         format_length(best).text, contrast,
                                         format_length(recording).text, verdict),
                      TIME_COMPUTING};
}

Headline headline_of_race(const Competitor *runs, unsigned count)
{
    for (unsigned i = 1; i < count; i++)
        if (!gap_check((const Run *const[]){runs[0].run, runs[i].run},
                       (const char *const[]){runs[0].label, runs[i].label}, NULL))
            return (Headline){0};
    g_autofree Competitor *ranked = g_memdup2(runs, count * sizeof *runs);
    g_qsort_with_data(ranked, (gint)count, sizeof *ranked, shortest_first, NULL);

    const Competitor *recording = NULL, *best_forecast = NULL;
    unsigned n_recordings = 0;
    for (const Competitor *at = ranked; at < ranked + count; at++) {
        if (!at->run->simulation) {
            recording = at;
            n_recordings++;
        } else if (!best_forecast) {
            best_forecast = at;
        }
    }
    if (!best_forecast)
        return headline_of_recordings(ranked, count);
    if (n_recordings == 1 && best_forecast->change)
        return headline_of_forecast(best_forecast, recording);
    /* Forecasts may differ by less than their ranges, so none is called the winner. */
    return (Headline){text_intern_printf("By forecast, these runs take from %s to %s",
                                         format_length(ranked).text,
                                         format_length(&ranked[count - 1]).text),
                      TIME_COMPUTING};
}
