#include "replay/analyses/hindsight.h"

#include "base/array.h"
#include "replay/model/laws.h"

const char *eviction_kind_name(EvictionKind kind)
{
    static const char *const names[N_EVICTION_KINDS] = {"harmless", "needless", "forced",
                                                        "requested", NULL};
    return names[kind];
}

typedef struct {
    Time time;
    uint32_t n_waits;
} TaskLoading;

typedef struct {
    GList link;         /* in `queue` */
    GQueue *queue;      /* one of its node's, or NULL */
    uint32_t eviction;  /* that ended its last stay, or NONE if something else did */
    uint32_t n_readers; /* the transfers that are reading it */
    uint8_t resident, loading;
} CopyRecord;

typedef struct {
    uint32_t count;
    uint32_t copies_xor; /* of its resident copies: so if there is one, that one */
} TileCopies;

typedef struct {
    /* The resident copies that have no next use, in the order they came to be so. Those of the last
     * queue may be read after the cut. */
    GQueue dead_shared, dead_only, undecided;
    GArray *unexplained; /* uint32_t: evictions that await a tile to have made room for; or NULL */
} NodeRecord;

typedef struct {
    const Run *run;
    const Activities *activities;
    const NextUses *next_uses;
    const TaskLoading *loading; /* by task */
    CopyRecord *copies;
    TileCopies *tiles;
    NodeRecord *nodes;
    GArray *evictions;
    uint32_t n_events; /* that have happened, with the present one */
} Judge;

#define EVICTION(judge, i) (&g_array_index((judge)->evictions, Eviction, i))

/* Puts the copy in the queue where it belongs now, if any. */
static void requeue(Judge *judge, uint32_t copy)
{
    CopyRecord *record = &judge->copies[copy];
    const Copy *place = &judge->run->copies[copy];
    NodeRecord *node = &judge->nodes[place->node];
    GQueue *queue = NULL;
    if (record->resident && next_use(judge->next_uses, copy, judge->n_events) == NONE) {
        queue = judge->tiles[place->tile].count > 1 ? &node->dead_shared : &node->dead_only;
        if (judge->n_events > next_use_known_until(judge->next_uses, copy))
            queue = &node->undecided;
    }
    if (queue == record->queue)
        return;
    if (record->queue)
        g_queue_unlink(record->queue, &record->link);
    record->link.data = GUINT_TO_POINTER(copy);
    record->queue = queue;
    if (queue)
        g_queue_push_tail_link(queue, &record->link);
}

/* The first copy of the queue that no transfer is reading, or NONE. A write can end a copy's being
 * dead, and that is only found out here. */
static uint32_t first_evictable(Judge *judge, GQueue *queue)
{
    for (GList *link = queue->head, *next = NULL; link; link = next) {
        uint32_t copy = GPOINTER_TO_UINT(link->data);
        next = link->next;
        requeue(judge, copy);
        if (judge->copies[copy].queue == queue && judge->copies[copy].n_readers == 0)
            return copy;
    }
    return NONE;
}

static void set_resident(Judge *judge, uint32_t copy, gboolean resident)
{
    TileCopies *tile = &judge->tiles[judge->run->copies[copy].tile];
    uint32_t only_before = tile->count == 1 ? tile->copies_xor : NONE;
    judge->copies[copy].resident = resident;
    tile->count += resident ? 1 : -1;
    tile->copies_xor ^= copy;
    requeue(judge, copy);
    uint32_t other = tile->count == 1 ? tile->copies_xor : only_before;
    if (other != NONE && judge->copies[other].queue)
        requeue(judge, other);
}

