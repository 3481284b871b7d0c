#include "render/views/sheets.h"

#include "replay/analyses/contrast.h"
#include "replay/model/selection.h"

#define LONGEST_VECTOR 40 /* that is drawn in one line */

static void add_sheet(Sheets *sheets, Stage *stage, unsigned run, uint32_t index)
{
    const Matrix *matrix = &stage->runs[run]->matrices[index];
    Sheet sheet = {.name = matrix->name, .size = {matrix->columns, matrix->rows}};
    for (unsigned r = 0; r < LIMIT_RUNS; r++)
        sheet.matrix[r] = r == run ? index : NONE;
    if (selection_turns(stage->options->orientation, matrix))
        sheet.size = (Size){matrix->rows, matrix->columns};
    int length = MAX(matrix->columns, matrix->rows);
    if (MIN(matrix->columns, matrix->rows) == 1 && length > LONGEST_VECTOR) {
        sheet.wrapped = TRUE;
        sheet.size.width = 10 * divide_up(ceil(sqrt(length)), 10);
        sheet.size.height = divide_up(length, sheet.size.width);
        stage_note(stage, "long vectors are wrapped in rows");
    }
    if (matrix->origin == GRID_ORDER && matrix->n_tiles > 1) {
        g_autofree char *starred = g_strconcat(matrix->name, "*", NULL);
        sheet.name = text_intern(starred);
        stage_note(stage, "%sno grid is known: tiles in registration order",
                   stage->runs[run]->n_matrices > 1 ? "* " : "");
    }
    g_array_append_val(sheets->all, sheet);
}

static void match_matrices(Sheets *sheets, Stage *stage)
{
    for (unsigned r = 0; r < stage->n_runs; r++) {
        const Run *run = stage->runs[r];
        g_autofree gboolean *taken = g_new0(gboolean, run->n_matrices + 1);
        for (guint s = 0; s < sheets->all->len; s++) {
            Sheet *sheet = SHEET(sheets, s);
            unsigned first = 0;
            while (sheet->matrix[first] == NONE)
                first++;
            uint32_t match = contrast_matrix(stage->runs[first], sheet->matrix[first], run);
            if (match != NONE && !taken[match]) {
                sheet->matrix[r] = match;
                taken[match] = TRUE;
            }
        }
        for (uint32_t i = 0; i < run->n_matrices; i++)
            if (!taken[i] && selection_has_matrix(stage->options->matrices, run, i))
                add_sheet(sheets, stage, r, i);
    }
}

static const Matrix *matrix_of(const Sheets *sheets, const Sheet *sheet, unsigned run)
{
    return sheet->matrix[run] == NONE ? NULL
                                      : &sheets->stage->runs[run]->matrices[sheet->matrix[run]];
}

typedef struct {
    Time free_from[LIMIT_RUNS];
    Sheet *holder[LIMIT_RUNS];
} Booking;

static void assign_slots(Sheets *sheets, gboolean in_turns)
{
    const Stage *stage = sheets->stage;
    g_autoptr(GArray) bookings = g_array_new(FALSE, TRUE, sizeof(Booking));
    for (guint s = 0; s < sheets->all->len; s++) {
        Sheet *sheet = SHEET(sheets, s);
        for (gboolean clash = TRUE; clash && sheet->slot < (int)bookings->len;
             sheet->slot += clash) {
            clash = stage->options->diff;
            for (unsigned r = 0; r < stage->n_runs && !clash; r++)
                clash = matrix_of(sheets, sheet, r) &&
                        matrix_of(sheets, sheet, r)->born <
                            g_array_index(bookings, Booking, sheet->slot).free_from[r];
        }
        g_array_set_size(bookings, MAX((int)bookings->len, sheet->slot + 1));
        g_array_set_size(sheets->slots, bookings->len);
        for (unsigned r = 0; r < stage->n_runs; r++) {
            const Matrix *matrix = matrix_of(sheets, sheet, r);
            Booking *booking = &g_array_index(bookings, Booking, sheet->slot);
            if (!matrix)
                continue;
            sheet->turn[r] = (Interval){booking->holder[r] ? matrix->born : LONG_AGO, NEVER};
            if (booking->holder[r])
                booking->holder[r]->turn[r].end = matrix->born;
            booking->holder[r] = sheet;
            booking->free_from[r] = in_turns ? MAX(matrix->died, matrix->born + 1) : NEVER;
        }
        Size *slot = &g_array_index(sheets->slots, Size, sheet->slot);
        *slot = (Size){MAX(slot->width, sheet->size.width), MAX(slot->height, sheet->size.height)};
    }
}

Sheets *sheets_new(Stage *stage, gboolean in_turns)
{
    Sheets *sheets = g_new0(Sheets, 1);
    sheets->stage = stage;
    sheets->all = g_array_new(FALSE, FALSE, sizeof(Sheet));
    sheets->slots = g_array_new(FALSE, TRUE, sizeof(Size));
    match_matrices(sheets, stage);
    assign_slots(sheets, in_turns);
    return sheets;
}

void sheets_free(Sheets *sheets)
{
    for (unsigned r = 0; r < LIMIT_RUNS; r++) {
        g_free(sheets->cell_of[r]);
        g_free(sheets->population[r]);
    }
    g_array_unref(sheets->all);
    g_array_unref(sheets->slots);
    g_free(sheets);
}

static void place_tiles(Sheets *sheets, const Sheet *sheet, unsigned run, int merge)
{
    const Matrix *matrix = matrix_of(sheets, sheet, run);
    gboolean turned = selection_turns(sheets->stage->options->orientation, matrix);
    for (uint32_t i = matrix->first_tile; i < matrix->first_tile + matrix->n_tiles; i++) {
        const Tile *tile = &sheets->stage->runs[run]->tiles[i];
        uint32_t column = turned ? tile->row : tile->column,
                 row = turned ? tile->column : tile->row;
        if (sheet->wrapped) {
            column = (tile->column + tile->row) % sheet->size.width;
            row = (tile->column + tile->row) / sheet->size.width;
        }
        uint32_t cell = sheet->first_cell + row / merge * sheet->cells.width + column / merge;
        sheets->cell_of[run][i] = cell;
        sheets->population[run][cell]++;
    }
}

void sheets_divide(Sheets *sheets, Scale scale)
{
    sheets->n_cells = 0;
    for (guint s = 0; s < sheets->all->len; s++) {
        Sheet *sheet = SHEET(sheets, s);
        sheet->cells = scale_cells(scale, sheet->size);
        sheet->first_cell = sheets->n_cells;
        sheets->n_cells += sheet->cells.width * sheet->cells.height;
    }
    for (unsigned r = 0; r < sheets->stage->n_runs; r++) {
        uint32_t n_tiles = sheets->stage->runs[r]->n_tiles;
        g_free(sheets->population[r]);
        sheets->population[r] = g_new0(uint32_t, sheets->n_cells + 1);
        sheets->cell_of[r] = g_renew(uint32_t, sheets->cell_of[r], n_tiles + 1);
        for (uint32_t i = 0; i < n_tiles; i++)
            sheets->cell_of[r][i] = NONE;
        for (guint s = 0; s < sheets->all->len; s++)
            if (matrix_of(sheets, SHEET(sheets, s), r))
                place_tiles(sheets, SHEET(sheets, s), r, scale.merge);
    }
}
