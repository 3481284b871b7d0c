#include "replay/analyses/optimal.h"

#include "replay/analyses/plan.h"

/* In a run with more uses than this, only the plans that take linear time are tried. The others
 * would take longer than reading the trace. */
#define MOST_USES_SEARCHED 100000

typedef struct {
    Caching problem;
    uint8_t *plan; /* with the fewest loads so far, and of those the fewest bytes; or NULL */
    PlanCost cost;
    uint64_t fewest_bytes, most_held;
} Search;

static Caching problem_of(const Demand *demand, uint32_t node, uint64_t room)
{
    Caching problem = {.room = room};
    problem.uses = demand_uses(demand, node, &problem.count);
    return problem;
}

/* Takes over the plan, which must fit. */
static void consider(Search *search, uint8_t *plan)
{
    PlanCost cost = plan_cost(search->problem, plan);
    search->fewest_bytes = MIN(search->fewest_bytes, cost.bytes);
    if (search->plan && (cost.loads > search->cost.loads ||
                         (cost.loads == search->cost.loads && cost.bytes >= search->cost.bytes))) {
        g_free(plan);
        return;
    }
    g_free(search->plan);
    search->plan = plan;
    search->cost = cost;
}

static Search search_plans(const Demand *demand, uint32_t node, uint64_t room)
{
    Caching problem = problem_of(demand, node, room);
    Search search = {problem, .fewest_bytes = UINT64_MAX};
    consider(&search, plan_by_next_use(problem, &search.most_held));
    if (!demand_has_mixed_sizes(demand, node) || room == UNLIMITED)
        return search;

    g_autofree uint8_t *recorded = plan_as_recorded(problem);
    if (demand_length(demand) > MOST_USES_SEARCHED) {
        if (plan_fits(problem, recorded))
            consider(&search, g_steal_pointer(&recorded));
        return search;
    }
    g_autofree uint8_t *by_last_use = plan_by_age(problem, TRUE);
    g_autofree uint8_t *by_arrival = plan_by_age(problem, FALSE);
    consider(&search, plan_filled(problem, search.plan));
    consider(&search, plan_filled(problem, NULL));
    consider(&search, plan_filled(problem, recorded));
    consider(&search, plan_filled(problem, by_last_use));
    consider(&search, plan_filled(problem, by_arrival));
    return search;
}

Optimum optimum_of(const Demand *demand, uint32_t node, uint64_t room)
{
    Search search = search_plans(demand, node, room);
    g_free(search.plan);
    return (Optimum){search.cost.loads, search.cost.first_loads, search.fewest_bytes,
                     search.most_held};
}

uint8_t *optimum_plan(const Demand *demand, uint32_t node, uint64_t room)
{
    return search_plans(demand, node, room).plan;
}

uint64_t optimum_bound_on_bytes(const Demand *demand, uint32_t node, uint64_t room)
{
    return plan_bound_on_bytes(problem_of(demand, node, room));
}
