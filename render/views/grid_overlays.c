#include "render/views/grid_overlays.h"

struct GridOverlays {
    const RenderContext *context;
    const MatrixGrids *matrices;
    uint32_t followed[LIMIT_RUNS]; /* a tile, or NONE */
    gboolean arrows;
};

/* One panel of a frame. */
typedef struct {
    const GridOverlays *overlays;
    const Layout *layout;
    const FrameGroup *group;
    const Panel *panel;
    int index;
} OverlaidPanel;

GridOverlays *grid_overlays_new(const MatrixGrids *matrices, GError **error)
{
    GridOverlays self = {.context = matrices->context, .matrices = matrices};
    const RunSet *set = self.context->set;
    const char *name = self.context->options->tile;
    gboolean found = !name;
    for (unsigned r = 0; r < set->n_runs; r++) {
        if (!name || !run_find_tile(set->runs[r], name, &self.followed[r], NULL))
            self.followed[r] = NONE;
        found |= self.followed[r] != NONE;
    }
    return found || run_find_tile(set->runs[0], name, &self.followed[0], error)
               ? g_memdup2(&self, sizeof self)
               : NULL;
}

void grid_overlays_prepare(GridOverlays *self, PaletteBuilder *palette, Scale scale,
                           gboolean arrows, Legend *legend)
{
    const RenderContext *context = self->context;
    const Ink *inks = context->theme->inks;
    Ink paper = inks[COLOR_BACKGROUND];
    self->arrows = arrows && options_show(context->options, PART_MARKS) &&
                   !context->schedule->fast_transfers &&
                   scale.pitch >= theme_marked_pitch(context->theme) &&
                   playback_greatest(context->playback).evictions > 0;
    for (unsigned r = 0; self->arrows && r < context->set->n_runs; r++)
        self->arrows = run_hindsight(context->set->runs[r]) != NULL;
    if (self->arrows) {
        palette_request_blends(palette, inks[COLOR_ABSENT], inks[COLOR_TEXT], 6);
        legend_add(legend, (CellStyle){.fill = paper, .shapes = SHAPE_ARROW}, "made room for");
    }
    if (context->options->tile) {
        palette_request_blends(palette, paper, inks[COLOR_FOLLOW], 8);
        legend_add(legend,
                   (CellStyle){.fill = paper, .ring = inks[COLOR_FOLLOW], .shapes = SHAPE_THICK},
                   "%s", context->options->tile);
    }
}

/* Empty if the tile is not shown. */
static Rect tile_box(const OverlaidPanel *place, unsigned run, uint32_t tile)
{
    const MatrixGrids *matrices = place->overlays->matrices;
    uint32_t cell = tile == NONE ? NONE : matrices->cell_of[run][tile];
    for (guint s = 0; cell != NONE && s < matrices->all->len; s++) {
        const MatrixGrid *grid = MATRIX_GRID(matrices, s);
        if (grid->matrix[run] == matrices->context->set->runs[run]->tiles[tile].matrix &&
            matrix_grid_has_turn(grid, place->group))
            return matrix_grid_cell(
                grid, layout_slot(place->layout, place->group->index, place->index, grid->slot),
                matrix_grid_scale(matrices, grid,
                                  layout_of_panel(place->layout, place->index)->scale),
                cell);
    }
    return (Rect){0};
}

static void outline_tile(Scene *scene, const OverlaidPanel *place, unsigned run, uint32_t tile,
                         ColorRole role)
{
    const Theme *theme = place->overlays->context->theme;
    Rect box = tile_box(place, run, tile);
    int pitch = layout_of_panel(place->layout, place->index)->scale.pitch;
    if (!rect_is_empty(box))
        scene_outline(scene,
                      rect_grow(box, pitch < theme_marked_pitch(theme) ? 2 * theme->hairline : 0),
                      (pitch > theme->em ? 3 : 2) * theme->hairline, theme->inks[role]);
}

