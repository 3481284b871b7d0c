/* Some of StarPU's events can be understood only from what follows them. This walks them from the
 * last to the first, so that for each handle "next" is what has just been seen. */
#include "replay/readers/starpu/starpu_private.h"

/* What lies ahead of a handle. */
typedef struct {
    /* Where it must be valid now, and where it cannot be, for the rest of this stretch of
     * recording to happen. A message must leave from somewhere, but does not say where. */
    NodeSet present, absent;
    gboolean must_exist, listed;

    NodeSet sources; /* from which a transfer leaves before it is next made valid there */

    const DataEvent *next;       /* in which it is active, or NULL */
    const DataEvent *next_owner; /* if nothing but invalidations come before it */
    uint32_t evictions;          /* attempts that are under way */

    /* The next task or message to use the present content. */
    gboolean read_next, summed_next, sent_later;
    Time writer_submitted;    /* if that is a task which writes, or else NEVER */
    gboolean writer_unserved; /* and no `owner` has been seen for it, though it must have one */
} Ahead;

typedef struct {
    Starpu *starpu;
    Ahead *ahead;     /* by handle */
    GArray *listed;   /* uint32_t: the handles with evidence since the next resumption */
    GArray *evidence; /* Evidence */
} BackwardWalk;

static gboolean is_being_evicted(const BackwardWalk *walk, uint32_t handle)
{
    for (; handle != NONE; handle = STARPU_HANDLE(walk->starpu, handle)->parent)
        if (walk->ahead[handle].evictions > 0)
            return TRUE;
    return FALSE;
}

static void must_be_on(Ahead *ahead, unsigned node)
{
    ahead->present |= NODE_BIT(node);
    ahead->absent &= ~NODE_BIT(node);
}

static void set_next_use(Ahead *ahead, gboolean reads, gboolean sums, Time writer_submitted)
{
    ahead->read_next = reads;
    ahead->summed_next = sums;
    ahead->writer_submitted = writer_submitted;
    ahead->writer_unserved = writer_submitted != NEVER;
}

static void on_invalid(const BackwardWalk *walk, DataEvent *event, Ahead *ahead)
{
    const DataEvent *owner = ahead->next_owner;
    gboolean in_write = owner && owner->time - event->time < SAME_WRITE;
    if (in_write && owner->node == event->node)
        event->flags |= FLAG_KEPT;
    else if (in_write && ahead->sources & NODE_BIT(event->node))
        event->flags |= FLAG_SENT_LATE;
    if (!in_write && !is_being_evicted(walk, event->index)) /* the content is thrown away */
        set_next_use(ahead, FALSE, FALSE, NEVER);
    must_be_on(ahead, event->node);
}

static void on_owner(const BackwardWalk *walk, DataEvent *event, Ahead *ahead)
{
    ahead->next_owner = event;

    /* When an eviction leaves one copy, that becomes the owner without being written. */
    if (is_being_evicted(walk, event->index)) {
        must_be_on(ahead, event->node);
        return;
    }
    gboolean for_task = ahead->writer_unserved || ahead->writer_submitted <= event->time;
    ahead->writer_unserved = FALSE;
    event->flags |= (ahead->next && ahead->next->kind == DATA_RECEIVE ? FLAG_RECEIVING : 0) |
                    (for_task ? FLAG_FOR_TASK : 0) | (ahead->read_next ? FLAG_READ_NEXT : 0) |
                    (ahead->summed_next && ahead->sent_later ? FLAG_PARTIAL_SUM_TO_SEND : 0);

    /* A write first invalidates every copy that there is. */
    ahead->present = 0;
    ahead->absent = ~(NodeSet)0;
    ahead->must_exist = FALSE;
}

static void on_transfer(const BackwardWalk *walk, const DataEvent *event, Ahead *ahead)
{
    const Trace *trace = walk->starpu->trace;
    NodeSet to = NODE_BIT(TRACE_NODE(trace, TRACE_TRANSFER(trace, event->index)->to)->index);
    ahead->present &= ~to;
    ahead->absent |= to;
    ahead->sources |= NODE_BIT(event->node);
    must_be_on(ahead, event->node);
}

static void on_use(const BackwardWalk *walk, const DataEvent *event, Ahead *ahead)
{
    const Starpu *starpu = walk->starpu;
    const TraceOperand *operand = TRACE_OPERAND(starpu->trace, event->index);
    gboolean reads = operand->access & ACCESS_READ, writes = access_writes(operand->access);
    if (!reads && !writes)
        return;
    if (!(ahead->absent & NODE_BIT(event->node)))
        must_be_on(ahead, event->node);
    Time submitted = starpu_submission_time(starpu, operand->task);
    set_next_use(ahead, reads, reads && (event->flags & FLAG_COMMUTES), writes ? submitted : NEVER);
}

