/* The colours of a picture: few enough for a GIF to hold them exactly. The palette is settled
 * before the first frame, so that no frame depends on those before it. */
#pragma once

#include "render/draw/color.h"

#include <glib.h>

/* An index into the palette. */
typedef uint8_t Ink;

/* Paints nothing. In a GIF or a difference of frames, it stands for an unchanged pixel. */
#define NO_INK 0

#define PALETTE_SIZE 256
#define OPAQUE 16 /* the steps of palette_mix() */

/* Once its builder is finished, any thread may read `colors` and `count`. */
typedef struct {
    Rgb colors[PALETTE_SIZE];
    unsigned count;
    /* palette_mix()'s cache, by ink over, opacity and ink under. For the drawing thread alone. */
    Ink (*mixes)[OPAQUE][PALETTE_SIZE];
} Palette;

Palette *palette_new(void);
void palette_free(Palette *palette);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Palette, palette_free)

/* The only way to add to a palette. */
typedef struct PaletteBuilder PaletteBuilder;

/* `palette` must be new, and outlive the builder. */
PaletteBuilder *palette_builder_new(Palette *palette);
/* Adds the blends that were requested, and frees the builder. */
void palette_builder_finish(PaletteBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PaletteBuilder, palette_builder_finish)
const Palette *palette_of_builder(const PaletteBuilder *builder);

/* The ink of that colour; in a full palette, of the nearest. Keep it, to draw with later. */
Ink palette_add(PaletteBuilder *builder, Rgb rgb) G_GNUC_WARN_UNUSED_RESULT;
/* The same for `over` painted on `under` with that opacity, from 0 to 1. */
Ink palette_add_blend(PaletteBuilder *builder, Ink under, Ink over,
                      double opacity) G_GNUC_WARN_UNUSED_RESULT;
/* Asks for `steps` - 1 blends of the two, for soft edges and fading. Requests are granted in order,
 * with the room that the exact colours have left. */
void palette_request_blends(PaletteBuilder *builder, Ink under, Ink over, unsigned steps);

Ink palette_nearest(const Palette *palette, Rgb rgb);

/* The ink nearest to `over` on `under`, at an opacity from 0 to OPAQUE. For a finished palette. */
static inline Ink palette_mix(const Palette *palette, Ink under, Ink over, unsigned opacity)
{
    if (opacity == 0 || opacity >= OPAQUE)
        return opacity ? over : under;
    Ink *mix = &palette->mixes[over][opacity][under];
    if (*mix == NO_INK)
        *mix = palette_nearest(palette, color_blend(palette->colors[under], palette->colors[over],
                                                    (double)opacity / OPAQUE));
    return *mix;
}
