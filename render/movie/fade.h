/* A scene on its way to or from its background. */
#pragma once

#include "render/views/view.h"

/* Asks for some steps between the background and each colour that the palette has so far. */
void fade_request_blends(PaletteBuilder *palette, Ink background);

/* A copy of the scene with that opacity, from 0 to 1. It borrows the scene's fonts and palette.
 * `left_out`, if it is not NULL, is an array of the ShownGrids that the copy lacks. */
Scene *fade_scene_new(const Scene *scene, double opacity, const GArray *left_out);

/* The cell on its way from one style to another. `part` goes from 0 to 1. */
CellStyle fade_cell(const Palette *palette, CellStyle from, CellStyle to, double part);
