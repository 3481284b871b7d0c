/* Follows where each handle is valid, and what each change is: a load, a write, an eviction. */
#include "replay/readers/starpu/starpu_replay.h"

static gboolean is_being_evicted(const StarpuReplay *replay, uint32_t handle, unsigned node)
{
    for (; handle != NONE; handle = STARPU_HANDLE(replay->starpu, handle)->parent)
        if (replay->states[handle].evicting & NODE_BIT(node))
            return TRUE;
    return FALSE;
}

/* An attempt is an eviction if the copy was valid at its start, and is not at its end. An attempt
 * on a whole is one on each of its parts. */
static void end_eviction(StarpuReplay *replay, const DataEvent *event, uint32_t handle)
{
    unsigned node = event->node;
    ChangeKind kind = event->flags & FLAG_REQUESTED ? CHANGE_EVICT_ON_REQUEST : CHANGE_EVICT;
    replay->states[handle].evicting &= ~NODE_BIT(node);
    for (guint i = replay->losses->len; i-- > 0;) {
        Loss loss = g_array_index(replay->losses, Loss, i);
        if (loss.node != node || is_being_evicted(replay, loss.handle, node))
            continue;
        if (!(replay->states[loss.handle].valid & NODE_BIT(node)))
            for (uint32_t change = loss.first_change; change < loss.end_change; change++)
                TRACE_CHANGE(replay->trace, change)->kind = kind;
        g_array_remove_index_fast(replay->losses, i);
    }
}

static void lose_copy(StarpuReplay *replay, uint32_t handle, unsigned node)
{
    Loss loss = {handle, node, replay->trace->changes->len, 0};
    replay_show_on(replay, handle, node, CHANGE_INVALIDATE);
    loss.end_change = replay->trace->changes->len;
    if (loss.end_change > loss.first_change && is_being_evicted(replay, handle, node))
        g_array_append_val(replay->losses, loss);
}

/* A write-back may have to wait for room in RAM, while another node takes the tile to write it.
 * StarPU then calls the source invalid, but keeps its buffer, and the writer waits too. So that
 * copy lasts until the write-back has left. */
static void on_invalid(StarpuReplay *replay, const DataEvent *event, uint32_t handle)
{
    HandleState *state = &replay->states[handle];
    if (!(state->valid & NODE_BIT(event->node)))
        return;
    state->valid &= ~NODE_BIT(event->node);
    state->lost = event->time;
    if (event->flags & FLAG_SENT_LATE)
        state->sent_late |= NODE_BIT(event->node);
    else if (!(event->flags & FLAG_KEPT))
        lose_copy(replay, handle, event->node);
}

/* For a reduction over MPI, a rank that does not own the tile sums its own share in its handle. */
static gboolean starts_private_sum(const StarpuReplay *replay, const DataEvent *event,
                                   uint32_t handle)
{
    const Starpu *starpu = replay->starpu;
    return event->flags & FLAG_PARTIAL_SUM_TO_SEND && STARPU_HANDLE(starpu, handle)->home < 0 &&
           STARPU_DESCRIPTION(starpu, handle)->owner != starpu->world_rank;
}

/* The handle is about to get new content on the node: from a task, a message, the other handles
 * of its family, or the program itself. */
static void on_write(StarpuReplay *replay, const DataEvent *event, uint32_t handle)
{
    HandleState *state = &replay->states[handle];
    gboolean from_nothing = !state->valid && event->time - state->lost >= SAME_WRITE;
    gboolean copied =
        state->early_messages > 0 || (from_nothing && replay->starpu->receives_without_handle);
    state->valid |= NODE_BIT(event->node);
    if (event->flags & FLAG_RECEIVING || from_nothing)
        state->is_private_sum = !(event->flags & FLAG_RECEIVING) && state->early_messages == 0 &&
                                starts_private_sum(replay, event, handle);
    state->early_messages -= state->early_messages > 0 && !(event->flags & FLAG_RECEIVING);
    if (event->flags & FLAG_RECEIVING) {
        state->receiving = event->node + 1;
    } else if (from_nothing && replay_is_held_by_family(replay, handle)) {
        replay->states[STARPU_HANDLE(replay->starpu, handle)->root].switching = TRUE;
        g_array_append_val(replay->switching, handle);
    } else if (!state->is_private_sum) {
        replay_show_on(replay, handle, event->node, CHANGE_GAIN);
        if (event->flags & FLAG_READ_NEXT && !copied &&
            (from_nothing || !(event->flags & FLAG_FOR_TASK)))
            replay_change_tiles(replay, handle, CHANGE_WRITE, replay->starpu->nodes[event->node]);
    }
}

