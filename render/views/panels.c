#include "render/views/panels.h"

#include "replay/analyses/comparison.h"

#define MOST_NAMED 3

static void clear_panel(gpointer data)
{
    for (unsigned i = 0; i < LIMIT_RUNS; i++)
        g_array_unref(((Panel *)data)->nodes[i]);
}

static Panel *add_panel(GArray *panels, const char *name, NodeKind kind)
{
    Panel panel = {name, name, kind, {NULL}};
    for (unsigned i = 0; i < LIMIT_RUNS; i++)
        panel.nodes[i] = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_array_append_val(panels, panel);
    return PANEL(panels, panels->len - 1);
}

static GArray *no_panels(void)
{
    GArray *panels = g_array_new(FALSE, FALSE, sizeof(Panel));
    g_array_set_clear_func(panels, clear_panel);
    return panels;
}

static GArray *match_nodes(const RunSet *set)
{
    GArray *panels = no_panels();
    for (unsigned r = 0; r < set->n_runs; r++) {
        const Run *run = set->runs[r];
        g_autofree gboolean *taken = g_new0(gboolean, run->n_nodes + 1);
        for (guint p = 0; p < panels->len; p++) {
            Panel *panel = PANEL(panels, p);
            unsigned first = 0;
            while (panel->nodes[first]->len == 0)
                first++;
            uint32_t node = comparison_node(set->runs[first], PANEL_NODE(panel, first, 0), run);
            if (node != NONE && !taken[node]) {
                g_array_append_val(panel->nodes[r], node);
                taken[node] = TRUE;
            }
        }
        for (uint32_t i = 0; i < run->n_nodes; i++) {
            const Node *node = &run->nodes[i];
            if (taken[i])
                continue;
            Panel *panel = add_panel(panels, node->name, node->kind);
            g_array_append_val(panel->nodes[r], i);
            if (run->n_ranks > 1)
                panel->brief = run->n_nodes == run->n_ranks ? node->rank_label
                                                            : text_intern(node_id(node).text);
        }
    }
    return panels;
}

GArray *panels_new(const RenderContext *context, PictureSetup *setup,
                   gboolean (*matters)(const RenderContext *, unsigned run, uint32_t node),
                   const char *reason)
{
    const RunSet *set = context->set;
    GArray *panels = match_nodes(set);
    const GArray *chosen = context->options->selection.nodes;
    g_autoptr(GString) names = g_string_new(NULL);
    unsigned left_out = 0;
    for (guint p = 0; p < panels->len;) {
        const Panel *panel = PANEL(panels, p);
        gboolean is_selected = FALSE, wanted = FALSE, missing = FALSE;
        for (unsigned r = 0; r < set->n_runs; r++) {
            for (guint i = 0; i < panel->nodes[r]->len; i++) {
                const Node *node = &set->runs[r]->nodes[PANEL_NODE(panel, r, i)];
                is_selected |= set->selected_nodes[r][PANEL_NODE(panel, r, i)];
                wanted |= matters(context, r, PANEL_NODE(panel, r, i));
                missing |= node->missing;
            }
        }
        if (is_selected && (wanted || (chosen->len > 0 && !missing))) {
            p++;
            continue;
        }
        if (is_selected && missing)
            text_list_add(setup->notes, "ranks with no file are left out");
        else if (is_selected && left_out++ < MOST_NAMED)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", panel->name);
        g_array_remove_index(panels, p);
    }
    if (left_out > 0)
        text_list_add(setup->notes, "%s %s",
                      left_out > MOST_NAMED ? short_text("%u nodes", left_out).text : names->str,
                      reason);
    return panels;
}

GArray *panels_by_rank(const RenderContext *context)
{
    const RunSet *set = context->set;
    GArray *panels = no_panels();
    g_autoptr(GHashTable) panel_of = map_new();
    for (unsigned r = 0; r < set->n_runs; r++) {
        for (uint32_t i = 0; i < set->runs[r]->n_nodes; i++) {
            uint32_t rank = set->runs[r]->nodes[i].rank;
            if (!set->selected_nodes[r][i] || !node_meets_tiles(context, r, i))
                continue;
            if (map_get(panel_of, rank) == NONE) {
                map_set(panel_of, rank, panels->len);
                add_panel(panels, text_intern_printf("rank %u", rank), NODE_OTHER)->brief =
                    text_intern_printf("%u", rank);
            }
            g_array_append_val(PANEL(panels, map_get(panel_of, rank))->nodes[r], i);
        }
    }
    return panels;
}

static void add_to(Panel *sum, const Panel *panel)
{
    for (unsigned r = 0; r < LIMIT_RUNS; r++)
        g_array_append_vals(sum->nodes[r], panel->nodes[r]->data, panel->nodes[r]->len);
}

void panels_add_sums(GArray *panels)
{
    guint count = panels->len;
    for (NodeKind kind = NODE_RAM; kind <= NODE_OTHER; kind++) {
        unsigned members = 0;
        for (guint p = 0; p < count; p++)
            members += PANEL(panels, p)->kind == kind;
        if (members < 2)
            continue;
        ShortText name = short_text("All %s%s", node_kind_name(kind), kind == NODE_RAM ? "" : "s");
        Panel *sum = add_panel(panels, text_intern(name.text), kind);
        for (guint p = 0; p < count; p++)
            if (PANEL(panels, p)->kind == kind)
                add_to(sum, PANEL(panels, p));
    }
}

void panels_join(GArray *panels)
{
    guint count = panels->len;
    Panel *sum = add_panel(panels, "", NODE_OTHER);
    for (guint p = 0; p < count; p++)
        add_to(sum, PANEL(panels, p));
    g_array_remove_range(panels, 0, count);
}

NodeState panel_sum(const Panel *panel, unsigned run, const NodeState *counts)
{
    NodeState sum = {0};
    for (guint i = 0; i < panel->nodes[run]->len; i++)
        node_state_add(&sum, &counts[PANEL_NODE(panel, run, i)]);
    return sum;
}

gboolean node_meets_tiles(const RenderContext *context, unsigned run, uint32_t node)
{
    const Run *own = context->set->runs[run];
    return !own->nodes[node].missing &&
           own->node_copies_from[node + 1] > own->node_copies_from[node];
}

gboolean node_works(const RenderContext *context, unsigned run, uint32_t node)
{
    const Run *own = context->set->runs[run];
    return node_meets_tiles(context, run, node) &&
           node_kind_does_work(own->nodes[node].kind, own->busy_kinds);
}

ShortText node_abbreviation(const Node *node)
{
    return node->kind == NODE_GPU && node->device >= 0 ? short_text("G%d", node->device)
                                                       : short_text("n%u", node->index);
}
