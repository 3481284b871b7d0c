#include "replay/simulation/simulate.h"

#include "replay/build/build.h"
#include "replay/simulation/discards.h"
#include "replay/simulation/transfers.h"

/* Walks the recording's events, and meets each node's demand. */
typedef struct {
    const Run *run;
    const Demand *demand;
    Memories *memories;
    uint32_t *next_use;      /* by node: the first of its uses that has not been met */
    uint8_t **plans;         /* by node: that of the optimum, if the policy follows it; or NULL */
    uint8_t *recorded;       /* by copy: it is resident in the recording */
    const uint8_t *discards; /* by event: see discards.h */
    GArray *scratch;         /* uint32_t */
} Simulator;

/* Evicts until there is `wanted` more room, or nothing is left to evict. `newcomer` is the part of
 * that which is for the tile that comes now. */
static void make_room(Memories *memories, uint32_t node, uint64_t wanted, uint64_t newcomer)
{
    const Memory *memory = &memories->nodes[node];
    uint64_t owed = 0; /* beyond what is wanted: see Policy.reclaim_factor */
    while (memory->victims &&
           (owed > 0 || memory->room_taken + wanted > memories->rooms[node].room)) {
        uint32_t victim = heap_first(memory->victims);
        if (victim == NONE)
            return;
        SimulatedCopy state = *SIMULATED_COPY(memories, victim);
        if (state.facts.is_only_copy && owed == 0)
            owed = memories->policy->reclaim_factor * newcomer;
        owed -= MIN(owed, state.room);
        if (state.facts.is_only_copy)
            transfers_write_back(memories, victim);
        memories_lose(memories, victim, CHANGE_EVICT);
    }
}

static gboolean is_cleaner_than(const Memory *memory, unsigned percent)
{
    return 100 * (memory->held - memory->only_copies) >= percent * memory->held;
}

/* Writes back ahead of need, for a policy that keeps some copies clean. */
static void keep_clean(Simulator *simulator, uint32_t node)
{
    Memories *memories = simulator->memories;
    const Memory *memory = &memories->nodes[node];
    if (!memory->victims || memories->rooms[node].store == NONE ||
        is_cleaner_than(memory, memories->policy->min_clean_share))
        return;
    GArray *passed = g_array_set_size(simulator->scratch, 0);
    for (uint32_t copy; !is_cleaner_than(memory, memories->policy->target_clean_share) &&
                        (copy = heap_first(memory->victims)) != NONE;) {
        memories_set_evictable(memories, copy, FALSE);
        g_array_append_val(passed, copy);
        if (SIMULATED_COPY(memories, copy)->facts.is_only_copy)
            transfers_write_back(memories, copy);
    }
    for (guint i = 0; i < passed->len; i++)
        memories_set_evictable(memories, g_array_index(passed, uint32_t, i), TRUE);
}

/* Makes the step's tiles resident. `first` is the number of its first use. */
static void fetch(Simulator *simulator, uint32_t node, const Use *step, uint32_t first,
                  uint32_t count)
{
    Memories *memories = simulator->memories;
    const Run *run = simulator->run;
    GArray *whole = g_array_set_size(simulator->scratch, 0);
    uint64_t reserved =
        0; /* for tiles that come last: parts of a whole, and those with no content */
    for (uint32_t i = 0; i < count; i++)
        memories_set_room(memories, step[i].copy, step[i].room);
    make_room(memories, node, 0, 0);
    for (uint32_t i = 0; i < count; i++) {
        const Use *use = &step[i];
        uint32_t tile = run->copies[use->copy].tile;
        if (use->follows_stale_read && !SIMULATED_COPY(memories, use->copy)->facts.is_only_copy)
            memories_lose(memories, use->copy, CHANGE_INVALIDATE);
        if (SIMULATED_COPY(memories, use->copy)->resident)
            continue;
        SIMULATED_COPY(memories, use->copy)->facts.arrived = first + i;
        make_room(memories, node, reserved + use->room, use->room);
        if (run->events[use->event].kind == EVENT_HOME) {
            memories_gain(memories, use->copy, CHANGE_HOME);
        } else if (!use->needs_content) {
            reserved += use->room;
        } else if (!use->came_with_whole) {
            transfers_load(memories, tile, node);
        } else {
            reserved += use->room;
            g_array_append_vals(whole, &tile, use_needs_load(use));
        }
    }
    /* These come after all evictions, or they would look like dead copies that could have gone. */
    for (const Use *use = step; use < step + count; use++)
        if (!use->needs_content)
            memories_gain(memories, use->copy,
                          run->copies[use->copy].mapped ? CHANGE_MAP : CHANGE_GAIN);
    if (whole->len > 0)
        transfers_load_whole(memories, (const uint32_t *)whole->data, whole->len, node);
}

