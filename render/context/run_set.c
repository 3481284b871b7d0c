#include "render/context/run_set.h"

#include "replay/model/laws.h"

void run_set_select(RunSet *set, const Selection *selection)
{
    set->selection = selection;
    for (unsigned i = 0; i < set->n_runs; i++)
        set->picked[i] = selection_tiles(selection, set->runs[i]);
}

void run_set_deselect(RunSet *set)
{
    for (unsigned i = 0; i < set->n_runs; i++)
        g_clear_pointer(&set->picked[i], g_free);
}

unsigned run_set_knows(const RunSet *set)
{
    unsigned knows = ~0U;
    for (unsigned i = 0; i < set->n_runs; i++)
        knows &= set->runs[i]->knows;
    return knows;
}

unsigned run_set_trusts(const RunSet *set)
{
    unsigned doubts = 0;
    for (unsigned i = 0; i < set->n_runs; i++)
        doubts |= ~laws_trust(set->runs[i], NONE);
    return run_set_knows(set) & ~(doubts & TRUST_LOADS ? KNOWS_TRANSFERS : 0) &
           ~(doubts & (TRUST_RESIDENCY | TRUST_PEAKS) ? KNOWS_RESIDENCY : 0);
}

gboolean run_set_is_sizeless(const RunSet *set)
{
    gboolean sizeless = FALSE;
    for (unsigned i = 0; i < set->n_runs; i++)
        sizeless |= set->runs[i]->sizeless;
    return sizeless;
}

uint64_t run_set_moved(const RunSet *set, const NodeState *counts, unsigned run)
{
    uint64_t bytes = 0, loads = 0;
    for (uint32_t node = 0; node < set->runs[run]->n_nodes; node++) {
        if (!selection_has_node(set->selection, &set->runs[run]->nodes[node]))
            continue;
        bytes += counts[node].loaded_bytes;
        loads += counts[node].loads;
    }
    return run_set_is_sizeless(set) ? loads : bytes;
}
