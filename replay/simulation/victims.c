/* Which buffer a node gives up next. Under StarPU's policy these are the rules of its
 * src/datawizard/memalloc.c: a buffer's age is that of its last fetch or prefetch, and a prefetch
 * takes none that another task has prefetched. Under a plan, the age is when the plan drops it. */
#include "replay/simulation/simulation_private.h"

/* Added to an age, it puts that after those of the copies that a hint has put first. */
#define AFTER_HINTS (UINT64_C(1) << 62)

static gboolean follows_starpu(const Simulation *simulation, uint32_t node)
{
    return !simulation->plan && node_evicts(simulation, node);
}

static void group_by_size(Simulation *simulation)
{
    g_autoptr(GHashTable) groups = g_hash_table_new(map_hash, NULL);
    for (SimulatedCopy *copy = simulation->copies; copy < simulation->copies + simulation->n_copies;
         copy++) {
        if (!follows_starpu(simulation, copy->node) ||
            (simulation->setup->habits & HABIT_PLAIN_LRU))
            continue;
        gpointer key = GSIZE_TO_POINTER(copy->room * LIMIT_NODES + copy->node);
        if ((copy->reusable = g_hash_table_lookup(groups, key)))
            continue;
        copy->reusable = simulation_own(simulation, g_new(ReusableBuffers, 1));
        for (Claim claim = 0; claim < CLAIM_SOURCE; claim++)
            copy->reusable->by_claim[claim] =
                simulation_new_heap(simulation, simulation->reusable_places);
        g_hash_table_insert(groups, key, copy->reusable);
    }
}

void victims_init(Simulation *simulation)
{
    uint32_t **places[] = {&simulation->victim_places, &simulation->reusable_places,
                           &simulation->untidy_places};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        *places[i] =
            simulation_own(simulation, indices_new(simulation->n_copies, sizeof(uint32_t)));
    for (uint32_t i = 0; i < simulation->run->n_nodes; i++) {
        for (Claim claim = 0; claim < N_CLAIMS; claim++)
            simulation->nodes[i].victims[claim] =
                simulation_new_heap(simulation, simulation->victim_places);
        simulation->nodes[i].untidy = simulation_new_heap(simulation, simulation->untidy_places);
    }
    group_by_size(simulation);
}

/* `*current` is the heap that the copy is in. Either that or `heap` may be NULL. */
static void move_to(Heap **current, Heap *heap, uint32_t copy, uint64_t age)
{
    if (*current && *current != heap)
        heap_remove(*current, copy);
    if (heap)
        heap_set(heap, copy, age);
    *current = heap;
}

void victims_update(Simulation *simulation, uint32_t index)
{
    SimulatedCopy *copy = &simulation->copies[index];
    if (!node_evicts(simulation, copy->node))
        return;
    SimulatedNode *node = &simulation->nodes[copy->node];
    gboolean is_kept = simulation->plan && copy->n_reservations > 0;
    uint64_t committed = copy->n_jobs > 0 || is_kept ? copy->room : 0;
    node->committed += committed - copy->committed;
    copy->committed = committed;

    Claim claim = copy->n_readers > 0 && !is_kept ? CLAIM_SOURCE
                  : copy->n_reservations > 0      ? CLAIM_RESERVED
                                                  : CLAIM_NONE;
    gboolean may_go = copy->buffer > 0 && !copy_is_held(copy);
    gboolean is_reusable =
        may_go && copy->reusable && claim != CLAIM_SOURCE && !is_alone_on_rank(simulation, index);
    move_to(&copy->among_victims, may_go ? node->victims[claim] : NULL, index, copy->age);
    move_to(&copy->among_reusable, is_reusable ? copy->reusable->by_claim[claim] : NULL, index,
            copy->age);
}

void victims_mark_tidy(Simulation *simulation, uint32_t index, gboolean is_tidy)
{
    SimulatedCopy *copy = &simulation->copies[index];
    SimulatedNode *node = &simulation->nodes[copy->node];
    if (!follows_starpu(simulation, copy->node))
        return;
    node->n_tidy += is_tidy - copy->is_tidy;
    copy->is_tidy = is_tidy;
    if (is_tidy || copy->buffer == 0)
        heap_remove(node->untidy, index);
    else
        heap_set(node->untidy, index, copy->age);
}

void victims_touch(Simulation *simulation, uint32_t index)
{
    SimulatedCopy *copy = &simulation->copies[index];
    if (follows_starpu(simulation, copy->node)) {
        copy->age = AFTER_HINTS + ++simulation->clock;
        victims_mark_tidy(simulation, index, copy->is_tidy);
    }
    victims_update(simulation, index);
}

void victims_put_first(Simulation *simulation, uint32_t copy)
{
    simulation->copies[copy].age = ++simulation->clock;
    victims_mark_tidy(simulation, copy, TRUE);
    victims_update(simulation, copy);
}

/* `heaps` is by Claim. Only a demand may take what was prefetched. */
static uint32_t oldest(Heap *const *heaps, Urgency urgency)
{
    uint32_t unclaimed = heap_first(heaps[CLAIM_NONE]);
    uint32_t reserved = urgency == URGENCY_DEMAND ? heap_first(heaps[CLAIM_RESERVED]) : NONE;
    if (unclaimed == NONE || reserved == NONE)
        return MIN(unclaimed, reserved);
    return heap_first_key(heaps[CLAIM_NONE]) < heap_first_key(heaps[CLAIM_RESERVED]) ? unclaimed
                                                                                     : reserved;
}

uint32_t victims_first_reusable(const Simulation *simulation, uint32_t copy, Urgency urgency)
{
    const ReusableBuffers *reusable = simulation->copies[copy].reusable;
    return reusable ? oldest(reusable->by_claim, urgency) : NONE;
}

/* StarPU never evicts the source of a request, and can hang when all are. Here those go last. */
uint32_t victims_first(const Simulation *simulation, uint32_t index, Urgency urgency)
{
    const SimulatedNode *node = &simulation->nodes[index];
    uint32_t victim =
        simulation->plan ? heap_first(node->victims[CLAIM_NONE]) : oldest(node->victims, urgency);
    if (victim == NONE && urgency == URGENCY_DEMAND)
        victim = heap_first(node->victims[CLAIM_SOURCE]);
    if (victim == NONE && simulation->plan && node->committed > node->room)
        victim = heap_first(node->victims[CLAIM_RESERVED]);
    return victim;
}
