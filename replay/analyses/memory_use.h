/* What each node's memory was used for. docs/why.md defines the five uses. */
#pragma once

#include "replay/analyses/scope.h"

typedef enum {
    MEMORY_WORKING, /* from a stay's first use to its last */
    MEMORY_EARLY,   /* before its first */
    MEMORY_UNUSED,  /* a stay with no use */
    MEMORY_SPENT,   /* after its last */
    MEMORY_EMPTY,
    N_MEMORY_USES,
} MemoryUse;

/* "working", "early", "unused", "spent" or "empty". */
const char *memory_use_name(MemoryUse use);

/* For people: "in use", "before the first use", and so on. */
const char *memory_use_meaning(MemoryUse use);

/* They add up to 1, or are all NAN where the trace cannot tell or the node held nothing. */
typedef struct {
    double of[N_MEMORY_USES];
} MemoryShares;

static inline gboolean memory_shares_are_known(MemoryShares shares)
{
    return !isnan(shares.of[MEMORY_EMPTY]);
}

typedef struct MemoryAccount MemoryAccount;

/* Of the run's window within the scope, cut into `n_slices` equal times. A node's room is its peak
 * over the whole run. */
MemoryAccount *memory_account_new(const Run *run, Scope scope, unsigned n_slices);
void memory_account_free(MemoryAccount *account);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MemoryAccount, memory_account_free)

/* With NONE for `node`, of the nodes that do the work together. With NONE for `slice`, of all. */
MemoryShares memory_account_shares(const MemoryAccount *account, uint32_t node, uint32_t slice);
