/* Mends what programs say of a handle's place in its matrix. */
#pragma once

#include "replay/model/trace.h"

/* Reads the coordinates that are part of a handle's name. Then takes away, with a note, those that
 * make no sense; the `origin` of such a handle becomes GRID_ORDER. */
void coordinates_mend(Trace *trace);
