/* The numbers of a scaling chart: one variable against another, with a line for each group. */
#pragma once

#include "replay/campaign/groups.h"

/* Any but `x` and `y` may be NAN. */
typedef struct {
    double x;
    const char *x_text;
    double y, least, greatest; /* the median of its runs, and their range */
    double optimum;
    double working_set, memory, n_nodes; /* the memory is that of all working nodes */
} ScalingPoint;

typedef struct {
    const char *name; /* interned; empty for a lone line */
    GArray *points;   /* ScalingPoint, by rising x: at least one */
    /* Its value of the first of `by`, such as the scheduler, and the place of its values of the
     * others among all lines'. With no others, that is the line's own place. */
    const char *family;
    unsigned variant;
} ScalingLine;

/* Where the working set is as large as the memory of that many working nodes. */
typedef struct {
    double x;
    unsigned n_nodes;
    double bytes; /* of that memory; NAN if it changes along x */
} MemoryMark;

typedef struct {
    Variable x, y;
    GArray *lines; /* ScalingLine: at least one, and at most LIMIT_LINES */
    GArray *marks; /* MemoryMark, by rising x */
    gboolean on_gpus, has_optimum;
    unsigned fewest_runs, most_runs; /* of a point */
    const char *mixed;               /* a setting in which some point's runs differ, or NULL */
    gboolean mixes_memories;         /* some point's runs differ in the size of their memory */
    unsigned n_unknown;              /* runs that are left out, as their x or y is unknown */
    const char *first_unknown;       /* the label of one of them */
} Scaling;

#define SCALING_LINE(scaling, i) (&g_array_index((scaling)->lines, ScalingLine, i))
#define LINE_POINT(line, i) (&g_array_index((line)->points, ScalingPoint, i))

/* `node_memory` is the size of each working node, or 0 to go by the runs' peaks. */
Scaling *scaling_new(const Campaign *campaign, uint64_t node_memory, GError **error);
/* Leaves out the optima and the marks of memory. */
void scaling_drop_marks(Scaling *scaling);
void scaling_free(Scaling *scaling);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scaling, scaling_free)
