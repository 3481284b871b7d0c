/* A size of memory for some nodes, as --room and --memory-limit give it: [NODE=]SIZE. */
#pragma once

#include "replay/model/run.h"

typedef struct {
    const char *node; /* NULL for the nodes that do the work */
    uint64_t amount;
    gboolean in_tiles; /* and not in bytes */
    double factor;     /* if more than 0, the size is instead this many times the node's peak */
} NodeSize;

/* The one of `sizes` that holds for the node, or NULL. One that names the node beats one that names
 * none, and of two such the later wins. `sizes` may be NULL. `busy_kinds` is as in Run. */
const NodeSize *node_size_for(const GArray *sizes, const Node *node, unsigned busy_kinds);

/* In bytes: what `limits`, from --memory-limit, give the node, or else the run's settings, or 0. */
uint64_t node_memory_limit(const GArray *limits, const Run *run, uint32_t node,
                           unsigned busy_kinds);
