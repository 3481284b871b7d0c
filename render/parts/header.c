#include "render/parts/header.h"

#include "render/parts/clock.h"

#include <string.h>

#define USUAL_LINES 2 /* of a headline */
#define MOST_LINES 3
#define MOST_OF_HEIGHT 0.2

/* A headline of two lines breaks at its colon, if it has one and each half fits. */
static GStrv wrap_headline(const Theme *theme, Face face, const char *text, int width)
{
    g_auto(GStrv) lines = fonts_wrap(theme->fonts, face, text, width);
    const char *colon = strstr(text, ": ");
    if (g_strv_length(lines) != 2 || !colon)
        return g_steal_pointer(&lines);
    g_autofree char *first = g_strndup(text, colon + 1 - text);
    if (MAX(fonts_width(theme->fonts, face, first), fonts_width(theme->fonts, face, colon + 2)) >
        width)
        return g_steal_pointer(&lines);
    return g_strdupv((char *[]){first, (char *)colon + 2, NULL});
}

/* The largest in which it has no more than the usual lines, or else the smallest. */
static Face headline_face(const Theme *theme, const char *text, int width)
{
    static const Face faces[] = {FACE_TITLE, FACE_LARGE_BOLD};
    for (size_t i = 0; i < G_N_ELEMENTS(faces); i++) {
        g_auto(GStrv) lines = fonts_wrap(theme->fonts, faces[i], text, width);
        if (g_strv_length(lines) <= USUAL_LINES)
            return faces[i];
    }
    return FACE_SMALL_BOLD;
}

/* Returns its height, and only measures if `scene` is NULL. */
static int draw_headline(Scene *scene, const Theme *theme, const char *text, Rect box)
{
    Face face = headline_face(theme, text, box.width);
    g_auto(GStrv) lines = wrap_headline(theme, face, text, box.width);
    int count = (int)MIN(g_strv_length(lines), MOST_LINES);
    int line = fonts_size(theme->fonts, face) * 5 / 4;
    for (int i = 0; scene && i < count; i++) {
        /* The last line takes the rest, and so shows that it is cut. */
        g_autofree char *part = i + 1 < count ? g_strdup(lines[i]) : g_strjoinv(" ", lines + i);
        scene_text(scene, rect_take_top(&box, line), TO_LEFT, face, theme->inks[COLOR_TEXT], part);
    }
    return count * line + theme_ems(theme, 0.15);
}

gboolean header_has_room_for(const Theme *theme, const char *headline, int width)
{
    g_auto(GStrv) lines =
        fonts_wrap(theme->fonts, headline_face(theme, headline, width), headline, width);
    int height = draw_headline(NULL, theme, headline, (Rect){.width = width});
    return g_strv_length(lines) <= MOST_LINES &&
           (!theme->size.height || height <= MOST_OF_HEIGHT * theme->size.height);
}

static Face title_face(const Header *header)
{
    return header->headline ? FACE_LARGE : FACE_TITLE;
}

static int line_height(const Header *header, const Theme *theme)
{
    if (*header->title)
        return fonts_line_height(theme->fonts, title_face(header));
    return header->has_clock ? fonts_line_height(theme->fonts, FACE_LARGE) : 0;
}

int header_height(const Header *header, const Theme *theme)
{
    int headline = header->headline ? draw_headline(NULL, theme, header->headline, header->box) : 0;
    return headline + line_height(header, theme);
}

static Rect line_box(const Header *header, const Theme *theme)
{
    Rect box = header->box;
    return rect_take_bottom(&box, line_height(header, theme));
}

/* The room of the clock, which gives way to the title as far as it can. */
static Rect clock_box(const Header *header, const RenderContext *context)
{
    const Theme *theme = context->theme;
    Readout readouts[2];
    Rect box = line_box(header, theme);
    int count = header->has_clock ? clock_readouts(context, &(Moment){0}, readouts) : 0;
    int title = fonts_width(theme->fonts, title_face(header), header->title);
    int room = box.width - MIN(title, box.width * 2 / 3) - theme->em;
    if (count > 1)
        count = MAX(readouts_fitting(theme, FACE_LARGE, readouts, count, room), 1);
    return rect_take_right(&box,
                           MIN(readouts_width(theme, FACE_LARGE, readouts, count), box.width));
}

static Rect remark_box(const Header *header, const RenderContext *context)
{
    const Theme *theme = context->theme;
    Rect box = line_box(header, theme);
    rect_take_right(&box, clock_box(header, context).width + theme->em);
    if (!*header->title)
        return box;
    rect_take_left(&box, fonts_width(theme->fonts, title_face(header), header->title) + theme->em);
    /* On the title's baseline. */
    box.y += fonts_baseline_shift(theme->fonts, title_face(header), FACE_BODY);
    return box;
}

gboolean header_fits(const Header *header, const RenderContext *context, const char *remark)
{
    return line_height(header, context->theme) > 0 &&
           fonts_width(context->theme->fonts, FACE_BODY, remark) <=
               remark_box(header, context).width;
}

void header_draw_static(Scene *scene, const RenderContext *context, const Header *header)
{
    const Theme *theme = context->theme;
    if (header->headline)
        draw_headline(scene, theme, header->headline, header->box);
    Rect box = line_box(header, theme);
    rect_take_right(&box, header->has_clock ? clock_box(header, context).width + theme->em : 0);
    scene_text(scene, box, TO_LEFT, title_face(header), theme->inks[COLOR_TEXT], header->title);
    if (header->remark)
        scene_text(scene, remark_box(header, context), TO_LEFT, FACE_BODY, theme->inks[COLOR_MUTED],
                   header->remark);
}

void header_draw(Scene *scene, const RenderContext *context, const Header *header,
                 const Moment *moment)
{
    const Theme *theme = context->theme;
    Readout readouts[2];
    Rect box = clock_box(header, context);
    if (*header->title)
        box.y += fonts_baseline_shift(theme->fonts, title_face(header), FACE_LARGE);
    if (header->has_clock)
        readouts_draw(scene, theme, box, TO_RIGHT, FACE_LARGE, readouts,
                      clock_readouts(context, moment, readouts));
}
