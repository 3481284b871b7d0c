/* The scenes in which `why` tells of a run, or of the gap between two: what fits, the run or the
 * race, a close look at the largest cause, the result, and what would help. */
#pragma once

#include "render/context/options.h"
#include "render/context/run_set.h"

typedef struct {
    const char *name;
    unsigned runs;   /* a bit for each of the set's */
    GPtrArray *keys; /* pairs of a key and its value, both interned */
    unsigned hidden; /* the FrameParts that it hides, besides those that all scenes do */
    gboolean has_own_labels;
    double played, held; /* seconds */
} ToldScene;

/* An array of ToldScene. It is empty if the set, of one run or two, has no headline. */
GArray *told_scenes_of(const RunSet *set);
