#include "render/views/board.h"

#include "render/views/dress.h"
#include "render/views/sheets.h"

#include <string.h>

/* Where cells merge tiles, up to this many evictions in a grid also get a cross of their own. */
#define MOST_CALLOUTS 12
#define CALLOUT_EMS 4 /* each needs a square of this side, or they would hide the grid */

struct Board {
    Stage *stage;
    const Coloring *coloring;
    Colorist *colorist;
    GArray *panels;
    Sheets *sheets;
    Dress *dress;
    int marked_pitch;
    uint32_t followed[LIMIT_RUNS]; /* a tile, or NONE */
    gboolean labels_fit;
    Ink label_inks[PALETTE_SIZE]; /* by fill, on demand */
    Tally *tallies;
    Look *looks;
};

static void close_board(void *self)
{
    Board *board = self;
    g_clear_pointer(&board->dress, dress_free);
    sheets_free(board->sheets);
    g_array_unref(board->panels);
    if (board->coloring->clear)
        board->coloring->clear(board->colorist);
    g_free(board->colorist);
    g_free(board->tallies);
    g_free(board->looks);
    g_free(board);
}

static gboolean meets_tiles(const Stage *stage, unsigned index, uint32_t node)
{
    const Run *run = stage->runs[index];
    return !run->nodes[node].missing &&
           run->node_copies_from[node + 1] > run->node_copies_from[node];
}

static gboolean evicts(const Stage *stage, unsigned index, uint32_t node)
{
    return stage->finals[index][node].evictions > 0;
}

/* A node that never evicts has nothing to show in a map of evictions or reloads. */
static GArray *choose_panels(Stage *stage, const View *view)
{
    for (unsigned r = 0; view->counts > COUNT_LOADS && r < stage->n_runs; r++)
        for (uint32_t node = 0; node < stage->runs[r]->n_nodes; node++)
            if (evicts(stage, r, node))
                return panels_new(stage, evicts, "evicted nothing");
    return panels_new(stage, meets_tiles, "held no tile");
}

static gboolean find_followed(Board *board, GError **error)
{
    const Stage *stage = board->stage;
    const char *name = stage->options->tile;
    gboolean found = !name;
    for (unsigned r = 0; r < stage->n_runs; r++) {
        if (!name || !run_find_tile(stage->runs[r], name, &board->followed[r], NULL))
            board->followed[r] = NONE;
        found |= board->followed[r] != NONE;
    }
    return found || run_find_tile(stage->runs[0], name, &board->followed[0], error);
}

static void *open_board(const View *view, Stage *stage, Content *content, GError **error)
{
    Board *board = g_new0(Board, 1);
    board->stage = stage;
    board->coloring = view->data;
    board->colorist = g_malloc0(board->coloring->size);
    *board->colorist = (Colorist){.stage = stage, .view = view, .board = board};
    board->sheets = sheets_new(stage, !view->accumulates);
    board->panels = choose_panels(stage, view);
    if (stage->options->diff)
        panels_add_sums(board->panels);
    if (board->coloring->one_panel)
        panels_join(board->panels);
    if (board->panels->len == 0)
        (void)fail(error, "the nodes that were picked have no file, so nothing is known of them");
    else if (find_followed(board, error))
        board->dress =
            dress_new(stage, view, board->panels, board->sheets->all->len > 1, content, error);
    if (!board->dress) {
        close_board(board);
        return NULL;
    }
    content->n_panels = board->panels->len;
    content->slots = (const Size *)board->sheets->slots->data;
    content->n_slots = board->sheets->slots->len;
    content->marked_pitch = board->marked_pitch = MAX(6, stage_ems(stage, 0.34));
    content->largest_pitch = stage_ems(stage, stage->per_point ? 2.5 : 6);
    return board;
}

static void settle(void *self, const Layout *layout, Legend *legend)
{
    Board *board = self;
    Stage *stage = board->stage;
    sheets_divide(board->sheets, layout->scale);
    board->tallies = g_renew(Tally, board->tallies, board->sheets->n_cells);
    board->looks = g_renew(Look, board->looks, board->sheets->n_cells);
    board->colorist->scale = layout->scale;
    board->colorist->small = layout->scale.pitch < board->marked_pitch;
    board->coloring->settle(board->colorist, legend);
    if (layout->scale.merge > 1)
        legend_add(legend, (Look){0}, "one cell is %d×%d tiles", layout->scale.merge,
                   layout->scale.merge);
    if (stage->options->tile) {
        Ink paper = stage->inks[COLOR_BACKGROUND], ink = stage->inks[COLOR_FOLLOW];
        palette_wish(stage->palette, paper, ink, 8);
        legend_add(legend, (Look){paper, ink, NO_INK, SHAPE_THICK}, "%s", stage->options->tile);
    }
    int size = layout->scale.pitch - layout->scale.gap;
    board->labels_fit =
        board->coloring->label && size >= stage_ems(stage, 1.25) &&
        type_width(stage->type, FACE_SMALL, board->coloring->widest_label(board->colorist).text) +
                stage->em / 4 <=
            size;
}

