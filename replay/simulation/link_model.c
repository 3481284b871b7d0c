#include "replay/simulation/link_model.h"

/* A long run is sampled: about this many transfers, in blocks that keep their neighbours. */
#define MOST_SAMPLES 16384
#define SAMPLE_BLOCK 1024

/* What is tried for each kind of bus. Of those that fit equally well, the first is taken. */
static const double capacities[] = {INFINITY, 8,   6,   4,   3,   2.5,  2,
                                    1.75,     1.5, 1.3, 1.2, 1.1, 1.05, 1};

typedef struct {
    double capacities[N_LINK_KINDS];
    gboolean peers_use_host_bus;
} BusSharing;

/* For a least-squares line through the times of transfers against their bytes. */
typedef struct {
    double count, bytes, time, bytes_squared, bytes_by_time;
} CostSums;

typedef struct {
    Link ends;
    CostSums sums;
    /* How often it was used for a tile that RAM held too, less how often RAM was used instead. */
    int64_t preference;
} RecordedLink;

struct LinkModel {
    const Run *run;
    BusSharing sharing;
    GArray *links;       /* RecordedLink: the run's, and then those from no named node */
    GHashTable *numbers; /* of those, by link_key() */
    CostSums kinds[N_LINK_KINDS];
    float *weights; /* by transfer, with 0 for 1; NULL in a run of one rank */
};

#define RECORDED_LINK(model, i) (&g_array_index((model)->links, RecordedLink, i))

/* A recorded transfer, for the time in which it had its channel. */
typedef struct {
    Interval moving;
    uint64_t bytes;
    uint32_t link, transfer;
    double alone; /* how long it would have taken with the bus to itself */
} TransferSample;

typedef struct {
    Time time;
    uint32_t sample;
    gboolean starts;
} SampleEdge;

static LinkKind link_kind(const Run *run, Link link)
{
    if (link.from == NONE)
        return LINK_HOST;
    const Node *from = &run->nodes[link.from], *to = &run->nodes[link.to];
    if (from->rank != to->rank)
        return LINK_NETWORK;
    if (from->kind == NODE_DISK || to->kind == NODE_DISK)
        return LINK_DISK;
    return from->kind == NODE_GPU && to->kind == NODE_GPU ? LINK_PEER : LINK_HOST;
}

/* All but what is learnt from the link's own transfers. */
static LinkFacts place_link(const Run *run, const BusSharing *sharing, Link link)
{
    LinkKind kind = link_kind(run, link);
    LinkKind bus = kind == LINK_PEER && sharing->peers_use_host_bus ? LINK_HOST : kind;
    uint32_t rank = run->nodes[link.from == NONE ? link.to : link.from].rank;
    return (LinkFacts){.bus = rank % LIMIT_NODES * N_LINK_KINDS + bus,
                       .capacity = sharing->capacities[bus],
                       .channel = run->nodes[link.to].kind == NODE_GPU ? link.to : NONE,
                       .also_blocks = kind == LINK_PEER ? link.from : NONE};
}

static void add_to_sums(CostSums *sums, const TransferSample *sample)
{
    double bytes = (double)MAX(sample->bytes, 1);
    sums->count++;
    sums->bytes += bytes;
    sums->time += sample->alone;
    sums->bytes_squared += bytes * bytes;
    sums->bytes_by_time += bytes * sample->alone;
}

/* The costs add up to the recorded times, whichever of the three forms it takes. */
static LinkCost fit_cost(const CostSums *sums)
{
    if (sums->count == 0)
        return (LinkCost){0};
    double bytes = sums->bytes / sums->count, time = sums->time / sums->count;
    double variance = sums->bytes_squared / sums->count - bytes * bytes;
    LinkCost no_latency = {0, time / bytes};
    if (variance < bytes * bytes / 100) /* sizes within a tenth cannot tell latency from rate */
        return no_latency;
    double slope = (sums->bytes_by_time / sums->count - bytes * time) / variance;
    if (slope <= 0)
        return (LinkCost){time, 0};
    return slope * bytes > time ? no_latency : (LinkCost){time - slope * bytes, slope};
}

static uint32_t number_link(LinkModel *model, Link link)
{
    uint32_t number = map_get(model->numbers, link_key(link.from, link.to));
    if (number != NONE)
        return number;
    map_set(model->numbers, link_key(link.from, link.to), model->links->len);
    return g_array_append_vals(model->links, &(RecordedLink){.ends = link}, 1)->len - 1;
}

/* Until when each channel is taken. */
typedef struct {
    Time *links;               /* by link */
    Time *receiving, *sending; /* by node: see LinkFacts */
} ChannelTimes;

