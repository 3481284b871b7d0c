#include "replay/readers/starpu/starpu_replay.h"

static const uint32_t *tiles_of(const StarpuReplay *replay, uint32_t *handle, uint32_t *count)
{
    *handle += replay->starpu->first_handle;
    return trace_tiles_of(replay->trace, handle, count);
}

void replay_change_tiles(const StarpuReplay *replay, uint32_t handle, ChangeKind kind,
                         uint32_t node)
{
    uint32_t count = 0;
    const uint32_t *tiles = tiles_of(replay, &handle, &count);
    for (uint32_t i = 0; i < count; i++)
        trace_add_change(replay->trace, replay->time, kind, tiles[i], node);
}

static gboolean has_family(const StarpuReplay *replay, uint32_t index)
{
    const StarpuHandle *handle = STARPU_HANDLE(replay->starpu, index);
    return handle->is_whole || handle->parent != NONE;
}

static HandleState *root_state(const StarpuReplay *replay, uint32_t handle)
{
    return &replay->states[STARPU_HANDLE(replay->starpu, handle)->root];
}

static uint64_t holder_key(uint32_t tile, unsigned node)
{
    return (uint64_t)tile * LIMIT_NODES_PER_PROCESS + node;
}

void replay_show_on(StarpuReplay *replay, uint32_t handle, unsigned node, ChangeKind kind)
{
    gboolean gains = kind == CHANGE_GAIN || kind == CHANGE_HOME || kind == CHANGE_MAP;
    HandleState *state = &replay->states[handle];
    if (!!(state->shown & NODE_BIT(node)) == gains || root_state(replay, handle)->ended)
        return;
    state->shown ^= NODE_BIT(node);
    if (!has_family(replay, handle)) {
        replay_change_tiles(replay, handle, kind, replay->starpu->nodes[node]);
        return;
    }
    uint32_t count = 0;
    const uint32_t *tiles = tiles_of(replay, &handle, &count);
    for (uint32_t i = 0; i < count && !replay->trace->error; i++) {
        uint64_t key = holder_key(tiles[i], node);
        uint32_t before = map_get(replay->holders, key) + 1,
                 after = gains ? before + 1 : before - 1;
        map_set(replay->holders, key, after - 1);
        if (before == 0 || after == 0)
            trace_add_change(replay->trace, replay->time, kind, tiles[i],
                             replay->starpu->nodes[node]);
    }
}

void replay_show_on_each(StarpuReplay *replay, uint32_t handle, NodeSet nodes, ChangeKind kind)
{
    for (; nodes; nodes &= nodes - 1)
        replay_show_on(replay, handle, __builtin_ctzll(nodes), kind);
}

void replay_show_found(StarpuReplay *replay, uint32_t handle)
{
    HandleState *root = root_state(replay, handle);
    if (!root->announced && !root->ended)
        replay_change_tiles(replay, STARPU_HANDLE(replay->starpu, handle)->root, CHANGE_REGISTER,
                            NONE);
    root->announced = replay->states[handle].announced = TRUE;
    if (replay->states[handle].valid)
        STARPU_DESCRIPTION(replay->starpu, handle)->start =
            STARPU_HANDLE(replay->starpu, handle)->home >= 0 ? STARTS_AT_HOME : STARTS_FOUND;
    replay_show_on_each(replay, handle, replay->states[handle].valid, CHANGE_HOME);
}

static void hide_invalid(StarpuReplay *replay, uint32_t handle)
{
    const HandleState *state = &replay->states[handle];
    replay_show_on_each(replay, handle, state->shown & ~state->valid, CHANGE_RELEASE);
}

static void end_family(StarpuReplay *replay, uint32_t root)
{
    HandleState *state = &replay->states[root];
    if (!state->announced)
        replay_show_found(replay, root);
    if (!state->ended)
        replay_change_tiles(replay, root, CHANGE_UNREGISTER, NONE);
    state->ended = TRUE;
}

/* Applies the evidence for this event, and returns how much there was. */
static guint take_evidence(StarpuReplay *replay, uint32_t event)
{
    guint before = replay->n_evidence;
    for (; replay->n_evidence > 0 && replay->evidence[replay->n_evidence - 1].event == event;
         replay->n_evidence--) {
        const Evidence *found = &replay->evidence[replay->n_evidence - 1];
        HandleState *state = &replay->states[found->handle];
        state->valid = (state->valid & ~found->absent) | found->present;
        state->evicting = 0; /* the attempt ended in the pause */
    }
    return before - replay->n_evidence;
}

