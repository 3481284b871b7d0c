/* What --view breakdown shows: bars of loads by cause, and of the workers' time. */
#pragma once

#include "render/context/context.h"
#include "render/parts/stacked_bars.h"
#include "replay/campaign/campaign.h"

enum {
    LOADS_CHART,
    TIME_CHART,
    N_CHARTS
};

/* Each fills in both charts. The second may get no bars, and after an error neither has any. The
 * caller frees their `bars` in any case. */
void breakdown_bars_of_runs(BarChart charts[N_CHARTS], const RenderContext *context,
                            PictureSetup *setup, GError **error);
void breakdown_bars_of_campaign(BarChart charts[N_CHARTS], const Campaign *campaign,
                                const Theme *theme, PictureSetup *setup, GError **error);
