/* Finds the handles that were cut into smaller ones. Only StarPU's development branch names a
 * part's parent. Other versions register the parts in order, some time after the whole, and an FxT
 * file names the whole if it is unpartitioned while recording. The rest is inferred from shapes. */
#include "replay/readers/starpu/starpu_private.h"

#include <string.h>

/* These bound the search for each part: kinds of whole at a time, and wholes of one kind. */
#define CLASSES 16
#define CANDIDATES 32

/* Handles of one size, shape and home that might yet be partitioned, oldest first. */
typedef struct {
    uint32_t sample;
    GQueue fresh, partitioned;
    const char *name; /* of the first that is fresh */
    gboolean mixed_names;
} ShapeClass;

typedef struct {
    Starpu *starpu;
    uint64_t *volume_before; /* by handle: the elements of all earlier ones */
    uint32_t *free_from;     /* by whole: the event at which its last part ends */
    ShapeClass classes[CLASSES];
    unsigned n_classes, oldest;

    /* Made on demand. Handle h is active in the events activity[activity_from[h]] up to those of
     * handle h + 1. */
    uint32_t *activity, *activity_from;
} PartitionSearch;

/* A whole for `count` handles that were registered one after another. */
typedef struct {
    ShapeClass *class;
    GQueue *queue;
    GList *link;
    uint32_t count;
} WholeMatch;

int starpu_cut_axis(const Handle *whole, const Handle *part)
{
    int axis = -1;
    for (int i = 0; i < MAX_DIMENSIONS; i++) {
        if (whole->shape[i] == part->shape[i])
            continue;
        if (axis >= 0 || part->shape[i] == 0 || part->shape[i] > whole->shape[i])
            return -1;
        axis = i;
    }
    return whole->layout == part->layout ? axis : -1;
}

static uint64_t volume(const Handle *handle)
{
    uint64_t elements = handle->shape[0];
    for (int i = 1; i < MAX_DIMENSIONS && handle->shape[i]; i++)
        elements *= handle->shape[i];
    return elements;
}

static void index_activity(PartitionSearch *search)
{
    const Starpu *starpu = search->starpu;
    uint32_t *from = search->activity_from = g_new0(uint32_t, starpu->handles->len + 2);
    search->activity = g_new(uint32_t, starpu->events->len + 1);
    for (int filling = FALSE; filling <= TRUE; filling++) {
        for (guint i = 0; i < starpu->events->len; i++) {
            const DataEvent *event = DATA_EVENT(starpu, i);
            uint32_t handle = event->kind >= DATA_INVALID ? starpu_handle_in(starpu, event) : NONE;
            if (handle != NONE && filling)
                search->activity[from[handle + 1]++] = i;
            else if (handle != NONE)
                from[handle + 2]++;
        }
        for (guint h = 2; !filling && h < starpu->handles->len + 2; h++)
            from[h] += from[h - 1];
    }
}

/* The first event from `event` on in which the handle is active, or NONE. */
static uint32_t next_activity(PartitionSearch *search, uint32_t handle, uint32_t event)
{
    if (STARPU_HANDLE(search->starpu, handle)->first_active >= event)
        return STARPU_HANDLE(search->starpu, handle)->first_active;
    if (!search->activity)
        index_activity(search);
    uint32_t low = search->activity_from[handle], end = search->activity_from[handle + 1];
    for (uint32_t high = end; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (search->activity[middle] < event)
            low = middle + 1;
        else
            high = middle;
    }
    return low < end ? search->activity[low] : NONE;
}

static gboolean starts_invalid(const Starpu *starpu, uint32_t index)
{
    return STARPU_HANDLE(starpu, index)->starts_invalid;
}

/* The elements of a dense handle are of one size, and a part is at home where its whole is. */
static gboolean is_slice(const Starpu *starpu, uint32_t whole, uint32_t part, int axis)
{
    const Handle *outer = STARPU_DESCRIPTION(starpu, whole);
    const Handle *inner = STARPU_DESCRIPTION(starpu, part);
    const StarpuHandle *handle = STARPU_HANDLE(starpu, part);
    gboolean sparse = outer->layout == 'C' || outer->layout == 'b';
    return axis >= 0 && starpu_cut_axis(outer, inner) == axis && !handle->parent_known &&
           !handle->is_buffer && handle->home == STARPU_HANDLE(starpu, whole)->home &&
           !(outer->dimensions > 0 && inner->dimensions > 0) &&
           (sparse || outer->bytes / outer->shape[axis] == inner->bytes / inner->shape[axis]);
}

