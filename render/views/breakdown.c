/* Why one run beats another: each one's loads by cause, and its workers' time. */
#include "render/parts/stacked_bars.h"
#include "render/views/view.h"

#define MOST_NODE_BARS 4 /* that a lone run gets, unless --nodes picks them */
#define MOST_PICKED_BARS 16

enum {
    LOADS_CHART,
    TIME_CHART,
    N_CHARTS
};
enum {
    CAUSE_FIRST,
    CAUSE_PLACEMENT,
    CAUSE_ORDER,
    CAUSE_CHOICES,
    CAUSE_ORDER_OR_CHOICES
};

typedef struct {
    const RenderContext *context;
    BarChart charts[N_CHARTS];
} Breakdown;

static ShortText format_loads(double loads)
{
    return format_count((uint64_t)loads);
}

static ShortText format_time(double time)
{
    return format_span(llround(time));
}

static StackedBar loads_bar(const NodeSummary *sums, int64_t loads)
{
    if (loads == UNKNOWN || sums->first_loads == UNKNOWN || loads < sums->compulsory_loads)
        return (StackedBar){.missing = "unknown"};
    StackedBar bar = {
        .parts = {[CAUSE_FIRST] = sums->first_loads, [CAUSE_PLACEMENT] = sums->placement_loads}};
    if (sums->choice_loads == UNKNOWN) {
        bar.parts[CAUSE_ORDER_OR_CHOICES] = loads - sums->compulsory_loads;
    } else {
        bar.parts[CAUSE_ORDER] = sums->order_loads;
        bar.parts[CAUSE_CHOICES] = sums->choice_loads;
    }
    return bar;
}

/* The time of an average worker, so that the bar is as long as the run. */
static StackedBar time_bar(const Run *run, const NodeSummary *sums)
{
    if (sums->time[ACTIVITY_IDLE] == UNKNOWN)
        return (StackedBar){.missing = "unknown: no waits were recorded"};
    StackedBar bar = {0};
    double all = 0;
    for (Activity activity = 0; activity < N_ACTIVITIES; activity++)
        all += (double)MAX(sums->time[activity], 0);
    for (Activity activity = 0; activity < N_ACTIVITIES && all > 0; activity++)
        bar.parts[activity] =
            (double)MAX(sums->time[activity], 0) / all * (double)interval_length(run->window);
    return bar;
}

static void add_bars(Breakdown *self, PictureSetup *setup, const Run *run, const NodeSummary *sums,
                     int64_t loads, const char *name, gboolean minor)
{
    StackedBar bars[N_CHARTS] = {loads_bar(sums, loads), time_bar(run, sums)};
    /* A simulation says nothing of time, so it has no bar there. */
    for (int chart = 0; chart < (run->simulation ? TIME_CHART : N_CHARTS); chart++) {
        bars[chart].name = name;
        bars[chart].minor = minor;
        g_array_append_val(self->charts[chart].bars, bars[chart]);
    }
    if (sums->time_is_estimate && !bars[TIME_CHART].missing)
        text_list_add(setup->notes, "times are estimates");
    if (sums->time[ACTIVITY_MAKING_ROOM] == UNKNOWN && !bars[TIME_CHART].missing)
        text_list_add(setup->notes, "making room was not recorded");
    if (sums->evictions != 0)
        self->charts[LOADS_CHART].part_names[CAUSE_CHOICES] = "eviction and prefetch choices";
    if (sums->approximate)
        text_list_add(setup->notes, "order and choices are approximate: tiles differ in size");
}

/* With --nodes, the bars are of those nodes alone. A lone run of a few nodes has both kinds. */
static void add_run(Breakdown *self, PictureSetup *setup, unsigned index)
{
    const RunSet *set = self->context->set;
    const GArray *picked = self->context->options->selection.nodes;
    const Run *run = set->runs[index];
    g_autoptr(Summary) summary = summary_new(run);
    g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t i = 0; i < run->n_nodes; i++)
        if (summary->nodes[i].tasks > 0 &&
            (picked->len ? set->picked_nodes[index][i]
                         : node_kind_does_work(run->nodes[i].kind, run->busy_kinds)))
            g_array_append_val(nodes, i);
    if (picked->len == 0) {
        gboolean split = set->n_runs == 1 && nodes->len > 1 && nodes->len <= MOST_NODE_BARS;
        add_bars(self, setup, run, &summary->total, summary->worked_loads,
                 split ? "All" : set->labels[index], FALSE);
        g_array_set_size(nodes, split ? nodes->len : 0);
    } else if (nodes->len > MOST_PICKED_BARS / set->n_runs) {
        g_array_set_size(nodes, MOST_PICKED_BARS / set->n_runs);
        text_list_add(setup->notes, "the first %u nodes that were picked", nodes->len);
    }
    for (guint i = 0; i < nodes->len; i++) {
        uint32_t node = g_array_index(nodes, uint32_t, i);
        const char *name = run->nodes[node].name;
        add_bars(self, setup, run, &summary->nodes[node], summary->nodes[node].loads,
                 set->n_runs > 1 ? text_intern_printf("%s · %s", set->labels[index], name) : name,
                 picked->len == 0);
    }
}

