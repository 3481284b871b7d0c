/* The workers' lanes of --view path, with the path drawn through them. */
#pragma once

#include "render/context/context.h"
#include "render/parts/worker_rows.h"
#include "replay/path/path.h"

#define TASK_SHADES 4

typedef struct {
    Ink kinds[N_PATH_KINDS];
    Ink lane;
    Ink tasks[TASK_SHADES]; /* by how much of a column they fill */
} PathInks;

PathInks path_inks_add(const Theme *theme, PaletteBuilder *palette);

/* `boxes` has the place of each of the rows. */
void path_lanes_draw(Scene *scene, const RenderContext *context, const WorkerRows *rows,
                     const Rect *boxes, const PathInks *inks);

/* The whole of a run's path in one row, with the steps that are on no worker too. */
void path_ribbon_draw(Scene *scene, const RenderContext *context, unsigned run, Rect box,
                      const PathInks *inks);
