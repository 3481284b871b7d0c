/* What the colours and marks mean. */
#pragma once

#include "render/parts/ramp.h"

typedef struct {
    CellStyle style; /* blank for a note */
    const char *text;
} LegendEntry;

typedef struct {
    const Ramp *ramp; /* or NULL */
    GArray *entries;  /* the most important first: the last are dropped if room is short */
    /* For beside the title: "Each square is a tile of A", and if there is room, what follows that.
     * Both are interned, or NULL. */
    const char *square, *meaning;
} Legend;

/* Adds a swatch of `style` and its meaning. With a `style` of zeros it is text alone. */
void legend_add(Legend *legend, CellStyle style, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Shows the ramp's bar, and says which run each end of a difference stands for; or else that a cell
 * with no value means `zero`. The legend borrows the ramp. */
void legend_set_ramp(Legend *legend, const Ramp *ramp, const RunSet *set);

int legend_line_height(const Theme *theme);
/* Returns its height. Only measures if `scene` is NULL. */
int legend_draw(Scene *scene, const Theme *theme, const Legend *legend, Rect box);

/* The same in one column, from that corner, with no ramp. Returns its size. */
Size legend_draw_column(Scene *scene, const Theme *theme, const Legend *legend, int x, int y);

/* In one column in the middle of `box`, under the ramp. Returns whether it fits there, and only
 * measures if `scene` is NULL. */
gboolean legend_draw_in(Scene *scene, const Theme *theme, const Legend *legend, Rect box);
