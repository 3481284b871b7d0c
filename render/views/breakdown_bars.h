/* What --view breakdown shows: bars of loads by cause, and of the workers' time. */
#pragma once

#include "render/context/context.h"
#include "render/parts/stacked_bars.h"

enum {
    LOADS_CHART,
    TIME_CHART,
    N_CHARTS
};

/* Fills in both charts; the second may get no bars. The caller frees their `bars`, even after an
 * error. */
gboolean breakdown_bars_add(BarChart charts[N_CHARTS], const RenderContext *context,
                            PictureSetup *setup, GError **error);
