#include "replay/analyses/demand.h"

typedef struct {
    GArray *uses; /* Use */
    uint64_t largest_tile;
    gboolean mixed_sizes;
    gboolean wanted; /* a task uses a tile there */
} NodeDemand;

struct Demand {
    uint32_t n_nodes;
    NodeDemand *nodes;
    uint64_t length;
};

/* A copy's latest access, and the version of its tile then. */
typedef struct {
    uint32_t use, version;
    gboolean came_with_whole;
    gboolean lost; /* since then, in the recording */
    /* The version that the last message from another rank had brought by then, and by now; or NONE.
     * A sender may run ahead, so these can be older than `version`. */
    uint32_t received_then, received;
} Latest;

typedef struct {
    const Run *run;
    Demand *demand;
    Latest *latest;     /* by copy */
    uint64_t *sizes;    /* by tile, now */
    uint32_t *versions; /* by tile: how often it has been written */
    uint32_t *homes;    /* by tile: the copy that it was registered with, or NONE */
    uint8_t *kinds;     /* by tile: a bit for each NodeKind on which it has had a use */
    uint32_t *sent;     /* by payload tile: its version when it left */
    uint32_t event;
} DemandBuilder;

static gboolean has_sizes(const Run *run)
{
    for (uint32_t i = 0; i < run->n_tiles; i++)
        if (run->tiles[i].most_bytes > 0)
            return TRUE;
    return FALSE;
}

static GArray *uses_on_node(const DemandBuilder *builder, uint32_t node)
{
    GArray *uses = builder->demand->nodes[node].uses;
    g_assert(uses);
    return uses;
}

static GArray *uses_of_copy(const DemandBuilder *builder, uint32_t copy)
{
    return uses_on_node(builder, builder->run->copies[copy].node);
}

static gboolean is_current(const DemandBuilder *builder, uint32_t copy)
{
    return builder->latest[copy].use != NONE &&
           builder->latest[copy].version == builder->versions[builder->run->copies[copy].tile];
}

/* A mapped copy is the memory of the tile's home, so what is written to it is there too. */
static void count_write(const DemandBuilder *builder, const Copy *place)
{
    uint32_t home = builder->homes[place->tile];
    if (place->mapped && home != NONE && is_current(builder, home))
        builder->latest[home].version++;
    builder->versions[place->tile]++;
}

static Use *add_use(const DemandBuilder *builder, uint32_t copy, unsigned access)
{
    const Copy *place = &builder->run->copies[copy];
    GArray *uses = uses_of_copy(builder, copy);
    Latest *latest = &builder->latest[copy];
    gboolean reads = (access & ACCESS_READ) != 0;
    gboolean follows_stale_read = reads && is_current(builder, copy) &&
                                  latest->received_then != NONE &&
                                  latest->received_then != latest->received;
    if (reads && is_current(builder, copy) && !follows_stale_read)
        g_array_index(uses, Use, latest->use).next = uses->len;
    unsigned kind = 1U << builder->run->nodes[place->node].kind;
    Use use = {.bytes = builder->sizes[place->tile],
               .room = builder->sizes[place->tile],
               .copy = copy,
               .event = builder->event,
               .next = NONE,
               .needs_content = reads && !place->mapped,
               .writes = access_writes(access),
               .came_with_whole = latest->came_with_whole != 0,
               .stayed = !latest->lost,
               .follows_stale_read = follows_stale_read != 0,
               .first_on_kind = !(builder->kinds[place->tile] & kind)};
    builder->kinds[place->tile] |= kind;
    if (access_writes(access))
        count_write(builder, place);
    uint32_t received = access_writes(access) ? NONE : latest->received;
    *latest = (Latest){
        uses->len, builder->versions[place->tile], latest->came_with_whole, FALSE, received,
        received};
    g_array_append_val(uses, use);
    builder->demand->length++;
    return &g_array_index(uses, Use, latest->use);
}

static void resize(const DemandBuilder *builder, const Revision *revision)
{
    const Run *run = builder->run;
    uint32_t tile = revision->tile;
    builder->sizes[tile] = revision->value;
    for (uint32_t i = run->tile_copies_from[tile]; i < run->tile_copies_from[tile + 1]; i++) {
        uint32_t copy = run->tile_copies[i];
        builder->demand->nodes[run->copies[copy].node].mixed_sizes = TRUE;
        if (!is_current(builder, copy))
            continue;
        Use *use = &g_array_index(uses_of_copy(builder, copy), Use, builder->latest[copy].use);
        use->room = MAX(use->room, builder->sizes[tile]);
    }
}

static void end_step(const DemandBuilder *builder, uint32_t node)
{
    GArray *uses = uses_on_node(builder, node);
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
        builder->demand->nodes[operands[i].node].wanted = TRUE;
    }
}

/* A whole is one load, however many tasks then read its parts one by one. */
static void add_transfer(const DemandBuilder *builder, const Transfer *transfer)
{
    const PayloadTile *payload = &builder->run->payload[transfer->first_payload];
    for (uint32_t i = 0; i < transfer->n_payload; i++) {
        builder->sent[transfer->first_payload + i] = builder->versions[payload[i].tile];
        builder->latest[payload[i].copy].came_with_whole = transfer->n_payload > 1;
        if (transfer->n_payload > 1 && !is_current(builder, payload[i].copy))
            add_use(builder, payload[i].copy, ACCESS_READ)->delivery = TRUE;
    }
    end_step(builder, transfer->to);
}