void replay_resume(StarpuReplay *replay, uint32_t event)
{
    replay->paused = FALSE;
    replay->resumed = replay->time;
    guint count = take_evidence(replay, event);
    for (guint i = 0; i < count; i++)
        g_array_append_val(replay->unannounced, replay->evidence[replay->n_evidence + i].handle);

    /* Losses first, so that no node seems to hold more than it did; but a part takes over from its
     * whole before the whole lets go. */
    const GArray *found = replay->unannounced;
    for (guint i = 0; i < found->len; i++)
        if (!has_family(replay, g_array_index(found, uint32_t, i)))
            hide_invalid(replay, g_array_index(found, uint32_t, i));
    for (guint i = 0; i < found->len; i++)
        replay_show_found(replay, g_array_index(found, uint32_t, i));
    for (guint i = 0; i < found->len; i++)
        hide_invalid(replay, g_array_index(found, uint32_t, i));
    g_array_set_size(replay->unannounced, 0);
}

void replay_pause(StarpuReplay *replay, uint32_t event)
{
    replay->paused = TRUE;
    for (guint i = 0; i < replay->silent->len && event < replay->last_resumption; i++)
        end_family(replay, g_array_index(replay->silent, uint32_t, i));
    g_array_set_size(replay->silent, 0);
    g_array_set_size(replay->losses, 0);
}

static void settle(StarpuReplay *replay, uint32_t handle)
{
    if (replay->paused) {
        g_array_append_val(replay->unannounced, handle);
    } else {
        replay_show_found(replay, handle);
        hide_invalid(replay, handle);
    }
}

void replay_begin_handle(StarpuReplay *replay, uint32_t event, uint32_t index)
{
    const StarpuHandle *handle = STARPU_HANDLE(replay->starpu, index);
    const Partition *partition =
        handle->partition == NONE ? NULL : STARPU_PARTITION(replay->starpu, handle->partition);
    HandleState *state = &replay->states[index];
    if (!partition)
        state->valid = handle->home >= 0 ? NODE_BIT(handle->home) : 0;
    else if (!partition->planned)
        state->valid = replay->states[partition->whole].valid;
    take_evidence(replay, event);

    /* A handle that is first met in use has been there since the recording resumed. */
    if (handle->home == HOME_UNKNOWN && replay->resumed != NEVER && state->valid &&
        STARPU_DESCRIPTION(replay->starpu, index)->shape[0] == 0 &&
        handle->first_active == event + 1)
        replay->time = replay->resumed;
    settle(replay, index);
    if (partition && !partition->planned &&
        index == STARPU_MEMBER(replay->starpu, partition, partition->n_members - 1)) {
        HandleState *whole = &replay->states[partition->whole];
        whole->valid = 0;
        whole->gathered = ~(NodeSet)0;
        whole->parts_alive = partition->n_members;
        settle(replay, partition->whole);
    }
}

/* When the last part ends, the whole is valid wherever all of them were. */
static void end_part(StarpuReplay *replay, uint32_t index)
{
    const Partition *partition =
        STARPU_PARTITION(replay->starpu, STARPU_HANDLE(replay->starpu, index)->partition);
    HandleState *state = &replay->states[index], *whole = &replay->states[partition->whole];
    if (partition->planned) {
        state->valid = 0;
        settle(replay, index);
        return;
    }
    whole->gathered &= state->valid;
    state->valid = 0;
    if (whole->parts_alive == 0 || --whole->parts_alive > 0)
        return;
    whole->valid |= whole->gathered;
    settle(replay, partition->whole);
    for (uint32_t i = 0; i < partition->n_members; i++)
        settle(replay, STARPU_MEMBER(replay->starpu, partition, i));
}

void replay_end_handle(StarpuReplay *replay, uint32_t index)
{
    const StarpuHandle *handle = STARPU_HANDLE(replay->starpu, index);
    const StarpuHandle *root = STARPU_HANDLE(replay->starpu, handle->root);
    if (root->ended <= handle->ended &&
        (root->last_mention <= handle->ended || root->last_mention == NONE)) {
        end_family(replay, handle->root);
    } else if (handle->parent != NONE) {
        end_part(replay, index);
    } else {
        replay->states[index].valid = 0;
        settle(replay, index);
    }
}

gboolean replay_is_held_by_family(const StarpuReplay *replay, uint32_t handle)
{
    uint32_t count = 0;
    const uint32_t *tiles = has_family(replay, handle) ? tiles_of(replay, &handle, &count) : NULL;
    for (unsigned node = 0; count > 0 && node < LIMIT_NODES_PER_PROCESS; node++)
        if (map_get(replay->holders, holder_key(tiles[0], node)) != NONE)
            return TRUE;
    return FALSE;
}
