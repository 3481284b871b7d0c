#include "render/parts/header.h"

#include "render/parts/readouts.h"
#include "replay/model/laws.h"

#include <string.h>

/* Splits "412 ms" at its blank. */
static Readout readout_time(const Stage *stage, Time time, Time largest)
{
    Readout readout = {.value = schedule_clock(&stage->schedule, time),
                       .widest = schedule_clock(&stage->schedule, largest)};
    readout.suffix = short_text("%s", strchr(readout.value.text, ' '));
    *strchr(readout.value.text, ' ') = *strchr(readout.widest.text, ' ') = '\0';
    return readout;
}

static Readout readout_tasks(const Stage *stage)
{
    uint32_t all = stage->runs[0]->n_tasks;
    return readout_count(stage->cursors[0]->tasks_done, all,
                         short_text(" of %s task%s", format_count(all).text, plural(all)).text);
}

static Readout readout_moved(const Stage *stage, const Moment *moment, unsigned run,
                             const char *suffix)
{
    uint64_t largest = 0;
    for (unsigned r = 0; r < stage->n_runs; r++)
        largest = MAX(largest, stage_moved(stage, stage->finals[r], r));
    const Cursor *base = stage->bases[run];
    return readout_traffic(stage,
                           stage_moved(stage, stage_counts(stage, moment, run), run) -
                               (base ? stage_moved(stage, base->nodes, run) : 0),
                           largest, suffix);
}

static unsigned percent_done(const Stage *stage, const Moment *moment)
{
    return (unsigned)(100 * progress_at(stage->schedule.lead, moment->lead) + 1e-4);
}

static Time clock_time(const Stage *stage, const Moment *moment)
{
    return stage->n_runs > 1 ? moment->lead - stage->schedule.origin : moment->time[0];
}

static int clock_readouts(const Stage *stage, const Moment *moment, Readout readouts[2])
{
    const Schedule *schedule = &stage->schedule;
    if (schedule->by_progress) {
        readouts[0] = readout_count(percent_done(stage, moment), 100, "% of tasks done");
        return 1;
    }
    readouts[0] = readout_time(
        stage, clock_time(stage, moment),
        MAX(schedule->whole.end - schedule->origin, stage->n_runs > 1 ? 0 : schedule->totalled[0]));
    if (stage->n_runs > 1 || !(stage_trusts(stage) & (KNOWS_TASKS | KNOWS_TRANSFERS)))
        return 1;
    readouts[1] =
        stage->runs[0]->n_tasks ? readout_tasks(stage) : readout_moved(stage, moment, 0, " moved");
    return 2;
}

ShortText moment_name(const Stage *stage, const Moment *moment)
{
    return stage->schedule.by_progress
               ? short_text("%u%% of tasks", percent_done(stage, moment))
               : schedule_clock(&stage->schedule, clock_time(stage, moment));
}

int header_height(const Header *header, const Stage *stage)
{
    if (*header->title)
        return fonts_line_height(stage->fonts, FACE_TITLE);
    return header->has_clock ? fonts_line_height(stage->fonts, FACE_LARGE) : 0;
}

/* The room of the clock, which gives way to the title as far as it can. */
static Rect clock_box(const Header *header, const Stage *stage)
{
    Readout readouts[2];
    Rect box = header->box;
    int count = header->has_clock ? clock_readouts(stage, &(Moment){0}, readouts) : 0,
        title = fonts_width(stage->fonts, FACE_TITLE, header->title),
        room = box.width - MIN(title, box.width * 2 / 3) - stage->em;
    if (count > 1)
        count = MAX(readouts_fitting(stage, FACE_LARGE, readouts, count, room), 1);
    return rect_take_right(&box,
                           MIN(readouts_width(stage, FACE_LARGE, readouts, count), box.width));
}

static char *joined_notes(const Stage *stage)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < stage->notes->len; i++)
        g_string_append_printf(text, "%s%s", i ? "  ·  " : "", (char *)stage->notes->pdata[i]);
    return g_string_free(text, FALSE);
}

