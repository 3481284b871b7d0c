/* What StarPU means by a container, going by its alias or its name. */
#pragma once

#include "replay/readers/paje/paje_syntax.h"

typedef enum {
    ROLE_NONE,
    ROLE_MEMORY, /* a node, or its manager */
    ROLE_WORKER,
    ROLE_MPI_THREAD,
} RoleKind;

typedef struct {
    RoleKind kind;
    uint64_t rank, number;
    gboolean ranked; /* it has a prefix, as in "2_mm0" */
} Role;

Role paje_role(const PajeEntity *container);

/* `name` past its rank's prefix, if it has one. */
const char *paje_without_rank(const char *name);
