/* The runs that `compare` was given: their names, their fields, and the choice of --where. */
#pragma once

#include "cli/options/options.h"
#include "replay/campaign/campaign.h"

/* The fields that each run has: those of --key, and then some of its settings. */
typedef struct {
    const char *names[MOST_FIELDS]; /* interned */
    FieldKind kinds[MOST_FIELDS];
    unsigned count, n_of_key;
} OperandFields;

/* The strings are the options', or interned. */
typedef struct {
    const char *path;
    const char *name; /* what --label gave, or what tells it from the others; NULL for a lone one */
    const char *settings; /* NULL unless every operand has some */
    const char *fields[MOST_FIELDS];
} RunOperand;

#define RUN_OPERAND(operands, i) (&g_array_index(operands, RunOperand, i))

/* An array of at least one RunOperand, which the caller owns. It fills in `fields`. */
GArray *operands_choose(const Options *options, OperandFields *fields, GError **error);
