#include "replay/build/cross_rank.h"

#include "base/sets.h"

#include <string.h>

/* Disjoint sets of handles. */
typedef struct {
    Handle *handles;
    uint32_t *leader; /* of each handle, or NONE */
    uint8_t *linked;  /* a message joins it to another */
    uint8_t *resized; /* its size changes */
    /* If it has a home: how many handles of its rank have its identity, itself included. Else 0. */
    uint32_t *alike;
} HandleSets;

static uint32_t leader_of(const HandleSets *sets, uint32_t handle)
{
    return sets_leader(sets->leader, handle);
}

/* A size of 0 is one that the trace does not give. */
static gboolean sizes_agree(const HandleSets *sets, uint32_t a, uint32_t b)
{
    uint64_t a_bytes = sets->handles[a].bytes, b_bytes = sets->handles[b].bytes;
    return a_bytes == b_bytes || a_bytes == 0 || b_bytes == 0 || sets->resized[a] ||
           sets->resized[b];
}

/* Handles of different sizes stay apart. The one that held the data from the start speaks for the
 * tile, or else that of the rank which has more of its kind, or else the first. */
static void join(const HandleSets *sets, uint32_t a, uint32_t b)
{
    a = leader_of(sets, a);
    b = leader_of(sets, b);
    if (!sizes_agree(sets, a, b))
        return;
    int order = COMPARE(sets->handles[a].start, sets->handles[b].start);
    order = order ? order : COMPARE(sets->alike[a], sets->alike[b]);
    gboolean a_leads = order ? order > 0 : a < b;
    Handle *leader = &sets->handles[a_leads ? a : b], *other = &sets->handles[a_leads ? b : a];
    sets->leader[a] = sets->leader[b] = a_leads ? a : b;
    sets->resized[a] = sets->resized[b] = sets->resized[a] || sets->resized[b];
    leader->bytes = MAX(leader->bytes, other->bytes);
    leader->owner = leader->owner != NONE ? leader->owner : other->owner;
    leader->name = leader->name ? leader->name : other->name;
    if (leader->dimensions == 0) {
        leader->dimensions = other->dimensions;
        leader->origin = other->origin;
        memcpy(leader->coordinates, other->coordinates, sizeof other->coordinates);
    }
    leader->tag = leader->tag >= 0 ? leader->tag : other->tag;
}

static gboolean is_identified(const Handle *handle)
{
    return handle->tag >= 0 || (handle->dimensions > 0 && handle->origin != GRID_PARTITION);
}

static int by_place(const Handle *a, const Handle *b)
{
    if (a->dimensions != b->dimensions)
        return COMPARE(a->dimensions, b->dimensions);
    return memcmp(a->coordinates, b->coordinates, sizeof a->coordinates);
}

/* What tells a handle from the others of its rank. With a tag, the size adds nothing, and may be
 * unknown until the data arrives. */
static int by_identity(const Handle *a, const Handle *b)
{
    if (a->tag != b->tag)
        return COMPARE(a->tag, b->tag);
    int order = by_place(a, b);
    order = order ? order : g_strcmp0(a->name, b->name);
    return order || a->tag >= 0 || a->name ? order : COMPARE(a->bytes, b->bytes);
}

static int by_identity_and_rank(gconstpointer left, gconstpointer right)
{
    const Handle *a = *(Handle *const *)left, *b = *(Handle *const *)right;
    int order = by_identity(a, b);
    return order ? order : COMPARE(a->rank, b->rank);
}

/* The handles that have an identity, in its order. Coordinates alone do not tell matrices apart
 * whose tags were lost. */
static GPtrArray *sort_by_identity(const Trace *trace, const HandleSets *sets)
{
    Handle *handles = sets->handles;
    GPtrArray *sorted = g_ptr_array_new();
    for (guint i = 0; i < trace->handles->len; i++)
        if (sets->leader[i] != NONE && is_identified(&handles[i]) &&
            (handles[i].tag >= 0 || handles[i].name || !handles[i].tag_unrecorded))
            g_ptr_array_add(sorted, &handles[i]);
    g_ptr_array_sort(sorted, by_identity_and_rank);
    return sorted;
}

static void count_alike(const Trace *trace, const HandleSets *sets)
{
    g_autoptr(GPtrArray) sorted = sort_by_identity(trace, sets);
    Handle **all = (Handle **)sorted->pdata;
    for (guint first = 0, end = 0; first < sorted->len; first = end) {
        while (end < sorted->len && by_identity_and_rank(&all[first], &all[end]) == 0)
            end++;
        for (guint i = first; i < end; i++)
            sets->alike[all[i] - sets->handles] = all[i]->start == STARTS_AT_HOME ? end - first : 0;
    }
}

