/* From partitions to tiles. Of several partitionings of a whole, one is drawn, and its smallest
 * parts are the tiles. Every other handle of the family stands for the tiles that it contains. */
#include "replay/readers/starpu/starpu_private.h"

#include <string.h>

typedef struct {
    uint32_t offset[MAX_DIMENSIONS]; /* in its root, in elements */
    gboolean placed;                 /* that offset is known */
    uint32_t drawn;                  /* which of its partitions is, or NONE */
    uint64_t tiles, active_tiles;    /* that it is then drawn as */
} PartPlacement;

typedef struct {
    Starpu *starpu;
    PartPlacement *parts; /* by handle */
    StarpuRemarks *remarks;
} PartChoice;

/* Matrices are stored by columns, so the contiguous dimension counts rows. */
static void set_coordinates(Handle *handle, const PartPlacement *part)
{
    handle->origin = GRID_PARTITION;
    while (handle->dimensions < MAX_DIMENSIONS && handle->shape[handle->dimensions])
        handle->dimensions++;
    for (unsigned i = 0; i < handle->dimensions; i++) {
        unsigned axis = handle->dimensions > 1 && i < 2 ? 1 - i : i;
        handle->coordinates[i] = (int32_t)(part->offset[axis] & INT32_MAX);
    }
}

/* The parts of sparse and shadow filters repeat some bytes of their whole, which count once. */
static void fit_sizes(const Starpu *starpu, const Partition *partition)
{
    uint64_t room = STARPU_DESCRIPTION(starpu, partition->whole)->bytes;
    double total = 0;
    for (uint32_t i = 0; i < partition->n_members; i++)
        total += (double)STARPU_DESCRIPTION(starpu, STARPU_MEMBER(starpu, partition, i))->bytes;
    for (uint32_t i = 0; i < partition->n_members && room > 0 && total > (double)room; i++) {
        Handle *part = STARPU_DESCRIPTION(starpu, STARPU_MEMBER(starpu, partition, i));
        uint64_t share = (uint64_t)((double)part->bytes / total * (double)MIN(room, LIMIT_BYTES));
        total -= (double)part->bytes;
        part->bytes = share;
        room -= share;
    }
}

/* A part with no name or coordinates gets its whole's name, and its place in the root. */
static void describe_parts(const PartChoice *choice, const Partition *partition)
{
    const Starpu *starpu = choice->starpu;
    const StarpuHandle *whole = STARPU_HANDLE(starpu, partition->whole);
    const Handle *outer = STARPU_DESCRIPTION(starpu, partition->whole);
    const PartPlacement *parent = &choice->parts[partition->whole];
    uint32_t filled = 0;
    for (uint32_t i = 0; i < partition->n_members; i++) {
        uint32_t index = STARPU_MEMBER(starpu, partition, i);
        Handle *handle = STARPU_DESCRIPTION(starpu, index);
        PartPlacement *part = &choice->parts[index];
        handle->root = starpu->first_handle + whole->root;
        if (!handle->name && !whole->name_doubtful)
            handle->name = outer->name;
        int axis = starpu_cut_axis(outer, handle);
        gboolean same = outer->shape[0] > 0 && partition->n_members == 1 &&
                        memcmp(outer->shape, handle->shape, sizeof outer->shape) == 0;
        part->placed = (axis >= 0 || same) && (parent->placed || whole->parent == NONE);
        if (!part->placed)
            continue;
        memcpy(part->offset, parent->offset, sizeof part->offset);
        part->offset[MAX(axis, 0)] += filled;
        filled += handle->shape[MAX(axis, 0)];
        if (handle->dimensions == 0)
            set_coordinates(handle, part);
    }
    fit_sizes(starpu, partition);
}

/* The partitioning with the most tiles in use wins; then the finest; then the first. */
static void choose_partition(const PartChoice *choice, uint32_t whole)
{
    const Starpu *starpu = choice->starpu;
    PartPlacement *best = &choice->parts[whole];
    best->drawn = NONE;
    for (uint32_t p = starpu->first_partition[whole]; p != NONE;
         p = STARPU_PARTITION(starpu, p)->next) {
        const Partition *partition = STARPU_PARTITION(starpu, p);
        uint64_t tiles = 0, active = 0;
        for (uint32_t i = 0; i < partition->n_members; i++) {
            tiles += choice->parts[STARPU_MEMBER(starpu, partition, i)].tiles;
            active += choice->parts[STARPU_MEMBER(starpu, partition, i)].active_tiles;
        }
        if (active > best->active_tiles || (active == best->active_tiles && tiles > best->tiles)) {
            best->drawn = p;
            best->tiles = tiles;
            best->active_tiles = active;
        }
    }
    if (best->drawn == NONE) {
        best->tiles = 1;
        best->active_tiles = STARPU_HANDLE(starpu, whole)->first_active != NONE;
    }
}

/* Lists the tiles depth first, so that those of each drawn whole lie together. */
static void list_drawn(const PartChoice *choice, uint32_t index)
{
    const Starpu *starpu = choice->starpu;
    Handle *handle = STARPU_DESCRIPTION(starpu, index);
    uint32_t drawn = choice->parts[index].drawn;
    handle->first_part = starpu->trace->parts->len;
    handle->no_tile = drawn != NONE;
    if (drawn == NONE)
        trace_add_part(starpu->trace, starpu->first_handle + index);
    for (uint32_t i = 0; drawn != NONE && i < STARPU_PARTITION(starpu, drawn)->n_members; i++)
        list_drawn(choice, STARPU_MEMBER(starpu, STARPU_PARTITION(starpu, drawn), i));
    handle->n_parts = starpu->trace->parts->len - handle->first_part;
}

