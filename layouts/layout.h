/* The body of a frame holds groups (a run at a moment), a group holds panels (a node), and a panel
 * holds slots (a slot is the room for one grid of tiles). This finds the arrangement in which they
 * are easiest to read. */
#pragma once

#include "layouts/geometry.h"

#define MOST_STYLES 8

/* One way to surround a panel's grids with text. */
typedef struct {
    int top, bottom, left;
    int label;    /* the room above each slot */
    Size least;   /* of the whole panel */
    int spacing;  /* between panels */
    double worth; /* up to 1: a style worth 0.5 wins only with tiles twice as large */
} PanelStyle;

typedef struct {
    int n_groups;
    int group_columns; /* 0: any */
    Size heading;      /* above each group; the width is the least that it needs */
    int n_panels;
    const Size *slots; /* in tiles */
    int n_slots;       /* 0 for a chart, which is one slot that takes all the room */
    int chart_height;  /* that a chart wants, where the canvas is as high as its content; or 0 */
    gboolean one_row;  /* the slots stay side by side */
    PanelStyle styles[MOST_STYLES];
    int n_styles;
    int marked_pitch; /* the least at which marks have a shape */
    int largest_pitch;
} LayoutContent;

typedef struct {
    int pitch; /* from one cell to the next */
    int gap;   /* the part of the pitch that is left blank */
    int merge; /* a cell stands for `merge` by `merge` tiles */
} Scale;

/* Equal boxes in rows. */
typedef struct {
    Size size, step;
    int count, columns;
} Lattice;

typedef struct {
    Scale scale;
    int style;
    int heading;
    Rect bounds;
    Lattice groups, panels;
    Rect *slots; /* within a panel */
} Layout;

/* NULL if nothing fits. The layout is at the origin; see layout_place(). */
Layout *layout_new(const LayoutContent *content, Size room);

/* For a canvas that is as high as its content: the lowest layout with tiles of a fair size. */
Layout *layout_new_for_width(const LayoutContent *content, int width, int highest);

void layout_free(Layout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layout, layout_free)

/* Spreads the layout over the width of `room`, and centres it there. */
void layout_place(Layout *layout, Rect room);

Rect layout_heading(const Layout *layout, int group);
Rect layout_panel(const Layout *layout, int group, int panel);
Rect layout_slot(const Layout *layout, int group, int panel, int slot);

/* How many cells show a grid of `tiles`. */
Size scale_cells(Scale scale, Size tiles);