static gboolean same_class(const Starpu *starpu, uint32_t a, uint32_t b)
{
    const Handle *left = STARPU_DESCRIPTION(starpu, a), *right = STARPU_DESCRIPTION(starpu, b);
    return left->bytes == right->bytes && left->layout == right->layout &&
           !left->dimensions == !right->dimensions &&
           STARPU_HANDLE(starpu, a)->home == STARPU_HANDLE(starpu, b)->home &&
           memcmp(left->shape, right->shape, sizeof left->shape) == 0;
}

/* How many handles from `first` on make up `whole` exactly, or 0. */
static uint32_t count_exact_parts(const PartitionSearch *search, uint32_t whole, uint32_t first)
{
    const Starpu *starpu = search->starpu;
    const Handle *outer = STARPU_DESCRIPTION(starpu, whole);
    int axis = starpu_cut_axis(outer, STARPU_DESCRIPTION(starpu, first));
    if (!is_slice(starpu, whole, first, axis)) /* but a plan may have a single part */
        return starts_invalid(starpu, first) && same_class(starpu, whole, first);
    uint32_t low = first, high = starpu->handles->len;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (search->volume_before[middle] - search->volume_before[first] < volume(outer))
            low = middle + 1;
        else
            high = middle;
    }
    if (search->volume_before[low] - search->volume_before[first] != volume(outer))
        return 0;
    for (uint32_t i = low; i-- > first;)
        if (!is_slice(starpu, whole, i, axis))
            return 0;
    return low - first;
}

static gboolean is_like(const Starpu *starpu, uint32_t a, uint32_t b, int axis)
{
    const Handle *left = STARPU_DESCRIPTION(starpu, a), *right = STARPU_DESCRIPTION(starpu, b);
    return !right->name && right->dimensions == 0 && left->shape[axis] - right->shape[axis] <= 1;
}

/* The same for a shadow filter: nearly equal parts with no description, each of which shares an
 * even number of layers with the next. */
static uint32_t count_shadowed_parts(const PartitionSearch *search, uint32_t whole, uint32_t first)
{
    const Starpu *starpu = search->starpu;
    const Handle *outer = STARPU_DESCRIPTION(starpu, whole);
    int axis = starpu_cut_axis(outer, STARPU_DESCRIPTION(starpu, first));
    if (axis < 0 || (first > 0 && STARPU_HANDLE(starpu, first - 1)->parent == NONE &&
                     is_slice(starpu, whole, first - 1, axis)))
        return 0;
    uint64_t extent = 0, count = 0;
    for (uint32_t i = first; i < starpu->handles->len && is_slice(starpu, whole, i, axis) &&
                             is_like(starpu, first, i, axis);
         i++, count++)
        extent += STARPU_DESCRIPTION(starpu, i)->shape[axis];
    if (count < 2 || extent <= outer->shape[axis])
        return 0;
    uint64_t excess = extent - outer->shape[axis];
    gboolean fits = excess % (2 * (count - 1)) == 0 &&
                    excess / (count - 1) < STARPU_DESCRIPTION(starpu, first)->shape[axis];
    return fits ? count : 0;
}

/* How unlikely it is that `whole` was cut into the handles from `first` to `last`, which fit it:
 * 0 if nothing speaks against it, and NONE if it is impossible. */
static uint32_t doubt(PartitionSearch *search, uint32_t whole, uint32_t first, uint32_t last)
{
    const Starpu *starpu = search->starpu;
    const StarpuHandle *outer = STARPU_HANDLE(starpu, whole), *inner = STARPU_HANDLE(starpu, first);
    const char *name = STARPU_DESCRIPTION(starpu, first)->name;
    uint32_t parts_end = STARPU_HANDLE(starpu, last)->ended;

    /* The task that switches to planned parts takes the whole too, at the same moment. */
    if (starts_invalid(starpu, first)) {
        uint32_t next = next_activity(search, whole, inner->first_active);
        if (outer->ended < inner->first_active || (next == NONE && first == last))
            return NONE;
        return next == NONE ? NONE - 1 : next - inner->first_active;
    }

    /* Otherwise a whole is idle while its parts live, and has no others then. But planned parts
     * that are never used, or have no home, show no such start. */
    gboolean described = name || STARPU_DESCRIPTION(starpu, first)->dimensions > 0;
    gboolean may_be_planned = inner->first_active == NONE || inner->home == -1;
    if (search->free_from[whole] > inner->born && (described || !may_be_planned))
        return NONE;
    if (!outer->used)
        return 0;
    gboolean renamed = name && name != STARPU_DESCRIPTION(starpu, whole)->name;
    gboolean in_use = next_activity(search, whole, inner->born) < parts_end;
    return renamed || outer->ended < parts_end || (in_use && (described || !may_be_planned)) ? NONE
                                                                                             : 0;
}

