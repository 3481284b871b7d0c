/* The views that a page offers, the panels and grids that they share, and what it opens with. */
#include "render/page/page_private.h"

#include "render/views/grid_slots.h"
#include "render/views/next_use_colors.h"
#include "render/views/overview/holders.h"

static gboolean has_file(const RenderContext *context, unsigned run, uint32_t node)
{
    return !context->set->runs[run]->nodes[node].missing;
}

static json_t *panel_json(const RunSet *set, const Panel *panel)
{
    json_t *by_run = json_array();
    const Node *first = NULL;
    gboolean is_sum = FALSE;
    for (unsigned r = 0; r < set->n_runs; r++) {
        json_t *nodes = json_array();
        for (guint i = 0; i < panel->nodes[r]->len; i++) {
            json_array_append_new(nodes, json_integer(PANEL_NODE(panel, r, i)));
            first = first ? first : &set->runs[r]->nodes[PANEL_NODE(panel, r, i)];
        }
        is_sum |= panel->nodes[r]->len > 1;
        json_array_append_new(by_run, nodes);
    }
    ShortText id =
        first && !is_sum ? node_id(first) : short_text("all-%s", node_kind_name(panel->kind));
    return json_pack("{ss ss ss ss sb so}", "id", id.text, "name", panel->name, "brief",
                     panel->brief, "kind", node_kind_name(panel->kind), "isSum", is_sum, "nodes",
                     by_run);
}

static json_t *panels_json(const RunSet *set, const GArray *panels)
{
    json_t *list = json_array();
    for (guint p = 0; p < panels->len; p++)
        json_array_append_new(list, panel_json(set, PANEL(panels, p)));
    return list;
}

/* The places in `all` of the panels of `some`, which is in the same order. */
static json_t *places_json(const GArray *all, const GArray *some)
{
    json_t *list = json_array();
    for (guint p = 0, found = 0; p < all->len && found < some->len; p++) {
        if (g_str_equal(PANEL(all, p)->name, PANEL(some, found)->name)) {
            json_array_append_new(list, json_integer(p));
            found++;
        }
    }
    return list;
}

static json_t *default_panels_json(const RenderContext *context, const View *view,
                                   const GArray *all)
{
    g_autoptr(GPtrArray) unused = text_list_new();
    g_autoptr(GArray) own = view->body->panels(view, context, &(PictureSetup){.notes = unused});
    if (context->set->is_difference)
        panels_add_sums(own);
    return places_json(all, own);
}

static json_t *scale_json(const View *view, const RenderContext *context)
{
    static const char *const kinds[] = {
        [RAMP_LINEAR] = "linear", [RAMP_WHOLE] = "whole", [RAMP_LOGARITHMIC] = "logarithmic"};
    if (!view->scale)
        return json_null();
    Ramp ramp = view->scale(view, context);
    return json_pack("{ss ss ss sf sf}", "title", ramp.title, "none", ramp.none, "kind",
                     kinds[ramp.kind], "least", ramp.least, "most", ramp.most);
}

static json_t *views_json(const RenderContext *context, const GArray *panels)
{
    g_autoptr(GPtrArray) names = view_names();
    json_t *list = json_array();
    for (guint i = 0; i < names->len; i++) {
        const View *view = view_named(names->pdata[i]);
        if (view->body->panels && view_suits(context->set, view))
            json_array_append_new(list, json_pack("{ss ss sb sb so so}", "name", view->name,
                                                  "subject", view->subject, "accumulates",
                                                  view->accumulates, "counts", view->counts,
                                                  "scale", scale_json(view, context), "panels",
                                                  default_panels_json(context, view, panels)));
    }
    return list;
}

static json_t *axis_json(const GArray *coordinates)
{
    json_t *list = json_array();
    for (guint i = 0; i < coordinates->len; i++)
        json_array_append_new(list, json_integer(g_array_index(coordinates, int32_t, i)));
    return list;
}

