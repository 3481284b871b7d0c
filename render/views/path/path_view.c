/* The workers' lanes with the path drawn through them, and under them the path added up. A lone run
 * that is short of memory also gets the use of that. */
#include "render/parts/lane.h"
#include "render/parts/stacked_bars.h"
#include "render/views/path/memory_band.h"
#include "render/views/path/path_lanes.h"
#include "render/views/view.h"
#include "replay/explanation/explanation_lines.h"
#include "replay/explanation/finding.h"

#define MOST_ROWS 32

/* Heights, in ems. */
#define LEAST_ROW 1.3
#define GREATEST_ROW 16.0
#define USUAL_ROW 2.2

/* The memory's band is as high as this many rows. */
#define MEMORY_ROWS 1.5

typedef struct {
    const RenderContext *context;
    Summary *summaries[LIMIT_RUNS];
    PathTotals *paths[LIMIT_RUNS];
    BarChart bars;
    PathInks inks;
    MemoryInks memory_inks;
    gboolean has_memory;
} PathView;

static ShortText format_time(double time)
{
    return format_span(llround(time));
}

static void close_path(void *data)
{
    PathView *self = data;
    for (unsigned i = 0; i < self->context->set->n_runs; i++) {
        summary_free(self->summaries[i]);
        path_totals_free(self->paths[i]);
    }
    g_array_unref(self->bars.bars);
    g_free(self);
}

static void add_run(PathView *self, unsigned index)
{
    const Schedule *schedule = self->context->schedule;
    const RunSet *set = self->context->set;
    const Run *run = set->runs[index];
    Scope scope = WHOLE_RUN;
    if (schedule_is_zoomed(schedule))
        scope.interval = (Interval){schedule_from_lead(schedule, run, schedule->axis.start),
                                    schedule_from_lead(schedule, run, schedule->axis.end)};
    self->summaries[index] = summary_new_within(run, scope);
    self->paths[index] = path_totals_new(run, self->summaries[index]->window);
    StackedBar bar = {.name = set->n_runs > 1 ? set->labels[index] : "",
                      .format = run->simulation ? forecast_format_mark : NULL};
    for (PathKind kind = 0; kind < N_PATH_KINDS; kind++)
        bar.parts[kind] = (double)self->paths[index]->times[kind];
    g_array_append_val(self->bars.bars, bar);
}

static int gap_height(const Theme *theme)
{
    return theme_ems(theme, 0.3 + 0.7 * theme->roominess);
}

static int small_line(const Theme *theme)
{
    return fonts_line_height(theme->fonts, FACE_SMALL) + theme->em / 4;
}

static int bar_height(const PathView *self)
{
    const Theme *theme = self->context->theme;
    return theme_ems(theme, 1.4 + 2.4 * theme->roominess / self->context->set->n_runs);
}

static int ribbon_height(const PathView *self)
{
    const Theme *theme = self->context->theme;
    return even_up(
        theme_ems(theme, LEAST_ROW + 0.8 * theme->roominess / self->context->set->n_runs));
}

/* The parts that give way where height is short, from the first to go. */
typedef struct {
    gboolean memory, bars;
} PathParts;

/* The line above a run's lanes. A lone run's is a detail. */
static int heading_height(const RenderContext *context)
{
    gboolean is_shown = context->set->n_runs > 1 || options_show(context->options, PART_DETAILS);
    return is_shown ? fonts_line_height(context->theme->fonts, FACE_BODY) : 0;
}

/* Of all but the workers' rows and the memory's band. */
static int fixed_height(const PathView *self, int width, PathParts parts)
{
    const Theme *theme = self->context->theme;
    int of_run = heading_height(self->context) + gap_height(theme) + ribbon_height(self);
    int n_runs = (int)self->context->set->n_runs;
    int height = n_runs * of_run + (n_runs - 1) * gap_height(theme) + small_line(theme);
    if (parts.memory)
        height += gap_height(theme) + small_line(theme);
    if (parts.bars)
        height += gap_height(theme) + bar_chart_height(&self->bars, theme, width, bar_height(self));
    else
        height += small_line(theme); /* for a key */
    return height;
}

static int count_rows(const PathView *self, int most)
{
    WorkerRows *rows = worker_rows_new(self->context->set, most, FALSE);
    int count = (int)rows->names->len;
    worker_rows_free(rows);
    return count;
}