static gboolean find_candidate(PartitionSearch *search, WholeMatch *match, uint32_t first,
                               gboolean shadowed)
{
    const Starpu *starpu = search->starpu;
    GQueue *queues[] = {&match->class->fresh, &match->class->partitioned};
    uint32_t least = NONE;
    for (size_t q = 0; q < G_N_ELEMENTS(queues); q++) {
        GList *link = queues[q]->head;
        for (int tried = 0; link && tried < CANDIDATES && least > 0;) {
            uint32_t whole = GPOINTER_TO_UINT(link->data);
            GList *next = link->next;
            if (STARPU_HANDLE(starpu, whole)->ended < STARPU_HANDLE(starpu, first)->born) {
                g_queue_delete_link(queues[q], link);
            } else {
                gboolean barred = shadowed && STARPU_HANDLE(starpu, whole)->used &&
                                  !starts_invalid(starpu, first);
                uint32_t found =
                    barred ? NONE : doubt(search, whole, first, first + match->count - 1);
                if (found < least)
                    *match = (WholeMatch){match->class, queues[q], link, match->count};
                least = MIN(least, found);
                tried++;
            }
            link = next;
        }
    }
    return least != NONE;
}

static void adopt(PartitionSearch *search, const WholeMatch *match, uint32_t first)
{
    uint32_t whole = GPOINTER_TO_UINT(match->link->data);
    g_queue_delete_link(match->queue, match->link);
    g_queue_push_tail(&match->class->partitioned, GUINT_TO_POINTER(whole));
    STARPU_HANDLE(search->starpu, whole)->name_doubtful =
        match->class->mixed_names && !starts_invalid(search->starpu, first);
    for (uint32_t i = first; i < first + match->count; i++) {
        StarpuHandle *part = STARPU_HANDLE(search->starpu, i);
        part->parent = whole;
        search->free_from[whole] = MAX(search->free_from[whole], part->ended);
    }
}

/* Gives the handles from `first` on the smallest whole that fits, if there is one. */
static void find_whole(PartitionSearch *search, uint32_t first)
{
    for (int shadowed = FALSE; shadowed <= TRUE; shadowed++) {
        WholeMatch best = {.count = NONE};
        for (ShapeClass *class = search->classes; class < search->classes + search->n_classes;
             class ++) {
            WholeMatch match = {.class = class};
            match.count =
                (shadowed ? count_shadowed_parts : count_exact_parts)(search, class->sample, first);
            if (match.count > 0 && match.count < best.count &&
                find_candidate(search, &match, first, shadowed))
                best = match;
        }
        if (best.class) {
            adopt(search, &best, first);
            return;
        }
    }
}

static void clear_class(ShapeClass *class)
{
    g_queue_clear(&class->fresh);
    g_queue_clear(&class->partitioned);
}

static void offer(PartitionSearch *search, uint32_t index)
{
    ShapeClass *class = NULL;
    for (unsigned c = 0; c < search->n_classes && !class; c++)
        if (same_class(search->starpu, search->classes[c].sample, index))
            class = &search->classes[c];
    if (!class) {
        class = &search->classes[search->n_classes < CLASSES ? search->n_classes++
                                                             : search->oldest++ % CLASSES];
        clear_class(class);
        class->sample = index;
    }
    const char *name = STARPU_DESCRIPTION(search->starpu, index)->name;
    if (class->fresh.length == 0) {
        class->name = name;
        class->mixed_names = FALSE;
    }
    class->mixed_names |= class->name != name;
    g_queue_push_tail(&class->fresh, GUINT_TO_POINTER(index));
}

