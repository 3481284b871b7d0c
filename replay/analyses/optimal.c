#include "replay/analyses/optimal.h"

typedef struct {
    uint32_t next; /* the access that next reads this content, or NONE */
    uint8_t needs_content;
    uint8_t ends_task;
    uint8_t with_whole; /* it last came with its whole: a task's misses of this kind are one load */
    uint8_t delivery;   /* by a transfer of a whole, which is needed only if a task follows */
} Use;

struct Demand {
    uint32_t n_nodes;
    GArray **uses;   /* Use, for each node */
    uint8_t *wanted; /* by node: a task uses a tile there */
};

/* A copy's latest access, and the version of its tile then. */
typedef struct {
    uint32_t use, version;
    gboolean with_whole;
} Latest;

typedef struct {
    const Run *run;
    Demand *demand;
    Latest *latest;     /* by copy */
    uint32_t *versions; /* by tile: how often it has been written */
} DemandBuilder;

static gboolean is_current(const DemandBuilder *builder, uint32_t copy)
{
    return builder->latest[copy].use != NONE &&
           builder->latest[copy].version == builder->versions[builder->run->copies[copy].tile];
}

static Use *add_use(const DemandBuilder *builder, uint32_t copy, unsigned access)
{
    GArray *uses = builder->demand->uses[builder->run->copies[copy].node];
    Latest *latest = &builder->latest[copy];
    uint32_t *version = &builder->versions[builder->run->copies[copy].tile];
    gboolean reads = (access & ACCESS_READ) != 0;
    if (reads && is_current(builder, copy))
        g_array_index(uses, Use, latest->use).next = uses->len;
    *version += access_writes(access);
    latest->use = uses->len;
    latest->version = *version;
    g_array_append_vals(uses, &(Use){NONE, reads, FALSE, latest->with_whole, FALSE}, 1);
    return &g_array_index(uses, Use, latest->use);
}

static void end_task(const DemandBuilder *builder, uint32_t node)
{
    GArray *uses = builder->demand->uses[node];
    if (uses->len > 0)
        g_array_index(uses, Use, uses->len - 1).ends_task = TRUE;
}

static void add_task(const DemandBuilder *builder, const Task *task)
{
    const Operand *operands = &builder->run->operands[task->first_operand];
    for (uint32_t i = 0; i < task->n_operands; i++)
        if (access_needs_copy(operands[i].access))
            add_use(builder, operands[i].copy, operands[i].access);
    for (uint32_t i = 0; i < task->n_operands; i++) {
        end_task(builder, operands[i].node);
        builder->demand->wanted[operands[i].node] = TRUE;
    }
}

/* A whole is one load, however many tasks then read its parts one by one. */
static void add_transfer(const DemandBuilder *builder, const Transfer *transfer)
{
    const PayloadTile *payload = &builder->run->payload[transfer->first_payload];
    for (uint32_t i = 0; i < transfer->n_payload; i++) {
        builder->latest[payload[i].copy].with_whole = transfer->n_payload > 1;
        if (transfer->n_payload > 1 && !is_current(builder, payload[i].copy))
            add_use(builder, payload[i].copy, ACCESS_READ)->delivery = TRUE;
    }
    end_task(builder, transfer->to);
}

Demand *demand_new(const Run *run)
{
    Demand *demand = g_new(Demand, 1);
    demand->n_nodes = run->n_nodes;
    demand->wanted = g_new0(uint8_t, run->n_nodes + 1);
    demand->uses = g_new(GArray *, run->n_nodes + 1);
    for (uint32_t i = 0; i < run->n_nodes; i++)
        demand->uses[i] = g_array_new(FALSE, FALSE, sizeof(Use));
    g_autofree uint32_t *versions = g_new0(uint32_t, run->n_tiles + 1);
    g_autofree Latest *latest = g_new0(Latest, run->n_copies + 1);
    for (uint32_t i = 0; i < run->n_copies; i++)
        latest[i] = (Latest){.use = NONE};
    DemandBuilder builder = {run, demand, latest, versions};
    for (const Event *event = run->events; event < run->events + run->n_events; event++) {
        if (event->kind == EVENT_TASK_START) {
            add_task(&builder, &run->tasks[event->index]);
        } else if (event->kind == EVENT_LOAD_START) {
            add_transfer(&builder, &run->transfers[event->index]);
        } else if (event->kind == EVENT_HOME || event->kind == EVENT_WRITE) { /* there for free */
            add_use(&builder, event->index, event->kind == EVENT_WRITE ? ACCESS_WRITE : 0);
            end_task(&builder, run->copies[event->index].node);
        }
    }
    return demand;
}

void demand_free(Demand *demand)
{
    for (uint32_t i = 0; i < demand->n_nodes; i++)
        g_array_unref(demand->uses[i]);
    g_free(demand->uses);
    g_free(demand->wanted);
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
    gboolean whole_missed = FALSE;
    for (uint32_t first = 0, i = 0; i < array->len; i++) {
        gboolean missed = !release(&kept, i) && uses[i].needs_content &&
                          !(uses[i].delivery && uses[i].next == NONE);
        loads += missed && !(uses[i].with_whole && whole_missed);
        whole_missed = (whole_missed || (missed && uses[i].with_whole)) && !uses[i].ends_task;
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

gboolean demand_exists(const Demand *demand, uint32_t node)
{
    return demand->wanted[node];
}

uint64_t demand_least_room(const Demand *demand, uint32_t node)
{
    const GArray *uses = demand->uses[node];
    uint32_t most = 0;
    for (uint32_t first = 0, i = 0; i < uses->len; i++) {
        if (g_array_index(uses, Use, i).ends_task) {
            most = MAX(most, i + 1 - first);
            first = i + 1;
        }
    }
    return most;
}

uint64_t demand_ample_room(const Demand *demand, uint32_t node)
{
    uint64_t held = 0;
    simulate(demand->uses[node], UNLIMITED, &held);
    return held;
}
