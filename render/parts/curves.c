/* The lane of a comparison: the bytes that each run has moved, against the share of its tasks that
 * it has done. Against time the curves would lie on each other, since links that are always busy
 * move bytes at the same rate. */
#include "render/parts/lane.h"

#include "layouts/axis.h"
#include "render/parts/readouts.h"

/* A curve's past is drawn in pieces, so that a frame repaints only the last. */
#define PIECES 25
#define STEPS_A_PIECE 12
#define STEPS (PIECES * STEPS_A_PIECE)

typedef struct {
    double first, last;        /* its progress at the two ends of the window */
    uint64_t bytes[STEPS + 1]; /* moved by each step between those */
    Ink ink, pale;
} RunCurve;

typedef struct {
    const RenderContext *context;
    RunCurve curves[LIMIT_RUNS];
    double first, last; /* of the axis of progress */
    uint64_t least, most;
    Rect plot;
} Curves;

static RunCurve find_curve(const RenderContext *context, unsigned index)
{
    const RunSet *set = context->set;
    const Run *run = set->runs[index];
    Interval window = {schedule_from_lead(context->schedule, run, context->schedule->axis.start),
                       schedule_from_lead(context->schedule, run, context->schedule->axis.end)};
    RunCurve curve = {.first = progress_at(run, window.start),
                      .last = progress_at(run, window.end)};
    for (const Transfer *transfer = run->transfers; transfer < run->transfers + run->n_transfers;
         transfer++) {
        SelectedLoad load = selected_load(set->selected_tiles[index], run, transfer);
        /* The write-backs after a run's last task count at that task. */
        if (!load.counts || !set->selected_nodes[index][transfer->to] ||
            MIN(transfer->start, run->window.end) > window.end)
            continue;
        double step = ceil(STEPS * (progress_at(run, transfer->start) - curve.first) /
                           fmax(curve.last - curve.first, 1e-12));
        curve.bytes[(int)CLAMP(step, 0, STEPS)] += run_set_is_sizeless(set) ? 1 : load.bytes;
    }
    for (int i = 1; i <= STEPS; i++)
        curve.bytes[i] += curve.bytes[i - 1];
    return curve;
}

static Readout total(const Curves *self, unsigned run)
{
    return readout_traffic(self->context->set, self->curves[run].bytes[STEPS], self->most, "");
}

static int label_height(const Theme *theme)
{
    return theme_ems(theme, 1.15 + 0.15 * theme->roominess);
}

static void *open_curves(const RenderContext *context, LaneNeeds *needs)
{
    const Theme *theme = context->theme;
    const RunSet *set = context->set;
    if (set->n_runs == 1 || !options_show(context->options, PART_TIMELINE) ||
        !(run_set_knows(set) & KNOWS_TRANSFERS))
        return NULL;
    Curves *self = g_new(Curves, 1);
    *self = (Curves){context, .first = 1, .least = UINT64_MAX, .most = 1};
    for (unsigned i = 0; i < set->n_runs; i++) {
        const RunCurve *curve = &self->curves[i];
        self->curves[i] = find_curve(context, i);
        self->first = fmin(self->first, curve->first);
        self->last = fmax(self->last, curve->last);
        self->least = MIN(self->least, schedule_is_zoomed(context->schedule) ? curve->bytes[0] : 0);
        self->most = MAX(self->most, curve->bytes[STEPS]);
        needs->right =
            MAX(needs->right, fonts_width(theme->fonts, FACE_SMALL_BOLD, set->labels[i]));
    }
    Readout widest = total(self, 0);
    needs->right += readouts_width(theme, FACE_SMALL, &widest, 1) + theme_ems(theme, 2.2);
    needs->left = fonts_width(theme->fonts, FACE_SMALL, widest.widest.text) + theme->em / 3;
    needs->height = MAX(theme_ems(theme, 5), label_height(theme) * (int)set->n_runs);
    return self;
}

static double dot_radius(const Curves *self)
{
    return self->context->theme->em * 0.33;
}

static Point point_at(const Curves *self, double progress, double bytes)
{
    double height = self->plot.height - dot_radius(self);
    return (Point){self->plot.x + self->plot.width * (progress - self->first) /
                                      fmax(self->last - self->first, 1e-12),
                   rect_bottom(self->plot) - height * (bytes - (double)self->least) /
                                                 (double)MAX(self->most - self->least, 1)};
}

static Point point_of_step(const Curves *self, const RunCurve *curve, int step)
{
    return point_at(self, curve->first + (curve->last - curve->first) * step / STEPS,
                    (double)curve->bytes[step]);
}

static void draw_steps(Scene *scene, const Curves *self, const RunCurve *curve, int first, int last,
                       Ink ink)
{
    Point points[STEPS + 1];
    for (int step = first; step <= last; step++)
        points[step - first] = point_of_step(self, curve, step);
    scene_line(scene, points, last - first + 1,
               self->context->theme->em / (self->context->theme->per_point ? 6.0 : 4.0), 0, ink);
}

