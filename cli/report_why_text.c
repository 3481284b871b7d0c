/* Every sentence here states something measured, or says that the trace cannot tell. None promises
 * a gain: other evictions change the schedule too, and can make a real run worse. */
#include "cli/report_why.h"

#include "cli/measures.h"
#include "cli/prose.h"
#include "replay/analyses/bound.h"
#include "replay/analyses/idle.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define EVICTIONS_SHOWN 3
#define INDENT "  "

static ShortText percent(double share)
{
    return share > 0 && share < 0.005 ? short_text("under 1%%") : short_text("%.0f%%", 100 * share);
}

static gboolean gpus_work(const Run *run)
{
    return node_kind_does_work(NODE_GPU, run->busy_kinds);
}

/* The nodes that do the work, to start a sentence. */
static const char *working_nodes(const Run *run)
{
    const char *only = NULL;
    unsigned count = 0;
    for (uint32_t i = 0; i < run->n_nodes; i++) {
        if (node_kind_does_work(run->nodes[i].kind, run->busy_kinds)) {
            only = run->nodes[i].name;
            count++;
        }
    }
    return count == 1         ? only
           : gpus_work(run)   ? "The GPUs"
           : run->n_ranks > 1 ? "The ranks"
                              : "The nodes";
}

static const char *const verdicts[] = {[BOUND_TRANSFERS] = "is bound by transfers",
                                       [BOUND_COMPUTING] = "is bound by computing",
                                       [BOUND_IDLE] =
                                           "is bound by idle time: its workers had nothing to run"};

static void print_verdict(const Summary *summary, const char *label)
{
    const Run *run = summary->run;
    ShortText makespan = format_span(interval_length(run->window));
    Bound bound = bound_of(summary, 0);
    uint32_t worker = bound_by_one_worker(summary, 0);
    if (worker != NONE && run->n_workers > 1)
        prose_print("", "%s took %s, and %s: %s computes for %s of that.", label, makespan.text,
                    verdicts[bound], run_worker_name(run, worker),
                    percent((double)summary->workers[worker].computing /
                            (double)interval_length(run->window))
                        .text);
    else if (bound != BOUND_UNKNOWN)
        prose_print("", "%s took %s, and %s.", label, makespan.text, verdicts[bound]);
    else if (run->simulation)
        prose_print(
            "",
            "%s: only its loads and evictions are simulated, so what would bound it is unknown.",
            label);
    else if (run->n_tasks == 0 || interval_length(run->window) == 0)
        prose_print("",
                    "%s took %s. The trace has no tasks that take time, so it cannot tell what "
                    "bounds the run, nor its floor.",
                    label, makespan.text);
    else
        prose_print("",
                    "%s took %s. The trace records no waits, so it cannot tell whether transfers "
                    "or idle time bound it; record "
                    "with no STARPU_FXT_EVENTS filter, or give a log wait rows.",
                    label, makespan.text);
}

static void print_estimates(const Summary *summary)
{
    const NodeSummary *total = &summary->total;
    if (!total->time_is_estimate)
        return;
    if (total->time[ACTIVITY_MAKING_ROOM] == UNKNOWN)
        prose_print(INDENT, "These are estimates: the trace does not say when workers make room, "
                            "so that time hides in them.");
    else if (total->overlap > 0)
        prose_print(INDENT, "Computing and making room are estimates, as evicting hides the true "
                            "end of some tasks.");
    if (total->time[ACTIVITY_LOADING] > 0 && !summary->activities->knows_arrivals)
        prose_print(INDENT,
                    "Loading may be too high: the trace does not say when each operand arrived.");
}

static void print_pauses(const Summary *summary)
{
    Interval stretches[MOST_IDLE_STRETCHES];
    Time paused = 0;
    for (unsigned i = idle_long_stretches(summary->run, stretches); i-- > 0;)
        paused += interval_length(stretches[i]);
    Bound rest = bound_of(summary, paused);
    gboolean differs = rest != BOUND_UNKNOWN && rest != bound_of(summary, 0);
    if (paused > 0)
        prose_print(INDENT, "For %s nothing ran or moved, as in a pause.%s%s%s",
                    format_span(paused).text, differs ? " The rest of the run " : "",
                    differs ? verdicts[rest] : "", differs ? "." : "");
}

static void print_time(const Summary *summary)
{
    const Run *run = summary->run;
    const Time *time = summary->total.time;
    g_autoptr(GString) shares = g_string_new(NULL);
    for (Activity activity = 0; activity < N_ACTIVITIES; activity++)
        if (time[activity] > 0)
            g_string_append_printf(shares, "%s%s %s", shares->len ? ", " : "",
                                   percent(summary_time_share(summary, time[activity])).text,
                                   activity_name(activity));
    if (shares->len == 0)
        return;
    prose_print(INDENT, "The time of its %s %sworker%s: %s.",
                summary->n_working == 1 ? "one" : format_count(summary->n_working).text,
                gpus_work(run) ? "GPU " : "", plural(summary->n_working), shares->str);
    print_estimates(summary);
    print_pauses(summary);
    if (run->n_ranks > 1 && time[ACTIVITY_IDLE] > 0)
        prose_print(INDENT, "A task is not ready until its messages have come, so waiting for "
                            "another rank counts as idle.");
}

