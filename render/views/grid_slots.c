#include "render/views/grid_slots.h"

#include "render/views/grid_numbers.h"
#include "render/views/name_tables.h"

/* Up to this many slots, each has its whole name above it. */
#define MOST_WITHOUT_TABLES 8
#define LONGEST_NAME_EMS 16

static int name_width(const MatrixGrids *matrices, const char *name)
{
    const Theme *theme = matrices->context->theme;
    return MIN(fonts_width(theme->fonts, FACE_SMALL_BOLD, name),
               theme_ems(theme, LONGEST_NAME_EMS));
}

static int side_padding(const Theme *theme)
{
    return theme->em / 2;
}

typedef struct {
    Time free_from[LIMIT_RUNS];
    MatrixGrid *holder[LIMIT_RUNS];
} SlotUse;

static void share_slots(MatrixGrids *matrices, SlotSharing sharing)
{
    const RunSet *set = matrices->context->set;
    g_autoptr(GArray) uses = g_array_new(FALSE, TRUE, sizeof(SlotUse));
    for (guint s = 0; s < matrices->all->len; s++) {
        MatrixGrid *shown = MATRIX_GRID(matrices, s);
        for (gboolean clash = TRUE; clash && shown->slot < (int)uses->len; shown->slot += clash) {
            clash = sharing == SHARE_NEVER;
            for (unsigned r = 0; r < set->n_runs && !clash; r++)
                clash = matrix_grid_in_run(matrices, shown, r) &&
                        matrix_grid_in_run(matrices, shown, r)->born <
                            g_array_index(uses, SlotUse, shown->slot).free_from[r];
        }
        g_array_set_size(uses, MAX((int)uses->len, shown->slot + 1));
        g_array_set_size(matrices->slots, uses->len);
        for (unsigned r = 0; r < set->n_runs; r++) {
            const Matrix *matrix = matrix_grid_in_run(matrices, shown, r);
            SlotUse *use = &g_array_index(uses, SlotUse, shown->slot);
            if (!matrix)
                continue;
            shown->turn[r] = (Interval){use->holder[r] ? matrix->born : LONG_AGO, NEVER};
            if (use->holder[r])
                use->holder[r]->turn[r].end = matrix->born;
            use->holder[r] = shown;
            use->free_from[r] =
                sharing >= SHARE_SLOTS_IN_TURNS ? MAX(matrix->died, matrix->born + 1) : NEVER;
        }
        Slot *slot = MATRIX_SLOT(matrices, shown->slot);
        slot->name_width = MAX(slot->name_width, name_width(matrices, shown->label));
        slot->tiles = size_union(slot->tiles, shown->shape.size);
        if (shown->numbered)
            slot->numbers = size_union(
                slot->numbers, grid_numbers_margin(matrices->context->theme, &shown->shape));
    }
}

/* By slot: the label of its matrix, or NULL if it has several. */
static const char **sole_labels(const MatrixGrids *matrices)
{
    const char **labels = g_new0(const char *, matrices->slots->len + 1);
    g_autofree uint32_t *counts = g_new0(uint32_t, matrices->slots->len + 1);
    for (guint i = 0; i < matrices->all->len; i++) {
        const MatrixGrid *grid = MATRIX_GRID(matrices, i);
        labels[grid->slot] = counts[grid->slot]++ ? NULL : grid->label;
    }
    return labels;
}

/* Appends the table's slots, which it takes from `loose`. `moved_to` gets their new places. */
static void add_table(MatrixGrids *matrices, const NameTable *table, const GArray *loose,
                      uint32_t *moved_to)
{
    int side = name_width(matrices, table->corner);
    for (guint row = 0; row < table->rows->len; row++)
        side = MAX(side, name_width(matrices, table->rows->pdata[row]));
    for (guint column = 0; column < table->columns->len; column++) {
        for (guint row = 0; row < table->rows->len; row++) {
            uint32_t member = name_table_member(table, column, row);
            Slot slot = member == NONE ? (Slot){0} : g_array_index(loose, Slot, member);
            SlotNames names = {row ? NULL : table->columns->pdata[column], table->rows->pdata[row],
                               row ? NULL : table->corner};
            slot.numbers = (Size){0, 0};
            slot.name_width = row ? 0 : name_width(matrices, names.above);
            slot.side_width = side + side_padding(matrices->context->theme);
            slot.table_row = (int)row;
            slot.table_column = (int)column;
            if (member != NONE)
                moved_to[member] = matrices->slots->len;
            g_array_append_val(matrices->slots, slot);
            g_array_append_val(matrices->slot_names, names);
        }
    }
}

