/* The runs that `compare` was given: their names, the fields of --key, and the choice of --where.
 */
#pragma once

#include "cli/options/options.h"
#include "replay/campaign/key.h"

/* The strings are the options', or interned. */
typedef struct {
    const char *path;
    const char *name; /* what --label gave, or what differs in the paths; NULL for a lone one */
    const char *fields[LIMIT_FIELDS];
} RunOperand;

#define RUN_OPERAND(operands, i) (&g_array_index(operands, RunOperand, i))

/* An array of at least one RunOperand, which the caller owns. `key` may be NULL, and gets the kinds
 * of its fields. */
GArray *operands_choose(const Options *options, NameKey *key, GError **error);
