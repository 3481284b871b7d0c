/* An eviction policy is one function, and one row of the table in policy.c. */
#pragma once

#include "base/map.h"

/* What a policy may know of a resident copy. Moments are counts of uses, which start at 0 and stay
 * below NONE. */
typedef struct {
    uint32_t arrived, used;    /* when it became resident, and when it was last used */
    uint32_t next_use;         /* when it is next read, or NONE if it is dead */
    gboolean optimum_drops_it; /* before that; only for a policy that `follows_optimum` */
} CopyFacts;

typedef struct {
    const char *name; /* for --policy */
    /* Of the copies that the task does not need, the one with the lowest priority is evicted: see
     * eviction_plan.h. It is NULL for StarPU's own policy, whose victims depend on what is being
     * fetched and written back at that moment: see victims.c. */
    uint64_t (*priority)(const CopyFacts *copy);
    gboolean follows_optimum;
} Policy;

/* The names of the policies, in the order of the table. The caller owns the array. */
GPtrArray *policy_names(void);
/* NULL if there is none. */
const Policy *policy_named(const char *name);
