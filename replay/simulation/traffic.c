#include "replay/simulation/traffic.h"

#include "base/heap.h"

typedef struct {
    Heap *moving; /* by the progress at which each ends; NULL until the bus is first used */
    uint32_t n_moving;
    double capacity;
    double progress; /* what a transfer that had always been on the bus would have done */
    Time time;       /* of that */
} Bus;

typedef struct {
    double alone, capacity;
    double goal; /* the progress of its bus at which it ends */
    uint32_t bus;
    uint32_t channels[2]; /* the one that it takes; and one that it only blocks, or NONE */
    uint32_t blockers;    /* earlier transfers that it still waits for */
} Flight;

struct LinkTraffic {
    Flight *flights;
    Bus *buses;
    /* The nodes' channels, and then the links'. Each is NULL, or lists as uint32_t the transfers
     * that take or block it, in the order of their starts. */
    GPtrArray *channels;
    Heap *next_ends; /* of the buses */
    uint32_t *flight_places, *bus_places;
};

LinkTraffic *traffic_new(uint32_t n_numbers)
{
    LinkTraffic traffic = {g_new(Flight, n_numbers + 1), g_new0(Bus, (size_t)N_BUSES),
                           g_ptr_array_new(),
                           .flight_places = indices_new(n_numbers, sizeof(uint32_t)),
                           .bus_places = indices_new((size_t)N_BUSES, sizeof(uint32_t))};
    traffic.next_ends = heap_new(traffic.bus_places);
    return g_memdup2(&traffic, sizeof traffic);
}

void traffic_free(LinkTraffic *traffic)
{
    for (uint32_t i = 0; i < N_BUSES; i++)
        g_clear_pointer(&traffic->buses[i].moving, heap_free);
    for (guint i = 0; i < traffic->channels->len; i++)
        g_clear_pointer(&traffic->channels->pdata[i], g_array_unref);
    g_ptr_array_unref(traffic->channels);
    heap_free(traffic->next_ends);
    g_free(traffic->flights);
    g_free(traffic->buses);
    g_free(traffic->flight_places);
    g_free(traffic->bus_places);
    g_free(traffic);
}

static GArray *channel_queue(LinkTraffic *traffic, uint32_t channel)
{
    if (channel >= traffic->channels->len)
        g_ptr_array_set_size(traffic->channels, (int)channel + 1);
    if (!traffic->channels->pdata[channel])
        traffic->channels->pdata[channel] = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    return traffic->channels->pdata[channel];
}

static void advance(Bus *bus, Time now)
{
    if (bus->n_moving > 0)
        bus->progress += (double)(now - bus->time) / bus_slowdown(bus->n_moving, bus->capacity);
    else
        bus->progress = 0;
    bus->time = now;
}

static Time bounded(double time)
{
    return llround(CLAMP(time, 0, 2.0 * LIMIT_TIME));
}

static void schedule(LinkTraffic *traffic, uint32_t number)
{
    const Bus *bus = &traffic->buses[number];
    if (bus->n_moving == 0) {
        heap_remove(traffic->next_ends, number);
        return;
    }
    double left = traffic->flights[heap_first(bus->moving)].goal - bus->progress;
    heap_set(traffic->next_ends, number,
             bus->time + bounded(left * bus_slowdown(bus->n_moving, bus->capacity)));
}

static void start_moving(LinkTraffic *traffic, Time now, uint32_t transfer)
{
    Flight *flight = &traffic->flights[transfer];
    Bus *bus = &traffic->buses[flight->bus];
    if (!bus->moving)
        bus->moving = heap_new(traffic->flight_places);
    advance(bus, now);
    bus->capacity = flight->capacity;
    bus->n_moving++;
    flight->goal = bus->progress + flight->alone;
    heap_set(bus->moving, transfer, bounded(flight->goal));
    schedule(traffic, flight->bus);
}

/* Of two in the queue of that channel. Those that only block it do not wait for each other. */
static gboolean conflict(const Flight *a, const Flight *b, uint32_t channel)
{
    return a->channels[0] == channel || b->channels[0] == channel;
}

void traffic_start(LinkTraffic *traffic, Time now, uint32_t transfer, uint32_t link,
                   const LinkFacts *facts, double alone)
{
    Flight *flight = &traffic->flights[transfer];
    uint32_t own = facts->channel == NONE ? LIMIT_NODES + link : facts->channel;
    *flight =
        (Flight){alone, facts->capacity, .bus = facts->bus, .channels = {own, facts->also_blocks}};
    for (int i = 0; i < 2 && flight->channels[i] != NONE; i++) {
        GArray *queue = channel_queue(traffic, flight->channels[i]);
        for (guint j = 0; j < queue->len; j++)
            flight->blockers += conflict(
                flight, &traffic->flights[g_array_index(queue, uint32_t, j)], flight->channels[i]);
        g_array_append_val(queue, transfer);
    }
    if (flight->blockers == 0)
        start_moving(traffic, now, transfer);
}

Time traffic_next_end(const LinkTraffic *traffic)
{
    return heap_first(traffic->next_ends) == NONE ? NEVER
                                                  : (Time)heap_first_key(traffic->next_ends);
}

static void leave_channel(LinkTraffic *traffic, Time now, uint32_t transfer, uint32_t channel)
{
    GArray *queue = channel_queue(traffic, channel);
    guint place = 0;
    while (g_array_index(queue, uint32_t, place) != transfer)
        place++;
    g_array_remove_index(queue, place);
    for (; place < queue->len; place++) {
        uint32_t later = g_array_index(queue, uint32_t, place);
        if (conflict(&traffic->flights[transfer], &traffic->flights[later], channel) &&
            --traffic->flights[later].blockers == 0)
            start_moving(traffic, now, later);
    }
}

uint32_t traffic_end_next(LinkTraffic *traffic)
{
    Time now = traffic_next_end(traffic);
    uint32_t number = heap_first(traffic->next_ends);
    Bus *bus = &traffic->buses[number];
    uint32_t transfer = heap_first(bus->moving);
    advance(bus, now);
    heap_remove(bus->moving, transfer);
    bus->n_moving--;
    schedule(traffic, number);
    const Flight *flight = &traffic->flights[transfer];
    for (int i = 0; i < 2 && flight->channels[i] != NONE; i++)
        leave_channel(traffic, now, transfer, flight->channels[i]);
    return transfer;
}
