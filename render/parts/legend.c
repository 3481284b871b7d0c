#include "render/parts/legend.h"

void legend_add(Legend *legend, CellStyle style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_array_append_vals(legend->entries, &(LegendEntry){style, text_intern(text)}, 1);
}

void legend_set_ramp(Legend *legend, const Ramp *ramp, const RunSet *set)
{
    legend->ramp = ramp;
    if (ramp->diverging) {
        legend_add(legend, (CellStyle){.fill = ramp->inks[0]}, "more in %s", set->labels[0]);
        legend_add(legend, (CellStyle){.fill = ramp->inks[RAMP_LEVELS - 1]}, "more in %s",
                   set->labels[1]);
    } else {
        legend_add(legend, (CellStyle){.fill = ramp->zero}, "%s", ramp->none);
    }
}

int legend_line_height(const Theme *theme)
{
    int body = fonts_line_height(theme->fonts, FACE_BODY);
    return theme->per_point ? body : MAX(body, fonts_size(theme->fonts, FACE_LARGE) * 6 / 5);
}

static int swatch_size(const Theme *theme, Face face)
{
    return even_up(fonts_size(theme->fonts, face) * 11 / 10);
}

static int text_indent(const Theme *theme, Face face, const LegendEntry *entry)
{
    return entry->style.fill ? swatch_size(theme, face) + theme_ems(theme, 0.4) : 0;
}

static void draw_entry(Scene *scene, const Theme *theme, Face face, const LegendEntry *entry,
                       Rect box)
{
    int size = swatch_size(theme, face);
    if (entry->style.fill)
        scene_grid(scene, box.x & ~1, box.y + (box.height - size) / 2, (Size){1, 1},
                   (Scale){size, 0, 1}, &entry->style);
    rect_take_left(&box, text_indent(theme, face, entry));
    scene_text(scene, box, TO_LEFT, face, theme->inks[entry->style.fill ? COLOR_TEXT : COLOR_MUTED],
               entry->text);
}

/* Returns the count of entries that found room, and their height in `height`. */
static guint flow(Scene *scene, const Theme *theme, const Legend *legend, Rect box, Face face,
                  int *height)
{
    int line = legend_line_height(theme), leading = line + theme->em / 4,
        spacing = theme_ems(theme, 0.7 + (face > FACE_SMALL ? 1.1 * theme->roominess : 0)),
        deepest = theme->size.height ? MAX(theme->size.height / 6, 2 * leading) : 6 * leading;
    Size bar = legend->ramp ? ramp_bar_size(theme, legend->ramp, box.width) : (Size){0, 0};
    if (scene && legend->ramp)
        ramp_draw_bar(scene, theme, legend->ramp, (Rect){box.x, box.y, box.width, bar.height});

    int x = bar.width ? bar.width + spacing : 0, y = 0;
    *height = bar.height;
    for (guint i = 0; i < legend->entries->len; i++) {
        const LegendEntry *entry = &g_array_index(legend->entries, LegendEntry, i);
        int width = text_indent(theme, face, entry) + fonts_width(theme->fonts, face, entry->text);
        if (x > 0 && x + width > box.width) {
            x = 0;
            y = *height + leading - line;
        }
        if (y + line > deepest)
            return i;
        if (scene)
            draw_entry(scene, theme, face, entry,
                       (Rect){box.x + x, box.y + y, box.width - x, line});
        x += width + spacing;
        *height = MAX(*height, y + line);
    }
    return legend->entries->len;
}

int legend_draw(Scene *scene, const Theme *theme, const Legend *legend, Rect box)
{
    /* The largest face that costs neither an entry nor a further line. */
    int least_height = 0, height = 0;
    guint most = flow(NULL, theme, legend, box, FACE_SMALL, &least_height);
    Face face = theme->per_point ? FACE_BODY : FACE_LARGE;
    while (face > FACE_SMALL &&
           (flow(NULL, theme, legend, box, face, &height) < most || height > least_height))
        face = face == FACE_LARGE ? FACE_BODY : FACE_SMALL;
    flow(scene, theme, legend, box, face, &height);
    return height;
}

Size legend_draw_column(Scene *scene, const Theme *theme, const Legend *legend, int x, int y)
{
    Size size = {0, 0};
    int line =
        fonts_line_height(theme->fonts, FACE_BODY) + theme_ems(theme, 0.3 * theme->roominess);
    for (guint i = 0; i < legend->entries->len; i++) {
        const LegendEntry *entry = &g_array_index(legend->entries, LegendEntry, i);
        int width = text_indent(theme, FACE_BODY, entry) +
                    fonts_width(theme->fonts, FACE_BODY, entry->text);
        if (scene)
            draw_entry(scene, theme, FACE_BODY, entry, (Rect){x, y + size.height, width, line});
        size = (Size){MAX(size.width, width), size.height + line};
    }
    return size;
}

gboolean legend_draw_in(Scene *scene, const Theme *theme, const Legend *legend, Rect box)
{
    Size bar = legend->ramp ? ramp_bar_size(theme, legend->ramp, box.width) : (Size){0, 0},
         column = legend_draw_column(NULL, theme, legend, 0, 0);
    int spare = box.height - bar.height - column.height;
    rect_take_top(&box, spare / 2);
    if (scene && legend->ramp)
        ramp_draw_bar(scene, theme, legend->ramp, rect_take_top(&box, bar.height));
    if (scene)
        legend_draw_column(scene, theme, legend, box.x, box.y);
    return spare >= 0 && column.width <= box.width &&
           (!legend->ramp ||
            fonts_width(theme->fonts, FACE_BODY, legend->ramp->title) <= box.width);
}
