#include "render/parts/readouts.h"

Readout readout_count(uint64_t count, uint64_t largest, const char *suffix)
{
    return (Readout){format_count(count), format_count(largest), short_text("%s", suffix)};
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

Readout readout_bytes(uint64_t bytes, uint64_t largest, const char *suffix)
{
    const char *name = NULL;
    double unit = byte_unit(largest, &name), most = largest / unit;
    int decimals = unit == 1 || most >= 99.95 ? 0 : most >= 19.995 ? 1 : 2;
    return (Readout){short_text("%.*f", decimals, bytes / unit), short_text("%.*f", decimals, most),
                     short_text(" %s%s", name, suffix)};
}

Readout readout_traffic(const RunSet *set, uint64_t amount, uint64_t largest, const char *suffix)
{
    return run_set_is_sizeless(set) ? readout_count(amount, largest, " loads")
                                    : readout_bytes(amount, largest, suffix);
}

static int spacing(const Theme *theme, Face face)
{
    return fonts_size(theme->fonts, face) * (6 + 4 * theme->roominess) / 10;
}

int readouts_width(const Theme *theme, Face face, const Readout *readouts, int count)
{
    int width = MAX(count - 1, 0) * spacing(theme, face);
    for (int i = 0; i < count; i++)
        width += fonts_width(theme->fonts, face + 1, readouts[i].widest.text) +
                 fonts_width(theme->fonts, face, readouts[i].suffix.text);
    return width;
}

int readouts_fitting(const Theme *theme, Face face, const Readout *readouts, int count, int width)
{
    while (count > 0 && readouts_width(theme, face, readouts, count) > width)
        count--;
    return count;
}

int readouts_draw(Scene *scene, const Theme *theme, Rect box, Side side, Face face,
                  const Readout *readouts, int count)
{
    count = readouts_fitting(theme, face, readouts, count, box.width);
    rect_take_left(&box,
                   (box.width - readouts_width(theme, face, readouts, count)) * (int)side / 2);
    for (const Readout *readout = readouts; readout < readouts + count; readout++) {
        Rect value =
            rect_take_left(&box, fonts_width(theme->fonts, face + 1, readout->widest.text));
        scene_text(scene, value, TO_RIGHT, face + 1, theme->inks[COLOR_TEXT], readout->value.text);
        int width =
            scene_text(scene, box, TO_LEFT, face, theme->inks[COLOR_MUTED], readout->suffix.text);
        rect_take_left(&box, width + spacing(theme, face));
    }
    return count;
}
