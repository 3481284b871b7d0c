/* A saved report of `stats --json`, as the source of a run's figures. */
#pragma once

#include "cli/reports/stats.h"
#include "replay/campaign/campaign.h"
#include "replay/readers/io/input.h"

/* Reads and checks a saved report, of any release, and gives it today's `totals` and `caveats`. */
json_t *saved_stats_read(Source *source, GError **error);

/* As run_figures() gives them for the run itself. */
RunFigures saved_stats_figures(const json_t *report);

/* The run's settings, as in settings.h. NULL if the file has none, or cannot be read. */
const char *saved_stats_settings(Source *source);