static void *open_path(const View *view, const RenderContext *context, PictureSetup *setup,
                       LayoutContent *content, GError **error)
{
    (void)view;
    (void)error;
    const Theme *theme = context->theme;
    PathView *self = g_new(PathView, 1);
    *self = (PathView){context,
                       .bars = {.title = "The path, by what it was doing",
                                .format = format_time,
                                .bars = g_array_new(FALSE, FALSE, sizeof(StackedBar))},
                       .inks = path_inks_add(theme, setup->palette),
                       .memory_inks = memory_inks_add(theme, setup->palette)};
    for (PathKind kind = 0; kind < N_PATH_KINDS; kind++) {
        self->bars.part_names[kind] = path_kind_name(kind);
        self->bars.inks[kind] = self->inks.kinds[kind];
    }
    for (unsigned i = 0; i < context->set->n_runs; i++)
        add_run(self, i);
    MemoryShares shares;
    self->has_memory = context->set->n_runs == 1 && finding_of_memory(self->summaries[0], &shares);

    int width = theme->size.width - 2 * content->margin, n_rows = count_rows(self, MOST_ROWS / 2);
    content->chart_height =
        fixed_height(self, width, (PathParts){self->has_memory, TRUE}) +
        (int)((n_rows + MEMORY_ROWS * self->has_memory) *
              even_up(theme_ems(theme, n_rows > LIMIT_RUNS ? LEAST_ROW : USUAL_ROW)));
    /* A chart's margins are the least that the layout grants it. */
    content->styles[0] =
        (PanelStyle){.bottom = fixed_height(self, width, (PathParts){FALSE, FALSE}) +
                               count_rows(self, 1) * theme_ems(theme, LEAST_ROW) - theme->em,
                     .worth = 1};
    content->n_panels = content->n_styles = 1;
    return self;
}

/* "80% of this run is 18 messages, one after another"; or NULL if the window has none of the run.
 */
static const char *finding_of(const PathView *self, unsigned run, const char *subject)
{
    if (self->paths[run]->length == 0)
        return NULL;
    PathFinding finding = finding_of_path(self->summaries[run], self->paths[run]);
    return text_intern_printf("%s of %s is %s", explanation_percent(finding.share).text, subject,
                              finding.what);
}

static const char *headline(const void *data, int width)
{
    const PathView *self = data;
    const RenderContext *context = self->context;
    const char *finding =
        finding_of(self, 0, schedule_is_zoomed(context->schedule) ? "this part" : "this run");
    if (context->set->n_runs > 1 || !finding)
        return NULL;
    const char *sentence = text_intern_printf("%c%s", g_ascii_toupper(*finding), finding + 1);
    return fonts_width(context->theme->fonts, FACE_TITLE, sentence) <= width ? sentence : NULL;
}

/* The line above a run's lanes. It says what the title does not, as far as it fits. */
static void draw_heading(Scene *scene, const PathView *self, unsigned run, Rect line)
{
    const RenderContext *context = self->context;
    const Theme *theme = context->theme;
    gboolean is_told = options_leave_title_open(context->options) && headline(self, line.width);
    const char *finding = is_told ? NULL : finding_of(self, run, "it");
    const char *took = text_intern_printf(
        "%s%s %s %s.", schedule_is_zoomed(context->schedule) ? "This part of " : "",
        context->set->labels[run], context->set->runs[run]->simulation ? "would take" : "took",
        forecast_format_span(context->set->runs[run]->forecast, self->paths[run]->length).text);
    const char *choices[] = {
        text_intern_printf("%.*s: %s.", (int)strlen(took) - 1, took, finding ? finding : ""),
        text_intern_printf("%s Its path is what each step waited for last; tasks off the path "
                           "are pale.",
                           took),
        text_intern_printf("%s Tasks off the path are pale.", took), took};
    size_t choice = finding ? 0 : 1;
    while (choice + 1 < G_N_ELEMENTS(choices) &&
           fonts_width(theme->fonts, FACE_BODY, choices[choice]) > line.width)
        choice++;
    scene_text(scene, line, TO_LEFT, FACE_BODY,
               theme->inks[context->set->n_runs > 1 ? COLOR_TEXT : COLOR_MUTED], choices[choice]);
}

/* How the body's height is shared. */
typedef struct {
    WorkerRows *rows;
    PathParts parts;
    int row_height, names_width;
    int spare; /* the height that even the greatest rows leave */
    Face face; /* of the rows' names */
} PathLayout;

static PathLayout lay_out(const PathView *self, Rect box)
{
    const Theme *theme = self->context->theme;
    int least_row = theme_ems(theme, LEAST_ROW);
    /* A part goes before each run has fewer than four rows, or all that it has. */
    int wanted = count_rows(self, 4 * (int)self->context->set->n_runs);
    gboolean details = options_show(self->context->options, PART_DETAILS);
    PathParts parts = {self->has_memory && details, details};
    if (fixed_height(self, box.width, parts) + (wanted + 2 * MEMORY_ROWS) * least_row > box.height)
        parts.memory = FALSE;
    if (fixed_height(self, box.width, parts) + count_rows(self, 1) * least_row > box.height)
        parts.bars = FALSE;
    double spare = box.height - fixed_height(self, box.width, parts);
    double memory_rows = MEMORY_ROWS * parts.memory;
    int most = CLAMP((int)(spare / least_row - 2 * memory_rows), 1, MOST_ROWS);
    PathLayout layout = {.rows = worker_rows_new(self->context->set, most, FALSE), .parts = parts};
    layout.row_height = MIN((int)(spare / (MAX(layout.rows->names->len, 1) + memory_rows)),
                            theme_ems(theme, GREATEST_ROW));
    layout.spare = (int)(spare - layout.row_height * (layout.rows->names->len + memory_rows));
    gboolean is_roomy = layout.row_height >= 2 * theme->em && theme->roominess > 0.5;
    layout.face = is_roomy ? FACE_BODY : FACE_SMALL;
    layout.names_width = MAX(worker_rows_names_width(layout.rows, theme->fonts, layout.face),
                             fonts_width(theme->fonts, layout.face + 1, "The path"));
    layout.names_width = MIN(layout.names_width + theme->em, box.width / 4);
    return layout;
}

