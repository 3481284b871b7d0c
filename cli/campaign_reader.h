/* Reads the runs of a table or a chart side by side, and keeps only their figures. */
#pragma once

#include "cli/operands.h"
#include "replay/campaign/campaign.h"

typedef struct {
    unsigned count;     /* of operands that could not be read */
    gboolean has_first; /* the first is one of them, so ratios are to another run */
} SkippedRuns;

/* A campaign with its fields and their roles, and no runs yet.  */
Campaign *campaign_plan(const Options *options, const OperandFields *fields, GError **error);

/* Adds the runs to that campaign, and finishes it. Prints their warnings and, with --json, their
 * reports. A run that cannot be read is named on standard error and skipped, and it is an error
 * only if none is left. */
gboolean campaign_read(Campaign *campaign, const Options *options, const GArray *operands,
                       SkippedRuns *skipped, GError **error);

/* For its chart. It is interned. */
const char *campaign_title(const Campaign *campaign, const Options *options,
                           const GArray *operands);
