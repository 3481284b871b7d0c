/* What the web player knows besides the frames: their moments, where the grids lie, and the life of
 * each tile or link. The typedefs of player.js give the form. */
#pragma once

#include "render/outputs/film.h"

/* JSON with no `<` in it, so that it can stand in a <script>. */
GString *facts_of(const Film *film, unsigned whole_every);
