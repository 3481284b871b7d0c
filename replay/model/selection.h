/* What --nodes, --matrix and --region pick. */
#pragma once

#include "replay/model/run.h"

/* A rectangle of tiles, by the coordinates that the program gave. Both ends belong to it. */
typedef struct {
    const char *text;   /* as it was typed */
    const char *matrix; /* NULL for every matrix */
    int32_t x_low, x_high, y_low, y_high;
} Region;

/* An empty list picks everything. */
typedef struct {
    GArray *nodes, *matrices; /* const char * */
    GArray *regions;          /* Region */
} Selection;

/* Which way round matrices are drawn. */
typedef enum {
    ORIENT_UPRIGHT,      /* as each is known to stand */
    ORIENT_COLUMN_FIRST, /* --no-transpose */
    ORIENT_ROW_FIRST,    /* --transpose */
} Orientation;

/* Whether the matrix's first coordinate is drawn as its row. */
gboolean selection_turns(Orientation orientation, const Matrix *matrix);

gboolean selection_has_node(const Selection *selection, const Node *node);

/* By tile, whether it is picked; or NULL if all are. The caller frees it. */
uint8_t *selection_tiles(const Selection *selection, const Run *run);

/* Whether a tile is among `selected_tiles`, which is what selection_tiles() gave. */
static inline gboolean tile_is_selected(const uint8_t *selected_tiles, uint32_t tile)
{
    return !selected_tiles || selected_tiles[tile];
}

/* Whether any of the matrix's tiles is. */
gboolean matrix_is_selected(const uint8_t *selected_tiles, const Matrix *matrix);

/* Whether the task uses any of them. */
gboolean task_is_selected(const uint8_t *selected_tiles, const Run *run, const Task *task);

/* What a transfer counts for, if only some tiles do. */
typedef struct {
    uint64_t bytes;
    gboolean counts, reload;
} SelectedLoad;

/* One that carries several tiles counts once, with the bytes of those that are picked. */
SelectedLoad selected_load(const uint8_t *selected_tiles, const Run *run, const Transfer *transfer);

/* An error, which lists what there is, for a word or a region that picks nothing in any run. */
gboolean selection_check_node(const char *flag, const char *word, const Run *const *runs,
                              unsigned n_runs, GError **error);
gboolean selection_check(const Selection *selection, const Run *const *runs, unsigned n_runs,
                         GError **error);
