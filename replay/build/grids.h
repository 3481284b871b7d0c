/* From a matrix's coordinates to its grid, and the user's corrections to both. */
#pragma once

#include "replay/build/build.h"

/* `name`, or "name#2" and so on if that is taken. `taken` is a map that starts empty, and gains the
 * result, which is interned. */
const char *grids_unique_name(GHashTable *taken, const char *name);

/* Sets the matrix's size and its tiles' columns and rows: from their coordinates if they are
 * `placed`, and otherwise as a square block. */
void grids_lay_out(Run *run, Matrix *matrix, gboolean placed);

/* Applies --grid, then --rename. */
gboolean grids_correct(Run *run, const RunOptions *options, GError **error);

/* Adds a note for each kind of grid that was inferred, except that of the matrix `explained`, which
 * may be NONE. */
void grids_explain(const Run *run, Trace *trace, uint32_t explained);
