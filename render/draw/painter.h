/* Paints with cairo: a whole scene for vector formats, and the pieces that raster.c keeps. */
#pragma once

#include "render/draw/scene.h"

void paint_scene(cairo_t *cr, const Scene *scene);

/* A cell's fill and marks. */
void paint_cell(cairo_t *cr, const Scene *scene, CellStyle style, int x, int y, int size);

/* A line or a polygon, in the current colour. */
void paint_path(cairo_t *cr, const Item *item, const Point *points);