/* A write leaves no other copy valid, unless the two are one mapped buffer. And a copy that is not
 * mapped comes to be shared only by a transfer. */
static gboolean is_mapped(const StarpuReplay *replay, const DataEvent *event, uint32_t handle)
{
    const HandleState *state = &replay->states[handle];
    if (!state->valid || state->awaited & NODE_BIT(event->node))
        return FALSE;
    return event->kind == DATA_OWNER || replay->trace->knows & KNOWS_TRANSFERS;
}

static void on_valid(StarpuReplay *replay, const DataEvent *event, uint32_t handle)
{
    HandleState *state = &replay->states[handle];
    if (state->valid & NODE_BIT(event->node))
        return;
    gboolean mapped = is_mapped(replay, event, handle);
    state->awaited &= ~NODE_BIT(event->node);
    if (event->kind == DATA_OWNER && !mapped) {
        on_write(replay, event, handle);
        return;
    }
    state->valid |= NODE_BIT(event->node);
    if (!state->is_private_sum)
        replay_show_on(replay, handle, event->node, mapped ? CHANGE_MAP : CHANGE_GAIN);
}

/* A switch makes its outputs valid first, then gathers its inputs, and then invalidates those. */
static void finish_switch(StarpuReplay *replay, uint32_t root)
{
    replay->states[root].switching = FALSE;
    guint kept = 0;
    for (guint i = 0; i < replay->switching->len; i++) {
        uint32_t handle = g_array_index(replay->switching, uint32_t, i);
        if (STARPU_HANDLE(replay->starpu, handle)->root == root)
            replay_show_on_each(replay, handle, replay->states[handle].valid, CHANGE_GAIN);
        else
            g_array_index(replay->switching, uint32_t, kept++) = handle;
    }
    g_array_set_size(replay->switching, kept);
}

/* The lowest node that holds the handle, of those that are not of the kind `unless`; or NONE. */
static uint32_t first_holder(const StarpuReplay *replay, uint32_t handle, NodeKind unless)
{
    for (NodeSet nodes = replay->states[handle].valid; nodes; nodes &= nodes - 1)
        if (TRACE_NODE(replay->trace, replay->starpu->nodes[__builtin_ctzll(nodes)])->kind !=
            unless)
            return __builtin_ctzll(nodes);
    return NONE;
}

static void hide_private_sum(StarpuReplay *replay, uint32_t handle, uint32_t *reference)
{
    Starpu *starpu = replay->starpu;
    if (handle == NONE || !replay->states[handle].is_private_sum)
        return;
    if (starpu->private_sum == NONE) {
        starpu->private_sum = trace_add_handle(replay->trace, starpu->rank);
        TRACE_HANDLE(replay->trace, starpu->private_sum)->no_tile = TRUE;
    }
    *reference = starpu->private_sum;
}

/* A codelet may ask for an operand to stay where it is, in RAM or on a disk. */
static void on_use(StarpuReplay *replay, const DataEvent *event, uint32_t handle)
{
    TraceOperand *operand = TRACE_OPERAND(replay->trace, event->index);
    if (access_needs_copy(operand->access) && replay->trace->knows & KNOWS_RESIDENCY &&
        !(replay->states[handle].valid & NODE_BIT(event->node))) {
        uint32_t node = first_holder(replay, handle, NODE_GPU);
        operand->node = node == NONE ? TASK_NODE : replay->starpu->nodes[node];
    }
    hide_private_sum(replay, handle, &operand->handle);
}

/* `handle` is NONE if the trace does not say what the transfer carries. */
static void on_transfer(StarpuReplay *replay, const DataEvent *event, uint32_t handle)
{
    Transfer *transfer = TRACE_TRANSFER(replay->trace, event->index);
    transfer->order = replay->trace->order++;
    if (handle == NONE)
        return;
    HandleState *state = &replay->states[handle];
    state->awaited |= NODE_BIT(TRACE_NODE(replay->trace, transfer->to)->index);
    hide_private_sum(replay, handle, &transfer->handle);
    if (state->sent_late & NODE_BIT(event->node))
        lose_copy(replay, handle, event->node);
    state->sent_late &= ~NODE_BIT(event->node);
}

static void on_send(StarpuReplay *replay, const DataEvent *event, uint32_t handle)
{
    Message *message = &g_array_index(replay->starpu->messages->sends, Message, event->index);
    uint32_t node = first_holder(replay, handle, NODE_DISK);
    message->node = node == NONE ? 0 : node;
    hide_private_sum(replay, handle, &message->handle);
}

