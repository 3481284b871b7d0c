/* How full a node is. Its room is the --memory-limit, or else the most that it held in its own run.
 */
#pragma once

#include "render/views/panels.h"

typedef struct {
    uint64_t tiles, bytes;                  /* of those that are shown */
    uint64_t peak_tiles, peak_bytes, limit; /* of all; the limit is 0 if none was given */
} Gauge;

/* The node's --memory-limit, or 0 if it has none. */
uint64_t gauge_limit(const RenderContext *context, const Node *node);

/* An error if a --memory-limit names no node of the runs. Warns of one that cannot be right. */
gboolean gauge_check_limits(const RenderContext *context, const GArray *panels, GPtrArray *warnings,
                            GError **error);

/* Whether the runs tell what is resident, and the options show it. */
gboolean gauges_are_shown(const RenderContext *context);

/* Of the panel's nodes in that run, at the playback's moment. */
Gauge gauge_of(const RenderContext *context, const Panel *panel, unsigned run);

void gauge_draw(Scene *scene, const RenderContext *context, const Gauge *gauge, Rect box, Ink ink);
