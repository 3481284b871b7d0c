#include "render/views/grid_numbers.h"

#include "layouts/axis.h"

#define NO_NUMBER INT32_MIN

static const Matrix *numbered_matrix(const RenderContext *context, const MatrixGrid *grid,
                                     unsigned run)
{
    return grid->wrapped || grid->matrix[run] == NONE
               ? NULL
               : &context->set->runs[run]->matrices[grid->matrix[run]];
}

/* By column, or by row. The caller frees it. */
static int32_t *list_numbers(const RenderContext *context, const MatrixGrid *grid, unsigned run,
                             gboolean of_rows, int *widest)
{
    const Matrix *matrix = numbered_matrix(context, grid, run);
    int count = of_rows ? grid->size.height : grid->size.width;
    int32_t *numbers = g_new(int32_t, count), low = 0, high = 0;
    for (int i = 0; i < count; i++)
        numbers[i] = NO_NUMBER;
    gboolean second = of_rows != selection_turns(context->options->orientation, matrix);
    for (uint32_t i = 0; i < matrix->n_tiles; i++) {
        const Tile *tile = &context->set->runs[run]->tiles[matrix->first_tile + i];
        int32_t number = numbers[second ? tile->row : tile->column] = second ? tile->y : tile->x;
        low = MIN(low, number);
        high = MAX(high, number);
    }
    Fonts *fonts = context->theme->fonts;
    *widest = MAX(fonts_width(fonts, FACE_SMALL, short_text("%d", low).text),
                  fonts_width(fonts, FACE_SMALL, short_text("%d", high).text));
    return numbers;
}

Size grid_numbers_margin(const RenderContext *context, const MatrixGrid *grid, unsigned run)
{
    if (!numbered_matrix(context, grid, run))
        return (Size){0, 0};
    int widest = 0;
    g_free(list_numbers(context, grid, run, TRUE, &widest));
    return (Size){widest + context->theme->em / 2,
                  fonts_line_height(context->theme->fonts, FACE_SMALL) + context->theme->em / 4};
}

void grid_numbers_draw(Scene *scene, const RenderContext *context, const MatrixGrid *grid,
                       unsigned run, Rect slot, Scale scale)
{
    const Theme *theme = context->theme;
    int line = fonts_line_height(theme->fonts, FACE_SMALL), half = (scale.pitch - scale.gap) / 2;
    for (gboolean of_rows = FALSE; of_rows <= TRUE && numbered_matrix(context, grid, run);
         of_rows++) {
        int widest = 0, count = of_rows ? grid->size.height : grid->size.width;
        g_autofree int32_t *numbers = list_numbers(context, grid, run, of_rows, &widest);
        int apart = (of_rows ? line : widest) + theme->em;
        int step = (int)MAX(axis_step((double)apart * scale.merge / scale.pitch, 1), 1);
        for (int i = 0; i < count; i += step) {
            int along = i / scale.merge * scale.pitch + half;
            Rect box = of_rows ? (Rect){slot.x - theme->em / 2 - widest, slot.y + along - line / 2,
                                        widest, line}
                               : (Rect){slot.x + along - widest / 2,
                                        rect_bottom(slot) + theme->em / 4, widest, line};
            if (numbers[i] != NO_NUMBER)
                scene_text(scene, box, of_rows ? TO_RIGHT : TO_CENTRE, FACE_SMALL,
                           theme->inks[COLOR_MUTED], short_text("%d", numbers[i]).text);
        }
    }
}
