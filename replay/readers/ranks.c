#include "replay/readers/ranks.h"

#include "replay/readers/clocks.h"

#include <string.h>

#define RANKS_LISTED 8

typedef struct {
    uint32_t rank;
    Time first, last;
    Time called;     /* when it entered the MPI call that it is in, or NEVER */
    Time probed;     /* when it entered the probe that it has not followed up, or NEVER */
    Time collective; /* when it entered the collective that it is in, or NEVER */
} Thread;

/* A non-blocking call that may yet complete or be cancelled. */
typedef struct {
    Time posted;
    uint32_t send; /* or NONE for a receive */
} Request;

struct Ranks {
    Trace *trace;
    Messages *messages;
    GArray *threads;     /* Thread, by worker */
    GHashTable *workers; /* by rank and thread */
    GArray *requests;
    GHashTable *request_ids[LIMIT_NODES]; /* by rank, since any of its threads may complete one */
    uint32_t n_threads[LIMIT_NODES];
    uint64_t strays; /* ends whose peer is not a rank */
};

#define THREAD(ranks, worker) (&g_array_index((ranks)->threads, Thread, worker))

Call call_named(const char *name)
{
    static const char *const collectives[] = {
        "allgather", "allreduce", "alltoall", "barrier", "bcast",   "exscan",
        "gather",    "neighbor_", "reduce",   "scan",    "scatter",
    };
    if (g_ascii_strncasecmp(name, "MPI_", 4) != 0)
        return CALL_NONE;
    g_autofree char *rest = g_ascii_strdown(name + 4, -1);
    if (g_str_has_prefix(rest, "probe") || g_str_has_prefix(rest, "mprobe"))
        return CALL_PROBE;
    for (size_t i = 0; i < G_N_ELEMENTS(collectives); i++)
        if (g_str_has_prefix(rest, collectives[i]) && !strstr(rest, "_local") &&
            !strstr(rest, "_init"))
            return CALL_COLLECTIVE;
    return CALL_MPI;
}

Ranks *ranks_new(Trace *trace)
{
    Ranks *ranks = g_new0(Ranks, 1);
    ranks->trace = trace;
    ranks->messages = messages_new();
    ranks->threads = g_array_new(FALSE, FALSE, sizeof(Thread));
    ranks->workers = map_new();
    ranks->requests = g_array_new(FALSE, FALSE, sizeof(Request));
    return ranks;
}

void ranks_free(Ranks *ranks)
{
    messages_free(ranks->messages);
    g_array_unref(ranks->threads);
    g_hash_table_unref(ranks->workers);
    g_array_unref(ranks->requests);
    for (uint32_t rank = 0; rank < LIMIT_NODES; rank++)
        g_clear_pointer(&ranks->request_ids[rank], g_hash_table_unref);
    g_free(ranks);
}

/* Ranks have no gaps, so a rank is also the index of its node. */
static uint32_t node_of(Ranks *ranks, uint32_t rank)
{
    if (rank >= LIMIT_NODES) {
        trace_fail(ranks->trace, "has more than %s ranks, which is the limit",
                   format_count(LIMIT_NODES).text);
        rank = 0;
    }
    while (ranks->trace->nodes->len <= rank)
        trace_node(ranks->trace, ranks->trace->nodes->len, 0);
    return rank;
}

uint32_t ranks_worker(Ranks *ranks, uint32_t rank, uint32_t thread)
{
    rank = node_of(ranks, rank);
    uint32_t worker = map_get(ranks->workers, (uint64_t)rank << 32 | thread);
    if (worker != NONE)
        return worker;
    uint32_t number = ranks->n_threads[rank]++;
    Words name = number ? words("thread %u", number) : words("rank %u", rank);
    worker = trace_add_worker(ranks->trace, rank, g_intern_string(name.text));
    map_set(ranks->workers, (uint64_t)rank << 32 | thread, worker);
    g_array_append_vals(ranks->threads, &(Thread){rank, NEVER, -NEVER, NEVER, NEVER, NEVER}, 1);
    if (!ranks->request_ids[rank])
        ranks->request_ids[rank] = map_new();
    return worker;
}

