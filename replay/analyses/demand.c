#include "replay/analyses/demand.h"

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
    uint8_t *kinds;     /* by tile: a bit for each NodeKind on which it has had a use */
    uint32_t event;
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
    uint8_t *kinds = &builder->kinds[builder->run->copies[copy].tile];
    unsigned kind = 1U << builder->run->nodes[builder->run->copies[copy].node].kind;
    Use use = {copy,
               builder->event,
               NONE,
               .needs_content = reads,
               .writes = access_writes(access),
               .with_whole = latest->with_whole != 0,
               .first_on_kind = !(*kinds & kind)};
    *kinds |= kind;
    g_array_append_val(uses, use);
    return &g_array_index(uses, Use, latest->use);
}

static void end_step(const DemandBuilder *builder, uint32_t node)
{
    GArray *uses = builder->demand->uses[node];
    if (uses->len > 0)
        g_array_index(uses, Use, uses->len - 1).ends_step = TRUE;
}

static void add_task(const DemandBuilder *builder, const Task *task)
{
    const Operand *operands = &builder->run->operands[task->first_operand];
    for (uint32_t i = 0; i < task->n_operands; i++)
        if (access_needs_copy(operands[i].access))
            add_use(builder, operands[i].copy, operands[i].access);
    for (uint32_t i = 0; i < task->n_operands; i++) {
        end_step(builder, operands[i].node);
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
    end_step(builder, transfer->to);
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
    g_autofree uint8_t *kinds = g_new0(uint8_t, run->n_tiles + 1);
    DemandBuilder builder = {run, demand, latest, versions, kinds, 0};
    for (; builder.event < run->n_events; builder.event++) {
        const Event *event = &run->events[builder.event];
        if (event->kind == EVENT_TASK_START) {
            add_task(&builder, &run->tasks[event->index]);
        } else if (event->kind == EVENT_LOAD_START) {
            add_transfer(&builder, &run->transfers[event->index]);
        } else if (event->kind == EVENT_HOME || event->kind == EVENT_WRITE) { /* there for free */
            add_use(&builder, event->index, event->kind == EVENT_WRITE ? ACCESS_WRITE : 0);
            end_step(&builder, run->copies[event->index].node);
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

const Use *demand_uses(const Demand *demand, uint32_t node, uint32_t *count)
{
    *count = demand->uses[node]->len;
    return (const Use *)demand->uses[node]->data;
}

gboolean demand_exists(const Demand *demand, uint32_t node)
{
    return demand->wanted[node];
}

uint32_t demand_largest_step(const Demand *demand, uint32_t node, uint32_t *event)
{
    uint32_t count = 0, most = 0;
    const Use *uses = demand_uses(demand, node, &count);
    *event = NONE;
    for (uint32_t first = 0, i = 0; i < count; i++) {
        if (!uses[i].ends_step)
            continue;
        if (i + 1 - first > most) {
            most = i + 1 - first;
            *event = uses[i].event;
        }
        first = i + 1;
    }
    return most;
}
