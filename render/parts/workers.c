/* The lane of --workers: a row for each worker, with what it does or waits for at each time. */
#include "render/parts/lane.h"

#include "render/parts/message_arrows.h"
#include "replay/path/idle_causes.h"

#include <stdlib.h>

#define MOST_ROWS 16
#define KERNELS 4 /* that have a colour of their own */

/* Bottom to top. The causes of idle time are a thinner stripe, so that a worker that waits never
 * looks busy, even in grey. Unexplained idle time is left blank. */
enum {
    OTHER_TASKS = KERNELS,
    COLLECTIVES,
    LOADING,
    MAKING_ROOM,
    FOR_TASK, /* and then the other causes, in the order of IdleCause */
    FOR_MESSAGE,
    FOR_SUBMISSION,
    N_BANDS
};

typedef struct {
    const RenderContext *context;
    WorkerRows *rows;
    MessageArrows messages;
    const char *kernels[KERNELS];
} Workers;

static int by_name(const void *a, const void *b)
{
    return g_strcmp0(*(const char *const *)a, *(const char *const *)b);
}

/* The kernels that take the most time. */
static void find_kernels(Workers *self)
{
    const RunSet *set = self->context->set;
    g_autoptr(GHashTable) times = g_hash_table_new(NULL, NULL);
    for (unsigned r = 0; r < set->n_runs; r++) {
        const Run *run = set->runs[r];
        for (const Task *task = run->tasks; task < run->tasks + run->n_tasks; task++)
            g_hash_table_insert(
                times, (gpointer)task->name,
                GSIZE_TO_POINTER(GPOINTER_TO_SIZE(g_hash_table_lookup(times, task->name)) +
                                 task->end - task->start + 1));
    }
    for (int i = 0; i < KERNELS; i++) {
        GHashTableIter each;
        gpointer name = NULL, time = NULL, longest = NULL;
        g_hash_table_iter_init(&each, times);
        while (g_hash_table_iter_next(&each, &name, &time)) {
            if (GPOINTER_TO_SIZE(time) > GPOINTER_TO_SIZE(longest) ||
                (time == longest && g_strcmp0(name, self->kernels[i]) < 0)) {
                longest = time;
                self->kernels[i] = name;
            }
        }
        g_hash_table_remove(times, self->kernels[i]);
    }
    /* By name, so that other runs of the program give them the same colours. */
    qsort(self->kernels, KERNELS, sizeof *self->kernels, by_name);
}

static void close_workers(void *data)
{
    Workers *self = data;
    worker_rows_free(self->rows);
    g_array_unref(self->messages.arrows);
    g_free(self);
}

static void *open_workers(const RenderContext *context, LaneNeeds *needs)
{
    const Theme *theme = context->theme;
    if (!context->options->workers)
        return NULL;
    Workers *self = g_new0(Workers, 1);
    self->context = context;
    int row_height = even_up(theme_ems(theme, 1.1));
    int most = theme->size.height ? MIN(MOST_ROWS, theme->size.height / 5 / row_height) : MOST_ROWS;
    self->rows = worker_rows_new(context->set, most, TRUE);
    needs->left = worker_rows_names_width(self->rows, theme->fonts, FACE_SMALL) + theme->em / 2;
    self->messages =
        message_arrows_choose(context, self->rows, theme->size.width * 9 / 10 - needs->left, FALSE);
    int n_rows = (int)self->rows->names->len;
    if (n_rows == 0) {
        *needs = (LaneNeeds){0};
        close_workers(self);
        return NULL;
    }
    find_kernels(self);
    if (self->messages.arrows->len > 0) /* which need some length to be seen as arrows */
        row_height = even_up(MIN(2 * row_height - 4, MAX(most, n_rows) * row_height / n_rows - 1));
    needs->height = n_rows * row_height;
    return self;
}

static int band_of(const Workers *self, const Run *run, const ActivitySpan *span)
{
    if (span->activity == ACTIVITY_MAKING_ROOM)
        return MAKING_ROOM;
    if (span->activity == ACTIVITY_LOADING)
        return LOADING;
    int band = 0;
    while (band < KERNELS && self->kernels[band] != run->tasks[span->task].name)
        band++;
    return band;
}

static void fill_run(const Workers *self, TimeColumns *columns, TimeColumns *stripes,
                     unsigned index)
{
    const Schedule *schedule = self->context->schedule;
    const Run *run = self->context->set->runs[index];
    const Activities *activities = run_activities(run);
    for (const ActivitySpan *span = activities->spans;
         span < activities->spans + activities->n_spans; span++)
        worker_rows_fill(self->rows, schedule, columns, index, span->worker,
                         (Interval){span->start, span->end}, band_of(self, run, span));
    for (const Wait *wait = run->waits; wait < run->waits + run->n_waits; wait++)
        if (wait->kind == WAIT_COLLECTIVE)
            worker_rows_fill(self->rows, schedule, columns, index, wait->worker,
                             (Interval){wait->start, wait->end}, COLLECTIVES);
    const IdleCauses *idle = run_idle_causes(run);
    for (uint32_t i = 0; idle && i < idle->n_spans; i++) {
        const IdleSpan *span = &idle->spans[i];
        if (span->cause != IDLE_UNEXPLAINED)
            worker_rows_fill(self->rows, schedule, stripes, index, span->worker,
                             (Interval){span->start, span->end}, FOR_TASK + (int)span->cause);
    }
}

