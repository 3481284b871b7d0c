/* Colours, and scales that are even to the eye: they are interpolated in Oklab. */
#pragma once

#include <stdint.h>

typedef uint32_t Rgb; /* 0xRRGGBB */

#define RED(rgb) ((int)((rgb) >> 16 & 255))
#define GREEN(rgb) ((int)((rgb) >> 8 & 255))
#define BLUE(rgb) ((int)((rgb)&255))

/* `over` painted on `under` with that opacity, as cairo does it. */
Rgb color_blend(Rgb under, Rgb over, double opacity);

/* The colour at `place`, from 0 to 1, on the scale through `stops`. */
Rgb color_along(const Rgb *stops, unsigned count, double place);

/* From 0 to 1. */
double color_lightness(Rgb rgb);
