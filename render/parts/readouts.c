#include "render/parts/readouts.h"

Readout readout_count(uint64_t count, uint64_t largest, const char *suffix)
{
    return (Readout){format_count(count), format_count(largest),
                     .suffix = short_text("%s", suffix)};
}

Readout readout_things(uint64_t count, uint64_t largest, const char *noun)
{
    Readout readout = readout_count(count, largest, short_text(" %s%s", noun, plural(count)).text);
    readout.singular = count == 1;
    return readout;
}

Readout readout_bytes(uint64_t bytes, uint64_t largest, const char *suffix)
{
    const char *name = NULL;
    double unit = byte_unit(largest, &name), most = largest / unit;
    int decimals = unit == 1 || most >= 99.95 ? 0 : most >= 19.995 ? 1 : 2;
    return (Readout){short_text("%.*f", decimals, bytes / unit), short_text("%.*f", decimals, most),
                     short_text("%s", suffix), .unit = text_intern_printf(" %s", name)};
}

Readout readout_traffic(const RunSet *set, uint64_t amount, uint64_t largest, const char *suffix)
{
    return run_set_is_sizeless(set) ? readout_things(amount, largest, "load")
                                    : readout_bytes(amount, largest, suffix);
}

static int spacing(const Theme *theme, Face face)
{
    return fonts_size(theme->fonts, face) * (6 + 4 * theme->roominess) / 10;
}

static ShortText tail_of(const Readout *readout, gboolean longest)
{
    return short_text("%s%s%s", readout->unit ? readout->unit : "", readout->suffix.text,
                      longest && readout->singular ? "s" : "");
}

ShortText readout_text(const Readout *readout)
{
    return short_text("%s%s", readout->value.text, tail_of(readout, FALSE).text);
}

int readouts_width(const Theme *theme, Face face, const Readout *readouts, int count)
{
    int width = MAX(count - 1, 0) * spacing(theme, face);
    for (int i = 0; i < count; i++)
        width += fonts_width(theme->fonts, face + 1, readouts[i].widest.text) +
                 fonts_width(theme->fonts, face, tail_of(&readouts[i], TRUE).text);
    return width;
}

int readouts_fitting(const Theme *theme, Face face, const Readout *readouts, int count, int width)
{
    while (count > 0 && readouts_width(theme, face, readouts, count) > width)
        count--;
    return count;
}

void readouts_draw(Scene *scene, const Theme *theme, Rect box, Side side, Face face,
                   const Readout *readouts, int count)
{
    count = readouts_fitting(theme, face, readouts, count, box.width);
    rect_take_left(&box,
                   (box.width - readouts_width(theme, face, readouts, count)) * (int)side / 2);
    for (const Readout *readout = readouts; readout < readouts + count; readout++) {
        Rect value =
            rect_take_left(&box, fonts_width(theme->fonts, face + 1, readout->widest.text));
        scene_text(scene, value, TO_RIGHT, face + 1, theme->inks[COLOR_TEXT], readout->value.text);
        scene_text(scene, box, TO_LEFT, face, theme->inks[COLOR_MUTED],
                   tail_of(readout, FALSE).text);
        rect_take_left(&box, fonts_width(theme->fonts, face, tail_of(readout, TRUE).text) +
                                 spacing(theme, face));
    }
}

Size readouts_draw_large(Scene *scene, const Theme *theme, Rect box, Side side, Face face,
                         const Readout *readouts, int count)
{
    Face under = face == FACE_NUMBER ? FACE_BODY : FACE_SMALL;
    int upper = fonts_size(theme->fonts, face) * 6 / 5,
        lower = fonts_size(theme->fonts, under) * 6 / 5,
        gap = theme_ems(theme, 0.1 + 0.4 * theme->roominess);
    Size size = {0, count * (upper + lower + gap) - gap};
    for (const Readout *readout = readouts; readout < readouts + count; readout++) {
        const char *unit = readout->unit ? readout->unit : "",
                   *suffix = readout->suffix.text + (*readout->suffix.text == ' ');
        size.width =
            MAX(size.width, fonts_width(theme->fonts, face,
                                        short_text("%s%s", readout->widest.text, unit).text));
        size.width = MAX(
            size.width, fonts_width(theme->fonts, under,
                                    short_text("%s%s", suffix, readout->singular ? "s" : "").text));
        if (!scene)
            continue;
        scene_text(scene, rect_take_top(&box, upper), side, face, theme->inks[COLOR_TEXT],
                   short_text("%s%s", readout->value.text, unit).text);
        scene_text(scene, rect_take_top(&box, lower), side, under, theme->inks[COLOR_MUTED],
                   suffix);
        rect_take_top(&box, gap);
    }
    return size;
}

Size readouts_draw_lines(Scene *scene, const Theme *theme, Rect box, Face face,
                         const Readout *readouts, int count)
{
    ShortText widest = {0};
    for (int i = 0; i < count; i++)
        if (fonts_width(theme->fonts, face + 1, readouts[i].widest.text) >
            fonts_width(theme->fonts, face + 1, widest.text))
            widest = readouts[i].widest;
    int line = fonts_line_height(theme->fonts, face), width = 0;
    for (int i = 0; i < count; i++) {
        Readout aligned = readouts[i];
        aligned.widest = *aligned.widest.text ? widest : aligned.widest;
        width = MAX(width, readouts_width(theme, face, &aligned, 1));
        if (scene)
            readouts_draw(scene, theme, rect_take_top(&box, line), TO_LEFT, face, &aligned, 1);
    }
    return (Size){width, count * line};
}
