#include "replay/readers/starpu/history.h"

#include <inttypes.h>

/* Addresses and workers' numbers leave the top bits free for the rank. */
static uint64_t key_of(uint32_t rank, uint64_t number)
{
    return number ^ (uint64_t)rank << 52;
}

History *history_new(Trace *trace)
{
    History *history = g_new(History, 1);
    *history = (History){.trace = trace,
                         .slots = g_array_new(FALSE, FALSE, sizeof(Slot)),
                         .lives = g_array_new(FALSE, FALSE, sizeof(Life)),
                         .deeds = g_array_new(FALSE, FALSE, sizeof(Deed)),
                         .moves = g_array_new(FALSE, TRUE, sizeof(Move)),
                         .workers = g_array_new(FALSE, FALSE, sizeof(KnownWorker)),
                         .jobs = g_array_new(FALSE, FALSE, sizeof(Job)),
                         .uses = g_array_new(FALSE, FALSE, sizeof(Use)),
                         .sites = g_array_new(FALSE, FALSE, sizeof(Site)),
                         .waits = g_array_new(FALSE, FALSE, sizeof(Wait)),
                         .slot_ids = map_new(),
                         .worker_ids = map_new()};
    return history;
}

void history_free(History *history)
{
    GArray *arrays[] = {history->slots, history->lives,   history->deeds,
                        history->moves, history->workers, history->jobs,
                        history->uses,  history->sites,   history->waits};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    g_hash_table_unref(history->slot_ids);
    g_hash_table_unref(history->worker_ids);
    g_free(history);
}

Site history_site(History *history, uint64_t rank, uint64_t node)
{
    if (rank < LIMIT_NODES && node < LIMIT_NODES_PER_PROCESS)
        return (Site){.rank = rank, .node = node};
    trace_fail(history->trace,
               "names memory node %" PRIu64 " of rank %" PRIu64
               ", but the limits are %d nodes a process and %d ranks; the file may be damaged",
               node, rank, LIMIT_NODES_PER_PROCESS, LIMIT_NODES);
    return (Site){0};
}

static uint32_t add(History *history, GArray *array, const void *record, guint limit,
                    const char *what)
{
    if (G_UNLIKELY(array->len >= limit))
        trace_fail(history->trace, "has more than %s %s, which is the limit",
                   format_count(limit).text, what);
    return g_array_append_vals(array, record, 1)->len - 1;
}

uint32_t history_slot(History *history, uint32_t rank, uint64_t address, gboolean mentioned)
{
    if (address == 0)
        return NONE;
    uint64_t key = key_of(rank, address);
    uint32_t slot = map_get(history->slot_ids, key);
    if (slot == NONE) {
        slot = add(history, history->slots, &(Slot){rank, NONE, NONE, FALSE, FALSE}, LIMIT_TILES,
                   "tiles");
        map_set(history->slot_ids, key, slot);
    }
    HISTORY_SLOT(history, slot)->mentioned |= mentioned;
    return slot;
}

uint32_t history_find_worker(const History *history, uint32_t rank, uint64_t number)
{
    return map_get(history->worker_ids, key_of(rank, number));
}

uint32_t history_worker(History *history, Site site, uint64_t number)
{
    uint32_t worker = history_find_worker(history, site.rank, number);
    if (worker == NONE) {
        worker = add(history, history->workers, &(KnownWorker){site, number, -1, -1, NONE},
                     LIMIT_WORKERS, "workers");
        map_set(history->worker_ids, key_of(site.rank, number), worker);
    }
    return worker;
}

void history_add_job(History *history, Job job)
{
    add(history, history->jobs, &job, LIMIT_EVENTS / 8, "tasks");
}

void history_add_deed(History *history, Time time, DeedKind kind, Site site, uint32_t index)
{
    add(history, history->deeds, &(Deed){time, index, site.rank, site.node, kind, FALSE},
        LIMIT_EVENTS / 2, "data events");
}

