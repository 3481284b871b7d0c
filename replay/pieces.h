/* Which handles are tiles, and which of them, on different ranks, are the same tile. */
#pragma once

#include "replay/run.h"

/* A tile that has no matrix yet. */
typedef struct {
    const Handle *handle; /* the first of its handles, with what the others add */
    uint32_t number;      /* in registration order */
    uint32_t root;        /* the handle it was cut from, or NONE */
    uint32_t role;        /* the operand place of its first use, or NONE */
    uint32_t matrix;      /* for the caller */
} Piece;

/* Returns the pieces in order, and fills `piece_of` with each handle's number, or NONE. */
GArray *pieces_find(Trace *trace, uint32_t n_ranks, uint32_t *piece_of);
