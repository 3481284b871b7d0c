/* A chart of horizontal bars, each made of the same parts, with a title and a key above them. */
#pragma once

#include "render/parts/legend.h"

#define MOST_BAR_PARTS 6

typedef struct {
    const char *name;
    const char *group;     /* if set, the name of its group, or a line of that name */
    gboolean starts_group; /* and so follows a gap */
    gboolean minor; /* it is a part of the bar above, or of a group, and is named less boldly */
    double parts[MOST_BAR_PARTS];      /* 0 for one that is absent */
    ShortText (*format)(double value); /* if set, in the place of the chart's */
    const char *missing;               /* if set, there is no bar, and this says why */
} StackedBar;

typedef struct {
    const char *title;
    const char *part_names[MOST_BAR_PARTS];
    Ink inks[MOST_BAR_PARTS];
    ShortText (*format)(double value);
    GArray *bars; /* StackedBar */
} BarChart;

/* How many rows it takes, with the gaps between its groups. */
double bar_chart_rows(const BarChart *chart);

/* The height that it needs at that width, if each bar has a row of `row_height`. */
int bar_chart_height(const BarChart *chart, const Theme *theme, int width, int row_height);

/* What the names of its bars and groups take of that width. */
int bar_chart_names_width(const BarChart *chart, const Theme *theme, int width, int row_height);

/* The title and the key go at the top of `box`, and the rows at its bottom. A chart that stands
 * beside another with the same rows need not be `named`. */
void bar_chart_draw(Scene *scene, const BarChart *chart, const Theme *theme, Rect box,
                    int row_height, gboolean named);
