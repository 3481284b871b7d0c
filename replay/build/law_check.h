/* tilereel's check of itself, against the laws of replay/model/laws.h. */
#pragma once

#include "replay/model/run.h"

/* Fills in the run's violations, from its events and from those that the reader found, and warns
 * once of each law that fails. `tile_of` gives each handle's tile, or NONE. */
void laws_check(Run *run, Trace *trace, const uint32_t *tile_of);
