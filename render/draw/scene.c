#include "render/draw/scene.h"

#include <math.h>
#include <string.h>

#define CAPITAL_HEIGHT 0.73 /* of a font's size */
#define DISC_CORNERS 40

Scene *scene_new(Size size, const Palette *palette, Fonts *fonts, Ink paper, Ink outline)
{
    Scene *scene = g_new(Scene, 1);
    *scene = (Scene){size,
                     palette,
                     fonts,
                     paper,
                     outline,
                     g_array_new(FALSE, FALSE, sizeof(Item)),
                     g_array_new(FALSE, FALSE, sizeof(unsigned)),
                     g_byte_array_sized_new(1),
                     0};
    return scene;
}

void scene_free(Scene *scene)
{
    g_array_unref(scene->items);
    g_array_unref(scene->offsets);
    g_byte_array_unref(scene->data);
    g_free(scene);
}

void scene_keep(Scene *scene)
{
    scene->n_static = scene->items->len;
}

void scene_rewind(Scene *scene)
{
    if (scene->items->len > scene->n_static)
        g_byte_array_set_size(scene->data,
                              g_array_index(scene->offsets, unsigned, scene->n_static));
    g_array_set_size(scene->items, scene->n_static);
    g_array_set_size(scene->offsets, scene->n_static);
}

void scene_add(Scene *scene, Item item, const void *data)
{
    g_array_append_val(scene->items, item);
    g_array_append_val(scene->offsets, scene->data->len);
    if (item.size > 0)
        g_byte_array_append(scene->data, data, item.size);
    /* Keeps what the next item holds aligned for Points. */
    g_byte_array_append(scene->data, (const guint8[sizeof(double)]){0},
                        -item.size % sizeof(double));
}

void scene_copy(Scene *copy, const Scene *scene)
{
    scene_rewind(copy);
    for (unsigned i = copy->n_static; i < scene->items->len; i++)
        scene_add(copy, *scene_item(scene, i), scene_data(scene, i));
    copy->n_static = scene->n_static;
}

void scene_box(Scene *scene, Rect box, Ink ink)
{
    scene_add(scene, (Item){.kind = ITEM_BOX, .ink = ink, .bounds = box}, NULL);
}

void scene_outline(Scene *scene, Rect box, int thickness, Ink ink)
{
    Rect frame = rect_grow(box, thickness);
    scene_box(scene, rect_take_top(&frame, thickness), ink);
    scene_box(scene, rect_take_bottom(&frame, thickness), ink);
    scene_box(scene, rect_take_left(&frame, thickness), ink);
    scene_box(scene, rect_take_right(&frame, thickness), ink);
}

int scene_text(Scene *scene, Rect box, Side side, Face face, Ink ink, const char *text)
{
    Rect bounds = {0};
    int width = 0;
    const char *rest = text;
    for (const TextSpan *span; (span = fonts_next(scene->fonts, face, &rest));) {
        Rect inked = span->ink;
        inked.x += width;
        bounds = rect_union(bounds, inked);
        width += span->advance;
    }
    if (width > MAX(box.width, 0)) {
        g_autofree char *shorter = fonts_shorten(scene->fonts, face, text, box.width);
        return scene_text(scene, box, side, face, ink, shorter);
    }
    int x = box.x + (box.width - width) * (int)side / 2,
        baseline =
            box.y + lround((box.height + fonts_size(scene->fonts, face) * CAPITAL_HEIGHT) / 2);
    bounds.x += x;
    bounds.y += baseline;
    scene_add(scene,
              (Item){ITEM_TEXT, ink, bounds, .x = x, .baseline = baseline, .face = face,
                     .size = strlen(text) + 1},
              text);
    return width;
}

Rect scene_grid_box(int x, int y, Size cells, Scale scale)
{
    return (Rect){x, y, cells.width * scale.pitch - scale.gap,
                  cells.height * scale.pitch - scale.gap};
}

void scene_grid(Scene *scene, int x, int y, Size cells, Scale scale, const CellStyle *styles)
{
    scene_add(scene,
              (Item){ITEM_GRID, NO_INK, scene_grid_box(x, y, cells, scale), .columns = cells.width,
                     .pitch = scale.pitch, .gap = scale.gap,
                     .size = cells.width * cells.height * sizeof(CellStyle)},
              styles);
}

Rect scene_cell(int x, int y, Scale scale, int column, int row)
{
    return (Rect){x + column * scale.pitch, y + row * scale.pitch, scale.pitch - scale.gap,
                  scale.pitch - scale.gap};
}

static void add_path(Scene *scene, Item item, const Point *points, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        item.bounds = rect_union(item.bounds, (Rect){floor(points[i].x), floor(points[i].y), 1, 1});
    item.bounds = rect_grow(item.bounds, item.pen / 20 + 1);
    item.size = count * sizeof(Point);
    scene_add(scene, item, points);
}

void scene_line(Scene *scene, const Point *points, unsigned count, double width, unsigned dashes,
                Ink ink)
{
    add_path(scene, (Item){ITEM_LINE, ink, .pen = lround(10 * width), .dashes = dashes}, points,
             count);
}

void scene_polygon(Scene *scene, const Point *points, unsigned count, Ink ink)
{
    add_path(scene, (Item){.kind = ITEM_POLYGON, .ink = ink}, points, count);
}

void scene_disc(Scene *scene, Point centre, double radius, Ink ink)
{
    Point corners[DISC_CORNERS];
    for (int i = 0; i < DISC_CORNERS; i++)
        corners[i] = (Point){centre.x + radius * cos(2 * G_PI * i / DISC_CORNERS),
                             centre.y + radius * sin(2 * G_PI * i / DISC_CORNERS)};
    scene_polygon(scene, corners, DISC_CORNERS, ink);
}

void scene_arrow(Scene *scene, Point from, Point to, double width, Ink ink)
{
    double length = fmax(hypot(to.x - from.x, to.y - from.y), 1), head = fmin(5 * width, length);
    Point back = {(from.x - to.x) / length * head, (from.y - to.y) / length * head},
          neck = {to.x + back.x, to.y + back.y};
    scene_line(scene, (Point[]){from, neck}, 2, width, 0, ink);
    scene_polygon(scene,
                  (Point[]){to,
                            {neck.x + back.y / 2, neck.y - back.x / 2},
                            {neck.x - back.y / 2, neck.y + back.x / 2}},
                  3, ink);
}
