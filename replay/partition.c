#include "replay/partition.h"

#include <string.h>

#define CLASSES 16

/* Handles of one size, shape and home that might yet be partitioned. */
typedef struct {
    uint32_t sample;
    GQueue fresh, partitioned;
    const char *name; /* of the first that is fresh */
    gboolean mixed_names;
} Class;

typedef struct {
    Trace *trace;
    Time *born, *died;
    Time *free_from; /* when its last part is unregistered */
    uint64_t *bytes_before;
    uint8_t *doubtful; /* its parts may belong to a twin of another name */
    Class classes[CLASSES];
    unsigned n_classes, oldest;
} Search;

/* The one dimension in which `part` is smaller than `whole`, or -1. */
static int cut_axis(const Handle *whole, const Handle *part)
{
    int axis = -1;
    for (int i = 0; i < 3; i++) {
        if (whole->shape[i] == part->shape[i])
            continue;
        if (axis >= 0 || part->shape[i] == 0 || part->shape[i] > whole->shape[i])
            return -1;
        axis = i;
    }
    return axis;
}

/* How many handles from `first` on make up `whole`, or 0. */
static uint32_t count_parts(const Search *search, const Handle *whole, uint32_t first)
{
    const Handle *handles = TRACE_HANDLE(search->trace, 0);
    int axis = cut_axis(whole, &handles[first]);
    if (axis < 0 || (whole->dimensions > 0 && handles[first].dimensions > 0))
        return 0;
    uint32_t low = first, high = search->trace->handles->len;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (search->bytes_before[middle] - search->bytes_before[first] < whole->bytes)
            low = middle + 1;
        else
            high = middle;
    }
    if (search->bytes_before[low] - search->bytes_before[first] != whole->bytes)
        return 0;
    for (uint32_t i = low; i-- > first;)
        if (cut_axis(whole, &handles[i]) != axis || handles[i].home != whole->home ||
            handles[i].rank != whole->rank)
            return 0;
    return low - first;
}

static GQueue *queue_with_candidate(Search *search, Class *class, Time now)
{
    GQueue *queues[] = {&class->fresh, &class->partitioned};
    for (size_t i = 0; i < G_N_ELEMENTS(queues); i++) {
        while (queues[i]->length > 0 && search->died[GPOINTER_TO_UINT(queues[i]->head->data)] < now)
            g_queue_pop_head(queues[i]);
        if (queues[i]->length > 0 &&
            search->free_from[GPOINTER_TO_UINT(queues[i]->head->data)] <= now)
            return queues[i];
    }
    return NULL;
}

/* Returns how many handles from `first` on were given a parent: the smallest that fits. */
static uint32_t adopt(Search *search, uint32_t first)
{
    Class *best = NULL;
    GQueue *best_queue = NULL;
    uint32_t fewest = UINT32_MAX;
    for (unsigned c = 0; c < search->n_classes; c++) {
        Class *class = &search->classes[c];
        GQueue *queue = queue_with_candidate(search, class, search->born[first]);
        uint32_t count =
            queue ? count_parts(search,
                                TRACE_HANDLE(search->trace, GPOINTER_TO_UINT(queue->head->data)),
                                first)
                  : 0;
        if (count > 0 && count < fewest) {
            best = class;
            best_queue = queue;
            fewest = count;
        }
    }
    if (!best)
        return 0;
    uint32_t parent = GPOINTER_TO_UINT(g_queue_pop_head(best_queue));
    g_queue_push_tail(&best->partitioned, GUINT_TO_POINTER(parent));
    search->doubtful[parent] = best->mixed_names;
    for (uint32_t i = first; i < first + fewest; i++) {
        TRACE_HANDLE(search->trace, i)->parent = parent;
        search->free_from[parent] = MAX(search->free_from[parent], search->died[i]);
    }
    return fewest;
}

static void clear_class(Class *class)
{
    g_queue_clear(&class->fresh);
    g_queue_clear(&class->partitioned);
}