/* Meets the node's next step, if that stands for the event. */
static void meet_step(Simulator *simulator, uint32_t node, uint32_t event)
{
    Memories *memories = simulator->memories;
    uint32_t n_uses = 0, first = simulator->next_use[node], end = first;
    const Use *uses = demand_uses(simulator->demand, node, &n_uses);
    for (; end < n_uses && uses[end].event == event; end++)
        memories_set_evictable(memories, uses[end].copy, FALSE);
    if (end == first)
        return;
    simulator->next_use[node] = end;
    fetch(simulator, node, &uses[first], first, end - first);
    for (uint32_t i = first; i < end; i++) {
        SimulatedCopy *copy = SIMULATED_COPY(memories, uses[i].copy);
        copy->facts.used = i;
        copy->facts.next_use = uses[i].next;
        copy->facts.optimum_drops_it = simulator->plans[node] && !simulator->plans[node][i];
        if (uses[i].writes)
            memories_write(memories, uses[i].copy);
    }
    keep_clean(simulator, node);
    for (uint32_t i = first; i < end; i++)
        memories_set_evictable(memories, uses[i].copy, TRUE);
}

static void start_task(Simulator *simulator, uint32_t event, Task task)
{
    Memories *memories = simulator->memories;
    const Operand *operands = &simulator->run->operands[task.first_operand];
    for (uint32_t i = 0; i < task.n_operands; i++)
        meet_step(simulator, operands[i].node, event);

    /* Tasks that start together go by worker, and one that was put off must not change places. */
    GArray *tasks = memories->trace->tasks;
    const Task *last = tasks->len ? &g_array_index(tasks, Task, tasks->len - 1) : NULL;
    memories->now += last && last->start == memories->now && last->worker > task.worker;
    task.start = memories->now;
    task.end = MAX(task.end, task.start);
    task.end_order = NONE;
    g_array_append_val(tasks, task);
    for (uint32_t i = 0; i < task.n_operands; i++)
        if (access_needs_copy(operands[i].access))
            SIMULATED_COPY(memories, operands[i].copy)->task_started = task.start;
}

/* The recording ends with this copy. If it is in RAM, the program gets its result there, so a tile
 * that one of the rank's GPUs holds is written back. */
static void bring_home(Memories *memories, Copy home)
{
    const Node *node = &memories->run->nodes[home.node];
    if (node->kind != NODE_RAM || memories_hold(memories, home.tile, home.node))
        return;
    HolderWalk walk = tile_holders_walk(&memories->tiles[home.tile].holders, node->rank);
    for (uint32_t copy; (copy = holder_walk_next(&walk)) != NONE;) {
        if (memories->rooms[SIMULATED_COPY(memories, copy)->node].store == home.node) {
            transfers_load(memories, home.tile, home.node);
            return;
        }
    }
}

/* A rank unregisters its handle, or the copy went in a pause. It stays if it would be missed. */
static void release(Memories *memories, uint32_t index)
{
    bring_home(memories, memories->run->copies[index]);
    const CopyFacts *facts = &SIMULATED_COPY(memories, index)->facts;
    if (facts->next_use == NONE && !facts->is_only_copy)
        memories_lose(memories, index, CHANGE_RELEASE);
}

static void revise(Memories *memories, const Revision *revision)
{
    if (revision->kind == REVISION_SIZE)
        memories->tiles[revision->tile].bytes = revision->value;
    trace_add_revision(memories->trace, memories->now, revision->kind, revision->tile,
                       revision->value);
}

