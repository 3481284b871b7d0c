#include "cli/reports/why.h"

#include "cli/reports/prose.h"
#include "replay/analyses/explanation.h"

#include <stdio.h>
#include <string.h>

#define EVICTIONS_SHOWN 3
#define INDENT "  "

static void print_eviction(const Run *run, const Eviction *eviction, guint number,
                           const char *arguments)
{
    g_autofree char *text = explanation_of_eviction(run, eviction);
    ShortText lead = short_text(INDENT "%u. ", number);
    prose_print(lead.text, "%s", text);
    printf("%*stilereel why %s --eviction %u -o why.mp4\n", (int)strlen(lead.text), "", arguments,
           number);
}

/* The last place goes to the costliest needless eviction, if no other has. */
static void print_costliest(const Summary *summary, const char *arguments)
{
    g_autoptr(GPtrArray) ranked = hindsight_rank(summary->hindsight, summary->run);
    gboolean owes_needless = summary->hindsight->counts[EVICTION_NEEDLESS] > 0;
    for (guint i = 0, shown = 0; i < ranked->len && shown < EVICTIONS_SHOWN; i++) {
        const Eviction *eviction = ranked->pdata[i];
        owes_needless &= eviction->kind != EVICTION_NEEDLESS;
        if (!eviction_costs_a_load(eviction) || (owes_needless && shown + 1 == EVICTIONS_SHOWN))
            continue;
        if (shown++ == 0)
            printf("\n%s\n", explanation_of_ranking(summary));
        if (i >= shown)
            puts(INDENT "And the costliest that was needless:");
        print_eviction(summary->run, eviction, i + 1, arguments);
    }
}

void report_why_text(const Summary *summary, const char *label, const char *arguments)
{
    report_simulation(summary->run);
    g_autoptr(GArray) lines = explanation_of_run(summary, label);
    for (guint i = 0; i < lines->len; i++) {
        const ExplanationLine *line = &g_array_index(lines, ExplanationLine, i);
        if (line->kind == LINE_STATEMENT && i > 0)
            putchar('\n');
        ShortText count = short_text(INDENT "%7s  ", format_count(line->count).text);
        prose_print(line->kind == LINE_COUNT    ? count.text
                    : line->kind == LINE_DETAIL ? INDENT
                                                : "",
                    "%s", line->text);
    }
    if (summary->hindsight)
        print_costliest(summary, arguments);
    if (explanation_caveat(summary))
        printf("\n%s\n", explanation_caveat(summary));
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
