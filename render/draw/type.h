/* Text, set by Pango. It is set in pieces that are kept, each digit being one, so figures that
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
    FACE_TITLE,
    N_FACES,
} Face;

typedef struct {
    PangoLayout *layout;
    int advance;
    Rect ink;              /* from the start of its baseline */
    cairo_surface_t *mask; /* covers `ink`; see piece_mask() */
} Piece;

typedef struct Type Type;

/* `em` is the size of FACE_SMALL. `contrast`, from 0 to 1, is how much larger the others are. */
Type *type_new(const char *families, int em, double contrast, GError **error);
void type_free(Type *type);

int type_size(const Type *type, Face face);

/* The height of a line. */
int type_line(const Type *type, Face face);

int type_width(Type *type, Face face, const char *text);

/* The text, shortened with an ellipsis if it is wider than `width`; empty if nothing is left. */
char *type_shorten(Type *type, Face face, const char *text, int width);

/* The text in lines no wider than `width`, broken at blanks. */
GStrv type_wrap(Type *type, Face face, const char *text, int width);

/* The piece that `*text` starts with, or NULL at its end. Moves `*text` past it. */
Piece *type_next(Type *type, Face face, const char **text);

void piece_paint(const Piece *piece, cairo_t *cr, int x, int baseline);
cairo_surface_t *piece_mask(Piece *piece);