static void draw_scale(Scene *scene, const Curves *self, Rect title)
{
    const Theme *theme = self->context->theme;
    const char *name = "Loads";
    double unit =
        run_set_is_sizeless(self->context->set) ? 1 : byte_unit((double)self->most, &name);
    ShortText what = short_text("%s%s", g_str_equal(name, "B") ? "Bytes" : name,
                                run_set_is_sizeless(self->context->set) ? "" : " moved");
    g_autofree char *longer =
        g_strdup_printf("%s, against work done: the lower curve is the better", what.text);
    scene_text(scene, title, TO_LEFT, FACE_SMALL, theme->inks[COLOR_MUTED],
               fonts_width(theme->fonts, FACE_SMALL, longer) <= title.width ? longer : what.text);

    int line = fonts_line_height(theme->fonts, FACE_SMALL);
    double step = axis_step((double)MAX(self->most - self->least, 1) / unit,
                            CLAMP(self->plot.height / (2 * line), 2, 4));
    if (step * unit > (double)(self->most - self->least)) /* which would leave one number alone */
        step = axis_step((double)MAX(self->most - self->least, 1) / unit, 4);
    step = unit == 1 ? ceil(step) : step;
    for (int64_t i = (int64_t)ceil((double)self->least / unit / step);
         (double)i * step * unit <= (double)self->most; i++) {
        int y = (int)lround(point_at(self, 0, (double)i * step * unit).y);
        ShortText number = short_text("%g", (double)i * step);
        Rect box = {
            title.x,
            CLAMP(y - line / 2, self->plot.y - line / 8, rect_bottom(self->plot) - line * 3 / 4),
            self->plot.x - title.x - theme->em / 3, line};
        scene_box(scene, (Rect){self->plot.x, y, self->plot.width, theme->hairline},
                  theme->inks[COLOR_ABSENT]);
        if (fonts_width(theme->fonts, FACE_SMALL, number.text) <= box.width)
            scene_text(scene, box, TO_RIGHT, FACE_SMALL, theme->inks[COLOR_MUTED], number.text);
    }
}

/* Each curve has the colour of its run's bar, and is named at its end. */
static void draw_static(Scene *scene, void *data, PaletteBuilder *palette, Rect title, Rect plot)
{
    Curves *self = data;
    const RenderContext *context = self->context;
    const Theme *theme = context->theme;
    const RunSet *set = context->set;
    self->plot = plot;
    draw_scale(scene, self, title);
    lane_draw_progress_axis(scene, context,
                            (Rect){plot.x, rect_bottom(plot), plot.width, title.height},
                            self->first, self->last);

    int line = label_height(theme), tops[LIMIT_RUNS];
    for (unsigned i = 0; i < set->n_runs; i++)
        tops[i] = (int)lround(point_of_step(self, &self->curves[i], STEPS).y) - line / 2;
    axis_part_labels(tops, set->n_runs, line, plot.y - line / 8, rect_bottom(plot));
    for (unsigned i = 0; i < set->n_runs; i++) {
        RunCurve *curve = &self->curves[i];
        curve->ink = palette_add(palette, context_run_color(context, i));
        curve->pale = palette_add(palette, theme_pale(theme, curve->ink));
        palette_request_blends(palette, theme->inks[COLOR_BACKGROUND], curve->ink, 8);
        draw_steps(scene, self, curve, 0, STEPS, curve->pale);
        Point end = point_of_step(self, curve, STEPS);
        Point leader[] = {end,
                          {rect_right(plot) + theme->em * 0.3, end.y},
                          {rect_right(plot) + theme->em * 1.2, tops[i] + line / 2.0}};
        scene_line(scene, leader, G_N_ELEMENTS(leader), theme->hairline, 2, curve->pale);

        Rect label = {rect_right(plot) + theme_ems(theme, 1.5), tops[i], 0, line};
        label.width = rect_right(title) - label.x;
        Readout readout = total(self, i);
        readouts_draw(scene, theme, label, TO_RIGHT, FACE_SMALL, &readout, 1);
        rect_take_right(&label, readouts_width(theme, FACE_SMALL, &readout, 1) + theme->em / 2);
        scene_text(scene, label, TO_LEFT, FACE_SMALL_BOLD, curve->ink, set->labels[i]);
    }
}

static void draw(Scene *scene, const void *data, const Moment *moment)
{
    const Curves *self = data;
    const RenderContext *context = self->context;
    const RunSet *set = context->set;
    for (unsigned i = 0; i < set->n_runs; i++) {
        const RunCurve *curve = &self->curves[i];
        double progress = moment ? progress_at(set->runs[i], moment->time[i]) : curve->last;
        int reached = progress >= curve->last
                          ? STEPS
                          : (int)(STEPS * (progress - curve->first) / (curve->last - curve->first));
        for (int first = 0; first < STEPS; first += STEPS_A_PIECE) {
            if (first < reached)
                draw_steps(scene, self, curve, first, MIN(first + STEPS_A_PIECE, reached),
                           curve->ink);
            else
                scene_box(scene, (Rect){0}, NO_INK);
        }
        if (moment)
            scene_disc(scene,
                       point_at(self, progress,
                                (double)run_set_moved(
                                    set, playback_counts(context->playback, moment, i), i)),
                       dot_radius(self), curve->ink);
    }
}

const Lane curves_lane = {open_curves, draw_static, draw, g_free, .has_own_axis = TRUE};
