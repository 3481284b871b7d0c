#include "replay/model/final_nodes.h"

static gpointer find_final_nodes(const Run *run)
{
    g_autoptr(Cursor) end = cursor_new(run);
    cursor_seek(end, run->end);
    return g_memdup2(end->nodes, run->n_nodes * sizeof *end->nodes);
}

const NodeState *run_final_nodes(const Run *run)
{
    return run_analysis(run, find_final_nodes, g_free);
}
