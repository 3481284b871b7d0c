#include "render/context/theme.h"

#define DOTS_PER_INCH 300 /* what publishers ask of pixels */
#define SMALLEST_PIXELS 10
#define SMALLEST_POINTS 7
#define LARGE_TEXT_CONTRAST 0.5
/* A roomy canvas measures this many times its smallest text. */
#define ROOMY_WIDTH (1280 / 12.0)
#define ROOMY_HEIGHT (720 / 12.0)

static Theme measure(const PictureOptions *options, double text_scale)
{
    Theme theme = {.per_point = options->size.physical ? DOTS_PER_INCH / 72.0 : 0};
    double unit = MAX(theme.per_point, 1);
    theme.size = (Size){lround(options->size.width * unit), lround(options->size.height * unit)};
    double roomy = theme.size.width / ROOMY_WIDTH;
    if (theme.size.height)
        roomy = MIN(roomy, theme.size.height / ROOMY_HEIGHT);
    double least = options->size.physical ? SMALLEST_POINTS * unit : SMALLEST_PIXELS;
    theme.em = ceil(options->font_size ? options->font_size * unit
                                       : MAX(least, round(roomy * text_scale)));
    theme.hairline = MAX(1, theme.em / 12);
    theme.roominess = CLAMP((roomy / theme.em - 0.3) / 0.7, 0.2, 1) / (theme.per_point ? 1.5 : 1);
    return theme;
}

void theme_set_colors(Theme *theme, const Color *colors, PaletteBuilder *palette)
{
    theme->colors = colors;
    theme->palette = palette_of_builder(palette);
    for (ColorRole role = 0; role < N_COLORS; role++)
        theme->inks[role] = palette_add(palette, colors[role].stops[0]);
}

Theme *theme_new(const PictureOptions *options, double text_scale, PaletteBuilder *palette,
                 GError **error)
{
    text_scale = MAX(MAX(text_scale, options->text_scale), 1);
    Theme theme = measure(options, text_scale);
    /* Text that was made large on purpose still needs headings that stand out. */
    double contrast =
        MAX(theme.roominess, text_scale > 1 && !options->font_size ? LARGE_TEXT_CONTRAST : 0);
    theme.fonts = fonts_new(options->font, theme.em, contrast, error);
    if (!theme.fonts)
        return NULL;

    theme_set_colors(&theme, options->colors, palette);
    palette_request_blends(palette, theme.inks[COLOR_BACKGROUND], theme.inks[COLOR_TEXT], OPAQUE);
    palette_request_blends(palette, theme.inks[COLOR_BACKGROUND], theme.inks[COLOR_MUTED], 8);
    return g_memdup2(&theme, sizeof theme);
}

void theme_free(Theme *theme)
{
    fonts_free(theme->fonts);
    g_free(theme);
}

Ink theme_ink_on(const Theme *theme, Ink fill)
{
    const Rgb *colors = theme->palette->colors;
    Ink text = theme->inks[COLOR_TEXT], paper = theme->inks[COLOR_BACKGROUND];
    double lightness = color_lightness(colors[fill]);
    return fabs(color_lightness(colors[text]) - lightness) >
                   fabs(color_lightness(colors[paper]) - lightness)
               ? text
               : paper;
}

Rgb theme_series(const Theme *theme, unsigned index)
{
    /* Each time round, the colours come back lighter or darker. */
    static const double shades[] = {0, 0.5, -0.4, 0.25, -0.2, 0.7, -0.6};
    const Color *series = &theme->colors[COLOR_SERIES];
    double shade = shades[index / series->count % G_N_ELEMENTS(shades)];
    Rgb towards = theme->colors[shade > 0 ? COLOR_BACKGROUND : COLOR_TEXT].stops[0];
    return color_blend(series->stops[index % series->count], towards, fabs(shade));
}

Rgb theme_shade(const Theme *theme, unsigned step)
{
    const Color *heat = &theme->colors[COLOR_HEAT];
    return color_along(heat->stops, heat->count, (const double[]){1, 0.5, 0.2}[step]);
}

Rgb theme_time_part(const Theme *theme, TimePart part)
{
    static const ColorRole roles[N_TIME_PARTS] = {COLOR_MUTED,   COLOR_WAIT,       COLOR_ROOM,
                                                  COLOR_MESSAGE, COLOR_DEPENDENCY, COLOR_SUBMISSION,
                                                  COLOR_ABSENT};
    Rgb color = theme->colors[roles[part]].stops[0];
    return part == TIME_COMPUTING
               ? color_blend(theme->colors[COLOR_BACKGROUND].stops[0], color, 0.55)
               : color;
}

Rgb theme_activity(const Theme *theme, Activity activity)
{
    return theme_time_part(theme, time_part_of_activity(activity));
}

Rgb theme_pale(const Theme *theme, Ink ink)
{
    const Rgb *colors = theme->palette->colors;
    return color_blend(colors[theme->inks[COLOR_BACKGROUND]], colors[ink], 0.3);
}
