/* From files to a run. Each other file of this folder is one step of run_from_trace(). */
#pragma once

#include "replay/model/run.h"
#include "replay/readers/io/input.h"

/* A grid given by the user. With no name it is for every matrix whose grid was inferred, or for
 * the ranks of a run that has no tiles. */
typedef struct {
    const char *matrix;
    uint32_t columns, rows;
} GridChoice;

typedef struct {
    const char *from, *to;
} Renaming;

/* All zero is a good default. */
typedef struct {
    gboolean want_states;
    gboolean for_log;  /* so it keeps as many matrices apart as an event log can name */
    GArray *grids;     /* GridChoice, or NULL */
    GArray *renamings; /* Renaming, or NULL */
} RunOptions;

/* Reads the one run that `paths`, a list that ends in NULL, make up. The caller owns the run. */
Run *run_read(const char *const *paths, const RunOptions *options, GError **error);
/* The same, from the input that was opened on `paths`. */
Run *run_read_input(Input *input, const char *const *paths, const RunOptions *options,
                    GError **error);

/* Takes what it needs out of `trace`, which is then good only for freeing. */
Run *run_from_trace(Trace *trace, const RunOptions *options, GError **error);

/* A run with the nodes, workers, tiles and operands of `source`, whose tasks run and whose data
 * moves as `trace` says. That trace numbers nodes and tasks as `source` does, and has a handle for
 * each tile before any other. It is then good only for freeing. */
Run *run_derive(const Run *source, Trace *trace);
