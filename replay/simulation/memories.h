/* The memories of a simulated run: which node holds which tile, and what each would evict next.
 * Every change is added to a trace. transfers.c moves tiles among them. */
#pragma once

#include "base/heap.h"
#include "replay/simulation/policy.h"
#include "replay/simulation/rooms.h"
#include "replay/simulation/tile_holders.h"

/* The first are the recording's copies, with their numbers. */
typedef struct {
    uint32_t tile, node;
    gboolean resident;
    uint64_t room; /* that it takes while it is resident: see Use */
    CopyFacts facts;
    Time task_started; /* the last to use it, or -1 */
} SimulatedCopy;

typedef struct {
    uint64_t bytes;
    uint32_t home; /* the copy that it was registered with, or NONE */
    TileHolders holders;
    gboolean ever_held;
    Time registered;
} SimulatedTile;

typedef struct {
    Heap *victims; /* the resident copies that may be evicted; NULL if the node never evicts */
    uint64_t held, only_copies; /* counts of copies */
    uint64_t room_taken;
    GArray *sources; /* uint32_t: the nodes from which the recording has a link to this one */
} Memory;

typedef struct {
    const Run *run; /* the recording */
    const Policy *policy;
    const NodeRoom *rooms;
    Trace *trace; /* as run_derive() takes it */
    Time now;
    GArray *copies; /* SimulatedCopy */
    SimulatedTile *tiles;
    Memory *nodes;
    uint32_t *heap_places;
    GHashTable *copy_numbers; /* by tile and node */
    GHashTable *links;        /* the recording's, by their ends */
} Memories;

/* Valid until the next memories_copy(). */
#define SIMULATED_COPY(memories, i) (&g_array_index((memories)->copies, SimulatedCopy, i))

/* All are empty. The arguments must outlive the result. */
Memories *memories_new(const Run *run, const Policy *policy, const NodeRoom *rooms, Trace *trace);
void memories_free(Memories *memories);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Memories, memories_free)

/* The copy of the tile on the node, which is made if it is new. */
uint32_t memories_copy(Memories *memories, uint32_t tile, uint32_t node);

/* The same if it is resident, and else NONE. */
uint32_t memories_resident_copy(const Memories *memories, uint32_t tile, uint32_t node);

static inline gboolean memories_hold(const Memories *memories, uint32_t tile, uint32_t node)
{
    return memories_resident_copy(memories, tile, node) != NONE;
}

/* The copy as its tile's holders have it. RAM makes a better source than other memories, and then
 * the tile's owning rank than others. */
TileHolder memories_holder(const Memories *memories, uint32_t copy);

/* Both do nothing to a copy that is so already. One that is gained is not yet among the victims. */
void memories_gain(Memories *memories, uint32_t copy, ChangeKind kind);
void memories_lose(Memories *memories, uint32_t copy, ChangeKind kind);

/* Sets the room that the copy takes, whether or not it is resident. */
void memories_set_room(Memories *memories, uint32_t copy, uint64_t room);

/* Loses all copies of the tile. */
void memories_lose_tile(Memories *memories, uint32_t tile, ChangeKind kind);

/* Invalidates the tile's other copies, but for those that are the same memory as this one: a tile's
 * home and the copies that map it. */
void memories_write(Memories *memories, uint32_t copy);

gboolean memories_is_mapped(const Memories *memories, uint32_t copy);

/* Puts the copy among its node's victims, if it is resident, or takes it from them. */
void memories_set_evictable(Memories *memories, uint32_t copy, gboolean evictable);
