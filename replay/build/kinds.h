/* Sorts data that has no name and no coordinates into kinds, by what the trace does say of it. */
#pragma once

#include "replay/build/candidates.h"

/* Sets `kind` and `kind_name` of such candidates, unless they are all alike. `places` has each
 * operand's place among those of its task, and `candidate_of` each handle's candidate, or NONE. */
void kinds_find(const Run *run, const Trace *trace, const uint32_t *places, GArray *candidates,
                const uint32_t *candidate_of);
