#include "replay/path/path.h"

#include "base/array.h"
#include "replay/analyses/activity.h"
#include "replay/path/submission.h"

gboolean path_is_known(const Run *run)
{
    return run_knows(run, KNOWS_TASKS | KNOWS_TIMES) && run->n_tasks > 0 &&
           interval_length(run->window) > 0;
}

static uint32_t last_task(const Run *run)
{
    uint32_t last = 0;
    for (uint32_t i = 0; i < run->n_tasks; i++)
        if (run->tasks[i].end == run->work.end)
            last = i;
    return last;
}

/* How many spans come before the first of that worker to start at `time` or later. */
static uint32_t count_spans_before(const Activities *activities, uint32_t worker, Time time)
{
    uint32_t low = 0;
    for (uint32_t high = activities->n_spans; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        const ActivitySpan *span = &activities->spans[middle];
        if (span->worker < worker || (span->worker == worker && span->start < time))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void append_part(GArray *steps, PathStep step, Interval part, PathKind kind)
{
    if (interval_length(part) > 0)
        g_array_append_vals(
            steps, &(PathStep){part.start, part.end, step.task, step.worker, NONE, kind}, 1);
}

/* Latest first. Some of a task's recorded time can be its worker's making room: see activity.h. */
static void append_task(const Run *run, GArray *steps, PathStep step)
{
    const Activities *activities = run_activities(run);
    Interval left = {step.start, step.end};
    for (uint32_t i = count_spans_before(activities, step.worker, step.end); i-- > 0;) {
        const ActivitySpan *span = &activities->spans[i];
        if (span->worker != step.worker || span->end <= left.start)
            break;
        if (span->activity != ACTIVITY_MAKING_ROOM)
            continue;
        Interval room = interval_intersect(left, (Interval){span->start, span->end});
        append_part(steps, step, (Interval){room.end, left.end}, PATH_COMPUTING);
        append_part(steps, step, room, PATH_MAKING_ROOM);
        left.end = room.start;
    }
    append_part(steps, step, left, PATH_COMPUTING);
}

static gpointer path_new(const Run *run)
{
    g_autoptr(GArray) backwards = g_array_new(FALSE, FALSE, sizeof(PathStep));
    /* The window goes on after the last task only where tiles keep evicting each other. */
    append_part(backwards, (PathStep){.task = NONE, .worker = NONE},
                (Interval){run->work.end, run->window.end}, PATH_MAKING_ROOM);
    Path *path = g_new(Path, 1);
    path->last_task = last_task(run);
    PathWalk walk = path_walk_new(run, run->work, path_step_of_task(run, path->last_task));
    for (PathStep step; path_walk_next(&walk, &step);) {
        if (step.kind == PATH_COMPUTING)
            append_task(run, backwards, step);
        else
            g_array_append_val(backwards, step);
    }
    PathStep *steps = path->steps = array_steal(backwards, &path->n_steps);
    for (uint32_t i = 0; i < path->n_steps / 2; i++) {
        PathStep later = steps[i];
        steps[i] = steps[path->n_steps - 1 - i];
        steps[path->n_steps - 1 - i] = later;
    }
    return path;
}

static void path_free(gpointer path)
{
    g_free(((Path *)path)->steps);
    g_free(path);
}

const Path *run_path(const Run *run)
{
    return path_is_known(run) ? run_analysis(run, path_new, path_free) : NULL;
}

/* `places` tells where in `shares` each key is. */
static void add_share(GArray *shares, GHashTable *places, uint64_t key, PathShare share)
{
    uint32_t place = map_get(places, key);
    if (place != NONE) {
        g_array_index(shares, PathShare, place).time += share.time;
        return;
    }
    map_set(places, key, shares->len);
    g_array_append_val(shares, share);
}

static int longest_first(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const PathShare *)b)->time, ((const PathShare *)a)->time);
}

