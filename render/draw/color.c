#include "render/draw/color.h"

#include <glib.h>
#include <math.h>

typedef struct {
    double v[3];
} Triple;

/* Björn Ottosson's matrices for Oklab. */
static const double rgb_to_cones[3][3] = {{0.4122214708, 0.5363325363, 0.0514459929},
                                          {0.2119034982, 0.6806995451, 0.1073969566},
                                          {0.0883024619, 0.2817188376, 0.6299787005}};
static const double cones_to_rgb[3][3] = {{4.0767416621, -3.3077115913, 0.2309699292},
                                          {-1.2684380046, 2.6097574011, -0.3413193965},
                                          {-0.0041960863, -0.7034186147, 1.7076147010}};
static const double lightness_of_cones[3] = {0.2104542553, 0.7936177850, -0.0040720468};

static double dot(const double row[3], Triple in)
{
    return row[0] * in.v[0] + row[1] * in.v[1] + row[2] * in.v[2];
}

static double linear(int channel)
{
    double value = channel / 255.0;
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static Rgb encoded(double value)
{
    value = CLAMP(value, 0, 1);
    return lround(255 * (value <= 0.0031308 ? 12.92 * value : 1.055 * pow(value, 1 / 2.4) - 0.055));
}

/* Oklab is a linear map of these, so a straight line here is one there. */
static Triple responses(Rgb rgb)
{
    Triple light = {{linear(RED(rgb)), linear(GREEN(rgb)), linear(BLUE(rgb))}}, cones;
    for (int i = 0; i < 3; i++)
        cones.v[i] = cbrt(dot(rgb_to_cones[i], light));
    return cones;
}

Rgb color_blend(Rgb under, Rgb over, double opacity)
{
    Rgb result = 0;
    for (int shift = 0; shift < 24; shift += 8)
        result |=
            (Rgb)lround((under >> shift & 255) * (1 - opacity) + (over >> shift & 255) * opacity)
            << shift;
    return result;
}

Rgb color_along(const Rgb *stops, unsigned count, double place)
{
    place *= count - 1;
    unsigned stop = MIN((unsigned)place, count - 2);
    Triple from = responses(stops[stop]), to = responses(stops[stop + 1]), cones;
    for (int i = 0; i < 3; i++)
        cones.v[i] = pow(from.v[i] + (to.v[i] - from.v[i]) * (place - stop), 3);
    return encoded(dot(cones_to_rgb[0], cones)) << 16 | encoded(dot(cones_to_rgb[1], cones)) << 8 |
           encoded(dot(cones_to_rgb[2], cones));
}

double color_lightness(Rgb rgb)
{
    return dot(lightness_of_cones, responses(rgb));
}
