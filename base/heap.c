#include "base/heap.h"

typedef struct {
    uint64_t key;
    uint32_t item;
} HeapEntry;

/* No entry has a lower key than its parent, which for entry i is entry (i - 1) / 2. */
struct Heap {
    GArray *entries;
    uint32_t *places; /* by item: its entry */
};

#define ENTRY(heap, i) g_array_index((heap)->entries, HeapEntry, i)

Heap *heap_new(uint32_t *places)
{
    Heap *heap = g_new(Heap, 1);
    heap->entries = g_array_new(FALSE, FALSE, sizeof(HeapEntry));
    heap->places = places;
    return heap;
}

void heap_free(Heap *heap)
{
    g_array_unref(heap->entries);
    g_free(heap);
}

uint32_t heap_first(const Heap *heap)
{
    return heap->entries->len ? ENTRY(heap, 0).item : NONE;
}

gboolean heap_has(const Heap *heap, uint32_t item)
{
    return heap->places[item] != NONE;
}

static void put(Heap *heap, size_t place, HeapEntry entry)
{
    ENTRY(heap, place) = entry;
    heap->places[entry.item] = place;
}

/* Moves the vacant `place` up or down to where `entry` belongs, and puts that there. */
static void settle(Heap *heap, size_t place, HeapEntry entry)
{
    for (; place > 0 && entry.key < ENTRY(heap, (place - 1) / 2).key; place = (place - 1) / 2)
        put(heap, place, ENTRY(heap, (place - 1) / 2));
    for (size_t child; (child = 2 * place + 1) < heap->entries->len; place = child) {
        child +=
            child + 1 < heap->entries->len && ENTRY(heap, child + 1).key < ENTRY(heap, child).key;
        if (ENTRY(heap, child).key >= entry.key)
            break;
        put(heap, place, ENTRY(heap, child));
    }
    put(heap, place, entry);
}

void heap_set(Heap *heap, uint32_t item, uint64_t key)
{
    HeapEntry entry = {key, item};
    settle(heap,
           heap_has(heap, item) ? heap->places[item]
                                : g_array_append_val(heap->entries, entry)->len - 1,
           entry);
}

void heap_remove(Heap *heap, uint32_t item)
{
    if (!heap_has(heap, item))
        return;
    HeapEntry last = ENTRY(heap, heap->entries->len - 1);
    g_array_set_size(heap->entries, heap->entries->len - 1);
    if (last.item != item)
        settle(heap, heap->places[item], last);
    heap->places[item] = NONE;
}
