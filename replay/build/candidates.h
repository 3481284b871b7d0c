/* The tiles of a trace, before they are grouped into matrices. */
#pragma once

#include "replay/model/run.h"

/* A tile that has no matrix yet. */
typedef struct {
    const Handle *handle; /* its owner's handle, or else its first, with what the others add */
    uint32_t number;      /* in registration order */
    uint32_t root;        /* the handle it was cut from, or NONE */
    uint32_t role;        /* the operand place of its first use, or NONE */
    uint32_t sequence;    /* only within one does `number` keep the tiles of a matrix together */
    uint32_t matrix;      /* for the caller */
} TileCandidate;

/* Returns the candidates in order, and fills `candidate_of` with each handle's number, or NONE. */
GArray *candidates_find(Trace *trace, uint32_t n_ranks, uint32_t *candidate_of);
