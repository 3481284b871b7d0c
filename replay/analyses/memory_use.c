#include "replay/analyses/memory_use.h"

#include "replay/model/laws.h"

typedef struct {
    uint64_t bytes[MEMORY_EMPTY]; /* now, by use */
    uint64_t room;
    Time since; /* when `bytes` last changed */
} NodeLevels;

/* In bytes times nanoseconds. */
typedef struct {
    double of[MEMORY_EMPTY];
} MemoryTime;

struct MemoryAccount {
    const Run *run;
    Interval window;
    NodeLevels *nodes;
    MemoryTime *slices; /* by node, then slice */
    unsigned n_slices;
};

const char *memory_use_name(MemoryUse use)
{
    static const char *const names[N_MEMORY_USES] = {"working", "early", "unused", "spent",
                                                     "empty"};
    return names[use];
}

const char *memory_use_meaning(MemoryUse use)
{
    static const char *const meanings[N_MEMORY_USES] = {
        "in use", "before the first use", "never used", "after the last use", "empty"};
    return meanings[use];
}

static Interval slice_of(const MemoryAccount *account, unsigned slice)
{
    return (Interval){interval_at(account->window, (double)slice / account->n_slices),
                      interval_at(account->window, (slice + 1.0) / account->n_slices)};
}

/* Counts the node's levels up to `time`. */
static void count_until(MemoryAccount *account, uint32_t node, Time time)
{
    NodeLevels *levels = &account->nodes[node];
    Interval left = interval_intersect(account->window, (Interval){levels->since, time});
    levels->since = time;
    if (interval_length(left) == 0)
        return;
    double place =
        (double)(left.start - account->window.start) / (double)interval_length(account->window);
    for (unsigned slice = (unsigned)(place * account->n_slices); slice < account->n_slices;
         slice++) {
        Interval whole = slice_of(account, slice);
        double length = (double)interval_length(interval_intersect(left, whole));
        for (MemoryUse use = 0; use < MEMORY_EMPTY; use++)
            account->slices[node * account->n_slices + slice].of[use] +=
                length * (double)levels->bytes[use];
        if (whole.end >= left.end)
            return;
    }
}

/* What a walk forwards cannot know yet. */
typedef struct {
    uint8_t *gain_is_used; /* by event: a task uses the stay that it begins */
    uint8_t *is_last_use;  /* by operand: of its stay */
} StayFutures;

static void find_futures(const Run *run, StayFutures futures)
{
    g_autofree uint8_t *used_later = g_new0(uint8_t, run->n_copies + 1);
    for (uint32_t e = run->n_events; e-- > 0;) {
        const Event *event = &run->events[e];
        if (event_changes_residency(event->kind)) {
            futures.gain_is_used[e] = used_later[event->index];
            used_later[event->index] = FALSE;
        } else if (event->kind == EVENT_TASK_START) {
            const Task *task = &run->tasks[event->index];
            for (uint32_t i = task->first_operand; i < task->first_operand + task->n_operands;
                 i++) {
                const Operand *operand = &run->operands[i];
                futures.is_last_use[i] = !used_later[operand->copy];
                used_later[operand->copy] |= access_needs_copy(operand->access);
            }
        }
    }
}

typedef struct {
    uint64_t bytes;  /* that it counts for */
    Time used_until; /* the end of the tasks of this stay that have started */
    uint8_t use;     /* MemoryUse; MEMORY_EMPTY while it is absent */
    uint8_t has_had_last_use;
} StayState;

typedef struct {
    MemoryAccount *account;
    const uint8_t *selected_tiles;
    StayFutures futures;
    StayState *stays; /* by copy */
    uint64_t *sizes;  /* by tile */
} StayWalk;

/* From `time` on the copy has that use, and its tile's present size. */
static void set_use(StayWalk *walk, Time time, uint32_t copy, MemoryUse use)
{
    const Run *run = walk->account->run;
    uint32_t node = run->copies[copy].node, tile = run->copies[copy].tile;
    if (!tile_is_selected(walk->selected_tiles, tile))
        return;
    count_until(walk->account, node, time);
    StayState *stay = &walk->stays[copy];
    NodeLevels *levels = &walk->account->nodes[node];
    if (stay->use != MEMORY_EMPTY)
        levels->bytes[stay->use] -= stay->bytes;
    stay->use = use;
    stay->bytes = run->sizeless ? 1 : walk->sizes[tile];
    if (use != MEMORY_EMPTY)
        levels->bytes[use] += stay->bytes;
    uint64_t held = 0;
    for (MemoryUse each = 0; each < MEMORY_EMPTY; each++)
        held += levels->bytes[each];
    levels->room = MAX(levels->room, held);
}

static void on_task(StayWalk *walk, const Event *event)
{
    const Run *run = walk->account->run;
    const Task *task = &run->tasks[event->index];
    for (uint32_t i = task->first_operand; i < task->first_operand + task->n_operands; i++) {
        uint32_t copy = run->operands[i].copy;
        StayState *stay = &walk->stays[copy];
        if (stay->use == MEMORY_EMPTY || !access_needs_copy(run->operands[i].access))
            continue;
        if (event->kind == EVENT_TASK_START) {
            stay->used_until = MAX(stay->used_until, task->end);
            stay->has_had_last_use = walk->futures.is_last_use[i];
            if (stay->use != MEMORY_WORKING)
                set_use(walk, event->time, copy, MEMORY_WORKING);
        } else if (stay->has_had_last_use && event->time >= stay->used_until) {
            set_use(walk, event->time, copy, MEMORY_SPENT);
        }
    }
}

