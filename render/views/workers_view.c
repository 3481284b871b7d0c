/* What each worker does or waits for, along the axis of time: the lane of --workers, at full size
 * and in the colours of --view result. In a short window, each task and each wait can be seen. */
#include "render/parts/lane.h"
#include "render/parts/worker_rows.h"
#include "render/views/view.h"
#include "replay/path/idle_causes.h"

#include <string.h>

/* Of a row, in ems. */
#define LEAST_HEIGHT 1.5
#define USUAL_HEIGHT 2.5
#define GREATEST_HEIGHT 10.0
#define MOST_ROWS 32
#define LEAST_IN_LEGEND 0.01

typedef struct {
    const RenderContext *context;
    WorkerRows *rows;
    TimeColumns *columns;
    double lengths[N_TIME_PARTS]; /* of each part over all workers, in lengths of the axis */
    int names_width;
    Ink inks[N_TIME_PARTS];
} WorkersView;

static int axis_height(const Theme *theme)
{
    return fonts_line_height(theme->fonts, FACE_SMALL) + theme->em / 4;
}

static int gap_between_runs(const Theme *theme)
{
    return theme_ems(theme, 0.5 + theme->roominess);
}

static int fixed_height(const RenderContext *context)
{
    return axis_height(context->theme) +
           (int)(context->set->n_runs - 1) * gap_between_runs(context->theme);
}

static void *open_workers(const View *view, const RenderContext *context, PictureSetup *setup,
                          LayoutContent *content, GError **error)
{
    (void)view, (void)error;
    const Theme *theme = context->theme;
    WorkersView *self = g_new(WorkersView, 1);
    *self = (WorkersView){context, .rows = worker_rows_new(context->set, MOST_ROWS / 2, TRUE)};
    for (TimePart part = 0; part < N_TIME_PARTS; part++)
        self->inks[part] = palette_add(setup->palette, theme_time_part(theme, part));
    content->chart_height =
        fixed_height(context) + (int)self->rows->names->len * theme_ems(theme, USUAL_HEIGHT);
    /* A chart's margins are the least that the layout grants it. Each run may need two rows. */
    content->styles[0] =
        (PanelStyle){.bottom = fixed_height(context) +
                               (int)MIN(self->rows->names->len, 2 * context->set->n_runs) *
                                   theme_ems(theme, 1.2),
                     .worth = 1};
    content->n_panels = content->n_styles = 1;
    return self;
}

static void close_workers(void *data)
{
    WorkersView *self = data;
    worker_rows_free(self->rows);
    g_clear_pointer(&self->columns, time_columns_free);
    g_free(self);
}

static void add_span(WorkersView *self, unsigned run, uint32_t worker, Interval span, TimePart part)
{
    const Schedule *schedule = self->context->schedule;
    const Run *own = schedule->set->runs[run];
    if (self->rows->row_of[run][worker] == NONE)
        return;
    worker_rows_fill(self->rows, schedule, self->columns, run, worker, span, (int)part);
    self->lengths[part] += CLAMP(schedule_place(schedule, own, span.end), 0, 1) -
                           CLAMP(schedule_place(schedule, own, span.start), 0, 1);
}

static void add_run(WorkersView *self, unsigned index)
{
    const Run *run = self->context->set->runs[index];
    const Activities *activities = run_activities(run);
    const IdleCauses *idle = run_idle_causes(run);
    for (const ActivitySpan *span = activities->spans;
         span < activities->spans + activities->n_spans; span++)
        add_span(self, index, span->worker, (Interval){span->start, span->end},
                 time_part_of_activity(span->activity));
    for (uint32_t i = 0; idle && i < idle->n_spans; i++)
        add_span(self, index, idle->spans[i].worker,
                 (Interval){idle->spans[i].start, idle->spans[i].end},
                 time_part_of_idle_cause(idle->spans[i].cause));
    if (!idle) /* the gaps are idle, and nothing lists them */
        self->lengths[TIME_IDLE] += 1;
}

