/* How a picture looks: its measures, fonts and colours. It knows nothing of the runs. */
#pragma once

#include "render/context/options.h"
#include "render/draw/scene.h"
#include "replay/explanation/time_parts.h"

/* Measures are in units of the canvas: pixels, or dots of a figure with a physical size. */
typedef struct {
    Size size;        /* that was asked for; a height of 0 is for the content to decide */
    double per_point; /* units in a PDF point; 0 if the size is in pixels */
    int em;           /* the size of the smallest text */
    int hairline;     /* the width of the thinnest line */
    double roominess; /* from 0 on a cramped canvas to 1 on a roomy one */
    Fonts *fonts;     /* owned */

    const Color *colors; /* by ColorRole; the options' */
    const Palette *palette;
    Ink inks[N_COLORS]; /* by ColorRole; of a role with several colours, the first */
} Theme;

/* Adds the roles' colours to `palette`. It and `options` must outlive the theme. `text_scale`
 * takes the place of the options' own, if it is greater. */
Theme *theme_new(const PictureOptions *options, double text_scale, PaletteBuilder *palette,
                 GError **error);
void theme_free(Theme *theme);

/* Gives it other colours, one for each ColorRole, under the same terms. */
void theme_set_colors(Theme *theme, const Color *colors, PaletteBuilder *palette);

static inline int theme_ems(const Theme *theme, double count)
{
    return (int)lround(theme->em * count);
}

/* The smallest distance between cells at which a mark on one can have a shape. */
static inline int theme_marked_pitch(const Theme *theme)
{
    return MAX(6, theme_ems(theme, 0.34));
}

/* The side of the smallest tile that a viewer can pick out. Print is read more closely. */
static inline double theme_readable_tile(const Theme *theme)
{
    return theme->em * (theme->per_point ? 0.5 : 0.83);
}

/* The ink of text or of the background, whichever reads better on `fill`. */
Ink theme_ink_on(const Theme *theme, Ink fill);

/* These give a colour that is not yet an ink: palette_add() makes it one. */

/* The colour of the nth node or rank. There is one for any `index`. */
Rgb theme_series(const Theme *theme, unsigned index);
/* Three steps of the heat scale, from the strongest at 0 to the weakest at 2. */
Rgb theme_shade(const Theme *theme, unsigned step);
/* The colour of what a worker does. */
Rgb theme_activity(const Theme *theme, Activity activity);
Rgb theme_time_part(const Theme *theme, TimePart part);
/* `ink`, paled towards the background. */
Rgb theme_pale(const Theme *theme, Ink ink);
