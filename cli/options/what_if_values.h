/* The parsers, as in values.h, of sizes of memory and of what a simulation changes. */
#pragma once

#include "cli/options/values.h"

ValueParser add_limits, add_rooms, add_policy, add_what_if, set_factor;
ValueParser set_lookahead; /* its field is a whole WhatIf */

/* What --policy takes. The caller owns the array. */
GPtrArray *policy_choices(void);
