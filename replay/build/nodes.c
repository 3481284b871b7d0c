#include "replay/build/nodes.h"

#include "base/trim.h"

#include <math.h>
#include <string.h>

#define SHORT_LABEL 6 /* bytes */

static int by_id(gconstpointer left, gconstpointer right)
{
    const Node *a = left, *b = right;
    return a->rank != b->rank ? COMPARE(a->rank, b->rank) : COMPARE(a->index, b->index);
}

/* `peers` are the nodes of its rank. */
static const char *name_of(const Node *node, const Node *peers, uint32_t n_peers, gboolean ranked,
                           gboolean tiled)
{
    unsigned alike = 0, before = 0, same_device = 0;
    for (const Node *peer = peers; peer < peers + n_peers; peer++) {
        alike += peer->kind == node->kind;
        before += peer->kind == node->kind && peer < node;
        for (const Node *other = peers;
             peer->kind == node->kind && n_peers <= LIMIT_NODES_PER_PROCESS && other < peer;
             other++)
            same_device += other->kind == peer->kind && other->device == peer->device;
    }
    const char *kind = node_kind_name(node->kind);
    ShortText name = node->kind == NODE_OTHER ? short_text("%s %u", kind, node->index)
                     : node->device >= 0 && same_device == 0
                         ? short_text("%s %d", kind, node->device)
                     : alike > 1 || node->kind == NODE_GPU ? short_text("%s %u", kind, before)
                                                           : short_text("%s", kind);
    if (!tiled && n_peers == 1)
        return text_intern_printf("rank %u", node->rank);
    return text_intern(ranked ? short_text("rank %u %s", node->rank, name.text).text : name.text);
}

/* Ranks of one node each may have names of their own, as the hosts of a Paje file do. */
static void label_ranks(Run *run)
{
    g_auto(GStrv) names = g_new0(char *, run->n_nodes + 1);
    gboolean named = run->n_nodes == run->n_ranks, any_long = FALSE;
    for (uint32_t i = 0; i < run->n_nodes; i++) {
        names[i] = g_strdup(run->nodes[i].name);
        named &= g_ascii_strncasecmp(names[i], "rank", 4) != 0;
        any_long |= strlen(names[i]) > SHORT_LABEL;
    }
    if (named && any_long)
        trim_common_words(names, run->n_nodes, "-_.:/ ");
    for (uint32_t i = 0; i < run->n_nodes; i++)
        run->nodes[i].rank_label =
            text_intern(named ? names[i] : short_text("%u", run->nodes[i].rank).text);
}

static void renumber(uint32_t *node, const uint32_t *numbers)
{
    if (*node != NONE)
        *node = numbers[*node];
}

void nodes_take(Run *run, Trace *trace)
{
    g_array_sort(trace->nodes, by_id);
    uint32_t count = run->n_nodes = trace->nodes->len;
    Node *nodes = run->nodes = g_array_steal(trace->nodes, NULL);
    g_autofree uint32_t *numbers = g_new0(uint32_t, LIMIT_NODES);
    for (uint32_t i = 0; i < count; i++) {
        numbers[map_get(trace->node_ids, map_key(nodes[i].rank, nodes[i].index))] = i;
        run->n_ranks += i == 0 || nodes[i].rank != nodes[i - 1].rank;
    }
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && nodes[end].rank == nodes[first].rank)
            end++;
        for (uint32_t i = first; i < end; i++)
            if (!nodes[i].name)
                nodes[i].name = name_of(&nodes[i], &nodes[first], end - first, run->n_ranks > 1,
                                        trace->handles->len > 0 || run->n_ranks == 1);
    }
    label_ranks(run);
    for (guint i = 0; i < trace->workers->len; i++)
        renumber(&TRACE_WORKER(trace, i)->node, numbers);
    for (guint i = 0; i < trace->operands->len; i++)
        if (TRACE_OPERAND(trace, i)->node != TASK_NODE)
            TRACE_OPERAND(trace, i)->node = numbers[TRACE_OPERAND(trace, i)->node];
    for (guint i = 0; i < trace->violations->len; i++)
        renumber(&g_array_index(trace->violations, TraceViolation, i).node, numbers);
    for (guint i = 0; i < trace->allocations->len; i++)
        renumber(&TRACE_ALLOCATION(trace, i)->node, numbers);
    for (guint i = 0; i < trace->changes->len; i++)
        renumber(&TRACE_CHANGE(trace, i)->node, numbers);
    for (guint i = 0; i < trace->transfers->len; i++) {
        renumber(&TRACE_TRANSFER(trace, i)->from, numbers);
        renumber(&TRACE_TRANSFER(trace, i)->to, numbers);
    }
}

static uint32_t squarest_columns(uint32_t count)
{
    uint32_t columns = (uint32_t)ceil(sqrt(count));
    for (uint32_t exact = columns; exact < 2 * columns; exact++)
        if (count % exact == 0)
            return exact;
    return MAX(columns, 1);
}

gboolean nodes_place(Run *run, const RunOptions *options, GError **error)
{
    uint32_t columns = 0;
    if (run->n_tiles == 0 && options->grids && options->grids->len > 0) {
        const GridChoice *grid =
            &g_array_index(options->grids, GridChoice, options->grids->len - 1);
        if ((uint64_t)grid->columns * grid->rows < run->n_ranks)
            return misuse(error, "--grid %ux%u has too few places for %u ranks", grid->columns,
                          grid->rows, run->n_ranks);
        columns = grid->columns;
    }
    for (uint32_t i = 0; i < run->n_nodes && columns == 0; i++)
        if (run->nodes[i].column < 0 || run->nodes[i].row < 0)
            columns = squarest_columns(run->n_ranks);
    for (uint32_t i = 0, place = 0; i < run->n_nodes && columns > 0; i++) {
        place += i > 0 && run->nodes[i].rank != run->nodes[i - 1].rank;
        run->nodes[i].column = (int)(place % columns);
        run->nodes[i].row = (int)(place / columns);
    }
    return TRUE;
}
