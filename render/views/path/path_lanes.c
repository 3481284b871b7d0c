#include "render/views/path/path_lanes.h"

#include "render/parts/message_arrows.h"

/* Whether a thin line for each of that many things leaves a lane readable. */
static gboolean are_few(const Theme *theme, guint count, int width)
{
    return count <= (guint)(width / theme_ems(theme, 0.6));
}

PathInks path_inks_add(const Theme *theme, PaletteBuilder *palette)
{
    Ink paper = theme->inks[COLOR_BACKGROUND];
    PathInks inks = {.kinds = {[PATH_COMPUTING] = theme->inks[COLOR_TEXT],
                               [PATH_LOAD] = theme->inks[COLOR_WAIT],
                               [PATH_MESSAGE] = theme->inks[COLOR_MESSAGE],
                               [PATH_MAKING_ROOM] = theme->inks[COLOR_ROOM],
                               [PATH_SUBMISSION] = theme->inks[COLOR_SUBMISSION],
                               [PATH_UNEXPLAINED] = theme->inks[COLOR_ABSENT]},
                     .lane = palette_add_blend(palette, paper, theme->inks[COLOR_ABSENT], 0.55)};
    /* Where loading is as dark as the text, as in grey, it is the tasks that give way. */
    if (theme->inks[COLOR_WAIT] == theme->inks[COLOR_TEXT]) {
        inks.kinds[PATH_COMPUTING] = theme->inks[COLOR_OWNER];
        inks.kinds[PATH_SUBMISSION] = theme->inks[COLOR_DEPENDENCY];
    }
    for (int i = 0; i < TASK_SHADES; i++)
        inks.tasks[i] = palette_add_blend(palette, inks.lane, theme->inks[COLOR_MUTED],
                                          0.36 * (i + 1) / TASK_SHADES);
    return inks;
}

static gboolean is_in_a_lane(const PathStep *step)
{
    return step->worker != NONE && (step->kind == PATH_COMPUTING || step->kind == PATH_LOAD ||
                                    step->kind == PATH_MAKING_ROOM);
}

static void draw_all_tasks(Scene *scene, const RenderContext *context, const WorkerRows *rows,
                           const Rect *boxes, const Ink *shades)
{
    g_autoptr(TimeColumns) columns =
        time_columns_new(rows->names->len, boxes->width / context->theme->hairline, 1);
    for (unsigned r = 0; r < context->set->n_runs; r++) {
        const Activities *activities = run_activities(context->set->runs[r]);
        for (const ActivitySpan *span = activities->spans;
             span < activities->spans + activities->n_spans; span++)
            if (span->activity == ACTIVITY_COMPUTING)
                worker_rows_fill(rows, context->schedule, columns, r, span->worker,
                                 (Interval){span->start, span->end}, 0);
    }
    for (guint row = 0; row < rows->names->len; row++)
        time_columns_draw_shaded(scene, columns, row, boxes[row], shades, TASK_SHADES);
}

/* The path has one step at a time, so it takes the whole height of a row that workers share. */
static void draw_steps(Scene *scene, const RenderContext *context, const WorkerRows *rows,
                       const Rect *boxes, const Ink *inks)
{
    const Schedule *schedule = context->schedule;
    g_autoptr(TimeColumns) columns =
        time_columns_new(rows->names->len, boxes->width / context->theme->hairline, N_PATH_KINDS);
    for (unsigned r = 0; r < context->set->n_runs; r++) {
        const Run *run = context->set->runs[r];
        const Path *path = run_path(run);
        for (const PathStep *step = path->steps; step < path->steps + path->n_steps; step++)
            if (is_in_a_lane(step) && rows->row_of[r][step->worker] != NONE)
                time_columns_add(columns, rows->row_of[r][step->worker], (int)step->kind,
                                 schedule_place(schedule, run, step->start),
                                 schedule_place(schedule, run, step->end), 1);
    }
    for (guint row = 0; row < rows->names->len; row++)
        time_columns_draw_whole(scene, columns, row, boxes[row], inks);
}

