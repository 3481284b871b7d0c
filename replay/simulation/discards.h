/* Where the program discards a tile's content, as with starpu_data_invalidate(). A simulation does
 * so too, or it would write back data that nobody wants. */
#pragma once

#include "replay/model/run.h"

/* By event: whether it invalidates a tile's last copy, whose content nothing then reads or moves.
 * The caller frees the array. */
uint8_t *discards_find(const Run *run);
