/* A run as it could have been: the same tasks on the same nodes at the same times, with other
 * evictions. docs/what-if.md has the rules. */
#pragma once

#include "replay/simulation/policy.h"
#include "replay/simulation/rooms.h"

/* The result shares nothing with `recording`, and the caller owns it. `rooms` is an array of
 * NodeSize, or NULL. An error says what the run lacks, but does not name it. */
Run *simulate(const Run *recording, const Policy *policy, const GArray *rooms, GError **error);
