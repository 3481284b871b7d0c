#include "base/heap.h"

typedef struct {
    uint64_t key;
    uint32_t item;
} HeapEntry;

/* No entry has a lower key than its parent, which for entry i is entry (i - 1) / 2. */
struct Heap {
    HeapEntry *entries;
    uint32_t count, capacity;
    uint32_t *places; /* by item: its entry */
};

Heap *heap_new(uint32_t *places)
{
    Heap *heap = g_new0(Heap, 1);
    heap->places = places;
    return heap;
}

void heap_free(Heap *heap)
{
    g_free(heap->entries);
    g_free(heap);
}

uint32_t heap_first(const Heap *heap)
{
    return heap->count ? heap->entries[0].item : NONE;
}

uint64_t heap_first_key(const Heap *heap)
{
    return heap->entries[0].key;
}

gboolean heap_has(const Heap *heap, uint32_t item)
{
    return heap->places[item] != NONE;
}

static void put(Heap *heap, size_t place, HeapEntry entry)
{
    heap->entries[place] = entry;
    heap->places[entry.item] = place;
}

/* Moves the vacant `place` up or down to where `entry` belongs, and puts that there. */
static void settle(Heap *heap, size_t place, HeapEntry entry)
{
    const HeapEntry *entries = heap->entries;
    for (; place > 0 && entry.key < entries[(place - 1) / 2].key; place = (place - 1) / 2)
        put(heap, place, entries[(place - 1) / 2]);
    for (size_t child; (child = 2 * place + 1) < heap->count; place = child) {
        child += child + 1 < heap->count && entries[child + 1].key < entries[child].key;
        if (entries[child].key >= entry.key)
            break;
        put(heap, place, entries[child]);
    }
    put(heap, place, entry);
}

void heap_set(Heap *heap, uint32_t item, uint64_t key)
{
    if (heap->count == heap->capacity) {
        heap->capacity = 2 * heap->capacity + 2;
        heap->entries = g_renew(HeapEntry, heap->entries, heap->capacity);
    }
    settle(heap, heap_has(heap, item) ? heap->places[item] : heap->count++, (HeapEntry){key, item});
}

void heap_remove(Heap *heap, uint32_t item)
{
    if (!heap_has(heap, item))
        return;
    HeapEntry last = heap->entries[--heap->count];
    if (last.item != item)
        settle(heap, heap->places[item], last);
    heap->places[item] = NONE;
}
