/* The body of the views that show grids of tiles. It chooses the nodes and matrices, lays them out
 * and draws them, so such a view only says what a cell looks like, in a CellColoring.
 *
 * On each frame and for each panel, `tally` is called with every copy of a tile that the panel's
 * nodes ever hold, resident or not. Then `style` is called with each cell's tally. A cell is one
 * tile, or a square of several if the matrix is too large for the canvas. */
#pragma once

#include "render/views/panel_text.h"

/* What is known of a cell, gathered over its tiles and its panel's nodes. It starts as zeros, and
 * its meaning is the view's own. */
typedef struct {
    double value;
    double subtracted;   /* in a difference, the first run's `value`; the second's is in `value` */
    uint32_t terms;      /* of `value`, for a view that shows an average */
    uint16_t holders[2]; /* for the overview */
    CellStyle marks;     /* for marks.h */
    uint8_t urgency;     /* of those marks: in a cell of many tiles, the most urgent are shown */
    uint8_t counted;     /* for `tally` to set if the cell has a value, as against none */
    uint8_t role;        /* the ColorRole of its fill, for views that need one */
} Tally;

/* One run at the moment that is being drawn. */
typedef struct {
    const Cursor *cursor; /* `cursor->copies[copy]` is the state of the copy that is tallied */
    const Cursor *base;   /* see playback_base() */
    const Moment *moment;
    unsigned run;           /* in the RunSet */
    gboolean is_subtracted; /* it is the first run of a difference */
    guint n_nodes;          /* of the panel */
} RunSnapshot;

/* Under --diff both runs are tallied into the same cell. A view that draws a difference adds each
 * run's value here, and styles the cell by `value` less `subtracted`. */
static inline double *tally_value_of(Tally *tally, const RunSnapshot *snapshot)
{
    return snapshot->is_subtracted ? &tally->subtracted : &tally->value;
}

typedef struct TileGrid TileGrid;

/* The `self` of a CellColoring's functions. A view with state of its own makes this the first field
 * of a larger struct. The grid allocates that as zeros, fills in this part, and frees it. */
typedef struct {
    const RenderContext *context;
    const View *view;
    TileGrid *grid;
    Scale scale;    /* the size of a cell, and how many tiles it stands for */
    gboolean small; /* cells are too small for a mark to have a shape */
} CellContext;

/* The `data` of a View whose body is tile_grid_body. Only `tally` and `style` must be set. */
typedef struct CellColoring {
    size_t size;                  /* of the view's own state, if it has any */
    gboolean one_panel;           /* all nodes share one grid */
    gboolean working_nodes;       /* by default, only the nodes that do the work have a panel */
    gboolean draws_store_smaller; /* a RAM that is only a store, and then with no marks */
    gboolean draws_arrows;        /* from an evicted tile to the one that it made room for */
    const PanelText *text;        /* NULL for node_text */
    const char *meaning; /* follows "Each square is a tile of A" beside the title; or NULL */

    /* Finds scales and inks, and explains them in `legend`. It may be called more than once. */
    void (*prepare)(void *self, PictureSetup *setup, Legend *legend);
    /* `copy` is an index into the run's copies. */
    void (*tally)(const void *self, const RunSnapshot *snapshot, uint32_t copy, Tally *tally);
    CellStyle (*style)(const void *self, const Tally *tally, uint32_t n_tiles);
    /* Text for a cell, drawn if the widest that there can be fits. Set both or neither. */
    ShortText (*label)(const void *self, const Tally *tally);
    ShortText (*widest_label)(const void *self);
    /* Frees what the view's state points to. */
    void (*clear)(void *self);
    /* If set, the colouring that takes this one's place under --diff. */
    const struct CellColoring *difference;
} CellColoring;

extern const ViewBody tile_grid_body;

typedef double CellMeasure(const void *self, const Tally *tally, uint32_t n_tiles);

/* The greatest magnitude that `measure` gives for a counted cell: see context_find_greatest(). */
double tile_grid_find_greatest(TileGrid *grid, PictureSetup *setup, CellMeasure *measure);
