/* How full a node is. Its room is the --memory-limit, or else the most that it held in its own run.
 */
#pragma once

#include "render/parts/readouts.h"
#include "render/views/panels.h"

typedef struct {
    uint64_t tiles, bytes;                  /* of those that are shown */
    uint64_t peak_tiles, peak_bytes, limit; /* of all; the limit is 0 if none was given */
    gboolean gets_full;                     /* it evicts, so its peak is its room */
} Gauge;

/* The node's --memory-limit, or 0 if it has none. */
uint64_t gauge_limit(const RenderContext *context, const Run *run, uint32_t node);

/* An error if a --memory-limit names no node of the runs. Warns of one that cannot be right. */
gboolean gauge_check_limits(const RenderContext *context, const GArray *panels, GPtrArray *warnings,
                            GError **error);

/* Whether the runs tell what is resident, and the options show it. */
gboolean gauges_are_shown(const RenderContext *context);

/* Of the panel's nodes in that run, at the playback's moment. */
Gauge gauge_of(const RenderContext *context, const Panel *panel, unsigned run);

/* Whether it is told in bytes, as it is where a count of tiles would not say how full the node is.
 */
gboolean gauge_is_in_bytes(const RenderContext *context, const Gauge *gauge);
/* "42 of 53 tiles" or "148 of 200 MiB"; and where its room is unknown, "42 tiles, peak 53". */
Readout gauge_readout(const RenderContext *context, const Gauge *gauge);
void gauge_draw(Scene *scene, const RenderContext *context, const Gauge *gauge, Rect box, Ink ink);
