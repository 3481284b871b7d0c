#include "render/views/story/tiles.h"

#include "render/views/grid_numbers.h"
#include "render/views/grid_slots.h"
#include "render/views/matrix_grids.h"
#include "render/views/next_use_colors.h"
#include "render/views/story/badge.h"

#include <string.h>

/* The steps that are about a tile. */
#define N_POINTED STEP_COST

struct StoryTiles {
    const RenderContext *context;
    const EvictionStory *story;
    MatrixGrids *matrices;
    Layout *layout; /* NULL if nothing fits */
    NextUseColors colors;
    Legend key;
    Rect key_box;   /* from the corner of the grid; empty if the key is not there */
    int key_height; /* of the key if it is below the grids instead, and else 0 */
    Tally *tallies;
    CellStyle *styles;
    uint32_t cells[N_POINTED]; /* or NONE */
    Rect boxes[N_POINTED], badges[N_POINTED];
};

/* Of matrices that take turns in a slot, the one that has it at the eviction. */
static const MatrixGrid *shown_grid(const StoryTiles *self, guint index)
{
    const MatrixGrid *grid = MATRIX_GRID(self->matrices, index);
    Time time = self->story->eviction->time;
    return grid->turn[0].start <= time && time < grid->turn[0].end ? grid : NULL;
}

/* NULL if there are several. */
static const MatrixGrid *only_grid(const StoryTiles *self)
{
    for (guint i = 0; self->matrices->slots->len == 1 && i < self->matrices->all->len; i++)
        if (shown_grid(self, i))
            return shown_grid(self, i);
    return NULL;
}

StoryTiles *story_tiles_new(const RenderContext *context, const EvictionStory *story,
                            GPtrArray *notes)
{
    StoryTiles *self = g_new0(StoryTiles, 1);
    self->context = context;
    self->story = story;
    self->matrices = matrix_grids_new(context, notes, SHARE_SLOTS_IN_TURNS, 1);
    self->key.entries = g_array_new(FALSE, FALSE, sizeof(LegendEntry));
    return self;
}

void story_tiles_free(StoryTiles *self)
{
    matrix_grids_free(self->matrices);
    g_clear_pointer(&self->layout, layout_free);
    g_array_unref(self->key.entries);
    g_free(self->tallies);
    g_free(self->styles);
    g_free(self);
}

static int heading_height(const Theme *theme)
{
    return fonts_line_height(theme->fonts, FACE_LARGE) + theme_ems(theme, 0.4);
}

/* Many grids stand close together, unless the gaps around small tiles would pass for those between
 * the grids. */
static gboolean is_crowded(const StoryTiles *self)
{
    return self->matrices->slots->len > 4 && !self->context->set->has_mixed_sizes;
}

static Layout *lay_out(const StoryTiles *self, Size room)
{
    const Theme *theme = self->context->theme;
    const MatrixGrid *only = only_grid(self);
    Size numbers = only && only->numbered ? grid_numbers_margin(theme, &only->shape) : (Size){0, 0};
    LayoutContent content = {.n_groups = 1,
                             .n_panels = 1,
                             .slots = (const Slot *)self->matrices->slots->data,
                             .n_slots = self->matrices->slots->len,
                             .n_styles = 1,
                             .marked_pitch = theme_marked_pitch(theme),
                             .largest_pitch = 4 * theme->em};
    content.styles[0] =
        (PanelStyle){.top = heading_height(theme),
                     .bottom = numbers.height,
                     .left = numbers.width,
                     .label = only ? 0 : fonts_line_height(theme->fonts, FACE_SMALL),
                     .least = {MIN(12 * theme->em, room.width - 2), 0},
                     .spacing = (is_crowded(self) ? 1 : 3) * theme->em,
                     .worth = 1};
    return layout_new(&content, room);
}

/* The leftmost place at the top of the grid where the key covers no tile, as in the empty half of a
 * triangle. It may reach out to `right`. */