static Rect notes_box(const Header *header, const Stage *stage)
{
    Rect box = header->box;
    rect_take_right(&box, clock_box(header, stage).width + stage->em);
    rect_take_left(&box, fonts_width(stage->fonts, FACE_TITLE, header->title) + stage->em);
    /* On the title's baseline. */
    box.y += (fonts_size(stage->fonts, FACE_TITLE) - fonts_size(stage->fonts, FACE_BODY)) * 3 / 8;
    return box;
}

gboolean header_takes_notes(const Header *header, const Stage *stage)
{
    g_autofree char *notes = joined_notes(stage);
    return *header->title &&
           fonts_width(stage->fonts, FACE_BODY, notes) <= notes_box(header, stage).width;
}

void header_draw_static(Scene *scene, const Stage *stage, const Header *header)
{
    Rect box = header->box;
    rect_take_right(&box, header->has_clock ? clock_box(header, stage).width + stage->em : 0);
    scene_text(scene, box, TO_LEFT, FACE_TITLE, stage->inks[COLOR_TEXT], header->title);
    g_autofree char *notes = joined_notes(stage);
    if (header_takes_notes(header, stage))
        scene_text(scene, notes_box(header, stage), TO_LEFT, FACE_BODY, stage->inks[COLOR_MUTED],
                   notes);
}

void header_draw(Scene *scene, const Stage *stage, const Header *header, const Moment *moment)
{
    Readout readouts[2];
    Rect box = clock_box(header, stage);
    if (*header->title)
        box.y +=
            (fonts_size(stage->fonts, FACE_TITLE) - fonts_size(stage->fonts, FACE_LARGE)) * 3 / 8;
    if (header->has_clock)
        readouts_draw(scene, stage, box, TO_RIGHT, FACE_LARGE, readouts,
                      clock_readouts(stage, moment, readouts));
}

Ink run_ink(const Stage *stage, unsigned run)
{
    return stage->options->diff ? stage->inks[run ? COLOR_SECOND : COLOR_FIRST]
                                : stage_series(stage, run);
}

static gboolean names_runs(const Stage *stage)
{
    return stage->n_runs > 1 && !stage->options->diff;
}

static Face heading_face(const Stage *stage)
{
    return stage->options->strip ? FACE_BODY : FACE_LARGE;
}

static int bar_height(const Stage *stage)
{
    return names_runs(stage) ? even_up(stage->em / 4) : stage->hairline;
}

Size heading_size(const Stage *stage)
{
    if (!names_runs(stage) && !stage->options->strip)
        return (Size){0, 0};
    int height = fonts_line_height(stage->fonts, heading_face(stage)) + bar_height(stage) +
                 stage_ems(stage, 0.2 + 0.3 * stage->roominess);
    if (names_runs(stage) && stage->options->strip)
        height += fonts_line_height(stage->fonts, FACE_SMALL);
    return (Size){stage_ems(stage, stage->options->strip ? 5 : 11), height};
}

/* From the most that a heading can say of its run to the least. */
typedef struct {
    const char *moved; /* after the bytes; NULL to show them only until the run is finished */
    const char *done, *finished;
    double spacing;
} Wording;

static const Wording wordings[] = {
    {" moved", "% of tasks", "finished in", 1.5}, {"", "%", "in", 0.5}, {NULL, "%", "took", 0.5}};

static Readout readout_finished(const Stage *stage, const Wording *wording, Time elapsed)
{
    ShortText text =
        short_text("%s %s", wording->finished, schedule_clock(&stage->schedule, elapsed).text);
    return (Readout){.value = text, .widest = text};
}