void ranks_lose(Ranks *ranks, uint32_t rank)
{
    uint32_t node = node_of(ranks, rank);
    TRACE_NODE(ranks->trace, node)->missing = TRUE;
}

void ranks_tick(Ranks *ranks, uint32_t worker, Time time)
{
    Thread *thread = THREAD(ranks, worker);
    thread->first = MIN(thread->first, time);
    thread->last = MAX(thread->last, time);
}

void ranks_enter(Ranks *ranks, uint32_t worker, Time time, Call call)
{
    Thread *thread = THREAD(ranks, worker);
    ranks_tick(ranks, worker, time);
    if (call == CALL_NONE)
        return;
    ranks->trace->knows |= KNOWS_WAITS;
    thread->called = time;
    if (call == CALL_PROBE)
        thread->probed = time;
    if (call == CALL_COLLECTIVE)
        thread->collective = MIN(thread->collective, time);
}

void ranks_leave(Ranks *ranks, uint32_t worker, Time time, Call call)
{
    Thread *thread = THREAD(ranks, worker);
    ranks_tick(ranks, worker, time);
    if (call != CALL_NONE)
        thread->called = NEVER;
    if (call == CALL_COLLECTIVE) {
        trace_add_wait(ranks->trace, thread->collective, time, worker, WAIT_COLLECTIVE);
        thread->collective = thread->probed = NEVER;
    }
}

static void open_request(Ranks *ranks, uint32_t worker, uint64_t id, Request request)
{
    if (id == NO_REQUEST)
        return;
    map_set(ranks->request_ids[THREAD(ranks, worker)->rank], id, ranks->requests->len);
    g_array_append_val(ranks->requests, request);
}

static const Request *close_request(Ranks *ranks, uint32_t worker, uint64_t id)
{
    uint32_t index = map_take(ranks->request_ids[THREAD(ranks, worker)->rank], id);
    return index == NONE ? NULL : &g_array_index(ranks->requests, Request, index);
}

/* The caller fills in `from` and `to`. NULL if the end is of no use. */
static Message *add_end(Ranks *ranks, GArray *ends, uint32_t worker, Time time, Envelope envelope)
{
    ranks_tick(ranks, worker, time);
    if (ends->len >= LIMIT_EVENTS / 8)
        trace_fail(ranks->trace, "has more than %s messages, which is the limit",
                   format_count(ends->len).text);
    ranks->strays += envelope.peer >= LIMIT_NODES;
    if (envelope.peer >= LIMIT_NODES || ranks->trace->error)
        return NULL;
    node_of(ranks, envelope.peer);
    Message message = {.time = time,
                       .since = time,
                       .bytes = envelope.bytes,
                       .tag = envelope.tag,
                       .communicator = envelope.communicator,
                       .handle = NONE,
                       .worker = worker};
    g_array_append_val(ends, message);
    return &g_array_index(ends, Message, ends->len - 1);
}

void ranks_send(Ranks *ranks, uint32_t worker, Time time, Envelope envelope)
{
    Message *send = add_end(ranks, ranks->messages->sends, worker, time, envelope);
    if (!send)
        return;
    send->from = THREAD(ranks, worker)->rank;
    send->to = envelope.peer;
    THREAD(ranks, worker)->probed = NEVER;
    open_request(ranks, worker, envelope.request, (Request){time, ranks->messages->sends->len - 1});
}

/* MPI matches receives in the order that they were posted, whichever completes first. */
void ranks_receive(Ranks *ranks, uint32_t worker, Time time, Envelope envelope)
{
    Message *receive = add_end(ranks, ranks->messages->receives, worker, time, envelope);
    if (!receive)
        return;
    Thread *thread = THREAD(ranks, worker);
    const Request *request = close_request(ranks, worker, envelope.request);
    receive->from = envelope.peer;
    receive->to = thread->rank;
    receive->since = MIN(time, MIN(thread->called, thread->probed));
    receive->posted = request ? request->posted : time;
    thread->probed = NEVER;
}

