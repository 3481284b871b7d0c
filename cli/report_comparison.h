/* The tables of `compare`. */
#pragma once

#include "cli/report.h"
#include "replay/campaign/campaign.h"

/* report_comparison_data.c: the names here are a contract. */

/* Adds `diverges` and `divergence` to the report of `run`. Either run is NULL if only its figures
 * were saved. */
void report_add_divergence(json_t *report, const Run *run, const Run *first);

/* JSON is printed a run at a time, so that no report is kept. The first of these prints the
 * campaign's latest run. `skipped` is an array of the runs that could not be read. */
void report_comparison_json_run(const Campaign *campaign, json_t *report);
void report_comparison_json_end(const json_t *skipped);

void report_comparison_csv(const Campaign *campaign, FILE *file);

/* report_comparison_text.c */

/* Where the run of that report first differs from the first run, in interned words. */
const char *report_divergence_text(const json_t *report);

/* The Variables of a short table: those of --y, or else the main ones that some run has. The
 * caller owns the array. */
GArray *report_short_columns(const Campaign *campaign);

void report_comparison_text(const Campaign *campaign);

/* report_comparison_markup.c: for documents. `labelled` adds the runs' labels to their fields. */
void report_comparison_latex(const Campaign *campaign, gboolean labelled, FILE *file);
void report_comparison_markdown(const Campaign *campaign, gboolean labelled, FILE *file);
