#include "replay/readers/messages.h"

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

static Transfer transfer_of(const Message *message, Trace *trace)
{
    Transfer transfer = {
        .start = message->time, .end = NEVER, .bytes = message->bytes, .tile = message->handle};
    transfer.from = trace_node(trace, message->from, 0);
    transfer.to = trace_node(trace, message->to, 0);
    return transfer;
}

void messages_add_to_trace(const Messages *messages, Trace *trace)
{
    for (guint i = 0; i < messages->sends->len; i++) {
        const Message *send = &g_array_index(messages->sends, Message, i);
        Transfer transfer = transfer_of(send, trace);
        if (send->peer != NONE) {
            const Message *receive = &g_array_index(messages->receives, Message, send->peer);
            transfer.end = MAX(receive->time, send->time);
            if (transfer.tile == NONE)
                transfer.tile = receive->handle;
            if (receive->worker != NONE)
                trace_add_wait(trace, receive->since, MIN(send->time, receive->time),
                               receive->worker, WAIT_SENDER);
        }
        trace_add_transfer(trace, transfer);
    }
    for (guint i = 0; i < messages->receives->len; i++) {
        const Message *receive = &g_array_index(messages->receives, Message, i);
        Transfer transfer = transfer_of(receive, trace);
        if (receive->peer == NONE && TRACE_NODE(trace, transfer.from)->missing)
            trace_add_transfer(trace, transfer);
    }
}
