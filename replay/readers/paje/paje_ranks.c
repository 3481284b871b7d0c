#include "replay/readers/paje/paje_ranks.h"

#include "base/sort.h"
#include "replay/readers/mpi/ranks.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const PajeContent *content;
    Trace *trace;
    Totals *totals;
    uint32_t *nodes; /* by container, or NONE */
    uint32_t *waits; /* by value: a WaitKind, or NONE */
    uint32_t worker; /* of the lane being read, or NONE */
    uint32_t node;
} World;

/* "rank-3" from SimGrid, "rank3" from Akypuera, "P#3" from EZTrace, "M3" from PaRSEC. */
static gboolean rank_in_name(const World *world, const char *name, uint64_t *rank)
{
    const char *own = world->content->file->dialect->rank_stem;
    size_t stem = g_ascii_strncasecmp(name, "rank", 4) == 0 ? 4 + strspn(name + 4, "-_ ")
                  : g_str_has_prefix(name, "P#")            ? 2
                  : own && g_str_has_prefix(name, own)      ? strlen(own)
                                                            : 0;
    return stem > 0 && g_ascii_isdigit(name[stem]) && parse_integer(name + stem, 10, rank);
}

static gboolean find_named_ranks(World *world)
{
    const GPtrArray *containers = world->content->file->containers;
    for (guint i = 0; i < containers->len; i++) {
        const PajeEntity *container = PAJE_ENTITY(containers, i);
        uint64_t rank = 0;
        world->nodes[i] = NONE;
        for (int depth = 0; container && depth < PAJE_DEPTH && world->nodes[i] == NONE;
             depth++, container = container->parent)
            if (rank_in_name(world, container->name, &rank))
                world->nodes[i] = trace_node(world->trace, rank, 0);
    }
    return world->trace->nodes->len > 0;
}

/* Not every link is a message: SimGrid draws its platform with links that have no size and take
 * no time. */
static gboolean is_drawing(const World *world, const PajeLink *link)
{
    return !link->is_message ||
           (!link->sized && link->start == world->content->file->first && link->end == link->start);
}

/* Where nothing is called a rank, the containers that links join are numbered in their order. */
static void number_linked_containers(World *world)
{
    const PajeContent *content = world->content;
    g_autofree uint8_t *linked = g_new0(uint8_t, content->file->containers->len + 1);
    for (guint i = 0; i < content->links->len; i++) {
        const PajeLink *link = PAJE_LINK(content, i);
        if (link->from != NONE && link->to != NONE && !is_drawing(world, link))
            linked[link->from] = linked[link->to] = TRUE;
    }
    for (guint i = 0; i < content->file->containers->len; i++) {
        if (!linked[i])
            continue;
        world->nodes[i] = trace_node(world->trace, world->trace->nodes->len, 0);
        TRACE_NODE(world->trace, world->nodes[i])->name =
            PAJE_ENTITY(content->file->containers, i)->name;
    }
}

static int by_arrival(gconstpointer left, gconstpointer right)
{
    const Transfer *a = left, *b = right;
    return a->to != b->to ? COMPARE(a->to, b->to) : COMPARE(a->end, b->end);
}

static void pair_by_keys(const World *world)
{
    const PajeContent *content = world->content;
    guint count = content->file->containers->len;
    g_autofree uint32_t *ranks = g_new(uint32_t, count + 1);
    for (guint i = 0; i < count; i++)
        ranks[i] = world->nodes[i] == NONE ? NONE : TRACE_NODE(world->trace, world->nodes[i])->rank;
    paje_keys_pair(content->keys, ranks, count, content->links);
}

static void add_transfers(World *world)
{
    const PajeContent *content = world->content;
    const char *label = content->file->lines->label;
    const char *no_size = text_intern_printf("a link has no size, so the bytes leave it out%s",
                                             content->file->dialect->cure_for_no_sizes);
    gboolean sized = FALSE;
    uint64_t unreceived = 0;
    for (guint i = 0; i < content->links->len; i++) {
        const PajeLink *link = PAJE_LINK(content, i);
        if (!link->is_message || !paje_link_is_whole(content, link) || is_drawing(world, link))
            continue;
        Transfer transfer = {link->start,
                             link->end,
                             link->bytes,
                             NONE,
                             .from = world->nodes[link->from],
                             .to = world->nodes[link->to]};
        if (transfer.from == NONE || transfer.to == NONE) {
            trace_fault(world->trace, label, link->line,
                        "a link does not join two ranks, and was left out; name its containers "
                        "like rank-3");
            continue;
        }
        if (!link->sized)
            trace_fault(world->trace, label, link->line, no_size);
        if (link->end < link->start)
            trace_fault(world->trace, label, link->line,
                        "a link ends before it starts, and is shown as taking no time");
        sized |= link->sized;
        unreceived += link->end == NEVER;
        trace_add_transfer(world->trace, transfer);
        world->trace->knows |= KNOWS_TRANSFERS;
    }
    ranks_note_unreceived(world->trace, unreceived);
    world->trace->sizeless = !sized && world->trace->transfers->len > 0;
    g_free(g_array_steal(content->links, NULL));
    g_array_sort(world->trace->transfers, by_arrival);
}

