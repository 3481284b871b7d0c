#include "render/movie/fade.h"

#include <string.h>

#define BLENDS 3

void fade_request_blends(PaletteBuilder *palette, Ink background)
{
    for (unsigned ink = NO_INK + 1; ink < palette_of_builder(palette)->count; ink++)
        palette_request_blends(palette, background, (Ink)ink, BLENDS);
}

static Ink mix(const Palette *palette, Ink from, Ink to, double part)
{
    return palette_mix(palette, from, to, (unsigned)lround(part * OPAQUE));
}

/* Its marks are those of the nearer end. */
CellStyle fade_cell(const Palette *palette, CellStyle from, CellStyle to, double part)
{
    CellStyle style = part < 0.5 ? from : to;
    if (!from.fill || !to.fill)
        return style;
    style.fill = mix(palette, from.fill, to.fill, part);
    if (from.corner || to.corner)
        style.corner = mix(palette, from.corner ? from.corner : from.fill,
                           to.corner ? to.corner : to.fill, part);
    return style;
}

static Ink fade_ink(const Scene *scene, Ink ink, double opacity)
{
    return ink ? mix(scene->palette, scene->paper, ink, opacity) : NO_INK;
}

static void add_grid(Scene *faded, const Item *grid, const CellStyle *styles, double opacity)
{
    g_autofree CellStyle *copy = g_memdup2(styles, grid->size);
    for (CellStyle *style = copy; style < copy + grid->size / sizeof *copy; style++) {
        style->fill = fade_ink(faded, style->fill, opacity);
        style->ring = fade_ink(faded, style->ring, opacity);
        style->cross = fade_ink(faded, style->cross, opacity);
        style->corner = fade_ink(faded, style->corner, opacity);
        if (opacity < 0.5) /* these have no ink of their own to fade */
            style->shapes &= (uint8_t) ~(SHAPE_DOT | SHAPE_SQUARE | SHAPE_ARROW | SHAPE_HATCHED);
    }
    scene_add(faded, *grid, copy);
}

static gboolean is_among(const Item *grid, const GArray *grids)
{
    for (guint i = 0; grids && i < grids->len; i++)
        if (memcmp(&grid->bounds, &g_array_index(grids, ShownGrid, i).box, sizeof(Rect)) == 0)
            return TRUE;
    return FALSE;
}

Scene *fade_scene_new(const Scene *scene, double opacity, const GArray *left_out)
{
    Scene *faded = scene_new(scene->size, scene->palette, scene->fonts, scene->paper,
                             fade_ink(scene, scene->outline, opacity));
    for (unsigned i = 0; i < scene->items->len; i++) {
        Item item = *scene_item(scene, i);
        item.ink = fade_ink(scene, (Ink)item.ink, opacity);
        if (item.kind != ITEM_GRID)
            scene_add(faded, item, scene_data(scene, i));
        else if (!is_among(&item, left_out))
            add_grid(faded, &item, scene_data(scene, i), opacity);
    }
    return faded;
}
