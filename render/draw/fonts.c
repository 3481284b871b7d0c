#include "render/draw/fonts.h"

#include "base/error.h"
#include "base/shortage.h"

#include <math.h>
#include <string.h>

#define DIGITS "0123456789"
#define SMALL_PIXELS 20

static const struct {
    double size;
    PangoWeight weight;
} faces[N_FACES] = {
    [FACE_SMALL] = {1, PANGO_WEIGHT_MEDIUM},    [FACE_SMALL_BOLD] = {1, PANGO_WEIGHT_BOLD},
    [FACE_BODY] = {1.17, PANGO_WEIGHT_MEDIUM},  [FACE_BODY_BOLD] = {1.17, PANGO_WEIGHT_BOLD},
    [FACE_LARGE] = {1.45, PANGO_WEIGHT_MEDIUM}, [FACE_LARGE_BOLD] = {1.45, PANGO_WEIGHT_BOLD},
    [FACE_NUMBER] = {1.85, PANGO_WEIGHT_BOLD},  [FACE_SCORE] = {2.6, PANGO_WEIGHT_BOLD},
    [FACE_TITLE] = {2.25, PANGO_WEIGHT_BOLD},
};

struct Fonts {
    PangoContext *context;
    PangoFontDescription *fonts[N_FACES];
    GHashTable *spans[N_FACES];
    int sizes[N_FACES];
    GString *key;
};

static void free_span(gpointer data)
{
    TextSpan *span = data;
    g_object_unref(span->layout);
    cairo_surface_destroy(span->mask);
    g_free(span);
}

Fonts *fonts_new(const char *families, int em, double roominess, GError **error)
{
    Fonts *fonts = g_new0(Fonts, 1);
    fonts->key = g_string_new(NULL);
    fonts->context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    /* The desktop's settings must not reach the picture. */
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_ON);
    pango_cairo_context_set_font_options(fonts->context, options);
    cairo_font_options_destroy(options);
    pango_context_set_language(fonts->context, pango_language_from_string("en"));

    for (Face face = 0; face < N_FACES; face++) {
        fonts->sizes[face] = lround(em * (1 + (faces[face].size - 1) * roominess));
        fonts->spans[face] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_span);
        PangoFontDescription *font = fonts->fonts[face] = pango_font_description_new();
        pango_font_description_set_family(font, families);
        pango_font_description_set_weight(font, faces[face].weight);
        pango_font_description_set_absolute_size(font, fonts->sizes[face] * PANGO_SCALE);
    }
    g_autoptr(PangoFont) font = pango_context_load_font(fonts->context, fonts->fonts[FACE_SMALL]);
    shortage_check();
    if (font)
        return fonts;
    fonts_free(fonts);
    (void)fail(error, "no font is installed, so no text can be drawn; install one, such as "
                      "Debian's fonts-inter, or put a font file in ~/.fonts");
    return NULL;
}

void fonts_free(Fonts *fonts)
{
    for (Face face = 0; face < N_FACES; face++) {
        g_hash_table_unref(fonts->spans[face]);
        pango_font_description_free(fonts->fonts[face]);
    }
    g_object_unref(fonts->context);
    g_string_free(fonts->key, TRUE);
    g_free(fonts);
}

int fonts_size(const Fonts *fonts, Face face)
{
    return fonts->sizes[face];
}

int fonts_line_height(const Fonts *fonts, Face face)
{
    return lround(fonts->sizes[face] * 1.35);
}

static TextSpan *lay_out_span(const Fonts *fonts, Face face, const char *text, gboolean is_digit)
{
    TextSpan *span = g_new0(TextSpan, 1);
    span->layout = pango_layout_new(fonts->context);
    pango_layout_set_font_description(span->layout, fonts->fonts[face]);
    /* Without contextual forms and ligatures, "->" or "3x4" in a name shows as it was typed. */
    g_autoptr(PangoAttrList) features = pango_attr_list_new();
    pango_attr_list_insert(features,
                           pango_attr_font_features_new(is_digit ? "tnum" : "calt=0,liga=0"));
    /* Rounded to whole pixels, a small font's blanks all but vanish. */
    for (const char *blank = text;
         fonts->sizes[face] < SMALL_PIXELS && (blank = strchr(blank, ' ')); blank++) {
        PangoAttribute *wider = pango_attr_shape_new(
            &(PangoRectangle){0},
            &(PangoRectangle){.width = (fonts->sizes[face] + 1) / 3 * PANGO_SCALE});
        wider->start_index = blank - text;
        wider->end_index = wider->start_index + 1;
        pango_attr_list_insert(features, wider);
    }
    pango_layout_set_attributes(span->layout, features);
    pango_layout_set_text(span->layout, text, -1);
    PangoRectangle ink, logical;
    pango_layout_line_get_pixel_extents(pango_layout_get_line_readonly(span->layout, 0), &ink,
                                        &logical);
    shortage_check(); /* Pango says nothing of glyphs that it could not load or shape */
    span->advance = logical.width;
    /* Accents can be piled up without end. */
    int size = fonts->sizes[face];
    span->ink = rect_intersect(rect_grow((Rect){ink.x, ink.y, ink.width, ink.height}, 2),
                               (Rect){-size, -2 * size, logical.width + 2 * size, 3 * size});
    return span;
}

