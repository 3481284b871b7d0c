/* An eviction policy is one function, and one row of the table in policy.c. */
#pragma once

#include "base/map.h"

/* What a policy may know of a resident copy. Moments are counts of uses, which start at 0 and stay
 * below NONE. */
typedef struct {
    uint32_t arrived, used;    /* when it became resident, and when it was last used */
    uint32_t next_use;         /* when it is next read, or NONE if it is dead */
    gboolean optimum_drops_it; /* before that; only for a policy that `follows_optimum` */
    gboolean is_only_copy;     /* so evicting it takes a write-back */
} CopyFacts;

typedef struct {
    const char *name; /* for --policy */
    /* Of the copies that the task does not need, the one with the lowest priority is evicted. */
    uint64_t (*priority)(const CopyFacts *copy);

    /* The rest may be 0. A *clean* copy is one that is not its tile's only copy. */
    gboolean follows_optimum;
    /* Once a victim is not clean, it evicts until this many times the newcomer's size is freed. */
    unsigned reclaim_factor;
    /* When under the first percentage of a node's copies are clean, those of lowest priority are
     * written back until the second are. */
    unsigned min_clean_share, target_clean_share;
} Policy;

/* The names of the policies, in the order of the table. The caller owns the array. */
GPtrArray *policy_names(void);
/* NULL if there is none. */
const Policy *policy_named(const char *name);
