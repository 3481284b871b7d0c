/* Every sentence here states something measured, or says that the trace cannot tell. None promises
 * a gain: other evictions change the schedule too, and can make a real run worse. */
#include "replay/analyses/explanation.h"

#include "replay/analyses/bound.h"
#include "replay/analyses/eviction_story.h"
#include "replay/analyses/idle.h"
#include "replay/analyses/time_account.h"

#include <math.h>

static ExplanationLine *G_GNUC_PRINTF(3, 4)
    add_line(GArray *lines, ExplanationLineKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ExplanationLine line = {kind, 0, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_array_append_val(lines, line);
    return &g_array_index(lines, ExplanationLine, lines->len - 1);
}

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

/* From this share of the loading and making room on, allocating is named in the verdict. */
#define MUCH_ALLOCATING 0.25

static const char *verdict_of(const Summary *summary, Bound bound)
{
    const NodeSummary *total = &summary->total;
    double moving =
        (double)total->time[ACTIVITY_LOADING] + (double)total->time[ACTIVITY_MAKING_ROOM];
    double allocating = (double)total->allocating;
    if (bound != BOUND_TRANSFERS || allocating <= 0 || allocating < MUCH_ALLOCATING * moving)
        return verdicts[bound];
    return allocating > moving / 2 ? "is bound by allocating memory, more than by transfers"
                                   : "is bound by transfers and by allocating memory";
}

static void tell_verdict(GArray *lines, const Summary *summary, const char *label)
{
    const Run *run = summary->run;
    ShortText makespan = format_span(interval_length(run->window));
    Bound bound = bound_of(summary, 0);
    uint32_t worker = bound_by_one_worker(summary, 0);
    if (worker != NONE && run->n_workers > 1)
        add_line(lines, LINE_STATEMENT, "%s took %s, and %s: %s computes for %s of that.", label,
                 makespan.text, verdicts[bound], run_worker_name(run, worker),
                 percent((double)summary->workers[worker].computing /
                         (double)interval_length(run->window))
                     .text);
    else if (bound != BOUND_UNKNOWN)
        add_line(lines, LINE_STATEMENT, "%s took %s, and %s.", label, makespan.text,
                 verdict_of(summary, bound));
    else if (!run_knows(run, KNOWS_TIMES))
        add_line(
            lines, LINE_STATEMENT,
            "%s: only its loads and evictions are simulated, so what would bound it is unknown.",
            label);
    else if (run->n_tasks == 0 || interval_length(run->window) == 0)
        add_line(lines, LINE_STATEMENT,
                 "%s took %s%s. The trace has no tasks that take time, so it cannot tell what "
                 "bounds the run, nor its floor.",
                 label, makespan.text,
                 run->n_tasks == 0 && run->n_transfers > 0 ? ", from its first transfer to its last"
                                                           : "");
    else
        add_line(lines, LINE_STATEMENT,
                 "%s took %s. The trace records no waits, so it cannot tell whether transfers "
                 "or idle time bound it; record "
                 "with no STARPU_FXT_EVENTS filter, or give a log wait rows.",
                 label, makespan.text);
}

static void tell_estimates(GArray *lines, const Summary *summary)
{
    const NodeSummary *total = &summary->total;
    if (!total->time_is_estimate)
        return;
    if (total->time[ACTIVITY_MAKING_ROOM] == UNKNOWN)
        add_line(lines, LINE_DETAIL,
                 "These are estimates: the trace does not say when workers make room, "
                 "so that time hides in them.");
    else if (total->overlap > 0)
        add_line(lines, LINE_DETAIL,
                 "Computing and making room are estimates, as the latter hides the true "
                 "end of some tasks.");
    if (total->time[ACTIVITY_LOADING] > 0 && !run_activities(summary->run)->knows_arrivals)
        add_line(lines, LINE_DETAIL,
                 "Loading may be too high: the trace does not say when each operand arrived.");
}

static void tell_allocating(GArray *lines, const Summary *summary)
{
    const NodeSummary *total = &summary->total;
    if (summary_time_share(summary, total->allocating) < NOTABLE_ALLOCATING)
        return;
    ShortText all = format_span(total->allocating), in_ram = format_span(total->allocating_in_ram);
    ShortText where = !gpus_work(summary->run) || total->allocating_in_ram <= total->allocating / 10
                          ? short_text("%s", "")
                      : g_str_equal(all.text, in_ram.text)
                          ? short_text(" in RAM")
                          : short_text(", %s of it in RAM", in_ram.text);
    add_line(lines, LINE_DETAIL, "Of their %s of making room, %s went to allocating and freeing%s.",
             format_span(total->time[ACTIVITY_MAKING_ROOM]).text, all.text, where.text);
}

static void tell_pauses(GArray *lines, const Summary *summary)
{
    Interval stretches[MOST_IDLE_STRETCHES];
    Time paused = 0;
    for (unsigned i = idle_long_stretches(summary->run, stretches); i-- > 0;)
        paused += interval_length(stretches[i]);
    Bound rest = bound_of(summary, paused);
    gboolean differs = rest != BOUND_UNKNOWN && rest != bound_of(summary, 0);
    if (paused > 0)
        add_line(lines, LINE_DETAIL, "For %s nothing ran or moved, as in a pause.%s%s%s",
                 format_span(paused).text, differs ? " The rest of the run " : "",
                 differs ? verdicts[rest] : "", differs ? "." : "");
}

static void tell_time(GArray *lines, const Summary *summary)
{
    const Run *run = summary->run;
    const Time *time = summary->total.time;
    g_autoptr(GString) shares = g_string_new(NULL);
    for (Activity activity = 0; activity < N_ACTIVITIES; activity++)
        if (time[activity] > 0 &&
            (activity != ACTIVITY_MAKING_ROOM || summary->total.evictions != 0 ||
             summary_time_share(summary, time[activity]) >= NOTABLE_ALLOCATING))
            g_string_append_printf(shares, "%s%s %s", shares->len ? ", " : "",
                                   percent(summary_time_share(summary, time[activity])).text,
                                   activity_name(activity));
    if (shares->len == 0)
        return;
    add_line(lines, LINE_DETAIL, "The time of its %s %sworker%s: %s.",
             summary->n_working == 1 ? "one" : format_count(summary->n_working).text,
             gpus_work(run) ? "GPU " : "", plural(summary->n_working), shares->str);
    tell_allocating(lines, summary);
    tell_estimates(lines, summary);
    tell_pauses(lines, summary);
    if (run->n_ranks > 1 && time[ACTIVITY_IDLE] > 0)
        add_line(lines, LINE_DETAIL,
                 "A task is not ready until its messages have come, so waiting for "
                 "another rank counts as idle.");
}

/* For a trace of messages, which has waits and no tasks. */
static void tell_waits(GArray *lines, const Summary *summary)
{
    if (summary->total.in_collectives == UNKNOWN)
        return;
    RankShares shares = time_account_ranks(summary);
    add_line(lines, LINE_DETAIL,
             "Its ranks spent %s of their time waiting for a late sender, and %s in collectives.",
             percent(shares.waiting).text, percent(shares.in_collectives).text);
}

static void tell_busiest_link(GArray *lines, const Summary *summary)
{
    const Run *run = summary->run;
    uint32_t busiest = NONE;
    for (uint32_t i = 0; i < run->n_links; i++)
        if (summary->links[i].busy > (busiest == NONE ? 0 : summary->links[busiest].busy))
            busiest = i;
    if (busiest == NONE)
        return;
    const LinkSummary *link = &summary->links[busiest];
    add_line(lines, LINE_DETAIL, "The busiest link, from %s to %s, was busy for %s%s%s.",
             run->nodes[run->links[busiest].from].name, run->nodes[run->links[busiest].to].name,
             format_span(link->busy).text, link->rate > 0 ? ", at " : "",
             link->rate > 0 ? format_rate(link->rate).text : "");
}

static void tell_floor(GArray *lines, const Summary *summary)
{
    const Run *run = summary->run;
    Floor floor = floor_of(summary);
    if (floor.time <= 0)
        return;

    g_autofree char *cause =
        floor.worker != NONE
            ? g_strdup_printf("the busiest worker, %s, computes for that long",
                              run_worker_name(run, floor.worker))
            : g_strdup_printf(
                  "the bytes that %s must load take that long at %s, the best rate seen",
                  run->nodes[floor.node].name, format_rate(floor.rate).text);
    add_line(lines, LINE_DETAIL,
             "With this order and placement, no choice of evictions can beat a floor of %s: %s.",
             format_span(floor.time).text, cause);
}

/* What is 0, or unknown, is left out. */
static void tell_cause(GArray *lines, int64_t loads, const char *cause)
{
    if (loads > 0)
        add_line(lines, LINE_COUNT, "%s", cause)->count = loads;
}

/* It is interned. */
static const char *against_optimum(const Summary *summary)
{
    double times = summary_times_optimal(summary);
    gboolean exact = summary_optimum_is_exact(&summary->total);
    if (isnan(times))
        return "";
    if (times == 1)
        return exact ? ", the fewest that this task order allows"
                     : ", and no way to fewer was found for this task order";
    return text_intern_printf(", %.2f times the %s for this task order", times,
                              exact ? "optimum" : "fewest found");
}

static void tell_loads(GArray *lines, const Summary *summary)
{
    const Run *run = summary->run;
    const NodeSummary *total = &summary->total;
    if (total->loads == 0) {
        add_line(lines, LINE_STATEMENT, "Nothing was loaded.");
        return;
    }
    if (total->loads == UNKNOWN || total->first_loads == UNKNOWN ||
        summary->worked_loads == UNKNOWN) {
        add_line(lines, LINE_STATEMENT, "The causes of its %s%sloads are unknown: %s.",
                 total->loads == UNKNOWN ? "" : format_count(total->loads).text,
                 total->loads == UNKNOWN ? "" : " ",
                 run->n_violations > 0
                     ? "a law fails"
                     : "they need both the transfers and the tiles that each task used");
        return;
    }
    if (summary->worked_loads == 0)
        add_line(lines, LINE_STATEMENT, "%s made no loads.", working_nodes(run));
    else
        add_line(lines, LINE_STATEMENT, "%s made %s load%s%s:", working_nodes(run),
                 format_count(summary->worked_loads).text, plural(summary->worked_loads),
                 against_optimum(summary));
    tell_cause(lines, total->first_loads, "from bringing each tile in for the first time");
    tell_cause(lines, total->placement_loads,
               run->n_ranks > 1 && !gpus_work(run)
                   ? "from placement: a task runs on one rank, and its tile is on another"
                   : "from placement: a tile's tasks run on several nodes");
    tell_cause(lines, total->order_loads,
               summary_optimum_is_exact(total)
                   ? "from the task order: even the best evictions would need them"
                   : "from the task order: even the best evictions found would need them");
    tell_cause(lines, total->migration_loads,
               "from migrations: the program moved the tile to another owner");
    tell_cause(lines, total->choice_loads - MAX(total->migration_loads, 0),
               total->evictions > 0
                   ? "from eviction and prefetch choices"
                   : "from other choices, such as prefetches, or copies dropped and fetched again");
    if (total->order_loads == UNKNOWN && summary->worked_loads >= total->compulsory_loads)
        tell_cause(
            lines, summary->worked_loads - total->compulsory_loads,
            "from the task order or from choices: without residency, the trace cannot tell which");
    if (!summary_optimum_is_exact(total))
        add_line(lines, LINE_DETAIL,
                 "Tiles differ in size, so the optimum is approximate: fewer loads might fit in "
                 "the same bytes.");
    if (total->loads > summary->worked_loads)
        add_line(lines, LINE_DETAIL, "Other nodes took %s more, such as write-backs.",
                 format_count(total->loads - summary->worked_loads).text);
}

static void tell_eviction_counts(GArray *lines, const Summary *summary)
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
                 {EVICTION_FORCED, "the tile was needed again, and no dead one could go"},
                 {EVICTION_NEEDLESS, "the tile was needed again, while a dead one stayed"},
                 {EVICTION_REQUESTED, "the program asked for them"},
                 {EVICTION_UNJUDGED, "that depends on the tasks after the cut"}};
    add_line(lines, LINE_STATEMENT,
             "There %s %s eviction%s:", hindsight->n_evictions == 1 ? "was" : "were",
             format_count(hindsight->n_evictions).text, plural(hindsight->n_evictions));
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        EvictionKind kind = kinds[i].kind;
        g_autofree char *line = g_strdup_printf(
            "%s: %s%s", kind == EVICTION_UNJUDGED ? "unknown" : eviction_kind_name(kind),
            kinds[i].meaning,
            stalls[kind] > 0 ? short_text("; %s of stalls", format_span(stalls[kind]).text).text
                             : "");
        tell_cause(lines, counts[kind], line);
    }
    if (counts[EVICTION_NEEDLESS] > 1)
        add_line(lines, LINE_DETAIL,
                 "One dead tile can make many evictions needless, so not all of these "
                 "reloads could be saved.");
    if (only_copies > 0)
        add_line(lines, LINE_DETAIL,
                 "In %s of the needless ones, every dead tile was an only copy, which takes a "
                 "write-back.",
                 format_count(only_copies).text);
}

