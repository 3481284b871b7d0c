#include "cli/reports/why.h"

#include "cli/reports/prose.h"
#include "replay/explanation/explanation.h"

#include <stdio.h>

/* One eviction matters from this share of the run on. */
#define NOTABLE_STALL 0.01

#define FIGURE_WIDTH 8
#define INDENT "  "

/* If it does not matter by itself, a line says so, and how to see it all the same. */
static void print_costliest(const Summary *summary, const char *arguments)
{
    g_autoptr(GPtrArray) ranked = hindsight_rank(summary->hindsight, summary->run);
    guint first = 0;
    while (first < ranked->len && !summary_has_eviction(summary, ranked->pdata[first]))
        first++;
    const Eviction *eviction = first < ranked->len ? ranked->pdata[first] : NULL;
    if (!eviction || !eviction_costs_a_load(eviction) || eviction->stall == 0)
        return;
    if ((double)eviction->stall < NOTABLE_STALL * (double)interval_length(summary->window)) {
        prose_print(INDENT, "None cost more than %s; --eviction %u tells of that one.",
                    format_span(eviction->stall).text, first + 1);
        return;
    }
    g_autofree char *text = explanation_of_eviction(summary->run, eviction);
    prose_print(INDENT, "The costliest, a %s", text);
    printf(INDENT "tilereel why %s --eviction %u -o why.mp4\n", arguments, first + 1);
}

static void print_lines(const GArray *lines)
{
    for (guint i = 0; i < lines->len; i++) {
        const ExplanationLine *line = &g_array_index(lines, ExplanationLine, i);
        if (line->kind == LINE_COMMAND) {
            printf(INDENT "%*s  %s\n", FIGURE_WIDTH, "", line->text);
            continue;
        }
        if (line->kind == LINE_STATEMENT && i > 0)
            putchar('\n');
        ShortText lead = short_text("%s", line->kind == LINE_DETAIL ? INDENT : "");
        if (line->kind == LINE_ROW)
            lead = short_text(INDENT "%*s%s  ",
                              (int)MAX(FIGURE_WIDTH - g_utf8_strlen(line->figure.text, -1), 0), "",
                              line->figure.text);
        prose_print(lead.text, "%s", line->text);
    }
}

/* `compare` takes one path for each run. A run of several files is played by itself. */
static const char *command_for(const Lever *lever, const void *data)
{
    const RunArguments *arguments = data;
    if (arguments->is_one_path)
        return text_intern_printf("tilereel compare %s --what-if %s -o race.mp4", arguments->words,
                                  trial_settings(&lever->trial));
    return text_intern_printf("tilereel render %s %s -o what-if.mp4", arguments->words,
                              trial_flags(&lever->trial));
}

void report_why_text(const Summary *summary, const char *label, RunArguments arguments)
{
    report_simulation(summary->run);
    report_scope(summary);
    g_autoptr(GArray) lines = explanation_of_run(summary, label);
    print_lines(lines);
    if (summary->hindsight)
        print_costliest(summary, arguments.words);
    if (!summary_has_levers(summary))
        return;
    g_autoptr(GArray) advice = explanation_new();
    explain_levers(advice, summary->run, command_for, &arguments);
    putchar('\n');
    print_lines(advice);
}

void report_why_gap(const Gap *gap, const char *const labels[2], const char *arguments)
{
    for (unsigned i = 0; i < 2; i++) {
        const Run *run = gap->summaries[i]->run;
        if (run->simulation)
            prose_print("", "%s is simulated: %s. A real run should take %s.", labels[i],
                        run->simulation, forecast_format_range(run->forecast).text);
    }
    g_autoptr(GArray) lines = explanation_of_gap(gap, labels);
    print_lines(lines);
    if (lines->len == 1)
        return;
    if (arguments)
        printf(INDENT "tilereel compare %s --from gap --to gap --workers -o gap.mp4\n", arguments);
    if (!gap_has_levers(gap))
        return;
    g_autoptr(GArray) advice = explanation_new();
    explain_levers_of_gap(advice, gap, labels[gap->slower]);
    putchar('\n');
    print_lines(advice);
}

void report_why_story(const EvictionStory *story)
{
    report_simulation(story->summary->run);
    prose_print("", "%s: an eviction at %s ms of the trace", story->title,
                format_exact_ms(story->eviction->time).text);
    for (StoryStep step = 0; step < N_STEPS; step++)
        prose_print(short_text(INDENT "%d. ", step + 1).text, "%s %s", story->headings[step],
                    story->details[step]);
}