static const char *band_name(const Workers *self, int band, gboolean is_short)
{
    static const char *const names[N_BANDS][2] = {
        [OTHER_TASKS] = {"other tasks", "other"},
        [COLLECTIVES] = {"in a collective", "collective"},
        [LOADING] = {"loading", "loading"},
        [MAKING_ROOM] = {"making room", "making room"},
        [FOR_TASK] = {"waiting for a task", "dependency"},
        [FOR_MESSAGE] = {"waiting for a message", "message"},
        [FOR_SUBMISSION] = {"not yet submitted", "submission"}};
    if (band == LOADING && self->context->set->runs[0]->n_tiles == 0)
        return "waiting for a sender";
    return band < KERNELS ? self->kernels[band] : names[band][is_short];
}

static int key_width(const Workers *self, unsigned drawn)
{
    const Theme *theme = self->context->theme;
    int width = 0;
    for (int band = 0; band < N_BANDS; band++)
        if (drawn & 1U << band)
            width += fonts_width(theme->fonts, FACE_SMALL, band_name(self, band, FALSE)) +
                     theme_ems(theme, 2.1);
    return width;
}

/* At the end of the line, if there is room left. */
static void draw_remark(Scene *scene, const Theme *theme, Rect *title, const char *text)
{
    if (fonts_width(theme->fonts, FACE_SMALL, text) <= title->width)
        rect_take_right(
            title, scene_text(scene, *title, TO_RIGHT, FACE_SMALL, theme->inks[COLOR_MUTED], text) +
                       theme->em);
}

static void draw_key(Scene *scene, const Workers *self, Rect title, const Ink *inks, unsigned drawn)
{
    const Theme *theme = self->context->theme;
    rect_take_left(
        &title, scene_text(scene, title, TO_LEFT, FACE_SMALL, theme->inks[COLOR_MUTED], "Workers") +
                    theme->em);
    gboolean is_short = key_width(self, drawn) > title.width;
    for (int i = 0; i < N_BANDS; i++) {
        int band = (i + COLLECTIVES) % N_BANDS; /* waits first */
        if (drawn & 1U << band)
            lane_draw_key(scene, theme, &title, inks[band], band_name(self, band, is_short));
    }
    if (run_idle_causes(self->context->set->runs[0]))
        lane_draw_key(scene, theme, &title, theme->inks[COLOR_ABSENT], "unexplained");
    if (self->messages.arrows->len > 0)
        draw_remark(scene, theme, &title,
                    self->messages.only_path ? "arrows: the path's messages" : "arrows: messages");
    if (self->rows->n_unused > 0)
        draw_remark(scene, theme, &title,
                    short_text("%u unused worker%s not shown", self->rows->n_unused,
                               plural(self->rows->n_unused))
                        .text);
}

static void draw_static(Scene *scene, void *data, PaletteBuilder *palette, Rect title, Rect plot)
{
    const Workers *self = data;
    const Theme *theme = self->context->theme;
    /* The wait for a message is pale, so that the message itself shows on it. */
    Ink message = theme->inks[COLOR_MESSAGE];
    Ink inks[N_BANDS] = {
        [OTHER_TASKS] = theme->inks[COLOR_MUTED],
        [COLLECTIVES] = theme->inks[COLOR_SHARED],
        [LOADING] = theme->inks[COLOR_WAIT],
        [MAKING_ROOM] = theme->inks[COLOR_ROOM],
        [FOR_TASK] = theme->inks[COLOR_DEPENDENCY],
        [FOR_MESSAGE] = palette_add_blend(palette, theme->inks[COLOR_BACKGROUND], message, 0.5),
        [FOR_SUBMISSION] = theme->inks[COLOR_SUBMISSION]};
    const Color *kernels = &theme->colors[COLOR_KERNELS];
    for (unsigned i = 0; i < KERNELS; i++)
        inks[i] = palette_add(palette, kernels->stops[i % kernels->count]);

    guint n_rows = self->rows->names->len;
    g_autoptr(TimeColumns) columns =
        time_columns_new(n_rows, plot.width / theme->hairline, N_BANDS);
    g_autoptr(TimeColumns) stripes =
        time_columns_new(n_rows, plot.width / theme->hairline, N_BANDS);
    for (unsigned r = 0; r < self->context->set->n_runs; r++)
        fill_run(self, columns, stripes, r);
    g_autofree Rect *boxes = g_new0(Rect, n_rows + 1);
    unsigned drawn = 0;
    int height = plot.height / (int)n_rows & ~1;
    for (guint i = 0; i < n_rows; i++) {
        Rect row = rect_take_top(&plot, height);
        rect_take_bottom(&row, 2 * theme->hairline);
        scene_text(scene, (Rect){title.x, row.y, row.x - title.x - theme->em / 2, row.height},
                   TO_LEFT, FACE_SMALL, theme->inks[COLOR_MUTED], self->rows->names->pdata[i]);
        scene_box(scene, worker_rows_until_end(self->rows, self->context->schedule, i, row),
                  theme->inks[COLOR_ABSENT]);
        Rect stripe = row;
        rect_take_top(&stripe, row.height * 3 / 10);
        rect_take_bottom(&stripe, row.height * 3 / 10);
        drawn |= time_columns_draw(scene, stripes, i, stripe, inks);
        drawn |= time_columns_draw(scene, columns, i, row, inks);
        boxes[i] = row;
    }
    message_arrows_draw(scene, self->messages.arrows, boxes, 1.5 * theme->hairline, message);
    draw_key(scene, self, title, inks, drawn);
}

const Lane workers_lane = {open_workers, draw_static, .close = close_workers};
