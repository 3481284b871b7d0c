#include "replay/path/endings.h"

#include "base/sort.h"

GArray *endings_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Ending));
}

void endings_add(GArray *endings, uint32_t group, Time end, uint32_t index)
{
    g_array_append_vals(endings, &(Ending){end, group, index}, 1);
}

static int by_group_end_and_index(gconstpointer left, gconstpointer right)
{
    const Ending *a = left, *b = right;
    if (a->group != b->group)
        return COMPARE(a->group, b->group);
    return a->end != b->end ? COMPARE(a->end, b->end) : COMPARE(a->index, b->index);
}

void endings_sort(GArray *endings, uint32_t n_groups)
{
    sort_by_key(endings, offsetof(Ending, group), n_groups);
    sort_unless_sorted(endings, by_group_end_and_index);
}

uint32_t endings_last(GArray *endings, uint32_t group, Time time, uint32_t below)
{
    guint count =
        sorted_count_below(endings, &(Ending){time, group, below}, by_group_end_and_index);
    const Ending *last = count > 0 ? &g_array_index(endings, Ending, count - 1) : NULL;
    return last && last->group == group ? last->index : NONE;
}
