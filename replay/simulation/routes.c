/* Where a requested tile comes from, and over which link. */
#include "replay/simulation/simulation_private.h"

/* Of a tile's holders, only so many are considered as a source, or a broadcast to thousands of
 * ranks would take quadratic time. */
#define MOST_SOURCES 16

uint32_t routes_link(Simulation *simulation, uint32_t from, uint32_t to)
{
    uint32_t number = map_get(simulation->link_numbers, link_key(from, to));
    if (number != NONE)
        return number;
    SimulatedLink link = {{from, to},
                          link_model_facts(simulation->setup->links, from, to),
                          .queue = simulation_new_heap(simulation, simulation->request_places)};
    map_set(simulation->link_numbers, link_key(from, to), simulation->links->len);
    g_ptr_array_add(simulation->links, g_memdup2(&link, sizeof link));
    return simulation->links->len - 1;
}

static const LinkFacts *facts_between(Simulation *simulation, uint32_t source, uint32_t copy)
{
    uint32_t link =
        routes_link(simulation, simulation->copies[source].node, simulation->copies[copy].node);
    return &LINK(simulation, link)->facts;
}

/* The greater, the better the source: of the same rank, else over a link that the recording used,
 * else RAM or a GPU that the runtime preferred to it, else on the tile's owning rank. */
static unsigned source_merit(Simulation *simulation, uint32_t source, uint32_t copy)
{
    const Run *run = simulation->run;
    const Node *from = &run->nodes[simulation->copies[source].node];
    const LinkFacts *link = facts_between(simulation, source, copy);
    return 1 + 16 * (from->rank == run->nodes[simulation->copies[copy].node].rank) +
           8 * link->is_recorded + 4 * link->beats_ram + 2 * (from->kind == NODE_RAM) +
           (from->rank == run->tiles[simulation->copies[copy].tile].owner);
}

/* NONE if no node holds the tile. */
static uint32_t best_source(Simulation *simulation, uint32_t index)
{
    const SimulatedCopy *copy = &simulation->copies[index];
    const SimulatedTile *tile = &simulation->tiles[copy->tile];
    if (tile->n_holders <= 1)
        return tile->first_holder;
    uint32_t message = copy->request.message;
    uint32_t sender = message ? memories_valid_copy(simulation, copy->tile,
                                                    simulation->run->transfers[message - 1].from)
                              : NONE;
    if (sender != NONE)
        return sender;
    uint32_t best = copy->ram != NONE && simulation->copies[copy->ram].is_valid ? copy->ram : NONE;
    unsigned most = best == NONE ? 0 : source_merit(simulation, best, index);
    uint32_t holder = tile->first_holder;
    for (int i = 0; i < MOST_SOURCES && holder != NONE;
         i++, holder = simulation->copies[holder].next_holder) {
        unsigned merit = holder == best ? 0 : source_merit(simulation, holder, index);
        if (merit > most) {
            best = holder;
            most = merit;
        }
    }
    return best;
}

/* A trace may not say where a tile starts. It is then taken to have been there all along. */
static void assume_home(Simulation *simulation, uint32_t reader)
{
    const SimulatedCopy *copy = &simulation->copies[reader];
    uint32_t home = node_evicts(simulation, copy->node) ? copy->store : reader;
    if (simulation->tiles[copy->tile].ever_held || home == NONE)
        return;
    Time now = simulation->now;
    simulation->now = simulation->tiles[copy->tile].registered;
    memories_gain(simulation, home, CHANGE_HOME);
    simulation->now = now;
}

static TileRoute from_copy(const Simulation *simulation, uint32_t source)
{
    return (TileRoute){source, source == NONE ? NONE : simulation->copies[source].node, FALSE};
}

static TileRoute through(uint32_t stop)
{
    return (TileRoute){stop, NONE, TRUE};
}

static TileRoute in_place(const SimulatedCopy *copy)
{
    return (TileRoute){NONE, copy->node, FALSE};
}

/* The parts of a whole come in one transfer from a node that holds them all. Where none does, they
 * are gathered in the store of a node that evicts, and go one by one to any other. */
static TileRoute route_whole(Simulation *simulation, uint32_t first, TileRoute direct)
{
    const SimulatedCopy *own = &simulation->copies[first];
    uint32_t lacking = NONE;
    gboolean holds_all = direct.source != NONE;
    for (uint32_t part = first; part != NONE; part = simulation->copies[part].request.next_part) {
        const SimulatedCopy *copy = &simulation->copies[part];
        assume_home(simulation, part);
        holds_all = holds_all && memories_valid_copy(simulation, copy->tile, direct.from) != NONE;
        if (own->store != NONE && !simulation->copies[copy->store].is_valid)
            lacking = copy->store;
    }
    if (holds_all)
        return direct;
    if (own->store == NONE || !node_evicts(simulation, own->node))
        return in_place(own); /* requests_start() then routes each part alone */
    return lacking == NONE ? from_copy(simulation, own->store) : through(lacking);
}

TileRoute routes_choose(Simulation *simulation, uint32_t index)
{
    const SimulatedCopy *copy = &simulation->copies[index];
    if (copy->request.needs_content)
        assume_home(simulation, index);
    if (!copy->request.needs_content || copy->is_valid)
        return in_place(copy);
    uint32_t source = best_source(simulation, index);
    if (copy->request.next_part != NONE)
        return route_whole(simulation, index, from_copy(simulation, source));
    const uint32_t stops[] = {source == NONE ? NONE : simulation->copies[source].ram, copy->ram};
    for (int i = 0;
         i < 2 && source != NONE && !facts_between(simulation, source, index)->is_recorded; i++) {
        if (stops[i] == NONE || stops[i] == index ||
            node_evicts(simulation, simulation->copies[stops[i]].node))
            continue;
        if (!simulation->copies[stops[i]].is_valid)
            return through(stops[i]);
        source = stops[i];
    }
    return from_copy(simulation, source);
}
