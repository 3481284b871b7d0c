/* The lane of --workers: a row for each worker, with what it does at each time. Where a column of
 * pixels covers several activities, each has its share of the column's height. */
#include "render/parts/lane.h"

#include "render/parts/worker_rows.h"

#include <stdlib.h>

#define MOST_ROWS 16
#define KERNELS 4 /* that have a shade of their own */

/* Bottom to top. */
enum {
    OTHER_TASKS = KERNELS,
    COLLECTIVES,
    WAITS,
    MAKING_ROOM,
    N_BANDS
};

typedef struct {
    const RenderContext *context;
    WorkerRows *rows;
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
    worker_rows_free(((Workers *)data)->rows);
    g_free(data);
}

static int row_height(const Theme *theme)
{
    return even_up(theme_ems(theme, 1.1));
}

static void *open_workers(const RenderContext *context, LaneNeeds *needs)
{
    const Theme *theme = context->theme;
    if (!context->options->workers)
        return NULL;
    Workers *self = g_new0(Workers, 1);
    self->context = context;
    int most =
        theme->size.height ? MIN(MOST_ROWS, theme->size.height / 5 / row_height(theme)) : MOST_ROWS;
    self->rows = worker_rows_new(context->set, most);
    if (self->rows->names->len == 0) {
        close_workers(self);
        return NULL;
    }
    find_kernels(self);
    needs->height = self->rows->names->len * row_height(theme);
    for (guint i = 0; i < self->rows->names->len; i++)
        needs->left =
            MAX(needs->left,
                fonts_width(theme->fonts, FACE_SMALL, self->rows->names->pdata[i]) + theme->em / 2);
    return self;
}

typedef struct {
    float bands[N_BANDS]; /* the share of the column's time */
} PixelColumn;

static void spend(const Workers *self, PixelColumn *columns, int width, unsigned run,
                  uint32_t worker, Interval interval, int band)
{
    const RenderContext *context = self->context;
    const RunSet *set = context->set;
    uint32_t row = self->rows->row_of[run][worker];
    double start = width * schedule_place(context->schedule, set->runs[run], interval.start),
           end = width * schedule_place(context->schedule, set->runs[run], interval.end);
    for (int x = CLAMP(start, 0, width); row != NONE && x < MIN(end, width); x++)
        columns[row * width + x].bands[band] +=
            (MIN(end, x + 1) - MAX(start, x)) / g_array_index(self->rows->sizes, guint, row);
}

static int band_of(const Workers *self, const Run *run, const ActivitySpan *span)
{
    if (span->activity != ACTIVITY_COMPUTING)
        return span->activity == ACTIVITY_LOADING ? WAITS : MAKING_ROOM;
    int band = 0;
    while (band < KERNELS && self->kernels[band] != run->tasks[span->task].name)
        band++;
    return band;
}

static PixelColumn *add_up(const Workers *self, int width)
{
    const RunSet *set = self->context->set;
    PixelColumn *columns = g_new0(PixelColumn, (size_t)self->rows->names->len * width);
    for (unsigned r = 0; r < set->n_runs; r++) {
        const Run *run = set->runs[r];
        const Activities *activities = run_activities(run);
        for (const ActivitySpan *span = activities->spans;
             span < activities->spans + activities->n_spans; span++)
            spend(self, columns, width, r, span->worker, (Interval){span->start, span->end},
                  band_of(self, run, span));
        for (const Wait *wait = run->waits; wait < run->waits + run->n_waits; wait++)
            if (wait->kind == WAIT_COLLECTIVE)
                spend(self, columns, width, r, wait->worker, (Interval){wait->start, wait->end},
                      COLLECTIVES);
    }
    return columns;
}

/* The height that the bands up to this one reach. */
static int reach(const PixelColumn *column, int band, int height)
{
    double share = 0;
    for (int i = 0; i <= band; i++)
        share += column->bands[i];
    return lround(MIN(share, 1) * height);
}

