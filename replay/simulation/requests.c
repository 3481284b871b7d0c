/* Getting a tile. A request is given a source, waits in the queue of that link, gets its buffer,
 * and then moves. */
#include "replay/simulation/simulation_private.h"

/* By Urgency: a request starts only while fewer than this many move on its link. These are
 * StarPU's, from src/datawizard/data_request.h. */
static const uint32_t most_moving[N_URGENCIES] = {5, 2, 1};

static void count_reader(Simulation *simulation, uint32_t source, int change)
{
    if (source == NONE)
        return;
    simulation->copies[source].n_readers += change;
    victims_update(simulation, source);
    if (change < 0 && node_evicts(simulation, simulation->copies[source].node))
        simulation_wake_node(simulation, simulation->copies[source].node, simulation->now);
}

static void place_in_queue(Simulation *simulation, uint32_t copy)
{
    const TileRequest *request = &simulation->copies[copy].request;
    SimulatedLink *link = LINK(simulation, request->link);
    heap_set(link->queue, copy, map_key(request->urgency, request->priority));
    if (!link->is_busy)
        g_array_append_val(simulation->nodes[link->ends.to].busy_links, request->link);
    link->is_busy = TRUE;
    simulation_wake_node(simulation, link->ends.to, simulation->now);
}

static void enqueue(Simulation *simulation, uint32_t copy, uint32_t source, uint32_t from)
{
    TileRequest *request = &simulation->copies[copy].request;
    request->state = REQUEST_QUEUED;
    request->source = source;
    request->link = routes_link(simulation, from, simulation->copies[copy].node);
    count_reader(simulation, source, 1);
    place_in_queue(simulation, copy);
}

static void dequeue(Simulation *simulation, uint32_t copy)
{
    TileRequest *request = &simulation->copies[copy].request;
    heap_remove(LINK(simulation, request->link)->queue, copy);
    count_reader(simulation, request->source, -1);
    request->state = REQUEST_NONE;
}

static void close_request(Simulation *simulation, TileRequest *request)
{
    request->state = REQUEST_NONE;
    if (request->evictor)
        simulation_wake_node(simulation, request->evictor - 1, simulation->now);
}

void requests_cancel(Simulation *simulation, uint32_t index)
{
    SimulatedCopy *copy = &simulation->copies[index];
    if (copy->request.state != REQUEST_QUEUED || copy->first_waiter != NONE ||
        copy->first_relayed != NONE)
        return;
    dequeue(simulation, index);
    close_request(simulation, &copy->request);
}

/* Has the copy wait for `stop` to get the tile, and returns `stop`, which may need a route in turn.
 */
static uint32_t relay(Simulation *simulation, uint32_t copy, uint32_t stop)
{
    TileRequest *request = &simulation->copies[copy].request,
                *onward = &simulation->copies[stop].request;
    request->state = REQUEST_RELAYED;
    request->source = stop;
    request->next_relayed = simulation->copies[stop].first_relayed;
    simulation->copies[stop].first_relayed = copy;
    if (onward->state == REQUEST_NONE)
        *onward = (TileRequest){request->priority, request->worker, .next_part = NONE,
                                .urgency = request->urgency, .needs_content = TRUE};
    return stop;
}

/* Returns as relay() does, or NONE if the request is queued. */
static uint32_t route_once(Simulation *simulation, uint32_t copy)
{
    TileRoute chosen = routes_choose(simulation, copy);
    if (chosen.is_relayed)
        return relay(simulation, copy, chosen.source);
    enqueue(simulation, copy, chosen.source, chosen.from);
    return NONE;
}

/* Routes the request if it has no route, and makes it and those that it waits for that urgent. */
static void route(Simulation *simulation, uint32_t copy, Urgency urgency, uint32_t priority)
{
    while (copy != NONE) {
        TileRequest *request = &simulation->copies[copy].request;
        if (map_key(urgency, priority) < map_key(request->urgency, request->priority)) {
            request->urgency = urgency;
            request->priority = priority;
            if (request->state == REQUEST_QUEUED)
                place_in_queue(simulation, copy);
        }
        if (request->state == REQUEST_NONE)
            copy = route_once(simulation, copy);
        else
            copy = request->state == REQUEST_RELAYED ? request->source : NONE;
    }
}

static void route_again(Simulation *simulation, uint32_t copy)
{
    TileRequest *request = &simulation->copies[copy].request;
    request->state = REQUEST_NONE;
    route(simulation, copy, request->urgency, request->priority);
}

