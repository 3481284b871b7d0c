#include "render/views/overview/holders.h"

/* Along each side of the process grid. On a larger one, neighbours share a colour. */
#define MOST_SHADES 8

static gboolean is_selected_worker(const RenderContext *context, unsigned run, uint32_t node)
{
    return context->set->selected_nodes[run][node] && node_works(context, run, node);
}

/* Where --nodes picks only stores, they are the holders. */
static GArray *find_holding_nodes(const RenderContext *context)
{
    g_autoptr(GPtrArray) unused = text_list_new();
    GArray *panels = panels_new(context, &(PictureSetup){.notes = unused}, node_meets_tiles, "");
    g_autofree gboolean *works = g_new0(gboolean, panels->len + 1);
    gboolean any = FALSE;
    for (guint p = 0; p < panels->len; p++)
        for (unsigned r = 0; r < context->set->n_runs; r++)
            for (guint i = 0; i < PANEL(panels, p)->nodes[r]->len; i++)
                any |= works[p] |=
                    is_selected_worker(context, r, PANEL_NODE(PANEL(panels, p), r, i));
    for (guint p = panels->len; any && p-- > 0;)
        if (!works[p])
            g_array_remove_index(panels, p);
    return panels;
}

static const Node *first_node(const RunSet *set, const Panel *panel)
{
    unsigned run = 0;
    while (panel->nodes[run]->len == 0)
        run++;
    return &set->runs[run]->nodes[PANEL_NODE(panel, run, 0)];
}

static void assign_nodes(Holders *holders, const RenderContext *context, unsigned index)
{
    const Run *run = context->set->runs[index];
    uint16_t *of_node = holders->of_node[index] = g_new(uint16_t, run->n_nodes + 1);
    for (uint32_t i = 0; i < run->n_nodes; i++) {
        gboolean shown =
            context->set->selected_nodes[index][i] && node_meets_tiles(context, index, i);
        of_node[i] = !shown                            ? NOT_SHOWN
                     : run->nodes[i].kind == NODE_DISK ? STORE_DISK
                                                       : STORE_MEMORY;
    }
    for (guint p = 0; p < holders->panels->len; p++)
        for (guint i = 0; i < PANEL(holders->panels, p)->nodes[index]->len; i++)
            of_node[PANEL_NODE(PANEL(holders->panels, p), index, i)] = p;
    for (uint32_t i = 0; i < run->n_nodes; i++) {
        holders->has_disk |= of_node[i] == STORE_DISK;
        holders->has_memory |= of_node[i] == STORE_MEMORY;
    }
}

static void place_on_grid(Holders *holders, const RunSet *set)
{
    int count = (int)holders->panels->len, columns = (int)ceil(sqrt(count));
    for (int p = 0; p < count; p++) {
        const Node *node = first_node(set, PANEL(holders->panels, p));
        Rect *place = &holders->places[p];
        *place = holders->are_ranks && node->column >= 0 ? (Rect){node->column, node->row, 1, 1}
                                                         : (Rect){p % columns, p / columns, 1, 1};
        holders->grid = size_union(holders->grid, (Size){rect_right(*place), rect_bottom(*place)});
    }
}

/* From 0 to 1 along a side of the grid. */
static double shade_along(int place, int length)
{
    int shades = MIN(length, MOST_SHADES), shade = place * shades / length;
    return shades > 1 ? shade / (shades - 1.0) : 0;
}

/* The column gives the hue, and the row how pale it is. */
static Rgb color_on_grid(const Theme *theme, Size grid, Rect place)
{
    Rgb hues[] = {theme_series(theme, 2), theme_series(theme, 0), theme_series(theme, 1),
                  theme_series(theme, 3)};
    return color_blend(color_along(hues, G_N_ELEMENTS(hues), shade_along(place.x, grid.width)),
                       theme->colors[COLOR_BACKGROUND].stops[0],
                       0.1 + 0.55 * shade_along(place.y, grid.height));
}

Holders *holders_new(const RenderContext *context, PaletteBuilder *palette)
{
    const RunSet *set = context->set;
    Holders *holders = g_new0(Holders, 1);
    holders->panels = find_holding_nodes(context);
    for (unsigned r = 0; r < set->n_runs && !holders_are_named(holders); r++)
        holders->are_ranks |= set->runs[r]->n_ranks > 1;
    if (holders->are_ranks) {
        g_array_unref(holders->panels);
        holders->panels = panels_by_rank(context);
    }
    for (unsigned r = 0; r < set->n_runs; r++)
        assign_nodes(holders, context, r);

    holders->inks = g_new(Ink, holders->panels->len + 1);
    holders->places = g_new(Rect, holders->panels->len + 1);
    if (!holders_are_named(holders))
        place_on_grid(holders, set);
    for (guint p = 0; p < holders->panels->len; p++) {
        /* A GPU keeps its colour when --nodes leaves out the others. */
        const Node *node = first_node(set, PANEL(holders->panels, p));
        gboolean by_device = context->options->selection.nodes->len > 0 &&
                             set->runs[0]->n_ranks == 1 && node->kind == NODE_GPU &&
                             node->device >= 0;
        holders->inks[p] = palette_add(
            palette, holders_are_named(holders)
                         ? theme_series(context->theme, by_device ? (unsigned)node->device : p)
                         : color_on_grid(context->theme, holders->grid, holders->places[p]));
    }
    return holders;
}

void holders_free(Holders *holders)
{
    g_array_unref(holders->panels);
    for (unsigned r = 0; r < LIMIT_RUNS; r++)
        g_free(holders->of_node[r]);
    g_free(holders->inks);
    g_free(holders->places);
    g_free(holders);
}

const char *holders_noun(const Holders *holders)
{
    gboolean gpus = TRUE;
    for (guint p = 0; p < holders->panels->len; p++)
        gpus &= PANEL(holders->panels, p)->kind == NODE_GPU;
    return holders->are_ranks ? "rank" : gpus ? "GPU" : "memory";
}