static void tally_panel(Board *board, const Panel *panel, const Shot *shot)
{
    const Stage *stage = board->stage;
    memset(board->tallies, 0, board->sheets->n_cells * sizeof(Tally));
    for (unsigned side = 0; side < shot->n_runs; side++) {
        unsigned r = shot->run + side;
        const Run *run = stage->runs[r];
        const uint32_t *cell_of = board->sheets->cell_of[r];
        Sight sight = {stage->cursors[r],   stage->bases[r], shot->moment, r, side,
                       panel->nodes[r]->len};
        for (guint n = 0; n < panel->nodes[r]->len; n++) {
            const uint32_t *from = &run->node_copies_from[PANEL_NODE(panel, r, n)];
            for (uint32_t i = from[0]; i < from[1]; i++) {
                uint32_t copy = run->node_copies[i], cell = cell_of[run->copies[copy].tile];
                if (cell != NONE)
                    board->coloring->tally(board->colorist, &sight, copy, &board->tallies[cell]);
            }
        }
    }
}

static uint32_t population(const Board *board, const Shot *shot, uint32_t cell)
{
    uint32_t *const *counts = &board->sheets->population[shot->run];
    return MAX(counts[0][cell], counts[shot->n_runs - 1][cell]);
}

double board_survey(Board *board, Time time,
                    double (*measure)(const void *self, const Tally *tally, uint32_t n_tiles))
{
    const Stage *stage = board->stage;
    Moment moment = schedule_moment(&stage->schedule, time);
    stage_seek(stage, &moment);
    double most = 0;
    for (Shot shot = {0, 0, stage->options->diff ? 2 : 1, &moment}; shot.run < stage->n_runs;
         shot.run += shot.n_runs) {
        for (guint p = 0; p < board->panels->len; p++) {
            tally_panel(board, PANEL(board->panels, p), &shot);
            for (uint32_t cell = 0; cell < board->sheets->n_cells; cell++)
                if (board->tallies[cell].counted)
                    most = fmax(most, fabs(measure(board->colorist, &board->tallies[cell],
                                                   population(board, &shot, cell))));
        }
    }
    return most;
}

static void draw_static(Scene *scene, void *self, const Layout *layout, const Shot *shot)
{
    const Board *board = self;
    for (guint p = 0; p < board->panels->len; p++)
        dress_draw_static(scene, board->dress, layout, shot, p);
}

static Rect cell_box(const Sheet *sheet, Rect slot, Scale scale, uint32_t cell)
{
    cell -= sheet->first_cell;
    return scene_cell(slot.x, slot.y, scale, cell % sheet->cells.width, cell / sheet->cells.width);
}

static void draw_callout(Scene *scene, const Stage *stage, Rect cell, Ink ink)
{
    double x = cell.x + cell.width / 2.0, y = cell.y + cell.width / 2.0, arm = stage->em * 0.33;
    for (int slope = -1; slope <= 1; slope += 2)
        scene_line(scene, (Point[]){{x - arm, y - slope * arm}, {x + arm, y + slope * arm}}, 2,
                   stage->em / 6.0, 0, ink);
}

/* Fills in the sheet's looks. Small cells lose their crosses: returns how many did. */
static unsigned find_looks(Board *board, const Sheet *sheet, const Shot *shot,
                           uint32_t crossed[MOST_CALLOUTS])
{
    unsigned n_crossed = 0;
    uint32_t end = sheet->first_cell + sheet->cells.width * sheet->cells.height;
    for (uint32_t cell = sheet->first_cell; cell < end; cell++) {
        uint32_t n_tiles = population(board, shot, cell);
        Look look = n_tiles ? board->coloring->look(board->colorist, &board->tallies[cell], n_tiles)
                            : (Look){0};
        if (board->colorist->small && look.cross) {
            if (n_crossed < MOST_CALLOUTS)
                crossed[n_crossed] = cell;
            n_crossed++;
            look.cross = NO_INK;
        }
        board->looks[cell] = look;
    }
    return n_crossed;
}

