/* What the memory of the nodes that do the work is used for, along the axis of time. */
#pragma once

#include "render/context/context.h"
#include "replay/analyses/memory_use.h"

typedef struct {
    Ink of[N_MEMORY_USES];
} MemoryInks;

MemoryInks memory_inks_add(const Theme *theme, PaletteBuilder *palette);

/* The summary's window lies along the schedule's axis. `key` is a line above `plot`, or empty. It
 * also gets each use's share of that window. */
void memory_band_draw(Scene *scene, const RenderContext *context, const Summary *summary, Rect key,
                      Rect plot, const MemoryInks *inks);