static void prepare(void *data, PictureSetup *setup, const Layout *layout, Legend *legend)
{
    (void)setup;
    WorkersView *self = data;
    const RenderContext *context = self->context;
    const Theme *theme = context->theme;
    Rect box = layout_panel(layout, 0, 0);
    worker_rows_free(self->rows);
    self->rows = worker_rows_new(
        context->set,
        CLAMP((box.height - fixed_height(context)) / theme_ems(theme, LEAST_HEIGHT), 1, MOST_ROWS),
        TRUE);
    self->names_width = MIN(
        worker_rows_names_width(self->rows, theme->fonts, FACE_BODY) + theme->em, box.width / 3);
    g_clear_pointer(&self->columns, time_columns_free);
    self->columns = time_columns_new(
        self->rows->names->len, (box.width - self->names_width) / theme->hairline, N_TIME_PARTS);
    memset(self->lengths, 0, sizeof self->lengths);
    for (unsigned run = 0; run < context->set->n_runs; run++)
        add_run(self, run);
    for (TimePart part = 0; part < N_TIME_PARTS; part++)
        if (self->lengths[part] >= LEAST_IN_LEGEND)
            legend_add(legend, (CellStyle){.fill = self->inks[part]}, "%s",
                       part == TIME_IDLE && !(run_set_knows(context->set) & KNOWS_WAITS)
                           ? "not computing"
                           : time_part_name(part));
}

/* A thin gap before each task of a worker that has its own row, if they are few enough to tell
 * apart. */
static void part_tasks(Scene *scene, const WorkersView *self, unsigned index, guint row, Rect box)
{
    const Theme *theme = self->context->theme;
    const Run *run = self->context->set->runs[index];
    g_autoptr(GArray) gaps = g_array_new(FALSE, FALSE, sizeof(Rect));
    for (const Task *task = run->tasks; task < run->tasks + run->n_tasks; task++) {
        if (self->rows->row_of[index][task->worker] != row)
            continue;
        double place = schedule_place(self->context->schedule, run, task->start);
        Rect gap = {box.x + (int)lround(place * box.width), box.y, theme->hairline, box.height};
        if (place > 0 && place < 1)
            g_array_append_val(gaps, gap);
    }
    if (g_array_index(self->rows->sizes, guint, row) > 1 ||
        (int)gaps->len > box.width / (12 * theme->hairline))
        return;
    for (guint i = 0; i < gaps->len; i++)
        scene_box(scene, g_array_index(gaps, Rect, i), theme->inks[COLOR_BACKGROUND]);
}

static void draw_static(Scene *scene, void *data, const Layout *layout, const FrameGroup *group)
{
    const WorkersView *self = data;
    const RenderContext *context = self->context;
    const Theme *theme = context->theme;
    const WorkerRows *rows = self->rows;
    Rect box = layout_panel(layout, group->index, 0);
    int room = box.height - fixed_height(context);
    int height = MIN(room / (int)MAX(rows->names->len, 1),
                     theme_ems(theme, GREATEST_HEIGHT * MIN(2 * theme->roominess, 1)));
    rect_take_top(&box, (room - height * (int)rows->names->len) / 2);
    for (guint run = 0, row = 0; run < context->set->n_runs; run++) {
        rect_take_top(&box, run > 0 ? gap_between_runs(theme) : 0);
        for (; row < rows->ends[run]; row++) {
            Rect line = rect_take_top(&box, height);
            rect_take_bottom(&line, MAX(height / 8, theme->hairline));
            Rect name = rect_take_left(&line, self->names_width);
            rect_take_right(&name, theme->em / 2);
            scene_text(scene, name, TO_LEFT,
                       height >= fonts_line_height(theme->fonts, FACE_BODY) ? FACE_BODY
                                                                            : FACE_SMALL,
                       theme->inks[COLOR_TEXT], rows->names->pdata[row]);
            scene_box(scene, worker_rows_until_end(rows, context->schedule, row, line),
                      self->inks[TIME_IDLE]);
            time_columns_draw_whole(scene, self->columns, row, line, self->inks);
            part_tasks(scene, self, run, row, line);
        }
    }
    Rect line = rect_take_top(&box, axis_height(theme)), axis = line;
    rect_take_left(&axis, self->names_width);
    lane_draw_time_axis(scene, context, axis, line);
}

static const ViewBody body = {
    .open = open_workers, .prepare = prepare, .draw_static = draw_static, .close = close_workers};

const View workers_view = {
    .name = "workers",
    .subject = "What each worker does, or waits for",
    .body = &body,
    .needs = KNOWS_TASKS,
    .needs_no_data = TRUE,
    .lacks = view_lacks_path,
    .timeless = TRUE,
    .has_time_axis = TRUE,
};
