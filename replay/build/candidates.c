#include "replay/build/candidates.h"

#include "replay/build/cross_rank.h"

#include <string.h>

/* Programs name tiles "A(3,5)", "A[3][5]" or "A_3_5". Where the numbers are the tile's coordinates,
 * or are in brackets on a tile that has none, the matrix's name is what stands before them. */
static void split_name(Handle *handle)
{
    const char *name = handle->name, *end = name + strlen(name), *at = end;
    int32_t numbers[MAX_DIMENSIONS];
    unsigned count = 0, wanted = handle->dimensions ? handle->dimensions : 2;
    while (count < wanted) {
        const char *last = at;
        while (last > name && strchr(")](,[_ ", last[-1]))
            last--;
        const char *first = last;
        while (first > name && g_ascii_isdigit(first[-1]))
            first--;
        if (first == last || last - first > 9 || first == name || !strchr("([,_ ", first[-1]))
            break;
        numbers[count++] = (int32_t)g_ascii_strtoll(first, NULL, 10);
        at = first;
    }
    while (at > name && strchr("([_ ", at[-1]))
        at--;
    if (count != wanted || at == name || (!handle->dimensions && !strchr(")]", end[-1])))
        return;
    gboolean forward = TRUE, backward = TRUE;
    for (unsigned i = 0; i < handle->dimensions; i++) {
        forward &= handle->coordinates[i] == numbers[count - 1 - i];
        backward &= handle->coordinates[i] == numbers[i];
    }
    if (!forward && !backward)
        return;
    handle->name = trace_name(name, at - name);
    if (!handle->dimensions) { /* A(row, column) */
        handle->dimensions = 2;
        handle->origin = GRID_NAMES;
        memcpy(handle->coordinates, numbers, 2 * sizeof *numbers);
    }
}

static uint32_t *first_roles(const Trace *trace, uint8_t *active)
{
    uint32_t *roles = g_new(uint32_t, trace->handles->len + 1);
    memset(roles, 0xff, (trace->handles->len + 1) * sizeof *roles);
    for (guint i = 0, place = 0; i < trace->operands->len; i++) {
        const TraceOperand *operand = TRACE_OPERAND(trace, i);
        place = i > 0 && operand[-1].task == operand->task ? place + 1 : 0;
        active[operand->handle] = TRUE;
        if (roles[operand->handle] == NONE && (operand->access & ACCESS_READ))
            roles[operand->handle] = place;
    }
    return roles;
}

static int by_tag(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const TileCandidate *)a)->handle->tag,
                   ((const TileCandidate *)b)->handle->tag);
}

GArray *candidates_find(Trace *trace, uint32_t n_ranks, uint32_t *candidate_of)
{
    uint32_t count = trace->handles->len;
    g_autofree uint8_t *used = g_new0(uint8_t, count + 1);
    g_autofree uint32_t *roles = first_roles(trace, used);
    g_autofree uint32_t *representative = g_new0(uint32_t, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        Handle *handle = TRACE_HANDLE(trace, i);
        representative[i] = handle->no_tile ? NONE : i;
        if (handle->name && !handle->name_is_matrix)
            split_name(handle);
    }
    if (n_ranks > 1 && count > 0)
        cross_rank_match(trace, used, representative);

    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(TileCandidate));
    gboolean all_tagged = TRUE;
    for (uint32_t i = 0; i < count; i++) {
        const Handle *handle = TRACE_HANDLE(trace, i);
        uint32_t root = n_ranks == 1 || handle->origin == GRID_PARTITION ? handle->root : NONE;
        if (representative[i] != i)
            continue;
        g_array_append_vals(candidates, &(TileCandidate){handle, i, root, roles[i], 0, NONE}, 1);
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
    return candidates;
}
