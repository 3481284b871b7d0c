/* The lane of a comparison: the bytes that each run has loaded, on one scale. */
#include "render/parts/lane.h"

#include "layouts/axis.h"
#include "render/parts/readouts.h"

#define STEPS 400

typedef struct {
    const RenderContext *context;
    uint64_t bytes[LIMIT_RUNS][STEPS + 1]; /* loaded by each step along the axis */
    uint64_t most;
    Rect plot;
    Ink inks[LIMIT_RUNS];
} Curves;

/* The write-backs after a run's last task count at that task. */
static double place_of(const RenderContext *context, unsigned index, Time time)
{
    const Run *run = context->set->runs[index];
    return schedule_place(context->schedule, run, MIN(time, run->window.end));
}

static void add_up(Curves *self, unsigned index)
{
    const RunSet *set = self->context->set;
    const Run *run = set->runs[index];
    uint64_t *bytes = self->bytes[index];
    for (const Transfer *load = run->transfers; load < run->transfers + run->n_transfers; load++) {
        double step = ceil(STEPS * place_of(self->context, index, load->start));
        bytes[(int)CLAMP(step, 0, STEPS)] += run_set_is_sizeless(set) ? 1 : load->bytes;
    }
    for (int i = 1; i <= STEPS; i++)
        bytes[i] += bytes[i - 1];
    self->most = MAX(self->most, bytes[STEPS]);
}

static Readout total(const Curves *self, unsigned run)
{
    return readout_traffic(self->context->set, self->bytes[run][STEPS], self->most, "");
}

static void *open_curves(const RenderContext *context, LaneNeeds *needs)
{
    const Theme *theme = context->theme;
    const RunSet *set = context->set;
    if (set->n_runs == 1 || !options_show(context->options, PART_TIMELINE) ||
        !(run_set_knows(set) & KNOWS_TRANSFERS))
        return NULL;
    Curves *self = g_new0(Curves, 1);
    self->context = context;
    self->most = 1;
    for (unsigned i = 0; i < set->n_runs; i++) {
        add_up(self, i);
        needs->right =
            MAX(needs->right, fonts_width(theme->fonts, FACE_SMALL_BOLD, set->labels[i]));
    }
    Readout widest = total(self, 0);
    needs->right += readouts_width(theme, FACE_SMALL, &widest, 1) + theme_ems(theme, 2.2);
    needs->height = MAX(theme_ems(theme, 5), theme_ems(theme, 1.15) * (int)set->n_runs);
    return self;
}

static double dot_radius(const Curves *self)
{
    return self->context->theme->em * 0.3;
}

static Point point_at(const Curves *self, double place, uint64_t bytes)
{
    double height = self->plot.height - dot_radius(self);
    return (Point){self->plot.x + place * self->plot.width,
                   rect_bottom(self->plot) - height * bytes / self->most};
}

static void draw_static(Scene *scene, void *data, PaletteBuilder *palette, Rect title, Rect plot)
{
    Curves *self = data;
    const RenderContext *context = self->context;
    const Theme *theme = context->theme;
    const RunSet *set = context->set;
    self->plot = plot;
    scene_text(scene, title, TO_LEFT, FACE_SMALL, theme->inks[COLOR_MUTED],
               short_text("%s so far%s", run_set_is_sizeless(set) ? "Loads" : "Bytes loaded",
                          context->schedule->by_progress ? "" : "; a curve ends with its run")
                   .text);
    int line = theme_ems(theme, 1.15), tops[LIMIT_RUNS];
    for (unsigned i = 0; i < set->n_runs; i++)
        tops[i] = lround(point_at(self, 1, self->bytes[i][STEPS]).y) - line / 2;
    axis_part_labels(tops, set->n_runs, line, plot.y - line / 2, rect_bottom(plot));

    for (unsigned i = 0; i < set->n_runs; i++) {
        Ink ink = self->inks[i] = palette_add(palette, context_run_color(context, i));
        palette_request_blends(palette, theme->inks[COLOR_BACKGROUND], ink, 8);
        Point end = point_at(self, place_of(context, i, NEVER), self->bytes[i][STEPS]);
        Point leader[] = {end,
                          {rect_right(plot) + theme->em * 0.3, end.y},
                          {rect_right(plot) + theme->em * 1.2, tops[i] + line / 2.0}};
        scene_line(scene, leader, G_N_ELEMENTS(leader), theme->hairline, 0,
                   palette_add(palette, theme_pale(theme, ink)));
        Rect label = {rect_right(plot) + theme_ems(theme, 1.5), tops[i], 0, line};
        label.width = rect_right(title) - label.x;
        Readout readout = total(self, i);
        readouts_draw(scene, theme, label, TO_RIGHT, FACE_SMALL, &readout, 1);
        rect_take_right(&label, readouts_width(theme, FACE_SMALL, &readout, 1) + theme->em / 2);
        scene_text(scene, label, TO_LEFT, FACE_SMALL_BOLD, ink, set->labels[i]);
    }
    for (unsigned i = 0; i < set->n_runs; i++) {
        double end = place_of(context, i, NEVER);
        Point points[STEPS + 1];
        int last = MIN(ceil(end * STEPS), STEPS);
        for (int step = 0; step <= last; step++)
            points[step] = point_at(self, MIN((double)step / STEPS, end), self->bytes[i][step]);
        /* On paper the curves must differ in grey too. */
        scene_line(scene, points, last + 1, theme->em / 6.0, theme->per_point ? i : 0,
                   self->inks[i]);
    }
    /* Curves may lie on each other, so their ends are marked last. */
    for (unsigned i = 0; i < set->n_runs; i++) {
        Point end = point_at(self, place_of(context, i, NEVER), self->bytes[i][STEPS]);
        scene_disc(scene, end, dot_radius(self), self->inks[i]);
        scene_disc(scene, end, dot_radius(self) / 2, theme->inks[COLOR_BACKGROUND]);
    }
}

static void draw(Scene *scene, const void *data, const Moment *moment)
{
    const Curves *self = data;
    const RenderContext *context = self->context;
    const RunSet *set = context->set;
    for (unsigned i = 0; moment && i < set->n_runs; i++) {
        uint64_t bytes = run_set_moved(set, playback_counts(context->playback, moment, i), i);
        scene_disc(scene, point_at(self, place_of(context, i, moment->time[i]), bytes),
                   dot_radius(self), self->inks[i]);
    }
}

const Lane curves_lane = {open_curves, draw_static, draw, g_free, .stretches = TRUE};
