/* Handles that were cut into smaller ones. Only StarPU's development branch records this; other
 * versions just register the parts, in order, some time after the whole. */
#pragma once

#include "replay/readers/trace.h"

/* Sets the `parent` of handles where the trace does not, and gives a part with no name or
 * coordinates its root's name and its place in the root, counted in elements. `used` says which
 * handles a task used. Returns each handle's root, which may be itself. */
uint32_t *partition_recover(Trace *trace, const uint8_t *used);
