/* Who gives a tile its colour in the overview. The holders are the nodes that do the work or, where
 * those are too many to name and there are ranks, the ranks. The other nodes are stores. */
#pragma once

#include "render/views/panels.h"

/* With more holders than this, the colours follow the process grid, and the legend names none. */
#define MOST_NAMED_HOLDERS 8

/* What a node is, if it is not part of a holder. */
enum {
    STORE_DISK = LIMIT_NODES * LIMIT_RUNS,
    STORE_MEMORY,
    NOT_SHOWN
};

typedef struct {
    GArray *panels;                /* Panel: one for each holder */
    Ink *inks;                     /* by holder */
    uint16_t *of_node[LIMIT_RUNS]; /* the node's holder, or what else it is */
    gboolean are_ranks;
    gboolean has_disk, has_memory; /* among the stores */
    Size grid;                     /* of the holders, if they are too many to name */
    Rect *places;                  /* by holder, on that grid */
} Holders;

Holders *holders_new(const RenderContext *context, PaletteBuilder *palette);
void holders_free(Holders *holders);

static inline gboolean holders_are_named(const Holders *holders)
{
    return holders->panels->len <= MOST_NAMED_HOLDERS;
}

/* "GPU", "rank" or "memory". */
const char *holders_noun(const Holders *holders);
