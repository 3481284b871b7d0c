/* Sends and receives, recorded apart, made into transfers between two ranks. */
#pragma once

#include "replay/model/trace.h"

/* One end of a message. */
typedef struct {
    Time time;
    Time since;  /* a receive: when its worker began to wait for it */
    Time posted; /* a receive: its turn on its channel; equal turns go by `time` */
    uint64_t bytes;
    int64_t tag;
    uint64_t communicator;
    uint32_t from, to; /* world ranks */
    uint32_t node;     /* its number on this end's rank; 0 is RAM */
    uint32_t handle;   /* on this end's rank, or NONE */
    uint32_t worker;   /* a receive: who waited, or NONE */
    uint32_t peer;     /* after messages_pair(): the index of the other end, or NONE */
} Message;

typedef struct {
    GArray *sends, *receives; /* Message */
} Messages;

Messages *messages_new(void);
void messages_free(Messages *messages);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Messages, messages_free)

/* A channel is (from, to, communicator, tag). 0 if both ends are on the same one. */
int messages_compare_channels(const Message *a, const Message *b);

/* Takes out the ends whose `from` or `to` is no rank. */
void messages_drop_rankless(GArray *ends);

/* Pairs the ends of each channel first in, first out. Sorts both arrays by channel. */
void messages_pair(Messages *messages);

/* Adds a transfer for each send, arriving no earlier than it left, and a WAIT_SENDER for each
 * receive that began before its send. A receive with no send is a transfer only if its sender's
 * node is `missing`. */
void messages_add_to_trace(const Messages *messages, Trace *trace);
