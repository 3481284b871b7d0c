#include "render/draw/painter.h"

#include <math.h>

static void use_color(cairo_t *cr, Rgb rgb)
{
    cairo_set_source_rgb(cr, RED(rgb) / 255.0, GREEN(rgb) / 255.0, BLUE(rgb) / 255.0);
}

static void use_ink(cairo_t *cr, const Scene *scene, Ink ink)
{
    use_color(cr, scene->palette->colors[ink]);
}

static void trace_rect(cairo_t *cr, Rect box)
{
    cairo_rectangle(cr, box.x, box.y, box.width, box.height);
}

static void fill_rect(cairo_t *cr, const Scene *scene, Rect box, Ink ink)
{
    use_ink(cr, scene, ink);
    trace_rect(cr, box);
    cairo_fill(cr);
}

/* Returns the part of the cell that is left inside it. */
static Rect paint_ring(cairo_t *cr, const Scene *scene, CellStyle style, Rect cell)
{
    int size = cell.width,
        thin = CLAMP((size + 7) / 11, 1, fonts_size(scene->fonts, FACE_SMALL) / 3),
        thickness = (style.shapes & SHAPE_THICK) && size >= 9
                        ? CLAMP((size + 3) / 6, thin + 1, 2 * thin)
                        : thin;
    fill_rect(cr, scene, cell, style.ring);
    if (style.shapes & SHAPE_BROKEN) {
        int corner = (3 * size + 5) / 8;
        fill_rect(cr, scene, (Rect){cell.x + corner, cell.y, size - 2 * corner, size}, style.fill);
        fill_rect(cr, scene, (Rect){cell.x, cell.y + corner, size, size - 2 * corner}, style.fill);
    }
    fill_rect(cr, scene, rect_grow(cell, -thickness), style.fill);
    return rect_grow(cell, -thickness);
}

static void paint_hatching(cairo_t *cr, const Scene *scene, Ink fill, Rect cell)
{
    int em = fonts_size(scene->fonts, FACE_SMALL), step = MAX(4, MIN(cell.width / 3, em / 2));
    cairo_save(cr);
    trace_rect(cr, cell);
    cairo_clip(cr);
    for (int reach = cell.width % step; reach < 2 * cell.width; reach += step) {
        cairo_move_to(cr, cell.x + reach + step, cell.y - step);
        cairo_line_to(cr, cell.x - step, cell.y + reach + step);
    }
    use_color(
        cr, color_blend(scene->palette->colors[fill], scene->palette->colors[scene->outline], 0.5));
    cairo_set_line_width(cr, step / 4.5);
    cairo_stroke(cr);
    cairo_restore(cr);
}

static void paint_cross(cairo_t *cr, const Scene *scene, Ink ink, Rect cell)
{
    double centre_x = cell.x + cell.width / 2.0, centre_y = cell.y + cell.width / 2.0,
           arm = MAX(2.1, cell.width * 0.24);
    use_ink(cr, scene, ink);
    for (int slope = -1; slope <= 1; slope += 2) {
        cairo_move_to(cr, centre_x - arm, centre_y - slope * arm);
        cairo_line_to(cr, centre_x + arm, centre_y + slope * arm);
    }
    cairo_set_line_width(cr, MAX(1.3, cell.width * 0.12));
    cairo_stroke(cr);
}

static void paint_use(cairo_t *cr, const Scene *scene, CellStyle style, Rect cell)
{
    Rect mark = rect_grow(cell, -(int)lround(cell.width * 0.27));
    int edge = cell.width < 9 ? 0 : MAX(1, cell.width / 22);
    for (int inner = edge == 0; inner <= 1; inner++) {
        use_ink(cr, scene, inner ? scene->paper : scene->outline);
        if (style.shapes & SHAPE_SQUARE)
            trace_rect(cr, rect_grow(mark, -inner * edge));
        else
            cairo_arc(cr, mark.x + mark.width / 2.0, mark.y + mark.width / 2.0,
                      mark.width / 2.0 - inner * edge, 0, 2 * G_PI);
        cairo_fill(cr);
    }
}

/* `inside` is the part of the cell that a ring leaves. */
static void paint_corner(cairo_t *cr, const Scene *scene, Ink ink, Rect inside)
{
    cairo_save(cr);
    cairo_set_antialias(cr, CAIRO_ANTIALIAS_NONE); /* no palette has room for every blend of two */
    cairo_move_to(cr, rect_right(inside), inside.y);
    cairo_line_to(cr, rect_right(inside), rect_bottom(inside));
    cairo_line_to(cr, inside.x, rect_bottom(inside));
    use_ink(cr, scene, ink);
    cairo_fill(cr);
    cairo_restore(cr);
}

static void paint_arrow(cairo_t *cr, const Scene *scene, Rect cell)
{
    double middle = cell.y + cell.width / 2.0, neck = cell.x + cell.width * 0.55;
    cairo_rectangle(cr, cell.x, middle - cell.width * 0.06, cell.width * 0.6, cell.width * 0.12);
    cairo_move_to(cr, neck, middle - cell.width * 0.25);
    cairo_line_to(cr, rect_right(cell), middle);
    cairo_line_to(cr, neck, middle + cell.width * 0.25);
    use_ink(cr, scene, scene->outline);
    cairo_fill(cr);
}

