#include "replay/simulation/policy.h"

/* Added to a priority, it puts that after all that are one moment alone. */
#define LATER (UINT64_C(1) << 32)

/* Belady's rule. Of the dead copies, those that a task may still be using go last. With mixed sizes
 * the best victim need not be the one that is needed last, so those that the optimum keeps are
 * spared. */
static uint64_t needed_last(const CopyFacts *copy)
{
    if (copy->next_use == NONE)
        return copy->used;
    return (copy->optimum_drops_it ? LATER : 2 * LATER) + (NONE - copy->next_use);
}

static uint64_t least_recently_used(const CopyFacts *copy)
{
    return copy->used;
}

static uint64_t first_to_arrive(const CopyFacts *copy)
{
    return copy->arrived;
}

static const Policy policies[] = {
    {"optimal", .priority = needed_last, .follows_optimum = TRUE},
    {"lru", .priority = least_recently_used},
    {"fifo", .priority = first_to_arrive},
    {"starpu", .priority = NULL},
};

GPtrArray *policy_names(void)
{
    GPtrArray *names = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(policies); i++)
        g_ptr_array_add(names, (gpointer)policies[i].name);
    return names;
}

const Policy *policy_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(policies); i++)
        if (g_str_equal(name, policies[i].name))
            return &policies[i];
    return NULL;
}