static Rect find_corner(const StoryTiles *self, const MatrixGrid *grid, int right)
{
    const Theme *theme = self->context->theme;
    Size size = legend_draw_column(NULL, theme, &self->key, 0, 0);
    int pitch = self->layout->panel.scale.pitch, clearance = 2 * badge_radius(theme), last = 0;
    for (int row = 0; row < grid->cells.height && row * pitch < size.height + theme->em / 2; row++)
        for (int column = last; column < grid->cells.width; column++)
            if (self->matrices->population[0][grid->first_cell + row * grid->cells.width + column])
                last = column;
    Rect box = {(last + 1) * pitch + clearance, 0, size.width, size.height};
    return rect_right(box) <= right && size.height <= grid->cells.height * pitch ? box : (Rect){0};
}

/* As in the next-use view, a harmless eviction is marked quietly. */
static Ink cross_ink(const StoryTiles *self)
{
    gboolean harmless = self->story->eviction->kind == EVICTION_HARMLESS;
    return self->context->theme->inks[harmless ? COLOR_MUTED : COLOR_EVICTION];
}

/* The height of the key below the grids, with a gap, or 0 if they leave no room for it. */
static int height_below(const StoryTiles *self, Size room)
{
    const Theme *theme = self->context->theme;
    Rect bounds = self->layout->bounds;
    int height = theme->em + legend_draw(NULL, theme, &self->key, (Rect){0, 0, bounds.width, 0});
    return bounds.height + height <= room.height ? height : 0;
}

int story_tiles_prepare(StoryTiles *self, PaletteBuilder *palette, Size room, Legend *legend)
{
    g_clear_pointer(&self->layout, layout_free);
    self->layout = lay_out(self, room);
    if (!self->layout)
        return 0;
    Scale scale = self->layout->panel.scale;
    matrix_grids_divide(self->matrices, scale);
    self->tallies = g_renew(Tally, self->tallies, self->matrices->n_cells);
    self->styles = g_renew(CellStyle, self->styles, self->matrices->n_cells);
    g_array_set_size(self->key.entries, 0);
    self->colors = next_use_colors(self->context, palette, scale, &self->key);
    palette_request_blends(palette, self->colors.absent, cross_ink(self), 8);
    matrix_grids_add_legend(self->matrices, &self->key);
    int left = self->layout->panel.slots->x;
    gboolean wanted = options_show(self->context->options, PART_LEGEND);
    self->key_box = wanted && only_grid(self)
                        ? find_corner(self, only_grid(self), room.width - left)
                        : (Rect){0};
    self->key_height = wanted && rect_is_empty(self->key_box) ? height_below(self, room) : 0;
    if (rect_is_empty(self->key_box) && self->key_height == 0)
        g_array_append_vals(legend->entries, self->key.entries->data, self->key.entries->len);
    return MAX(self->layout->bounds.width, left + rect_right(self->key_box));
}

static Rect slot_of(const StoryTiles *self, const MatrixGrid *grid)
{
    Rect slot = layout_slot(self->layout, 0, 0, grid->slot);
    return scene_grid_box(slot.x, slot.y, grid->cells, self->layout->panel.scale);
}

/* Empty if its matrix is not shown. A small cell gets a larger box, so that it can be found. */
static Rect box_around(const StoryTiles *self, uint32_t cell)
{
    for (guint i = 0; cell != NONE && i < self->matrices->all->len; i++) {
        const MatrixGrid *grid = shown_grid(self, i);
        if (!grid || cell - grid->first_cell >= (uint32_t)(grid->cells.width * grid->cells.height))
            continue;
        Rect box = matrix_grid_cell(grid, slot_of(self, grid), self->layout->panel.scale, cell);
        return rect_grow(box, MAX(0, (self->context->theme->em / 2 - box.width + 1) / 2));
    }
    return (Rect){0};
}

static int overlap(Rect a, Rect b)
{
    Rect both = rect_intersect(a, b);
    return rect_is_empty(both) ? 0 : both.width * both.height;
}

