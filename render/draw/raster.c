#include "render/draw/raster.h"

#include "base/map.h"
#include "base/shortage.h"
#include "render/draw/painter.h"

#include <string.h>

#define MOST_MASK_BYTES (48 << 20)

/* An item that is being painted. */
typedef struct {
    Raster *raster;
    const Scene *scene;
    const Item *item;
    const void *data;
    cairo_surface_t *mask; /* of a path, once it is needed */
} ItemPainter;

Raster *raster_new(const Scene *scene)
{
    Raster *raster = g_new0(Raster, 1);
    raster->size = scene->size;
    raster->pixels = g_new0(Ink, (size_t)scene->size.width * scene->size.height);
    raster->blocks =
        (Size){divide_up(scene->size.width, BLOCK), divide_up(scene->size.height, BLOCK)};
    raster->changed = g_new(uint8_t, raster->blocks.width * raster->blocks.height);
    raster->painted = scene_new(scene->size, NULL, NULL, NO_INK, NO_INK);
    raster->sprites = g_hash_table_new_full(map_hash, NULL, NULL, g_free);
    raster->masks =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref,
                              (GDestroyNotify)cairo_surface_destroy);
    return raster;
}

void raster_free(Raster *raster)
{
    g_free(raster->pixels);
    g_free(raster->changed);
    scene_free(raster->painted);
    g_hash_table_unref(raster->sprites);
    g_hash_table_unref(raster->masks);
    g_free(raster);
}

static Rect on_canvas(const Raster *raster, Rect area)
{
    return rect_intersect(area, (Rect){0, 0, raster->size.width, raster->size.height});
}

static void mark_changed(Raster *raster, Rect area)
{
    area = on_canvas(raster, area);
    if (rect_is_empty(area))
        return;
    for (int row = area.y / BLOCK; row * BLOCK < rect_bottom(area); row++)
        for (int column = area.x / BLOCK; column * BLOCK < rect_right(area); column++)
            raster->changed[row * raster->blocks.width + column] = TRUE;
}

static void mark_changed_cells(Raster *raster, const Item *grid, const CellStyle *old,
                               const CellStyle *new)
{
    Scale scale = {grid->pitch, grid->gap, 1};
    int rows = grid->size / sizeof(CellStyle) / grid->columns;
    for (int row = 0; row < rows; row++, old += grid->columns, new += grid->columns) {
        if (memcmp(old, new, grid->columns * sizeof(CellStyle)) == 0)
            continue;
        for (int column = 0; column < grid->columns; column++)
            if (memcmp(&old[column], &new[column], sizeof(CellStyle)) != 0)
                mark_changed(raster,
                             scene_cell(grid->bounds.x, grid->bounds.y, scale, column, row));
    }
}

static void find_changes(Raster *raster, const Scene *scene)
{
    static const Item nothing;
    const Scene *last = raster->painted;
    memset(raster->changed, FALSE, raster->blocks.width * raster->blocks.height);
    for (unsigned i = last->n_static; i < MAX(scene->items->len, last->items->len); i++) {
        gboolean in_both = i < last->items->len && i < scene->items->len;
        const Item *old = i < last->items->len ? scene_item(last, i) : &nothing,
                   *new = i < scene->items->len ? scene_item(scene, i) : &nothing;
        gboolean alike = in_both && memcmp(old, new, sizeof(Item)) == 0;
        if (alike && new->kind == ITEM_GRID) {
            mark_changed_cells(raster, new, scene_data(last, i), scene_data(scene, i));
        } else if (!alike || memcmp(scene_data(last, i), scene_data(scene, i), new->size) != 0) {
            mark_changed(raster, old->bounds);
            mark_changed(raster, new->bounds);
        }
    }
}

void raster_visit_changes(const Raster *raster, Rect area, void (*visit)(Rect part, void *data),
                          void *data)
{
    area = on_canvas(raster, area);
    if (rect_is_empty(area))
        return;
    int end = divide_up(rect_right(area), BLOCK);
    for (int row = area.y / BLOCK; row * BLOCK < rect_bottom(area); row++) {
        const uint8_t *changed = &raster->changed[row * raster->blocks.width];
        for (int column = area.x / BLOCK; column < end; column++) {
            int first = column;
            while (column < end && changed[column])
                column++;
            if (column > first)
                visit(rect_intersect(area, (Rect){first * BLOCK, row * BLOCK,
                                                  (column - first) * BLOCK, BLOCK}),
                      data);
        }
    }
}

static Ink *pixel_at(const Raster *raster, int x, int y)
{
    return &raster->pixels[(size_t)y * raster->size.width + x];
}

static void fill(const Raster *raster, Rect area, Ink ink)
{
    for (int y = area.y; y < rect_bottom(area); y++)
        memset(pixel_at(raster, area.x, y), ink, area.width);
}

static void blend_mask(const ItemPainter *painter, cairo_surface_t *mask, Rect place, Rect clip)
{
    const uint8_t *coverage = cairo_image_surface_get_data(mask);
    size_t stride = cairo_image_surface_get_stride(mask);
    clip = rect_intersect(clip, place);
    for (int y = clip.y; coverage && clip.width > 0 && y < rect_bottom(clip); y++) {
        const uint8_t *from = &coverage[(y - place.y) * stride + clip.x - place.x];
        Ink *to = pixel_at(painter->raster, clip.x, y);
        for (int x = 0; x < clip.width; x++)
            if (from[x])
                to[x] = palette_mix(painter->scene->palette, to[x], painter->item->ink,
                                    (from[x] * OPAQUE + 128) >> 8);
    }
}