/* All as wide as the widest: even tabular digits can round to different widths. */
static void lay_out_digits(const Fonts *fonts, Face face)
{
    TextSpan *digits[10];
    int widest = 0;
    for (int i = 0; i < 10; i++) {
        char *text = g_strdup_printf("%d", i);
        digits[i] = lay_out_span(fonts, face, text, TRUE);
        widest = MAX(widest, digits[i]->advance);
        g_hash_table_insert(fonts->spans[face], text, digits[i]);
    }
    for (int i = 0; i < 10; i++)
        digits[i]->advance = widest;
}

TextSpan *fonts_next(Fonts *fonts, Face face, const char **text)
{
    if (!**text)
        return NULL;
    gboolean is_digit = face != FACE_TITLE && g_ascii_isdigit(**text);
    size_t length = is_digit ? 1 : strcspn(*text, face == FACE_TITLE ? "" : DIGITS);
    const char *key = g_string_append_len(g_string_truncate(fonts->key, 0), *text, length)->str;
    *text += length;
    if (is_digit && !g_hash_table_contains(fonts->spans[face], key))
        lay_out_digits(fonts, face);
    TextSpan *span = g_hash_table_lookup(fonts->spans[face], key);
    if (!span) {
        span = lay_out_span(fonts, face, key, FALSE);
        g_hash_table_insert(fonts->spans[face], g_strdup(key), span);
    }
    return span;
}

int fonts_width(Fonts *fonts, Face face, const char *text)
{
    int width = 0;
    for (const TextSpan *span; (span = fonts_next(fonts, face, &text));)
        width += span->advance;
    return width;
}

static char *cut_after(const char *text, glong characters)
{
    g_autofree char *start = g_utf8_substring(text, 0, characters);
    return characters ? g_strconcat(g_strchomp(start), "…", NULL) : g_strdup("");
}

char *fonts_shorten(Fonts *fonts, Face face, const char *text, int width)
{
    if (fonts_width(fonts, face, text) <= width)
        return g_strdup(text);
    glong low = 0;
    for (glong high = g_utf8_strlen(text, -1) - 1; low < high;) {
        glong middle = (low + high + 1) / 2;
        g_autofree char *shorter = cut_after(text, middle);
        if (fonts_width(fonts, face, shorter) <= width)
            low = middle;
        else
            high = middle - 1;
    }
    return cut_after(text, low);
}

GStrv fonts_wrap(Fonts *fonts, Face face, const char *text, int width)
{
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    g_auto(GStrv) parts = g_strsplit(text, " ", -1);
    g_autoptr(GString) line = g_string_new(NULL);
    for (char **word = parts; *word; word++) {
        g_autofree char *longer = g_strconcat(line->str, line->len ? " " : "", *word, NULL);
        gboolean full = line->len && fonts_width(fonts, face, longer) > width;
        if (full)
            g_strv_builder_add(lines, line->str);
        g_string_assign(line, full ? *word : longer);
    }
    g_strv_builder_add(lines, line->str);
    return g_strv_builder_end(lines);
}

void text_span_paint(const TextSpan *span, cairo_t *cr, int x, int baseline)
{
    cairo_move_to(cr, x, baseline);
    pango_cairo_show_layout_line(cr, pango_layout_get_line_readonly(span->layout, 0));
    shortage_check();
    cairo_new_path(cr);
}

cairo_surface_t *text_span_mask(TextSpan *span)
{
    if (!span->mask) {
        span->mask = cairo_image_surface_create(CAIRO_FORMAT_A8, MAX(span->ink.width, 0),
                                                MAX(span->ink.height, 0));
        cairo_t *cr = cairo_create(span->mask);
        text_span_paint(span, cr, -span->ink.x, -span->ink.y);
        cairo_destroy(cr);
        cairo_surface_flush(span->mask);
    }
    return span->mask;
}
