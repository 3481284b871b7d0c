/* A role is a kernel, a place among its operands, and a form of data. Two tiles that ever have the
 * same role are of one kind: what one kernel writes and the next reads is, say, the multipoles. */
#include "replay/build/kinds.h"

#include "base/sets.h"

/* With fewer tiles, or more kinds, a block for each kind would say less than one for all. */
#define FEWEST_TILES 16
#define MOST_KINDS 24

/* So many tiles of a kind that are registered with no task between them belong together, as those
 * of one front of a sparse matrix do; unless the program does that all the time. */
#define FEWEST_IN_BATCH 8
#define MOST_BATCHES 64

typedef struct {
    const char *kernel; /* NULL only where `place` is NONE */
    uint32_t place;     /* NONE for the role of the tiles that no task uses */
    uint32_t form;
    uint32_t first; /* the candidate that first had it */
    uint32_t uses;
    gboolean writes;
} OperandRole;

typedef struct {
    const OperandRole *named_after;
    uint32_t n_tiles;
    uint32_t n_batches; /* of at least FEWEST_IN_BATCH */
} Kind;

#define CANDIDATE(candidates, i) (&g_array_index(candidates, TileCandidate, i))

static gboolean is_anonymous(const TileCandidate *candidate)
{
    return !candidate->handle->name && candidate->handle->dimensions == 0;
}

/* Tells a vector from a matrix, and either from a handle that holds nothing. */
static uint32_t form_of(const Handle *handle)
{
    return (uint8_t)handle->layout;
}

static guint hash_role(gconstpointer key)
{
    const OperandRole *role = key;
    return map_hash(role->kernel) + 31 * (role->place + 31 * role->form);
}

static gboolean same_role(gconstpointer left, gconstpointer right)
{
    const OperandRole *a = left, *b = right;
    return a->kernel == b->kernel && a->place == b->place && a->form == b->form;
}

/* Joins the set of `wanted.first` to that of the others in the role. */
static void play_role(GHashTable *roles, uint32_t *leaders, OperandRole wanted)
{
    OperandRole *role = g_hash_table_lookup(roles, &wanted);
    if (!role)
        g_hash_table_add(roles, role = g_memdup2(&wanted, sizeof wanted));
    role->uses++;
    role->writes |= wanted.writes;
    leaders[sets_leader(leaders, wanted.first)] = sets_leader(leaders, role->first);
}

static GHashTable *find_roles(const Run *run, const Trace *trace, const uint32_t *places,
                              GArray *candidates, const uint32_t *candidate_of, uint32_t *leaders)
{
    GHashTable *roles = g_hash_table_new_full(hash_role, same_role, g_free, NULL);
    g_autofree uint8_t *used = g_new0(uint8_t, candidates->len + 1);
    for (guint i = 0; i < trace->operands->len; i++) {
        const TraceOperand *operand = TRACE_OPERAND(trace, i);
        uint32_t index = candidate_of[operand->handle];
        if (index == NONE || !is_anonymous(CANDIDATE(candidates, index)))
            continue;
        used[index] = TRUE;
        play_role(roles, leaders,
                  (OperandRole){run->tasks[operand->task].name, places[i],
                                form_of(CANDIDATE(candidates, index)->handle), index,
                                .writes = access_writes(operand->access)});
    }
    for (guint i = 0; i < candidates->len; i++)
        if (!used[i] && is_anonymous(CANDIDATE(candidates, i)))
            play_role(roles, leaders, (OperandRole){.place = NONE, .first = i});
    return roles;
}

/* A kind is named after the kernel that writes it most, or else reads it most. That does not
 * depend on the order of the tasks, so the runs of one program agree. */
static gboolean names_better(const OperandRole *role, const OperandRole *other)
{
    if (role->writes != other->writes)
        return role->writes;
    return role->uses != other->uses ? role->uses > other->uses
                                     : g_strcmp0(role->kernel, other->kernel) < 0;
}

static const char *name_after(const OperandRole *role)
{
    return text_intern_printf("%s %s", role->kernel, role->writes ? "output" : "input");
}

/* Returns a Kind for each candidate; those of the sets' leaders are filled in. `batches` gains the
 * count of tiles of each leader and batch. */
static Kind *describe_kinds(GArray *candidates, GHashTable *roles, uint32_t *leaders,
                            GHashTable *batches)
{
    Kind *kinds = g_new0(Kind, candidates->len + 1);
    GHashTableIter each;
    g_hash_table_iter_init(&each, roles);
    for (gpointer key; g_hash_table_iter_next(&each, &key, NULL);) {
        const OperandRole *role = key;
        Kind *kind = &kinds[sets_leader(leaders, role->first)];
        if (role->place != NONE && (!kind->named_after || names_better(role, kind->named_after)))
            kind->named_after = role;
    }
    for (guint i = 0; i < candidates->len; i++) {
        uint32_t leader = sets_leader(leaders, i);
        uint64_t batch = map_key(leader, CANDIDATE(candidates, i)->handle->batch);
        if (!kinds[leader].named_after)
            continue;
        kinds[leader].n_tiles++;
        uint32_t count = map_get(batches, batch) == NONE ? 1 : map_get(batches, batch) + 1;
        map_set(batches, batch, count);
        kinds[leader].n_batches += count == FEWEST_IN_BATCH;
    }
    return kinds;
}

/* The same for the candidates that form one block. */
static uint64_t block_of(const TileCandidate *candidate, uint32_t leader, const Kind *kind,
                         GHashTable *batches)
{
    uint64_t batch = map_key(leader, candidate->handle->batch);
    return kind->n_batches <= MOST_BATCHES && map_get(batches, batch) >= FEWEST_IN_BATCH
               ? batch
               : map_key(leader, NONE);
}

void kinds_find(const Run *run, const Trace *trace, const uint32_t *places, GArray *candidates,
                const uint32_t *candidate_of)
{
    uint32_t anonymous = 0;
    for (guint i = 0; i < candidates->len; i++)
        anonymous += is_anonymous(CANDIDATE(candidates, i));
    if (anonymous < FEWEST_TILES)
        return;
    g_autofree uint32_t *leaders = sets_new(candidates->len);
    g_autoptr(GHashTable) roles = find_roles(run, trace, places, candidates, candidate_of, leaders);
    g_autoptr(GHashTable) batches = map_new();
    g_autofree Kind *kinds = describe_kinds(candidates, roles, leaders, batches);

    g_autoptr(GHashTable) blocks = map_new(); /* to their numbers, from 1 */
    uint32_t n_kinds = 0;
    for (guint i = 0; i < candidates->len; i++) {
        uint32_t leader = sets_leader(leaders, i);
        if (kinds[leader].n_tiles < 2)
            continue;
        n_kinds += leader == i;
        uint64_t block = block_of(CANDIDATE(candidates, i), leader, &kinds[leader], batches);
        if (map_get(blocks, block) == NONE)
            map_set(blocks, block, g_hash_table_size(blocks) + 1);
    }
    if (g_hash_table_size(blocks) < 2 || n_kinds > MOST_KINDS)
        return;
    for (guint i = 0; i < candidates->len; i++) {
        TileCandidate *candidate = CANDIDATE(candidates, i);
        uint32_t leader = sets_leader(leaders, i);
        if (kinds[leader].n_tiles < 2)
            continue;
        candidate->kind = map_get(blocks, block_of(candidate, leader, &kinds[leader], batches));
        candidate->kind_name = name_after(kinds[leader].named_after);
    }
}
