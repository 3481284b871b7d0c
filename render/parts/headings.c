#include "render/parts/headings.h"

#include "render/parts/clock.h"
#include "replay/model/laws.h"

static gboolean names_runs(const RunSet *set)
{
    return run_set_n_groups(set) > 1;
}

static Face heading_face(const RenderContext *context)
{
    return context->options->strip ? FACE_BODY : FACE_LARGE;
}

static int bar_height(const RenderContext *context)
{
    return names_runs(context->set) ? even_up(context->theme->em / 4) : context->theme->hairline;
}

Size heading_size(const RenderContext *context)
{
    const Theme *theme = context->theme;
    if (!names_runs(context->set) && !context->options->strip)
        return (Size){0, 0};
    int height = fonts_line_height(theme->fonts, heading_face(context)) + bar_height(context) +
                 theme_ems(theme, 0.2 + 0.3 * theme->roominess);
    if (names_runs(context->set) && context->options->strip)
        height += fonts_line_height(theme->fonts, FACE_SMALL);
    return (Size){theme_ems(theme, context->options->strip ? 5 : 11), height};
}

/* From the most that a heading can say of its run to the least. */
typedef struct {
    const char *moved; /* after the bytes; NULL to show them only until the run is finished */
    const char *done, *finished;
    double spacing;
} Wording;

static const Wording wordings[] = {
    {" moved", "% of tasks", "finished in", 1.5}, {"", "%", "in", 0.5}, {NULL, "%", "took", 0.5}};

static Readout readout_finished(const RenderContext *context, const Wording *wording, Time elapsed)
{
    ShortText text =
        short_text("%s %s", wording->finished, schedule_clock(context->schedule, elapsed).text);
    return (Readout){.value = text, .widest = text};
}

/* How far the run is. */
static Readout readout_status(const RenderContext *context, const Wording *wording,
                              const FrameGroup *group)
{
    const Schedule *schedule = context->schedule;
    const Run *run = context->set->runs[group->run];
    Time time = group->moment->time[group->run];
    if (group->moment->finished[group->run])
        return readout_finished(context, wording, interval_length(run->window));
    if (schedule->by_progress)
        return readout_time(context, time - run_set_origin(context->set, run),
                            schedule->whole.end - schedule->origin);
    return readout_count(100 * progress_at(run, time), 99, run->n_tasks ? wording->done : "%");
}

/* "5.2 GiB moved   62% of tasks", in no more than `room`. Returns the width that it takes on any
 * frame. */
static int draw_run_readouts(Scene *scene, const RenderContext *context, Rect box, Face face,
                             const FrameGroup *group, int room)
{
    const Theme *theme = context->theme;
    int count = (context->set->runs[group->run]->knows & KNOWS_TRANSFERS) &&
                (laws_trust(context->set->runs[group->run], NONE) & TRUST_LOADS),
        first = 0, last = 0;
    const Wording *wording = wordings;
    Readout moved;
    for (;; wording++) {
        Readout widest = readout_finished(context, wording,
                                          context->schedule->whole.end - context->schedule->origin);
        moved =
            readout_moved(context, group->moment, group->run, wording->moved ? wording->moved : "");
        first = readouts_width(theme, face, &moved, count);
        last = readouts_width(theme, face, &widest, 1) + theme_ems(theme, wording->spacing);
        if (!wording->moved || first + last <= room)
            break;
    }
    gboolean both = wording->moved != NULL, finished = group->moment->finished[group->run];
    Readout status = readout_status(context, wording, group);
    if (both || finished)
        readouts_draw(scene, theme, box, TO_RIGHT, face, &status, 1);
    rect_take_right(&box, both ? last : 0);
    if (both || !finished)
        readouts_draw(scene, theme, box, TO_RIGHT, face, &moved, count);
    return both ? first + last : MAX(first, last);
}

HeadingInks heading_inks(const RenderContext *context, PaletteBuilder *palette)
{
    HeadingInks inks = {0};
    for (unsigned i = 0; names_runs(context->set) && i < context->set->n_runs; i++) {
        inks.done[i] = palette_add(palette, context_run_color(context, i));
        inks.to_do[i] = palette_add(palette, theme_pale(context->theme, inks.done[i]));
    }
    return inks;
}

void heading_draw(Scene *scene, const RenderContext *context, const HeadingInks *inks, Rect box,
                  const FrameGroup *group)
{
    const Theme *theme = context->theme;
    const RunSet *set = context->set;
    Face face = heading_face(context);
    Ink text = theme->inks[COLOR_TEXT];
    Rect line = rect_take_top(&box, fonts_line_height(theme->fonts, face));
    if (!names_runs(set)) {
        scene_box(scene, rect_take_top(&box, bar_height(context)), theme->inks[COLOR_MUTED]);
        int width = scene_text(scene, line, TO_LEFT, face + 1, text,
                               moment_name(context, group->moment).text);
        rect_take_left(&line, width + theme->em);
        Readout tasks = readout_tasks(context);
        readouts_draw(scene, theme, line, TO_RIGHT, face, &tasks,
                      set->n_runs == 1 && set->runs[0]->n_tasks > 0);
        return;
    }
    const char *label = set->labels[group->run];
    if (context->options->strip) {
        ShortText when = moment_name(context, group->moment);
        int width = scene_text(scene, line, TO_RIGHT, face, text, when.text);
        rect_take_right(&line, width + theme->em / 2);
        Rect under = rect_take_top(&box, fonts_line_height(theme->fonts, FACE_SMALL));
        draw_run_readouts(scene, context, under, FACE_SMALL, group, under.width);
    } else {
        int longest = 0;
        for (unsigned i = 0; i < set->n_runs; i++)
            longest = MAX(longest, fonts_width(theme->fonts, face + 1, set->labels[i]));
        int room = line.width - MIN(longest, line.width / 2) - theme->em / 2;
        rect_take_right(&line,
                        draw_run_readouts(scene, context, line, face, group, room) + theme->em / 2);
    }
    scene_text(scene, line, TO_LEFT, face + 1, text, label);

    Rect bar = rect_take_top(&box, bar_height(context));
    int done =
        lround(bar.width * progress_at(set->runs[group->run], group->moment->time[group->run]));
    scene_box(scene, rect_take_left(&bar, done), inks->done[group->run]);
    scene_box(scene, bar, inks->to_do[group->run]);
}
