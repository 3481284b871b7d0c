#include "render/views/tile_grid.h"

#include "render/views/gauge.h"
#include "render/views/grid_numbers.h"
#include "render/views/grid_overlays.h"
#include "render/views/grid_slots.h"

#include <string.h>

/* Where cells merge tiles, up to this many evictions in a grid also get a cross of their own. */
#define MOST_CALLOUTS 12
#define CALLOUT_EMS 4 /* each needs a square of this side, or they would hide the grid */

/* The body of a frame is about this many times as wide as high. */
#define BODY_ASPECT 2.4

/* Scales the worth of a style that leaves several matrices without their names. */
#define WORTH_UNLABELLED 0.4

struct TileGrid {
    const RenderContext *context;
    const CellColoring *coloring;
    CellContext *cells;
    GArray *panels;
    MatrixGrids *matrices;
    const PanelText *text;
    void *text_state;
    GridOverlays *overlays;
    gboolean labels_fit;
    Ink label_inks[PALETTE_SIZE]; /* by fill, on demand */
    Tally *tallies;
    CellStyle *styles;
};

static void close_grid(void *self)
{
    TileGrid *grid = self;
    if (grid->text_state)
        grid->text->close(grid->text_state);
    g_clear_pointer(&grid->overlays, g_free);
    g_clear_pointer(&grid->matrices, matrix_grids_free);
    g_array_unref(grid->panels);
    if (grid->coloring->clear)
        grid->coloring->clear(grid->cells);
    g_free(grid->cells);
    g_free(grid->tallies);
    g_free(grid->styles);
    g_free(grid);
}

static gboolean evicts(const RenderContext *context, unsigned index, uint32_t node)
{
    return playback_totals(context->playback, index)[node].evictions > 0;
}

/* A node that never evicts has nothing to show in a map of evictions or reloads. */
static GArray *choose_panels(const View *view, const RenderContext *context, PictureSetup *setup)
{
    if (((const CellColoring *)view->data)->working_nodes)
        return panels_new(context, setup, node_works, "not shown");
    for (unsigned r = 0; view->counts > COUNT_LOADS && r < context->set->n_runs; r++)
        for (uint32_t node = 0; node < context->set->runs[r]->n_nodes; node++)
            if (evicts(context, r, node))
                return panels_new(context, setup, evicts, "evicted nothing");
    return panels_new(context, setup, node_meets_tiles, "held no tile");
}

/* Whether the first panel is a RAM that, in every run, neither does the work nor evicts. */
static gboolean starts_with_store(const TileGrid *grid)
{
    const RenderContext *context = grid->context;
    const Panel *first = PANEL(grid->panels, 0);
    if (grid->panels->len < 2 || first->kind != NODE_RAM)
        return FALSE;
    for (guint p = 1; p < grid->panels->len; p++)
        if (PANEL(grid->panels, p)->kind == NODE_RAM)
            return FALSE;
    for (unsigned r = 0; r < context->set->n_runs; r++)
        for (guint i = 0; i < first->nodes[r]->len; i++)
            if (node_works(context, r, PANEL_NODE(first, r, i)) ||
                evicts(context, r, PANEL_NODE(first, r, i)))
                return FALSE;
    return TRUE;
}

static gboolean open_panels(TileGrid *grid, PictureSetup *setup, const View *view, GError **error)
{
    grid->panels = choose_panels(view, grid->context, setup);
    if (grid->panels->len == 0)
        return fail(error, "the nodes that were picked have no file, so nothing is known of them");
    if (!gauge_check_limits(grid->context, grid->panels, setup->warnings, error))
        return FALSE;
    if (grid->context->set->is_difference)
        panels_add_sums(grid->panels);
    if (grid->coloring->one_panel)
        panels_join(grid->panels);
    return TRUE;
}

