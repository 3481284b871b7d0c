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
    const Theme *theme = context->theme;
    return names_runs(context->set)
               ? even_up(theme_ems(theme,
                                   context->options->strip ? 0.15 : 0.2 + 0.3 * theme->roominess))
               : theme->hairline;
}

void headings_describe(const RenderContext *context, LayoutContent *content)
{
    const Theme *theme = context->theme;
    if (!names_runs(context->set) && !context->options->strip)
        return;
    int line = fonts_line_height(theme->fonts, heading_face(context));
    content->heading =
        (Size){theme_ems(theme, context->options->strip ? 5 : 8),
               line + bar_height(context) + theme_ems(theme, 0.2 + 0.6 * theme->roominess)};
    if (names_runs(context->set) && context->options->strip) {
        content->heading.height += fonts_line_height(theme->fonts, FACE_SMALL);
        content->banner = line + theme->em / 4;
    }
}

/* From the most that a heading can say of its run to the least. */
typedef struct {
    const char *moved; /* after the bytes; NULL to leave them out */
    const char *done;
    const char *finished; /* before the place and the time; NULL to leave out the time */
} Wording;

static const Wording wordings[] = {
    {" moved", "% of tasks", "finished "},
    {" moved", "% of tasks", ""},
    {"", "%", ""},
    {NULL, "% of tasks", "finished "},
    {NULL, "% of tasks", ""},
    {NULL, "%", ""},
    {NULL, "%", NULL},
};

/* "1st " for the shortest run. Empty where runs tie, do different work, or have no times of their
 * own. */
static const char *place_of(const RenderContext *context, unsigned run)
{
    static const char *const places[LIMIT_RUNS] = {"1st ", "2nd ", "3rd ", "4th ", "5th ", "6th "};
    const RunSet *set = context->set;
    unsigned shorter = 0;
    for (unsigned i = 0; i < set->n_runs; i++) {
        Time lead = interval_length(set->runs[run]->window) - interval_length(set->runs[i]->window);
        if (i != run && lead == 0)
            return "";
        shorter += lead > 0;
    }
    return set->mixes_problems || !(run_set_knows(set) & KNOWS_TIMES) ? "" : places[shorter];
}

static Readout readout_finished(const RenderContext *context, const Wording *wording,
                                const Run *run, const char *place, Time elapsed)
{
    ShortText time = forecast_exists(run->forecast) ? forecast_format_mark((double)elapsed)
                                                    : schedule_clock(context->schedule, elapsed);
    ShortText text = !wording->finished || !run_knows(run, KNOWS_TIMES)
                         ? short_text("%.4s", *place ? place : "done")
                         : short_text("%s%s%s%s", wording->finished, place,
                                      *wording->finished || *place ? "in " : "took ", time.text);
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
        return readout_finished(context, wording, run, place_of(context, group->run),
                                interval_length(run->window));
    if (schedule->by_progress)
        return readout_time(context, time - run_set_origin(context->set, run),
                            schedule->whole.end - schedule->origin);
    return readout_count(100 * progress_at(run, time), 99, run->n_tasks ? wording->done : "%");
}

/* "5.2 GiB moved   62% of tasks", in no more than `room`. Returns the width that it takes on any
 * frame. */
static int draw_run_readouts(Scene *scene, const RenderContext *context, Rect box, Face face,
                             const FrameGroup *group, gboolean with_moved, int room)
{
    const Theme *theme = context->theme;
    const Run *run = context->set->runs[group->run];
    with_moved &= (run->knows & KNOWS_TRANSFERS) && (laws_trust(run, NONE) & TRUST_LOADS);
    for (const Wording *wording = wordings;; wording++) {
        if (wording->moved && !with_moved)
            continue;
        Readout finished = readout_finished(
                    context, wording, run, *place_of(context, group->run) ? "2nd " : "",
                    interval_length((run->simulation ? run : context->schedule->lead)->window)),
                done = readout_count(99, 99, wording->done),
                status = readout_status(context, wording, group),
                moved = readout_moved(context, group->moment, group->run,
                                      wording->moved ? wording->moved : "");
        /* A strip is one picture, so it needs room only for what it says. */
        int last = context->options->strip ? readouts_width(theme, face, &status, 1)
                                           : MAX(readouts_width(theme, face, &finished, 1),
                                                 readouts_width(theme, face, &done, 1)),
            first = wording->moved ? readouts_width(theme, face, &moved, 1) + theme->em : 0;
        if (first + last > room && wording + 1 < wordings + G_N_ELEMENTS(wordings))
            continue;
        if (first + last > room)
            return 0; /* the run's name matters more, and its bar tells the progress */
        readouts_draw(scene, theme, box, TO_RIGHT, face, &status, 1);
        rect_take_right(&box, last + theme->em);
        readouts_draw(scene, theme, box, TO_RIGHT, face, &moved, wording->moved != NULL);
        return first + last;
    }
}

static void draw_moment(Scene *scene, const RenderContext *context, Rect box,
                        const FrameGroup *group)
{
    const Theme *theme = context->theme;
    const RunSet *set = context->set;
    Face face = heading_face(context);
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
                  const FrameGroup *group, gboolean with_moved)
{
    const Theme *theme = context->theme;
    const RunSet *set = context->set;
    Face face = heading_face(context);
    Rect box = layout_heading(layout, group->index);
    if (!names_runs(set)) {
        draw_moment(scene, context, box, group);
        return;
    }

    if (layout->banner && group->run == 0)
        draw_moment(scene, context,
                    (Rect){box.x, box.y - layout->banner, box.width, layout->banner}, group);
    Rect line = rect_take_top(&box, fonts_line_height(theme->fonts, face));
    if (context->options->strip) {
        Rect under = rect_take_top(&box, fonts_line_height(theme->fonts, FACE_SMALL));
        draw_run_readouts(scene, context, under, FACE_SMALL, group, with_moved, under.width);
        line.width = rect_right(layout->bounds) - line.x;
    } else {
        int longest = 0;
        for (unsigned i = 0; i < set->n_runs; i++)
            longest = MAX(longest, fonts_width(theme->fonts, face + 1, set->labels[i]));
        Rect right = line;
        right.y += fonts_baseline_shift(theme->fonts, face, FACE_BODY);
        int room = line.width - MIN(longest, line.width * 2 / 3) - theme->em / 2;
        rect_take_right(
            &line, draw_run_readouts(scene, context, right, FACE_BODY, group, with_moved, room) +
                       theme->em / 2);
    }
    if (!context->options->strip || group->index % context->options->strip == 0)
        scene_text(scene, line, TO_LEFT, face + 1, theme->inks[COLOR_TEXT],
                   set->labels[group->run]);

    Rect bar = rect_take_top(&box, bar_height(context));
    int done =
        lround(bar.width * progress_at(set->runs[group->run], group->moment->time[group->run]));
    scene_box(scene, rect_take_left(&bar, done), theme->inks[COLOR_TEXT]);
    scene_box(scene, bar, theme->inks[COLOR_ABSENT]);
}