static void give_evidence(const BackwardWalk *walk, uint32_t event, uint32_t handle)
{
    Ahead *ahead = &walk->ahead[handle];
    if (ahead->must_exist && !ahead->present && STARPU_HANDLE(walk->starpu, handle)->home < 0)
        must_be_on(ahead, 0);
    if (ahead->present || ahead->absent)
        g_array_append_vals(walk->evidence,
                            &(Evidence){event, handle, ahead->present, ahead->absent}, 1);
    ahead->present = ahead->absent = 0;
    ahead->must_exist = FALSE;
}

/* A handle whose registration was not recorded is left to the resumption before it, if any. */
static void on_birth(const BackwardWalk *walk, uint32_t event, uint32_t index)
{
    const StarpuHandle *handle = STARPU_HANDLE(walk->starpu, index);
    Ahead *ahead = &walk->ahead[index];
    if (handle->home == HOME_UNKNOWN)
        give_evidence(walk, event, index);
    ahead->present = ahead->absent = 0;
    ahead->must_exist = FALSE;
    if (handle->parent != NONE && ahead->read_next &&
        !STARPU_PARTITION(walk->starpu, handle->partition)->planned)
        set_next_use(&walk->ahead[handle->parent], TRUE, FALSE, NEVER);
}

static void on_resume(const BackwardWalk *walk, uint32_t event)
{
    for (guint i = 0; i < walk->listed->len; i++) {
        uint32_t handle = g_array_index(walk->listed, uint32_t, i);
        give_evidence(walk, event, handle);
        walk->ahead[handle] = (Ahead){.writer_submitted = NEVER};
    }
    g_array_set_size(walk->listed, 0);
}

static void on_handle_event(const BackwardWalk *walk, DataEvent *event, uint32_t handle)
{
    Ahead *ahead = &walk->ahead[handle];
    if (!ahead->listed)
        g_array_append_val(walk->listed, handle);
    ahead->listed = TRUE;
    switch (event->kind) {
    case DATA_BIRTH:
        on_birth(walk, event - DATA_EVENT(walk->starpu, 0), handle);
        break;
    case DATA_EVICTION_ENDS:
        ahead->evictions++;
        break;
    case DATA_EVICTION_STARTS:
        ahead->evictions -= ahead->evictions > 0;
        break;
    case DATA_INVALID:
        on_invalid(walk, event, ahead);
        break;
    case DATA_OWNER:
        on_owner(walk, event, ahead);
        break;
    case DATA_SHARED:
        must_be_on(ahead, event->node);
        break;
    case DATA_TRANSFER:
        on_transfer(walk, event, ahead);
        break;
    case DATA_USE:
        on_use(walk, event, ahead);
        break;
    case DATA_SEND:
        ahead->must_exist = ahead->sent_later = TRUE;
        set_next_use(ahead, TRUE, FALSE, NEVER);
        break;
    default:
        break;
    }
    if (event->kind == DATA_SHARED || event->kind == DATA_EVICTION_ENDS || event->kind == DATA_USE)
        ahead->next_owner = NULL;
    if (event->kind == DATA_SHARED || event->kind == DATA_OWNER ||
        event->kind == DATA_EVICTION_ENDS)
        ahead->sources &= ~NODE_BIT(event->node);
    if (event->kind >= DATA_INVALID)
        ahead->next = event;
}

GArray *starpu_look_ahead(Starpu *starpu)
{
    g_autofree Ahead *ahead = g_new0(Ahead, starpu->handles->len + 1);
    g_autoptr(GArray) listed = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (guint i = 0; i < starpu->handles->len; i++)
        ahead[i] = (Ahead){.writer_submitted = NEVER};
    BackwardWalk walk = {starpu, ahead, listed, g_array_new(FALSE, FALSE, sizeof(Evidence))};
    for (guint i = starpu->events->len; i-- > 0;) {
        DataEvent *event = DATA_EVENT(starpu, i);
        uint32_t handle = starpu_handle_in(starpu, event);
        if (event->kind == DATA_RESUME)
            on_resume(&walk, i);
        else if (handle != NONE)
            on_handle_event(&walk, event, handle);
    }
    return walk.evidence;
}
