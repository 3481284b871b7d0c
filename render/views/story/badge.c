#include "render/views/story/badge.h"

int badge_radius(const Theme *theme)
{
    return theme_ems(theme, 0.62 + 0.38 * theme->roominess);
}

Ink badge_ink(const Theme *theme, StoryStep step)
{
    static const ColorRole roles[N_STEPS] = {COLOR_RELOAD, COLOR_EVICTION, COLOR_TEXT,
                                             COLOR_EVICTION};
    return theme->inks[roles[step]];
}

void badge_request_blends(const Theme *theme, PaletteBuilder *palette)
{
    for (StoryStep step = 0; step < N_STEPS; step++) {
        Ink ink = badge_ink(theme, step);
        palette_request_blends(palette, ink, theme->inks[COLOR_BACKGROUND], 8);
        palette_request_blends(palette, ink, theme_ink_on(theme, ink), 8);
    }
}

void badge_draw(Scene *scene, const Theme *theme, StoryStep step, int x, int y)
{
    Ink ink = badge_ink(theme, step);
    scene_disc(scene, (Point){x, y}, badge_radius(theme) + theme->hairline,
               theme->inks[COLOR_BACKGROUND]);
    scene_disc(scene, (Point){x, y}, badge_radius(theme), ink);
    scene_text(scene, badge_box(theme, x, y), TO_CENTRE, FACE_BODY_BOLD, theme_ink_on(theme, ink),
               short_text("%d", step + 1).text);
}
