#include "render/parts/headings.h"

#include "render/parts/clock.h"
#include "render/parts/standing.h"
#include "replay/model/laws.h"

static gboolean names_runs(const RunSet *set)
{
    return run_set_n_groups(set) > 1;
}

static Face name_face(const RenderContext *context)
{
    return context->options->strip ? FACE_BODY : FACE_LARGE;
}

/* Of the number that decides a race. A paper has no use for a large one. */
static Face score_face(const RenderContext *context)
{
    return context->theme->per_point ? FACE_LARGE_BOLD : FACE_SCORE;
}

/* Beside the text of a run's heading, so that the leader's dark ground has a margin. */
static int padding(const Theme *theme)
{
    return theme_ems(theme, 0.2 + 0.4 * theme->roominess);
}

static int bar_height(const RenderContext *context)
{
    const Theme *theme = context->theme;
    if (!names_runs(context->set))
        return theme->hairline;
    return even_up(
        theme_ems(theme, context->options->strip ? 0.15 : 0.25 + 0.5 * theme->roominess));
}

static int line_height(const RenderContext *context)
{
    gboolean is_race = names_runs(context->set) && !context->options->strip;
    const Fonts *fonts = context->theme->fonts;
    int line = fonts_line_height(fonts, name_face(context));
    return is_race ? MAX(line, fonts_size(fonts, score_face(context)) * 5 / 4) : line;
}

static int longest_label(const RenderContext *context)
{
    int longest = 0;
    for (unsigned i = 0; i < context->set->n_runs; i++)
        longest = MAX(longest, fonts_width(context->theme->fonts, name_face(context) + 1,
                                           context->set->labels[i]));
    return longest;
}

/* How much a heading says beside its run's name. */
typedef struct {
    Face face;
    gboolean with_words, with_moved;
} Wording;

static Readout readout_run_moved(const RenderContext *context, const Moment *moment, unsigned run)
{
    return readout_moved(context, moment, run, " moved");
}

/* The width that the standing of any run takes on any frame. */
static int standing_width(const RenderContext *context, Wording wording)
{
    Fonts *fonts = context->theme->fonts;
    int width = 0;
    for (unsigned run = 0; run < context->set->n_runs; run++) {
        for (gboolean finished = FALSE; finished <= TRUE; finished++) {
            Standing widest = standing_widest(context, run, finished);
            width = MAX(width,
                        fonts_width(fonts, wording.face, widest.score.text) +
                            (wording.with_words ? fonts_width(fonts, FACE_BODY, widest.words.text) +
                                                      context->theme->em / 2
                                                : 0));
        }
    }
    return width;
}

static int wording_width(const RenderContext *context, Wording wording)
{
    Readout moved = readout_run_moved(context, &(Moment){0}, 0);
    return standing_width(context, wording) +
           (wording.with_moved
                ? readouts_width(context->theme, FACE_BODY, &moved, 1) + context->theme->em
                : 0);
}

void headings_describe(const RenderContext *context, LayoutContent *content)
{
    const Theme *theme = context->theme;
    gboolean is_strip = context->options->strip > 0;
    if (!names_runs(context->set) && !is_strip)
        return;
    content->heading = (Size){theme_ems(theme, is_strip ? 5 : 8),
                              line_height(context) + bar_height(context) +
                                  theme_ems(theme, 0.2 + 0.6 * theme->roominess)};
    if (!is_strip) {
        int wanted = longest_label(context) +
                     wording_width(context, (Wording){score_face(context), TRUE, FALSE}) +
                     2 * padding(theme) + theme->em;
        int share = theme->size.width * 17 / 20 / (int)context->set->n_runs - theme->em;
        content->heading.width = MAX(content->heading.width, MIN(wanted, share));
    } else if (names_runs(context->set)) {
        content->heading.height += fonts_line_height(theme->fonts, FACE_SMALL);
        content->banner = line_height(context) + theme->em / 4;
    }
}

/* The most that fits in `room`. Its face is N_FACES if nothing does. */
static Wording choose_wording(const RenderContext *context, int room, gboolean with_moved)
{
    const Wording wordings[] = {
        {score_face(context), TRUE, TRUE},   {score_face(context), TRUE, FALSE},
        {score_face(context), FALSE, FALSE}, {MIN(score_face(context), FACE_NUMBER), FALSE, FALSE},
        {FACE_LARGE_BOLD, FALSE, FALSE},     {FACE_SMALL_BOLD, FALSE, FALSE}};
    for (size_t i = !with_moved; i < G_N_ELEMENTS(wordings); i++)
        if (wording_width(context, wordings[i]) <= room)
            return wordings[i];
    return (Wording){N_FACES, FALSE, FALSE};
}

static void draw_standing(Scene *scene, const Theme *theme, Rect box, const Standing *standing,
                          Wording wording, gboolean words_first, Ink ink)
{
    const char *words = wording.with_words ? standing->words.text : "";
    int width = *words ? fonts_width(theme->fonts, FACE_BODY, words) + theme->em / 2 : 0;
    Rect beside = rect_take_right(&box, words_first ? 0 : width);
    rect_take_right(&box,
                    scene_text(scene, box, TO_RIGHT, wording.face, ink, standing->score.text) +
                        theme->em / 2);
    beside = words_first ? box : beside;
    beside.y += fonts_baseline_shift(theme->fonts, wording.face, FACE_BODY);
    scene_text(scene, beside, TO_RIGHT, FACE_BODY, ink, words);
}