static gboolean open_matrices(TileGrid *grid, PictureSetup *setup, const View *view, int n_groups,
                              GError **error)
{
    SlotSharing sharing = grid->context->set->is_difference ? SHARE_NEVER
                          : view->accumulates               ? SHARE_ACROSS_RUNS
                                                            : SHARE_CELLS_IN_TURNS;
    grid->matrices = matrix_grids_new(grid->context, setup->notes, sharing,
                                      fmax(BODY_ASPECT / (n_groups * grid->panels->len), 1));
    /* A number needs its whole cell. */
    if (!grid->coloring->label)
        matrix_grids_pack(grid->matrices);
    grid->overlays = grid_overlays_new(grid->matrices, error);
    return grid->overlays != NULL;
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
    if (!open_panels(grid, setup, view, error) ||
        !open_matrices(grid, setup, view, content->n_groups, error)) {
        close_grid(grid);
        return NULL;
    }

    grid->text = grid->coloring->text ? grid->coloring->text : &node_text;
    grid->text_state = grid->text->open(context, setup, view, grid->panels, content);
    for (int i = 0; i < content->n_styles; i++) {
        if (!options_show(context->options, PART_DETAILS))
            content->styles[i].numbered = content->minor_styles[i].numbered = FALSE;
        if (grid->matrices->all->len == 1)
            content->styles[i].label = content->minor_styles[i].label = 0;
        else if (content->styles[i].label == 0)
            content->styles[i].worth *= WORTH_UNLABELLED;
    }
    content->has_minor = grid->coloring->draws_store_smaller && starts_with_store(grid);
    content->n_panels = grid->panels->len;
    content->slots = (const Slot *)grid->matrices->slots->data;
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
    matrix_grids_divide(grid->matrices, layout->panel.scale);
    grid->tallies = g_renew(Tally, grid->tallies, grid->matrices->n_cells);
    grid->styles = g_renew(CellStyle, grid->styles, grid->matrices->n_cells);
    grid->cells->scale = layout->panel.scale;
    grid->cells->small = layout->panel.scale.pitch < theme_marked_pitch(theme);
    legend->square =
        matrix_grids_explain(grid->matrices, layout->panel.scale, layout->panel.label > 0);
    legend->meaning = grid->coloring->meaning;
    if (grid->coloring->prepare)
        grid->coloring->prepare(grid->cells, setup, legend);
    grid_overlays_prepare(grid->overlays, setup->palette, layout->panel.scale,
                          grid->coloring->draws_arrows, legend);
    int size = layout->panel.scale.pitch - layout->panel.scale.gap;
    grid->labels_fit =
        grid->coloring->label && size >= theme_ems(theme, 1.25) &&
        fonts_width(theme->fonts, FACE_SMALL, grid->coloring->widest_label(grid->cells).text) +
                theme->em / 4 <=
            size;
    if (!grid->labels_fit)
        matrix_grids_add_legend(grid->matrices, legend);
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
        matrix_grids_follow(grid->matrices, r, snapshot.cursor);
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

static gboolean is_in_run(const Panel *panel, const FrameGroup *group)
{
    return panel->nodes[group->run]->len > 0 || group->n_runs > 1;
}

/* Whether no other matrix ever takes its slot. */
static gboolean keeps_slot(const MatrixGrid *shown, const FrameGroup *group)
{
    return group->n_runs > 1 ||
           (shown->turn[group->run].start == LONG_AGO && shown->turn[group->run].end == NEVER);
}

static void draw_name_and_numbers(Scene *scene, const TileGrid *grid, const Layout *layout,
                                  const FrameGroup *group, int panel, const MatrixGrid *shown)
{
    const PanelLayout *arranged = layout_of_panel(layout, panel);
    grid_slots_draw_name(scene, grid->matrices, shown, layout, group->index, panel);
    if (arranged->numbered && shown->numbered)
        grid_numbers_draw(scene, grid->context->theme, &shown->shape,
                          layout_slot(layout, group->index, panel, shown->slot),
                          matrix_grid_scale(grid->matrices, shown, arranged->scale));
}

static void draw_static(Scene *scene, void *self, const Layout *layout, const FrameGroup *group)
{
    const TileGrid *grid = self;
    for (guint p = 0; p < grid->panels->len; p++) {
        grid->text->draw_static(scene, grid->text_state, layout, group, p);
        if (!is_in_run(PANEL(grid->panels, p), group))
            continue;
        grid_slots_draw_tables(scene, grid->matrices, layout, group->index, p);
        for (guint s = 0; s < grid->matrices->all->len; s++)
            if (keeps_slot(MATRIX_GRID(grid->matrices, s), group))
                draw_name_and_numbers(scene, grid, layout, group, p,
                                      MATRIX_GRID(grid->matrices, s));
    }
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
                            gboolean marked, uint32_t crossed[MOST_CALLOUTS])
{
    unsigned n_crossed = 0;
    uint32_t end = shown->first_cell + shown->cells.width * shown->cells.height;
    for (uint32_t cell = shown->first_cell; cell < end; cell++) {
        uint32_t n_tiles = population(grid, group, cell);
        if (!marked)
            grid->tallies[cell].marks = (CellStyle){0};
        CellStyle style = n_tiles
                              ? grid->coloring->style(grid->cells, &grid->tallies[cell], n_tiles)
                              : (CellStyle){0};
        if (grid->cells->small && style.cross) {
            if (n_crossed < MOST_CALLOUTS)
                crossed[n_crossed] = cell;
            n_crossed++;
            style.cross = NO_INK;
        }
        if (grid->matrices->shrink && !grid->labels_fit && n_tiles)
            style.shrink = grid->matrices->shrink[cell];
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
        scene_text(scene, matrix_grid_cell(shown, slot, scale, cell), TO_CENTRE, FACE_SMALL,
                   grid->label_inks[style.fill],
                   covered ? "" : grid->coloring->label(grid->cells, &grid->tallies[cell]).text);
    }
}

static void draw_matrix(Scene *scene, TileGrid *grid, const Layout *layout, const FrameGroup *group,
                        int panel, const MatrixGrid *shown)
{
    const Theme *theme = grid->context->theme;
    Rect slot = layout_slot(layout, group->index, panel, shown->slot);
    Scale scale = matrix_grid_scale(grid->matrices, shown, layout_of_panel(layout, panel)->scale);
    uint32_t crossed[MOST_CALLOUTS];
    unsigned n_crossed = find_styles(grid, shown, group, !layout_is_minor(layout, panel), crossed),
             apart = CALLOUT_EMS * theme->em,
             room = MIN(MOST_CALLOUTS, slot.width * slot.height / (apart * apart));
    if (!keeps_slot(shown, group))
        draw_name_and_numbers(scene, grid, layout, group, panel, shown);
    scene_grid(scene, slot.x, slot.y, shown->cells, scale, &grid->styles[shown->first_cell]);
    if (grid->labels_fit)
        draw_labels(scene, grid, shown, slot, scale);

    /* The count of items stays the same, or those after these would all count as changed. */
    for (unsigned i = 0; scale.merge > 1 && i < room; i++) {
        if (i < n_crossed && n_crossed <= room) {
            draw_callout(scene, theme, matrix_grid_cell(shown, slot, scale, crossed[i]),
                         theme->inks[COLOR_EVICTION]);
        } else {
            scene_box(scene, (Rect){0}, NO_INK);
            scene_box(scene, (Rect){0}, NO_INK);
        }
    }
}

static void draw(Scene *scene, void *self, const Layout *layout, const FrameGroup *group)
{
    TileGrid *grid = self;
    for (guint p = 0; p < grid->panels->len; p++) {
        if (!is_in_run(PANEL(grid->panels, p), group))
            continue;
        grid->text->draw(scene, grid->text_state, layout, group, p);
        tally_panel(grid, PANEL(grid->panels, p), group);
        for (guint s = 0; s < grid->matrices->all->len; s++)
            if (matrix_grid_has_turn(MATRIX_GRID(grid->matrices, s), group))
                draw_matrix(scene, grid, layout, group, p, MATRIX_GRID(grid->matrices, s));
    }
    /* These vary in number, so they come last. */
    for (guint p = 0; p < grid->panels->len; p++)
        if (is_in_run(PANEL(grid->panels, p), group))
            grid_overlays_draw(scene, grid->overlays, layout, group, PANEL(grid->panels, p), p);
}

static void list_grids(const void *self, const Layout *layout, const FrameGroup *group,
                       GArray *grids)
{
    const TileGrid *grid = self;
    for (guint p = 0; p < grid->panels->len; p++) {
        const Panel *panel = PANEL(grid->panels, p);
        for (guint s = 0; s < grid->matrices->all->len && is_in_run(panel, group); s++) {
            const MatrixGrid *shown = MATRIX_GRID(grid->matrices, s);
            if (!matrix_grid_has_turn(shown, group) || shown->shape.wrapping != WRAP_NONE ||
                shown->cell_turns[group->run])
                continue;
            Rect slot = layout_slot(layout, group->index, (int)p, shown->slot);
            Scale scale =
                matrix_grid_scale(grid->matrices, shown, layout_of_panel(layout, (int)p)->scale);
            ShownGrid listed = {group->index,
                                panel->name,
                                shown->name,
                                shown->shape.across,
                                shown->shape.down,
                                scene_grid_box(slot.x, slot.y, shown->cells, scale),
                                scale};
            g_array_append_val(grids, listed);
        }
    }
}

const ViewBody tile_grid_body = {open_grid,
                                 prepare,
                                 draw_static,
                                 draw,
                                 close_grid,
                                 .panels = choose_panels,
                                 .list_grids = list_grids,
                                 .draws_tiles = TRUE};
