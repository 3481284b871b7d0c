#include "render/views/story/steps.h"

#include "render/views/story/badge.h"

typedef struct {
    Face heading, detail;
    gboolean has_details;
} StepType;

static const StepType types[] = {
    {FACE_TITLE, FACE_LARGE, TRUE},
    {FACE_LARGE_BOLD, FACE_BODY, TRUE},
    {FACE_SMALL_BOLD, FACE_SMALL, TRUE},
    {FACE_SMALL_BOLD, FACE_SMALL, FALSE},
};

#define SMALLEST_WITH_DETAILS 2

static int least_gap(const Theme *theme)
{
    return theme_ems(theme, 0.3 + 0.5 * theme->roominess);
}

/* Takes the lines' room from the top of `box`. Only measures if `scene` is NULL. Returns their
 * count. */
static guint draw_lines(Scene *scene, const Theme *theme, Rect *box, Face face, Ink ink,
                        const char *text)
{
    g_auto(GStrv) lines = fonts_wrap(theme->fonts, face, text, box->width);
    for (char **line = lines; *line; line++) {
        Rect row = rect_take_top(box, fonts_line_height(theme->fonts, face));
        if (scene && box->height >= 0)
            scene_text(scene, row, TO_LEFT, face, ink, *line);
    }
    return g_strv_length(lines);
}

/* Returns its height, and sets `wraps` if its heading takes several lines. Only measures if `scene`
 * is NULL. */
static int draw_step(Scene *scene, const Theme *theme, const EvictionStory *story,
                     const StepType *type, StoryStep step, Rect box, gboolean faded,
                     gboolean *wraps)
{
    int top = box.y, radius = badge_radius(theme),
        line = fonts_line_height(theme->fonts, type->heading);
    if (scene && box.height >= line)
        badge_draw(scene, theme, step, box.x + radius, box.y + line / 2);
    rect_take_left(&box, 2 * radius + theme_ems(theme, 0.4 + 0.6 * theme->roominess));
    *wraps |= draw_lines(scene, theme, &box, type->heading,
                         theme->inks[faded ? COLOR_MUTED : COLOR_TEXT], story->headings[step]) > 1;
    if (type->has_details || step == STEP_EVICTION) /* whose detail ends its sentence */
        draw_lines(scene, theme, &box, type->detail, theme->inks[COLOR_MUTED],
                   story->details[step]);
    return MAX(box.y - top, 2 * radius);
}

static int measure(const Theme *theme, const EvictionStory *story, const StepType *type, int width,
                   gboolean *wraps)
{
    int height = (N_STEPS - 1) * least_gap(theme);
    for (StoryStep step = 0; step < N_STEPS; step++)
        height += draw_step(NULL, theme, story, type, step, (Rect){0, 0, width, 0}, FALSE, wraps);
    return height;
}

int steps_least_height(const Theme *theme, const EvictionStory *story, int width)
{
    return measure(theme, story, &types[SMALLEST_WITH_DETAILS], width, &(gboolean){FALSE});
}

void steps_draw(Scene *scene, const Theme *theme, const EvictionStory *story, Rect box,
                ScriptPlace place)
{
    const StepType *type = types;
    int height = 0;
    for (;; type++) {
        gboolean wraps = FALSE;
        height = measure(theme, story, type, box.width, &wraps);
        if (type + 1 == types + G_N_ELEMENTS(types) ||
            (height <= box.height && (!wraps || type > types)))
            break;
    }
    int spare = MAX(box.height - height, 0), more = MIN(spare / N_STEPS, 3 * theme->em);
    rect_take_top(&box, (spare - (N_STEPS - 1) * more) / 2);
    for (StoryStep step = 0; step < place.n_steps; step++) {
        gboolean faded = step + 1 < place.n_steps && !place.recapping;
        rect_take_top(&box,
                      draw_step(scene, theme, story, type, step, box, faded, &(gboolean){FALSE}) +
                          least_gap(theme) + more);
    }
}