/* The leader's line is light on dark. */
static void draw_race_line(Scene *scene, const RenderContext *context, Rect line,
                           const FrameGroup *group, gboolean with_moved)
{
    const Theme *theme = context->theme;
    Standing standing = standing_at(context, group->moment, group->run);
    Ink ink = theme->inks[standing.leads ? COLOR_BACKGROUND : COLOR_TEXT];
    scene_box(scene, line, theme->inks[standing.leads ? COLOR_TEXT : COLOR_BACKGROUND]);
    rect_take_left(&line, padding(theme));
    rect_take_right(&line, padding(theme));

    int room = line.width - MIN(longest_label(context), line.width * 3 / 5) - padding(theme);
    Wording wording = choose_wording(context, room, with_moved);
    if (wording.face < N_FACES) {
        Rect rest = rect_take_right(&line, wording_width(context, wording));
        rect_take_right(&line, padding(theme));
        Rect box = rect_take_right(&rest, standing_width(context, wording));
        draw_standing(scene, theme, box, &standing, wording, group->moment->finished[group->run],
                      ink);
        Readout moved = readout_run_moved(context, group->moment, group->run);
        if (wording.with_moved)
            scene_text(scene, rest, TO_LEFT, FACE_BODY, ink, readout_text(&moved).text);
    }
    scene_text(scene, line, TO_LEFT, name_face(context) + 1, ink, context->set->labels[group->run]);
}

/* Under the run's name in a strip: as much as fits. */
static void draw_strip_line(Scene *scene, const RenderContext *context, Rect line,
                            const FrameGroup *group, gboolean with_moved)
{
    const Theme *theme = context->theme;
    Standing standing = standing_at(context, group->moment, group->run);
    Readout both[] = {readout_run_moved(context, group->moment, group->run),
                      {standing.score, standing.score, standing.unit, NULL, FALSE}};
    if (with_moved && readouts_width(theme, FACE_SMALL, both, 2) > line.width)
        both[0].suffix = both[1].suffix = (ShortText){""};
    int first = !with_moved || readouts_width(theme, FACE_SMALL, both, 2) > line.width;
    if (readouts_width(theme, FACE_SMALL, both + first, 2 - first) > line.width)
        both[1].suffix = (ShortText){""};
    readouts_draw(scene, theme, line, TO_RIGHT, FACE_SMALL, both + first, 2 - first);
}

static void draw_moment(Scene *scene, const RenderContext *context, Rect box,
                        const FrameGroup *group)
{
    const Theme *theme = context->theme;
    const RunSet *set = context->set;
    Face face = name_face(context);
    Rect line = rect_take_top(&box, fonts_line_height(theme->fonts, face));
    scene_box(scene, rect_take_top(&box, theme->hairline), theme->inks[COLOR_MUTED]);
    int width = scene_text(scene, line, TO_LEFT, face + 1, theme->inks[COLOR_TEXT],
                           moment_name(context, group->moment).text);
    rect_take_left(&line, width + theme->em);
    Readout tasks = readout_tasks(context);
    readouts_draw(scene, theme, line, TO_RIGHT, face, &tasks,
                  set->n_runs == 1 && set->runs[0]->n_tasks > 0);
}

void heading_draw(Scene *scene, const RenderContext *context, const Layout *layout,
                  const FrameGroup *group, Ink run_ink, gboolean with_moved)
{
    const Theme *theme = context->theme;
    const RunSet *set = context->set;
    const Run *run = set->runs[group->run];
    Rect box = layout_heading(layout, group->index);
    if (!names_runs(set)) {
        draw_moment(scene, context, box, group);
        return;
    }
    if (layout->banner && group->run == 0)
        draw_moment(scene, context,
                    (Rect){box.x, box.y - layout->banner, box.width, layout->banner}, group);

    with_moved &= (run->knows & KNOWS_TRANSFERS) && (laws_trust(run, NONE) & TRUST_LOADS) &&
                  options_show(context->options, PART_DETAILS);
    Rect line = rect_take_top(&box, line_height(context));
    if (context->options->strip) {
        draw_strip_line(scene, context,
                        rect_take_top(&box, fonts_line_height(theme->fonts, FACE_SMALL)), group,
                        with_moved);
        line.width = rect_right(layout->bounds) - line.x;
        if (group->index % context->options->strip == 0)
            scene_text(scene, line, TO_LEFT, name_face(context) + 1, theme->inks[COLOR_TEXT],
                       set->labels[group->run]);
    } else {
        draw_race_line(scene, context, line, group, with_moved);
    }
    Rect bar = rect_take_top(&box, bar_height(context));
    int done = lround(bar.width * progress_at(run, group->moment->time[group->run]));
    scene_box(scene, rect_take_left(&bar, done), run_ink);
    scene_box(scene, bar, theme->inks[COLOR_ABSENT]);
}