static void repaint_box(Rect clip, void *data)
{
    const ItemPainter *painter = data;
    fill(painter->raster, clip, painter->item->ink);
}

static void repaint_text(Rect clip, void *data)
{
    const ItemPainter *painter = data;
    const char *text = painter->data;
    int x = painter->item->x;
    for (TextSpan *span; (span = fonts_next(painter->scene->fonts, painter->item->face, &text));) {
        Rect place = span->ink;
        place.x += x;
        place.y += painter->item->baseline;
        blend_mask(painter, text_span_mask(span), place, clip);
        x += span->advance;
    }
}

/* Once cairo has run out of memory it draws nothing, and says so only if asked. */
static void finish_painting(cairo_t *cr)
{
    if (cairo_status(cr) != CAIRO_STATUS_SUCCESS)
        shortage_check();
    cairo_destroy(cr);
}

static cairo_surface_t *path_mask(const ItemPainter *painter)
{
    Raster *raster = painter->raster;
    Item shape = *painter->item;
    shape.ink = NO_INK;
    GByteArray *bytes = g_byte_array_append(g_byte_array_new(), (guint8 *)&shape, sizeof shape);
    g_autoptr(GBytes) key =
        g_byte_array_free_to_bytes(g_byte_array_append(bytes, painter->data, shape.size));
    cairo_surface_t *mask = g_hash_table_lookup(raster->masks, key);
    if (mask)
        return mask;
    if (raster->mask_bytes > MOST_MASK_BYTES) {
        g_hash_table_remove_all(raster->masks);
        raster->mask_bytes = 0;
    }
    mask = cairo_image_surface_create(CAIRO_FORMAT_A8, shape.bounds.width, shape.bounds.height);
    cairo_t *cr = cairo_create(mask);
    cairo_translate(cr, -shape.bounds.x, -shape.bounds.y);
    paint_path(cr, &shape, painter->data);
    finish_painting(cr);
    cairo_surface_flush(mask);
    raster->mask_bytes += (size_t)shape.bounds.width * shape.bounds.height + shape.size;
    g_hash_table_insert(raster->masks, g_steal_pointer(&key), mask);
    return mask;
}

static void repaint_path(Rect clip, void *data)
{
    ItemPainter *painter = data;
    if (!painter->mask)
        painter->mask = path_mask(painter);
    blend_mask(painter, painter->mask, painter->item->bounds, clip);
}

static const Ink *cell_sprite(const ItemPainter *painter, CellStyle style, int size)
{
    uint64_t packed = 0;
    memcpy(&packed, &style, sizeof style);
    gpointer key = GSIZE_TO_POINTER(packed << 16 | (uint64_t)size);
    Ink *sprite = g_hash_table_lookup(painter->raster->sprites, key);
    if (sprite)
        return sprite;
    g_autofree uint32_t *colors = g_new0(uint32_t, size * size);
    cairo_surface_t *surface = cairo_image_surface_create_for_data(
        (unsigned char *)colors, CAIRO_FORMAT_RGB24, size, size, size * sizeof *colors);
    cairo_t *cr = cairo_create(surface);
    paint_cell(cr, painter->scene, style, 0, 0, size);
    finish_painting(cr);
    cairo_surface_destroy(surface);
    sprite = g_new(Ink, size * size);
    for (int i = 0; i < size * size; i++)
        sprite[i] = i > 0 && colors[i] == colors[i - 1]
                        ? sprite[i - 1]
                        : palette_nearest(painter->scene->palette, colors[i] & 0xffffff);
    g_hash_table_insert(painter->raster->sprites, key, sprite);
    return sprite;
}

static void repaint_grid(Rect clip, void *data)
{
    const ItemPainter *painter = data;
    const Item *grid = painter->item;
    Rect all = grid->bounds;
    int pitch = grid->pitch, size = pitch - grid->gap, first = (clip.x - all.x) / pitch;
    for (int row = (clip.y - all.y) / pitch; all.y + row * pitch < rect_bottom(clip); row++) {
        const CellStyle *style = (const CellStyle *)painter->data + row * grid->columns + first;
        for (Rect cell = {all.x + first * pitch, all.y + row * pitch, size, size};
             cell.x < rect_right(clip); cell.x += pitch, style++) {
            Rect part = rect_intersect(cell, clip);
            if (!style->fill || rect_is_empty(part))
                continue;
            if (cell_style_is_plain(*style)) {
                fill(painter->raster, part, style->fill);
                continue;
            }
            const Ink *sprite = cell_sprite(painter, *style, size);
            for (int y = part.y; y < rect_bottom(part); y++)
                memcpy(pixel_at(painter->raster, part.x, y),
                       &sprite[(y - cell.y) * size + part.x - cell.x], part.width);
        }
    }
}

void raster_paint(Raster *raster, const Scene *scene)
{
    static void (*const repaint[])(Rect clip, void *data) = {
        [ITEM_BOX] = repaint_box,   [ITEM_TEXT] = repaint_text,    [ITEM_GRID] = repaint_grid,
        [ITEM_LINE] = repaint_path, [ITEM_POLYGON] = repaint_path,
    };
    find_changes(raster, scene);
    for (unsigned i = 0; i < scene->items->len; i++) {
        ItemPainter painter = {raster, scene, scene_item(scene, i), scene_data(scene, i), NULL};
        raster_visit_changes(raster, painter.item->bounds, repaint[painter.item->kind], &painter);
    }
    scene_copy(raster->painted, scene);
}
