#include "replay/readers/mpi/ranks_private.h"

#include <string.h>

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
    if (g_str_has_prefix(rest, "sendrecv"))
        return CALL_SENDRECV;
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
    ranks->threads = g_array_new(FALSE, FALSE, sizeof(RankThread));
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
        g_clear_pointer(&ranks->each[rank].request_ids, g_hash_table_unref);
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
    uint32_t worker = map_get(ranks->workers, map_key(rank, thread));
    if (worker != NONE)
        return worker;
    uint32_t number = ranks->each[rank].n_threads++;
    ShortText name = number ? short_text("thread %u", number) : short_text("rank %u", rank);
    worker = trace_add_worker(ranks->trace, rank, text_intern(name.text));
    map_set(ranks->workers, map_key(rank, thread), worker);
    g_array_append_vals(
        ranks->threads,
        &(RankThread){rank, number == 0, NEVER, -NEVER, NEVER, CALL_NONE, NEVER, NEVER}, 1);
    if (!ranks->each[rank].request_ids)
        ranks->each[rank].request_ids = map_new();
    return worker;
}

void ranks_lose(Ranks *ranks, uint32_t rank)
{
    uint32_t node = node_of(ranks, rank);
    TRACE_NODE(ranks->trace, node)->missing = TRUE;
}

void ranks_tick(Ranks *ranks, uint32_t worker, Time time)
{
    RankThread *thread = THREAD(ranks, worker);
    thread->first = MIN(thread->first, time);
    thread->last = MAX(thread->last, time);
}

void ranks_enter(Ranks *ranks, uint32_t worker, Time time, Call call)
{
    RankThread *thread = THREAD(ranks, worker);
    ranks_tick(ranks, worker, time);
    if (call == CALL_NONE)
        return;
    ranks->trace->knows |= KNOWS_WAITS;
    ranks->sendrecvs += call == CALL_SENDRECV;
    thread->called = time;
    thread->call = call;
    if (call == CALL_PROBE)
        thread->probed = time;
    if (call == CALL_COLLECTIVE)
        thread->collective = MIN(thread->collective, time);
}

void ranks_leave(Ranks *ranks, uint32_t worker, Time time, Call call)
{
    RankThread *thread = THREAD(ranks, worker);
    ranks_tick(ranks, worker, time);
    if (call != CALL_NONE) {
        thread->called = NEVER;
        thread->call = CALL_NONE;
    }
    if (call == CALL_COLLECTIVE)
        trace_add_wait(ranks->trace, thread->collective, time, worker, WAIT_COLLECTIVE);
    if (call == CALL_COLLECTIVE || call == CALL_SETUP)
        thread->collective = thread->probed = NEVER;
}

void ranks_meet(Ranks *ranks, uint32_t worker, Time time)
{
    RankState *rank = RANK_OF(ranks, worker);
    if (rank->n_meetings++ == 0) {
        rank->entered = MIN(THREAD(ranks, worker)->collective, time);
        rank->left = time;
    }
}

static void open_request(Ranks *ranks, uint32_t worker, uint64_t id, Request request)
{
    if (id == NO_REQUEST)
        return;
    map_set(RANK_OF(ranks, worker)->request_ids, id, ranks->requests->len);
    g_array_append_val(ranks->requests, request);
}

static const Request *close_request(Ranks *ranks, uint32_t worker, uint64_t id)
{
    uint32_t index = map_take(RANK_OF(ranks, worker)->request_ids, id);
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
    ranks->sendrecv_recorded |= THREAD(ranks, worker)->call == CALL_SENDRECV;
    open_request(ranks, worker, envelope.request, (Request){time, ranks->messages->sends->len - 1});
}

/* MPI matches receives in the order that they were posted, whichever completes first. */
void ranks_receive(Ranks *ranks, uint32_t worker, Time time, Envelope envelope)
{
    Message *receive = add_end(ranks, ranks->messages->receives, worker, time, envelope);
    if (!receive)
        return;
    RankThread *thread = THREAD(ranks, worker);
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
