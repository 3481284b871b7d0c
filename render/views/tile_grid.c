#include "render/views/tile_grid.h"

#include "render/views/matrix_grids.h"
#include "render/views/panel_header.h"

#include <string.h>

/* Where cells merge tiles, up to this many evictions in a grid also get a cross of their own. */
#define MOST_CALLOUTS 12
#define CALLOUT_EMS 4 /* each needs a square of this side, or they would hide the grid */

struct TileGrid {
    const RenderContext *context;
    const CellColoring *coloring;
    CellContext *cells;
    GArray *panels;
    MatrixGrids *matrices;
    PanelHeader *header;
    uint32_t followed[LIMIT_RUNS]; /* a tile, or NONE */
    gboolean labels_fit;
    Ink label_inks[PALETTE_SIZE]; /* by fill, on demand */
    Tally *tallies;
    CellStyle *styles;
};

static void close_grid(void *self)
{
    TileGrid *grid = self;
    g_clear_pointer(&grid->header, panel_header_free);
    matrix_grids_free(grid->matrices);
    g_array_unref(grid->panels);
    if (grid->coloring->clear)
        grid->coloring->clear(grid->cells);
    g_free(grid->cells);
    g_free(grid->tallies);
    g_free(grid->styles);
    g_free(grid);
}

static gboolean meets_tiles(const RenderContext *context, unsigned index, uint32_t node)
{
    const Run *run = context->set->runs[index];
    return !run->nodes[node].missing &&
           run->node_copies_from[node + 1] > run->node_copies_from[node];
}

static gboolean evicts(const RenderContext *context, unsigned index, uint32_t node)
{
    return playback_totals(context->playback, index)[node].evictions > 0;
}

static gboolean works(const RenderContext *context, unsigned index, uint32_t node)
{
    const Run *run = context->set->runs[index];
    return meets_tiles(context, index, node) &&
           node_kind_does_work(run->nodes[node].kind, run->busy_kinds);
}

/* A node that never evicts has nothing to show in a map of evictions or reloads. */
static GArray *choose_panels(const RenderContext *context, PictureSetup *setup, const View *view)
{
    if (((const CellColoring *)view->data)->working_nodes)
        return panels_new(context, setup, works, "not shown");
    for (unsigned r = 0; view->counts > COUNT_LOADS && r < context->set->n_runs; r++)
        for (uint32_t node = 0; node < context->set->runs[r]->n_nodes; node++)
            if (evicts(context, r, node))
                return panels_new(context, setup, evicts, "evicted nothing");
    return panels_new(context, setup, meets_tiles, "held no tile");
}

static gboolean find_followed(TileGrid *grid, GError **error)
{
    const RenderContext *context = grid->context;
    const RunSet *set = context->set;
    const char *name = context->options->tile;
    gboolean found = !name;
    for (unsigned r = 0; r < set->n_runs; r++) {
        if (!name || !run_find_tile(set->runs[r], name, &grid->followed[r], NULL))
            grid->followed[r] = NONE;
        found |= grid->followed[r] != NONE;
    }
    return found || run_find_tile(set->runs[0], name, &grid->followed[0], error);
}

static void *open_grid(const View *view, const RenderContext *context, PictureSetup *setup,
                       LayoutContent *content, GError **error)
{
    const Theme *theme = context->theme;
    TileGrid *grid = g_new0(TileGrid, 1);
    grid->context = context;
    gboolean is_difference = context->set->is_difference;
    const CellColoring *coloring = view->data;
    grid->coloring = is_difference && coloring->difference ? coloring->difference : coloring;
    grid->cells = g_malloc0(MAX(grid->coloring->size, sizeof(CellContext)));
    *grid->cells = (CellContext){.context = context, .view = view, .grid = grid};
    grid->matrices = matrix_grids_new(context, setup->notes,
                                      is_difference       ? SHARE_NEVER
                                      : view->accumulates ? SHARE_ACROSS_RUNS
                                                          : SHARE_IN_TURNS);
    grid->panels = choose_panels(context, setup, view);
    if (is_difference)
        panels_add_sums(grid->panels);
    if (grid->coloring->one_panel)
        panels_join(grid->panels);
    if (grid->panels->len == 0)
        (void)fail(error, "the nodes that were picked have no file, so nothing is known of them");
    else if (find_followed(grid, error))
        grid->header = panel_header_new(context, setup, view, grid->panels,
                                        grid->matrices->all->len > 1, content, error);
    if (!grid->header) {
        close_grid(grid);
        return NULL;
    }
    content->n_panels = grid->panels->len;
    content->slots = (const Size *)grid->matrices->slots->data;
    content->n_slots = grid->matrices->slots->len;
    content->marked_pitch = theme_marked_pitch(theme);
    content->largest_pitch = theme_ems(theme, theme->per_point ? 2.5 : 6);
    return grid;
}

