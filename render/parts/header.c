#include "render/parts/header.h"

#include "render/parts/clock.h"

int header_height(const Header *header, const Theme *theme)
{
    if (*header->title)
        return fonts_line_height(theme->fonts, FACE_TITLE);
    return header->has_clock ? fonts_line_height(theme->fonts, FACE_LARGE) : 0;
}

/* The room of the clock, which gives way to the title as far as it can. */
static Rect clock_box(const Header *header, const RenderContext *context)
{
    const Theme *theme = context->theme;
    Readout readouts[2];
    Rect box = header->box;
    int count = header->has_clock ? clock_readouts(context, &(Moment){0}, readouts) : 0,
        title = fonts_width(theme->fonts, FACE_TITLE, header->title),
        room = box.width - MIN(title, box.width * 2 / 3) - theme->em;
    if (count > 1)
        count = MAX(readouts_fitting(theme, FACE_LARGE, readouts, count, room), 1);
    return rect_take_right(&box,
                           MIN(readouts_width(theme, FACE_LARGE, readouts, count), box.width));
}

static Rect remark_box(const Header *header, const RenderContext *context)
{
    const Theme *theme = context->theme;
    Rect box = header->box;
    rect_take_right(&box, clock_box(header, context).width + theme->em);
    if (!*header->title)
        return box;
    rect_take_left(&box, fonts_width(theme->fonts, FACE_TITLE, header->title) + theme->em);
    /* On the title's baseline. */
    box.y += fonts_baseline_shift(theme->fonts, FACE_TITLE, FACE_BODY);
    return box;
}

gboolean header_fits(const Header *header, const RenderContext *context, const char *remark)
{
    return fonts_width(context->theme->fonts, FACE_BODY, remark) <=
           remark_box(header, context).width;
}

void header_draw_static(Scene *scene, const RenderContext *context, const Header *header)
{
    const Theme *theme = context->theme;
    Rect box = header->box;
    rect_take_right(&box, header->has_clock ? clock_box(header, context).width + theme->em : 0);
    scene_text(scene, box, TO_LEFT, FACE_TITLE, theme->inks[COLOR_TEXT], header->title);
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
        box.y += fonts_baseline_shift(theme->fonts, FACE_TITLE, FACE_LARGE);
    if (header->has_clock)
        readouts_draw(scene, theme, box, TO_RIGHT, FACE_LARGE, readouts,
                      clock_readouts(context, moment, readouts));
}