/* In a corner of a large tile. Beside a smaller one, where it hides least: not the heading or the
 * story's other marks, nor what lies outside the grid, and then as few resident tiles as can be. */
static Rect place_badge(const StoryTiles *self, StoryStep step)
{
    static const int directions[][2] = {{1, -1}, {1, 1},  {-1, -1}, {-1, 1},
                                        {1, 0},  {0, -1}, {-1, 0},  {0, 1}};
    const Theme *theme = self->context->theme;
    const Run *run = self->story->summary->run;
    Rect tile = self->boxes[step], best = {0}, panel = layout_panel(self->layout, 0, 0);
    Rect heading = rect_take_top(&panel, fonts_line_height(theme->fonts, FACE_LARGE));
    int inset = badge_radius(theme) + theme->hairline;
    if (tile.width >= 3 * inset)
        return badge_box(theme, rect_right(tile) - inset, tile.y + inset);
    double least = INFINITY;
    for (size_t d = 0; d < G_N_ELEMENTS(directions); d++) {
        int across = directions[d][0], down = directions[d][1];
        int reach =
            tile.width / 2 + theme->hairline + badge_radius(theme) * (across && down ? 7 : 11) / 10;
        Rect box = badge_box(theme, tile.x + tile.width / 2 + across * reach,
                             tile.y + tile.width / 2 + down * reach);
        double hidden = 20.0 * box.width * box.height + 200.0 * overlap(box, heading);
        for (guint i = 0; i < self->matrices->all->len; i++)
            hidden -=
                shown_grid(self, i) ? 20.0 * overlap(box, slot_of(self, shown_grid(self, i))) : 0;
        for (StoryStep other = 0; other < N_POINTED; other++)
            if (other != step)
                hidden +=
                    100.0 * (overlap(box, self->boxes[other]) + overlap(box, self->badges[other]));
        for (uint32_t i = run->node_copies_from[self->story->node];
             i < run->node_copies_from[self->story->node + 1]; i++)
            if (self->story->after->copies[run->node_copies[i]].resident)
                hidden += overlap(
                    box,
                    box_around(self,
                               self->matrices->cell_of[0][run->copies[run->node_copies[i]].tile]));
        if (hidden < least) {
            least = hidden;
            best = box;
        }
    }
    return best;
}

void story_tiles_draw_static(Scene *scene, StoryTiles *self, Rect box)
{
    const Theme *theme = self->context->theme;
    const EvictionStory *story = self->story;
    const Run *run = story->summary->run;
    box.width = self->layout->bounds.width;
    rect_take_bottom(&box, self->key_height);
    layout_place(self->layout, box);
    if (self->key_height)
        legend_draw(scene, theme, &self->key,
                    (Rect){box.x, rect_bottom(self->layout->bounds) + theme->em, box.width,
                           self->key_height - theme->em});
    for (guint i = 0; i < self->matrices->all->len; i++) {
        const MatrixGrid *grid = shown_grid(self, i);
        if (!grid)
            continue;
        Rect slot = slot_of(self, grid);
        if (only_grid(self) && grid->numbered)
            grid_numbers_draw(scene, theme, &grid->shape, slot, self->layout->panel.scale);
        grid_slots_draw_name(scene, self->matrices, grid, self->layout, 0, 0);
        if (!rect_is_empty(self->key_box))
            legend_draw_column(scene, theme, &self->key, slot.x + self->key_box.x, slot.y);
    }
    grid_slots_draw_tables(scene, self->matrices, self->layout, 0, 0);
    const uint32_t copies[N_POINTED] = {story->eviction->made_room_for, story->eviction->victim,
                                        story->alternative};
    for (StoryStep step = 0; step < N_POINTED; step++) {
        self->cells[step] = copies[step] == NONE
                                ? NONE
                                : self->matrices->cell_of[0][run->copies[copies[step]].tile];
        self->boxes[step] = box_around(self, self->cells[step]);
    }
    for (StoryStep step = 0; step < N_POINTED; step++)
        if (!rect_is_empty(self->boxes[step]))
            self->badges[step] = place_badge(self, step);
}

