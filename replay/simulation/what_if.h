/* What a simulation changes. Whatever it does not name stays as it was recorded. */
#pragma once

#include "replay/model/node_size.h"
#include "replay/simulation/policy.h"

/* The bounds of a factor such as 2x, and the largest --lookahead. */
#define MOST_FACTOR 1000.0
#define LEAST_FACTOR (1 / MOST_FACTOR)
#define MOST_LOOKAHEAD 1000000

/* All zero changes nothing. */
typedef struct {
    const Policy *policy; /* NULL: StarPU's own, if anything else is changed */
    GArray *rooms;        /* NodeSize; or NULL */
    double bandwidth;     /* a factor on the rate of every link, or 0 */
    double gpu_speed;     /* a factor on the speed of the GPUs' kernels, or 0 */
    gboolean sets_lookahead;
    unsigned lookahead;
} WhatIf;

static inline gboolean what_if_sets_rooms(const WhatIf *what_if)
{
    return what_if->rooms && what_if->rooms->len > 0;
}

static inline gboolean what_if_changes_memory(const WhatIf *what_if)
{
    return what_if->policy || what_if_sets_rooms(what_if);
}

/* Whether it changes something that shows only in the times, and so needs a forecast. */
static inline gboolean what_if_changes_speeds(const WhatIf *what_if)
{
    return what_if->bandwidth > 0 || what_if->gpu_speed > 0 || what_if->sets_lookahead;
}

/* Whether its policy's evictions are planned ahead: see eviction_plan.h. */
static inline gboolean what_if_has_plan(const WhatIf *what_if)
{
    return what_if->policy && what_if->policy->priority;
}

gboolean what_if_changes_anything(const WhatIf *what_if);

/* The changes as "room=2x", "policy=optimal" and so on. The caller owns the array. */
GPtrArray *what_if_settings(const WhatIf *what_if);

/* The same as words for a shell: "--room 2x --policy optimal". It is interned. */
const char *what_if_flags(const WhatIf *what_if);

/* For a label: "optimal, 2× the room"; or "recorded". It is interned. */
const char *what_if_name(const WhatIf *what_if);
/* The same, to follow "with": "optimal evictions, 2× the room". */
const char *what_if_phrase(const WhatIf *what_if);

/* Appends the changes of links, GPUs and lookahead, each after a comma if `text` is not empty. */
void what_if_append_speeds(const WhatIf *what_if, GString *text);
