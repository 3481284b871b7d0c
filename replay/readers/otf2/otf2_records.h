/* Makes a trace of the records of an OTF2 archive. */
#pragma once

#include "replay/readers/mpi/ranks.h"

/* Each with its words. Times are in ticks, and peers are ranks in their communicator. */
typedef enum {
    /* Definitions. Only MPI's groups are handed over. */
    RECORD_CLOCK,        /* ticks a second, offset */
    RECORD_THREAD,       /* location, its process */
    RECORD_WORLD,        /* the location of each world rank */
    RECORD_GROUP,        /* id, GroupKind, the world rank of each member */
    RECORD_COMMUNICATOR, /* id, group; then the other group of an inter-communicator */
    RECORD_TOPOLOGY,     /* id, communicator */
    RECORD_POSITION,     /* topology, rank in its communicator, coordinates */
    RECORD_DEFINED,      /* no more definitions follow */
    /* The events that follow each of these are that location's. */
    RECORD_LOCATION, /* location */
    RECORD_LOST,     /* location: its events are missing or cut */
    /* Events. */
    RECORD_TICK,      /* time */
    RECORD_ENTER,     /* time, Call */
    RECORD_LEAVE,     /* time, Call */
    RECORD_SEND,      /* time, peer, communicator, tag, bytes, request */
    RECORD_RECEIVE,   /* as a send */
    RECORD_POST,      /* time, request */
    RECORD_CANCEL,    /* time, request */
    RECORD_MEET,      /* time, communicator: of a collective that none leaves before all enter */
    RECORD_ONE_SIDED, /* time, bytes */
    RECORD_END,       /* the whole archive was read */
} RecordKind;

typedef enum {
    GROUP_PLAIN,
    GROUP_SELF,
    GROUP_WORLD_PEERS, /* events name its members by their world ranks */
} GroupKind;

/* At least this many words may be read; those past `count` are 0. */
#define RECORD_WORDS 8

typedef struct {
    RecordKind kind;
    uint32_t count;
    const uint64_t *words;
} Otf2Record;

typedef struct Otf2Run Otf2Run;

/* How far the records got. */
typedef struct {
    gboolean defined, located, ended;
    uint64_t location; /* the last one begun, if `located` */
} Otf2Progress;

Otf2Run *otf2_run_new(Trace *trace);
void otf2_run_free(Otf2Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Otf2Run, otf2_run_free)

/* Any words are safe. FALSE once no more records are of use. */
gboolean otf2_run_take(const Otf2Record *record, Otf2Run *run);

Otf2Progress otf2_run_progress(const Otf2Run *run);

/* Fills the trace, or fails it. */
void otf2_run_finish(Otf2Run *run);