static gboolean has_node(const OverlaidPanel *place, unsigned run, uint32_t node)
{
    for (guint i = 0; i < place->panel->nodes[run]->len; i++)
        if (PANEL_NODE(place->panel, run, i) == node)
            return TRUE;
    return FALSE;
}

static void outline_copy(Scene *scene, const OverlaidPanel *place, unsigned run, uint32_t index)
{
    const Copy *copy = &place->overlays->context->set->runs[run]->copies[index];
    if (has_node(place, run, copy->node))
        outline_tile(scene, place, run, copy->tile, COLOR_TEXT);
}

static void draw_step(Scene *scene, const OverlaidPanel *place, const PacedEvent *step)
{
    const Run *run = place->overlays->context->set->runs[step->run];
    const Event *event = &run->events[step->event];
    const Transfer *load = event_started_load(run, event);
    const Task *task = event->kind == EVENT_TASK_START ? &run->tasks[event->index] : NULL;
    if (event->kind == EVENT_EVICT)
        outline_copy(scene, place, step->run, event->index);
    for (uint32_t i = 0; load && i < load->n_payload; i++)
        outline_copy(scene, place, step->run, run->payload[load->first_payload + i].copy);
    for (uint32_t i = 0; task && i < task->n_operands; i++)
        outline_copy(scene, place, step->run, run->operands[task->first_operand + i].copy);
}

/* It starts and ends just inside the two cells, so that their marks stay bare. */
static void draw_arrow(Scene *scene, const Theme *theme, Rect from, Rect to)
{
    double dx = to.x - from.x, dy = to.y - from.y,
           inset = 0.38 * from.width / fmax(fmax(fabs(dx), fabs(dy)), 1), half = from.width / 2.0;
    scene_arrow(scene, (Point){from.x + half + inset * dx, from.y + half + inset * dy},
                (Point){to.x + half - inset * dx, to.y + half - inset * dy}, 1.6 * theme->hairline,
                theme->inks[COLOR_TEXT]);
}

/* An arrow lasts as long as its eviction's cross. */
static void draw_arrows(Scene *scene, const OverlaidPanel *place, unsigned index)
{
    const RenderContext *context = place->overlays->context;
    const Hindsight *hindsight = run_hindsight(context->set->runs[index]);
    const Cursor *cursor = playback_cursor(context->playback, index);
    const Copy *copies = cursor->run->copies;
    uint32_t done = 0;
    for (uint32_t high = hindsight->n_evictions; done < high;) {
        uint32_t middle = done + (high - done) / 2;
        if (hindsight->evictions[middle].event < cursor->next_event)
            done = middle + 1;
        else
            high = middle;
    }
    while (done-- > 0 && hindsight->evictions[done].time > place->group->moment->faded[index]) {
        const Eviction *eviction = &hindsight->evictions[done];
        if (eviction->made_room_for == NONE ||
            cursor->copies[eviction->victim].mark != MARK_EVICTION ||
            !has_node(place, index, copies[eviction->victim].node))
            continue;
        Rect from = tile_box(place, index, copies[eviction->victim].tile),
             to = tile_box(place, index, copies[eviction->made_room_for].tile);
        if (!rect_is_empty(from) && !rect_is_empty(to))
            draw_arrow(scene, context->theme, from, to);
    }
}

void grid_overlays_draw(Scene *scene, const GridOverlays *self, const Layout *layout,
                        const FrameGroup *group, const Panel *panel, int index)
{
    OverlaidPanel place = {self, layout, group, panel, index};
    const PacedEvent *step = group->moment->step;
    outline_tile(scene, &place, group->run, self->followed[group->run], COLOR_FOLLOW);
    if (step && step->run - group->run < group->n_runs)
        draw_step(scene, &place, step);
    if (self->arrows && !group->moment->finished[group->run])
        draw_arrows(scene, &place, group->run);
}
