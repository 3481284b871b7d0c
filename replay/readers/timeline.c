#include "replay/readers/timeline.h"

#define HAS_JOB 4

/* Each change is its step in time, its state and action, and perhaps its job, as numbers of seven
 * bits a byte. */
struct Timeline {
    GString *bytes;
    Time latest;
    gboolean unsorted;
};

Timeline *timeline_new(void)
{
    Timeline *timeline = g_new0(Timeline, 1);
    timeline->bytes = g_string_new(NULL);
    return timeline;
}

void timeline_free(Timeline *timeline)
{
    g_string_free(timeline->bytes, TRUE);
    g_free(timeline);
}

static void put(GString *bytes, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        g_string_append_c(bytes, (char)(number | 0x80));
    g_string_append_c(bytes, (char)number);
}

static uint64_t get(TimelineWalk *walk)
{
    uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
        number |= (uint64_t)(*walk->next & 0x7f) << shift;
        if (*walk->next++ < 0x80)
            return number;
    }
}

void timeline_add(Timeline *timeline, StateChange change)
{
    timeline->unsorted |= timeline->bytes->len > 0 && change.time < timeline->latest;
    put(timeline->bytes, (uint64_t)(change.time - timeline->latest));
    put(timeline->bytes, (uint64_t)change.state << 3 | (change.job ? HAS_JOB : 0) | change.action);
    if (change.job)
        put(timeline->bytes, change.job);
    timeline->latest = change.time;
}

gboolean timeline_step(TimelineWalk *walk)
{
    if (walk->next == walk->end)
        return FALSE;
    walk->change.time += (Time)get(walk);
    uint64_t code = get(walk);
    walk->change.action = code & 3;
    walk->change.state = code >> 3;
    walk->change.job = code & HAS_JOB ? get(walk) : 0;
    return TRUE;
}

static TimelineWalk walk_as_added(const Timeline *timeline)
{
    const uint8_t *bytes = (const uint8_t *)timeline->bytes->str;
    return (TimelineWalk){.next = bytes, .end = bytes + timeline->bytes->len};
}

static int by_time(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const StateChange *)a)->time, ((const StateChange *)b)->time);
}

TimelineWalk timeline_walk(Timeline *timeline)
{
    if (timeline->unsorted) {
        g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(StateChange));
        for (TimelineWalk walk = walk_as_added(timeline); timeline_step(&walk);)
            g_array_append_val(changes, walk.change);
        g_array_sort(changes, by_time);
        *timeline = (Timeline){.bytes = g_string_truncate(timeline->bytes, 0)};
        for (guint i = 0; i < changes->len; i++)
            timeline_add(timeline, g_array_index(changes, StateChange, i));
    }
    return walk_as_added(timeline);
}

void timeline_stays(Timeline *timeline, Time end,
                    void (*take)(uint32_t state, Time start, Time end, void *data), void *data)
{
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(StateChange));
    StateChange set = {.state = NONE};
    TimelineWalk walk = timeline_walk(timeline);
    for (gboolean more = TRUE; more;) {
        more = timeline_step(&walk);
        if (!more && end == NEVER)
            return;
        StateChange now = more ? walk.change : (StateChange){.time = end, .action = STATE_RESET};
        if (now.action == STATE_PUSH)
            g_array_append_val(stack, now);
        guint pops = now.action == STATE_RESET ? stack->len : now.action == STATE_POP;
        gboolean ends_set =
            now.action == STATE_SET || now.action == STATE_RESET || pops > stack->len;
        for (; pops > 0 && stack->len > 0; pops--) {
            const StateChange *top = &g_array_index(stack, StateChange, stack->len - 1);
            take(top->state, top->time, MAX(now.time, top->time), data);
            g_array_set_size(stack, stack->len - 1);
        }
        if (ends_set && set.state != NONE)
            take(set.state, set.time, MAX(now.time, set.time), data);
        if (ends_set)
            set = now.action == STATE_SET ? now : (StateChange){.state = NONE};
    }
}
