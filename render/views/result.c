/* How a run or a race ended: each run's time as one bar, in the parts of time_parts.h, and a few
 * sentences on the data that it moved. A default movie ends on it. */
#include "render/views/view.h"
#include "replay/explanation/explanation_lines.h"
#include "replay/explanation/result_text.h"

#define HIGHEST_BAR 4.0    /* ems */
#define LEAST_IN_KEY 0.002 /* of a bar: a smaller part cannot be seen */

typedef struct {
    const char *label;
    const Run *run;
    TimeParts parts;
} ResultRow;

typedef struct {
    const RenderContext *context;
    ResultRow rows[LIMIT_RUNS]; /* the shortest run first */
    GPtrArray *sentences;       /* text_list */
    Ink inks[N_TIME_PARTS];
    Legend key;
} ResultView;

static Time length_of(const ResultRow *row)
{
    return interval_length(row->run->window);
}

static gint shortest_first(gconstpointer a, gconstpointer b, gpointer unused)
{
    (void)unused;
    return COMPARE(length_of(a), length_of(b));
}

static void add_inks(ResultView *self, PaletteBuilder *palette)
{
    const Theme *theme = self->context->theme;
    gboolean knows_waits = TRUE;
    for (TimePart part = 0; part < N_TIME_PARTS; part++) {
        gboolean occurs = FALSE;
        for (unsigned i = 0; i < self->context->set->n_runs; i++) {
            occurs |= self->rows[i].parts.shares[part] >= LEAST_IN_KEY;
            knows_waits &= self->rows[i].parts.knows_waits;
        }
        Ink ink = self->inks[part] = palette_add(palette, theme_time_part(theme, part));
        if (!occurs)
            continue;
        palette_request_blends(palette, ink, theme_ink_on(theme, ink), 6);
        legend_add(&self->key, (CellStyle){.fill = ink}, "%s",
                   part == TIME_IDLE && !knows_waits ? "not computing" : time_part_name(part));
    }
}

static int line_height(const Theme *theme)
{
    return fonts_line_height(theme->fonts, FACE_LARGE);
}

static void *open_result(const View *view, const RenderContext *context, PictureSetup *setup,
                         LayoutContent *content, GError **error)
{
    (void)view, (void)error;
    const RunSet *set = context->set;
    const Theme *theme = context->theme;
    ResultView *self = g_new(ResultView, 1);
    *self = (ResultView){context, .key.entries = g_array_new(FALSE, FALSE, sizeof(LegendEntry))};
    gboolean is_estimate = FALSE, on_gpus = TRUE;
    for (unsigned i = 0; i < set->n_runs; i++) {
        const Summary *summary = run_totals_summary(set->runs[i]);
        self->rows[i] = (ResultRow){set->labels[i], set->runs[i], time_parts_of(summary)};
        is_estimate |= summary->total.time_is_estimate;
        on_gpus &= explanation_gpus_work(set->runs[i]);
    }
    text_list_add(setup->notes, "the time of an average %s%s", on_gpus ? "GPU" : "worker",
                  is_estimate ? ", as estimated" : "");
    g_qsort_with_data(self->rows, (gint)set->n_runs, sizeof *self->rows, shortest_first, NULL);
    const ResultRow *last = &self->rows[set->n_runs - 1];
    if (set->n_runs == 1)
        self->sentences = result_text_of_run(last->run);
    else
        self->sentences =
            result_text_of_race((const Run *const[]){self->rows->run, last->run},
                                (const char *const[]){self->rows->label, last->label});
    add_inks(self, setup->palette);

    int least = (int)set->n_runs * line_height(theme) + legend_line_height(theme);
    content->chart_height =
        least + (int)(set->n_runs + 3 + 2 * self->sentences->len) * line_height(theme);
    /* A chart's margins are the least that the layout grants it. */
    content->styles[0] = (PanelStyle){.bottom = least, .worth = 1};
    content->n_panels = content->n_styles = 1;
    return self;
}

static void close_result(void *data)
{
    ResultView *self = data;
    g_ptr_array_unref(self->sentences);
    g_array_unref(self->key.entries);
    g_free(self);
}

static ShortText format_total(const ResultRow *row)
{
    return row->run->simulation ? forecast_format_mark((double)length_of(row))
                                : format_span(length_of(row));
}