static void on_event(Simulator *simulator, uint32_t number)
{
    const Run *run = simulator->run;
    const Event *event = &run->events[number];
    Memories *memories = simulator->memories;
    uint32_t index = event->index;
    memories->now = MAX(memories->now, event->time);
    if (event_changes_residency(event->kind))
        simulator->recorded[index] = event_gains_copy(event->kind);
    switch (event->kind) {
    case EVENT_REGISTER:
        memories->tiles[index].registered = memories->now;
        trace_add_change(memories->trace, memories->now, CHANGE_REGISTER, index, NONE);
        break;
    case EVENT_UNREGISTER:
        memories_lose_tile(memories, index, CHANGE_RELEASE);
        trace_add_change(memories->trace, memories->now, CHANGE_UNREGISTER, index, NONE);
        break;
    case EVENT_HOME:
    case EVENT_WRITE:
        meet_step(simulator, run->copies[index].node, number);
        if (event->kind == EVENT_WRITE)
            trace_add_change(memories->trace, memories->now, CHANGE_WRITE, run->copies[index].tile,
                             run->copies[index].node);
        break;
    case EVENT_RELEASE:
        release(memories, index);
        break;
    case EVENT_INVALIDATE:
        if (simulator->discards[number])
            memories_lose_tile(memories, run->copies[index].tile, CHANGE_INVALIDATE);
        break;
    case EVENT_RESIZE:
    case EVENT_MIGRATE:
        revise(memories, &run->revisions[index]);
        break;
    case EVENT_LOAD_START:
        meet_step(simulator, run->transfers[index].to, number);
        break;
    case EVENT_TASK_START:
        start_task(simulator, number, run->tasks[index]);
        break;
    default: /* the recording's own choices */
        break;
    }
}

/* An array of plans by node, as in Simulator. With tiles of one size the next use alone decides. */
static GPtrArray *find_plans(const Demand *demand, const Memories *memories)
{
    GPtrArray *plans = g_ptr_array_new_with_free_func(g_free);
    for (uint32_t i = 0; i < memories->run->n_nodes; i++) {
        uint64_t room = memories->rooms[i].room;
        gboolean needed = memories->policy->follows_optimum && room != UNLIMITED &&
                          demand_has_mixed_sizes(demand, i);
        g_ptr_array_add(plans, needed ? optimum_plan(demand, i, room) : NULL);
    }
    return plans;
}

static void replay(const Run *run, const Demand *demand, Memories *memories)
{
    g_autofree uint32_t *next_use = g_new0(uint32_t, run->n_nodes + 1);
    g_autofree uint8_t *recorded = g_new0(uint8_t, run->n_copies + 1);
    g_autoptr(GArray) scratch = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GPtrArray) plans = find_plans(demand, memories);
    g_autofree uint8_t *discards = discards_find(run);
    Simulator simulator = {run,      demand,   memories, next_use, (uint8_t **)plans->pdata,
                           recorded, discards, scratch};
    for (uint32_t i = 0; i < run->n_tiles; i++)
        trace_add_handle(memories->trace, 0);
    for (uint32_t i = 0; i < run->n_events && !memories->trace->error; i++)
        on_event(&simulator, i);
    for (uint32_t i = 0; i < run->n_copies; i++)
        if (recorded[i])
            bring_home(memories, run->copies[i]);
    memories->trace->end = MAX(run->end, memories->now);
}

static gboolean check_recording(const Run *run, GError **error)
{
    if (!(run->knows & KNOWS_OPERANDS))
        return fail(error,
                    "does not say which tiles each task used, so it cannot be simulated; give "
                    "StarPU's FxT file, or tasks.rec beside paje.trace, or a log with use rows");
    for (uint32_t i = 0; i < run->n_nodes; i++)
        if (run->nodes[i].missing)
            return fail(error,
                        "lacks rank %u, so it cannot be simulated; give the files of all ranks",
                        run->nodes[i].rank);
    return TRUE;
}

Run *simulate(const Run *recording, const Policy *policy, const GArray *rooms, GError **error)
{
    if (!check_recording(recording, error))
        return NULL;
    const Demand *demand = run_demand(recording);
    g_autofree NodeRoom *chosen = rooms_choose(recording, demand, rooms, error);
    if (!chosen)
        return NULL;
    g_autoptr(Trace) trace = trace_new();
    g_autoptr(Memories) memories = memories_new(recording, policy, chosen, trace);
    replay(recording, demand, memories);
    if (trace->error) {
        g_propagate_prefixed_error(error, g_steal_pointer(&trace->error), "its simulation ");
        return NULL;
    }
    ShortText room = rooms_describe(recording, demand, chosen);
    trace->simulation = text_intern_printf("%s policy, %s", policy->name,
                                           *room.text ? room.text : "unlimited room");
    trace->knows = KNOWS_TASKS | KNOWS_OPERANDS | KNOWS_TRANSFERS | KNOWS_RESIDENCY;
    if (!*room.text)
        trace_warn(trace, "the run has no GPU at work and no disk, so no node evicts, and every "
                          "policy gives the same loads");
    return run_derive(recording, trace);
}
