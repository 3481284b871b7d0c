/* From a matrix's coordinates to its grid, and the user's corrections to both. */
#pragma once

#include "replay/build/build.h"

/* `name`, or "name#2" and so on if one of the run's matrices has it. Interned. */
const char *grids_unique_name(const Run *run, const char *name);

/* HandleSets the matrix's size and its tiles' columns and rows: from their coordinates if they are
 * `placed`, and otherwise as a square block. */
void grids_lay_out(Run *run, Matrix *matrix, gboolean placed);

/* Applies --grid, then --rename. */
gboolean grids_correct(Run *run, const RunOptions *options, GError **error);

/* Adds a note for each kind of grid that was inferred. */
void grids_explain(const Run *run, Trace *trace);
