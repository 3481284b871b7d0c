#include "replay/readers/starpu/starpu_log.h"

#include <inttypes.h>

/* Addresses and workers' numbers leave the top bits free for the rank. */
static uint64_t key_of(uint32_t rank, uint64_t number)
{
    return number ^ (uint64_t)rank << 52;
}

StarpuLog *starpu_log_new(Trace *trace)
{
    StarpuLog *log = g_new(StarpuLog, 1);
    *log = (StarpuLog){.trace = trace,
                       .addresses = g_array_new(FALSE, FALSE, sizeof(StarpuAddress)),
                       .descriptions = g_array_new(FALSE, FALSE, sizeof(HandleDescription)),
                       .events = g_array_new(FALSE, FALSE, sizeof(StarpuEvent)),
                       .moves = g_array_new(FALSE, TRUE, sizeof(StarpuMove)),
                       .workers = g_array_new(FALSE, FALSE, sizeof(KnownWorker)),
                       .jobs = g_array_new(FALSE, FALSE, sizeof(StarpuJob)),
                       .uses = g_array_new(FALSE, FALSE, sizeof(JobOperand)),
                       .team_members = g_array_new(FALSE, FALSE, sizeof(JobTeamMember)),
                       .dependencies = g_array_new(FALSE, FALSE, sizeof(JobDependency)),
                       .sites = g_array_new(FALSE, FALSE, sizeof(Site)),
                       .waits = g_array_new(FALSE, FALSE, sizeof(Wait)),
                       .address_ids = map_new(),
                       .worker_ids = map_new()};
    return log;
}

void starpu_log_free(StarpuLog *log)
{
    GArray *arrays[] = {log->addresses, log->descriptions, log->events,      log->moves,
                        log->workers,   log->jobs,         log->uses,        log->sites,
                        log->waits,     log->team_members, log->dependencies};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    g_hash_table_unref(log->address_ids);
    g_hash_table_unref(log->worker_ids);
    g_free(log);
}

Site starpu_log_site(StarpuLog *log, uint64_t rank, uint64_t node)
{
    if (rank < LIMIT_NODES && node < LIMIT_NODES_PER_PROCESS)
        return (Site){.rank = rank, .node = node};
    trace_fail(log->trace,
               "names memory node %" PRIu64 " of rank %" PRIu64
               ", but the limits are %d nodes a process and %d ranks; the file may be damaged",
               node, rank, LIMIT_NODES_PER_PROCESS, LIMIT_NODES);
    return (Site){0};
}

static uint32_t add(StarpuLog *log, GArray *array, const void *record, guint limit,
                    const char *what)
{
    if (G_UNLIKELY(array->len >= limit))
        trace_fail(log->trace, "has more than %s %s, which is the limit", format_count(limit).text,
                   what);
    return g_array_append_vals(array, record, 1)->len - 1;
}

uint32_t starpu_log_address(StarpuLog *log, uint32_t rank, uint64_t pointer, gboolean mentioned)
{
    if (pointer == 0)
        return NONE;
    uint64_t key = key_of(rank, pointer);
    uint32_t address = map_get(log->address_ids, key);
    if (address == NONE) {
        address = add(log, log->addresses, &(StarpuAddress){rank, NONE, NONE, FALSE, FALSE},
                      LIMIT_TILES, "tiles");
        map_set(log->address_ids, key, address);
    }
    STARPU_LOG_ADDRESS(log, address)->mentioned |= mentioned;
    return address;
}

uint32_t starpu_log_find_worker(const StarpuLog *log, uint32_t rank, uint64_t number)
{
    return map_get(log->worker_ids, key_of(rank, number));
}

uint32_t starpu_log_worker(StarpuLog *log, Site site, uint64_t number)
{
    uint32_t worker = starpu_log_find_worker(log, site.rank, number);
    if (worker == NONE) {
        worker = add(log, log->workers, &(KnownWorker){site, number, -1, -1, NONE, NONE},
                     LIMIT_WORKERS, "workers");
        map_set(log->worker_ids, key_of(site.rank, number), worker);
    }
    return worker;
}

void starpu_log_add_job(StarpuLog *log, StarpuJob job)
{
    add(log, log->jobs, &job, LIMIT_EVENTS / 8, "tasks");
}

void starpu_log_add_dependency(StarpuLog *log, JobDependency dependency)
{
    add(log, log->dependencies, &dependency, LIMIT_DEPENDENCIES, "dependencies");
}

