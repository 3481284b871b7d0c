#include "replay/build/candidates.h"

#include "replay/build/coordinates.h"
#include "replay/build/cross_rank.h"
#include "replay/build/kinds.h"
#include "replay/build/tag_grids.h"

#include <string.h>

/* By operand: its place among those of its task, from 0. */
static uint32_t *find_places(const Run *run, const Trace *trace)
{
    g_autofree uint32_t *counts = g_new0(uint32_t, run->n_tasks + 1);
    uint32_t *places = g_new0(uint32_t, trace->operands->len + 1);
    for (guint i = 0; i < trace->operands->len; i++)
        places[i] = counts[TRACE_OPERAND(trace, i)->task]++;
    return places;
}

static uint32_t *first_roles(const Trace *trace, const uint32_t *places, uint8_t *active)
{
    uint32_t *roles = g_new(uint32_t, trace->handles->len + 1);
    memset(roles, 0xff, (trace->handles->len + 1) * sizeof *roles);
    for (guint i = 0; i < trace->operands->len; i++) {
        const TraceOperand *operand = TRACE_OPERAND(trace, i);
        active[operand->handle] = TRUE;
        if (roles[operand->handle] == NONE && (operand->access & ACCESS_READ))
            roles[operand->handle] = places[i];
    }
    return roles;
}

static int by_tag(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const TileCandidate *)a)->handle->tag,
                   ((const TileCandidate *)b)->handle->tag);
}

GArray *candidates_find(const Run *run, Trace *trace, uint32_t *candidate_of)
{
    uint32_t count = trace->handles->len, n_ranks = run->n_ranks;
    g_autofree uint8_t *used = g_new0(uint8_t, count + 1);
    g_autofree uint32_t *places = find_places(run, trace);
    g_autofree uint32_t *roles = first_roles(trace, places, used);
    g_autofree uint32_t *representative = g_new0(uint32_t, count + 1);
    for (uint32_t i = 0; i < count; i++)
        representative[i] = TRACE_HANDLE(trace, i)->no_tile ? NONE : i;
    coordinates_mend(trace);
    if (n_ranks > 1 && count > 0)
        cross_rank_match(trace, used, representative);

    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(TileCandidate));
    gboolean all_tagged = TRUE;
    for (uint32_t i = 0; i < count; i++) {
        Handle *handle = TRACE_HANDLE(trace, i);
        uint32_t root = n_ranks == 1 || handle->origin == GRID_PARTITION ? handle->root : NONE;
        if (representative[i] != i)
            continue;
        g_array_append_vals(
            candidates,
            &(TileCandidate){
                .handle = handle, .number = i, .root = root, .role = roles[i], .matrix = NONE},
            1);
        all_tagged &= handle->tag >= 0 || handle->dimensions == 0;
    }
    /* Each rank registers only some tiles, but a matrix's tags lie together. Without tags, only
     * the order within one rank says anything. */
    if (n_ranks > 1 && all_tagged)
        g_array_sort(candidates, by_tag);
    for (guint i = 0; i < candidates->len; i++) {
        TileCandidate *candidate = &g_array_index(candidates, TileCandidate, i);
        candidate_of[candidate->number] = i;
        candidate->number = i;
        candidate->sequence = all_tagged ? 0 : candidate->handle->rank;
    }
    for (uint32_t i = 0; i < count; i++)
        candidate_of[i] = representative[i] == NONE ? NONE : candidate_of[representative[i]];
    tag_grids_find(candidates);
    kinds_find(run, trace, places, candidates, candidate_of);
    return candidates;
}