static void offer(Search *search, uint32_t index)
{
    const Handle *handle = TRACE_HANDLE(search->trace, index);
    Class *class = NULL;
    for (unsigned c = 0; c < search->n_classes && !class; c++) {
        const Handle *sample = TRACE_HANDLE(search->trace, search->classes[c].sample);
        if (sample->bytes == handle->bytes && sample->home == handle->home &&
            sample->rank == handle->rank &&
            memcmp(sample->shape, handle->shape, sizeof handle->shape) == 0)
            class = &search->classes[c];
    }
    if (!class) {
        class = &search->classes[search->n_classes < CLASSES ? search->n_classes++
                                                             : search->oldest++ % CLASSES];
        clear_class(class);
        class->sample = index;
    }
    if (class->fresh.length == 0) {
        class->name = handle->name;
        class->mixed_names = FALSE;
    }
    class->mixed_names |= class->name != handle->name;
    g_queue_push_tail(&class->fresh, GUINT_TO_POINTER(index));
}

static void infer_parents(Trace *trace, const uint8_t *used, uint8_t *doubtful)
{
    uint32_t count = trace->handles->len;
    g_autofree Time *times = g_new0(Time, 3 * (size_t)count);
    g_autofree uint64_t *bytes_before = g_new0(uint64_t, count + 1);
    Search search = {.trace = trace,
                     .born = times,
                     .died = times + count,
                     .free_from = times + 2 * (size_t)count,
                     .bytes_before = bytes_before,
                     .doubtful = doubtful};
    for (uint32_t i = 0; i < count; i++) {
        search.died[i] = NEVER;
        bytes_before[i + 1] = bytes_before[i] + TRACE_HANDLE(trace, i)->bytes;
    }
    for (guint i = 0; i < trace->changes->len; i++) {
        const Change *change = TRACE_CHANGE(trace, i);
        if (change->kind == CHANGE_REGISTER || change->kind == CHANGE_UNREGISTER)
            (change->kind == CHANGE_REGISTER ? search.born : search.died)[change->tile] =
                change->time;
    }
    for (uint32_t i = 0, adopted_until = 0; i < count; i++) {
        const Handle *handle = TRACE_HANDLE(trace, i);
        if (handle->parent_known || handle->shape[0] == 0 || handle->bytes == 0)
            continue;
        if (i >= adopted_until)
            adopted_until = i + adopt(&search, i);
        if (!used[i])
            offer(&search, i);
    }
    for (unsigned c = 0; c < search.n_classes; c++)
        clear_class(&search.classes[c]);
}

typedef struct {
    uint32_t offset[3];
    uint32_t filled; /* along the axis of its current partition */
    gboolean placed;
} Place;

/* Matrices are stored by columns, so the contiguous dimension counts rows. */
static void place_part(Trace *trace, Place *places, uint32_t index)
{
    Handle *part = TRACE_HANDLE(trace, index);
    const Handle *whole = TRACE_HANDLE(trace, part->parent);
    Place *parent = &places[part->parent], *place = &places[index];
    int axis = cut_axis(whole, part);
    place->placed = axis >= 0 && (parent->placed || whole->parent == NONE);
    if (!place->placed)
        return;
    memcpy(place->offset, parent->offset, sizeof place->offset);
    place->offset[axis] += parent->filled;
    parent->filled = (parent->filled + part->shape[axis]) % whole->shape[axis];
    if (part->dimensions > 0)
        return;
    unsigned dimensions = part->shape[2] ? 3 : part->shape[1] ? 2 : 1;
    part->dimensions = dimensions;
    part->origin = GRID_PARTITION;
    part->coordinates[0] = (int32_t)(place->offset[dimensions > 1] & INT32_MAX);
    part->coordinates[1] = dimensions > 1 ? (int32_t)(place->offset[0] & INT32_MAX) : 0;
    part->coordinates[2] = (int32_t)(place->offset[2] & INT32_MAX);
}

uint32_t *partition_recover(Trace *trace, const uint8_t *used)
{
    uint32_t count = trace->handles->len;
    uint32_t *roots = g_new(uint32_t, count + 1);
    if (count == 0)
        return roots;
    g_autofree uint8_t *doubtful = g_new0(uint8_t, count);
    g_autofree Place *places = g_new0(Place, count);
    infer_parents(trace, used, doubtful);
    for (uint32_t i = 0; i < count; i++) {
        Handle *handle = TRACE_HANDLE(trace, i);
        if (handle->parent >= i)
            handle->parent = NONE;
        roots[i] = handle->parent == NONE ? i : roots[handle->parent];
        if (handle->parent == NONE)
            continue;
        if (!handle->name && !doubtful[handle->parent])
            handle->name = TRACE_HANDLE(trace, handle->parent)->name;
        place_part(trace, places, i);
    }
    return roots;
}