static void draw_labels(Scene *scene, Board *board, const Sheet *sheet, Rect slot, Scale scale)
{
    uint32_t end = sheet->first_cell + sheet->cells.width * sheet->cells.height;
    for (uint32_t cell = sheet->first_cell; cell < end; cell++) {
        Look look = board->looks[cell];
        if (!look.fill)
            continue;
        if (!board->label_inks[look.fill])
            board->label_inks[look.fill] = stage_ink_on(board->stage, look.fill);
        gboolean covered = look.shapes & (SHAPE_DOT | SHAPE_SQUARE);
        scene_text(scene, cell_box(sheet, slot, scale, cell), TO_CENTRE, FACE_SMALL,
                   board->label_inks[look.fill],
                   covered ? ""
                           : board->coloring->label(board->colorist, &board->tallies[cell]).text);
    }
}

static void draw_sheet(Scene *scene, Board *board, const Layout *layout, const Shot *shot,
                       const Sheet *sheet, Rect slot)
{
    const Stage *stage = board->stage;
    uint32_t crossed[MOST_CALLOUTS];
    unsigned n_crossed = find_looks(board, sheet, shot, crossed), apart = CALLOUT_EMS * stage->em,
             room = MIN(MOST_CALLOUTS, slot.width * slot.height / (apart * apart));
    dress_label_slot(scene, board->dress, layout, slot, sheet->name);
    scene_grid(scene, slot.x, slot.y, sheet->cells, layout->scale,
               &board->looks[sheet->first_cell]);
    if (board->labels_fit)
        draw_labels(scene, board, sheet, slot, layout->scale);
    /* The count of items stays the same, or those after these would all count as changed. */
    for (unsigned i = 0; layout->scale.merge > 1 && i < room; i++) {
        if (i < n_crossed && n_crossed <= room) {
            draw_callout(scene, stage, cell_box(sheet, slot, layout->scale, crossed[i]),
                         stage->inks[COLOR_EVICTION]);
        } else {
            scene_box(scene, (Rect){0}, NO_INK);
            scene_box(scene, (Rect){0}, NO_INK);
        }
    }
    uint32_t tile = board->followed[shot->run];
    if (tile != NONE && stage->runs[shot->run]->tiles[tile].matrix == sheet->matrix[shot->run]) {
        Rect cell = cell_box(sheet, slot, layout->scale, board->sheets->cell_of[shot->run][tile]);
        scene_outline(scene, rect_grow(cell, board->colorist->small ? 2 * stage->hair : 0),
                      (layout->scale.pitch > stage->em ? 3 : 2) * stage->hair,
                      stage->inks[COLOR_FOLLOW]);
    }
}

static gboolean is_in_run(const Panel *panel, const Shot *shot)
{
    return panel->nodes[shot->run]->len > 0 || shot->n_runs > 1;
}

static void draw(Scene *scene, void *self, const Layout *layout, const Shot *shot)
{
    Board *board = self;
    Time now = shot->moment->time[shot->run];
    for (guint p = 0; p < board->panels->len; p++) {
        if (!is_in_run(PANEL(board->panels, p), shot))
            continue;
        dress_draw(scene, board->dress, layout, shot, p);
        tally_panel(board, PANEL(board->panels, p), shot);
        for (guint s = 0; s < board->sheets->all->len; s++) {
            const Sheet *sheet = SHEET(board->sheets, s);
            Interval turn = sheet->turn[shot->run];
            if (shot->n_runs > 1 || (turn.start <= now && now < turn.end))
                draw_sheet(scene, board, layout, shot, sheet,
                           layout_slot(layout, shot->group, p, sheet->slot));
        }
    }
}

static void map(const void *self, const Layout *layout, const Shot *shot, GArray *regions)
{
    const Board *board = self;
    for (unsigned r = shot->run; r < shot->run + shot->n_runs; r++) {
        for (guint p = 0; p < board->panels->len; p++) {
            const Panel *panel = PANEL(board->panels, p);
            for (guint s = 0; s < board->sheets->all->len && panel->nodes[r]->len > 0; s++) {
                const Sheet *sheet = SHEET(board->sheets, s);
                Rect box = layout_slot(layout, shot->group, p, sheet->slot);
                box.width = sheet->cells.width * layout->scale.pitch;
                box.height = sheet->cells.height * layout->scale.pitch;
                Region region = {box,
                                 layout->scale,
                                 sheet->cells.width,
                                 r,
                                 panel->name,
                                 panel->nodes[r],
                                 board->sheets->cell_of[r],
                                 sheet->first_cell,
                                 sheet->cells.width * sheet->cells.height,
                                 sheet->turn[r]};
                g_array_append_val(regions, region);
            }
        }
    }
}

const Body board_body = {open_board, settle, draw_static, draw, map, close_board};
