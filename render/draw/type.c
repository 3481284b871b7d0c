#include "render/draw/type.h"

#include "base/error.h"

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
    [FACE_TITLE] = {2, PANGO_WEIGHT_BOLD},
};

struct Type {
    PangoContext *context;
    PangoFontDescription *fonts[N_FACES];
    GHashTable *pieces[N_FACES];
    int sizes[N_FACES];
    GString *key;
};

static void free_piece(gpointer data)
{
    Piece *piece = data;
    g_object_unref(piece->layout);
    cairo_surface_destroy(piece->mask);
    g_free(piece);
}

Type *type_new(const char *families, int em, double contrast, GError **error)
{
    Type *type = g_new0(Type, 1);
    type->key = g_string_new(NULL);
    type->context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    /* The desktop's settings must not reach the picture. */
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_ON);
    pango_cairo_context_set_font_options(type->context, options);
    cairo_font_options_destroy(options);
    pango_context_set_language(type->context, pango_language_from_string("en"));

    for (Face face = 0; face < N_FACES; face++) {
        type->sizes[face] = lround(em * (1 + (faces[face].size - 1) * contrast));
        type->pieces[face] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_piece);
        PangoFontDescription *font = type->fonts[face] = pango_font_description_new();
        pango_font_description_set_family(font, families);
        pango_font_description_set_weight(font, faces[face].weight);
        pango_font_description_set_absolute_size(font, type->sizes[face] * PANGO_SCALE);
    }
    g_autoptr(PangoFont) font = pango_context_load_font(type->context, type->fonts[FACE_SMALL]);
    if (font)
        return type;
    type_free(type);
    (void)fail(error, "no font is installed, so no text can be drawn; install one, such as "
                      "Debian's fonts-inter, or put a font file in ~/.fonts");
    return NULL;
}

void type_free(Type *type)
{
    for (Face face = 0; face < N_FACES; face++) {
        g_hash_table_unref(type->pieces[face]);
        pango_font_description_free(type->fonts[face]);
    }
    g_object_unref(type->context);
    g_string_free(type->key, TRUE);
    g_free(type);
}

int type_size(const Type *type, Face face)
{
    return type->sizes[face];
}

int type_line(const Type *type, Face face)
{
    return lround(type->sizes[face] * 1.35);
}

static Piece *set_piece(const Type *type, Face face, const char *text, gboolean is_digit)
{
    Piece *piece = g_new0(Piece, 1);
    piece->layout = pango_layout_new(type->context);
    pango_layout_set_font_description(piece->layout, type->fonts[face]);
    /* Without contextual forms and ligatures, "->" or "3x4" in a name shows as it was typed. */
    g_autoptr(PangoAttrList) features = pango_attr_list_new();
    pango_attr_list_insert(features,
                           pango_attr_font_features_new(is_digit ? "tnum" : "calt=0,liga=0"));
    /* Rounded to whole pixels, a small font's blanks all but vanish. */
    for (const char *blank = text; type->sizes[face] < SMALL_PIXELS && (blank = strchr(blank, ' '));
         blank++) {
        PangoAttribute *wider = pango_attr_shape_new(
            &(PangoRectangle){0},
            &(PangoRectangle){.width = (type->sizes[face] + 1) / 3 * PANGO_SCALE});
        wider->start_index = blank - text;
        wider->end_index = wider->start_index + 1;
        pango_attr_list_insert(features, wider);
    }
    pango_layout_set_attributes(piece->layout, features);
    pango_layout_set_text(piece->layout, text, -1);
    PangoRectangle ink, logical;
    pango_layout_line_get_pixel_extents(pango_layout_get_line_readonly(piece->layout, 0), &ink,
                                        &logical);
    piece->advance = logical.width;
    /* Accents can be piled up without end. */
    int size = type->sizes[face];
    piece->ink = rect_intersect(rect_grow((Rect){ink.x, ink.y, ink.width, ink.height}, 2),
                                (Rect){-size, -2 * size, logical.width + 2 * size, 3 * size});
    return piece;
}

/* All as wide as the widest: even tabular digits can round to different widths. */
static void set_digits(const Type *type, Face face)
{
    Piece *digits[10];
    int widest = 0;
    for (int i = 0; i < 10; i++) {
        char *text = g_strdup_printf("%d", i);
        digits[i] = set_piece(type, face, text, TRUE);
        widest = MAX(widest, digits[i]->advance);
        g_hash_table_insert(type->pieces[face], text, digits[i]);
    }
    for (int i = 0; i < 10; i++)
        digits[i]->advance = widest;
}

Piece *type_next(Type *type, Face face, const char **text)
{
    if (!**text)
        return NULL;
    gboolean is_digit = face != FACE_TITLE && g_ascii_isdigit(**text);
    size_t length = is_digit ? 1 : strcspn(*text, face == FACE_TITLE ? "" : DIGITS);
    const char *key = g_string_append_len(g_string_truncate(type->key, 0), *text, length)->str;
    *text += length;
    if (is_digit && !g_hash_table_contains(type->pieces[face], key))
        set_digits(type, face);
    Piece *piece = g_hash_table_lookup(type->pieces[face], key);
    if (!piece) {
        piece = set_piece(type, face, key, FALSE);
        g_hash_table_insert(type->pieces[face], g_strdup(key), piece);
    }
    return piece;
}

int type_width(Type *type, Face face, const char *text)
{
    int width = 0;
    for (const Piece *piece; (piece = type_next(type, face, &text));)
        width += piece->advance;
    return width;
}

static char *cut_after(const char *text, glong characters)
{
    g_autofree char *start = g_utf8_substring(text, 0, characters);
    return characters ? g_strconcat(g_strchomp(start), "…", NULL) : g_strdup("");
}

char *type_shorten(Type *type, Face face, const char *text, int width)
{
    if (type_width(type, face, text) <= width)
        return g_strdup(text);
    glong low = 0;
    for (glong high = g_utf8_strlen(text, -1) - 1; low < high;) {
        glong middle = (low + high + 1) / 2;
        g_autofree char *shorter = cut_after(text, middle);
        if (type_width(type, face, shorter) <= width)
            low = middle;
        else
            high = middle - 1;
    }
    return cut_after(text, low);
}

GStrv type_wrap(Type *type, Face face, const char *text, int width)
{
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    g_auto(GStrv) parts = g_strsplit(text, " ", -1);
    g_autoptr(GString) line = g_string_new(NULL);
    for (char **word = parts; *word; word++) {
        g_autofree char *longer = g_strconcat(line->str, line->len ? " " : "", *word, NULL);
        gboolean full = line->len && type_width(type, face, longer) > width;
        if (full)
            g_strv_builder_add(lines, line->str);
        g_string_assign(line, full ? *word : longer);
    }
    g_strv_builder_add(lines, line->str);
    return g_strv_builder_end(lines);
}

void piece_paint(const Piece *piece, cairo_t *cr, int x, int baseline)
{
    cairo_move_to(cr, x, baseline);
    pango_cairo_show_layout_line(cr, pango_layout_get_line_readonly(piece->layout, 0));
    cairo_new_path(cr);
}

cairo_surface_t *piece_mask(Piece *piece)
{
    if (!piece->mask) {
        piece->mask = cairo_image_surface_create(CAIRO_FORMAT_A8, MAX(piece->ink.width, 0),
                                                 MAX(piece->ink.height, 0));
        cairo_t *cr = cairo_create(piece->mask);
        piece_paint(piece, cr, -piece->ink.x, -piece->ink.y);
        cairo_destroy(cr);
        cairo_surface_flush(piece->mask);
    }
    return piece->mask;
}
