/* Where a matrix's tiles stand in its drawn grid. A tile's place follows from its coordinates, so
 * it is the same in every run. */
#pragma once

#include "render/context/context.h"

typedef enum {
    WRAP_NONE,
    WRAP_TALL, /* its rows are cut into bands, which stand side by side */
    WRAP_WIDE, /* its columns are, and the bands lie one under the other */
} Wrapping;

typedef struct {
    gboolean turned;       /* a tile's first coordinate is its row */
    GArray *across, *down; /* int32_t: the coordinate of each column and row, before wrapping */
    Wrapping wrapping;
    int band_length; /* in tiles */
    int band_step;   /* from one band to the next, with the blank between them */
    Size size;       /* in tiles, as drawn */
} GridShape;

/* `matrices` has, for each run, the matrix or NONE. The shape covers the tiles of those that the
 * picture shows, of which there must be some. */
GridShape grid_shape_of(const RenderContext *context, const uint32_t matrices[LIMIT_RUNS]);
void grid_shape_clear(GridShape *shape);

/* Whether it is so long and thin that wrapping may pay. */
gboolean grid_shape_is_thin(const GridShape *shape);

/* Cuts a thin shape into bands that together are about `aspect` times as wide as high. A band may
 * be as long as that side of `beside`, the largest grid that is drawn anyway. */
void grid_shape_wrap(GridShape *shape, double aspect, Size beside);

/* The tile's column and row, as `x` and `y`. */
Rect grid_shape_place(const GridShape *shape, const Tile *tile);
