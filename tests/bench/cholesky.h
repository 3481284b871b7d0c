/* A Cholesky factorisation on GPUs with too little memory, told as StarPU would record it. */
#pragma once

#include <stdint.h>

#define GPUS 4 /* nodes 1 to 4; worker n drives node n + 1 */
#define TILE_BYTES 3686400

typedef enum {
    ACT_REGISTER,
    ACT_UNREGISTER,
    ACT_INVALID,
    ACT_OWNER,
    ACT_SHARED,
    ACT_EVICTION_STARTS,
    ACT_EVICTION_ENDS,
    ACT_COPY_STARTS,
    ACT_COPY_ENDS,
    ACT_WAIT_STARTS,
    ACT_WAIT_ENDS,
    ACT_TASK_STARTS,
    ACT_OPERAND,
    ACT_TASK_ENDS,
} ActKind;

typedef struct {
    ActKind kind;
    int node, from;
    int tile;        /* row * side + column */
    int number;      /* of the copy or the task */
    unsigned access; /* 1 to read, 3 to update */
    const char *kernel;

    /* Filled in for every act. */
    uint64_t time; /* nanoseconds, never going back */
    uint64_t handle;
    int x, y;
} Act;

/* Returns the time after the last act. */
uint64_t cholesky_play(int side, void (*record)(const Act *act, void *data), void *data);
