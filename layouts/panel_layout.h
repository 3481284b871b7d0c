/* One panel: its slots, each the room for a grid of tiles, and the text around and among them. */
#pragma once

#include "layouts/geometry.h"

typedef struct {
    int pitch; /* from one cell to the next */
    int gap;   /* the part of the pitch that is left blank */
    int merge; /* a cell stands for `merge` by `merge` tiles */
} Scale;

/* The columns of a row that have tiles: from `first` up to `end`. It is empty if `end` is 0. */
typedef struct {
    int first, end;
} ColumnSpan;

#define MOST_TABLE_ROWS 64

/* The room for a grid. Slots may form a table, in which they come column by column with none left
 * out. Only its first row has names above it, and each row has a name on the left. */
typedef struct {
    Size tiles;
    const ColumnSpan *rows; /* one for each; NULL if the grid is full */
    Size numbers;           /* the room for numbers: of rows on its left, and of columns below it */
    double shrink;  /* its cells are smaller than the panel's, by this share of their side */
    int name_width; /* of the name above it */
    int side_width; /* of the names of its table's rows; 0 if it is in no table */
    int table_row, table_column;
} Slot;

/* One way to set a panel's text. */
typedef struct {
    int top, bottom, left;
    int label;         /* the room above each slot */
    gboolean numbered; /* the slots get their numbers, unless that costs too much */
    /* A block of text. It goes where the grids have no tiles, as in the empty half of a triangle,
     * or failing that beside them. */
    Size inset;
    Size least;   /* of the whole panel */
    int spacing;  /* between panels */
    double worth; /* up to 1: a style worth 0.5 wins only with tiles twice as large */
} PanelStyle;

/* Places are from the panel's corner. Row numbers may hang out on its left. */
typedef struct {
    Scale scale;
    Size size;
    Rect *slots;
    Rect inset;
    gboolean inset_in_corner; /* above the tiles on its left, so that its text keeps to the right */
    int label;
    gboolean numbered;
} PanelLayout;

/* Scales form a ladder: step p is a pitch of p pixels, and steps from 0 down merge ever more tiles
 * into cells of two pixels, the smallest that survive video. */
Scale scale_at(int step);

/* The scale of a slot, in a panel of that scale. */
Scale slot_scale(const Slot *slot, Scale scale);

/* How many cells show a grid of `tiles`. */
Size scale_cells(Scale scale, Size tiles);

/* Fills in `panel`, whose `scale` and `numbered` are set and whose `slots` has room for them all.
 * The slots go in rows that keep the panel within `width`, if they can. */
void panel_layout_arrange(PanelLayout *panel, const Slot *slots, int n_slots,
                          const PanelStyle *style, int width);

/* How far the row numbers hang out. */
int panel_layout_overhang(const Slot *slots, int n_slots);