/* For an eviction that the runtime chose. */
static void pass_verdict(Judge *judge, NodeRecord *node, Eviction *eviction)
{
    if (eviction->needed_by == NONE) {
        gboolean dead = next_use_is_dead(judge->next_uses, eviction->victim, judge->n_events);
        eviction->kind = dead ? EVICTION_HARMLESS : EVICTION_UNJUDGED;
        return;
    }
    uint32_t shared = first_evictable(judge, &node->dead_shared);
    eviction->better_victim = shared != NONE ? shared : first_evictable(judge, &node->dead_only);
    eviction->better_is_only_copy = eviction->better_victim != shared;
    if (eviction->better_victim != NONE)
        eviction->kind = EVICTION_NEEDLESS;
    else if (first_evictable(judge, &node->undecided) != NONE)
        eviction->kind = EVICTION_UNJUDGED;
    else
        eviction->kind = EVICTION_FORCED;
}

static void on_eviction(Judge *judge, const Event *event)
{
    NodeRecord *node = &judge->nodes[judge->run->copies[event->index].node];
    Eviction eviction = {.time = event->time,
                         .event = judge->n_events - 1,
                         .victim = event->index,
                         .made_room_for = NONE,
                         .better_victim = NONE,
                         .needed_by = next_use(judge->next_uses, event->index, judge->n_events),
                         .stalled = NONE,
                         .kind = EVICTION_REQUESTED};
    judge->copies[event->index].eviction = judge->evictions->len;
    if (!event->requested) {
        pass_verdict(judge, node, &eviction);
        if (!node->unexplained)
            node->unexplained = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        g_array_append_val(node->unexplained, judge->evictions->len);
    }
    g_array_append_val(judge->evictions, eviction);
}

/* `copy` takes room on the node. It is NONE for one of the runtime's buffers. */
static void on_newcomer(Judge *judge, uint32_t node, uint32_t copy)
{
    GArray *unexplained = judge->nodes[node].unexplained;
    if (!unexplained)
        return;
    for (guint i = 0; i < unexplained->len; i++) {
        Eviction *eviction = EVICTION(judge, g_array_index(unexplained, uint32_t, i));
        eviction->made_room_for = eviction->victim == copy ? NONE : copy;
    }
    g_array_set_size(unexplained, 0);
}

/* `change` is 1 as the transfer starts and -1 as it ends. */
static void count_readers(Judge *judge, const Transfer *transfer, int change)
{
    const PayloadTile *payload = &judge->run->payload[transfer->first_payload];
    for (uint32_t i = 0; i < transfer->n_payload; i++)
        if (payload[i].source != NONE)
            judge->copies[payload[i].source].n_readers += change;
}

static void on_load(Judge *judge, const Transfer *transfer)
{
    count_readers(judge, transfer, 1);
    const PayloadTile *payload = &judge->run->payload[transfer->first_payload];
    for (uint32_t i = 0; i < transfer->n_payload; i++)
        judge->copies[payload[i].copy].loading = TRUE;
    on_newcomer(judge, transfer->to, transfer->n_payload > 0 ? payload->copy : NONE);
}

static void on_change(Judge *judge, const Event *event)
{
    CopyRecord *record = &judge->copies[event->index];
    set_resident(judge, event->index, event_gains_copy(event->kind));
    if (event->kind == EVENT_EVICT)
        on_eviction(judge, event);
    else if (event_loses_copy(event->kind))
        record->eviction = NONE;
    else if (!record->loading)
        on_newcomer(judge, judge->run->copies[event->index].node, event->index);
    record->loading = FALSE;
}

/* After a harmless eviction the tile would have been loaded anyway, so that causes no stall. */
static void on_task_start(Judge *judge, uint32_t task)
{
    uint32_t late = judge->activities->last_to_arrive[task];
    if (judge->loading[task].time == 0 || late == NONE || judge->copies[late].eviction == NONE)
        return;
    Eviction *eviction = EVICTION(judge, judge->copies[late].eviction);
    if (!eviction_costs_a_load(eviction))
        return;
    eviction->stall += judge->loading[task].time;
    eviction->n_waits += judge->loading[task].n_waits;
    eviction->stalled_several = eviction->stalled != NONE;
    eviction->stalled = MIN(eviction->stalled, task);
}

static void on_task_end(Judge *judge, const Task *task)
{
    for (uint32_t i = 0; i < task->n_operands; i++)
        requeue(judge, judge->run->operands[task->first_operand + i].copy);
}