/* Whether the two have one identity and homes of their own, and one rank has fewer such handles
 * than the other, as when it keeps only some borders of its neighbour's block. Their order then
 * does not say which is which. */
static gboolean are_unevenly_shared(const HandleSets *sets, uint32_t a, uint32_t b)
{
    return sets->alike[a] && sets->alike[b] && sets->alike[a] != sets->alike[b] &&
           by_identity(&sets->handles[a], &sets->handles[b]) == 0;
}

/* A program may also send one piece of data into another, or into a buffer of its own. */
static gboolean may_be_copies(const HandleSets *sets, HandlePair pair)
{
    const Handle *a = &sets->handles[pair.sent], *b = &sets->handles[pair.received];
    if (!sizes_agree(sets, pair.sent, pair.received) || (a->name && b->name && a->name != b->name))
        return FALSE;
    if (a->start == STARTS_AT_HOME && b->start == STARTS_AT_HOME)
        return are_unevenly_shared(sets, pair.sent, pair.received);
    gboolean same_place = by_place(a, b) == 0;
    if (a->tag >= 0 && b->tag >= 0)
        return a->tag == b->tag && (a->dimensions == 0 || b->dimensions == 0 || same_place);
    return same_place && (is_identified(a) || a->tag_unrecorded) &&
           (is_identified(b) || b->tag_unrecorded) && (is_identified(a) || is_identified(b));
}

static void match_by_messages(const Trace *trace, const HandleSets *sets)
{
    for (guint i = 0; i < trace->exchanges->len; i++) {
        HandlePair pair = g_array_index(trace->exchanges, HandlePair, i);
        if (sets->leader[pair.sent] != NONE && sets->leader[pair.received] != NONE &&
            may_be_copies(sets, pair)) {
            sets->linked[pair.sent] = sets->linked[pair.received] = TRUE;
            join(sets, pair.sent, pair.received);
        }
    }
}

/* The nth handle of some identity on one rank is the nth on every other, unless messages have said
 * otherwise. */
static void match_by_identity(const Trace *trace, const HandleSets *sets)
{
    g_autoptr(GPtrArray) sorted = sort_by_identity(trace, sets);
    g_autoptr(GArray) firsts = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(HandlePair));
    for (guint i = 0, nth = 0; i < sorted->len; i++) {
        Handle *handle = sorted->pdata[i], *previous = i ? sorted->pdata[i - 1] : NULL;
        uint32_t index = handle - sets->handles;
        gboolean same = previous && by_identity(handle, previous) == 0;
        if (!same)
            g_array_set_size(firsts, 0);
        nth = same && previous->rank == handle->rank ? nth + 1 : 0;
        if (nth == firsts->len)
            g_array_append_val(firsts, index);
        uint32_t *first = &g_array_index(firsts, uint32_t, nth);
        int n_linked = sets->linked[*first] + sets->linked[index];
        if (n_linked == 0 || (n_linked == 1 && !are_unevenly_shared(sets, *first, index)))
            g_array_append_vals(pairs, &(HandlePair){*first, index}, 1);
        *first = sets->linked[index] && !sets->linked[*first] ? index : *first;
    }
    for (guint i = 0; i < pairs->len; i++)
        join(sets, g_array_index(pairs, HandlePair, i).sent,
             g_array_index(pairs, HandlePair, i).received);
}

static gboolean is_copy(const Handle *handle)
{
    return handle->owner != NONE && handle->owner != handle->rank;
}

static int by_owner_and_place(const Handle *a, const Handle *b)
{
    uint32_t a_owner = is_copy(a) ? a->owner : a->rank, b_owner = is_copy(b) ? b->owner : b->rank;
    if (a_owner != b_owner)
        return COMPARE(a_owner, b_owner);
    return by_place(a, b);
}

/* In each place, the owner's handles come first, and then the copies by tag and rank. */
static int by_owner_place_and_tag(gconstpointer left, gconstpointer right)
{
    const Handle *a = *(Handle *const *)left, *b = *(Handle *const *)right;
    int order = by_owner_and_place(a, b);
    order = order ? order : COMPARE(is_copy(a), is_copy(b));
    return order ? order : is_copy(a) ? by_identity_and_rank(left, right) : 0;
}

