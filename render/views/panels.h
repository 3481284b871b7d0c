/* The nodes that a picture shows, matched across its runs. */
#pragma once

#include "render/context/context.h"

typedef struct {
    const char *name, *brief;
    NodeKind kind;
    GArray *nodes[LIMIT_RUNS]; /* uint32_t: none where a run lacks it, several for a sum */
} Panel;

#define PANEL(panels, i) (&g_array_index(panels, Panel, i))
#define PANEL_NODE(panel, run, i) g_array_index((panel)->nodes[run], uint32_t, i)

/* An array of Panel: those that --nodes picks, or else those that `matters` in some run. The others
 * get a note that ends in `reason`. */
GArray *panels_new(const RenderContext *context, PictureSetup *setup,
                   gboolean (*matters)(const RenderContext *, unsigned run, uint32_t node),
                   const char *reason);

/* An array of Panel, with one for each rank: its nodes that --nodes picks and that meet tiles. */
GArray *panels_by_rank(const RenderContext *context);

/* Adds a panel that sums each kind of which there are several. */
void panels_add_sums(GArray *panels);

/* Makes one panel of all. */
void panels_join(GArray *panels);

/* Over the panel's nodes in that run. `counts` has an entry for each of the run's nodes. */
NodeState panel_sum(const Panel *panel, unsigned run, const NodeState *counts);

/* For panels_new(): the nodes that ever meet a tile, and those of them that do the work. */
gboolean node_meets_tiles(const RenderContext *context, unsigned run, uint32_t node);
gboolean node_works(const RenderContext *context, unsigned run, uint32_t node);

/* For where `name` does not fit: "G1" for GPU 1, and "n2" for a node that has no number of its own.
 */
ShortText node_abbreviation(const Node *node);