/* SimGrid's states are named like "PMPI_Recv", and EZTrace's like "Receiving" and "MPI_BCast". */
static uint32_t wait_in(const char *state)
{
    if (call_named(state + (*state == 'P')) == CALL_COLLECTIVE)
        return WAIT_COLLECTIVE;
    g_autofree char *name = g_ascii_strdown(state, -1);
    gboolean receives = (strstr(name, "recv") && !strstr(name, "irecv")) ||
                        strstr(name, "receiv") || strstr(name, "wait");
    return receives ? WAIT_SENDER : NONE;
}

/* When the last of the messages that arrive within the stay left, or `start` if none does. */
static Time last_departure(const World *world, Time start, Time end)
{
    const Trace *trace = world->trace;
    Transfer earliest = {.to = world->node, .end = start + 1};
    Time last = start;
    for (guint i = sorted_count_below(trace->transfers, &earliest, by_arrival);
         i < trace->transfers->len; i++) {
        const Transfer *transfer = TRACE_TRANSFER(trace, i);
        if (transfer->to != world->node || transfer->end > end)
            break;
        last = MAX(last, transfer->start);
    }
    return MIN(last, end);
}

static void take_stay(uint32_t state, Time start, Time end, void *data)
{
    const World *world = data;
    const PajeEntity *value = PAJE_ENTITY(world->content->file->values, state);
    if (world->totals)
        totals_add(world->totals, value->name, value->type->name, start, end);
    uint32_t kind = world->waits[state];
    if (kind == NONE || world->worker == NONE)
        return;
    world->trace->knows |= KNOWS_WAITS;
    trace_add_wait(world->trace, start,
                   kind == WAIT_SENDER ? last_departure(world, start, end) : end, world->worker,
                   kind);
}

static void read_states(World *world)
{
    const PajeContent *content = world->content;
    g_autoptr(GHashTable) workers = map_new();
    for (guint i = 0; i < content->file->values->len; i++)
        world->waits[i] = content->file->dialect->states_are_tasks
                              ? NONE
                              : wait_in(PAJE_ENTITY(content->file->values, i)->name);
    for (guint i = 0; i < content->lanes->len; i++) {
        const PajeLane *lane = PAJE_LANE(content, i);
        world->node = world->nodes[lane->container->index];
        world->worker = map_get(workers, lane->container->index);
        if (world->worker == NONE && world->node != NONE) {
            uint64_t rank = 0;
            const char *name = lane->container->name;
            if (rank_in_name(world, name, &rank))
                name = text_intern_printf("rank %" PRIu64, rank);
            world->worker = trace_add_worker(world->trace, world->node, name);
            map_set(workers, lane->container->index, world->worker);
        }
        paje_lane_stays(content, lane, take_stay, world);
    }
}

/* A writer with a type of link for messages draws every one of them. */
static void explain_no_messages(const World *world)
{
    Trace *trace = world->trace;
    const PajeFile *file = world->content->file;
    gboolean has_collectives = FALSE;
    for (guint i = 0; i < trace->waits->len; i++)
        has_collectives |= TRACE_WAIT(trace, i)->kind == WAIT_COLLECTIVE;
    if (has_collectives && file->dialect->message_type) {
        trace->knows |= KNOWS_TRANSFERS;
        trace_warn(trace, ONLY_COLLECTIVES);
    } else if (!world->totals) {
        trace_warn_of_file(trace, file->lines->label,
                           "has no links between ranks, so what moved is unknown and only `stats "
                           "--states` has anything to show%s",
                           file->dialect->cure_for_no_links);
    }
}

static Time since(Time time, const void *origin)
{
    return time - *(const Time *)origin;
}

void paje_ranks_read(const PajeContent *content, Trace *trace, Totals *totals)
{
    const PajeFile *file = content->file;
    g_autofree uint32_t *nodes = g_new0(uint32_t, file->containers->len + 1);
    g_autofree uint32_t *waits = g_new0(uint32_t, file->values->len + 1);
    World world = {content, trace, totals, nodes, waits, NONE, NONE};
    if (!find_named_ranks(&world))
        number_linked_containers(&world);
    else if (content->keys)
        pair_by_keys(&world);
    add_transfers(&world);
    read_states(&world);
    trace_retime(trace, since, &file->first);
    if (!(trace->knows & KNOWS_TRANSFERS))
        explain_no_messages(&world);
}
