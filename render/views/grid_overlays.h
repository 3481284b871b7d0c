/* What is drawn over a panel's grids to point at tiles: the frame of --tile, the tiles of the
 * current step of --pace events, and an arrow from each evicted tile to the one that it made room
 * for. */
#pragma once

#include "render/views/matrix_grids.h"
#include "render/views/panels.h"

typedef struct GridOverlays GridOverlays;

/* NULL if no run has the tile of --tile. `matrices` must outlive the result. */
GridOverlays *grid_overlays_new(const MatrixGrids *matrices, GError **error);

/* Even if `arrows` asks for them, they are drawn only where evictions are slow enough to follow. */
void grid_overlays_prepare(GridOverlays *self, PaletteBuilder *palette, Scale scale,
                           gboolean arrows, Legend *legend);

void grid_overlays_draw(Scene *scene, const GridOverlays *self, const Layout *layout,
                        const FrameGroup *group, const Panel *panel, int index);