static void judge_events(Judge *judge)
{
    const Run *run = judge->run;
    while (judge->n_events < run->n_events) {
        const Event *event = &run->events[judge->n_events++];
        if (event_changes_residency(event->kind))
            on_change(judge, event);
        else if (event->kind == EVENT_WRITE)
            requeue(judge, event->index);
        else if (event->kind == EVENT_LOAD_START)
            on_load(judge, &run->transfers[event->index]);
        else if (event->kind == EVENT_LOAD_END)
            count_readers(judge, &run->transfers[event->index], -1);
        else if (event->kind == EVENT_TASK_START)
            on_task_start(judge, event->index);
        else if (event->kind == EVENT_TASK_END)
            on_task_end(judge, &run->tasks[event->index]);
    }
}

static gpointer hindsight_new(const Run *run)
{
    Hindsight *hindsight = g_new0(Hindsight, 1);
    const Activities *activities = run_activities(run);
    g_autofree TaskLoading *loading = g_new0(TaskLoading, run->n_tasks + 1);
    for (uint32_t i = 0; i < activities->n_spans; i++) {
        const ActivitySpan *span = &activities->spans[i];
        if (span->activity == ACTIVITY_LOADING && span->task != NONE) {
            loading[span->task].time += span->end - span->start;
            loading[span->task].n_waits++;
        }
    }
    g_autofree CopyRecord *copies = g_new0(CopyRecord, run->n_copies + 1);
    for (uint32_t i = 0; i < run->n_copies; i++)
        copies[i].eviction = NONE;
    g_autofree TileCopies *tiles = g_new0(TileCopies, run->n_tiles + 1);
    g_autofree NodeRecord *nodes = g_new0(NodeRecord, run->n_nodes + 1);
    g_autoptr(GArray) evictions = g_array_new(FALSE, FALSE, sizeof(Eviction));
    judge_events(
        &(Judge){run, activities, run_next_uses(run), loading, copies, tiles, nodes, evictions, 0});
    for (uint32_t i = 0; i < run->n_nodes; i++)
        g_clear_pointer(&nodes[i].unexplained, g_array_unref);
    hindsight->evictions = array_steal(evictions, &hindsight->n_evictions);
    for (uint32_t i = 0; i < hindsight->n_evictions; i++)
        hindsight->counts[hindsight->evictions[i].kind]++;
    return hindsight;
}

static void hindsight_free(gpointer data)
{
    Hindsight *hindsight = data;
    g_free(hindsight->evictions);
    g_free(hindsight);
}

const Hindsight *run_hindsight(const Run *run)
{
    if (!run_knows(run, KNOWS_RESIDENCY) || !(laws_trust(run, NONE) & TRUST_RESIDENCY))
        return NULL;
    return run_analysis(run, hindsight_new, hindsight_free);
}

Time eviction_needed_after(const Run *run, const Eviction *eviction)
{
    return eviction->needed_by == NONE
               ? NEVER
               : MAX(run->tasks[eviction->needed_by].start - eviction->time, 0);
}

static int by_cost(gconstpointer left, gconstpointer right, gpointer run)
{
    const Eviction *a = *(Eviction *const *)left, *b = *(Eviction *const *)right;
    if (eviction_costs_a_load(a) != eviction_costs_a_load(b))
        return eviction_costs_a_load(a) ? -1 : 1;
    return a->stall != b->stall
               ? COMPARE(b->stall, a->stall)
               : COMPARE(eviction_needed_after(run, a), eviction_needed_after(run, b));
}

GPtrArray *hindsight_rank(const Hindsight *hindsight, const Run *run)
{
    GPtrArray *ranked = g_ptr_array_sized_new(hindsight->n_evictions);
    for (uint32_t i = 0; i < hindsight->n_evictions; i++)
        g_ptr_array_add(ranked, &hindsight->evictions[i]);
    g_ptr_array_sort_with_data(ranked, by_cost, (gpointer)run);
    return ranked;
}
