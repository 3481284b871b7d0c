#include "cli/options/values.h"

#include "base/decimal.h"
#include "render/context/options.h"
#include "render/views/view.h"
#include "replay/build/build.h"
#include "replay/campaign/condition.h"

#include <math.h>
#include <string.h>

#define SMALLEST_CANVAS 120 /* pixels */
#define SMALLEST_PAGE 72    /* points */
#define LARGEST_PAGE 2000

gboolean choose_value(const char *value, const char *const *names, size_t count, unsigned *choice,
                      GError **error)
{
    for (*choice = 0; *choice < count; ++*choice)
        if (g_ascii_strcasecmp(value, names[*choice]) == 0)
            return TRUE;
    g_autofree char *list = text_join_choices(names, count);
    const char *nearest = text_nearest(value, names, count);
    if (count > 3 && text_is_near(value, nearest))
        return misuse(error, "did you mean %s? Give %s", nearest, list);
    return misuse(error, "give %s", list);
}

static const char *interned(const char *text, gssize length)
{
    g_autofree char *clean = text_clean(text, length);
    return text_intern(g_strstrip(clean));
}

gboolean set_switch(void *field, const char *value, GError **error)
{
    static const char *const names[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    unsigned choice = 0;
    if (!choose_value(value, names, G_N_ELEMENTS(names), &choice, NULL))
        return misuse(error, "give true or false");
    *(gboolean *)field = choice % 2 == 1;
    return TRUE;
}

gboolean set_orientation(void *field, const char *value, GError **error)
{
    gboolean transpose = FALSE;
    if (!set_switch(&transpose, value, error))
        return FALSE;
    *(Orientation *)field = transpose ? ORIENT_ROW_FIRST : ORIENT_COLUMN_FIRST;
    return TRUE;
}

gboolean set_text(void *field, const char *value, GError **error)
{
    *(const char **)field = interned(value, -1);
    return strlen(value) <= 2 * LIMIT_NAME ||
           misuse(error, "give at most %d bytes", 2 * LIMIT_NAME);
}

gboolean set_path(void *field, const char *value, GError **error)
{
    *(const char **)field = text_intern(value);
    return *value || misuse(error, "give a file's name");
}

gboolean set_bytes(void *field, const char *value, GError **error)
{
    return parse_bytes(value, field) || misuse(error, "give a size such as 120MiB or 10MB");
}

gboolean set_when(void *field, const char *value, GError **error)
{
    return when_parse(value, field, error);
}

gboolean set_duration(void *field, const char *value, GError **error)
{
    return (parse_span(value, SECOND, field) && *(Time *)field > 0) ||
           misuse(error, "give a length such as 15s");
}

static gboolean set_number(double *field, const char *value, double least, double most,
                           GError **error)
{
    const char *unit = NULL;
    return (parse_quantity(value, field, &unit) && !*unit && *field >= least && *field <= most) ||
           misuse(error, "give a number from %g to %g", least, most);
}

static gboolean set_count(unsigned *field, const char *value, unsigned most, GError **error)
{
    guint64 count = 0;
    if (!g_ascii_string_to_unsigned(value, 10, 1, most, &count, NULL))
        return misuse(error, "give a whole number from 1 to %u", most);
    *field = (unsigned)count;
    return TRUE;
}

gboolean set_fps(void *field, const char *value, GError **error)
{
    return set_number(field, value, 0.1, 120, error);
}

gboolean set_font_size(void *field, const char *value, GError **error)
{
    return set_number(field, value, 4, 200, error);
}

gboolean set_text_scale(void *field, const char *value, GError **error)
{
    return set_number(field, value, 1, 4, error);
}

gboolean set_frames(void *field, const char *value, GError **error)
{
    return set_count(field, value, LIMIT_FRAMES, error);
}

gboolean set_strip(void *field, const char *value, GError **error)
{
    return set_count(field, value, LIMIT_STRIP, error);
}

gboolean set_eviction(void *field, const char *value, GError **error)
{
    return set_count(field, value, LIMIT_EVENTS, error);
}

gboolean set_pace(void *field, const char *value, GError **error)
{
    return choose_value(value, (const char *const[]){"time", "tasks", "events"}, 3, field, error);
}

gboolean set_align(void *field, const char *value, GError **error)
{
    return choose_value(value, (const char *const[]){"time", "progress"}, 2, field, error);
}

gboolean set_view(void *field, const char *value, GError **error)
{
    g_autoptr(GPtrArray) names = view_names();
    unsigned choice = 0;
    if (!choose_value(value, (const char *const *)names->pdata, names->len, &choice, error))
        return FALSE;
    *(const char **)field = names->pdata[choice];
    return TRUE;
}

/* Points in one unit: 0 for pixels, and -1 for what is no unit. */
static double points_in(const char *unit)
{
    static const struct {
        const char *name;
        double points;
    } units[] = {{"", 0},    {"px", 0},         {"pt", 1},         {"bp", 1},
                 {"in", 72}, {"cm", 72 / 2.54}, {"mm", 7.2 / 2.54}};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (g_ascii_strcasecmp(unit, units[i].name) == 0)
            return units[i].points;
    return -1;
}

/* "1280x720", "8.5cm", "12x7cm" or "12cmx7cm". */
static gboolean parse_size(const char *value, CanvasSize *size)
{
    g_autofree char *lower = g_ascii_strdown(value, -1);
    g_autoptr(GString) text = g_string_new(lower);
    g_string_replace(text, "px", "", 0);
    g_string_replace(text, "×", "x", 0);
    g_auto(GStrv) sides = g_strsplit(text->str, "x", 2);
    const char *width_unit = "", *height_unit = "";
    *size = (CanvasSize){0};
    if (!sides[0] || !parse_quantity(g_strstrip(sides[0]), &size->width, &width_unit) ||
        (sides[1] &&
         (!parse_quantity(g_strstrip(sides[1]), &size->height, &height_unit) || size->height <= 0)))
        return FALSE;
    double across = points_in(*width_unit ? width_unit : height_unit),
           down = sides[1] ? points_in(height_unit) : across;
    size->physical = across > 0;
    size->width *= size->physical ? across : 1;
    size->height *= size->physical ? down : 1;
    return size->physical ? down > 0
                          : across == 0 && down == 0 && size->width == floor(size->width) &&
                                size->height == floor(size->height);
}

gboolean set_size(void *field, const char *value, GError **error)
{
    CanvasSize *size = field;
    if (!parse_size(value, size))
        return misuse(error, "give pixels such as 1280x720, or a size such as 8.5cm or 12x7cm");
    double least = size->physical ? SMALLEST_PAGE : SMALLEST_CANVAS,
           most = size->physical ? LARGEST_PAGE : LIMIT_CANVAS;
    if (size->width < least || size->width > most || (size->height != 0 && size->height < least) ||
        size->height > most)
        return misuse(error, "each side must be from %g to %g %s", least, most,
                      size->physical ? "points" : "pixels");
    return TRUE;
}

/* By the bits of FramePart. */
static const char *const part_names[] = {"title",  "clock", "gauges",  "counts", "timeline",
                                         "legend", "marks", "details", "none"};

char *format_parts(unsigned parts)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i + 1 < G_N_ELEMENTS(part_names); i++)
        if (parts & 1U << i)
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", part_names[i]);
    return g_string_free(text, FALSE);
}

