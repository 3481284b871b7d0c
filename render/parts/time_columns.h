/* Rows along an axis of time, in columns as thin as a line. Where a column covers several things,
 * each has its share of the column's height. The things are *bands*, numbered from the bottom. */
#pragma once

#include "render/draw/scene.h"

typedef struct TimeColumns TimeColumns;

TimeColumns *time_columns_new(unsigned n_rows, int n_columns, int n_bands);
void time_columns_free(TimeColumns *columns);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TimeColumns, time_columns_free)

/* From `start` to `end`, which go from 0 to 1 along the axis, the band gains `share` of the row's
 * height. */
void time_columns_add(TimeColumns *columns, unsigned row, int band, double start, double end,
                      double share);

/* `inks` has one for each band. Returns the bands that show, as bits. */
unsigned time_columns_draw(Scene *scene, const TimeColumns *columns, unsigned row, Rect box,
                           const Ink *inks);

/* For a high row, where shares of the height would look ragged. Each column has just one band, or
 * none, and they take turns so that each band has its share of the columns. */
void time_columns_draw_whole(Scene *scene, const TimeColumns *columns, unsigned row, Rect box,
                             const Ink *inks);

/* Likewise for one band: its share picks one of the `shades`, from the palest. */
void time_columns_draw_shaded(Scene *scene, const TimeColumns *columns, unsigned row, Rect box,
                              const Ink *shades, int n_shades);
