#include "replay/readers/states/state_track.h"

#define HAS_JOB 4

/* Each change is its step in time, its state and action, and perhaps its job, as numbers of seven
 * bits a byte. */
struct StateTrack {
    GString *bytes;
    Time latest;
    gboolean unsorted;
};

StateTrack *state_track_new(void)
{
    StateTrack *track = g_new0(StateTrack, 1);
    track->bytes = g_string_new(NULL);
    return track;
}

void state_track_free(StateTrack *track)
{
    g_string_free(track->bytes, TRUE);
    g_free(track);
}

static void put(GString *bytes, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        g_string_append_c(bytes, (char)(number | 0x80));
    g_string_append_c(bytes, (char)number);
}

static uint64_t get(TrackWalk *walk)
{
    uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
        number |= (uint64_t)(*walk->next & 0x7f) << shift;
        if (*walk->next++ < 0x80)
            return number;
    }
}

void state_track_add(StateTrack *track, StateChange change)
{
    track->unsorted |= track->bytes->len > 0 && change.time < track->latest;
    put(track->bytes, (uint64_t)(change.time - track->latest));
    put(track->bytes, (uint64_t)change.state << 3 | (change.job ? HAS_JOB : 0) | change.action);
    if (change.job)
        put(track->bytes, change.job);
    track->latest = change.time;
}

gboolean state_track_step(TrackWalk *walk)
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

static TrackWalk walk_as_added(const StateTrack *track)
{
    const uint8_t *bytes = (const uint8_t *)track->bytes->str;
    return (TrackWalk){.next = bytes, .end = bytes + track->bytes->len};
}

static int by_time(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const StateChange *)a)->time, ((const StateChange *)b)->time);
}

TrackWalk state_track_walk(StateTrack *track)
{
    if (track->unsorted) {
        g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(StateChange));
        for (TrackWalk walk = walk_as_added(track); state_track_step(&walk);)
            g_array_append_val(changes, walk.change);
        g_array_sort(changes, by_time);
        *track = (StateTrack){.bytes = g_string_truncate(track->bytes, 0)};
        for (guint i = 0; i < changes->len; i++)
            state_track_add(track, g_array_index(changes, StateChange, i));
    }
    return walk_as_added(track);
}

void state_track_stays(StateTrack *track, SetRule rule, Time end, TakeStay take, void *data)
{
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(StateChange));
    StateChange set = {.state = NONE};
    TrackWalk walk = state_track_walk(track);
    for (gboolean more = TRUE; more;) {
        more = state_track_step(&walk);
        if (!more && end == NEVER)
            return;
        StateChange now = more ? walk.change : (StateChange){.time = end, .action = STATE_RESET};
        if (now.action == STATE_PUSH)
            g_array_append_val(stack, now);
        gboolean ends_all =
            now.action == STATE_RESET || (now.action == STATE_SET && rule == SET_ENDS_ALL);
        guint pops = ends_all ? stack->len : now.action == STATE_POP;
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