gboolean set_parts(void *field, const char *value, GError **error)
{
    g_auto(GStrv) parts = g_strsplit_set(value, ",; ", -1);
    *(unsigned *)field = 0;
    for (char **part = parts; *part; part++) {
        unsigned choice = 0;
        if (!**part)
            continue;
        if (!choose_value(*part, part_names, G_N_ELEMENTS(part_names), &choice, error))
            return FALSE;
        *(unsigned *)field |= choice + 1 < G_N_ELEMENTS(part_names) ? 1U << choice : 0;
    }
    return TRUE;
}

gboolean set_color(void *field, const char *value, GError **error)
{
    static const char *const roles[N_COLORS] = {
        "background", "text",       "muted",      "absent",     "shared", "owner",
        "load",       "reload",     "eviction",   "dead",       "wait",   "room",
        "follow",     "message",    "dependency", "submission", "first",  "second",
        "heat",       "difference", "series",     "runs",       "kernels"};
    g_auto(GStrv) parts = g_strsplit_set(value, "=,; ", -1);
    unsigned role = 0;
    if (!choose_value(parts[0] ? parts[0] : "", roles, N_COLORS, &role, error))
        return FALSE;
    Color color = {0};
    gboolean several = role >= COLOR_HEAT, valid = TRUE;
    for (char **part = parts + 1; *part && valid; part++) {
        guint64 rgb = 0;
        const char *digits = *part + (**part == '#');
        if (!**part)
            continue;
        valid = color.count < MOST_STOPS && strlen(digits) == 6 &&
                g_ascii_string_to_unsigned(digits, 16, 0, 0xffffff, &rgb, NULL);
        if (valid)
            color.stops[color.count++] = (Rgb)rgb;
    }
    if (!valid || (several ? color.count < 2 : color.count != 1))
        return several ? misuse(error, "give 2 to %d colours such as #2a5fa5", MOST_STOPS)
                       : misuse(error, "give one colour such as #2a5fa5");
    ((Color *)field)[role] = color;
    if (role == COLOR_SERIES) /* a preset that has no `runs` colours them with its series */
        ((Color *)field)[COLOR_RUNS].count = 0;
    return TRUE;
}

gboolean add_text(void *field, const char *value, GError **error)
{
    const char *text = NULL;
    return set_text((void *)&text, value, error) && g_array_append_val((GArray *)field, text);
}

