/* The tables of `compare`. */
#pragma once

#include "cli/reports/stats.h"
#include "replay/analyses/divergence.h"
#include "replay/campaign/campaign.h"

/* comparison_data.c: the names here are a contract. */

/* Adds `diverges` and `divergence` to the report of `run`. `found` is NULL if that is unknown, and
 * the runs are then not needed. */
void report_add_divergence(json_t *report, const Run *run, const Run *first,
                           const Divergence *found);

/* `reports` has been written with the report of each run, in order. `skipped` is an array of the
 * runs that could not be read. */
gboolean report_comparison_json(const Campaign *campaign, FILE *reports, const json_t *skipped,
                                GError **error);

void report_comparison_csv(const Campaign *campaign, FILE *file);

/* comparison_text.c */

/* The same in interned words. */
const char *report_divergence_text(const Run *run, const Run *first, const Divergence *found);

/* The Variables of a short table: those of --y, or else the main ones that some run has. The
 * caller owns the array. */
GArray *report_short_columns(const Campaign *campaign);

void report_comparison_text(const Campaign *campaign);

/* comparison_markup.c: for documents. `labelled` adds the runs' labels to their fields. */
void report_comparison_latex(const Campaign *campaign, gboolean labelled, FILE *file);
void report_comparison_markdown(const Campaign *campaign, gboolean labelled, FILE *file);

/* As Variables: the settings that vary, where runs go by labels that do not tell them. The caller
 * owns the array. */
GArray *report_untold_settings(const Campaign *campaign);
