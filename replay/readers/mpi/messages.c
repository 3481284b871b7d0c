#include "replay/readers/mpi/messages.h"

Messages *messages_new(void)
{
    Messages *messages = g_new(Messages, 1);
    messages->sends = g_array_new(FALSE, FALSE, sizeof(Message));
    messages->receives = g_array_new(FALSE, FALSE, sizeof(Message));
    return messages;
}

void messages_free(Messages *messages)
{
    g_array_unref(messages->sends);
    g_array_unref(messages->receives);
    g_free(messages);
}

int messages_compare_channels(const Message *a, const Message *b)
{
    if (a->from != b->from)
        return COMPARE(a->from, b->from);
    if (a->to != b->to)
        return COMPARE(a->to, b->to);
    if (a->communicator != b->communicator)
        return COMPARE(a->communicator, b->communicator);
    return COMPARE(a->tag, b->tag);
}

void messages_drop_rankless(GArray *ends)
{
    guint kept = 0;
    for (guint i = 0; i < ends->len; i++) {
        Message end = g_array_index(ends, Message, i);
        if (end.from < LIMIT_NODES && end.to < LIMIT_NODES)
            g_array_index(ends, Message, kept++) = end;
    }
    g_array_set_size(ends, kept);
}

static int by_channel_and_turn(gconstpointer left, gconstpointer right)
{
    const Message *a = left, *b = right;
    int order = messages_compare_channels(a, b);
    order = order ? order : COMPARE(a->posted, b->posted);
    return order ? order : COMPARE(a->time, b->time);
}

void messages_pair(Messages *messages)
{
    GArray *sends = messages->sends, *receives = messages->receives;
    g_array_sort(sends, by_channel_and_turn);
    g_array_sort(receives, by_channel_and_turn);
    for (guint s = 0, r = 0; s < sends->len || r < receives->len;) {
        Message *send = s < sends->len ? &g_array_index(sends, Message, s) : NULL;
        Message *receive = r < receives->len ? &g_array_index(receives, Message, r) : NULL;
        if (send && receive && messages_compare_channels(send, receive) == 0) {
            send->peer = r++;
            receive->peer = s++;
        } else if (send && (!receive || messages_compare_channels(send, receive) < 0)) {
            send->peer = NONE;
            s++;
        } else if (receive) {
            receive->peer = NONE;
            r++;
        }
    }
}

/* Either end may be NULL, for one that was not recorded, and is then taken to be in RAM. */
static void add_transfer(Trace *trace, const Message *send, const Message *receive)
{
    const Message *known = send ? send : receive;
    Transfer transfer = {
        .start = known->time, .end = NEVER, .bytes = known->bytes, .handle = known->handle};
    transfer.from = trace_node(trace, known->from, send ? send->node : 0);
    transfer.to = trace_node(trace, known->to, receive ? receive->node : 0);
    if (send && receive) {
        transfer.end = MAX(receive->time, send->time);
        if (send->handle == NONE)
            transfer.handle = receive->handle;
        else if (receive->handle != NONE)
            g_array_append_vals(trace->exchanges, &(HandlePair){send->handle, receive->handle}, 1);
    }
    trace_add_transfer(trace, transfer);
}

void messages_add_to_trace(const Messages *messages, Trace *trace)
{
    for (guint i = 0; i < messages->sends->len; i++) {
        const Message *send = &g_array_index(messages->sends, Message, i);
        if (send->peer == NONE) {
            add_transfer(trace, send, NULL);
            continue;
        }
        Message receive = g_array_index(messages->receives, Message, send->peer);
        if (receive.worker != NONE)
            trace_add_wait(trace, receive.since, MIN(send->time, receive.time), receive.worker,
                           WAIT_SENDER);
        add_transfer(trace, send, &receive);
    }
    for (guint i = 0; i < messages->receives->len; i++) {
        Message receive = g_array_index(messages->receives, Message, i);
        uint32_t sender = trace_node(trace, receive.from, 0);
        if (receive.peer == NONE && TRACE_NODE(trace, sender)->missing)
            add_transfer(trace, NULL, &receive);
    }
}