/* A part has its share of its run's time, if that fits. */
static void draw_bar(Scene *scene, const ResultView *self, const ResultRow *row, Rect bar)
{
    const Theme *theme = self->context->theme;
    double reached = 0;
    int left = bar.x;
    for (TimePart part = 0; part < N_TIME_PARTS; part++) {
        reached += row->parts.shares[part];
        int right = bar.x + (int)lround(MIN(reached, 1) * bar.width);
        Rect piece = {left, bar.y, right - left, bar.height};
        left = right;
        if (piece.width > 3 * theme->hairline)
            rect_take_right(&piece, theme->hairline);
        if (rect_is_empty(piece) || row->parts.shares[part] < LEAST_IN_KEY)
            continue;
        scene_box(scene, piece, self->inks[part]);
        ShortText share = explanation_percent(row->parts.shares[part]);
        Face face = FACE_LARGE_BOLD;
        if (fonts_width(theme->fonts, face, share.text) + theme->em / 3 > piece.width ||
            piece.height < fonts_size(theme->fonts, face))
            face = FACE_SMALL_BOLD;
        if (fonts_width(theme->fonts, face, share.text) + theme->em / 5 <= piece.width &&
            piece.height >= theme->em)
            scene_text(scene, piece, TO_CENTRE, face, theme_ink_on(theme, self->inks[part]),
                       share.text);
    }
}

static void draw_rows(Scene *scene, const ResultView *self, Rect box)
{
    const Theme *theme = self->context->theme;
    unsigned count = self->context->set->n_runs;
    int height = box.height / (int)count, labels = 0, totals = 0, gap = theme_ems(theme, 0.6);
    Face face =
        height >= fonts_line_height(theme->fonts, FACE_SCORE) ? FACE_SCORE : FACE_LARGE_BOLD;
    for (const ResultRow *row = self->rows; row < self->rows + count; row++) {
        labels = MAX(labels, fonts_width(theme->fonts, FACE_LARGE_BOLD, row->label));
        totals = MAX(totals, fonts_width(theme->fonts, face, format_total(row).text));
    }
    labels = count > 1 ? MIN(labels, box.width / 3) : 0;
    for (const ResultRow *row = self->rows; row < self->rows + count; row++) {
        Rect line = rect_take_top(&box, height);
        rect_take_top(&line, height / 10);
        rect_take_bottom(&line, height / 10);
        if (labels) {
            scene_text(scene, rect_take_left(&line, labels), TO_LEFT, FACE_LARGE_BOLD,
                       theme->inks[COLOR_TEXT], row->label);
            rect_take_left(&line, gap);
        }
        double share = (double)length_of(row) / (double)length_of(&self->rows[count - 1]);
        draw_bar(scene, self, row,
                 rect_take_left(&line, (int)(share * MAX(line.width - totals - gap, 0))));
        rect_take_left(&line, gap);
        scene_text(scene, line, TO_LEFT, face, theme->inks[COLOR_TEXT], format_total(row).text);
    }
}

/* The lines of as many whole sentences as fit in `room`. The caller owns the array. */
static GPtrArray *wrap_sentences(const ResultView *self, Size room)
{
    const Theme *theme = self->context->theme;
    GPtrArray *all = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < self->sentences->len; i++) {
        g_auto(GStrv) lines =
            fonts_wrap(theme->fonts, FACE_LARGE, self->sentences->pdata[i], room.width);
        if ((int)(all->len + g_strv_length(lines)) * line_height(theme) > room.height)
            break;
        for (char **line = lines; *line; line++)
            g_ptr_array_add(all, g_strdup(*line));
    }
    return all;
}

static void draw_static(Scene *scene, void *data, const Layout *layout, const FrameGroup *group)
{
    const ResultView *self = data;
    const Theme *theme = self->context->theme;
    Rect box = layout_panel(layout, group->index, 0);
    int count = (int)self->context->set->n_runs, line = line_height(theme);
    int key = legend_draw(NULL, theme, &self->key, box), spare = box.height - key - count * line;
    if (spare < 0) { /* as on a very narrow canvas */
        draw_rows(scene, self, box);
        return;
    }
    g_autoptr(GPtrArray) lines =
        wrap_sentences(self, (Size){box.width, spare - (count + 1) * line / 2});
    spare -= (int)lines->len * line;
    int more =
        MIN(spare * 3 / 4, count * MAX(theme_ems(theme, HIGHEST_BAR + 2.0 / count) - line, 0));
    spare -= more;

    rect_take_top(&box, spare / 3);
    draw_rows(scene, self, rect_take_top(&box, count * line + more));
    rect_take_top(&box, MIN(spare / 6, line / 3));
    legend_draw(scene, theme, &self->key, rect_take_top(&box, key));
    rect_take_top(&box, spare / 3);
    for (guint i = 0; i < lines->len; i++)
        scene_text(scene, rect_take_top(&box, line), TO_LEFT, FACE_LARGE, theme->inks[COLOR_TEXT],
                   lines->pdata[i]);
}

static const ViewBody body = {
    .open = open_result, .draw_static = draw_static, .close = close_result};

const View result_view = {
    .name = "result",
    .subject = "How the time of an average worker divides",
    .body = &body,
    .needs = KNOWS_TASKS,
    .needs_no_data = TRUE,
    .lacks = view_lacks_path,
    .text_scale = 1.75,
    .suits_finding = TRUE,
    .timeless = TRUE,
};