static void infer_parents(PartitionSearch *search)
{
    Starpu *starpu = search->starpu;
    for (guint i = 0; i < starpu->handles->len; i++) {
        StarpuHandle *handle = STARPU_HANDLE(starpu, i);
        if (handle->is_buffer)
            handle->parent = NONE;
        if (handle->parent != NONE)
            search->free_from[handle->parent] =
                MAX(search->free_from[handle->parent], handle->ended);
        search->volume_before[i + 1] =
            search->volume_before[i] + volume(STARPU_DESCRIPTION(starpu, i));
    }
    for (guint i = 0; i < starpu->handles->len; i++) {
        const StarpuHandle *handle = STARPU_HANDLE(starpu, i);
        const Handle *description = STARPU_DESCRIPTION(starpu, i);
        if (handle->is_buffer || description->shape[0] == 0 || description->bytes == 0)
            continue;
        if (!handle->parent_known && handle->parent == NONE)
            find_whole(search, i);
        offer(search, i);
    }
    for (unsigned c = 0; c < search->n_classes; c++)
        clear_class(&search->classes[c]);
}

static int by_parent(gconstpointer a, gconstpointer b, gpointer data)
{
    const Starpu *starpu = data;
    return COMPARE(STARPU_HANDLE(starpu, *(const uint32_t *)a)->parent,
                   STARPU_HANDLE(starpu, *(const uint32_t *)b)->parent);
}

/* Whether `part` belongs to the same cut as the one before it, after `filled` elements. */
static gboolean continues(const Starpu *starpu, uint32_t previous, uint32_t part, uint64_t filled)
{
    const StarpuHandle *handle = STARPU_HANDLE(starpu, part);
    const Handle *whole = STARPU_DESCRIPTION(starpu, handle->parent);
    return STARPU_HANDLE(starpu, previous)->parent == handle->parent &&
           STARPU_HANDLE(starpu, previous)->ended > handle->born &&
           (filled != volume(whole) || filled == 0) &&
           starpu_cut_axis(whole, STARPU_DESCRIPTION(starpu, previous)) ==
               starpu_cut_axis(whole, STARPU_DESCRIPTION(starpu, part));
}

static void list_members(Starpu *starpu)
{
    g_autofree uint8_t *depths = g_new0(uint8_t, starpu->handles->len + 1);
    for (guint i = 0; i < starpu->handles->len; i++) {
        StarpuHandle *handle = STARPU_HANDLE(starpu, i);
        if (handle->parent == NONE)
            continue;
        if (depths[handle->parent] == DEEPEST_PARTITION) {
            handle->parent = NONE;
            continue;
        }
        StarpuHandle *whole = STARPU_HANDLE(starpu, handle->parent);
        depths[i] = depths[handle->parent] + 1;
        handle->root = whole->root;
        whole->is_whole = TRUE;
        whole->is_buffer = FALSE;
        g_array_append_val(starpu->members, i);
    }
    g_array_sort_with_data(starpu->members, by_parent, starpu);
}

static void gather_partitions(PartitionSearch *search)
{
    Starpu *starpu = search->starpu;
    list_members(starpu);
    Partition *partition = NULL;
    uint64_t filled = 0;
    for (guint i = 0; i < starpu->members->len; i++) {
        const uint32_t *part = &g_array_index(starpu->members, uint32_t, i);
        StarpuHandle *handle = STARPU_HANDLE(starpu, *part);
        if (!partition || !continues(starpu, part[-1], *part, filled)) {
            uint32_t index = starpu->partitions->len;
            *(partition && partition->whole == handle->parent
                  ? &partition->next
                  : &starpu->first_partition[handle->parent]) = index;
            g_array_append_vals(starpu->partitions, &(Partition){handle->parent, i, 0, NONE, FALSE},
                                1);
            partition = STARPU_PARTITION(starpu, index);
            filled = 0;
        }
        handle->partition = starpu->partitions->len - 1;
        partition->n_members++;
        partition->planned |= starts_invalid(starpu, *part) ||
                              next_activity(search, handle->parent, handle->born) < handle->ended;
        filled += volume(STARPU_DESCRIPTION(starpu, *part));
    }
}

void starpu_find_partitions(Starpu *starpu)
{
    size_t count = starpu->handles->len + 1;
    g_autofree uint64_t *volume_before = g_new0(uint64_t, count);
    g_autofree uint32_t *free_from = g_new0(uint32_t, count);
    starpu->first_partition = memset(g_new(uint32_t, count), 0xff, count * sizeof(uint32_t));
    PartitionSearch search = {
        .starpu = starpu, .volume_before = volume_before, .free_from = free_from};
    infer_parents(&search);
    gather_partitions(&search);
    g_free(search.activity);
    g_free(search.activity_from);
}
