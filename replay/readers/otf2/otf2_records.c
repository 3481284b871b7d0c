#include "replay/readers/otf2/otf2_records.h"

#include "replay/readers/mpi/process_grid.h"

#include <math.h>

#define CURE                                                                                       \
    "record an MPI program on two or more ranks, with `scorep mpicc` and "                         \
    "SCOREP_ENABLE_TRACING=true, or with `eztrace -t mpi`"

/* Peers from here up are MPI_PROC_NULL and MPI_ANY_SOURCE, which EZTrace writes as they are. */
#define FIRST_WILDCARD (UINT32_MAX - 2)

typedef struct {
    GroupKind kind;
    GArray *members; /* world ranks */
} Otf2Group;

typedef struct {
    uint32_t groups[2]; /* ids; the second is NONE unless it is an inter-communicator */
} Communicator;

typedef struct {
    uint32_t communicator;
    GArray *positions; /* GridPosition, with ranks in the communicator */
} Topology;

/* Definitions in the archive's order, found by their ids, which are sparse. */
typedef struct {
    GArray *items;
    GHashTable *ids;
} DefinitionTable;

struct Otf2Run {
    Trace *trace;
    Ranks *ranks;
    Otf2Progress progress;
    uint64_t resolution, offset;
    DefinitionTable groups, communicators, topologies;
    GHashTable *processes, *threads; /* by location; threads are numbered over the whole run */
    GArray *world;                   /* the location of each rank */
    GHashTable *location_ranks, *process_ranks;
    uint32_t rank, worker; /* of the location being read; NONE if it is no rank's */
    uint64_t one_sided, one_sided_bytes;
};

static DefinitionTable table_new(size_t size, GDestroyNotify clear)
{
    DefinitionTable table = {g_array_new(FALSE, FALSE, size), map_new()};
    g_array_set_clear_func(table.items, clear);
    return table;
}

static void table_add(DefinitionTable *table, uint64_t id, const void *item)
{
    map_set(table->ids, id, table->items->len);
    g_array_append_vals(table->items, item, 1);
}

static void *table_find(const DefinitionTable *table, uint64_t id)
{
    size_t index = map_get(table->ids, id);
    return index == NONE ? NULL
                         : table->items->data + index * g_array_get_element_size(table->items);
}

static void table_clear(DefinitionTable *table)
{
    g_array_unref(table->items);
    g_hash_table_unref(table->ids);
}

static void group_clear(gpointer group)
{
    g_array_unref(((Otf2Group *)group)->members);
}

static void topology_clear(gpointer topology)
{
    g_array_unref(((Topology *)topology)->positions);
}

Otf2Run *otf2_run_new(Trace *trace)
{
    Otf2Run *run = g_new0(Otf2Run, 1);
    run->trace = trace;
    run->ranks = ranks_new(trace);
    run->groups = table_new(sizeof(Otf2Group), group_clear);
    run->communicators = table_new(sizeof(Communicator), NULL);
    run->topologies = table_new(sizeof(Topology), topology_clear);
    run->processes = map_new();
    run->threads = map_new();
    run->world = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    run->location_ranks = map_new();
    run->process_ranks = map_new();
    run->rank = run->worker = NONE;
    return run;
}

void otf2_run_free(Otf2Run *run)
{
    ranks_free(run->ranks);
    table_clear(&run->groups);
    table_clear(&run->communicators);
    table_clear(&run->topologies);
    g_hash_table_unref(run->processes);
    g_hash_table_unref(run->threads);
    g_array_unref(run->world);
    g_hash_table_unref(run->location_ranks);
    g_hash_table_unref(run->process_ranks);
    g_free(run);
}