/* How far the run is. */
static Readout readout_status(const Stage *stage, const Wording *wording, const FrameGroup *group)
{
    const Schedule *schedule = &stage->schedule;
    const Run *run = stage->runs[group->run];
    Time time = group->moment->time[group->run];
    if (group->moment->finished[group->run])
        return readout_finished(stage, wording, run->window.end - run->window.start);
    if (schedule->by_progress)
        return readout_time(stage, time - run->window.start,
                            schedule->whole.end - schedule->origin);
    return readout_count(100 * progress_at(run, time), 99, run->n_tasks ? wording->done : "%");
}

/* "5.2 GiB moved   62% of tasks", in no more than `room`. Returns the width that it takes on any
 * frame. */
static int draw_run_readouts(Scene *scene, const Stage *stage, Rect box, Face face,
                             const FrameGroup *group, int room)
{
    int count = (stage->runs[group->run]->knows & KNOWS_TRANSFERS) &&
                (laws_trust(stage->runs[group->run], NONE) & TRUST_LOADS),
        first = 0, last = 0;
    const Wording *wording = wordings;
    Readout moved;
    for (;; wording++) {
        Readout widest =
            readout_finished(stage, wording, stage->schedule.whole.end - stage->schedule.origin);
        moved =
            readout_moved(stage, group->moment, group->run, wording->moved ? wording->moved : "");
        first = readouts_width(stage, face, &moved, count);
        last = readouts_width(stage, face, &widest, 1) + stage_ems(stage, wording->spacing);
        if (!wording->moved || first + last <= room)
            break;
    }
    gboolean both = wording->moved != NULL, finished = group->moment->finished[group->run];
    Readout status = readout_status(stage, wording, group);
    if (both || finished)
        readouts_draw(scene, stage, box, TO_RIGHT, face, &status, 1);
    rect_take_right(&box, both ? last : 0);
    if (both || !finished)
        readouts_draw(scene, stage, box, TO_RIGHT, face, &moved, count);
    return both ? first + last : MAX(first, last);
}

void heading_draw(Scene *scene, const Stage *stage, Rect box, const FrameGroup *group)
{
    Face face = heading_face(stage);
    Ink text = stage->inks[COLOR_TEXT];
    Rect line = rect_take_top(&box, fonts_line_height(stage->fonts, face));
    if (!names_runs(stage)) {
        scene_box(scene, rect_take_top(&box, bar_height(stage)), stage->inks[COLOR_MUTED]);
        int width = scene_text(scene, line, TO_LEFT, face + 1, text,
                               moment_name(stage, group->moment).text);
        rect_take_left(&line, width + stage->em);
        Readout tasks = readout_tasks(stage);
        readouts_draw(scene, stage, line, TO_RIGHT, face, &tasks,
                      stage->n_runs == 1 && stage->runs[0]->n_tasks > 0);
        return;
    }
    const char *label = stage->labels[group->run];
    if (stage->options->strip) {
        ShortText when = moment_name(stage, group->moment);
        int width = scene_text(scene, line, TO_RIGHT, face, text, when.text);
        rect_take_right(&line, width + stage->em / 2);
        Rect under = rect_take_top(&box, fonts_line_height(stage->fonts, FACE_SMALL));
        draw_run_readouts(scene, stage, under, FACE_SMALL, group, under.width);
    } else {
        int longest = 0;
        for (unsigned i = 0; i < stage->n_runs; i++)
            longest = MAX(longest, fonts_width(stage->fonts, face + 1, stage->labels[i]));
        int room = line.width - MIN(longest, line.width / 2) - stage->em / 2;
        rect_take_right(&line,
                        draw_run_readouts(scene, stage, line, face, group, room) + stage->em / 2);
    }
    scene_text(scene, line, TO_LEFT, face + 1, text, label);

    Rect bar = rect_take_top(&box, bar_height(stage));
    Ink ink = run_ink(stage, group->run);
    int done =
        lround(bar.width * progress_at(stage->runs[group->run], group->moment->time[group->run]));
    scene_box(scene, rect_take_left(&bar, done), ink);
    scene_box(scene, bar, stage_pale(stage, ink));
}
