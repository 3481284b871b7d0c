/* The lane of a comparison: the bytes that each run has loaded, on one scale. */
#include "render/parts/lane.h"

#include "layouts/axis.h"
#include "render/parts/header.h"
#include "render/parts/readouts.h"

#define STEPS 400

typedef struct {
    const Stage *stage;
    uint64_t bytes[LIMIT_RUNS][STEPS + 1]; /* loaded by each step along the axis */
    uint64_t most;
    Rect plot;
} Curves;

/* The write-backs after a run's last task count at that task. */
static double place_of(const Stage *stage, unsigned index, Time time)
{
    const Run *run = stage->runs[index];
    return schedule_place(&stage->schedule, run, MIN(time, run->window.end));
}

static void add_up(Curves *self, unsigned index)
{
    const Run *run = self->stage->runs[index];
    uint64_t *bytes = self->bytes[index];
    for (const Transfer *load = run->transfers; load < run->transfers + run->n_transfers; load++) {
        double step = ceil(STEPS * place_of(self->stage, index, load->start));
        bytes[(int)CLAMP(step, 0, STEPS)] += stage_is_sizeless(self->stage) ? 1 : load->bytes;
    }
    for (int i = 1; i <= STEPS; i++)
        bytes[i] += bytes[i - 1];
    self->most = MAX(self->most, bytes[STEPS]);
}

static Readout total(const Curves *self, unsigned run)
{
    return readout_traffic(self->stage, self->bytes[run][STEPS], self->most, "");
}

static void *open_curves(const Stage *stage, LaneNeeds *needs)
{
    if (stage->n_runs == 1 || !stage_shows(stage, PART_TIMELINE) ||
        !(stage_knows(stage) & KNOWS_TRANSFERS))
        return NULL;
    Curves *self = g_new0(Curves, 1);
    self->stage = stage;
    self->most = 1;
    for (unsigned i = 0; i < stage->n_runs; i++) {
        add_up(self, i);
        needs->right =
            MAX(needs->right, fonts_width(stage->fonts, FACE_SMALL_BOLD, stage->labels[i]));
    }
    Readout widest = total(self, 0);
    needs->right += readouts_width(stage, FACE_SMALL, &widest, 1) + stage_ems(stage, 2.2);
    needs->height = MAX(stage_ems(stage, 5), stage_ems(stage, 1.15) * (int)stage->n_runs);
    return self;
}

static double dot_radius(const Curves *self)
{
    return self->stage->em * 0.3;
}

static Point point_at(const Curves *self, double place, uint64_t bytes)
{
    double height = self->plot.height - dot_radius(self);
    return (Point){self->plot.x + place * self->plot.width,
                   rect_bottom(self->plot) - height * bytes / self->most};
}

static void draw_static(Scene *scene, void *data, Rect title, Rect plot)
{
    Curves *self = data;
    const Stage *stage = self->stage;
    self->plot = plot;
    scene_text(scene, title, TO_LEFT, FACE_SMALL, stage->inks[COLOR_MUTED],
               short_text("%s so far%s", stage_is_sizeless(stage) ? "Loads" : "Bytes loaded",
                          stage->schedule.by_progress ? "" : "; a curve ends with its run")
                   .text);
    int line = stage_ems(stage, 1.15), tops[LIMIT_RUNS];
    for (unsigned i = 0; i < stage->n_runs; i++)
        tops[i] = lround(point_at(self, 1, self->bytes[i][STEPS]).y) - line / 2;
    axis_part_labels(tops, stage->n_runs, line, plot.y - line / 2, rect_bottom(plot));

    for (unsigned i = 0; i < stage->n_runs; i++) {
        Ink ink = run_ink(stage, i);
        palette_wish(stage->palette, stage->inks[COLOR_BACKGROUND], ink, 8);
        Point end = point_at(self, place_of(stage, i, NEVER), self->bytes[i][STEPS]);
        Point leader[] = {end,
                          {rect_right(plot) + stage->em * 0.3, end.y},
                          {rect_right(plot) + stage->em * 1.2, tops[i] + line / 2.0}};
        scene_line(scene, leader, G_N_ELEMENTS(leader), stage->hairline, 0, stage_pale(stage, ink));
        Rect label = {rect_right(plot) + stage_ems(stage, 1.5), tops[i], 0, line};
        label.width = rect_right(title) - label.x;
        Readout readout = total(self, i);
        readouts_draw(scene, stage, label, TO_RIGHT, FACE_SMALL, &readout, 1);
        rect_take_right(&label, readouts_width(stage, FACE_SMALL, &readout, 1) + stage->em / 2);
        scene_text(scene, label, TO_LEFT, FACE_SMALL_BOLD, ink, stage->labels[i]);
    }
    for (unsigned i = 0; i < stage->n_runs; i++) {
        double end = place_of(stage, i, NEVER);
        Point points[STEPS + 1];
        int last = MIN(ceil(end * STEPS), STEPS);
        for (int step = 0; step <= last; step++)
            points[step] = point_at(self, MIN((double)step / STEPS, end), self->bytes[i][step]);
        /* On paper the curves must differ in grey too. */
        scene_line(scene, points, last + 1, stage->em / 6.0, stage->per_point ? i : 0,
                   run_ink(stage, i));
    }
    /* Curves may lie on each other, so their ends are marked last. */
    for (unsigned i = 0; i < stage->n_runs; i++) {
        Point end = point_at(self, place_of(stage, i, NEVER), self->bytes[i][STEPS]);
        scene_disc(scene, end, dot_radius(self), run_ink(stage, i));
        scene_disc(scene, end, dot_radius(self) / 2, stage->inks[COLOR_BACKGROUND]);
    }
}

static void draw(Scene *scene, const void *data, const Moment *moment)
{
    const Curves *self = data;
    const Stage *stage = self->stage;
    for (unsigned i = 0; moment && i < stage->n_runs; i++) {
        uint64_t bytes = stage_moved(stage, stage_counts(stage, moment, i), i);
        scene_disc(scene, point_at(self, place_of(stage, i, moment->time[i]), bytes),
                   dot_radius(self), run_ink(stage, i));
    }
}

const Lane curves_lane = {open_curves, draw_static, draw, g_free, .stretches = TRUE};