static void on_resize(StayWalk *walk, const Revision *revision)
{
    const Run *run = walk->account->run;
    walk->sizes[revision->tile] = revision->value;
    for (uint32_t i = run->tile_copies_from[revision->tile];
         i < run->tile_copies_from[revision->tile + 1]; i++)
        set_use(walk, revision->time, run->tile_copies[i], walk->stays[run->tile_copies[i]].use);
}

static void on_event(StayWalk *walk, uint32_t number)
{
    const Run *run = walk->account->run;
    const Event *event = &run->events[number];
    if (event_gains_copy(event->kind)) {
        walk->stays[event->index] = (StayState){.use = MEMORY_EMPTY};
        set_use(walk, event->time, event->index,
                walk->futures.gain_is_used[number] ? MEMORY_EARLY : MEMORY_UNUSED);
    } else if (event_loses_copy(event->kind)) {
        set_use(walk, event->time, event->index, MEMORY_EMPTY);
    } else if (event->kind == EVENT_TASK_START || event->kind == EVENT_TASK_END) {
        on_task(walk, event);
    } else if (event->kind == EVENT_RESIZE) {
        on_resize(walk, &run->revisions[event->index]);
    }
}

static void count_stays(MemoryAccount *account, const uint8_t *selected_tiles)
{
    const Run *run = account->run;
    g_autofree uint8_t *gain_is_used = g_new0(uint8_t, run->n_events + 1);
    g_autofree uint8_t *is_last_use = g_new0(uint8_t, run->n_operands + 1);
    g_autofree StayState *stays = g_new0(StayState, run->n_copies + 1);
    g_autofree uint64_t *sizes = g_new0(uint64_t, run->n_tiles + 1);
    for (uint32_t i = 0; i < run->n_copies; i++)
        stays[i].use = MEMORY_EMPTY;
    for (uint32_t i = 0; i < run->n_tiles; i++)
        sizes[i] = run->tiles[i].bytes;
    StayWalk walk = {account, selected_tiles, {gain_is_used, is_last_use}, stays, sizes};
    find_futures(run, walk.futures);
    for (uint32_t i = 0; i < run->n_events; i++)
        on_event(&walk, i);
    for (uint32_t i = 0; i < run->n_nodes; i++)
        count_until(account, i, account->window.end);
}

MemoryAccount *memory_account_new(const Run *run, Scope scope, unsigned n_slices)
{
    MemoryAccount *account = g_new(MemoryAccount, 1);
    *account = (MemoryAccount){run, interval_intersect(run->window, scope.interval),
                               g_new0(NodeLevels, run->n_nodes + 1),
                               g_new0(MemoryTime, (size_t)run->n_nodes * n_slices + 1), n_slices};
    /* After a cut, any stay may have further uses. */
    if (run_knows(run, KNOWS_RESIDENCY | KNOWS_OPERANDS | KNOWS_TIMES) && run->cut == NEVER)
        count_stays(account, scope.selected_tiles);
    for (uint32_t i = 0; i < run->n_nodes; i++)
        if (run->nodes[i].missing || (~laws_trust(run, i) & (TRUST_RESIDENCY | TRUST_PEAKS)))
            account->nodes[i].room = 0;
    return account;
}

void memory_account_free(MemoryAccount *account)
{
    g_free(account->nodes);
    g_free(account->slices);
    g_free(account);
}

MemoryShares memory_account_shares(const MemoryAccount *account, uint32_t node, uint32_t slice)
{
    const Run *run = account->run;
    unsigned first = slice == NONE ? 0 : slice, end = slice == NONE ? account->n_slices : slice + 1;
    double length = (double)(slice_of(account, end - 1).end - slice_of(account, first).start);
    double all = 0;
    MemoryShares shares = {0};
    for (uint32_t i = node == NONE ? 0 : node; i < run->n_nodes && i <= node; i++) {
        if (account->nodes[i].room == 0 ||
            (node == NONE && !node_kind_does_work(run->nodes[i].kind, run->busy_kinds)))
            continue;
        all += length * (double)account->nodes[i].room;
        for (unsigned s = first; s < end; s++)
            for (MemoryUse use = 0; use < MEMORY_EMPTY; use++)
                shares.of[use] += account->slices[i * account->n_slices + s].of[use];
    }
    if (all == 0)
        return (MemoryShares){{NAN, NAN, NAN, NAN, NAN}};
    shares.of[MEMORY_EMPTY] = 1;
    for (MemoryUse use = 0; use < MEMORY_EMPTY; use++) {
        shares.of[use] /= all;
        shares.of[MEMORY_EMPTY] = fmax(shares.of[MEMORY_EMPTY] - shares.of[use], 0);
    }
    return shares;
}