/* A table takes the place of its first matrix. */
static void form_tables(MatrixGrids *matrices)
{
    guint count = matrices->slots->len;
    g_autofree const char **labels = sole_labels(matrices);
    g_autofree uint32_t *table_of = g_new0(uint32_t, count), *moved_to = g_new0(uint32_t, count);
    g_autoptr(GPtrArray) tables = name_tables_find(labels, count, table_of);
    g_autoptr(GArray) loose = g_array_copy(matrices->slots);
    g_array_set_size(matrices->slots, 0);
    for (guint i = 0, n_added = 0; i < count; i++) {
        if (table_of[i] == n_added) {
            add_table(matrices, tables->pdata[n_added++], loose, moved_to);
        } else if (table_of[i] == NONE) {
            moved_to[i] = matrices->slots->len;
            g_array_append_vals(matrices->slots, &g_array_index(loose, Slot, i), 1);
            g_array_set_size(matrices->slot_names, matrices->slots->len);
        }
    }
    for (guint i = 0; i < matrices->all->len; i++) {
        MatrixGrid *grid = MATRIX_GRID(matrices, i);
        grid->numbered &= table_of[grid->slot] == NONE;
        grid->slot = (int)moved_to[grid->slot];
    }
}

void grid_slots_assign(MatrixGrids *matrices, SlotSharing sharing)
{
    matrices->slots = g_array_new(FALSE, TRUE, sizeof(Slot));
    matrices->slot_names = g_array_new(FALSE, TRUE, sizeof(SlotNames));
    share_slots(matrices, sharing);
    if (matrices->slots->len > MOST_WITHOUT_TABLES)
        form_tables(matrices);
    g_array_set_size(matrices->slot_names, matrices->slots->len);
}

static void draw_name(Scene *scene, const MatrixGrids *matrices, Rect box, Side side,
                      const char *name)
{
    scene_text(scene, box, side, FACE_SMALL_BOLD, matrices->context->theme->inks[COLOR_MUTED],
               name);
}

static Rect box_above(const MatrixGrids *matrices, const Layout *layout, int group, int panel,
                      int slot)
{
    Rect box = layout_slot(layout, group, panel, slot);
    int label = layout_of_panel(layout, panel)->label;
    int width = MIN(MATRIX_SLOT(matrices, slot)->name_width,
                    rect_right(layout_panel(layout, group, panel)) - box.x);
    return (Rect){box.x, box.y - label, MAX(MAX(width, box.width), label), label};
}

void grid_slots_draw_tables(Scene *scene, const MatrixGrids *matrices, const Layout *layout,
                            int group, int panel)
{
    int label = layout_of_panel(layout, panel)->label, line_top = 0;
    gboolean starts_line = FALSE;
    for (guint i = 0; i < matrices->slots->len && label > 0; i++) {
        const Slot *slot = MATRIX_SLOT(matrices, i);
        const SlotNames *names = &g_array_index(matrices->slot_names, SlotNames, i);
        Rect box = layout_slot(layout, group, panel, (int)i);
        Rect side = {box.x - slot->side_width, box.y,
                     slot->side_width - side_padding(matrices->context->theme), box.height};
        if (names->above) {
            starts_line = slot->table_column == 0 || box.y != line_top;
            line_top = box.y;
            draw_name(scene, matrices, box_above(matrices, layout, group, panel, (int)i), TO_LEFT,
                      names->above);
        }
        if (names->corner && starts_line)
            draw_name(scene, matrices, (Rect){side.x, box.y - label, side.width, label}, TO_RIGHT,
                      names->corner);
        if (names->beside && starts_line)
            draw_name(scene, matrices, side, TO_RIGHT, names->beside);
    }
}

void grid_slots_draw_name(Scene *scene, const MatrixGrids *matrices, const MatrixGrid *grid,
                          const Layout *layout, int group, int panel)
{
    if (layout_of_panel(layout, panel)->label > 0 &&
        MATRIX_SLOT(matrices, grid->slot)->side_width == 0)
        draw_name(scene, matrices, box_above(matrices, layout, group, panel, grid->slot), TO_LEFT,
                  grid->label);
}