void history_add_life(History *history, Life life)
{
    life.next = NONE;
    uint32_t index = add(history, history->lives, &life, LIMIT_TILES, "tiles");
    Slot *slot = HISTORY_SLOT(history, life.slot);
    *(slot->life == NONE ? &slot->life : &HISTORY_LIFE(history, slot->last_life)->next) = index;
    slot->last_life = index;
}

/* A stretch of time in which a slot has no task, submitted or running. */
typedef struct {
    Time start, end;
    uint32_t slot;
} Span;

static int by_slot_and_start(gconstpointer left, gconstpointer right)
{
    const Span *a = left, *b = right;
    return a->slot != b->slot ? COMPARE(a->slot, b->slot) : COMPARE(a->start, b->start);
}

static int by_length(gconstpointer left, gconstpointer right)
{
    const Span *a = left, *b = right;
    return COMPARE(b->end - b->start, a->end - a->start);
}

static gboolean is_reused(const History *history, uint32_t slot)
{
    return HISTORY_SLOT(history, slot)->life != HISTORY_SLOT(history, slot)->last_life;
}

/* An address changes hands only while it has no task. Its longest such pauses are taken. */
static GArray *find_pauses(const History *history)
{
    g_autoptr(GArray) busy = g_array_new(FALSE, FALSE, sizeof(Span));
    for (guint i = 0; i < history->jobs->len; i++) {
        const Job *job = HISTORY_JOB(history, i);
        for (uint32_t use = job->first_use; use < job->first_use + job->n_uses; use++) {
            Span span = {job->submitted, job->end, HISTORY_USE(history, use)->slot};
            if (is_reused(history, span.slot))
                g_array_append_val(busy, span);
        }
    }
    g_array_sort(busy, by_slot_and_start);
    GArray *pauses = g_array_new(FALSE, FALSE, sizeof(Span));
    Span before = {.slot = NONE};
    for (guint i = 0; i < busy->len; i++) {
        Span span = g_array_index(busy, Span, i);
        if (span.slot == before.slot && span.start > before.end)
            g_array_append_vals(pauses, &(Span){before.end, span.start, span.slot}, 1);
        before = (Span){.end = span.slot == before.slot ? MAX(span.end, before.end) : span.end,
                        .slot = span.slot};
    }
    g_array_sort(pauses, by_length);
    return pauses;
}

void history_infer_registrations(History *history)
{
    g_autofree uint32_t *latest = g_new0(uint32_t, history->slots->len + 1);
    for (guint i = 0; i < history->lives->len; i++) {
        Life *life = HISTORY_LIFE(history, i);
        const Slot *slot = HISTORY_SLOT(history, life->slot);

        /* data.rec gives a handle whose registration was not recorded no size, and node 0. */
        if (life->handle.bytes == 0)
            life->home = HOME_UNKNOWN;

        /* data.rec lists a whole after its parts, which hides the partitioning. */
        life->told = !slot->mentioned && life->handle.dimensions == 0;
        if (slot->life == i && !life->told)
            history_add_deed(history, 0, DEED_REGISTER, (Site){.rank = slot->rank}, life->slot);
        latest[life->slot] = slot->life;
    }
    g_autoptr(GArray) pauses = find_pauses(history);
    for (guint i = 0; i < pauses->len; i++) {
        const Span *pause = &g_array_index(pauses, Span, i);
        Site site = {.rank = HISTORY_SLOT(history, pause->slot)->rank};
        uint32_t next = HISTORY_LIFE(history, latest[pause->slot])->next;
        if (next == NONE)
            continue;
        latest[pause->slot] = next;
        /* As late as can be, since the earlier tile is still written back after its last task. */
        history_add_deed(history, pause->end - 1, DEED_UNREGISTER, site, pause->slot);
        history_add_deed(history, pause->end, DEED_REGISTER, site, pause->slot);
        trace_note(history->trace,
                   "some addresses served several tiles in turn; when each changed hands was "
                   "inferred from the pauses between its tasks");
    }
}