/* Where the path has few tasks, each must be seen, however short it is. */
static void mark_tasks(Scene *scene, const RenderContext *context, const WorkerRows *rows,
                       const Rect *boxes, unsigned index, Ink ink)
{
    const Theme *theme = context->theme;
    const Run *run = context->set->runs[index];
    const Path *path = run_path(run);
    g_autoptr(GArray) marks = g_array_new(FALSE, FALSE, sizeof(Rect));
    for (const PathStep *step = path->steps; step < path->steps + path->n_steps; step++) {
        double place = schedule_place(context->schedule, run, step->start);
        if (step->kind != PATH_COMPUTING || rows->row_of[index][step->worker] == NONE ||
            place < 0 || place > 1)
            continue;
        Rect mark = boxes[rows->row_of[index][step->worker]];
        mark.x += (int)lround(place * (mark.width - theme->hairline));
        mark.width = theme->hairline;
        g_array_append_val(marks, mark);
    }
    if (!are_few(theme, marks->len, boxes->width))
        return;
    for (guint i = 0; i < marks->len; i++)
        scene_box(scene, g_array_index(marks, Rect, i), ink);
}

/* An array of Points in pairs: the ends of a line for each move to another row with no message. */
static GArray *list_moves(const RenderContext *context, const WorkerRows *rows, const Rect *boxes,
                          unsigned index)
{
    const Run *run = context->set->runs[index];
    const Path *path = run_path(run);
    GArray *ends = g_array_new(FALSE, FALSE, sizeof(Point));
    uint32_t last_row = NONE;
    for (const PathStep *step = path->steps; step < path->steps + path->n_steps; step++) {
        if (step->kind == PATH_UNEXPLAINED)
            continue;
        uint32_t row = is_in_a_lane(step) ? rows->row_of[index][step->worker] : NONE;
        double place = schedule_place(context->schedule, run, step->start);
        if (row != NONE && last_row != NONE && row != last_row && place >= 0 && place <= 1) {
            Rect upper = boxes[MIN(row, last_row)], lower = boxes[MAX(row, last_row)];
            double x = upper.x + place * upper.width;
            g_array_append_vals(ends, (Point[]){{x, rect_bottom(upper)}, {x, lower.y}}, 2);
        }
        last_row = row;
    }
    return ends;
}

static void draw_moves(Scene *scene, const RenderContext *context, const WorkerRows *rows,
                       const Rect *boxes)
{
    const Theme *theme = context->theme;
    for (unsigned r = 0; r < context->set->n_runs; r++) {
        g_autoptr(GArray) ends = list_moves(context, rows, boxes, r);
        if (!are_few(theme, ends->len / 2, boxes->width))
            continue;
        for (guint i = 0; i < ends->len; i += 2)
            scene_line(scene, &g_array_index(ends, Point, i), 2, theme->hairline, 0,
                       theme->inks[COLOR_TEXT]);
    }
}

void path_lanes_draw(Scene *scene, const RenderContext *context, const WorkerRows *rows,
                     const Rect *boxes, const PathInks *inks)
{
    const Theme *theme = context->theme;
    for (guint row = 0; row < rows->names->len; row++)
        scene_box(scene, worker_rows_until_end(rows, context->schedule, row, boxes[row]),
                  inks->lane);
    draw_all_tasks(scene, context, rows, boxes, inks->tasks);
    draw_steps(scene, context, rows, boxes, inks->kinds);
    for (unsigned r = 0; r < context->set->n_runs; r++)
        mark_tasks(scene, context, rows, boxes, r, inks->kinds[PATH_COMPUTING]);
    draw_moves(scene, context, rows, boxes);
    g_autoptr(GArray) arrows = message_arrows_choose(context, rows, boxes->width, TRUE).arrows;
    double pen = CLAMP(boxes->height / 14.0, theme->em / 7.0, theme->em / 4.0);
    message_arrows_draw(scene, arrows, boxes, pen, inks->kinds[PATH_MESSAGE]);
}

void path_ribbon_draw(Scene *scene, const RenderContext *context, unsigned run, Rect box,
                      const PathInks *inks)
{
    const Run *own = context->set->runs[run];
    const Path *path = run_path(own);
    g_autoptr(TimeColumns) columns =
        time_columns_new(1, box.width / context->theme->hairline, N_PATH_KINDS);
    for (const PathStep *step = path->steps; step < path->steps + path->n_steps; step++)
        time_columns_add(columns, 0, (int)step->kind,
                         schedule_place(context->schedule, own, step->start),
                         schedule_place(context->schedule, own, step->end), 1);
    time_columns_draw_whole(scene, columns, 0, box, inks->kinds);
}
