/* The runs that a command works on: read from the operands, and simulated if --policy says so. */
#pragma once

#include "cli/options.h"
#include "render/context/run_set.h"

/* Checks --policy against --room, and leaves at least one entry in `policies`. Only a command that
 * `compares` takes more. */
gboolean runs_settle_policies(Options *options, gboolean compares, GError **error);

/* The one run that all operands make up. Prints its warnings. */
Run *runs_read_one(const Options *options, GError **error);

/* How many runs `compare` has: one for each operand under each policy. */
unsigned runs_count(const Options *options);

/* Adds those, which must be at most LIMIT_RUNS, to an empty set, and labels them. The caller frees
 * the runs in the set, even after an error. */
gboolean runs_read_all(const Options *options, RunSet *set, GError **error);
