#include "base/range_max.h"

typedef struct {
    uint64_t added;    /* to all of its range */
    uint64_t greatest; /* in its range, with `added` but without what its ancestors add */
} TreeNode;

/* Node 1 is the root, and node n has the children 2n and 2n + 1. */
struct RangeMax {
    TreeNode *nodes;
    uint32_t n_leaves; /* a power of two */
};

/* A node, with the range that it covers. */
typedef struct {
    uint32_t node, first, end;
} Subtree;

static Subtree child_of(Subtree parent, gboolean right)
{
    uint32_t middle = parent.first + (parent.end - parent.first) / 2;
    return right ? (Subtree){2 * parent.node + 1, middle, parent.end}
                 : (Subtree){2 * parent.node, parent.first, middle};
}

static void update(RangeMax *tree, size_t node)
{
    TreeNode *nodes = tree->nodes;
    nodes[node].greatest =
        nodes[node].added + MAX(nodes[2 * node].greatest, nodes[2 * node + 1].greatest);
}

RangeMax *range_max_new(const uint64_t *values, uint32_t count)
{
    RangeMax *tree = g_new(RangeMax, 1);
    tree->n_leaves = 1U << g_bit_storage(count);
    tree->nodes = g_new0(TreeNode, 2 * (size_t)tree->n_leaves);
    for (uint32_t i = 0; i < count; i++)
        tree->nodes[tree->n_leaves + i].greatest = values[i];
    for (uint32_t node = tree->n_leaves - 1; node > 0; node--)
        update(tree, node);
    return tree;
}

void range_max_free(RangeMax *tree)
{
    g_free(tree->nodes);
    g_free(tree);
}

static void add_in(RangeMax *tree, Subtree at, uint32_t first, uint32_t end, uint64_t amount)
{
    if (end <= at.first || at.end <= first)
        return;
    if (first <= at.first && at.end <= end) {
        tree->nodes[at.node].added += amount;
        tree->nodes[at.node].greatest += amount;
        return;
    }
    add_in(tree, child_of(at, FALSE), first, end, amount);
    add_in(tree, child_of(at, TRUE), first, end, amount);
    update(tree, at.node);
}

void range_max_add(RangeMax *tree, uint32_t first, uint32_t end, uint64_t amount)
{
    if (first < end)
        add_in(tree, (Subtree){1, 0, tree->n_leaves}, first, end, amount);
}

static uint64_t greatest_in(const RangeMax *tree, Subtree at, uint32_t first, uint32_t end)
{
    if (end <= at.first || at.end <= first)
        return 0;
    if (first <= at.first && at.end <= end)
        return tree->nodes[at.node].greatest;
    uint64_t left = greatest_in(tree, child_of(at, FALSE), first, end);
    uint64_t right = greatest_in(tree, child_of(at, TRUE), first, end);
    return tree->nodes[at.node].added + MAX(left, right);
}

uint64_t range_max_of(const RangeMax *tree, uint32_t first, uint32_t end)
{
    return first < end ? greatest_in(tree, (Subtree){1, 0, tree->n_leaves}, first, end) : 0;
}
