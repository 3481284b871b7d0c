/* Text, set by Pango. It is set in pieces that are kept, each digit being one, so numbers that
 * change on every frame cost no new setting and never jitter. */
#pragma once

#include "layouts/geometry.h"

#include <pango/pangocairo.h>

/* A face is followed by its bold. */
typedef enum {
    FACE_SMALL,
    FACE_SMALL_BOLD,
    FACE_BODY,
    FACE_BODY_BOLD,
    FACE_LARGE,
    FACE_LARGE_BOLD,
    FACE_NUMBER, /* bold, for the few numbers that matter most */
    FACE_SCORE,  /* bold, for the one number that decides a race */
    FACE_TITLE,
    N_FACES,
} Face;

typedef struct {
    PangoLayout *layout;
    int advance;
    Rect ink;              /* from the start of its baseline */
    cairo_surface_t *mask; /* covers `ink`; see text_span_mask() */
} TextSpan;

typedef struct Fonts Fonts;

/* `em` is the size of FACE_SMALL. `roominess`, from 0 to 1, is how much larger the others are. */
Fonts *fonts_new(const char *families, int em, double roominess, GError **error);
void fonts_free(Fonts *fonts);

int fonts_size(const Fonts *fonts, Face face);

/* The height of a line. */
int fonts_line_height(const Fonts *fonts, Face face);

int fonts_width(Fonts *fonts, Face face, const char *text);

/* The text, shortened with an ellipsis if it is wider than `width`; empty if nothing is left. */
char *fonts_shorten(Fonts *fonts, Face face, const char *text, int width);

/* The text in lines no wider than `width`, broken at blanks. */
GStrv fonts_wrap(Fonts *fonts, Face face, const char *text, int width);

/* The piece that `*text` starts with, or NULL at its end. Moves `*text` past it. */
TextSpan *fonts_next(Fonts *fonts, Face face, const char **text);

void text_span_paint(const TextSpan *span, cairo_t *cr, int x, int baseline);
cairo_surface_t *text_span_mask(TextSpan *span);

/* How far down to move text in the `smaller` face, for it to stand on the baseline of text in the
 * `larger` one that is centred on the same line. */
static inline int fonts_baseline_shift(const Fonts *fonts, Face larger, Face smaller)
{
    return (fonts_size(fonts, larger) - fonts_size(fonts, smaller)) * 3 / 8;
}