static void tell_evictions(GArray *lines, const Summary *summary)
{
    const char *obstacle = eviction_story_obstacle(summary);
    if (obstacle)
        add_line(lines, LINE_STATEMENT, "The trace %s.", obstacle);
    else if (summary->hindsight->n_evictions == 0)
        add_line(lines, LINE_STATEMENT, "Nothing was evicted.");
    else
        tell_eviction_counts(lines, summary);
}

static void clear_line(gpointer line)
{
    g_free(((ExplanationLine *)line)->text);
}

GArray *explanation_of_run(const Summary *summary, const char *label)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(ExplanationLine));
    g_array_set_clear_func(lines, clear_line);
    tell_verdict(lines, summary, label);
    tell_time(lines, summary);
    tell_waits(lines, summary);
    tell_busiest_link(lines, summary);
    tell_floor(lines, summary);
    tell_loads(lines, summary);
    tell_evictions(lines, summary);
    return lines;
}

static void append_tile(GString *text, const char *before, const Run *run, uint32_t copy,
                        const char *after)
{
    const char *name = run_copy_name(run, copy);
    if (name)
        g_string_append_printf(text, "%s%s%s", before, name, after);
}

char *explanation_of_eviction(const Run *run, const Eviction *eviction)
{
    GString *text = g_string_new(NULL);
    if (eviction->n_waits > 1)
        g_string_printf(text, "%s stall, in %s waits: ", format_span(eviction->stall).text,
                        format_count(eviction->n_waits).text);
    else if (eviction->stall > 0)
        g_string_printf(text, "%s stall: ", format_span(eviction->stall).text);
    g_string_append(text, run->nodes[run->copies[eviction->victim].node].name);
    append_tile(text, " evicted ", run, eviction->victim, "");
    append_tile(text, " for ", run, eviction->made_room_for, "");
    g_string_append_printf(text, " and needed it %s later",
                           format_span(eviction_needed_after(run, eviction)).text);
    append_tile(text, "; ", run, eviction->better_victim, " was dead");
    g_string_append(text, eviction->kind == EVICTION_FORCED ? "; it was forced." : ".");
    return g_string_free(text, FALSE);
}

const char *explanation_of_ranking(const Summary *summary)
{
    return summary_knows_stalls(summary)
               ? "The costliest, by how long a worker then waited for the reload:"
               : "Stalls are unknown here. These tiles were needed again soonest:";
}

const char *explanation_caveat(const Summary *summary)
{
    gboolean blames = summary->total.evictions > 0 && summary->total.choice_loads > 0;
    return blames && run_knows(summary->run, KNOWS_TIMES)
               ? "This is hindsight, not a forecast: in a real run, other evictions change the "
                 "schedule too."
               : NULL;
}
