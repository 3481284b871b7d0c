/* Where the ranks of an MPI program stand on its process grid. In `trace`, node i is rank i. */
#pragma once

#include "replay/model/trace.h"

/* A rank's coordinates in a Cartesian topology. */
typedef struct {
    uint32_t rank;
    uint32_t coordinates[MAX_DIMENSIONS];
} GridPosition;

/* Each places every node and adds a note, or changes nothing and is FALSE. */

/* More than two dimensions are folded into two. */
gboolean process_grid_from_topology(Trace *trace, const GArray *positions);

/* `communicators` holds a GArray of world ranks for each, in the order they were made. Of two that
 * cross, the earlier is the row, as in BLACS. */
gboolean process_grid_from_communicators(Trace *trace, const GPtrArray *communicators);
