#include "render/draw/palette.h"

#include <limits.h>

/* A blend this near to a colour that is already there adds nothing. */
#define NEAR_ENOUGH 100

struct PaletteBuilder {
    Palette *palette;
    GArray *blends; /* Rgb */
};

Palette *palette_new(void)
{
    Palette *palette = g_new0(Palette, 1);
    palette->count = 1;
    palette->mixes = g_malloc0_n(PALETTE_SIZE, sizeof *palette->mixes);
    return palette;
}

void palette_free(Palette *palette)
{
    g_free(palette->mixes);
    g_free(palette);
}

static int distance(Rgb a, Rgb b)
{
    int red = RED(a) - RED(b), green = GREEN(a) - GREEN(b), blue = BLUE(a) - BLUE(b);
    return 3 * red * red + 4 * green * green + 2 * blue * blue;
}

Ink palette_nearest(const Palette *palette, Rgb rgb)
{
    Ink nearest = NO_INK;
    int least = INT_MAX;
    for (unsigned ink = 1; ink < palette->count && least > 0; ink++) {
        int apart = distance(rgb, palette->colors[ink]);
        if (apart < least) {
            least = apart;
            nearest = ink;
        }
    }
    return nearest;
}

static Ink add_unless_within(Palette *palette, Rgb rgb, int tolerance)
{
    Ink nearest = palette_nearest(palette, rgb);
    if (palette->count == PALETTE_SIZE ||
        (nearest != NO_INK && distance(rgb, palette->colors[nearest]) <= tolerance))
        return nearest;
    palette->colors[palette->count] = rgb;
    return palette->count++;
}

PaletteBuilder *palette_builder_new(Palette *palette)
{
    PaletteBuilder builder = {palette, g_array_new(FALSE, FALSE, sizeof(Rgb))};
    return g_memdup2(&builder, sizeof builder);
}

void palette_builder_finish(PaletteBuilder *builder)
{
    for (guint i = 0; i < builder->blends->len; i++)
        add_unless_within(builder->palette, g_array_index(builder->blends, Rgb, i), NEAR_ENOUGH);
    g_array_unref(builder->blends);
    g_free(builder);
}

const Palette *palette_of_builder(const PaletteBuilder *builder)
{
    return builder->palette;
}

Ink palette_add(PaletteBuilder *builder, Rgb rgb)
{
    return add_unless_within(builder->palette, rgb, 0);
}

Ink palette_add_blend(PaletteBuilder *builder, Ink under, Ink over, double opacity)
{
    const Rgb *colors = builder->palette->colors;
    return palette_add(builder, color_blend(colors[under], colors[over], opacity));
}

void palette_request_blends(PaletteBuilder *builder, Ink under, Ink over, unsigned steps)
{
    const Rgb *colors = builder->palette->colors;
    for (unsigned i = 1; i < steps; i++) {
        Rgb blend = color_blend(colors[under], colors[over], (double)i / steps);
        g_array_append_val(builder->blends, blend);
    }
}
