#include "replay/model/node_size.h"

#include "replay/model/settings.h"

const NodeSize *node_size_for(const GArray *sizes, const Node *node, unsigned busy_kinds)
{
    const NodeSize *named = NULL, *general = NULL;
    for (guint i = 0; sizes && i < sizes->len; i++) {
        const NodeSize *size = &g_array_index(sizes, NodeSize, i);
        if (size->node && node_matches(node, size->node))
            named = size;
        else if (!size->node && node_kind_does_work(node->kind, busy_kinds))
            general = size;
    }
    return named ? named : general;
}

uint64_t node_memory_limit(const GArray *limits, const Run *run, uint32_t node, unsigned busy_kinds)
{
    const NodeSize *limit = node_size_for(limits, &run->nodes[node], busy_kinds);
    return limit ? limit->amount : settings_limit(run, node).bytes;
}
