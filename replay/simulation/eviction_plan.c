#include "replay/simulation/eviction_plan.h"

#include "base/heap.h"

typedef struct {
    CopyFacts facts;
    uint64_t room;
    uint32_t need;        /* the last, while it is resident; and else NONE */
    uint32_t next_listed; /* of its tile */
    gboolean is_listed;
} PlannedCopy;

typedef struct {
    Heap *victims;    /* NULL if the node never evicts */
    uint8_t *optimum; /* its plan, if the policy follows that; or NULL */
    uint64_t taken;
} PlannedNode;

typedef struct {
    const Run *run;
    const Jobs *jobs;
    const Demand *demand;
    const Policy *policy;
    const NodeRoom *rooms;
    PlannedCopy *copies;
    PlannedNode *nodes;
    uint32_t *listed; /* by tile: the first of a list that has all its resident copies */
    uint32_t *plan;
    uint32_t event;
} EvictionPlanner;

static PlannedNode *node_of(const EvictionPlanner *planner, uint32_t copy)
{
    return &planner->nodes[planner->run->copies[copy].node];
}

static void drop(const EvictionPlanner *planner, uint32_t index)
{
    PlannedCopy *copy = &planner->copies[index];
    if (copy->need == NONE)
        return;
    planner->plan[copy->need] = planner->event;
    copy->need = NONE;
    node_of(planner, index)->taken -= copy->room;
    heap_remove(node_of(planner, index)->victims, index);
}

static void list_copy(const EvictionPlanner *planner, uint32_t index)
{
    PlannedCopy *copy = &planner->copies[index];
    uint32_t *first = &planner->listed[planner->run->copies[index].tile];
    if (copy->is_listed)
        return;
    copy->is_listed = TRUE;
    copy->next_listed = *first;
    *first = index;
}

/* `spared` is one of its copies, or NONE. */
static void drop_tile(const EvictionPlanner *planner, uint32_t tile, uint32_t spared)
{
    for (uint32_t copy = planner->listed[tile]; copy != NONE;
         copy = planner->copies[copy].next_listed) {
        planner->copies[copy].is_listed = FALSE;
        if (copy != spared)
            drop(planner, copy);
    }
    planner->listed[tile] = NONE;
    if (spared != NONE && planner->copies[spared].need != NONE)
        list_copy(planner, spared);
}

/* Makes the copy resident, whatever the room, and no victim for now. */
static void take_in(const EvictionPlanner *planner, uint32_t index)
{
    const JobNeed *need = &planner->jobs->needs[index];
    PlannedCopy *copy = &planner->copies[need->copy];
    PlannedNode *node = node_of(planner, need->copy);
    gboolean stayed = copy->need != NONE && !need->follows_stale_read;
    uint32_t earlier = copy->need, n_uses = 0;
    drop(planner, need->copy);
    if (stayed && need->needs_content)
        planner->plan[earlier] = PLAN_KEEPS;
    const Use *uses = demand_uses(planner->demand, planner->run->copies[need->copy].node, &n_uses);
    copy->facts = (CopyFacts){stayed ? copy->facts.arrived : need->use, need->use,
                              uses[need->use].next, node->optimum && !node->optimum[need->use]};
    copy->need = index;
    copy->room = need->room;
    node->taken += need->room;
    planner->plan[index] = planner->run->n_events;
    list_copy(planner, need->copy);
}

static gboolean is_planned(const EvictionPlanner *planner, const JobNeed *need)
{
    return need->use != NONE && node_of(planner, need->copy)->victims;
}

static void meet_needs(const EvictionPlanner *planner, const Job *job)
{
    const JobNeed *first = &planner->jobs->needs[job->first_need], *end = first + job->n_needs;
    for (const JobNeed *need = first; need < end; need++)
        if (is_planned(planner, need))
            take_in(planner, need - planner->jobs->needs);
    for (const JobNeed *need = first; need < end; need++) {
        const Copy *place = &planner->run->copies[need->copy];
        const PlannedNode *node = &planner->nodes[place->node];
        while (node->taken > planner->rooms[place->node].room && heap_first(node->victims) != NONE)
            drop(planner, heap_first(node->victims));
        if (need->writes)
            drop_tile(planner, place->tile, need->copy);
    }
    for (const JobNeed *need = first; need < end; need++)
        if (is_planned(planner, need))
            heap_set(node_of(planner, need->copy)->victims, need->copy,
                     planner->policy->priority(&planner->copies[need->copy].facts));
}

static void follow_program(const EvictionPlanner *planner, const Job *job)
{
    const Event *event = &planner->run->events[job->subject];
    if (event->kind == EVENT_UNREGISTER)
        drop_tile(planner, event->index, NONE);
    else if (event->kind == EVENT_INVALIDATE)
        drop_tile(planner, planner->run->copies[event->index].tile, NONE);
    else if (event->kind == EVENT_RELEASE && job->is_dead)
        drop(planner, event->index);
    meet_needs(planner, job);
}

uint32_t *eviction_plan_new(const Run *run, const Jobs *jobs, const Demand *demand,
                            const Policy *policy, const NodeRoom *rooms)
{
    g_autofree PlannedCopy *copies = g_new0(PlannedCopy, run->n_copies + 1);
    g_autofree PlannedNode *nodes = g_new0(PlannedNode, run->n_nodes + 1);
    g_autofree uint32_t *listed = indices_new(run->n_tiles, sizeof *listed);
    g_autofree uint32_t *places = indices_new(run->n_copies, sizeof *places);
    for (uint32_t i = 0; i < run->n_copies; i++)
        copies[i].need = NONE;
    for (uint32_t i = 0; i < run->n_nodes; i++) {
        if (rooms[i].room == UNLIMITED)
            continue;
        nodes[i].victims = heap_new(places);
        /* With tiles of one size the next use alone decides. */
        if (policy->follows_optimum && demand_has_mixed_sizes(demand, i))
            nodes[i].optimum = optimum_plan(demand, i, rooms[i].room);
    }
    EvictionPlanner planner = {run,    jobs,   demand,
                               policy, rooms,  copies,
                               nodes,  listed, g_new0(uint32_t, jobs->n_needs + 1),
                               0};
    const Job *next = &jobs->jobs[run->n_tasks], *end = jobs->jobs + jobs->n_jobs;
    for (; planner.event < run->n_events; planner.event++) {
        while (next < end && next->kind != JOB_EVENT)
            next++;
        if (next < end && next->subject == planner.event)
            follow_program(&planner, next++);
        else if (run->events[planner.event].kind == EVENT_TASK_START)
            meet_needs(&planner, &jobs->jobs[run->events[planner.event].index]);
    }
    for (uint32_t i = 0; i < run->n_nodes; i++) {
        g_clear_pointer(&nodes[i].victims, heap_free);
        g_free(nodes[i].optimum);
    }
    return planner.plan;
}
