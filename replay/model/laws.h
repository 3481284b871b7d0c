/* What holds in every right replay, and what is in doubt if it does not. docs/laws.md explains the
 * laws. */
#pragma once

#include "replay/model/run.h"

/* As a sentence with no full stop: "a tile leaves only a node that holds it". */
const char *law_text(Law law);

/* Over all nodes: the count, which is 0 if the law holds, and the first place. */
Violation law_violations(const Run *run, Law law);
/* A warning of that: the place, the numbers in doubt and the likely cause. The caller frees it. */
char *violation_describe(const Run *run, Violation first);

/* The numbers of a node that can be trusted. */
typedef enum {
    TRUST_LOADS = 1 << 0,     /* loads and bytes moved */
    TRUST_RESIDENCY = 1 << 1, /* evictions, invalidations, reloads and wasted prefetches */
    TRUST_PEAKS = 1 << 2,
    TRUST_OPTIMUM = 1 << 3, /* optimal and compulsory loads, and all that is worked out from them */
} Trust;

/* Those that rest on no law that fails there; with NONE for `node`, on any node. */
unsigned laws_trust(const Run *run, uint32_t node);
