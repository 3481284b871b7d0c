#include "render/parts/figures.h"

Figure figure_count(uint64_t count, uint64_t largest, const char *suffix)
{
    return (Figure){format_count(count), format_count(largest), words("%s", suffix)};
}

double byte_unit(double bytes, const char **name)
{
    static const char *const names[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
    double size = 1;
    size_t unit = 0;
    for (; unit + 1 < G_N_ELEMENTS(names) && bytes / size >= 999.5; unit++)
        size *= 1024;
    *name = names[unit];
    return size;
}

Figure figure_bytes(uint64_t bytes, uint64_t largest, const char *suffix)
{
    const char *name = NULL;
    double unit = byte_unit(largest, &name), most = largest / unit;
    int decimals = unit == 1 || most >= 99.95 ? 0 : most >= 19.995 ? 1 : 2;
    return (Figure){words("%.*f", decimals, bytes / unit), words("%.*f", decimals, most),
                    words(" %s%s", name, suffix)};
}

Figure figure_traffic(const Stage *stage, uint64_t amount, uint64_t largest, const char *suffix)
{
    return stage_is_sizeless(stage) ? figure_count(amount, largest, " loads")
                                    : figure_bytes(amount, largest, suffix);
}

static int spacing(const Stage *stage, Face face)
{
    return type_size(stage->type, face) * (6 + 4 * stage->contrast) / 10;
}

int figures_width(const Stage *stage, Face face, const Figure *figures, int count)
{
    int width = MAX(count - 1, 0) * spacing(stage, face);
    for (int i = 0; i < count; i++)
        width += type_width(stage->type, face + 1, figures[i].widest.text) +
                 type_width(stage->type, face, figures[i].suffix.text);
    return width;
}

int figures_fitting(const Stage *stage, Face face, const Figure *figures, int count, int width)
{
    while (count > 0 && figures_width(stage, face, figures, count) > width)
        count--;
    return count;
}

int figures_draw(Scene *scene, const Stage *stage, Rect box, Side side, Face face,
                 const Figure *figures, int count)
{
    count = figures_fitting(stage, face, figures, count, box.width);
    rect_take_left(&box, (box.width - figures_width(stage, face, figures, count)) * (int)side / 2);
    for (const Figure *figure = figures; figure < figures + count; figure++) {
        Rect value = rect_take_left(&box, type_width(stage->type, face + 1, figure->widest.text));
        scene_text(scene, value, TO_RIGHT, face + 1, stage->inks[COLOR_TEXT], figure->value.text);
        int width =
            scene_text(scene, box, TO_LEFT, face, stage->inks[COLOR_MUTED], figure->suffix.text);
        rect_take_left(&box, width + spacing(stage, face));
    }
    return count;
}
