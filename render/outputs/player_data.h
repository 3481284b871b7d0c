/* What the web player knows besides the frames: their moments, where the grids lie, and the history
 * of each tile or link. The typedefs of player.js give the form. */
#pragma once

#include "render/outputs/frame_source.h"

/* JSON with no `<` in it, so that it can stand in a <script>. */
GString *player_data_json(const FrameSource *frames, unsigned whole_every);