void ranks_post_receive(Ranks *ranks, uint32_t worker, Time time, uint64_t request)
{
    ranks_tick(ranks, worker, time);
    open_request(ranks, worker, request, (Request){time, NONE});
}

void ranks_cancel(Ranks *ranks, uint32_t worker, uint64_t request)
{
    const Request *cancelled = close_request(ranks, worker, request);
    if (cancelled && cancelled->send != NONE)
        g_array_index(ranks->messages->sends, Message, cancelled->send).to = NONE;
}

static void drop_cancelled(GArray *sends)
{
    guint kept = 0;
    for (guint i = 0; i < sends->len; i++)
        if (g_array_index(sends, Message, i).to != NONE)
            g_array_index(sends, Message, kept++) = g_array_index(sends, Message, i);
    g_array_set_size(sends, kept);
}

static void warn_missing(Ranks *ranks)
{
    g_autoptr(GString) list = g_string_new(NULL);
    unsigned count = 0;
    for (uint32_t rank = 0; rank < ranks->trace->nodes->len; rank++) {
        Node *node = TRACE_NODE(ranks->trace, rank);
        node->missing |= ranks->n_threads[rank] == 0;
        if (node->missing && ++count <= RANKS_LISTED)
            g_string_append_printf(list, "%s%u", count > 1 ? ", " : "", rank);
    }
    if (count > RANKS_LISTED)
        g_string_append_printf(list, " and %u more", count - RANKS_LISTED);
    if (count > 0)
        trace_warn(ranks->trace,
                   "the trace is incomplete: events of rank%s %s are missing or cut, and only the "
                   "messages that other ranks recorded stand in for them; give the whole files "
                   "of all ranks, or their folder",
                   plural(count), list->str);
}

/* Those whose other end should be in the trace, and is not. */
static uint64_t count_lone(const GArray *ends, const Trace *trace)
{
    uint64_t count = 0;
    for (guint i = 0; i < ends->len; i++) {
        const Message *end = &g_array_index(ends, Message, i);
        count += end->peer == NONE && !TRACE_NODE(trace, end->from)->missing &&
                 !TRACE_NODE(trace, end->to)->missing;
    }
    return count;
}

static void report_unpaired(const Ranks *ranks)
{
    Trace *trace = ranks->trace;
    uint64_t sends = count_lone(ranks->messages->sends, trace);
    uint64_t receives = count_lone(ranks->messages->receives, trace);
    if (sends > 0)
        trace_note(trace, "no receive was recorded for %s message%s, shown as taking no time",
                   format_count(sends).text, plural(sends));
    if (receives > 0)
        trace_warn(trace,
                   "no send was recorded for %s receive%s, which the figures leave out; keep the "
                   "recording on in every rank while messages pass",
                   format_count(receives).text, plural(receives));
    if (ranks->strays > 0)
        trace_warn(trace,
                   "the peer of %s send%s or receive%s is no rank of this run, so the figures "
                   "leave that out; if the program spawns no process, copy the trace again",
                   format_count(ranks->strays).text, plural(ranks->strays), plural(ranks->strays));
}

static void note_offsets(Trace *trace, const Time *offsets)
{
    uint32_t moved = 0, most = 0;
    for (uint32_t rank = 0; rank < trace->nodes->len; rank++) {
        moved += offsets[rank] > 0;
        most = offsets[rank] > offsets[most] ? rank : most;
    }
    if (moved > 0)
        trace_note(trace,
                   "clocks were corrected so that no message arrives before it leaves: %u rank%s "
                   "moved forward, by up to %s (rank %u)",
                   moved, plural(moved), format_span(offsets[most]).text, most);
}

