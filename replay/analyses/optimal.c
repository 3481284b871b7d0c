#include "replay/analyses/optimal.h"

/* The tiles in memory, as the set of the uses that next need them: a tree of 64-bit words, in
 * which the one needed last is found in a few steps. */
#define LEVELS 5

typedef struct {
    uint64_t *levels[LEVELS];
    uint64_t count;
} Kept;

static void keep(Kept *kept, uint32_t use)
{
    kept->count++;
    for (int level = 0; level < LEVELS; level++, use /= 64)
        kept->levels[level][use / 64] |= UINT64_C(1) << (use % 64);
}

static gboolean release(Kept *kept, uint32_t use)
{
    if (!(kept->levels[0][use / 64] >> (use % 64) & 1))
        return FALSE;
    kept->count--;
    for (int level = 0; level < LEVELS; level++, use /= 64)
        if ((kept->levels[level][use / 64] &= ~(UINT64_C(1) << (use % 64))) != 0)
            break;
    return TRUE;
}

static uint32_t needed_last(const Kept *kept)
{
    uint32_t use = 0;
    for (int level = LEVELS - 1; level >= 0; level--)
        use = use * 64 + 63 - __builtin_clzll(kept->levels[level][use]);
    return use;
}

Optimum optimum_of(const Demand *demand, uint32_t node, uint64_t room)
{
    uint32_t count = 0;
    const Use *uses = demand_uses(demand, node, &count);
    Kept kept = {0};
    for (int level = 0; level < LEVELS; level++)
        kept.levels[level] = g_new0(uint64_t, ((uint64_t)count >> (6 * (level + 1))) + 1);
    Optimum optimum = {0};
    gboolean whole_missed = FALSE;
    for (uint32_t first = 0, i = 0; i < count; i++) {
        gboolean missed = !release(&kept, i) && use_needs_load(&uses[i]);
        gboolean loaded = missed && !(uses[i].with_whole && whole_missed);
        optimum.loads += loaded;
        optimum.first_loads += loaded && uses[i].first_on_kind;
        whole_missed = (whole_missed || (missed && uses[i].with_whole)) && !uses[i].ends_step;
        if (!uses[i].ends_step)
            continue;
        uint64_t operands = i + 1 - first;
        while (kept.count > 0 && kept.count + operands > room)
            release(&kept, needed_last(&kept));
        optimum.most_held = MAX(optimum.most_held, kept.count + operands);
        for (; first <= i; first++)
            if (uses[first].next != NONE)
                keep(&kept, uses[first].next);
    }
    for (int level = 0; level < LEVELS; level++)
        g_free(kept.levels[level]);
    return optimum;
}
