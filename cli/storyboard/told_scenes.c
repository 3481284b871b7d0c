#include "cli/storyboard/told_scenes.h"

#include "render/views/view.h"
#include "replay/analyses/activity_totals.h"
#include "replay/analyses/eviction_story.h"
#include "replay/explanation/explanation_lines.h"
#include "replay/explanation/finding.h"
#include "replay/explanation/fit.h"
#include "replay/explanation/gap.h"
#include "replay/explanation/lever_text.h"

/* A close look shows about this many tasks of each worker, or this many messages. */
#define TASKS_IN_VIEW 24
#define MESSAGES_IN_VIEW 24
#define WINDOWS_TRIED 100
/* An eviction is told if the reloads after evictions take this share of the wait for data. */
#define MUCH_STALLING 0.4

static void clear_scene(gpointer scene)
{
    g_ptr_array_unref(((ToldScene *)scene)->keys);
}

/* It is valid until the next is added. */
static ToldScene *add_scene(GArray *scenes, const char *name, unsigned runs, double played,
                            double held)
{
    ToldScene scene = {name, runs, g_ptr_array_new(), .played = played, .held = held};
    g_array_append_val(scenes, scene);
    return &g_array_index(scenes, ToldScene, scenes->len - 1);
}

static void G_GNUC_PRINTF(3, 4) set_key(ToldScene *scene, const char *key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *value = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(scene->keys, (gpointer)key);
    g_ptr_array_add(scene->keys, (gpointer)text_intern(value));
}

static RunSet only_run(const RunSet *set, unsigned run)
{
    return (RunSet){{set->runs[run]}, {set->labels[run]}, .n_runs = 1};
}

static gboolean can_draw_tiles(const RunSet *set)
{
    return view_suits(set, view_named("overview"));
}

static gboolean can_play(const RunSet *set)
{
    return view_choose(set, NULL, NULL) != NULL;
}

/* The overview needs least explaining. */
static void choose_view(ToldScene *scene, const RunSet *set)
{
    if (can_draw_tiles(set))
        set_key(scene, "view", "overview");
}

static void tell_what_fits(GArray *scenes, const RunSet *set, unsigned index)
{
    RunSet alone = only_run(set, index);
    Fit fit = fit_of(run_totals_summary(alone.runs[0]));
    if (!can_draw_tiles(&alone) || !fit.headline)
        return;
    ToldScene *scene = add_scene(scenes, "tiles", 1U << index, 0, 5);
    set_key(scene, "headline", "%s", fit.headline);
    set_key(scene, "title", "%s%s",
            set->n_runs > 1 ? text_intern_printf("%s: ", alone.labels[0]) : "", fit.sizes);
    set_key(scene, "view", "overview");
    set_key(scene, "at", "50%%");
    scene->hidden = PART_CLOCK | PART_COUNTS | PART_MARKS;
}

/* How far the workers' shares of each activity, in a window that counts from the run's first task,
 * lie from those of the whole run. */
static double distance_from_whole(const ActivityTotals *totals, const Run *run, Interval window)
{
    double before[N_ACTIVITIES], after[N_ACTIVITIES], whole[N_ACTIVITIES], distance = 0;
    activity_totals_until(totals, run->window.start + window.start, before);
    activity_totals_until(totals, run->window.start + window.end, after);
    activity_totals_until(totals, run->window.end, whole);
    for (Activity activity = 0; activity < N_ACTIVITIES; activity++) {
        double time =
            after[activity] * (double)window.end - before[activity] * (double)window.start;
        distance += fabs(time / (double)interval_length(window) - whole[activity]);
    }
    return distance;
}

/* The window of that length that is most like the whole of each run. A close look must not show the
 * worst moment as if it were usual. */