/* For a trace of messages, which has waits and no tasks. */
static void print_waits(const Summary *summary)
{
    const NodeSummary *total = &summary->total;
    if (total->in_collectives != UNKNOWN)
        prose_print(
            INDENT,
            "Its ranks spent %s of their time waiting for a late sender, and %s in collectives.",
            percent(summary_time_share(summary, total->waited)).text,
            percent(summary_time_share(summary, total->in_collectives)).text);
}

static void print_busiest_link(const Summary *summary)
{
    const Run *run = summary->run;
    uint32_t busiest = NONE;
    for (uint32_t i = 0; i < run->n_links; i++)
        if (summary->links[i].busy > (busiest == NONE ? 0 : summary->links[busiest].busy))
            busiest = i;
    if (busiest == NONE)
        return;
    const LinkSummary *link = &summary->links[busiest];
    prose_print(INDENT, "The busiest link, from %s to %s, was busy for %s%s%s.",
                run->nodes[run->links[busiest].from].name, run->nodes[run->links[busiest].to].name,
                format_span(link->busy).text, link->rate > 0 ? ", at " : "",
                link->rate > 0 ? format_rate(link->rate).text : "");
}

static void print_floor(const Summary *summary)
{
    const Run *run = summary->run;
    Floor floor = floor_of(summary);
    if (floor.time <= 0)
        return;

    g_autofree char *cause =
        floor.worker != NONE
            ? g_strdup_printf("the busiest worker, %s, computes for that long",
                              run_worker_name(run, floor.worker))
            : g_strdup_printf("the optimal loads of %s take that long at %s, the best rate seen",
                              run->nodes[floor.node].name, format_rate(floor.rate).text);
    prose_print(INDENT,
                "With this order and placement, no choice of evictions can beat a floor of %s: %s.",
                format_span(floor.time).text, cause);
}

/* What is 0, or unknown, is left out. */
static void print_cause(int64_t loads, const char *cause)
{
    if (loads > 0)
        prose_print(short_text(INDENT "%7s  ", format_count(loads).text).text, "%s", cause);
}

static void print_loads(const Summary *summary)
{
    const Run *run = summary->run;
    const NodeSummary *total = &summary->total;
    if (total->loads == 0) {
        puts("Nothing was loaded.");
        return;
    }
    if (total->loads == UNKNOWN || total->first_loads == UNKNOWN ||
        summary->worked_loads == UNKNOWN) {
        prose_print("", "The causes of its %s%sloads are unknown: %s.",
                    total->loads == UNKNOWN ? "" : format_count(total->loads).text,
                    total->loads == UNKNOWN ? "" : " ",
                    run->n_violations > 0
                        ? "a law fails"
                        : "they need both the transfers and the tiles that each task used");
        return;
    }
    double times = measure_times_optimal(summary);
    prose_print("", "%s made %s load%s%s:", working_nodes(run),
                format_count(summary->worked_loads).text, plural(summary->worked_loads),
                isnan(times) ? ""
                : times == 1
                    ? ", the fewest that this task order allows"
                    : short_text(", %.2f times the optimum for this task order", times).text);
    print_cause(total->first_loads, "from bringing each tile in for the first time");
    print_cause(total->placement_loads,
                run->n_ranks > 1 && !gpus_work(run)
                    ? "from placement: a task runs on one rank, and its tile is on another"
                    : "from placement: a tile's tasks run on several nodes");
    print_cause(total->order_loads, "from the task order: even the best evictions would need them");
    print_cause(
        total->choice_loads,
        total->evictions > 0
            ? "from eviction and prefetch choices"
            : "from other choices, such as prefetches, or copies dropped and fetched again");
    if (total->order_loads == UNKNOWN && summary->worked_loads >= total->compulsory_loads)
        print_cause(
            summary->worked_loads - total->compulsory_loads,
            "from the task order or from choices: without residency, the trace cannot tell which");
    if (total->approximate && total->order_loads != UNKNOWN)
        prose_print(INDENT, "The optimum is approximate, as tiles differ in size.");
    if (total->loads > summary->worked_loads)
        prose_print(INDENT, "Other nodes took %s more, such as write-backs.",
                    format_count(total->loads - summary->worked_loads).text);
}