void requests_make(Simulation *simulation, uint32_t copy, TileRequest wanted)
{
    TileRequest *request = &simulation->copies[copy].request;
    if (request->state == REQUEST_NONE)
        *request = wanted;
    request->is_for_writer |= wanted.is_for_writer;
    if (request->worker == NONE)
        request->worker = wanted.worker;
    route(simulation, copy, wanted.urgency, wanted.priority);
}

void requests_write_back(Simulation *simulation, uint32_t copy, Urgency urgency, uint32_t worker)
{
    requests_make(simulation, simulation->copies[copy].store,
                  (TileRequest){(uint32_t)++simulation->clock, worker, .next_part = NONE,
                                .urgency = urgency, .needs_content = TRUE});
}

/* Tells those who waited for the copy. */
static void fulfil(Simulation *simulation, uint32_t index)
{
    SimulatedCopy *copy = &simulation->copies[index];
    close_request(simulation, &copy->request);
    for (uint32_t need = copy->first_waiter; need != NONE; need = simulation->next_waiters[need]) {
        uint32_t job = simulation->graph->needs[need].job;
        if (--simulation->jobs[job].n_missing == 0)
            simulation_wake_job(simulation, job, simulation->now);
    }
    copy->first_waiter = NONE;
    uint32_t relayed = copy->first_relayed;
    copy->first_relayed = NONE;
    for (uint32_t next = NONE; relayed != NONE; relayed = next) {
        next = simulation->copies[relayed].request.next_relayed;
        route_again(simulation, relayed);
    }
}

/* A whole is a handle that stands for its tiles. */
static uint32_t handle_for(const Simulation *simulation, uint32_t first)
{
    Trace *trace = simulation->trace;
    if (simulation->copies[first].request.next_part == NONE)
        return simulation->copies[first].tile;
    uint32_t whole = trace_add_handle(trace, 0), first_part = trace->parts->len;
    for (uint32_t part = first; part != NONE; part = simulation->copies[part].request.next_part)
        trace_add_part(trace, simulation->copies[part].tile);
    Handle *handle = TRACE_HANDLE(trace, whole);
    handle->no_tile = TRUE;
    handle->first_part = first_part;
    handle->n_parts = trace->parts->len - first_part;
    return whole;
}

/* Of the copy that a transfer goes to, and of its source. */
static void count_transfer(Simulation *simulation, uint32_t index, int change)
{
    const SimulatedCopy *copy = &simulation->copies[index];
    const uint32_t ends[] = {index, copy->request.source};
    simulation->tiles[copy->tile].n_moving += change;
    for (int i = 0; i < 2 && ends[i] != NONE; i++) {
        simulation->copies[ends[i]].n_transfers += change;
        victims_update(simulation, ends[i]);
        if (change < 0)
            simulation_wake_node(simulation, simulation->copies[ends[i]].node, simulation->now);
    }
}

static double time_alone(Simulation *simulation, const LinkFacts *link, uint64_t bytes)
{
    if (!simulation->runtime)
        return 0;
    simulation->outcome.used_untimed_link |= !link->is_timed && simulation->outcome.tasks_left > 0;
    double factor = simulation->setup->what_if->bandwidth;
    return link_cost_of(
        (LinkCost){link->cost.latency, link->cost.per_byte / (factor > 0 ? factor : 1)}, bytes);
}

static void start_transfer(Simulation *simulation, uint32_t first)
{
    TileRequest *request = &simulation->copies[first].request;
    SimulatedLink *link = LINK(simulation, request->link);
    uint64_t bytes = 0;
    for (uint32_t part = first; part != NONE; part = simulation->copies[part].request.next_part) {
        SimulatedCopy *copy = &simulation->copies[part];
        if (part != first)
            copy->request.source =
                request->source == NONE
                    ? NONE
                    : memories_valid_copy(simulation, copy->tile, link->ends.from);
        count_transfer(simulation, part, 1);
        bytes += simulation->tiles[copy->tile].bytes;
    }
    request->state = REQUEST_MOVING;
    link->n_moving++;
    double weight =
        request->message ? link_model_weight(simulation->setup->links, request->message - 1) : 1;
    traffic_start(simulation->traffic, simulation->now, first, request->link, &link->facts,
                  weight * time_alone(simulation, &link->facts, bytes));
    if (simulation->trace)
        request->transfer = trace_add_transfer(
            simulation->trace,
            (Transfer){simulation->now, NEVER, bytes, handle_for(simulation, first),
                       link->ends.from, link->ends.to,
                       .prefetch = request->urgency != URGENCY_DEMAND});
}

