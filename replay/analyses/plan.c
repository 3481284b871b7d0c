#include "replay/analyses/plan.h"

#include "base/bit_set.h"
#include "base/heap.h"
#include "base/range_max.h"

#include <string.h>

/* The use after the last of the step that starts with `first`. `bytes` gets the sum of their sizes,
 * and `room` that of the room that they take. */
static uint32_t step_end(Caching problem, uint32_t first, uint64_t *bytes, uint64_t *room)
{
    uint32_t end = first;
    *bytes = *room = 0;
    do {
        *bytes += problem.uses[end].bytes;
        *room += problem.uses[end].room;
    } while (!problem.uses[end++].ends_step && end < problem.count);
    return end;
}

/* By use: the earlier use whose content it reads, or NONE. */
static uint32_t *find_previous_uses(Caching problem)
{
    uint32_t *previous = g_new(uint32_t, problem.count + 1);
    memset(previous, 0xff, (problem.count + 1) * sizeof *previous);
    for (uint32_t i = 0; i < problem.count; i++)
        if (problem.uses[i].next != NONE)
            previous[problem.uses[i].next] = i;
    return previous;
}

uint8_t *plan_by_next_use(Caching problem, uint64_t *most_held)
{
    const Use *uses = problem.uses;
    uint8_t *plan = g_new0(uint8_t, problem.count + 1);
    g_autofree uint32_t *previous = find_previous_uses(problem);
    g_autoptr(BitSet) awaited = bit_set_new(problem.count); /* the uses whose tiles are held */
    uint64_t held = 0, bytes = 0, step = 0;
    *most_held = 0;
    for (uint32_t first = 0, end = 0; first < problem.count; first = end) {
        end = step_end(problem, first, &bytes, &step);
        for (uint32_t i = first; i < end; i++) {
            if (bit_set_remove(awaited, i)) {
                plan[previous[i]] = TRUE;
                held -= uses[previous[i]].room;
            }
        }
        while (held > 0 && held + step > problem.room) {
            uint32_t last = bit_set_last(awaited);
            bit_set_remove(awaited, last);
            held -= uses[previous[last]].room;
        }
        *most_held = MAX(*most_held, held + step);
        for (uint32_t i = first; i < end; i++) {
            if (uses[i].next != NONE) {
                bit_set_add(awaited, uses[i].next);
                held += uses[i].room;
            }
        }
    }
    return plan;
}

uint64_t plan_bound_on_bytes(Caching problem)
{
    const Use *uses = problem.uses;
    /* By use: how much of its tile need not be loaded, and how much of that takes room until then.
     * A tile that grows meanwhile needs no load for the growth. */
    g_autofree uint64_t *spared = g_new0(uint64_t, problem.count + 1);
    g_autofree uint64_t *kept = g_new0(uint64_t, problem.count + 1);
    g_autoptr(BitSet) awaited = bit_set_new(problem.count);
    uint64_t loaded = 0, held = 0, step = 0, room = 0;
    for (uint32_t first = 0, end = 0; first < problem.count; first = end) {
        end = step_end(problem, first, &step, &room);
        for (uint32_t i = first; i < end; i++) {
            bit_set_remove(awaited, i);
            held -= kept[i];
            loaded += use_needs_load(&uses[i]) ? uses[i].bytes - spared[i] : 0;
        }
        while (held > 0 && held + step > problem.room) {
            uint32_t last = bit_set_last(awaited);
            uint64_t part = MIN(kept[last], held + step - problem.room);
            kept[last] -= part;
            spared[last] -= part;
            held -= part;
            if (kept[last] == 0)
                bit_set_remove(awaited, last);
        }
        for (uint32_t i = first; i < end; i++) {
            uint32_t next = uses[i].next;
            if (next == NONE)
                continue;
            bit_set_add(awaited, next);
            spared[next] = uses[next].bytes;
            kept[next] = MIN(uses[i].bytes, uses[next].bytes);
            held += kept[next];
        }
    }
    return loaded;
}

uint8_t *plan_by_age(Caching problem, gboolean use_renews)
{
    const Use *uses = problem.uses;
    uint8_t *plan = g_new0(uint8_t, problem.count + 1);
    g_autofree uint32_t *previous = find_previous_uses(problem);
    g_autofree uint32_t *since =
        g_new0(uint32_t, problem.count + 1); /* by use: its age counts from there */
    g_autofree uint32_t *places = g_new(uint32_t, problem.count + 1);
    memset(places, 0xff, (problem.count + 1) * sizeof *places);
    Heap *kept = heap_new(places);
    uint64_t held = 0, bytes = 0, step = 0;
    for (uint32_t first = 0, end = 0; first < problem.count; first = end) {
        end = step_end(problem, first, &bytes, &step);
        for (uint32_t i = first; i < end; i++) {
            since[i] = i;
            if (previous[i] == NONE || !heap_has(kept, previous[i]))
                continue;
            heap_remove(kept, previous[i]);
            held -= uses[previous[i]].room;
            plan[previous[i]] = TRUE;
            since[i] = use_renews ? i : since[previous[i]];
        }
        while (held > 0 && held + step > problem.room) {
            held -= uses[heap_first(kept)].room;
            heap_remove(kept, heap_first(kept));
        }
        for (uint32_t i = first; i < end; i++) {
            if (uses[i].next != NONE) {
                heap_set(kept, i, since[i]);
                held += uses[i].room;
            }
        }
    }
    heap_free(kept);
    return plan;
}

