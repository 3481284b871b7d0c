/* Which tiles belong together, and where each lies on its matrix's grid. */
#pragma once

#include "replay/build/build.h"

/* Makes the run's matrices and tiles, and fills `tile_of` with each handle's tile, or NONE. */
gboolean matrices_recover(Run *run, Trace *trace, const RunOptions *options, uint32_t *tile_of,
                          GError **error);
