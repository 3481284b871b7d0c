/* A priority queue whose items can be taken out from anywhere. It takes no allocation for an item,
 * which makes it several times as fast as a GSequence. */
#pragma once

#include "base/map.h"

typedef struct Heap Heap;

/* Items are indices into `places`, which must be all NONE at first, and outlive the heap. Heaps
 * that never hold the same item may share it. */
Heap *heap_new(uint32_t *places);
void heap_free(Heap *heap);

/* The item with the lowest key, or NONE if the heap is empty. */
uint32_t heap_first(const Heap *heap);

/* That key. The heap must not be empty. */
uint64_t heap_first_key(const Heap *heap);

gboolean heap_has(const Heap *heap, uint32_t item);

/* Adds the item, or changes its key. */
void heap_set(Heap *heap, uint32_t item, uint64_t key);

/* Does nothing if the item is absent. */
void heap_remove(Heap *heap, uint32_t item);