static void note_early_arrivals(Trace *trace, const Messages *messages)
{
    uint64_t count = 0;
    Time most = 0;
    for (guint i = 0; i < messages->sends->len; i++) {
        const Message *send = &g_array_index(messages->sends, Message, i);
        if (send->peer == NONE)
            continue;
        Time early = send->time - g_array_index(messages->receives, Message, send->peer).time;
        count += early > 0;
        most = MAX(most, early);
    }
    if (count > 0)
        trace_note(trace,
                   "clocks drift or sends are missing: %s message%s would arrive up to %s before "
                   "leaving, and so take%s no time here",
                   format_count(count).text, plural(count), format_span(most).text,
                   count == 1 ? "s" : "");
}

static void shift_ends(GArray *ends, const Ranks *ranks, const Time *shifts)
{
    for (guint i = 0; i < ends->len; i++) {
        Message *end = &g_array_index(ends, Message, i);
        end->time += shifts[THREAD(ranks, end->worker)->rank];
        end->since += shifts[THREAD(ranks, end->worker)->rank];
    }
}

/* Puts every time on one clock, which starts at the first event. */
static void correct_clocks(Ranks *ranks)
{
    Trace *trace = ranks->trace;
    g_autofree Time *shifts = g_new(Time, trace->nodes->len);
    clocks_find_offsets(ranks->messages, shifts, trace->nodes->len);
    note_offsets(trace, shifts);
    Time first = NEVER, last = -NEVER;
    for (guint i = 0; i < ranks->threads->len; i++) {
        const Thread *thread = THREAD(ranks, i);
        if (thread->first != NEVER) {
            first = MIN(first, thread->first + shifts[thread->rank]);
            last = MAX(last, thread->last + shifts[thread->rank]);
        }
    }
    trace->end = last - first;
    for (uint32_t rank = 0; rank < trace->nodes->len; rank++)
        shifts[rank] -= first;
    shift_ends(ranks->messages->sends, ranks, shifts);
    shift_ends(ranks->messages->receives, ranks, shifts);
    for (guint i = 0; i < trace->waits->len; i++) {
        Wait *wait = TRACE_WAIT(trace, i);
        wait->start += shifts[THREAD(ranks, wait->worker)->rank];
        wait->end += shifts[THREAD(ranks, wait->worker)->rank];
    }
    note_early_arrivals(trace, ranks->messages);
}

static void check_communication(const Ranks *ranks, const char *cure)
{
    Trace *trace = ranks->trace;
    uint64_t ends = ranks->messages->sends->len + ranks->messages->receives->len + ranks->strays;
    if (trace->nodes->len <= 1 && ends > 0)
        trace_fail(trace,
                   "holds one process, and none of its %s sends and receives names another rank, "
                   "as when its peers are spawned; trace all processes in one MPI_COMM_WORLD",
                   format_count(ends).text);
    else if (trace->nodes->len <= 1 || (ends == 0 && trace->waits->len == 0))
        trace_fail(trace, "holds no MPI messages between ranks, so nothing moves in it; %s", cure);
    else if (ends == ranks->strays && ends > 0)
        trace_fail(trace, "none of its messages names a rank of the run; copy it again");
    else if (ends == 0)
        trace_warn(trace, "the ranks communicate through collectives alone, which name no peers: "
                          "the time in them is shown, but no link");
}

void ranks_finish(Ranks *ranks, const char *cure)
{
    Trace *trace = ranks->trace;
    drop_cancelled(ranks->messages->sends);
    check_communication(ranks, cure);
    if (trace->error)
        return;
    warn_missing(ranks);
    messages_pair(ranks->messages);
    report_unpaired(ranks);
    correct_clocks(ranks);
    if (trace->waits->len > 0)
        trace_note(trace, "collectives count as time spent in them, and are in no link or total "
                          "of bytes");
    messages_add_to_trace(ranks->messages, trace);
    trace->knows |= KNOWS_TRANSFERS;
    if (!(trace->knows & KNOWS_WAITS))
        trace_warn(trace, "MPI calls were not recorded, so waits are unknown; record them too");
    trace_note(trace, "this trace records messages, not tiles or tasks, so residency, evictions "
                      "and reloads are unknown");
}