uint8_t *plan_as_recorded(Caching problem)
{
    uint8_t *plan = g_new0(uint8_t, problem.count + 1);
    for (uint32_t i = 0; i < problem.count; i++)
        plan[i] = problem.uses[i].next != NONE && problem.uses[problem.uses[i].next].stayed;
    return plan;
}

/* By use: the number of its step. The count of the steps follows the last. */
static uint32_t *number_steps(Caching problem)
{
    uint32_t *steps = g_new0(uint32_t, problem.count + 1);
    for (uint32_t i = 0; i < problem.count; i++)
        steps[i + 1] = steps[i] + (problem.uses[i].ends_step || i + 1 == problem.count);
    return steps;
}

/* By step: the room that is taken then. A step counts as no larger than the room. `plan` may be
 * NULL.
 */
static uint64_t *room_taken(Caching problem, const uint32_t *steps, const uint8_t *plan)
{
    uint32_t n_steps = steps[problem.count];
    uint64_t *taken = g_new0(uint64_t, n_steps + 1);
    for (uint32_t i = 0; plan && i < problem.count; i++) {
        if (plan[i]) { /* as differences from the step before, which wrap around below 0 */
            taken[steps[i] + 1] += problem.uses[i].room;
            taken[steps[problem.uses[i].next]] -= problem.uses[i].room;
        }
    }
    uint64_t kept = 0, bytes = 0, own = 0;
    for (uint32_t first = 0, step = 0; first < problem.count; step++) {
        first = step_end(problem, first, &bytes, &own);
        kept += taken[step];
        taken[step] = kept + MIN(own, problem.room);
    }
    return taken;
}

gboolean plan_fits(Caching problem, const uint8_t *plan)
{
    g_autofree uint32_t *steps = number_steps(problem);
    g_autofree uint64_t *taken = room_taken(problem, steps, plan);
    for (uint32_t i = 0; i < steps[problem.count]; i++)
        if (taken[i] > problem.room)
            return FALSE;
    return TRUE;
}

/* A copy that might be kept, from one use to the next. */
typedef struct {
    double cost; /* its room, times the steps in between */
    uint32_t use;
    gboolean preferred;
} Stay;

static int by_preference_and_cost(gconstpointer left, gconstpointer right)
{
    const Stay *a = left, *b = right;
    return a->preferred != b->preferred ? COMPARE(b->preferred, a->preferred)
                                        : COMPARE(a->cost, b->cost);
}

uint8_t *plan_filled(Caching problem, const uint8_t *start)
{
    const Use *uses = problem.uses;
    gboolean fits = start && plan_fits(problem, start);
    uint8_t *plan = fits ? g_memdup2(start, problem.count + 1) : g_new0(uint8_t, problem.count + 1);
    g_autofree uint32_t *steps = number_steps(problem);
    g_autoptr(GArray) stays = g_array_new(FALSE, FALSE, sizeof(Stay));
    for (uint32_t i = 0; i < problem.count; i++) {
        if (uses[i].next == NONE || plan[i])
            continue;
        Stay stay = {(double)uses[i].room * (steps[uses[i].next] - steps[i] - 1), i,
                     start && start[i]};
        g_array_append_val(stays, stay);
    }
    g_array_sort(stays, by_preference_and_cost);

    g_autofree uint64_t *before = room_taken(problem, steps, plan);
    g_autoptr(RangeMax) taken = range_max_new(before, steps[problem.count]);
    for (guint i = 0; i < stays->len; i++) {
        uint32_t use = g_array_index(stays, Stay, i).use;
        uint32_t first = steps[use] + 1, end = steps[uses[use].next];
        plan[use] =
            first >= end || range_max_of(taken, first, end) + uses[use].room <= problem.room;
        if (plan[use])
            range_max_add(taken, first, end, uses[use].room);
    }
    return plan;
}

PlanCost plan_cost(Caching problem, const uint8_t *plan)
{
    const Use *uses = problem.uses;
    g_autofree uint8_t *resident = g_new0(uint8_t, problem.count + 1);
    PlanCost cost = {0};
    gboolean whole_missed = FALSE;
    for (uint32_t i = 0; i < problem.count; i++) {
        gboolean missed = !resident[i] && use_needs_load(&uses[i]);
        gboolean loaded = missed && !(uses[i].came_with_whole && whole_missed);
        cost.loads += loaded;
        cost.first_loads += loaded && uses[i].first_on_kind;
        cost.bytes += missed ? uses[i].bytes : 0;
        whole_missed = (whole_missed || (missed && uses[i].came_with_whole)) && !uses[i].ends_step;
        if (plan[i])
            resident[uses[i].next] = TRUE;
    }
    return cost;
}
