/* Why one run beats another: each one's loads by cause, and its workers' time. */
#include "render/views/breakdown_bars.h"
#include "render/views/view.h"

typedef struct {
    const RenderContext *context;
    BarChart charts[N_CHARTS];
} Breakdown;

static int spacing(const Theme *theme)
{
    return theme_ems(theme, 0.8 + 1.7 * theme->roominess);
}

/* Of both charts, one above the other or side by side. */
static int count_charts(const Breakdown *self)
{
    return self->charts[TIME_CHART].bars->len > 0 ? N_CHARTS : 1;
}

/* Side by side, charts with the same rows name them once. */
static gboolean shares_names(const Breakdown *self, gboolean stacked)
{
    return !stacked && self->charts[LOADS_CHART].bars->len == self->charts[TIME_CHART].bars->len;
}

/* Side by side, the bars of both get the same room, as far as the second's title allows. */
static int chart_width(const Breakdown *self, int chart, int width, gboolean stacked)
{
    const Theme *theme = self->context->theme;
    if (stacked || count_charts(self) == 1)
        return width;
    int both = width - spacing(theme), second = both / 2;
    if (shares_names(self, stacked)) {
        int names = bar_chart_names_width(self->charts, theme, both * 3 / 4, theme->em),
            title = fonts_width(theme->fonts, FACE_LARGE_BOLD, self->charts[TIME_CHART].title);
        second = MIN(MAX((both - names) / 2, title), second);
    }
    return chart == TIME_CHART ? second : both - second;
}

/* Of the charts, one above the other or side by side. */
static int height_for(const Breakdown *self, int width, gboolean stacked, int row_height)
{
    const Theme *theme = self->context->theme;
    int height = 0;
    for (int chart = 0; chart < count_charts(self); chart++) {
        int own = bar_chart_height(&self->charts[chart], theme,
                                   chart_width(self, chart, width, stacked), row_height);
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

/* Takes over the charts, which have bars unless there was an error. */
static void *open_with(const BarChart charts[N_CHARTS], const RenderContext *context,
                       LayoutContent *content)
{
    const Theme *theme = context->theme;
    Breakdown *self = g_new(Breakdown, 1);
    *self = (Breakdown){context, {charts[LOADS_CHART], charts[TIME_CHART]}};
    if (charts->bars->len == 0) {
        close_breakdown(self);
        return NULL;
    }
    int width = theme->size.width - theme_ems(theme, theme->per_point ? 0.4 : 5.4);
    gboolean has_many = self->charts->bars->len > LIMIT_RUNS;
    content->chart_height = height_for(
        self, width, width < theme_ems(theme, 64),
        theme_ems(theme, has_many ? 1.4 + 0.5 * theme->roominess : 1.7 + 0.9 * theme->roominess));
    /* A chart's margins are the least that the layout grants it. */
    content->styles[0] =
        (PanelStyle){.bottom = height_for(self, width, FALSE, theme->em), .worth = 1};
    content->n_panels = content->n_styles = 1;
    return self;
}

static void *open_runs(const View *view, const RenderContext *context, PictureSetup *setup,
                       LayoutContent *content, GError **error)
{
    (void)view;
    BarChart charts[N_CHARTS];
    breakdown_bars_of_runs(charts, context, setup, error);
    return open_with(charts, context, content);
}

static void *open_chart(const Campaign *campaign, const RenderContext *context, PictureSetup *setup,
                        LayoutContent *content, GError **error)
{
    BarChart charts[N_CHARTS];
    breakdown_bars_of_campaign(charts, campaign, context->theme, setup, error);
    return open_with(charts, context, content);
}

/* The charts stand side by side only if their rows would otherwise be cramped. */
static void draw_static(Scene *scene, void *data, const Layout *layout, const FrameGroup *group)
{
    const Breakdown *self = data;
    const Theme *theme = self->context->theme;
    Rect box = layout_panel(layout, group->index, 0);
    gboolean stacked = height_for(self, box.width, TRUE, theme_ems(theme, 1.4)) <= box.height;
    double n_rows = bar_chart_rows(&self->charts[LOADS_CHART]) +
                    (stacked ? bar_chart_rows(&self->charts[TIME_CHART]) : 0);
    int headings = height_for(self, box.width, stacked, 0);
    int row_height = MIN((int)((box.height - headings) / n_rows), theme_ems(theme, 7));
    int spare = box.height - height_for(self, box.width, stacked, row_height);
    int whole_width = box.width;
    rect_take_top(&box, spare / 3);
    for (const BarChart *chart = self->charts; chart < self->charts + count_charts(self); chart++) {
        int index = (int)(chart - self->charts),
            width = chart_width(self, index, whole_width, stacked);
        /* Side by side, the rows of both are level, however many lines each key takes. */
        int height = stacked ? bar_chart_height(chart, theme, width, row_height)
                             : headings + (int)(row_height * bar_chart_rows(chart));
        bar_chart_draw(scene, chart, theme, (Rect){box.x, box.y, width, height}, row_height,
                       index == LOADS_CHART || !shares_names(self, stacked));
        if (stacked)
            rect_take_top(&box, height + spacing(theme) + spare / 3);
        else
            box.x += width + spacing(theme);
    }
}

static const ViewBody body = {.open = open_runs,
                              .open_chart = open_chart,
                              .draw_static = draw_static,
                              .close = close_breakdown};

const View breakdown_view = {
    .name = "breakdown",
    .subject = "Loads by cause",
    .body = &body,
    .needs = KNOWS_OPERANDS,
    .needs_tiles = TRUE,
    .timeless = TRUE,
};
