/* Whether a run's data fits in the memories that do the work, in the words that open its story. */
#pragma once

#include "replay/analyses/summary.h"

/* Both are interned, or NULL if the trace cannot tell. */
typedef struct {
    const char *headline; /* "The matrix does not fit on the GPUs" */
    const char *sizes;    /* "210 tiles, and each of 2 GPUs holds at most 53" */
} Fit;

Fit fit_of(const Summary *summary);
