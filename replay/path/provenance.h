/* Where the data of each task and each transfer came from. Across ranks this is what links one task
 * to another, since no runtime records a dependency there. */
#pragma once

#include "replay/model/run.h"

/* Of a copy, as a task or a transfer finds it. Each field may be NONE. */
typedef struct {
    uint32_t writer;    /* the task that wrote this content */
    uint32_t arrival;   /* the transfer that brought it, unless it was written in place since */
    uint32_t departure; /* the last transfer to read it, which must end before it is overwritten */
} Provenance;

typedef struct {
    Provenance source;
    uint32_t message; /* itself, or the message that brought its data to this rank; or NONE */
    uint32_t reader;  /* the first task to read what it brought, or NONE */
} TransferProvenance;

typedef struct {
    Provenance *operands;
    TransferProvenance *transfers;
} Provenances;

const Provenances *run_provenances(const Run *run);
