#include "replay/analyses/optimal.h"

#include <string.h>

typedef struct {
    uint32_t next; /* the access that next reads this content, or NONE */
    uint8_t needs_content;
    uint8_t ends_task;
} Use;

struct Demand {
    uint32_t n_nodes;
    GArray **uses; /* Use, for each node */
};

typedef struct {
    uint32_t use, version;
} Latest;

static void add_use(GArray *uses, Latest *latest, uint32_t version, gboolean reads)
{
    if (reads && latest->use != NONE && latest->version == version)
        g_array_index(uses, Use, latest->use).next = uses->len;
    latest->use = uses->len;
    latest->version = version;
    g_array_append_vals(uses, &(Use){NONE, reads, FALSE}, 1);
}

static void end_task(GArray *uses)
{
    if (uses->len > 0)
        g_array_index(uses, Use, uses->len - 1).ends_task = TRUE;
}

/* Scratch and reduction operands live in buffers of the worker's own, not in the node's tiles. */
static void add_task(const Run *run, const Task *task, GArray *uses, Latest *latest,
                     uint32_t *versions)
{
    for (uint32_t i = 0; i < task->n_operands; i++) {
        const Operand *operand = &run->operands[task->first_operand + i];
        if (!(operand->access & (ACCESS_READ | ACCESS_WRITE)))
            continue;
        add_use(uses, &latest[operand->copy], versions[operand->tile],
                operand->access & ACCESS_READ);
        if (operand->access & ACCESS_WRITE)
            latest[operand->copy].version = ++versions[operand->tile];
    }
    end_task(uses);
}

Demand *demand_new(const Run *run)
{
    Demand *demand = g_new(Demand, 1);
    demand->n_nodes = run->n_nodes;
    demand->uses = g_new(GArray *, run->n_nodes + 1);
    for (uint32_t i = 0; i < run->n_nodes; i++)
        demand->uses[i] = g_array_new(FALSE, FALSE, sizeof(Use));
    g_autofree uint32_t *versions = g_new0(uint32_t, run->n_tiles + 1);
    g_autofree Latest *latest = g_new(Latest, run->n_copies + 1);
    memset(latest, 0xff, run->n_copies * sizeof *latest);
    for (const Event *event = run->events; event < run->events + run->n_events; event++) {
        if (event->kind == EVENT_TASK_START) {
            const Task *task = &run->tasks[event->index];
            add_task(run, task, demand->uses[task_node(run, task)], latest, versions);
        } else if (event->kind == EVENT_HOME) { /* there for free, like a write */
            const Copy *copy = &run->copies[event->index];
            add_use(demand->uses[copy->node], &latest[event->index], versions[copy->tile], FALSE);
            end_task(demand->uses[copy->node]);
        }
    }
    return demand;
}

void demand_free(Demand *demand)
{
    for (uint32_t i = 0; i < demand->n_nodes; i++)
        g_array_unref(demand->uses[i]);
    g_free(demand->uses);
    g_free(demand);
}

/* The tiles in memory, as the set of the accesses that next need them: a tree of 64-bit words, in
 * which the one needed last is found in a few steps. */
#define LEVELS 5

typedef struct {
    uint64_t *levels[LEVELS];
    uint64_t count;
} Kept;

static void keep(Kept *kept, uint32_t use)
{
    kept->count++;
    for (int level = 0; level < LEVELS; level++, use /= 64)
        kept->levels[level][use / 64] |= UINT64_C(1) << (use % 64);
}

static gboolean release(Kept *kept, uint32_t use)
{
    if (!(kept->levels[0][use / 64] >> (use % 64) & 1))
        return FALSE;
    kept->count--;
    for (int level = 0; level < LEVELS; level++, use /= 64)
        if ((kept->levels[level][use / 64] &= ~(UINT64_C(1) << (use % 64))) != 0)
            break;
    return TRUE;
}

static uint32_t needed_last(const Kept *kept)
{
    uint32_t use = 0;
    for (int level = LEVELS - 1; level >= 0; level--)
        use = use * 64 + 63 - __builtin_clzll(kept->levels[level][use]);
    return use;
}

static uint64_t simulate(const GArray *array, uint64_t room, uint64_t *most_held)
{
    const Use *uses = (const Use *)array->data;
    Kept kept = {0};
    for (int level = 0; level < LEVELS; level++)
        kept.levels[level] = g_new0(uint64_t, ((uint64_t)array->len >> (6 * (level + 1))) + 1);
    uint64_t loads = 0;
    for (uint32_t first = 0, i = 0; i < array->len; i++) {
        loads += !release(&kept, i) && uses[i].needs_content;
        if (!uses[i].ends_task)
            continue;
        uint64_t operands = i + 1 - first;
        while (kept.count > 0 && kept.count + operands > room)
            release(&kept, needed_last(&kept));
        *most_held = MAX(*most_held, kept.count + operands);
        for (; first <= i; first++)
            if (uses[first].next != NONE)
                keep(&kept, uses[first].next);
    }
    for (int level = 0; level < LEVELS; level++)
        g_free(kept.levels[level]);
    return loads;
}

uint64_t demand_optimal_loads(const Demand *demand, uint32_t node, uint64_t room)
{
    return simulate(demand->uses[node], room, &(uint64_t){0});
}

uint64_t demand_least_room(const Demand *demand, uint32_t node)
{
    uint64_t held = 0;
    simulate(demand->uses[node], 0, &held);
    return held;
}

uint64_t demand_ample_room(const Demand *demand, uint32_t node)
{
    uint64_t held = 0;
    simulate(demand->uses[node], UNLIMITED, &held);
    return held;
}
