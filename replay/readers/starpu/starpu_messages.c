/* StarPU-MPI names a message's peer by its rank within the communicator, which it does not record.
 * On the world's communicator the two ends of a message agree. Ends that find no partner that way
 * are from other communicators, and are paired here by their tags. */
#include "replay/readers/starpu/starpu.h"

#include <inttypes.h>

/* The unpaired ends on one rank that have the same tag and the same peer. */
typedef struct {
    int64_t tag;
    uint32_t rank; /* in the world */
    uint32_t peer; /* in the communicator */
    uint32_t first, count;
    gboolean taken;
} Stream;

#define MESSAGE(array, i) (&g_array_index(array, Message, i))
#define STREAM(array, i) (&g_array_index(array, Stream, i))

static gboolean is_missing(const Trace *trace, uint32_t rank)
{
    uint32_t node = map_get(trace->node_ids, map_key(rank, 0));
    return node != NONE && TRACE_NODE(trace, node)->missing;
}

static int by_tag_and_rank(gconstpointer left, gconstpointer right)
{
    const Stream *a = left, *b = right;
    return a->tag != b->tag ? COMPARE(a->tag, b->tag) : COMPARE(a->rank, b->rank);
}

/* A rank may send to itself, but a message that only seems to is far more common. */
static GArray *find_streams(const Trace *trace, const GArray *ends, gboolean sending)
{
    GArray *streams = g_array_new(FALSE, FALSE, sizeof(Stream));
    for (guint i = 0; i < ends->len; i++) {
        const Message *end = MESSAGE(ends, i);
        uint32_t peer = sending ? end->to : end->from;
        if ((end->peer != NONE && end->from != end->to) || is_missing(trace, peer) ||
            peer >= LIMIT_NODES)
            continue;
        Stream *last = streams->len ? STREAM(streams, streams->len - 1) : NULL;
        if (last && messages_compare_channels(end, MESSAGE(ends, last->first)) == 0)
            last->count++;
        else
            g_array_append_vals(
                streams, &(Stream){end->tag, sending ? end->from : end->to, peer, i, 1, FALSE}, 1);
    }
    g_array_sort(streams, by_tag_and_rank);
    return streams;
}

static gboolean could_pair(const Stream *sent, const Stream *received)
{
    return !received->taken && sent->count == received->count && sent->rank != received->rank &&
           sent->peer != received->peer;
}

static void join(Messages *messages, const Stream *sent, Stream *received)
{
    received->taken = TRUE;
    for (uint32_t i = 0; i < sent->count; i++) {
        MESSAGE(messages->sends, sent->first + i)->to = received->rank;
        MESSAGE(messages->receives, received->first + i)->from = sent->rank;
    }
}

/* Returns how many messages had several possible receivers. Each got the lowest rank left, as it
 * does when the communicators come from MPI_Comm_split in the order of the ranks. */
static uint64_t find_true_peers(const Trace *trace, Messages *messages, uint64_t *moved)
{
    g_autoptr(GArray) sends = find_streams(trace, messages->sends, TRUE);
    g_autoptr(GArray) receives = find_streams(trace, messages->receives, FALSE);
    uint64_t guessed = 0;
    for (guint s = 0, first = 0; s < sends->len; s++) {
        const Stream *sent = STREAM(sends, s);
        while (first < receives->len && STREAM(receives, first)->tag < sent->tag)
            first++;
        Stream *found = NULL;
        unsigned choices = 0;
        for (guint r = first;
             r < receives->len && STREAM(receives, r)->tag == sent->tag && choices < 2; r++)
            if (could_pair(sent, STREAM(receives, r)) && choices++ == 0)
                found = STREAM(receives, r);
        if (found) {
            join(messages, sent, found);
            *moved += sent->count;
            guessed += choices > 1 ? sent->count : 0;
        }
    }
    return guessed;
}

/* Takes out the sends from a rank to itself, and returns how many of them were received there. */
static uint64_t remove_self_sends(Trace *trace, Messages *messages)
{
    uint64_t received = 0;
    guint kept = 0;
    for (guint i = 0; i < messages->sends->len; i++) {
        Message send = *MESSAGE(messages->sends, i);
        if (send.from != send.to)
            *MESSAGE(messages->sends, kept++) = send;
        else if (send.peer != NONE)
            received++;
        else
            trace_add_violation(trace, (TraceViolation){LAW_NO_SELF_LINK,
                                                        trace_node(trace, send.from, send.node), 1,
                                                        send.time, send.handle});
    }
    g_array_set_size(messages->sends, kept);
    return received;
}

void starpu_add_messages(Trace *trace, Messages *messages)
{
    /* A receive from MPI_ANY_SOURCE names no rank, so its send stands alone. */
    messages_drop_rankless(messages->receives);
    messages_pair(messages);
    uint64_t moved = 0, guessed = find_true_peers(trace, messages, &moved);
    if (moved > 0)
        messages_pair(messages);
    uint64_t to_self = remove_self_sends(trace, messages);
    messages_pair(messages);
    messages_add_to_trace(messages, trace);

    if (guessed > 0)
        trace_warn(trace,
                   "%" PRIu64 " message%s went over sub-communicators that use the same tags, so "
                   "which rank received which is a guess; give each communicator tags of its own",
                   guessed, plural(guessed));
    else if (moved > 0)
        trace_note(trace,
                   "%" PRIu64 " message%s went over sub-communicators, and their peers were found "
                   "by their tags",
                   moved, plural(moved));
    if (to_self > 0)
        trace_note(trace,
                   "%" PRIu64 " message%s from a rank to itself used no link, and %s left out",
                   to_self, plural(to_self), to_self == 1 ? "is" : "are");
}