/* Before StarPU 1.4, a message does not name its handle, so one whose tag was lost in a pause is
 * known only by its place on the owner's rank. Where several matrices have that place, the nth tag
 * among the copies is taken for the nth of them; or with no tags, each rank's nth copy. */
static void match_by_owner(const Trace *trace, const HandleSets *sets, const uint8_t *used)
{
    Handle *handles = sets->handles;
    g_autoptr(GPtrArray) placed = g_ptr_array_new();
    for (guint i = 0; i < trace->handles->len; i++)
        if (sets->leader[i] != NONE && handles[i].dimensions > 0 && !handles[i].name &&
            (is_copy(&handles[i]) || handles[i].tag_unrecorded))
            g_ptr_array_add(placed, &handles[i]);
    g_ptr_array_sort(placed, by_owner_place_and_tag);
    Handle **all = (Handle **)placed->pdata;
    for (guint i = 0, first = 0, n_owned = 0, nth = 0; i < placed->len; i++) {
        if (by_owner_and_place(all[first], all[i]) != 0) {
            first = i;
            n_owned = 0;
        }
        if (!is_copy(all[i])) {
            n_owned++;
            continue;
        }
        if (i == first + n_owned || (all[i]->tag < 0 && all[i]->rank != all[i - 1]->rank))
            nth = 0;
        else
            nth += all[i]->tag < 0 || all[i]->tag != all[i - 1]->tag;
        uint32_t copy = all[i] - handles;
        if (nth < n_owned && used[copy] && is_copy(&handles[leader_of(sets, copy)]) &&
            !sets->linked[copy])
            join(sets, all[first + nth] - handles, copy);
    }
}

/* Whether the handle may be for a tile that another rank's file has too. `present` says, by rank,
 * whether there are any of its handles. */
static gboolean is_foreign(const Handle *handle, const uint8_t *present)
{
    if (handle->owner == NONE)
        return handle->tag_unrecorded && !handle->name && handle->tag < 0;
    return is_copy(handle) && present[handle->owner];
}

/* Programs register, on every rank, the tiles of other ranks too. Those that could not be matched
 * to their owner's and are never held would be a second tile in the same place. */
static void drop_unused_foreign(const Trace *trace, const HandleSets *sets, const uint8_t *used)
{
    g_autofree uint8_t *kept = g_new0(uint8_t, trace->handles->len);
    for (guint i = 0; i < trace->changes->len; i++) {
        const Change *change = TRACE_CHANGE(trace, i);
        if (change->node != NONE && sets->leader[change->handle] != NONE)
            kept[leader_of(sets, change->handle)] = TRUE;
    }
    g_autofree uint8_t *present = g_new0(uint8_t, LIMIT_NODES);
    for (guint i = 0; i < trace->handles->len; i++)
        present[sets->handles[i].rank] = TRUE;
    for (guint i = 0; i < trace->handles->len; i++)
        if (sets->leader[i] != NONE &&
            (used[i] || sets->linked[i] || !is_foreign(&sets->handles[i], present)))
            kept[leader_of(sets, i)] = TRUE;
    for (guint i = 0; i < trace->handles->len; i++)
        if (sets->leader[i] != NONE)
            sets->leader[i] = leader_of(sets, i);
    for (guint i = 0; i < trace->handles->len; i++)
        if (sets->leader[i] != NONE && !kept[sets->leader[i]])
            sets->leader[i] = NONE;
}

void cross_rank_match(Trace *trace, const uint8_t *used, uint32_t *representative)
{
    g_autofree uint8_t *linked = g_new0(uint8_t, trace->handles->len);
    g_autofree uint8_t *resized = g_new0(uint8_t, trace->handles->len);
    g_autofree uint32_t *alike = g_new0(uint32_t, trace->handles->len);
    for (guint i = 0; i < trace->revisions->len; i++)
        resized[TRACE_REVISION(trace, i)->handle] |=
            TRACE_REVISION(trace, i)->kind == REVISION_SIZE;
    HandleSets sets = {TRACE_HANDLE(trace, 0), representative, linked, resized, alike};
    count_alike(trace, &sets);
    match_by_messages(trace, &sets);
    match_by_identity(trace, &sets);
    match_by_owner(trace, &sets, used);
    drop_unused_foreign(trace, &sets, used);
    for (guint i = 0; i < trace->handles->len; i++) {
        Handle *handle = &sets.handles[i];
        if (representative[i] == i && handle->owner == NONE && handle->start != STARTS_EMPTY)
            handle->owner = handle->rank;
    }
}