static void print_eviction_counts(const Summary *summary)
{
    const Hindsight *hindsight = summary->hindsight;
    const uint32_t *counts = hindsight->counts;
    uint32_t only_copies = 0;
    Time stalls[N_EVICTION_KINDS] = {0};
    for (const Eviction *at = hindsight->evictions;
         at < hindsight->evictions + hindsight->n_evictions; at++) {
        summary_add(&stalls[at->kind], at->stall);
        only_copies += at->better_is_only_copy;
    }
    static const struct {
        EvictionKind kind;
        const char *meaning;
    } kinds[] = {{EVICTION_HARMLESS, "the tile was dead, as no task would read that copy again"},
                 {EVICTION_FORCED, "the tile was needed again, and none there was dead"},
                 {EVICTION_NEEDLESS, "the tile was needed again, while a dead one stayed"}};
    prose_print("", "There %s %s eviction%s:", hindsight->n_evictions == 1 ? "was" : "were",
                format_count(hindsight->n_evictions).text, plural(hindsight->n_evictions));
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        EvictionKind kind = kinds[i].kind;
        g_autofree char *line = g_strdup_printf(
            "%s: %s%s", eviction_kind_name(kind), kinds[i].meaning,
            stalls[kind] > 0 ? short_text("; %s of stalls", format_span(stalls[kind]).text).text
                             : "");
        print_cause(counts[kind], line);
    }
    if (counts[EVICTION_NEEDLESS] > 1)
        prose_print(INDENT, "One dead tile can make many evictions needless, so not all of these "
                            "reloads could be saved.");
    if (only_copies > 0)
        prose_print(INDENT,
                    "In %s of the needless ones, every dead tile was an only copy, which takes a "
                    "write-back.",
                    format_count(only_copies).text);
}

static void append_tile(GString *text, const char *before, const Run *run, uint32_t copy,
                        const char *after)
{
    const char *name = run_copy_name(run, copy);
    if (name)
        g_string_append_printf(text, "%s%s%s", before, name, after);
}

static void print_eviction(const Run *run, const Eviction *eviction, guint number,
                           const char *arguments)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (eviction->stall > 0)
        g_string_printf(text, "%s stall: ", format_span(eviction->stall).text);
    g_string_append(text, run->nodes[run->copies[eviction->victim].node].name);
    append_tile(text, " evicted ", run, eviction->victim, "");
    append_tile(text, " for ", run, eviction->made_room_for, "");
    g_string_append_printf(text, " and needed it %s later",
                           format_span(eviction_needed_after(run, eviction)).text);
    append_tile(text, "; ", run, eviction->better_victim, " was dead");
    ShortText lead = short_text(INDENT "%u. ", number);
    prose_print(lead.text, "%s%s.", text->str,
                eviction->kind == EVICTION_FORCED ? "; none was dead" : "");
    printf("%*stilereel why %s --eviction %u -o why.mp4\n", (int)strlen(lead.text), "", arguments,
           number);
}

/* The last place goes to the costliest needless eviction, if no other has. */
static void print_costliest(const Summary *summary, const char *arguments)
{
    g_autoptr(GPtrArray) ranked = hindsight_rank(summary->hindsight, summary->run);
    gboolean owes_needless = summary->total.needless_evictions > 0;
    for (guint i = 0, shown = 0; i < ranked->len && shown < EVICTIONS_SHOWN; i++) {
        const Eviction *eviction = ranked->pdata[i];
        owes_needless &= eviction->kind != EVICTION_NEEDLESS;
        if (eviction->kind == EVICTION_HARMLESS || (owes_needless && shown + 1 == EVICTIONS_SHOWN))
            continue;
        if (shown++ == 0)
            puts(summary_knows_stalls(summary)
                     ? "\nThe costliest, by how long a worker then waited for the reload:"
                     : "\nStalls are unknown here. These tiles were needed again soonest:");
        if (i >= shown)
            puts(INDENT "And the costliest that was needless:");
        print_eviction(summary->run, eviction, i + 1, arguments);
    }
}

static void print_evictions(const Summary *summary, const char *arguments)
{
    const char *obstacle = eviction_story_obstacle(summary);
    if (obstacle) {
        prose_print("", "The trace %s.", obstacle);
    } else if (summary->hindsight->n_evictions == 0) {
        prose_print("", "Nothing was evicted.");
    } else {
        print_eviction_counts(summary);
        print_costliest(summary, arguments);
    }
}

void report_why_text(const Summary *summary, const char *label, const char *arguments)
{
    report_simulation(summary->run);
    print_verdict(summary, label);
    print_time(summary);
    print_waits(summary);
    print_busiest_link(summary);
    print_floor(summary);
    putchar('\n');
    print_loads(summary);
    putchar('\n');
    print_evictions(summary, arguments);
    if (summary->total.evictions <= 0 || summary->total.choice_loads <= 0 ||
        summary->run->simulation)
        return;
    puts("\nThis is hindsight, not a forecast: in a real run, other evictions change the schedule "
         "too.");
}

void report_why_story(const EvictionStory *story)
{
    report_simulation(story->summary->run);
    prose_print("", "%s: an eviction at %s ms", story->title,
                format_exact_ms(story->eviction->time).text);
    for (StoryStep step = 0; step < N_STEPS; step++)
        prose_print(short_text(INDENT "%d. ", step + 1).text, "%s %s", story->headings[step],
                    story->details[step]);
}