static uint64_t bytes_of_tiles(const Starpu *starpu, uint32_t index)
{
    const Handle *handle = STARPU_DESCRIPTION(starpu, index);
    uint64_t bytes = 0;
    for (uint32_t i = handle->first_part; i < handle->first_part + handle->n_parts; i++)
        bytes +=
            TRACE_HANDLE(starpu->trace, g_array_index(starpu->trace->parts, uint32_t, i))->bytes;
    return bytes;
}

static gboolean contains(const PartChoice *choice, uint32_t outer, uint32_t inner)
{
    const PartPlacement *a = &choice->parts[outer], *b = &choice->parts[inner];
    const uint32_t *a_shape = STARPU_DESCRIPTION(choice->starpu, outer)->shape;
    const uint32_t *b_shape = STARPU_DESCRIPTION(choice->starpu, inner)->shape;
    for (int i = 0; i < MAX_DIMENSIONS; i++)
        if (b->offset[i] < a->offset[i] || b->offset[i] + b_shape[i] > a->offset[i] + a_shape[i])
            return FALSE;
    return a->placed && b->placed;
}

/* Lists, for a part that is not drawn, those tiles of `drawn` that lie wholly within it. */
static void list_contained(const PartChoice *choice, uint32_t index, uint32_t drawn)
{
    const Starpu *starpu = choice->starpu;
    Trace *trace = starpu->trace;
    Handle *handle = STARPU_DESCRIPTION(starpu, index);
    const Handle *ancestor = STARPU_DESCRIPTION(starpu, drawn);
    handle->first_part = trace->parts->len;
    for (uint32_t i = 0; i < ancestor->n_parts && !trace->error; i++) {
        uint32_t tile = g_array_index(trace->parts, uint32_t, ancestor->first_part + i);
        if (contains(choice, index, tile - starpu->first_handle))
            trace_add_part(trace, tile);
    }
    handle->n_parts = trace->parts->len - handle->first_part;
    choice->remarks->hidden_partitions |=
        STARPU_HANDLE(starpu, index)->used && bytes_of_tiles(starpu, index) < handle->bytes;
}

static gboolean same_cut(const Starpu *starpu, const Partition *a, const Partition *b)
{
    for (uint32_t i = 0; i < a->n_members && a->n_members == b->n_members; i++)
        if (memcmp(STARPU_DESCRIPTION(starpu, STARPU_MEMBER(starpu, a, i))->shape,
                   STARPU_DESCRIPTION(starpu, STARPU_MEMBER(starpu, b, i))->shape,
                   MAX_DIMENSIONS * sizeof(uint32_t)) != 0)
            return FALSE;
    return a->n_members == b->n_members;
}

/* Gives their tiles to the handles below `index` that are not drawn. `drawn` is the smallest drawn
 * handle that contains `index`, and `exact` says that the two cover the same data. */
static void list_undrawn(const PartChoice *choice, uint32_t index, uint32_t drawn, gboolean exact)
{
    const Starpu *starpu = choice->starpu;
    uint32_t chosen = exact ? choice->parts[drawn].drawn : NONE;
    for (uint32_t p = starpu->first_partition[index]; p != NONE;
         p = STARPU_PARTITION(starpu, p)->next) {
        const Partition *partition = STARPU_PARTITION(starpu, p);
        const Partition *model = chosen == NONE ? NULL : STARPU_PARTITION(starpu, chosen);
        gboolean repeats = model && same_cut(starpu, partition, model);
        for (uint32_t i = 0; i < partition->n_members; i++) {
            uint32_t part = STARPU_MEMBER(starpu, partition, i);
            uint32_t counterpart = repeats ? STARPU_MEMBER(starpu, model, i) : drawn;
            Handle *handle = STARPU_DESCRIPTION(starpu, part);
            handle->no_tile |= part != counterpart;
            if (repeats) {
                handle->first_part = STARPU_DESCRIPTION(starpu, counterpart)->first_part;
                handle->n_parts = STARPU_DESCRIPTION(starpu, counterpart)->n_parts;
            } else {
                list_contained(choice, part, drawn);
            }
            list_undrawn(choice, part, counterpart, repeats);
        }
    }
}

void starpu_choose_parts(Starpu *starpu, StarpuRemarks *remarks)
{
    if (starpu->partitions->len == 0)
        return;
    g_autofree PartPlacement *parts = g_new0(PartPlacement, starpu->handles->len);
    PartChoice choice = {starpu, parts, remarks};

    /* A whole is registered before its parts, and partitions are in the order of their wholes. */
    for (guint i = 0; i < starpu->partitions->len; i++)
        describe_parts(&choice, STARPU_PARTITION(starpu, i));
    for (guint i = starpu->handles->len; i-- > 0;)
        choose_partition(&choice, i);
    for (guint i = 0; i < starpu->handles->len && !starpu->trace->error; i++) {
        if (STARPU_HANDLE(starpu, i)->is_whole && STARPU_HANDLE(starpu, i)->parent == NONE) {
            list_drawn(&choice, i);
            list_undrawn(&choice, i, i, TRUE);
            remarks->partial_partitions |=
                bytes_of_tiles(starpu, i) < STARPU_DESCRIPTION(starpu, i)->bytes;
        }
    }
}