static void define_group(Otf2Run *run, const Otf2Record *record)
{
    Otf2Group group = {record->words[1], g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    for (uint32_t i = 2; i < record->count; i++)
        g_array_append_vals(group.members, &(uint32_t){MIN(record->words[i], NONE)}, 1);
    table_add(&run->groups, record->words[0], &group);
}

static void define_seat(Otf2Run *run, const Otf2Record *record)
{
    Topology *topology = table_find(&run->topologies, record->words[0]);
    GridPosition position = {.rank = record->words[1]};
    for (unsigned d = 0; d < MAX_DIMENSIONS; d++)
        position.coordinates[d] = record->words[2 + d];
    if (topology)
        g_array_append_val(topology->positions, position);
}

/* A rank's other threads are the locations of the same process. */
static void assign_ranks(Otf2Run *run)
{
    for (uint32_t rank = 0; rank < run->world->len && !run->trace->error; rank++) {
        uint64_t location = g_array_index(run->world, uint64_t, rank);
        map_set(run->location_ranks, location, rank);
        if (map_get(run->processes, location) != NONE) {
            map_set(run->process_ranks, map_get(run->processes, location), rank);
            ranks_worker(run->ranks, rank, 0);
        } else {
            ranks_lose(run->ranks, rank);
        }
    }
    if (run->world->len == 0)
        trace_fail(run->trace, "is of a program that used no MPI, so it holds no messages; " CURE);
    else if (run->resolution == 0)
        trace_fail(run->trace, "does not say how fast its clock ticks; copy the archive again");
    run->progress.defined = TRUE;
}

static void define(Otf2Run *run, const Otf2Record *record)
{
    const uint64_t *words = record->words;
    switch (record->kind) {
    case RECORD_CLOCK:
        run->resolution = words[0];
        run->offset = words[1];
        break;
    case RECORD_THREAD:
        map_set(run->processes, words[0], words[1]);
        map_set(run->threads, words[0], g_hash_table_size(run->threads));
        break;
    case RECORD_WORLD:
        if (run->world->len == 0)
            g_array_append_vals(run->world, words, record->count);
        break;
    case RECORD_GROUP:
        define_group(run, record);
        break;
    case RECORD_COMMUNICATOR:
        table_add(&run->communicators, words[0],
                  &(Communicator){{words[1], record->count > 2 ? words[2] : NONE}});
        break;
    case RECORD_TOPOLOGY:
        table_add(&run->topologies, words[0],
                  &(Topology){words[1], g_array_new(FALSE, FALSE, sizeof(GridPosition))});
        break;
    case RECORD_POSITION:
        define_seat(run, record);
        break;
    case RECORD_DEFINED:
        assign_ranks(run);
        break;
    default:
        break;
    }
}

static gboolean is_member(const Otf2Group *group, uint32_t rank)
{
    for (guint i = 0; i < group->members->len; i++)
        if (g_array_index(group->members, uint32_t, i) == rank)
            return TRUE;
    return group->kind == GROUP_SELF;
}

/* In an inter-communicator, a peer is in the group that the caller is not. NONE if it is no rank.
 */
static uint32_t world_rank(const Otf2Run *run, uint64_t communicator_id, uint64_t peer)
{
    const Communicator *communicator = table_find(&run->communicators, communicator_id);
    const Otf2Group *group =
        communicator ? table_find(&run->groups, communicator->groups[0]) : NULL;
    if (group && communicator->groups[1] != NONE && is_member(group, run->rank))
        group = table_find(&run->groups, communicator->groups[1]);
    if (!group)
        return NONE;
    if (group->kind == GROUP_SELF)
        return communicator->groups[1] == NONE ? run->rank : NONE;
    if (group->kind != GROUP_WORLD_PEERS)
        peer = peer < group->members->len ? g_array_index(group->members, uint32_t, peer) : NONE;
    return peer < run->world->len ? peer : NONE;
}

static gboolean holds_all_ranks(const Otf2Run *run, uint64_t communicator_id)
{
    const Communicator *communicator = table_find(&run->communicators, communicator_id);
    const Otf2Group *group =
        communicator ? table_find(&run->groups, communicator->groups[0]) : NULL;
    return group && group->members->len == run->world->len;
}

static void begin_location(Otf2Run *run, uint64_t location, gboolean lost)
{
    run->progress.located = TRUE;
    run->progress.location = location;
    run->rank = map_get(run->location_ranks, location);
    uint32_t thread = 0;
    if (run->rank == NONE) {
        run->rank = map_get(run->process_ranks, map_get(run->processes, location));
        thread = 1 + map_get(run->threads, location);
    }
    run->worker = run->rank == NONE ? NONE : ranks_worker(run->ranks, run->rank, thread);
    if (lost && run->rank != NONE)
        ranks_lose(run->ranks, run->rank);
}

/* Ticks pass 2^53, so the offset goes as an integer. A corrected clock can fall before it. */
static Time time_of(Otf2Run *run, uint64_t ticks)
{
    long double time = (long double)(int64_t)(ticks - run->offset) * SECOND / run->resolution;
    if (fabsl(time) <= LIMIT_TIME)
        return llroundl(time);
    trace_fail(run->trace, "has an event more than a year from its start; copy the archive again");
    return 0;
}

static void take_event(Otf2Run *run, const Otf2Record *record)
{
    const uint64_t *words = record->words;
    Time time = time_of(run, words[0]);
    switch (record->kind) {
    case RECORD_ENTER:
        ranks_enter(run->ranks, run->worker, time, words[1]);
        break;
    case RECORD_LEAVE:
        ranks_leave(run->ranks, run->worker, time, words[1]);
        break;
    case RECORD_SEND:
    case RECORD_RECEIVE:
        if (words[1] < FIRST_WILDCARD)
            (record->kind == RECORD_SEND ? ranks_send : ranks_receive)(
                run->ranks, run->worker, time,
                (Envelope){world_rank(run, words[2], words[1]), words[2], words[3], words[4],
                           words[5]});
        break;
    case RECORD_POST:
        ranks_post_receive(run->ranks, run->worker, time, words[1]);
        break;
    case RECORD_CANCEL:
        ranks_cancel(run->ranks, run->worker, words[1]);
        break;
    case RECORD_MEET:
        if (holds_all_ranks(run, words[1]))
            ranks_meet(run->ranks, run->worker, time);
        break;
    case RECORD_ONE_SIDED:
        run->one_sided++;
        run->one_sided_bytes += words[1];
        break;
    default:
        ranks_tick(run->ranks, run->worker, time);
    }
}

gboolean otf2_run_take(const Otf2Record *record, Otf2Run *run)
{
    if (!run->progress.defined)
        define(run, record);
    else if (record->kind == RECORD_END)
        run->progress.ended = TRUE;
    else if (record->kind == RECORD_LOCATION || record->kind == RECORD_LOST)
        begin_location(run, record->words[0], record->kind == RECORD_LOST);
    else if (run->worker != NONE)
        take_event(run, record);
    return !run->trace->error && !run->progress.ended;
}

Otf2Progress otf2_run_progress(const Otf2Run *run)
{
    return run->progress;
}

/* Score-P's topologies of threads and hardware are on no MPI communicator, and so place no rank. */
static void place_ranks(Otf2Run *run)
{
    for (guint t = 0; t < run->topologies.items->len; t++) {
        const Topology *topology = &g_array_index(run->topologies.items, Topology, t);
        for (guint i = 0; i < topology->positions->len; i++) {
            GridPosition *position = &g_array_index(topology->positions, GridPosition, i);
            position->rank = world_rank(run, topology->communicator, position->rank);
        }
        if (process_grid_from_topology(run->trace, topology->positions))
            return;
    }
    g_autoptr(GPtrArray) lists = g_ptr_array_new();
    for (guint i = 0; i < run->communicators.items->len; i++) {
        const Communicator *communicator =
            &g_array_index(run->communicators.items, Communicator, i);
        const Otf2Group *group = table_find(&run->groups, communicator->groups[0]);
        if (group && communicator->groups[1] == NONE)
            g_ptr_array_add(lists, group->members);
    }
    process_grid_from_communicators(run->trace, lists);
}

void otf2_run_finish(Otf2Run *run)
{
    if (run->one_sided > 0)
        trace_warn(run->trace,
                   "the figures leave out %s one-sided or device transfer%s of %s in all; only "
                   "sends and receives are read",
                   format_count(run->one_sided).text, plural(run->one_sided),
                   format_bytes(run->one_sided_bytes).text);
    place_ranks(run);
    ranks_finish(run->ranks, CURE);
}