static Interval find_typical_window(const RunSet *set, Time length, Time shortest)
{
    double distances[WINDOWS_TRIED] = {0};
    Time step = (shortest - length) / WINDOWS_TRIED;
    for (unsigned r = 0; r < set->n_runs; r++) {
        const Run *run = set->runs[r];
        g_autofree uint8_t *counted = g_new(uint8_t, run->n_nodes + 1);
        for (uint32_t i = 0; i < run->n_nodes; i++)
            counted[i] = node_kind_does_work(run->nodes[i].kind, run->busy_kinds);
        ActivityTotals *totals = activity_totals_new(run, counted);
        for (int i = 0; totals && i < WINDOWS_TRIED; i++)
            distances[i] +=
                distance_from_whole(totals, run, (Interval){i * step, i * step + length});
        g_clear_pointer(&totals, activity_totals_free);
    }
    int best = WINDOWS_TRIED / 2;
    for (int i = 0; i < WINDOWS_TRIED; i++)
        if (distances[i] < distances[best])
            best = i;
    return (Interval){best * step, best * step + length};
}

/* Zooms the scene in to that share of the shortest run, unless that is most of it. */
static void look_closely(ToldScene *scene, const RunSet *set, double share)
{
    Time shortest = NEVER, unit = 1;
    for (unsigned r = 0; r < set->n_runs; r++)
        shortest = MIN(shortest, interval_length(set->runs[r]->window));
    Time length = llround(share * (double)shortest);
    if (share > 0.5 || length == 0)
        return;
    while (100 * unit < length)
        unit *= 10;
    length -= length % unit;
    Time start = find_typical_window(set, length, shortest).start;
    start += set->n_runs > 1 ? 0 : set->runs[0]->window.start;
    start += (unit - start % unit) % unit;
    set_key(scene, "title", "A typical %s of %s", format_span(length).text,
            set->n_runs > 1 ? "both runs" : set->labels[0]);
    set_key(scene, "from", "%sms", format_exact_ms(start).text);
    set_key(scene, "to", "%sms", format_exact_ms(start + length).text);
}

/* Where GPUs do the work, the CPUs are shown only if they may be what the GPUs wait for. */
static void show_workers(ToldScene *scene, const RunSet *set, TimePart part)
{
    const Summary *summary = run_totals_summary(set->runs[0]);
    int64_t tasks = summary_of_working_nodes(summary, offsetof(NodeSummary, tasks));
    gboolean only_gpus = part != TIME_FOR_TASKS;
    for (unsigned r = 0; r < set->n_runs; r++)
        only_gpus &= explanation_gpus_work(set->runs[r]);
    set_key(scene, "view", "workers");
    if (only_gpus)
        set_key(scene, "nodes", "gpu");
    look_closely(scene, set, (double)TASKS_IN_VIEW * summary->n_working / (double)MAX(tasks, 1));
}

static gboolean tell_messages(GArray *scenes, const RunSet *set, const PathTotals *path)
{
    if (!path || path->counts[PATH_MESSAGE] == 0)
        return FALSE;
    ToldScene *scene = add_scene(scenes, "cause", 1, 0, 8);
    set_key(scene, "headline",
            "Each step waits for a message: a chain of %s takes %s of the run's %s",
            format_count(path->counts[PATH_MESSAGE]).text,
            format_span(path->times[PATH_MESSAGE]).text, format_span(path->length).text);
    set_key(scene, "view", "path");
    look_closely(scene, set, (double)MESSAGES_IN_VIEW / path->counts[PATH_MESSAGE]);
    set_key(scene, "caption", "Each arrow is a message that the next task had to wait for");
    return TRUE;
}

static gboolean tell_early_prefetches(GArray *scenes, const Summary *summary)
{
    MemoryShares shares;
    if (!finding_of_memory(summary, &shares) || !finding_prefetches_too_early(summary, shares))
        return FALSE;
    ToldScene *scene = add_scene(scenes, "cause", 1, 0, 8);
    set_key(scene, "headline",
            "Prefetches come too early: %s of the memory holds tiles that no task has used yet",
            explanation_percent(shares.of[MEMORY_EARLY] + shares.of[MEMORY_UNUSED]).text);
    set_key(scene, "title", "What the memory of %s holds",
            explanation_working_nodes(summary->run, FALSE));
    set_key(scene, "view", "memory");
    return TRUE;
}

