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
} Legend;

void legend_add(Legend *legend, CellStyle style, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* For a difference: which run each end of the legend's ramp stands for. */
void legend_add_sides(Legend *legend, const Stage *stage);

/* Returns its height. Only measures if `scene` is NULL. */
int legend_draw(Scene *scene, const Stage *stage, const Legend *legend, Rect box);