/* Returns how many of the node's tiles are dead. */
static uint32_t find_styles(StoryTiles *self, const Cursor *cursor)
{
    const Run *run = cursor->run;
    const NextUses *uses = run_next_uses(self->story->summary->run);
    uint32_t node = self->story->node, dead = 0;
    memset(self->tallies, 0, self->matrices->n_cells * sizeof(Tally));
    for (uint32_t i = run->node_copies_from[node]; i < run->node_copies_from[node + 1]; i++) {
        uint32_t copy = run->node_copies[i];
        next_use_tally(&self->colors, uses, cursor, copy,
                       &self->tallies[self->matrices->cell_of[0][run->copies[copy].tile]]);
        dead += cursor->copies[copy].resident && next_use_is_dead(uses, copy, cursor->next_event);
    }
    matrix_grids_follow(self->matrices, 0, cursor);
    for (uint32_t cell = 0; cell < self->matrices->n_cells; cell++) {
        self->styles[cell] = self->matrices->population[0][cell]
                                 ? next_use_style(&self->colors, &self->tallies[cell])
                                 : (CellStyle){0};
        if (self->matrices->shrink && self->styles[cell].fill)
            self->styles[cell].shrink = self->matrices->shrink[cell];
    }
    return dead;
}

static void draw_heading(Scene *scene, const StoryTiles *self, const Cursor *cursor, uint32_t dead)
{
    const Theme *theme = self->context->theme;
    Rect box = layout_panel(self->layout, 0, 0);
    box = rect_take_top(&box, fonts_line_height(theme->fonts, FACE_LARGE));
    rect_take_left(&box, scene_text(scene, box, TO_LEFT, FACE_LARGE_BOLD, theme->inks[COLOR_TEXT],
                                    cursor->run->nodes[self->story->node].name) +
                             theme->em * 3 / 4);
    uint64_t held = cursor->nodes[self->story->node].tiles;
    ShortText counts = short_text("holds %s tile%s, %s dead", format_count(held).text, plural(held),
                                  format_count(dead).text);
    gboolean shown = options_show(self->context->options, PART_COUNTS) &&
                     fonts_width(theme->fonts, FACE_BODY, counts.text) <= box.width;
    box.y += fonts_baseline_shift(theme->fonts, FACE_LARGE, FACE_BODY);
    scene_text(scene, box, TO_LEFT, FACE_BODY, theme->inks[COLOR_MUTED], shown ? counts.text : "");
}

void story_tiles_draw(Scene *scene, StoryTiles *self, ScriptPlace place)
{
    const Theme *theme = self->context->theme;
    const Cursor *cursor =
        place.frozen ? place.frozen : playback_cursor(self->context->playback, 0);
    draw_heading(scene, self, cursor, find_styles(self, cursor));
    if (place.n_steps > STEP_EVICTION && !cursor->copies[self->story->eviction->victim].resident &&
        self->colors.hatches)
        self->styles[self->cells[STEP_EVICTION]].cross = cross_ink(self);
    for (guint i = 0; i < self->matrices->all->len; i++) {
        const MatrixGrid *grid = shown_grid(self, i);
        if (grid)
            scene_grid(scene, slot_of(self, grid).x, slot_of(self, grid).y, grid->cells,
                       self->layout->panel.scale, &self->styles[grid->first_cell]);
    }
    StoryStep told = MIN(place.n_steps, N_POINTED);
    for (StoryStep step = 0; step < told; step++)
        if (!rect_is_empty(self->boxes[step]))
            scene_outline(scene, self->boxes[step],
                          (self->boxes[step].width > theme->em ? 3 : 2) * theme->hairline,
                          badge_ink(theme, step));
    for (StoryStep step = 0; step < told; step++) {
        Rect badge = self->badges[step];
        if (!rect_is_empty(badge))
            badge_draw(scene, theme, step, badge.x + badge.width / 2, badge.y + badge.height / 2);
    }
}
