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

/* Adds a panel that sums each kind of which there are several. */
void panels_add_sums(GArray *panels);

/* Makes one panel of all. */
void panels_join(GArray *panels);