/* The costliest needless one, or else the costliest. */
static gboolean tell_eviction(GArray *scenes, const Summary *summary)
{
    if (eviction_story_obstacle(summary) || !summary_knows_stalls(summary))
        return FALSE;
    g_autoptr(GPtrArray) ranked = hindsight_rank(summary->hindsight, summary->run);
    Time stalls = 0;
    guint needless = 0;
    for (guint i = ranked->len; i-- > 0;) {
        const Eviction *eviction = ranked->pdata[i];
        uint32_t node = summary->run->copies[eviction->victim].node;
        if (!node_kind_does_work(summary->run->nodes[node].kind, summary->run->busy_kinds))
            continue;
        stalls += eviction->stall;
        if (eviction->kind == EVICTION_NEEDLESS && eviction->stall > 0)
            needless = i;
    }
    double share = (double)stalls / (double)summary->total.time[ACTIVITY_LOADING];
    if (!(share >= MUCH_STALLING))
        return FALSE;
    ToldScene *scene = add_scene(scenes, "cause", 1, 17, 0);
    set_key(scene, "headline", "%s of the wait for data is for evicted tiles, like this one",
            explanation_percent(MIN(share, 1)).text);
    set_key(scene, "title", "One eviction");
    set_key(scene, "eviction", "%u", needless + 1);
    return TRUE;
}

static void tell_cause_of_run(GArray *scenes, const RunSet *set, TimePart part)
{
    static const char *const findings[N_TIME_PARTS] = {"one task follows another, with few waits",
                                                       "tasks wait for their tiles to load",
                                                       "work stops while room is made in memory",
                                                       "tasks wait for messages",
                                                       "tasks wait for those of other workers",
                                                       "tasks wait to be submitted",
                                                       "the time between tasks"};
    const Summary *summary = run_summary(set->runs[0]);
    g_autoptr(PathTotals) path = path_totals_new(summary->run, summary->window);
    gboolean moves_data = part == TIME_LOADING || part == TIME_MAKING_ROOM;
    if (!path || (part == TIME_FOR_MESSAGES && tell_messages(scenes, set, path)) ||
        (moves_data && tell_early_prefetches(scenes, summary)) ||
        (part == TIME_LOADING && tell_eviction(scenes, summary)))
        return;
    ToldScene *scene = add_scene(scenes, "cause", 1, 0, 7);
    set_key(scene, "headline", "Up close: %s", findings[part]);
    show_workers(scene, set, part);
    if (part == TIME_MAKING_ROOM &&
        summary->total.allocating > summary->total.time[ACTIVITY_MAKING_ROOM] / 2)
        set_key(scene, "caption", "%s of making room is allocating and freeing memory",
                explanation_percent((double)summary->total.allocating /
                                    (double)summary->total.time[ACTIVITY_MAKING_ROOM])
                    .text);
}

static void tell_cause_of_gap(GArray *scenes, const RunSet *set, const Gap *gap, TimePart part)
{
    const char *slower = set->labels[gap->slower], *faster = set->labels[!gap->slower];
    ToldScene *scene = add_scene(scenes, "cause", 3, 0, 8);
    if (part == TIME_COMPUTING)
        set_key(scene, "headline", "Up close: the tasks of %s and of %s", faster, slower);
    else
        set_key(scene, "headline", "Up close: %s is %s, where %s computes", slower,
                time_part_name(part), faster);
    show_workers(scene, set, part);
    if (gap->n_differences > 0)
        set_key(scene, "caption", "%s",
                gap_describe_difference(gap, gap->differences, set->labels));
}

/* A scene of that run beside the forecast of its best lever. */
static ToldScene *add_forecast(GArray *scenes, const RunSet *set, unsigned index, const char *name,
                               double played, double held)
{
    const Run *run = set->runs[index];
    const Levers *levers = run_levers(run);
    const Lever *best = levers->all;
    ToldScene *scene = add_scene(scenes, name, 1U << index, played, held);
    const char *whom = set->n_runs > 1 ? text_intern_printf(" %s", set->labels[index]) : "";
    set_key(scene, "headline", "%s would help%s%s: about %s, not %s", lever_name(best, TRUE), whom,
            levers->n_helpful > 1 ? " most" : "", forecast_format_time(best->trial.makespan).text,
            format_span(interval_length(run->window)).text);
    set_key(scene, "title", "Forecast: %s", forecast_format_range(best->trial.forecast).text);
    set_key(scene, "what-if", "%s", trial_settings(&best->trial));
    set_key(scene, "label", "%s", set->n_runs > 1 ? set->labels[index] : "recorded");
    set_key(scene, "label", "simulated");
    scene->has_own_labels = TRUE;
    return scene;
}

