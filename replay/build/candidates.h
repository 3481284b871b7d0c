/* The tiles of a trace, before they are grouped into matrices. */
#pragma once

#include "replay/model/run.h"

/* A tile that has no matrix yet. */
typedef struct {
    Handle *handle;    /* its owner's handle, or else its first, with what the others add */
    uint32_t number;   /* in registration order */
    uint32_t root;     /* the handle it was cut from, or NONE */
    uint32_t role;     /* the operand place of its first use, or NONE */
    uint32_t sequence; /* only within one does `number` keep the tiles of a matrix together */
    /* Tiles of different kinds are never one matrix: see tag_grids.h and kinds.h. 0 for none. */
    uint32_t kind;
    const char *kind_name; /* or NULL */
    uint32_t matrix;       /* for the caller */
} TileCandidate;

/* Returns the candidates in order, and fills `candidate_of` with each handle's number, or NONE.
 * The run has taken the trace's nodes and tasks. */
GArray *candidates_find(const Run *run, Trace *trace, uint32_t *candidate_of);