static void end_transfer(const DemandBuilder *builder, const Transfer *transfer)
{
    const Run *run = builder->run;
    if (transfer->from == NONE || run->nodes[transfer->from].rank == run->nodes[transfer->to].rank)
        return;
    for (uint32_t i = transfer->first_payload; i < transfer->first_payload + transfer->n_payload;
         i++)
        builder->latest[run->payload[i].copy].received = builder->sent[i];
}

static NodeDemand start_node(const Run *run, uint32_t node)
{
    NodeDemand demand = {g_array_new(FALSE, FALSE, sizeof(Use)), 1, FALSE, FALSE};
    const Tile *first = NULL;
    for (uint32_t i = run->node_copies_from[node]; i < run->node_copies_from[node + 1]; i++) {
        const Tile *tile = &run->tiles[run->copies[run->node_copies[i]].tile];
        first = first ? first : tile;
        demand.mixed_sizes |= tile->bytes != first->bytes;
        demand.largest_tile = MAX(demand.largest_tile, tile->most_bytes);
    }
    return demand;
}

static void add_event(const DemandBuilder *builder, const Event *event)
{
    const Run *run = builder->run;
    if (event->kind == EVENT_TASK_START) {
        add_task(builder, &run->tasks[event->index]);
    } else if (event->kind == EVENT_LOAD_START) {
        add_transfer(builder, &run->transfers[event->index]);
    } else if (event->kind == EVENT_LOAD_END) {
        end_transfer(builder, &run->transfers[event->index]);
    } else if (event->kind == EVENT_HOME || event->kind == EVENT_WRITE) { /* there for free */
        if (event->kind == EVENT_HOME)
            builder->homes[run->copies[event->index].tile] = event->index;
        add_use(builder, event->index, event->kind == EVENT_WRITE ? ACCESS_WRITE : 0);
        end_step(builder, run->copies[event->index].node);
    } else if (event->kind == EVENT_RESIZE) {
        resize(builder, &run->revisions[event->index]);
    } else if (event_loses_copy(event->kind)) {
        builder->latest[event->index].lost = TRUE;
    }
}

static gpointer demand_new(const Run *run)
{
    Demand *demand = g_new(Demand, 1);
    *demand = (Demand){run->n_nodes, g_new0(NodeDemand, run->n_nodes + 1), 0};
    for (uint32_t i = 0; i < run->n_nodes; i++)
        demand->nodes[i] = start_node(run, i);
    g_autofree Latest *latest = g_new0(Latest, run->n_copies + 1);
    for (uint32_t i = 0; i < run->n_copies; i++)
        latest[i] = (Latest){.use = NONE, .received_then = NONE, .received = NONE};
    g_autofree uint64_t *sizes = g_new0(uint64_t, run->n_tiles + 1);
    g_autofree uint32_t *homes = g_new0(uint32_t, run->n_tiles + 1);
    gboolean sized = has_sizes(run);
    for (uint32_t i = 0; i < run->n_tiles; i++) {
        sizes[i] = sized ? run->tiles[i].bytes : 1;
        homes[i] = NONE;
    }
    g_autofree uint32_t *versions = g_new0(uint32_t, run->n_tiles + 1);
    g_autofree uint8_t *kinds = g_new0(uint8_t, run->n_tiles + 1);
    g_autofree uint32_t *sent = g_new0(uint32_t, run->n_payload + 1);
    DemandBuilder builder = {run, demand, latest, sizes, versions, homes, kinds, sent, 0};
    for (; builder.event < run->n_events; builder.event++)
        add_event(&builder, &run->events[builder.event]);
    return demand;
}

static void demand_free(gpointer data)
{
    Demand *demand = data;
    for (uint32_t i = 0; i < demand->n_nodes; i++)
        g_array_unref(demand->nodes[i].uses);
    g_free(demand->nodes);
    g_free(demand);
}

const Demand *run_demand(const Run *run)
{
    return run_analysis(run, demand_new, demand_free);
}

const Use *demand_uses(const Demand *demand, uint32_t node, uint32_t *count)
{
    *count = demand->nodes[node].uses->len;
    return (const Use *)demand->nodes[node].uses->data;
}

gboolean demand_exists(const Demand *demand, uint32_t node)
{
    return demand->nodes[node].wanted;
}

uint64_t demand_length(const Demand *demand)
{
    return demand->length;
}

uint64_t demand_largest_tile(const Demand *demand, uint32_t node)
{
    return demand->nodes[node].largest_tile;
}

gboolean demand_has_mixed_sizes(const Demand *demand, uint32_t node)
{
    return demand->nodes[node].mixed_sizes;
}

uint64_t demand_room_at_peak(const Demand *demand, uint32_t node, const NodeState *peak)
{
    const NodeDemand *own = &demand->nodes[node];
    return own->mixed_sizes ? peak->peak_bytes : peak->peak_tiles * own->largest_tile;
}

uint64_t demand_largest_step(const Demand *demand, uint32_t node, uint32_t *event)
{
    uint32_t count = 0;
    const Use *uses = demand_uses(demand, node, &count);
    uint64_t most = 0, step = 0;
    *event = NONE;
    for (uint32_t i = 0; i < count; i++) {
        step += uses[i].room;
        if (step > most) {
            most = step;
            *event = uses[i].event;
        }
        if (uses[i].ends_step)
            step = 0;
    }
    return most;
}
