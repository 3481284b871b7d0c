/* Walks back in time, from anything that happened to what it waited for last. docs/why.md has the
 * rules. */
#pragma once

#include "replay/model/run.h"

typedef enum {
    PATH_COMPUTING,
    PATH_LOAD,    /* a transfer within a rank */
    PATH_MESSAGE, /* one between ranks */
    PATH_MAKING_ROOM,
    PATH_SUBMISSION,
    PATH_UNEXPLAINED,
    N_PATH_KINDS,
} PathKind;

typedef struct {
    Time start, end;
    uint32_t task;     /* that computes, or that the step is for; or NONE */
    uint32_t worker;   /* that computes or makes room, or that the step is for; or NONE */
    uint32_t transfer; /* of a load or a message, and else NONE */
    PathKind kind;
} PathStep;

/* The step in which that task computes. */
PathStep path_step_of_task(const Run *run, uint32_t task);

/* What kept the task from being ready for longest: another task, a message or its submission. It
 * is an unexplained step that ends LONG_AGO if the trace shows none. Its `start` is not set. */
PathStep path_step_before_ready(const Run *run, uint32_t task);

/* What the task waited for last before it started, in the same form. */
PathStep path_step_before_task(const Run *run, uint32_t task);

typedef struct {
    const Run *run;
    Interval left; /* the time that is still to be walked through */
    PathStep next;
    /* Tasks that take no time can share an instant. The walk takes them in falling order, so that
     * it ends. This is the last one that it took at the present instant, or NONE. */
    uint32_t last_task;
} PathWalk;

/* A walk through `interval`, back from its end, that comes to `last` first. */
PathWalk path_walk_new(const Run *run, Interval interval, PathStep last);

/* Gives the next step back, or FALSE at the interval's start. The steps cover the interval with no
 * gap and no overlap, and none is empty. */
gboolean path_walk_next(PathWalk *walk, PathStep *step);
