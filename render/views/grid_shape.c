#include "render/views/grid_shape.h"

#include <stdlib.h>

#define LONGEST_UNWRAPPED 40
#define THIN 4 /* times as long as it is thick */

static int by_value(gconstpointer a, gconstpointer b)
{
    return COMPARE(*(const int32_t *)a, *(const int32_t *)b);
}

/* Adds the first or second coordinates that the matrix's shown tiles have, each once. */
static void add_coordinates(GArray *values, const RunSet *set, unsigned index, uint32_t number,
                            gboolean second)
{
    const Run *run = set->runs[index];
    const Matrix *matrix = &run->matrices[number];
    g_autofree uint8_t *seen = g_new0(uint8_t, second ? matrix->rows : matrix->columns);
    for (uint32_t i = matrix->first_tile; i < matrix->first_tile + matrix->n_tiles; i++) {
        const Tile *tile = &run->tiles[i];
        uint8_t *known = &seen[second ? tile->row : tile->column];
        if (!*known && tile_is_selected(set->selected_tiles[index], i)) {
            *known = TRUE;
            g_array_append_vals(values, second ? &tile->y : &tile->x, 1);
        }
    }
}

static GArray *find_axis(const RunSet *set, const uint32_t *matrices, gboolean second)
{
    GArray *axis = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (unsigned r = 0; r < set->n_runs; r++)
        if (matrices[r] != NONE)
            add_coordinates(axis, set, r, matrices[r], second);
    g_array_sort(axis, by_value);
    int32_t *values = (int32_t *)axis->data, least = values[0];
    guint distinct = 1;
    for (guint i = 1; i < axis->len; i++)
        if (values[i] != values[distinct - 1])
            values[distinct++] = values[i];

    int64_t span = (int64_t)values[distinct - 1] - least + 1;
    gboolean keeps_gaps = grid_keeps_gaps(span, distinct);
    g_array_set_size(axis, keeps_gaps ? (guint)span : distinct);
    for (guint i = 0; keeps_gaps && i < axis->len; i++)
        g_array_index(axis, int32_t, i) = least + (int32_t)i;
    return axis;
}

GridShape grid_shape_of(const RenderContext *context, const uint32_t matrices[LIMIT_RUNS])
{
    const RunSet *set = context->set;
    unsigned first = 0;
    while (matrices[first] == NONE)
        first++;
    GridShape shape = {.turned = selection_turns(context->options->orientation,
                                                 &set->runs[first]->matrices[matrices[first]])};
    shape.across = find_axis(set, matrices, shape.turned);
    shape.down = find_axis(set, matrices, !shape.turned);
    shape.size = (Size){(int)shape.across->len, (int)shape.down->len};
    return shape;
}

void grid_shape_clear(GridShape *shape)
{
    g_clear_pointer(&shape->across, g_array_unref);
    g_clear_pointer(&shape->down, g_array_unref);
}

gboolean grid_shape_is_thin(const GridShape *shape)
{
    int length = MAX(shape->size.width, shape->size.height);
    return length > LONGEST_UNWRAPPED &&
           length / THIN >= MIN(shape->size.width, shape->size.height);
}

void grid_shape_wrap(GridShape *shape, double aspect, Size beside)
{
    gboolean tall = shape->size.height > shape->size.width;
    int length = MAX(shape->size.width, shape->size.height),
        thickness = MIN(shape->size.width, shape->size.height);
    int step =
        thickness > 1 ? thickness + divide_up(thickness, 8) : 1; /* a vector needs no blank */
    double ideal = fmax(sqrt((double)length * step * (tall ? 1 / aspect : aspect)),
                        tall ? beside.height : beside.width);
    if (!grid_shape_is_thin(shape) || length < 1.5 * ideal)
        return;

    /* A round length makes a tile's coordinate easy to work out. */
    int unit = ideal < 15 ? 5 : ideal < 200 ? 10 : 50;
    int bands = MAX((int)lround(length / ideal), 2);
    shape->band_length = unit * divide_up(divide_up(length, bands), unit);
    shape->band_step = step;
    shape->wrapping = tall ? WRAP_TALL : WRAP_WIDE;
    int breadth = (divide_up(length, shape->band_length) - 1) * step + thickness;
    shape->size = tall ? (Size){breadth, shape->band_length} : (Size){shape->band_length, breadth};
}

static int place_along(const GArray *axis, int32_t coordinate)
{
    const int32_t *values = (const int32_t *)axis->data;
    if ((int64_t)values[axis->len - 1] - values[0] + 1 == axis->len) /* none is missing */
        return coordinate - values[0];
    return (
        int)((const int32_t *)bsearch(&coordinate, values, axis->len, sizeof *values, by_value) -
             values);
}

Rect grid_shape_place(const GridShape *shape, const Tile *tile)
{
    int column = place_along(shape->across, shape->turned ? tile->y : tile->x),
        row = place_along(shape->down, shape->turned ? tile->x : tile->y);
    if (shape->wrapping == WRAP_TALL)
        return (Rect){row / shape->band_length * shape->band_step + column,
                      row % shape->band_length, 1, 1};
    if (shape->wrapping == WRAP_WIDE)
        return (Rect){column % shape->band_length,
                      column / shape->band_length * shape->band_step + row, 1, 1};
    return (Rect){column, row, 1, 1};
}
