#include "replay/pieces.h"

#include "replay/partition.h"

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

static int by_identity(const Handle *a, const Handle *b)
{
    if (a->tag != b->tag)
        return COMPARE(a->tag, b->tag);
    if (a->dimensions != b->dimensions)
        return COMPARE(a->dimensions, b->dimensions);
    int order = memcmp(a->coordinates, b->coordinates, sizeof a->coordinates);
    return order ? order : g_strcmp0(a->name, b->name);
}

static int by_identity_and_rank(gconstpointer left, gconstpointer right)
{
    const Handle *a = *(Handle *const *)left, *b = *(Handle *const *)right;
    int order = by_identity(a, b);
    return order ? order : COMPARE(a->rank, b->rank);
}

/* The nth handle with some tag, name and coordinates on one rank is the nth on every other. */
static void match_ranks(Trace *trace, uint32_t *twin_of)
{
    Handle *handles = TRACE_HANDLE(trace, 0);
    g_autoptr(GPtrArray) shared = g_ptr_array_new();
    for (guint i = 0; i < trace->handles->len; i++)
        if (twin_of[i] != NONE &&
            (handles[i].tag >= 0 || (handles[i].dimensions && handles[i].origin != GRID_PARTITION)))
            g_ptr_array_add(shared, &handles[i]);
    g_ptr_array_sort(shared, by_identity_and_rank);
    g_autoptr(GPtrArray) firsts = g_ptr_array_new();
    for (guint i = 0, nth = 0; i < shared->len; i++) {
        Handle *handle = shared->pdata[i], *previous = i ? shared->pdata[i - 1] : NULL;
        gboolean same = previous && by_identity(handle, previous) == 0;
        if (!same)
            g_ptr_array_set_size(firsts, 0);
        nth = same && previous->rank == handle->rank ? nth + 1 : 0;
        if (nth == firsts->len)
            g_ptr_array_add(firsts, handle);
        Handle *first = firsts->pdata[nth];
        twin_of[handle - handles] = first - handles;
        first->bytes = MAX(first->bytes, handle->bytes);
        if (first->owner == NONE)
            first->owner = handle->owner != NONE  ? handle->owner
                           : handle->home != NONE ? handle->rank
                                                  : NONE;
    }
}

static uint32_t *first_roles(const Trace *trace, uint8_t *used)
{
    uint32_t *roles = g_new(uint32_t, trace->handles->len + 1);
    memset(roles, 0xff, (trace->handles->len + 1) * sizeof *roles);
    for (guint i = 0, place = 0; i < trace->operands->len; i++) {
        const Operand *operand = TRACE_OPERAND(trace, i);
        place = i > 0 && operand[-1].task == operand->task ? place + 1 : 0;
        used[operand->tile] = TRUE;
        if (roles[operand->tile] == NONE && (operand->access & ACCESS_READ))
            roles[operand->tile] = place;
    }
    return roles;
}

/* Where the trace does not say what tasks use, a handle that travels is taken to be used. So is
 * one that becomes resident, unless it is described well enough to be told from a buffer. */
static void assume_uses(const Trace *trace, uint8_t *active)
{
    for (guint i = 0; i < trace->transfers->len; i++)
        if (TRACE_TRANSFER(trace, i)->tile != NONE)
            active[TRACE_TRANSFER(trace, i)->tile] = TRUE;
    for (guint i = 0; i < trace->changes->len; i++) {
        const Change *change = TRACE_CHANGE(trace, i);
        active[change->tile] |=
            change->kind == CHANGE_GAIN && TRACE_HANDLE(trace, change->tile)->bytes == 0;
    }
}

static int by_tag(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const Piece *)a)->handle->tag, ((const Piece *)b)->handle->tag);
}

GArray *pieces_find(Trace *trace, uint32_t n_ranks, uint32_t *piece_of)
{
    uint32_t count = trace->handles->len;
    g_autofree uint8_t *used = g_new0(uint8_t, count + 1);
    g_autofree uint32_t *roles = first_roles(trace, used);
    g_autofree uint32_t *roots = partition_recover(trace, used);
    g_autofree uint32_t *twin_of = g_new0(uint32_t, count + 1);
    g_autofree uint8_t *active = g_memdup2(used, count + 1);
    if (!(trace->knows & KNOWS_OPERANDS))
        assume_uses(trace, active);
    for (uint32_t i = 0; i < count; i++) {
        Handle *handle = TRACE_HANDLE(trace, i);
        gboolean buffer =
            handle->home == NONE && !handle->name && !handle->dimensions && !active[i];
        twin_of[i] = buffer ? NONE : i;
        if (handle->parent != NONE && !used[handle->parent])
            twin_of[handle->parent] = NONE;
        if (handle->name && !handle->name_is_matrix)
            split_name(handle);
    }
    if (n_ranks > 1 && count > 0)
        match_ranks(trace, twin_of);

    GArray *pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    for (uint32_t i = 0; i < count; i++) {
        const Handle *handle = TRACE_HANDLE(trace, i);
        gboolean rooted = roots[i] != i && (n_ranks == 1 || handle->origin == GRID_PARTITION);
        if (twin_of[i] == i)
            g_array_append_vals(pieces,
                                &(Piece){handle, i, rooted ? roots[i] : NONE, roles[i], NONE}, 1);
    }
    /* Each rank registers only some tiles, but a matrix's tags lie together. */
    if (n_ranks > 1)
        g_array_sort(pieces, by_tag);
    for (guint i = 0; i < pieces->len; i++) {
        Piece *piece = &g_array_index(pieces, Piece, i);
        piece_of[piece->number] = i;
        piece->number = i;
    }
    for (uint32_t i = 0; i < count; i++)
        piece_of[i] = twin_of[i] == NONE ? NONE : piece_of[twin_of[i]];
    return pieces;
}
