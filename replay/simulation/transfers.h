/* The transfers of a simulated run: where a tile comes from, and by which way. They take no time,
 * and make no room: that is for the caller to do. */
#pragma once

#include "replay/simulation/memories.h"

/* Makes the tile resident on the node, if it is not. It comes over a link that the recording used,
 * from the node's store if that holds it. With no such link, it passes through RAM. */
void transfers_load(Memories *memories, uint32_t tile, uint32_t node);

/* The same for the parts of a whole, which are all absent, in one transfer. */
void transfers_load_whole(Memories *memories, const uint32_t *tiles, uint32_t count, uint32_t node);

/* Copies it to its node's store, if there is one. */
void transfers_write_back(Memories *memories, uint32_t copy);