/* Gives the part of the transfer that follows those that were queued before it. */
static Interval pass_channel(ChannelTimes *taken, LinkFacts facts, uint32_t link,
                             const Transfer *transfer)
{
    Time *own = facts.channel == NONE ? &taken->links[link] : &taken->receiving[facts.channel];
    Time start = MAX(transfer->start, *own);
    if (facts.channel != NONE)
        start = MAX(start, taken->sending[facts.channel]);
    if (facts.also_blocks != NONE) {
        start = MAX(start, taken->receiving[facts.also_blocks]);
        taken->sending[facts.also_blocks] = MAX(taken->sending[facts.also_blocks], transfer->end);
    }
    *own = MAX(*own, transfer->end);
    return (Interval){MIN(start, transfer->end), transfer->end};
}

static void count_preference(const LinkModel *model, const Transfer *load, const uint8_t *resident)
{
    const Run *run = model->run;
    if (load->n_payload == 0 || load->from == NONE || run->nodes[load->to].kind != NODE_GPU)
        return;
    uint32_t tile = run->payload[load->first_payload].tile;
    uint32_t first = run->tile_copies_from[tile], end = run->tile_copies_from[tile + 1];
    for (uint32_t i = first; i < end && end - first <= LIMIT_NODES_PER_PROCESS; i++) {
        uint32_t other = run->copies[run->tile_copies[i]].node;
        if (!resident[run->tile_copies[i]] || run->nodes[other].rank != run->nodes[load->to].rank)
            continue;
        gboolean from_ram = run->nodes[load->from].kind == NODE_RAM;
        Link peer = {from_ram ? other : load->from, load->to};
        if (link_kind(run, peer) != LINK_PEER || (!from_ram && run->nodes[other].kind != NODE_RAM))
            continue;
        uint32_t link = map_get(model->numbers, link_key(peer.from, peer.to));
        if (link != NONE)
            RECORDED_LINK(model, link)->preference += from_ram ? -1 : 1;
    }
}

static GArray *take_samples(LinkModel *model)
{
    const Run *run = model->run;
    g_autofree Time *links = g_new0(Time, run->n_links + run->n_nodes + 1);
    g_autofree Time *nodes = g_new0(Time, 2 * run->n_nodes + 1);
    g_autofree uint8_t *resident = g_new0(uint8_t, run->n_copies + 1);
    ChannelTimes taken = {links, nodes, nodes + run->n_nodes};
    GArray *samples = g_array_new(FALSE, FALSE, sizeof(TransferSample));
    uint32_t stride = run->n_transfers / MOST_SAMPLES + 1, count = 0;
    for (const Event *event = run->events; event < run->events + run->n_events; event++) {
        if (event_changes_residency(event->kind))
            resident[event->index] = event_gains_copy(event->kind);
        const Transfer *transfer = event_started_load(run, event);
        if (!transfer)
            continue;
        Link ends = {transfer->from, transfer->to};
        uint32_t link = transfer->link == NONE ? number_link(model, ends) : transfer->link;
        Interval moving =
            pass_channel(&taken, place_link(run, &model->sharing, ends), link, transfer);
        count_preference(model, transfer, resident);
        if (count++ / SAMPLE_BLOCK % stride == 0 && transfer->end > transfer->start)
            g_array_append_vals(
                samples, &(TransferSample){moving, transfer->bytes, link, event->index, 0}, 1);
    }
    return samples;
}

static int by_time(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const SampleEdge *)a)->time, ((const SampleEdge *)b)->time);
}

static GArray *list_edges(const GArray *samples)
{
    GArray *edges = g_array_new(FALSE, FALSE, sizeof(SampleEdge));
    for (guint i = 0; i < samples->len; i++) {
        Interval moving = g_array_index(samples, TransferSample, i).moving;
        g_array_append_vals(edges, (SampleEdge[]){{moving.start, i, TRUE}, {moving.end, i, FALSE}},
                            2);
    }
    g_array_sort(edges, by_time);
    return edges;
}

/* Sets each sample's time alone, and the model's sums, as they are under its sharing. */
static void discount_sharing(LinkModel *model, GArray *samples, const GArray *edges)
{
    typedef struct {
        double progress; /* what a transfer that had always been on the bus would have done */
        Time time;
        uint32_t moving;
    } RecordedBus;
    g_autofree RecordedBus *buses = g_new0(RecordedBus, (size_t)N_BUSES);
    memset(model->kinds, 0, sizeof model->kinds);
    for (guint i = 0; i < model->links->len; i++)
        RECORDED_LINK(model, i)->sums = (CostSums){0};
    for (guint i = 0; i < edges->len; i++) {
        SampleEdge edge = g_array_index(edges, SampleEdge, i);
        TransferSample *sample = &g_array_index(samples, TransferSample, edge.sample);
        RecordedLink *link = RECORDED_LINK(model, sample->link);
        LinkFacts facts = place_link(model->run, &model->sharing, link->ends);
        RecordedBus *bus = &buses[facts.bus];
        bus->progress +=
            (double)(edge.time - bus->time) / bus_slowdown(bus->moving, facts.capacity);
        bus->time = edge.time;
        bus->moving += edge.starts ? 1 : -1;
        sample->alone = edge.starts ? bus->progress : bus->progress - sample->alone;
        if (edge.starts)
            continue;
        add_to_sums(&link->sums, sample);
        add_to_sums(&model->kinds[link_kind(model->run, link->ends)], sample);
    }
}