void starpu_log_add_event(StarpuLog *log, Time time, StarpuEventKind kind, Site site,
                          uint32_t index)
{
    add(log, log->events, &(StarpuEvent){time, index, site.rank, site.node, kind, FALSE},
        LIMIT_EVENTS / 2, "data events");
}

void starpu_log_add_description(StarpuLog *log, HandleDescription description)
{
    description.next = NONE;
    uint32_t index = add(log, log->descriptions, &description, LIMIT_TILES, "tiles");
    StarpuAddress *address = STARPU_LOG_ADDRESS(log, description.address);
    *(address->description == NONE
          ? &address->description
          : &STARPU_LOG_DESCRIPTION(log, address->last_description)->next) = index;
    address->last_description = index;
}

/* An interval in which an address has no task, submitted or running. */
typedef struct {
    Time start, end;
    uint32_t address;
} Span;

static int by_address_and_start(gconstpointer left, gconstpointer right)
{
    const Span *a = left, *b = right;
    return a->address != b->address ? COMPARE(a->address, b->address) : COMPARE(a->start, b->start);
}

static int by_length(gconstpointer left, gconstpointer right)
{
    const Span *a = left, *b = right;
    return COMPARE(b->end - b->start, a->end - a->start);
}

static gboolean is_reused(const StarpuLog *log, uint32_t address)
{
    return STARPU_LOG_ADDRESS(log, address)->description !=
           STARPU_LOG_ADDRESS(log, address)->last_description;
}

/* An address changes hands only while it has no task. Its longest such pauses are taken. */
static GArray *find_pauses(const StarpuLog *log)
{
    g_autoptr(GArray) busy = g_array_new(FALSE, FALSE, sizeof(Span));
    for (guint i = 0; i < log->jobs->len; i++) {
        const StarpuJob *job = STARPU_LOG_JOB(log, i);
        for (uint32_t use = job->first_use; use < job->first_use + job->n_uses; use++) {
            Span span = {MIN(job->submitted, job->start), job->end,
                         STARPU_LOG_USE(log, use)->address};
            if (is_reused(log, span.address))
                g_array_append_val(busy, span);
        }
    }
    g_array_sort(busy, by_address_and_start);
    GArray *pauses = g_array_new(FALSE, FALSE, sizeof(Span));
    Span before = {.address = NONE};
    for (guint i = 0; i < busy->len; i++) {
        Span span = g_array_index(busy, Span, i);
        if (span.address == before.address && span.start > before.end)
            g_array_append_vals(pauses, &(Span){before.end, span.start, span.address}, 1);
        before =
            (Span){.end = span.address == before.address ? MAX(span.end, before.end) : span.end,
                   .address = span.address};
    }
    g_array_sort(pauses, by_length);
    return pauses;
}

void starpu_log_infer_registrations(StarpuLog *log)
{
    g_autofree uint32_t *latest = g_new0(uint32_t, log->addresses->len + 1);
    for (guint i = 0; i < log->descriptions->len; i++) {
        HandleDescription *description = STARPU_LOG_DESCRIPTION(log, i);
        const StarpuAddress *address = STARPU_LOG_ADDRESS(log, description->address);

        /* data.rec gives a handle whose registration was not recorded no size, and node 0. */
        if (description->handle.bytes == 0)
            description->home = HOME_UNKNOWN;

        /* data.rec lists a whole after its parts, which hides the partitioning. */
        description->emitted = !address->mentioned && description->handle.dimensions == 0;
        if (address->description == i && !description->emitted)
            starpu_log_add_event(log, 0, STARPU_EVENT_REGISTER, (Site){.rank = address->rank},
                                 description->address);
        latest[description->address] = address->description;
    }
    g_autoptr(GArray) pauses = find_pauses(log);
    for (guint i = 0; i < pauses->len; i++) {
        const Span *pause = &g_array_index(pauses, Span, i);
        Site site = {.rank = STARPU_LOG_ADDRESS(log, pause->address)->rank};
        uint32_t next = STARPU_LOG_DESCRIPTION(log, latest[pause->address])->next;
        if (next == NONE)
            continue;
        latest[pause->address] = next;
        /* As late as can be, since the earlier tile is still written back after its last task. */
        starpu_log_add_event(log, pause->end - 1, STARPU_EVENT_UNREGISTER, site, pause->address);
        starpu_log_add_event(log, pause->end, STARPU_EVENT_REGISTER, site, pause->address);
        trace_note(log->trace,
                   "some addresses served several tiles in turn; when each changed hands was "
                   "inferred from the pauses between its tasks");
    }
}