static gboolean source_still_holds(const Simulation *simulation, uint32_t first)
{
    const TileRequest *request = &simulation->copies[first].request;
    if (request->source == NONE)
        return TRUE;
    const SimulatedCopy *source = &simulation->copies[request->source];
    for (uint32_t part = request->next_part; part != NONE;
         part = simulation->copies[part].request.next_part)
        if (memories_valid_copy(simulation, simulation->copies[part].tile, source->node) == NONE)
            return FALSE;
    return source->is_valid;
}

gboolean requests_start(Simulation *simulation, uint32_t copy)
{
    const TileRequest *request = &simulation->copies[copy].request;
    if (request->state != REQUEST_QUEUED)
        return TRUE;
    if (!source_still_holds(simulation, copy)) {
        dequeue(simulation, copy);
        route_again(simulation, copy);
        return TRUE;
    }
    for (uint32_t part = copy; part != NONE; part = simulation->copies[part].request.next_part)
        if (!room_allocate(simulation, part))
            return FALSE;
    dequeue(simulation, copy);
    if (LINK(simulation, request->link)->ends.from != simulation->copies[copy].node) {
        start_transfer(simulation, copy);
        return TRUE;
    }
    for (uint32_t part = copy, next = NONE; part != NONE; part = next) {
        SimulatedCopy *own = &simulation->copies[part];
        next = own->request.next_part;
        own->request.next_part = NONE;
        if (own->request.needs_content && !own->is_valid)
            route_again(simulation, part);
        else
            fulfil(simulation, part);
    }
    return TRUE;
}

/* Of the node's queued requests that their links have a place for, the most urgent; or NONE. It
 * sets `*first_prefetch` to the lowest priority of any queued prefetch, or NONE. */
static uint32_t next_request(Simulation *simulation, uint32_t node, uint32_t *first_prefetch)
{
    GArray *links = simulation->nodes[node].busy_links;
    uint32_t next = NONE;
    uint64_t least = UINT64_MAX;
    *first_prefetch = NONE;
    for (guint i = links->len; i-- > 0;) {
        SimulatedLink *link = LINK(simulation, g_array_index(links, uint32_t, i));
        uint32_t copy = heap_first(link->queue);
        if (copy == NONE) {
            link->is_busy = FALSE;
            g_array_remove_index_fast(links, i);
            continue;
        }
        const TileRequest *request = &simulation->copies[copy].request;
        if (request->urgency <= URGENCY_PREFETCH)
            *first_prefetch =
                MIN(*first_prefetch, request->urgency == URGENCY_DEMAND ? 0 : request->priority);
        if (link->n_moving < most_moving[request->urgency] && heap_first_key(link->queue) < least) {
            least = heap_first_key(link->queue);
            next = copy;
        }
    }
    return next;
}

/* Once a request finds no room, those that are less urgent do not try. */
void requests_serve(Simulation *simulation, uint32_t node)
{
    for (;;) {
        uint32_t first_prefetch = NONE, copy = next_request(simulation, node, &first_prefetch);
        if (!prefetch_serve_later(simulation, node, first_prefetch) &&
            (copy == NONE || !requests_start(simulation, copy)))
            return;
    }
}

/* As in StarPU, a tile that is fetched to be written is the only copy from its arrival on. */
void requests_arrive(Simulation *simulation, uint32_t first)
{
    const TileRequest *request = &simulation->copies[first].request;
    LINK(simulation, request->link)->n_moving--;
    if (simulation->trace && !simulation->trace->error)
        TRACE_TRANSFER(simulation->trace, request->transfer)->end = simulation->now;
    for (uint32_t part = first, next = NONE; part != NONE; part = next) {
        const SimulatedCopy *copy = &simulation->copies[part];
        SimulatedTile *tile = &simulation->tiles[copy->tile];
        next = copy->request.next_part;
        memories_gain(simulation, part, CHANGE_GAIN);
        count_transfer(simulation, part, -1);
        if (tile->n_moving == 0 && copy->request.is_for_writer)
            memories_write(simulation, part);
        if (tile->n_moving == 0 && tile->waiting_writer != NONE) {
            simulation_wake_job(simulation, tile->waiting_writer, simulation->now);
            tile->waiting_writer = NONE;
        }
        fulfil(simulation, part);
    }
}