PathTotals *path_totals_new(const Run *run, Interval window)
{
    const Path *path = run_path(run);
    if (!path)
        return NULL;
    PathTotals totals = {.kernels = g_array_new(FALSE, FALSE, sizeof(PathShare)),
                         .links = g_array_new(FALSE, FALSE, sizeof(PathShare))};
    g_autoptr(GHashTable) kernel_places = map_new(), link_places = map_new();
    Time longest[N_PATH_KINDS] = {0};
    for (const PathStep *step = path->steps; step < path->steps + path->n_steps; step++) {
        Time time = interval_length(interval_intersect(window, (Interval){step->start, step->end}));
        if (time == 0)
            continue;
        totals.length += time;
        totals.times[step->kind] += time;
        totals.counts[step->kind]++;
        if (step->kind == PATH_UNEXPLAINED && step->end - step->start < SHORT_GAP) {
            totals.n_short_gaps++;
            totals.short_gaps += time;
        }
        if (time > longest[step->kind]) {
            longest[step->kind] = time;
            totals.longest[step->kind] = step;
        }
        if (step->kind == PATH_COMPUTING) {
            const char *name = run->tasks[step->task].name;
            if (!node_kind_does_work(run->nodes[run->workers[step->worker].node].kind,
                                     run->busy_kinds))
                totals.beside_gpus += time;
            add_share(totals.kernels, kernel_places, GPOINTER_TO_SIZE(name),
                      (PathShare){time, name, NONE, NONE});
        } else if (step->transfer != NONE) {
            const Transfer *transfer = &run->transfers[step->transfer];
            add_share(totals.links, link_places, link_key(transfer->from, transfer->to),
                      (PathShare){time, NULL, transfer->from, transfer->to});
        }
    }
    g_array_sort(totals.kernels, longest_first);
    g_array_sort(totals.links, longest_first);
    return g_memdup2(&totals, sizeof totals);
}

void path_totals_free(PathTotals *totals)
{
    g_array_unref(totals->kernels);
    g_array_unref(totals->links);
    g_free(totals);
}

gboolean path_kind_is_recorded(const Run *run, PathKind kind)
{
    /* A transfer is on the path only as one that some task needs. */
    gboolean follows_tiles = run_knows(run, KNOWS_TRANSFERS | KNOWS_OPERANDS);
    switch (kind) {
    case PATH_LOAD:
        return follows_tiles;
    case PATH_MESSAGE:
        return follows_tiles || run->n_ranks == 1;
    case PATH_MAKING_ROOM:
        return run_knows(run, KNOWS_MAKING_ROOM);
    case PATH_SUBMISSION:
        return submissions_are_known(run);
    default:
        return TRUE;
    }
}

const char *path_kind_name(PathKind kind)
{
    static const char *const names[N_PATH_KINDS] = {
        "computing", "loads", "messages", "making room", "submitting tasks", "unexplained"};
    return names[kind];
}

const char *bound_name(Bound bound)
{
    static const char *const names[] = {NULL, "transfers", "computing", "idle"};
    return names[bound];
}

static const Bound bounds_of_kinds[N_PATH_KINDS] = {
    [PATH_COMPUTING] = BOUND_COMPUTING, [PATH_LOAD] = BOUND_TRANSFERS,
    [PATH_MESSAGE] = BOUND_TRANSFERS,   [PATH_MAKING_ROOM] = BOUND_TRANSFERS,
    [PATH_SUBMISSION] = BOUND_IDLE,     [PATH_UNEXPLAINED] = BOUND_IDLE};

Bound path_bound(const Run *run, const PathTotals *totals)
{
    if (!totals || totals->length == 0)
        return BOUND_UNKNOWN;
    Time times[BOUND_IDLE + 1] = {0};
    for (PathKind kind = 0; kind < N_PATH_KINDS; kind++)
        times[bounds_of_kinds[kind]] += totals->times[kind];
    Bound longest = BOUND_TRANSFERS;
    for (Bound bound = BOUND_COMPUTING; bound <= BOUND_IDLE; bound++)
        if (times[bound] > times[longest])
            longest = bound;
    /* Transfers that cannot be followed look like unexplained time. */
    if (longest == BOUND_IDLE && !path_kind_is_recorded(run, PATH_LOAD) &&
        totals->times[PATH_UNEXPLAINED] > totals->times[PATH_SUBMISSION])
        return BOUND_UNKNOWN;
    return longest;
}

PathKind path_leading_kind(const PathTotals *totals, Bound bound)
{
    PathKind leading = N_PATH_KINDS;
    for (PathKind kind = 0; kind < N_PATH_KINDS; kind++)
        if (bounds_of_kinds[kind] == bound &&
            (leading == N_PATH_KINDS || totals->times[kind] > totals->times[leading]))
            leading = kind;
    return leading == N_PATH_KINDS ? PATH_UNEXPLAINED : leading;
}
