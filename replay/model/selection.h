/* What --nodes and --matrix pick. `words` holds const char *; an empty one picks everything. */
#pragma once

#include "replay/model/run.h"

/* Which way round matrices are drawn. */
typedef enum {
    ORIENT_UPRIGHT,      /* as each is known to stand */
    ORIENT_COLUMN_FIRST, /* --no-transpose */
    ORIENT_ROW_FIRST,    /* --transpose */
} Orientation;

/* Whether the matrix's first coordinate is drawn as its row. */
gboolean selection_turns(Orientation orientation, const Matrix *matrix);

gboolean selection_has_node(const GArray *words, const Node *node);
gboolean selection_has_matrix(const GArray *words, const Run *run, uint32_t matrix);

/* An error, which lists what there is, for a word that picks nothing in any of the runs. */
gboolean selection_check_node(const char *flag, const char *word, const Run *const *runs,
                              unsigned n_runs, GError **error);
gboolean selection_check(const GArray *nodes, const GArray *matrices, const Run *const *runs,
                         unsigned n_runs, GError **error);