/* Commas in brackets are part of a name such as A[1,2]. */
gboolean add_words(void *field, const char *value, GError **error)
{
    g_auto(GStrv) parts = g_regex_split_simple("[,;](?![^\\[]*\\])", interned(value, -1), 0, 0);
    guint before = ((GArray *)field)->len;
    for (char **part = parts; *part; part++)
        if (*g_strstrip(*part) && !add_text(field, *part, error))
            return FALSE;
    return ((GArray *)field)->len > before ||
           misuse(error, "give one or more names, with commas between");
}

gboolean add_conditions(void *field, const char *value, GError **error)
{
    /* In mem=100,150,n=8 only the second comma starts a new condition. */
    g_auto(GStrv) parts = g_regex_split_simple(",(?= *\\w+ *[=!<>])", interned(value, -1), 0, 0);
    gboolean valid = parts[0] != NULL;
    for (char **part = parts; *part && valid; part++) {
        Condition condition = {0};
        valid = condition_parse(*part, &condition);
        g_array_append_val((GArray *)field, condition);
    }
    return valid ||
           misuse(error, "give a name, one of = != < <= > >=, and a value, in quotes so "
                         "that the shell leaves it alone: 'mem=150' or 'moved_bytes>1.05x'");
}

gboolean add_preset(void *field, const char *value, GError **error)
{
    if (!g_file_test(value, G_FILE_TEST_IS_REGULAR))
        return add_words(field, value, error);
    const char *path = text_intern(value);
    return g_array_append_val((GArray *)field, path) != NULL;
}

const char *value_after_name(const char *value, const char **name)
{
    const char *equals = strrchr(value, '=');
    *name = equals ? interned(value, equals - value) : NULL;
    return equals ? equals + 1 : value;
}

gboolean add_caption(void *field, const char *value, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(value, "=", 2);
    if (!parts[0] || !parts[1] || !*parts[0])
        return misuse(error,
                      "give a moment and its text, such as \"40%%=The GPUs start to thrash\"");
    g_auto(GStrv) ends = g_strsplit(parts[0], "..", 2);
    Caption caption = {0};
    return when_parse(g_strstrip(ends[0]), &caption.from, error) &&
           (!ends[1] || when_parse(g_strstrip(ends[1]), &caption.to, error)) &&
           set_text((void *)&caption.text, parts[1], error) &&
           g_array_append_val((GArray *)field, caption);
}

gboolean add_grid(void *field, const char *value, GError **error)
{
    GridChoice grid = {0};
    g_auto(GStrv) sides = g_strsplit_set(value_after_name(value, &grid.matrix), "xX", 2);
    if (!sides[0] || !sides[1] ||
        !set_count(&grid.columns, g_strstrip(sides[0]), LIMIT_TILES, NULL) ||
        !set_count(&grid.rows, g_strstrip(sides[1]), LIMIT_TILES, NULL))
        return misuse(error, "give columns and rows, such as 4x4 or A=16x8");
    return g_array_append_val((GArray *)field, grid) != NULL;
}

/* "4-9", "4..9" or "4". */
static gboolean parse_range(const char *text, int32_t *low, int32_t *high)
{
    g_auto(GStrv) ends = g_regex_split_simple("(?<=\\d)\\s*(?:-|–|\\.\\.)", text, 0, 0);
    gint64 first = 0, last = 0;
    if (!ends[0] || (ends[1] && ends[2]) ||
        !g_ascii_string_to_signed(g_strstrip(ends[0]), 10, INT32_MIN, INT32_MAX, &first, NULL) ||
        !g_ascii_string_to_signed(g_strstrip(ends[ends[1] != NULL]), 10, INT32_MIN, INT32_MAX,
                                  &last, NULL))
        return FALSE;
    *low = (int32_t)MIN(first, last);
    *high = (int32_t)MAX(first, last);
    return TRUE;
}

gboolean add_region(void *field, const char *value, GError **error)
{
    Region region = {.text = interned(value, -1)};
    const char *colon = strrchr(region.text, ':');
    region.matrix = colon ? interned(region.text, colon - region.text) : NULL;
    g_auto(GStrv) sides = g_strsplit(colon ? colon + 1 : region.text, ",", 2);
    if (!sides[0] || !sides[1] || !parse_range(sides[0], &region.x_low, &region.x_high) ||
        !parse_range(sides[1], &region.y_low, &region.y_high))
        return misuse(error, "give a range for each coordinate, such as 4-9,10-15 or A:4-9,10-15");
    return g_array_append_val((GArray *)field, region) != NULL;
}

gboolean add_renaming(void *field, const char *value, GError **error)
{
    Renaming renaming = {0};
    renaming.to = trace_name(value_after_name(value, &renaming.from), -1);
    if (!renaming.from || !renaming.to)
        return misuse(error, "give the old name and the new, such as M1=A");
    return g_array_append_val((GArray *)field, renaming) != NULL;
}
