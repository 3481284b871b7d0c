/* The body of the views that show grids of tiles. Such a view only says what a cell looks like. */
#pragma once

#include "render/views/view.h"

/* What is known of a cell, gathered over its tiles and its panel's nodes. Starts as zeros. */
typedef struct {
    double values[2]; /* the second is for the second run of a difference */
    CellStyle marks;
    uint8_t urgency; /* of those marks */
    uint8_t counted; /* a copy gave it a value */
    uint8_t role;    /* the ColorRole of its fill, for views that need one */
} Tally;

/* One run at a moment. */
typedef struct {
    const Cursor *cursor;
    const Cursor *base; /* see Stage */
    const Moment *moment;
    unsigned run;
    unsigned side; /* its index in `values` */
    guint n_nodes; /* of the panel */
} RunSnapshot;

typedef struct TileGrid TileGrid;

/* The start of each view's own state. */
typedef struct {
    Stage *stage;
    const View *view;
    TileGrid *grid;
    Scale scale;
    gboolean small; /* marks have no room for a shape */
} CellContext;

/* The `data` of a View whose body is tile_grid_body. */
typedef struct {
    size_t size; /* of the view's state */
    gboolean one_panel;
    void (*prepare)(void *self, Legend *legend);
    void (*tally)(const void *self, const RunSnapshot *snapshot, uint32_t copy, Tally *tally);
    CellStyle (*style)(const void *self, const Tally *tally, uint32_t n_tiles);

    /* Text for a cell, and the widest there is. May be NULL. */
    ShortText (*label)(const void *self, const Tally *tally);
    ShortText (*widest_label)(const void *self);

    void (*clear)(void *self); /* may be NULL */
} CellColoring;

extern const ViewBody tile_grid_body;

/* The greatest `measure` of any cell at that time. */
double tile_grid_survey(TileGrid *grid, Time time,
                        double (*measure)(const void *self, const Tally *tally, uint32_t n_tiles));