/* Adds to the result, which is the last scene so far, if there is nothing to race against. */
static void tell_what_would_help(GArray *scenes, const RunSet *set, unsigned index)
{
    RunSet alone = only_run(set, index);
    const Run *run = alone.runs[0];
    const Levers *levers = !run->simulation && path_is_known(run) ? run_levers(run) : NULL;
    if (!levers || scenes->len == 0)
        return;
    ToldScene *scene = &g_array_index(scenes, ToldScene, scenes->len - 1);
    const EnoughRoom *room = levers_only_more_room(run);
    if (room)
        set_key(scene, "caption", "By forecast, only much more memory would help: %s, not %s",
                enough_room_format(room, room->enough.room.amount).text,
                enough_room_format(room, room->recorded).text);
    else if (levers->n_helpful == 0)
        set_key(scene, "caption",
                "By forecast, more memory, faster links or better evictions would not help");
    if (levers->n_helpful == 0)
        return;
    if (can_play(&alone)) {
        scene = add_forecast(scenes, set, index, "forecast race", 8, 0);
        scene->hidden = PART_MARKS;
        choose_view(scene, &alone);
    }
    if (!view_suits(&alone, view_named("result")))
        return;
    scene = add_forecast(scenes, set, index, "forecast result", 0, 7);
    set_key(scene, "view", "result");
    if (set->n_runs > 1)
        set_key(scene, "caption", "%s takes %s with no such change", set->labels[!index],
                format_span(interval_length(set->runs[!index]->window)).text);
    else if (levers->n_helpful > 1)
        set_key(scene, "caption", "Next best: %s, about %s", lever_name(&levers->all[1], FALSE),
                forecast_format_time(levers->all[1].trial.makespan).text);
}

static void tell_result(GArray *scenes, const RunSet *set, Headline headline)
{
    if (!view_suits(set, view_named("result")))
        return;
    ToldScene *scene = add_scene(scenes, "result", (1U << set->n_runs) - 1, 0, 7);
    set_key(scene, "headline", "%s", headline.text);
    set_key(scene, "view", "result");
}

static void tell_run(GArray *scenes, const RunSet *set, Headline headline)
{
    tell_what_fits(scenes, set, 0);
    if (can_play(set)) {
        ToldScene *scene = add_scene(scenes, "run", 1, 11, 0);
        set_key(scene, "headline", "%s", headline.text);
        choose_view(scene, set);
    }
    tell_cause_of_run(scenes, set, headline.subject);
    tell_result(scenes, set, headline);
    tell_what_would_help(scenes, set, 0);
}

static void tell_race(GArray *scenes, const RunSet *set, Headline headline)
{
    Gap gap = gap_of(run_summary(set->runs[0]), run_summary(set->runs[1]));
    gboolean is_clear = gap_is_clear(&gap);
    tell_what_fits(scenes, set, !gap.slower);
    if (can_play(set)) {
        ToldScene *scene = add_scene(scenes, "race", 3, 11, 1);
        if (is_clear)
            set_key(scene, "headline", "%s pulls ahead of %s", set->labels[!gap.slower],
                    set->labels[gap.slower]);
        else
            set_key(scene, "headline", "%s", headline.text);
        choose_view(scene, set);
    }
    if (is_clear)
        tell_cause_of_gap(scenes, set, &gap, headline.subject);
    tell_result(scenes, set, headline);
    tell_what_would_help(scenes, set, gap.slower);
}

GArray *told_scenes_of(const RunSet *set)
{
    GArray *scenes = g_array_new(FALSE, FALSE, sizeof(ToldScene));
    g_array_set_clear_func(scenes, clear_scene);
    Headline headline = run_set_headline(set, NULL);
    if (headline.text)
        (set->n_runs > 1 ? tell_race : tell_run)(scenes, set, headline);
    return scenes;
}