static void prepare(void *self, PictureSetup *setup, const Layout *layout, Legend *legend)
{
    TileGrid *grid = self;
    const RenderContext *context = grid->context;
    const Theme *theme = context->theme;
    matrix_grids_divide(grid->matrices, layout->scale);
    grid->tallies = g_renew(Tally, grid->tallies, grid->matrices->n_cells);
    grid->styles = g_renew(CellStyle, grid->styles, grid->matrices->n_cells);
    grid->cells->scale = layout->scale;
    grid->cells->small = layout->scale.pitch < theme_marked_pitch(theme);
    if (grid->coloring->prepare)
        grid->coloring->prepare(grid->cells, setup, legend);
    if (layout->scale.merge > 1)
        legend_add(legend, (CellStyle){0}, "one cell is %d×%d tiles", layout->scale.merge,
                   layout->scale.merge);
    if (context->options->tile) {
        Ink paper = theme->inks[COLOR_BACKGROUND], ink = theme->inks[COLOR_FOLLOW];
        palette_request_blends(setup->palette, paper, ink, 8);
        legend_add(legend, (CellStyle){paper, ink, NO_INK, SHAPE_THICK}, "%s",
                   context->options->tile);
    }
    int size = layout->scale.pitch - layout->scale.gap;
    grid->labels_fit =
        grid->coloring->label && size >= theme_ems(theme, 1.25) &&
        fonts_width(theme->fonts, FACE_SMALL, grid->coloring->widest_label(grid->cells).text) +
                theme->em / 4 <=
            size;
}

static void tally_panel(TileGrid *grid, const Panel *panel, const FrameGroup *group)
{
    const RenderContext *context = grid->context;
    memset(grid->tallies, 0, grid->matrices->n_cells * sizeof(Tally));
    for (unsigned r = group->run, last = r + group->n_runs - 1; r <= last; r++) {
        const Run *run = context->set->runs[r];
        const uint32_t *cell_of = grid->matrices->cell_of[r];
        RunSnapshot snapshot = {playback_cursor(context->playback, r),
                                playback_base(context->playback, r),
                                group->moment,
                                r,
                                r < last,
                                panel->nodes[r]->len};
        for (guint n = 0; n < panel->nodes[r]->len; n++) {
            const uint32_t *from = &run->node_copies_from[PANEL_NODE(panel, r, n)];
            for (uint32_t i = from[0]; i < from[1]; i++) {
                uint32_t copy = run->node_copies[i], cell = cell_of[run->copies[copy].tile];
                if (cell != NONE)
                    grid->coloring->tally(grid->cells, &snapshot, copy, &grid->tallies[cell]);
            }
        }
    }
}

static uint32_t population(const TileGrid *grid, const FrameGroup *group, uint32_t cell)
{
    uint32_t *const *counts = &grid->matrices->population[group->run];
    return MAX(counts[0][cell], counts[group->n_runs - 1][cell]);
}

typedef struct {
    TileGrid *grid;
    CellMeasure *measure;
} CellSearch;

static double greatest_in_group(void *data, const FrameGroup *group)
{
    const CellSearch *search = data;
    TileGrid *grid = search->grid;
    double greatest = 0;
    for (guint p = 0; p < grid->panels->len; p++) {
        tally_panel(grid, PANEL(grid->panels, p), group);
        for (uint32_t cell = 0; cell < grid->matrices->n_cells; cell++)
            if (grid->tallies[cell].counted)
                greatest = fmax(greatest, fabs(search->measure(grid->cells, &grid->tallies[cell],
                                                               population(grid, group, cell))));
    }
    return greatest;
}

double tile_grid_find_greatest(TileGrid *grid, PictureSetup *setup, CellMeasure *measure)
{
    return context_find_greatest(grid->context, setup, greatest_in_group,
                                 &(CellSearch){grid, measure});
}

static void draw_static(Scene *scene, void *self, const Layout *layout, const FrameGroup *group)
{
    const TileGrid *grid = self;
    for (guint p = 0; p < grid->panels->len; p++)
        panel_header_draw_static(scene, grid->header, layout, group, p);
}

static Rect cell_box(const MatrixGrid *shown, Rect slot, Scale scale, uint32_t cell)
{
    cell -= shown->first_cell;
    return scene_cell(slot.x, slot.y, scale, cell % shown->cells.width, cell / shown->cells.width);
}

static void draw_callout(Scene *scene, const Theme *theme, Rect cell, Ink ink)
{
    double x = cell.x + cell.width / 2.0, y = cell.y + cell.width / 2.0, arm = theme->em * 0.33;
    for (int slope = -1; slope <= 1; slope += 2)
        scene_line(scene, (Point[]){{x - arm, y - slope * arm}, {x + arm, y + slope * arm}}, 2,
                   theme->em / 6.0, 0, ink);
}

/* Fills in the styles of the matrix's cells. Small cells have no room for a cross, so the first of
 * those that should have one are listed in `crossed`, and the count of all is returned. */