/* Names the row at its left, and returns the rest of it. */
static Rect name_row(Scene *scene, const PathView *self, const PathLayout *layout, Rect row,
                     Face face, const char *name)
{
    const Theme *theme = self->context->theme;
    Rect room = rect_take_left(&row, layout->names_width);
    rect_take_right(&room, theme->em / 2);
    scene_text(scene, room, TO_LEFT, face, theme->inks[COLOR_TEXT], name);
    return row;
}

/* Takes their room from the top of `box`. */
static void draw_runs(Scene *scene, const PathView *self, const PathLayout *layout, Rect *box)
{
    const RenderContext *context = self->context;
    const Theme *theme = context->theme;
    const WorkerRows *rows = layout->rows;
    g_autofree Rect *boxes = g_new0(Rect, rows->names->len + 1);
    for (guint run = 0, i = 0; run < context->set->n_runs; run++) {
        int gap = gap_height(theme);
        rect_take_top(box, run > 0 ? gap + gap / 2 : 0);
        if (heading_height(context) > 0)
            draw_heading(scene, self, run, rect_take_top(box, heading_height(context)));
        rect_take_top(box, run > 0 ? gap - gap / 2 : gap);
        for (; i < rows->ends[run]; i++) {
            Rect row = rect_take_top(box, layout->row_height);
            rect_take_bottom(&row, MAX(layout->row_height / 4 - theme->em / 4, theme->hairline));
            boxes[i] = name_row(scene, self, layout, row, layout->face, rows->names->pdata[i]);
        }
        Rect ribbon = name_row(scene, self, layout, rect_take_top(box, ribbon_height(self)),
                               layout->face + 1, "The path");
        path_ribbon_draw(scene, context, run, ribbon, &self->inks);
    }
    if (rows->names->len > 0)
        path_lanes_draw(scene, context, rows, boxes, &self->inks);
}

/* In the place of the bars, which have their own. */
static void draw_key(Scene *scene, const PathView *self, Rect line)
{
    for (PathKind kind = 0; kind < N_PATH_KINDS; kind++) {
        gboolean occurs = FALSE;
        for (unsigned i = 0; i < self->context->set->n_runs; i++)
            occurs |= (double)self->paths[i]->times[kind] >
                      NOTABLE_SHARE * (double)self->paths[i]->length;
        if (occurs)
            lane_draw_key(scene, self->context->theme, &line, self->inks.kinds[kind],
                          path_kind_name(kind));
    }
}

static void draw_static(Scene *scene, void *data, const Layout *panels, const FrameGroup *group)
{
    const PathView *self = data;
    const RenderContext *context = self->context;
    const Theme *theme = context->theme;
    Rect box = layout_panel(panels, group->index, 0);
    PathLayout layout = lay_out(self, box);
    rect_take_top(&box, layout.spare / 3);
    draw_runs(scene, self, &layout, &box);
    if (layout.parts.memory) {
        rect_take_top(&box, gap_height(theme));
        Rect key = rect_take_top(&box, small_line(theme));
        rect_take_left(&key, theme->roominess > 0.5 ? layout.names_width : 0);
        Rect band = rect_take_top(&box, (int)(MEMORY_ROWS * layout.row_height));
        memory_band_draw(scene, context, self->summaries[0], key,
                         name_row(scene, self, &layout, band, layout.face + 1, "Memory"),
                         &self->memory_inks);
    }
    Rect line = rect_take_top(&box, small_line(theme)), axis = line;
    rect_take_left(&axis, layout.names_width);
    lane_draw_time_axis(scene, context, axis, line);
    if (layout.parts.bars) {
        rect_take_top(&box, gap_height(theme) + layout.spare / 3);
        box.height = bar_chart_height(&self->bars, theme, box.width, bar_height(self));
        bar_chart_draw(scene, &self->bars, theme, box, bar_height(self), context->set->n_runs > 1);
    } else {
        draw_key(scene, self, rect_take_top(&box, small_line(theme)));
    }
    worker_rows_free(layout.rows);
}

static const ViewBody body = {
    .open = open_path, .draw_static = draw_static, .close = close_path, .headline = headline};

const View path_view = {
    .name = "path",
    .subject = "What each step waited for last",
    .body = &body,
    .needs = KNOWS_TASKS,
    .needs_no_data = TRUE,
    .lacks = view_lacks_path,
    .timeless = TRUE,
    .has_time_axis = TRUE,
};
