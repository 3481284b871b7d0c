/* Which handles, on different ranks, are the same tile. */
#pragma once

#include "replay/model/trace.h"

/* `representative` starts with each handle's own index, or NONE if it is no tile, and `used` says
 * which handles a task uses. Each entry becomes the one handle that speaks for the tile, which gets
 * the others' size, tag and owner; or NONE, for a rank's idle note of a tile that it never holds.
 */
void cross_rank_match(Trace *trace, const uint8_t *used, uint32_t *representative);