static unsigned find_styles(TileGrid *grid, const MatrixGrid *shown, const FrameGroup *group,
                            uint32_t crossed[MOST_CALLOUTS])
{
    unsigned n_crossed = 0;
    uint32_t end = shown->first_cell + shown->cells.width * shown->cells.height;
    for (uint32_t cell = shown->first_cell; cell < end; cell++) {
        uint32_t n_tiles = population(grid, group, cell);
        CellStyle style = n_tiles
                              ? grid->coloring->style(grid->cells, &grid->tallies[cell], n_tiles)
                              : (CellStyle){0};
        if (grid->cells->small && style.cross) {
            if (n_crossed < MOST_CALLOUTS)
                crossed[n_crossed] = cell;
            n_crossed++;
            style.cross = NO_INK;
        }
        grid->styles[cell] = style;
    }
    return n_crossed;
}

static void draw_labels(Scene *scene, TileGrid *grid, const MatrixGrid *shown, Rect slot,
                        Scale scale)
{
    uint32_t end = shown->first_cell + shown->cells.width * shown->cells.height;
    for (uint32_t cell = shown->first_cell; cell < end; cell++) {
        CellStyle style = grid->styles[cell];
        if (!style.fill)
            continue;
        if (!grid->label_inks[style.fill])
            grid->label_inks[style.fill] = theme_ink_on(grid->context->theme, style.fill);
        gboolean covered = style.shapes & (SHAPE_DOT | SHAPE_SQUARE);
        scene_text(scene, cell_box(shown, slot, scale, cell), TO_CENTRE, FACE_SMALL,
                   grid->label_inks[style.fill],
                   covered ? "" : grid->coloring->label(grid->cells, &grid->tallies[cell]).text);
    }
}

static void draw_matrix(Scene *scene, TileGrid *grid, const Layout *layout, const FrameGroup *group,
                        const MatrixGrid *shown, Rect slot)
{
    const RenderContext *context = grid->context;
    const Theme *theme = context->theme;
    uint32_t crossed[MOST_CALLOUTS];
    unsigned n_crossed = find_styles(grid, shown, group, crossed), apart = CALLOUT_EMS * theme->em,
             room = MIN(MOST_CALLOUTS, slot.width * slot.height / (apart * apart));
    panel_header_label_slot(scene, grid->header, layout, slot, shown->name);
    scene_grid(scene, slot.x, slot.y, shown->cells, layout->scale,
               &grid->styles[shown->first_cell]);
    if (grid->labels_fit)
        draw_labels(scene, grid, shown, slot, layout->scale);
    /* The count of items stays the same, or those after these would all count as changed. */
    for (unsigned i = 0; layout->scale.merge > 1 && i < room; i++) {
        if (i < n_crossed && n_crossed <= room) {
            draw_callout(scene, theme, cell_box(shown, slot, layout->scale, crossed[i]),
                         theme->inks[COLOR_EVICTION]);
        } else {
            scene_box(scene, (Rect){0}, NO_INK);
            scene_box(scene, (Rect){0}, NO_INK);
        }
    }
    uint32_t tile = grid->followed[group->run];
    if (tile != NONE &&
        context->set->runs[group->run]->tiles[tile].matrix == shown->matrix[group->run]) {
        Rect cell = cell_box(shown, slot, layout->scale, grid->matrices->cell_of[group->run][tile]);
        scene_outline(scene, rect_grow(cell, grid->cells->small ? 2 * theme->hairline : 0),
                      (layout->scale.pitch > theme->em ? 3 : 2) * theme->hairline,
                      theme->inks[COLOR_FOLLOW]);
    }
}

static gboolean is_in_run(const Panel *panel, const FrameGroup *group)
{
    return panel->nodes[group->run]->len > 0 || group->n_runs > 1;
}

static void draw(Scene *scene, void *self, const Layout *layout, const FrameGroup *group)
{
    TileGrid *grid = self;
    Time now = group->moment->time[group->run];
    for (guint p = 0; p < grid->panels->len; p++) {
        if (!is_in_run(PANEL(grid->panels, p), group))
            continue;
        panel_header_draw(scene, grid->header, layout, group, p);
        tally_panel(grid, PANEL(grid->panels, p), group);
        for (guint s = 0; s < grid->matrices->all->len; s++) {
            const MatrixGrid *shown = MATRIX_GRID(grid->matrices, s);
            Interval turn = shown->turn[group->run];
            if (group->n_runs > 1 || (turn.start <= now && now < turn.end))
                draw_matrix(scene, grid, layout, group, shown,
                            layout_slot(layout, group->index, p, shown->slot));
        }
    }
}

static void map(const void *self, const Layout *layout, const FrameGroup *group, GArray *areas)
{
    const TileGrid *grid = self;
    for (unsigned r = group->run; r < group->run + group->n_runs; r++) {
        for (guint p = 0; p < grid->panels->len; p++) {
            const Panel *panel = PANEL(grid->panels, p);
            for (guint s = 0; s < grid->matrices->all->len && panel->nodes[r]->len > 0; s++) {
                const MatrixGrid *shown = MATRIX_GRID(grid->matrices, s);
                Rect box = layout_slot(layout, group->index, p, shown->slot);
                GridArea area = matrix_grid_area(grid->matrices, shown, r, box, layout->scale);
                area.name = panel->name;
                area.nodes = panel->nodes[r];
                g_array_append_val(areas, area);
            }
        }
    }
}

const ViewBody tile_grid_body = {open_grid, prepare, draw_static, draw, map, close_grid};