/* By kind of link, with those between GPUs among the host's: by what share of their times the
 * samples miss their links' costs. */
static void measure_misfit(const LinkModel *model, const GArray *samples, double *misfits)
{
    double missed[N_LINK_KINDS] = {0}, all[N_LINK_KINDS] = {0};
    for (guint i = 0; i < samples->len; i++) {
        const TransferSample *sample = &g_array_index(samples, TransferSample, i);
        const RecordedLink *link = RECORDED_LINK(model, sample->link);
        LinkKind kind = link_kind(model->run, link->ends);
        kind = kind == LINK_PEER ? LINK_HOST : kind;
        missed[kind] += fabs(sample->alone - link_cost_of(fit_cost(&link->sums), sample->bytes));
        all[kind] += sample->alone;
    }
    for (LinkKind kind = 0; kind < N_LINK_KINDS; kind++)
        misfits[kind] = all[kind] > 0 ? missed[kind] / all[kind] : 0;
}

/* The sharing under which each link's transfers look most alike. */
static BusSharing find_sharing(LinkModel *model, GArray *samples, const GArray *edges)
{
    BusSharing best = {{INFINITY, INFINITY, INFINITY, INFINITY}, FALSE};
    double least[N_LINK_KINDS] = {INFINITY, INFINITY, INFINITY, INFINITY};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(capacities); i++) {
        double capacity = capacities[i / 2], misfits[N_LINK_KINDS];
        model->sharing = (BusSharing){{capacity, INFINITY, capacity, capacity}, i % 2 == 1};
        discount_sharing(model, samples, edges);
        measure_misfit(model, samples, misfits);
        for (LinkKind kind = 0; kind < N_LINK_KINDS; kind++) {
            if (misfits[kind] > least[kind] - 1e-6)
                continue;
            least[kind] = misfits[kind];
            best.capacities[kind] = model->sharing.capacities[kind];
            if (kind == LINK_HOST)
                best.peers_use_host_bus = model->sharing.peers_use_host_bus;
        }
    }
    return best;
}

static float *find_weights(const LinkModel *model, const GArray *samples)
{
    float *weights = g_new0(float, model->run->n_transfers + 1);
    for (guint i = 0; i < samples->len; i++) {
        const TransferSample *sample = &g_array_index(samples, TransferSample, i);
        double cost =
            link_cost_of(fit_cost(&RECORDED_LINK(model, sample->link)->sums), sample->bytes);
        weights[sample->transfer] = cost > 0 ? (float)(MAX(sample->alone, 1) / cost) : 1;
    }
    return weights;
}

static gpointer link_model_new(const Run *run)
{
    LinkModel *model = g_new0(LinkModel, 1);
    model->run = run;
    model->links = g_array_new(FALSE, FALSE, sizeof(RecordedLink));
    model->numbers = map_new();
    for (uint32_t i = 0; i < run->n_links; i++)
        number_link(model, run->links[i]);
    g_autoptr(GArray) samples = take_samples(model);
    g_autoptr(GArray) edges = list_edges(samples);
    model->sharing = find_sharing(model, samples, edges);
    discount_sharing(model, samples, edges);
    model->weights = run->n_ranks > 1 ? find_weights(model, samples) : NULL;
    return model;
}

static void link_model_free(gpointer data)
{
    LinkModel *model = data;
    g_array_unref(model->links);
    g_hash_table_unref(model->numbers);
    g_free(model->weights);
    g_free(model);
}

const LinkModel *run_link_model(const Run *run)
{
    return run_analysis(run, link_model_new, link_model_free);
}

LinkFacts link_model_facts(const LinkModel *model, uint32_t from, uint32_t to)
{
    LinkFacts facts = place_link(model->run, &model->sharing, (Link){from, to});
    const CostSums *sums = &model->kinds[link_kind(model->run, (Link){from, to})];
    uint32_t number = map_get(model->numbers, link_key(from, to));
    if (number != NONE) {
        const RecordedLink *link = RECORDED_LINK(model, number);
        facts.is_recorded = TRUE;
        facts.beats_ram = link->preference > 0;
        sums = link->sums.time > 0 ? &link->sums : sums;
    }
    facts.is_timed = sums->time > 0;
    facts.cost = fit_cost(sums);
    return facts;
}

double link_model_weight(const LinkModel *model, uint32_t transfer)
{
    return model->weights && model->weights[transfer] > 0 ? model->weights[transfer] : 1;
}
