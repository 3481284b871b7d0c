/* A colour scale, and its bar. */
#pragma once

#include "render/context/context.h"

#define RAMP_LEVELS 32

typedef enum {
    RAMP_LINEAR,
    RAMP_WHOLE, /* of whole numbers */
    RAMP_LOGARITHMIC,
} RampKind;

typedef struct {
    RampKind kind;
    double least, most;
    const char *title; /* says the unit too */
    const char *none;  /* what a cell with no value means */

    /* Set by ramp_prepare(). */
    gboolean diverging;
    Ink inks[RAMP_LEVELS], zero;
} Ramp;

/* Gives the ramp its inks: the heat colours, or in a difference a scale from the first run's colour
 * at -`most` to the second's at `most`. */
void ramp_prepare(Ramp *ramp, const RenderContext *context, PaletteBuilder *palette);

/* Values past an end get its colour. */
Ink ramp_ink(const Ramp *ramp, double value);

Size ramp_bar_size(const Theme *theme, const Ramp *ramp, int width);
void ramp_draw_bar(Scene *scene, const Theme *theme, const Ramp *ramp, Rect box);