static void describe_charts(Breakdown *self, PaletteBuilder *palette)
{
    const RenderContext *context = self->context;
    const Theme *theme = context->theme;
    gboolean gpus = context->options->selection.nodes->len == 0;
    for (unsigned r = 0; r < context->set->n_runs; r++)
        gpus &= node_kind_does_work(NODE_GPU, context->set->runs[r]->busy_kinds);
    BarChart *loads = &self->charts[LOADS_CHART], *time = &self->charts[TIME_CHART];
    *loads =
        (BarChart){gpus ? "Loads into the GPUs, by cause" : "Loads, by cause",
                   {"first load", "placement", "task order", "other choices", "order or choices"},
                   .format = format_loads};
    for (unsigned cause = CAUSE_FIRST; cause <= CAUSE_ORDER; cause++)
        loads->inks[cause] = palette_add(palette, theme_shade(theme, cause));
    loads->inks[CAUSE_CHOICES] = theme->inks[COLOR_EVICTION];
    loads->inks[CAUSE_ORDER_OR_CHOICES] =
        palette_add(palette, theme_pale(theme, theme->inks[COLOR_EVICTION]));
    *time = (BarChart){gpus ? "Time of an average GPU" : "Time of an average worker",
                       .format = format_time};
    for (Activity activity = 0; activity < N_ACTIVITIES; activity++) {
        time->part_names[activity] = activity_name(activity);
        time->inks[activity] = palette_add(palette, theme_activity(theme, activity));
    }
    for (BarChart *chart = loads; chart <= time; chart++) {
        chart->bars = g_array_new(FALSE, FALSE, sizeof(StackedBar));
        for (int part = 0; part < MOST_BAR_PARTS && chart->inks[part]; part++)
            palette_request_blends(palette, chart->inks[part],
                                   theme_ink_on(theme, chart->inks[part]), 8);
    }
}

static int spacing(const Theme *theme)
{
    return theme_ems(theme, 0.8 + 1.7 * theme->roominess);
}

/* Of both charts, one above the other or side by side. */
static int count_charts(const Breakdown *self)
{
    return self->charts[TIME_CHART].bars->len > 0 ? N_CHARTS : 1;
}

static int chart_width(const Breakdown *self, int width, gboolean stacked)
{
    return stacked || count_charts(self) == 1 ? width : (width - spacing(self->context->theme)) / 2;
}

/* Of the charts, one above the other or side by side. */
static int height_for(const Breakdown *self, int width, gboolean stacked, int row_height)
{
    const Theme *theme = self->context->theme;
    int height = 0;
    for (int chart = 0; chart < count_charts(self); chart++) {
        int own = bar_chart_height(&self->charts[chart], theme, chart_width(self, width, stacked),
                                   row_height);
        height = stacked ? height + own + (chart > 0 ? spacing(theme) : 0) : MAX(height, own);
    }
    return height;
}

static void close_breakdown(void *data)
{
    Breakdown *self = data;
    for (int chart = 0; chart < N_CHARTS; chart++)
        g_array_unref(self->charts[chart].bars);
    g_free(self);
}

static void *open_breakdown(const View *view, const RenderContext *context, PictureSetup *setup,
                            LayoutContent *content, GError **error)
{
    (void)view;
    const Theme *theme = context->theme;
    Breakdown *self = g_new0(Breakdown, 1);
    self->context = context;
    describe_charts(self, setup->palette);
    for (unsigned r = 0; r < context->set->n_runs; r++)
        add_run(self, setup, r);
    if (self->charts->bars->len == 0) {
        (void)fail(error, "none of these nodes ran a task, so there is nothing to break down; pick "
                          "others with --nodes");
        close_breakdown(self);
        return NULL;
    }
    int width = theme->size.width - theme_ems(theme, theme->per_point ? 0.4 : 5.4);
    content->chart_height = height_for(self, width, width < theme_ems(theme, 64),
                                       theme_ems(theme, 1.7 + 0.9 * theme->roominess));
    /* A chart's margins are the least that the layout grants it. */
    content->styles[0] =
        (PanelStyle){.bottom = height_for(self, width, FALSE, theme->em), .worth = 1};
    content->n_panels = content->n_styles = 1;
    return self;
}

/* The charts stand side by side only if their rows would otherwise be cramped. */
static void draw_static(Scene *scene, void *data, const Layout *layout, const FrameGroup *group)
{
    const Breakdown *self = data;
    const Theme *theme = self->context->theme;
    Rect box = layout_panel(layout, group->index, 0);
    gboolean stacked = height_for(self, box.width, TRUE, theme_ems(theme, 1.4)) <= box.height;
    int n_rows = (int)(self->charts[LOADS_CHART].bars->len +
                       (stacked ? self->charts[TIME_CHART].bars->len : 0));
    int headings = height_for(self, box.width, stacked, 0);
    int row_height = MIN((box.height - headings) / n_rows, theme_ems(theme, 7));
    int spare = box.height - height_for(self, box.width, stacked, row_height);
    int width = chart_width(self, box.width, stacked);
    rect_take_top(&box, spare / 3);
    for (const BarChart *chart = self->charts; chart < self->charts + count_charts(self); chart++) {
        /* Side by side, the rows of both are level, however many lines each key takes. */
        int height = stacked ? bar_chart_height(chart, theme, width, row_height)
                             : headings + row_height * (int)chart->bars->len;
        bar_chart_draw(scene, chart, theme, (Rect){box.x, box.y, width, height}, row_height);
        if (stacked)
            rect_take_top(&box, height + spacing(theme) + spare / 3);
        else
            box.x += width + spacing(theme);
    }
}

static const ViewBody body = {
    .open = open_breakdown, .draw_static = draw_static, .close = close_breakdown};

const View breakdown_view = {
    .name = "breakdown",
    .subject = "Loads by cause",
    .body = &body,
    .needs = KNOWS_OPERANDS,
    .needs_tiles = TRUE,
    .timeless = TRUE,
};
