/* A run as it could have been: the same tasks on the same workers, with something changed.
 * docs/what-if.md has the rules. */
#pragma once

#include "replay/simulation/rooms.h"

/* Where the recording allows a forecast, the result has times of its own. Otherwise its tasks keep
 * their recorded times, and it is an error if `what_if` changes any speed.
 *
 * The result shares nothing with `recording`, and the caller owns it. An error says what the run
 * lacks, but does not name it. */
Run *simulate(const Run *recording, const WhatIf *what_if, GError **error);
