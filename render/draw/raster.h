/* A scene as pixels, each an ink of the palette. Only what differs from the last scene is painted
 * again, and the result equals a fresh painting. */
#pragma once

#include "render/draw/scene.h"

/* Changes are tracked in squares of this many pixels. */
#define BLOCK 16

typedef struct {
    Size size;
    Ink *pixels; /* rows of `size.width` */

    Size blocks;
    uint8_t *changed; /* the blocks that the last raster_paint() touched, row by row */
    Scene *painted;
    GHashTable *sprites, *masks;
    size_t mask_bytes;
} Raster;

/* A raster serves one scene, through all its frames. */
Raster *raster_new(const Scene *scene);
void raster_free(Raster *raster);

void raster_paint(Raster *raster, const Scene *scene);

/* Calls `visit` with the parts of `area` that the last painting touched. */
void raster_visit_changes(const Raster *raster, Rect area, void (*visit)(Rect part, void *data),
                          void *data);