/* Returns the bands that it drew, as bits. */
static unsigned draw_row(Scene *scene, const PixelColumn *columns, int step, Rect row,
                         const Ink *inks)
{
    unsigned drawn = 0;
    for (int band = 0, count = row.width / step; band < N_BANDS; band++) {
        for (int x = 0, next = 0; x < count; x = next) {
            int low = reach(&columns[x], band - 1, row.height),
                high = reach(&columns[x], band, row.height);
            while (next < count && reach(&columns[next], band - 1, row.height) == low &&
                   reach(&columns[next], band, row.height) == high)
                next++;
            if (high == low)
                continue;
            int left = x * row.width / count, right = next * row.width / count;
            scene_box(scene,
                      (Rect){row.x + left, rect_bottom(row) - high, right - left, high - low},
                      inks[band]);
            drawn |= 1U << band;
        }
    }
    return drawn;
}

static void draw_key(Scene *scene, const Workers *self, Rect title, const Ink *inks, unsigned drawn)
{
    const RenderContext *context = self->context;
    const Theme *theme = context->theme;
    Ink muted = theme->inks[COLOR_MUTED];
    rect_take_left(&title,
                   scene_text(scene, title, TO_LEFT, FACE_SMALL, muted, "Workers") + theme->em);
    for (int i = 0; i < N_BANDS; i++) {
        int band = (i + COLLECTIVES) % N_BANDS; /* waits first */
        const char *name = band < KERNELS                   ? self->kernels[band]
                           : band == OTHER_TASKS            ? "other tasks"
                           : band == COLLECTIVES            ? "in a collective"
                           : band == MAKING_ROOM            ? activity_name(ACTIVITY_MAKING_ROOM)
                           : context->set->runs[0]->n_tiles ? activity_name(ACTIVITY_LOADING)
                                                            : "waiting for a sender";
        if (drawn & 1U << band)
            lane_draw_key(scene, theme, &title, inks[band], name);
    }
    ShortText unused = short_text("%u unused worker%s not shown", self->rows->n_unused,
                                  plural(self->rows->n_unused));
    if (self->rows->n_unused > 0 &&
        fonts_width(theme->fonts, FACE_SMALL, unused.text) <= title.width)
        scene_text(scene, title, TO_RIGHT, FACE_SMALL, muted, unused.text);
}

static void draw_static(Scene *scene, void *data, PaletteBuilder *palette, Rect title, Rect plot)
{
    const Workers *self = data;
    const Theme *theme = self->context->theme;
    Ink inks[N_BANDS] = {[OTHER_TASKS] = theme->inks[COLOR_TEXT],
                         [COLLECTIVES] = theme->inks[COLOR_SHARED],
                         [WAITS] = theme->inks[COLOR_WAIT],
                         [MAKING_ROOM] = theme->inks[COLOR_ROOM]};
    /* Kernels are greys, so that the waits stand out and the colours of nodes keep their meaning.
     */
    for (int i = 0; i < KERNELS; i++)
        inks[i] = palette_add_blend(palette, theme->inks[COLOR_ABSENT], theme->inks[COLOR_MUTED],
                                    0.25 * (i + 1));

    int step = theme->hairline, width = MAX(plot.width / step, 1);
    g_autofree PixelColumn *columns = add_up(self, width);
    unsigned drawn = 0;
    int height = plot.height / (int)self->rows->names->len & ~1;
    for (guint i = 0; i < self->rows->names->len; i++) {
        Rect row = rect_take_top(&plot, height);
        rect_take_bottom(&row, 2 * theme->hairline);
        scene_text(scene, (Rect){title.x, row.y, row.x - title.x - theme->em / 2, row.height},
                   TO_LEFT, FACE_SMALL, theme->inks[COLOR_MUTED], self->rows->names->pdata[i]);
        scene_box(scene, row, theme->inks[COLOR_ABSENT]);
        drawn |= draw_row(scene, &columns[i * width], step, row, inks);
    }
    draw_key(scene, self, title, inks, drawn);
}

const Lane workers_lane = {open_workers, draw_static, .close = close_workers};
