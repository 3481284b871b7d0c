#include "render/views/grid_numbers.h"

#include "layouts/axis.h"

/* The places along one side that may get a number. */
typedef struct {
    const GArray *coordinates; /* NULL: a place's number is its index, with a plus sign */
    int count;
    int stride;       /* through `coordinates`, from one place to the next */
    int cells, width; /* from one place to the next, and of each, in tiles */
} NumberedSide;

static NumberedSide side_of(const GridShape *shape, gboolean of_rows)
{
    const GArray *own = of_rows ? shape->down : shape->across,
                 *other = of_rows ? shape->across : shape->down;
    if (shape->wrapping == WRAP_NONE)
        return (NumberedSide){own, (int)own->len, 1, 1, 1};
    if (of_rows == (shape->wrapping == WRAP_TALL))
        return (NumberedSide){NULL, shape->band_length, 1, 1, 1};
    return (NumberedSide){other, divide_up((int)other->len, shape->band_length), shape->band_length,
                          shape->band_step, (int)own->len};
}

static ShortText number_at(const NumberedSide *side, int place)
{
    return side->coordinates
               ? short_text("%d", g_array_index(side->coordinates, int32_t, place * side->stride))
               : short_text("+%d", place);
}

static int widest_number(const Theme *theme, const NumberedSide *side)
{
    return MAX(fonts_width(theme->fonts, FACE_SMALL, number_at(side, 0).text),
               fonts_width(theme->fonts, FACE_SMALL, number_at(side, side->count - 1).text));
}

static int padding(const Theme *theme)
{
    return theme->em / 3;
}

Size grid_numbers_margin(const Theme *theme, const GridShape *shape)
{
    NumberedSide rows = side_of(shape, TRUE);
    return (Size){widest_number(theme, &rows) + padding(theme),
                  fonts_line_height(theme->fonts, FACE_SMALL)};
}

static void draw_side(Scene *scene, const Theme *theme, const NumberedSide *side, gboolean of_rows,
                      Rect grid, Scale scale)
{
    int line = fonts_line_height(theme->fonts, FACE_SMALL), widest = widest_number(theme, side);
    double pitch = (double)scale.pitch / scale.merge;
    /* Few are enough to count from, unless the grid is small enough to number in full. */
    double apart = (of_rows ? line : widest) + theme->em * (side->count > 12 ? 1.5 : 0.3);
    int step = (int)MAX(axis_step(apart / (pitch * side->cells), 1), 1), first = 0;
    if (side->coordinates && side->stride == 1) /* so that the numbers of a region are round too */
        first = (step - g_array_index(side->coordinates, int32_t, 0) % step) % step;

    for (int place = first < side->count ? first : 0; place < side->count; place += step) {
        int middle =
            (int)lround((place * side->cells + side->width / 2.0) * pitch - scale.gap / 2.0);
        Rect box = of_rows ? (Rect){grid.x - padding(theme) - widest,
                                    grid.y + CLAMP(middle - line / 2, -line / 8,
                                                   MAX(grid.height - line * 7 / 8, 0)),
                                    widest, line}
                           : (Rect){grid.x + MIN(middle - widest / 2, MAX(grid.width - widest, 0)),
                                    rect_bottom(grid), widest, line};
        scene_text(scene, box, of_rows ? TO_RIGHT : TO_CENTRE, FACE_SMALL, theme->inks[COLOR_MUTED],
                   number_at(side, place).text);
    }
}

void grid_numbers_draw(Scene *scene, const Theme *theme, const GridShape *shape, Rect slot,
                       Scale scale)
{
    Rect grid = scene_grid_box(slot.x, slot.y, scale_cells(scale, shape->size), scale);
    for (gboolean of_rows = FALSE; of_rows <= TRUE; of_rows++) {
        NumberedSide side = side_of(shape, of_rows);
        draw_side(scene, theme, &side, of_rows, grid, scale);
    }
}
