/* Messages between ranks, as arrows between the rows of their workers. */
#pragma once

#include "render/context/context.h"
#include "render/parts/worker_rows.h"

typedef struct {
    double start, end; /* from 0 to 1 along the axis; either may lie beyond it */
    uint32_t from_row, to_row;
} MessageArrow;

typedef struct {
    GArray *arrows;     /* MessageArrow */
    gboolean only_path; /* all of them would be too many, so these are the path's */
} MessageArrows;

/* Those that are in flight along the schedule's axis, if they are few enough to read at that width.
 * Failing that, or if `only_path` is set, those of the runs' paths; failing that too, none. The
 * caller frees the array. */
MessageArrows message_arrows_choose(const RenderContext *context, const WorkerRows *rows, int width,
                                    gboolean only_path);

/* `boxes` has each row's. */
void message_arrows_draw(Scene *scene, const GArray *arrows, const Rect *boxes, double pen,
                         Ink ink);
