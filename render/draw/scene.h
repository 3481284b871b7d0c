/* A frame as a list of things to paint, back to front. Pixels and vectors are both made from it,
 * and comparing two lists tells what must be painted again. */
#pragma once

#include "layouts/layout.h"
#include "render/draw/fonts.h"
#include "render/draw/palette.h"

typedef enum {
    SHAPE_THICK = 1 << 0, /* of the ring */
    SHAPE_BROKEN = 1 << 1,
    SHAPE_DOT = 1 << 2,
    SHAPE_SQUARE = 1 << 3,
    SHAPE_HATCHED = 1 << 4,
    SHAPE_ARROW = 1 << 5, /* for a legend */
} Shape;

#define SHRINK_STEPS 16

/* One cell of a grid. With no fill it is blank. */
typedef struct {
    Ink fill, ring, cross;
    uint8_t shapes;
    Ink corner;     /* if set, the fill of its lower right half */
    uint8_t shrink; /* its side is smaller by this many of SHRINK_STEPS */
} CellStyle;

static inline gboolean cell_style_is_plain(CellStyle style)
{
    return !style.ring && !style.cross && !style.shapes && !style.corner && !style.shrink;
}

typedef struct {
    double x, y;
} Point;

typedef enum {
    ITEM_BOX,
    ITEM_TEXT,    /* holds a string */
    ITEM_GRID,    /* holds CellStyles, row by row */
    ITEM_LINE,    /* holds Points */
    ITEM_POLYGON, /* holds Points */
} ItemKind;

/* Has no padding, so that equal items are equal bytes. */
typedef struct {
    int kind, ink;
    Rect bounds;
    int x, baseline, face;   /* of text */
    int columns, pitch, gap; /* of a grid */
    int pen, dashes;         /* of a line: its width in tenths, and 0 or one of its patterns */
    unsigned size;           /* of what it holds, in bytes */
} Item;

typedef struct {
    Size size;
    const Palette *palette;
    Fonts *fonts;
    Ink paper, outline; /* of the dots and squares in cells */
    GArray *items;
    GArray *offsets; /* of what each item holds, in `data` */
    GByteArray *data;
    unsigned n_static; /* the items that are the same on every frame, which come first */
} Scene;

typedef enum {
    TO_LEFT,
    TO_CENTRE,
    TO_RIGHT,
} Side;

Scene *scene_new(Size size, const Palette *palette, Fonts *fonts, Ink paper, Ink outline);
void scene_free(Scene *scene);

/* What the scene has so far is static: scene_rewind() goes back to it. */
void scene_keep(Scene *scene);
void scene_rewind(Scene *scene);

/* Makes `copy` hold the items of `scene`. The two must have the same static ones, if any. */
void scene_copy(Scene *copy, const Scene *scene);

static inline const Item *scene_item(const Scene *scene, unsigned index)
{
    return &g_array_index(scene->items, Item, index);
}

static inline const void *scene_data(const Scene *scene, unsigned index)
{
    return scene->data->data + g_array_index(scene->offsets, unsigned, index);
}

/* `data` is what the item holds, which is copied. */
void scene_add(Scene *scene, Item item, const void *data);
void scene_box(Scene *scene, Rect box, Ink ink);

/* A frame of that thickness, just outside `box`. */
void scene_outline(Scene *scene, Rect box, int thickness, Ink ink);

/* One line, centred on the height of `box`, and shortened to its width. Returns its own width. */
int scene_text(Scene *scene, Rect box, Side side, Face face, Ink ink, const char *text);

void scene_grid(Scene *scene, int x, int y, Size cells, Scale scale, const CellStyle *styles);

/* Where the grid that scene_grid() would put at (x, y) lies, and where it has one cell. */
Rect scene_grid_box(int x, int y, Size cells, Scale scale);
Rect scene_cell(int x, int y, Scale scale, int column, int row);

/* Two values of `dashes`. 0 is a solid line, and each other number has a pattern too. */
#define DASHED 1
#define DOTTED 2

void scene_line(Scene *scene, const Point *points, unsigned count, double width, unsigned dashes,
                Ink ink);
void scene_polygon(Scene *scene, const Point *points, unsigned count, Ink ink);
void scene_disc(Scene *scene, Point centre, double radius, Ink ink);

/* A straight line with a head at `to`. It is two items. */
void scene_arrow(Scene *scene, Point from, Point to, double width, Ink ink);