void paint_cell(cairo_t *cr, const Scene *scene, CellStyle style, int x, int y, int size)
{
    Rect cell = {x, y, size, size};
    if (style.shrink) {
        fill_rect(cr, scene, cell, scene->paper);
        int side = MAX((size * (SHRINK_STEPS - style.shrink) + SHRINK_STEPS / 2) / SHRINK_STEPS,
                       MIN(size, 3));
        cell = (Rect){x + (size - side) / 2, y + (size - side) / 2, side, side};
    }
    Rect inside = cell;
    if (style.ring)
        inside = paint_ring(cr, scene, style, cell);
    else
        fill_rect(cr, scene, cell, style.fill);
    if (style.corner)
        paint_corner(cr, scene, style.corner, inside);
    if (style.shapes & SHAPE_HATCHED)
        paint_hatching(cr, scene, style.fill, inside);
    if (style.shapes & SHAPE_ARROW)
        paint_arrow(cr, scene, cell);
    if (style.cross)
        paint_cross(cr, scene, style.cross, cell);
    if (style.shapes & (SHAPE_DOT | SHAPE_SQUARE))
        paint_use(cr, scene, style, cell);
}

void paint_path(cairo_t *cr, const Item *item, const Point *points)
{
    static const double patterns[][4] = {
        {4, 2.5, 4, 2.5}, {0.1, 2, 0.1, 2}, {5, 2, 0.1, 2}, {8, 2.5, 8, 2.5}, {2, 2, 2, 2}};
    for (size_t i = 0; i < item->size / sizeof(Point); i++)
        cairo_line_to(cr, points[i].x, points[i].y);
    if (item->kind == ITEM_POLYGON) {
        cairo_fill(cr);
        return;
    }
    double width = item->pen / 10.0, dashes[4];
    for (int i = 0; i < 4 && item->dashes; i++)
        dashes[i] = width * patterns[(item->dashes - 1) % G_N_ELEMENTS(patterns)][i];
    cairo_save(cr);
    cairo_set_dash(cr, dashes, item->dashes ? 4 : 0, 0);
    cairo_set_line_width(cr, width);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
    cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
    cairo_stroke(cr);
    cairo_restore(cr);
}

/* The plain cells of one ink are one path, in which cells that touch are joined: the file is
 * smaller, and viewers show no seams. */
static void paint_plain_cells(cairo_t *cr, const Scene *scene, const Item *grid,
                              const CellStyle *styles, Ink ink)
{
    int count = grid->size / sizeof(CellStyle);
    for (int i = 0; i < count; i++) {
        int first = i;
        if (styles[i].fill != ink || !cell_style_is_plain(styles[i]))
            continue;
        while (grid->gap == 0 && (i + 1) % grid->columns != 0 && styles[i + 1].fill == ink &&
               cell_style_is_plain(styles[i + 1]))
            i++;
        cairo_rectangle(cr, grid->bounds.x + first % grid->columns * grid->pitch,
                        grid->bounds.y + first / grid->columns * grid->pitch,
                        (i - first + 1) * grid->pitch - grid->gap, grid->pitch - grid->gap);
    }
    use_ink(cr, scene, ink);
    cairo_fill(cr);
}

static void paint_grid(cairo_t *cr, const Scene *scene, const Item *grid, const CellStyle *styles)
{
    gboolean painted[PALETTE_SIZE] = {[NO_INK] = TRUE};
    int count = grid->size / sizeof(CellStyle);
    for (int i = 0; i < count; i++) {
        if (cell_style_is_plain(styles[i]) && !painted[styles[i].fill]) {
            paint_plain_cells(cr, scene, grid, styles, styles[i].fill);
            painted[styles[i].fill] = TRUE;
        }
    }
    for (int i = 0; i < count; i++)
        if (styles[i].fill && !cell_style_is_plain(styles[i]))
            paint_cell(cr, scene, styles[i], grid->bounds.x + i % grid->columns * grid->pitch,
                       grid->bounds.y + i / grid->columns * grid->pitch, grid->pitch - grid->gap);
}

static void paint_text(cairo_t *cr, const Scene *scene, const Item *item, const char *text)
{
    int x = item->x;
    for (const TextSpan *span; (span = fonts_next(scene->fonts, item->face, &text));) {
        text_span_paint(span, cr, x, item->baseline);
        x += span->advance;
    }
}

void paint_scene(cairo_t *cr, const Scene *scene)
{
    for (unsigned i = 0; i < scene->items->len; i++) {
        const Item *item = scene_item(scene, i);
        if (rect_is_empty(item->bounds))
            continue;
        use_ink(cr, scene, item->ink);
        if (item->kind == ITEM_BOX)
            fill_rect(cr, scene, item->bounds, item->ink);
        else if (item->kind == ITEM_TEXT)
            paint_text(cr, scene, item, scene_data(scene, i));
        else if (item->kind == ITEM_GRID)
            paint_grid(cr, scene, item, scene_data(scene, i));
        else
            paint_path(cr, item, scene_data(scene, i));
    }
}