static json_t *grid_json(const RunSet *set, const MatrixGrid *grid)
{
    json_t *names = json_array();
    for (unsigned r = 0; r < set->n_runs; r++)
        json_array_append_new(names,
                              grid->matrix[r] == NONE
                                  ? json_null()
                                  : json_string(set->runs[r]->matrices[grid->matrix[r]].name));
    gboolean numbered = grid->numbered && grid->shape.wrapping == WRAP_NONE;
    return json_pack("{ss so si si si so so}", "label", grid->label, "names", names, "slot",
                     grid->slot, "columns", grid->cells.width, "rows", grid->cells.height, "across",
                     numbered ? axis_json(grid->shape.across) : json_array(), "down",
                     numbered ? axis_json(grid->shape.down) : json_array());
}

static json_t *slots_json(const MatrixGrids *grids)
{
    json_t *list = json_array();
    for (guint i = 0; i < grids->slots->len; i++) {
        const Slot *slot = MATRIX_SLOT(grids, i);
        const SlotNames *names = &g_array_index(grids->slot_names, SlotNames, i);
        json_array_append_new(list,
                              json_pack("{si si si si ss? ss? ss?}", "width", slot->tiles.width,
                                        "height", slot->tiles.height, "row", slot->table_row,
                                        "column", slot->table_column, "above", names->above,
                                        "beside", names->beside, "corner", names->corner));
    }
    return list;
}

/* A node's role is its holder's index, or below 0: see Holders in web/types.d.ts. */
static json_t *holders_json(const RenderContext *context)
{
    const RunSet *set = context->set;
    Palette *palette = palette_new();
    PaletteBuilder *builder = palette_builder_new(palette);
    Holders *holders = holders_new(context, builder);
    json_t *by_run = json_array(), *names = json_array();
    for (unsigned r = 0; r < set->n_runs; r++) {
        json_t *roles = json_array();
        for (uint32_t i = 0; i < set->runs[r]->n_nodes; i++) {
            int role = holders->of_node[r][i];
            json_array_append_new(roles,
                                  json_integer(role < STORE_DISK ? role : STORE_DISK - 1 - role));
        }
        json_array_append_new(by_run, roles);
    }
    for (guint p = 0; p < holders->panels->len; p++)
        json_array_append_new(names, json_string(PANEL(holders->panels, p)->name));
    json_t *json = json_pack("{ss sb so so}", "noun", holders_noun(holders), "areNamed",
                             holders_are_named(holders), "names", names, "roles", by_run);
    holders_free(holders);
    palette_builder_finish(builder);
    palette_free(palette);
    return json;
}

static json_t *opening_json(const Page *page, const GArray *panels)
{
    const RenderContext *given = &page->state.context;
    const View *view = page->view;
    gboolean picks_nodes = given->options->selection.nodes->len > 0 && view->body->panels;
    return json_pack("{ss so ss? sb}", "view", view->name, "panels",
                     picks_nodes ? default_panels_json(given, view, panels) : json_null(), "tile",
                     given->options->tile, "workers", given->options->workers);
}

void page_add_views(json_t *page, const PageExtent *extent, const MatrixGrids *grids)
{
    const RenderContext *context = &extent->context;
    const RunSet *set = context->set;
    g_autoptr(GPtrArray) unused = text_list_new();
    g_autoptr(GArray) panels = panels_new(context, &(PictureSetup){.notes = unused}, has_file, "");
    if (set->is_difference)
        panels_add_sums(panels);
    json_t *list = json_array();
    for (guint g = 0; g < grids->all->len; g++)
        json_array_append_new(list, grid_json(set, MATRIX_GRID(grids, g)));
    json_object_set_new(page, "slots", slots_json(grids));
    json_object_update_new(
        page, json_pack("{so so so ss so sb sI so}", "views", views_json(context, panels), "panels",
                        panels_json(set, panels), "grids", list, "square",
                        matrix_grids_explain(grids, (Scale){.merge = 1}, TRUE), "holders",
                        holders_json(context), "ranksOwnTiles", run_set_has_owners(set), "soon",
                        (json_int_t)next_use_soon(context), "opening",
                        opening_json(extent->page, panels)));
}
