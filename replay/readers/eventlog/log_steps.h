/* An event log's timed rows, put in order, checked against each other and added to the trace. */
#pragma once

#include "replay/readers/eventlog/log_names.h"
#include "replay/readers/eventlog/log_payload.h"
#include "replay/readers/eventlog/log_words.h"

/* Tiles, nodes and workers are numbers of the LogNames, or NONE. */
typedef struct {
    Time time, end;
    uint64_t bytes; /* a load's, or NO_SIZE; a violation's count; a revision's value */
    uint32_t order, line;
    uint32_t tile;
    union {
        uint32_t node;
        uint32_t worker; /* of a task, a wait, an allocation or a team member */
    };
    union {
        uint32_t from; /* of an allocation: the node of its buffer */
        uint32_t task; /* of a task, and of the rows that name one: in `tasks` */
    };
    uint8_t event; /* LogEvent */
    uint8_t kind;  /* Transfer.prefetch, Access, WaitKind, Law; or that a change is requested or
                      mapped */
    uint8_t gains; /* a load that takes no time, and makes its tile resident */
    uint8_t done;
} LogStep;

typedef struct {
    const char *name;
    uint64_t flops;
    Iteration iteration;
    uint32_t line;  /* of its task row or its sync row, or 0 */
    uint32_t index; /* in the trace */
    uint8_t unlisted_data, is_sync;
} LogTask;

/* A depend row. Both ends are in `tasks`. */
typedef struct {
    uint32_t before, after, line;
} LogDependency;

typedef struct {
    const char *label;
    LogNames *names;
    GArray *steps;        /* LogStep */
    GArray *tasks;        /* LogTask */
    GArray *dependencies; /* LogDependency */
    LogPayload *payload;
    gboolean ordered; /* the rows say in which order those of one instant happened */
} LogSteps;

/* The names must have been placed. An impossible row fails the trace. */
void log_steps_replay(LogSteps *log);
