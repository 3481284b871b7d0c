/* The report of `stats --json` as the source of a run's figures, whether it was saved or has just
 * been made. */
#pragma once

#include "cli/report.h"
#include "replay/campaign/campaign.h"
#include "replay/readers/io/input.h"

/* Reads and checks a saved report, of any release, and gives it today's `totals`. */
json_t *saved_stats_read(Source *source, GError **error);

/* All but the label, the fields and the columns that set it against the first run. */
RunFigures saved_stats_figures(const json_t *report);
