/* The body of a frame holds groups (a run at a moment), and a group holds panels (a node). This
 * finds the arrangement in which they are easiest to read. */
#pragma once

#include "layouts/panel_layout.h"

#define MOST_STYLES 12

typedef struct {
    int n_groups;
    int group_columns; /* 0: any */
    Size heading;      /* above each group; the width is the least that it needs */
    int banner;        /* the room above the first row of groups */
    int margin;        /* on the left of the room, into which row numbers may hang */
    int n_panels;
    const Slot *slots;
    int n_slots;      /* 0 for a chart, which is one slot that takes all the room */
    int chart_height; /* that a chart wants, where the canvas is as high as its content; or 0 */
    gboolean one_row; /* the slots stay side by side */
    PanelStyle styles[MOST_STYLES];
    int n_styles;
    /* The first panel matters less, and may stand beside the others at half their scale. Its style
     * is then the one of these that has the index of theirs. */
    gboolean has_minor;
    PanelStyle minor_styles[MOST_STYLES];
    int marked_pitch; /* the least at which marks have a shape */
    int largest_pitch;
} LayoutContent;

/* Equal boxes in rows. */
typedef struct {
    Size size, step;
    int count, columns;
} Lattice;

typedef struct {
    int style;
    int heading, banner;
    int gutter; /* on the left of `bounds`, for row numbers that the margin has no room for */
    Rect bounds;
    Lattice groups, panels; /* the panels, less a minor one */
    PanelLayout panel, minor;
    int minor_step; /* from the minor panel to the others; 0 if there is none */
} Layout;

/* NULL if nothing fits. The layout is at the origin; see layout_place(). */
Layout *layout_new(const LayoutContent *content, Size room);

/* For a canvas that is as high as its content: the lowest layout with tiles of a fair size. */
Layout *layout_new_for_width(const LayoutContent *content, int width, int highest);
void layout_free(Layout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layout, layout_free)

/* Spreads the layout over the width of `room`, and centres it there. */
void layout_place(Layout *layout, Rect room);

/* The side of a tile, which is less than a pixel where cells merge many. */
double layout_tile_size(const Layout *layout);

static inline gboolean layout_is_minor(const Layout *layout, int panel)
{
    return panel == 0 && layout->minor_step > 0;
}

static inline const PanelLayout *layout_of_panel(const Layout *layout, int panel)
{
    return layout_is_minor(layout, panel) ? &layout->minor : &layout->panel;
}

Rect layout_heading(const Layout *layout, int group);
Rect layout_panel(const Layout *layout, int group, int panel);
Rect layout_slot(const Layout *layout, int group, int panel, int slot);
Rect layout_inset(const Layout *layout, int group, int panel);

/* What a last row that is not full leaves free, as with five panels in two rows; or an empty Rect.
 */
Rect layout_hole(const Layout *layout);