/* StarPU calls a buffer valid from when the receive is posted, but it holds the data only now. */
static void on_receive(StarpuReplay *replay, const DataEvent *event, uint32_t handle)
{
    HandleState *state = &replay->states[handle];
    state->early_messages += !state->receiving;
    if (state->receiving) {
        Message *message =
            &g_array_index(replay->starpu->messages->receives, Message, event->index);
        message->node = state->receiving - 1;
        replay_show_on(replay, handle, message->node, CHANGE_GAIN);
    }
    state->receiving = 0;
    if (state->migration)
        TRACE_REVISION(replay->trace, state->migration - 1)->time = event->time;
    state->migration = 0;
}

/* A rank may give away a tile that is still on its way to it. It can do so only once that is here.
 */
static void on_migration(StarpuReplay *replay, const DataEvent *event, uint32_t handle)
{
    if (replay->states[handle].receiving)
        replay->states[handle].migration = event->index + 1;
}

static void on_handle_event(StarpuReplay *replay, const DataEvent *event, uint32_t handle)
{
    const StarpuHandle *record = STARPU_HANDLE(replay->starpu, handle);
    HandleState *state = &replay->states[handle];
    if (event->kind >= DATA_INVALID && event->kind != DATA_RECEIVE && !state->announced)
        replay_show_found(replay, handle);
    if (replay->states[record->root].switching && event->kind != DATA_OWNER &&
        (event->kind != DATA_TRANSFER || !(state->shown & NODE_BIT(event->node))))
        finish_switch(replay, record->root);
    switch (event->kind) {
    case DATA_BIRTH:
        replay_begin_handle(replay, record->born, handle);
        break;
    case DATA_END:
        replay_end_handle(replay, handle);
        break;
    case DATA_EVICTION_STARTS:
        state->evicting |= (record->is_whole ? ~(NodeSet)0 : state->valid) & NODE_BIT(event->node);
        break;
    case DATA_EVICTION_ENDS:
        end_eviction(replay, event, handle);
        break;
    case DATA_INVALID:
        on_invalid(replay, event, handle);
        break;
    case DATA_OWNER:
    case DATA_SHARED:
        on_valid(replay, event, handle);
        break;
    case DATA_TRANSFER:
        on_transfer(replay, event, handle);
        break;
    case DATA_MIGRATION:
        on_migration(replay, event, handle);
        break;
    case DATA_USE:
        on_use(replay, event, handle);
        break;
    case DATA_SEND:
        on_send(replay, event, handle);
        break;
    default:
        on_receive(replay, event, handle);
    }
}

static void on_event(StarpuReplay *replay, uint32_t index)
{
    const DataEvent *event = DATA_EVENT(replay->starpu, index);
    uint32_t handle = starpu_handle_in(replay->starpu, event);
    replay->time = event->time;
    if (event->kind == DATA_PAUSE)
        replay_pause(replay, index);
    else if (event->kind == DATA_RESUME)
        replay_resume(replay, index);
    else if (event->kind == DATA_TASK_ENDS)
        TRACE_TASK(replay->trace, event->index)->end_order = replay->trace->order++;
    else if (event->kind == DATA_TRANSFER && handle == NONE)
        on_transfer(replay, event, NONE);
    if (handle != NONE) {
        on_handle_event(replay, event, handle);
        uint32_t root = STARPU_HANDLE(replay->starpu, handle)->root;
        if (STARPU_HANDLE(replay->starpu, root)->last_mention == index)
            g_array_append_val(replay->silent, root);
    }
}

void starpu_replay(Starpu *starpu, const GArray *evidence)
{
    g_autofree HandleState *states = g_new0(HandleState, starpu->handles->len + 1);
    g_autoptr(GHashTable) holders = map_new();
    g_autoptr(GArray) losses = g_array_new(FALSE, FALSE, sizeof(Loss));
    g_autoptr(GArray) unannounced = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GArray) silent = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GArray) switching = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    StarpuReplay replay = {.starpu = starpu,
                           .trace = starpu->trace,
                           .states = states,
                           .holders = holders,
                           .losses = losses,
                           .unannounced = unannounced,
                           .silent = silent,
                           .switching = switching,
                           .evidence = (const Evidence *)evidence->data,
                           .n_evidence = evidence->len,
                           .paused = starpu->starts_paused,
                           .resumed = NEVER};
    for (guint i = 0; i < starpu->handles->len; i++)
        states[i].lost = -SAME_WRITE;
    for (guint i = 0; i < starpu->events->len; i++)
        if (DATA_EVENT(starpu, i)->kind == DATA_RESUME)
            replay.last_resumption = i;
    for (guint i = 0; i < starpu->events->len && !starpu->trace->error; i++)
        on_event(&replay, i);
}
