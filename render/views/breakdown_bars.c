#include "render/views/breakdown_bars.h"

#include "replay/campaign/groups.h"

#define MOST_NODE_BARS 4 /* that a lone run gets, unless --nodes picks them */
#define MOST_PICKED_BARS 16

enum {
    CAUSE_FIRST,
    CAUSE_PLACEMENT,
    CAUSE_ORDER,
    CAUSE_CHOICES,
    CAUSE_ORDER_OR_CHOICES
};

/* What a row's two bars are made from. NAN is unknown. */
typedef struct {
    double loads; /* of the working nodes */
    double first_loads, placement_loads, order_loads, choice_loads, evictions;
    double time[N_ACTIVITIES], makespan; /* in nanoseconds */
    gboolean knows_times, is_simulated, approximate, time_is_estimate;
} BarFigures;

static ShortText format_loads(double loads)
{
    return format_count((uint64_t)fmin(loads, 0x1p63));
}

static ShortText format_time(double time)
{
    return format_span(llround(fmin(time, 0x1p62)));
}

static StackedBar loads_bar(const BarFigures *figures)
{
    double avoidable = figures->loads - figures->first_loads - figures->placement_loads;
    if (!(avoidable >= 0))
        return (StackedBar){.missing = "unknown"};
    StackedBar bar = {
        .parts = {
            [CAUSE_FIRST] = figures->first_loads, [CAUSE_PLACEMENT] = figures->placement_loads}};
    if (isnan(figures->choice_loads)) {
        bar.parts[CAUSE_ORDER_OR_CHOICES] = avoidable;
    } else {
        bar.parts[CAUSE_ORDER] = figures->order_loads;
        bar.parts[CAUSE_CHOICES] = figures->choice_loads;
    }
    return bar;
}

/* The time of an average worker, so that the bar is as long as the run. */
static StackedBar time_bar(const BarFigures *figures)
{
    if (isnan(figures->time[ACTIVITY_IDLE]))
        return (StackedBar){.missing = "unknown: no waits were recorded"};
    StackedBar bar = {.format = figures->is_simulated ? forecast_format_mark : NULL};
    double all = 0;
    for (Activity activity = 0; activity < N_ACTIVITIES; activity++)
        all += fmax(figures->time[activity], 0);
    for (Activity activity = 0; activity < N_ACTIVITIES && all > 0; activity++)
        bar.parts[activity] = fmax(figures->time[activity], 0) / all * figures->makespan;
    return bar;
}

/* `names` has the bars' names and nothing else. */
static void add_bars(BarChart charts[N_CHARTS], PictureSetup *setup, const BarFigures *figures,
                     StackedBar names)
{
    StackedBar bars[N_CHARTS] = {loads_bar(figures), time_bar(figures)};
    for (int chart = 0; chart < (figures->knows_times ? N_CHARTS : TIME_CHART); chart++) {
        bars[chart].name = names.name;
        bars[chart].minor = names.minor;
        g_array_append_val(charts[chart].bars, bars[chart]);
    }
    if (figures->time_is_estimate && !bars[TIME_CHART].missing)
        text_list_add(setup->notes, "times are estimates");
    if (isnan(figures->time[ACTIVITY_MAKING_ROOM]) && !bars[TIME_CHART].missing)
        text_list_add(setup->notes, "making room was not recorded");
    if (figures->evictions != 0)
        charts[LOADS_CHART].part_names[CAUSE_CHOICES] = "eviction and prefetch choices";
    if (figures->approximate)
        text_list_add(setup->notes, "order and choices are approximate: tiles differ in size");
}

static BarFigures figures_of_nodes(const Run *run, const NodeSummary *sums, int64_t loads)
{
    BarFigures figures = {.loads = summary_real(loads),
                          .first_loads = summary_real(sums->first_loads),
                          .placement_loads = summary_real(sums->placement_loads),
                          .order_loads = summary_real(sums->order_loads),
                          .choice_loads = summary_real(sums->choice_loads),
                          .evictions = summary_real(sums->evictions),
                          .makespan = (double)interval_length(run->window),
                          .knows_times = run_knows(run, KNOWS_TIMES),
                          .is_simulated = run->simulation != NULL,
                          .approximate = sums->approximate,
                          .time_is_estimate = sums->time_is_estimate};
    for (Activity activity = 0; activity < N_ACTIVITIES; activity++)
        figures.time[activity] = summary_real(sums->time[activity]);
    return figures;
}

/* With --nodes, the bars are of those nodes alone. A lone run of a few nodes has both kinds. */
static void add_run(BarChart charts[N_CHARTS], const RenderContext *context, PictureSetup *setup,
                    unsigned index)
{
    const RunSet *set = context->set;
    const GArray *named_nodes = context->options->selection.nodes;
    const Run *run = set->runs[index];
    const Summary *summary = run_summary(run);
    g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t i = 0; i < run->n_nodes; i++)
        if (summary->nodes[i].tasks > 0 &&
            (named_nodes->len ? set->selected_nodes[index][i]
                              : node_kind_does_work(run->nodes[i].kind, run->busy_kinds)))
            g_array_append_val(nodes, i);
    BarFigures figures = figures_of_nodes(run, &summary->total, summary->worked_loads);
    if (named_nodes->len == 0) {
        gboolean split = nodes->len > 1 && nodes->len <= MOST_NODE_BARS;
        add_bars(charts, setup, &figures, (StackedBar){.name = split ? "All" : set->labels[index]});
        g_array_set_size(nodes, split ? nodes->len : 0);
    } else if (nodes->len > MOST_PICKED_BARS / set->n_runs) {
        g_array_set_size(nodes, MOST_PICKED_BARS / set->n_runs);
        text_list_add(setup->notes, "the first %u nodes that were picked", nodes->len);
    }
    for (guint i = 0; i < nodes->len; i++) {
        uint32_t node = g_array_index(nodes, uint32_t, i);
        const char *name = run->nodes[node].name;
        figures = figures_of_nodes(run, &summary->nodes[node], summary->nodes[node].loads);
        add_bars(charts, setup, &figures,
                 (StackedBar){set->n_runs > 1
                                  ? text_intern_printf("%s · %s", set->labels[index], name)
                                  : name,
                              .minor = named_nodes->len == 0});
    }
}

/* Medians of the parts would not add up. So the loads are those of the run with the median loads,
 * and the time is that of the run with the median makespan. */
static BarFigures figures_of_repeats(const RunGroup *repeats)
{
    const RunFigures *by_loads = group_median_run(repeats, COLUMN_LOADS),
                     *by_time = group_median_run(repeats, COLUMN_MAKESPAN);
    const double *loads = by_loads->values;
    BarFigures figures = {.loads = loads[COLUMN_LOADS] - loads[COLUMN_OTHER_LOADS],
                          .first_loads = loads[COLUMN_FIRST_LOADS],
                          .placement_loads = loads[COLUMN_PLACEMENT_LOADS],
                          .order_loads = loads[COLUMN_ORDER_LOADS],
                          .choice_loads = loads[COLUMN_CHOICE_LOADS],
                          .evictions = loads[COLUMN_EVICTIONS],
                          .makespan = by_time->values[COLUMN_MAKESPAN] * MILLISECOND,
                          .knows_times = by_time->knows_times,
                          .is_simulated = by_time->caveats.simulation != NULL,
                          .approximate = by_loads->approximate,
                          .time_is_estimate = by_time->time_is_estimate};
    for (Activity activity = 0; activity < N_ACTIVITIES; activity++)
        figures.time[activity] = by_time->values[COLUMN_TIMES + activity] * MILLISECOND;
    return figures;
}

/* Names the group of bars from `first` on, with a setting on each row if there are enough. */
static void name_group(GArray *bars, guint first, const char *name)
{
    g_auto(GStrv) lines = g_strsplit(name, ", ", (int)(bars->len - first));
    for (guint i = 0; lines[i]; i++)
        g_array_index(bars, StackedBar, first + i).group =
            text_intern_printf("%s%s", lines[i], lines[i + 1] ? "," : "");
    g_array_index(bars, StackedBar, first).starts_group = TRUE;
}

/* A bar for each of `by`; or where that is empty, for each setting. */
static void add_group(BarChart charts[N_CHARTS], const Campaign *campaign, PictureSetup *setup,
                      const RunGroup *group)
{
    g_autoptr(GArray) settings = campaign_settings(campaign, NULL);
    g_autoptr(GArray) bars =
        groups_by(campaign, group, campaign->by->len ? campaign->by : settings);
    guint first[N_CHARTS] = {charts[LOADS_CHART].bars->len, charts[TIME_CHART].bars->len};
    for (guint i = 0; i < bars->len; i++) {
        const RunGroup *repeats = RUN_GROUP(bars, i);
        BarFigures figures = figures_of_repeats(repeats);
        add_bars(charts, setup, &figures,
                 (StackedBar){repeats->name, .minor = *group->name != '\0'});
        if (repeats->runs->len > 1)
            text_list_add(setup->notes, "repeated runs show the median");
    }
    for (int chart = 0; chart < N_CHARTS && *group->name; chart++)
        if (first[chart] < charts[chart].bars->len)
            name_group(charts[chart].bars, first[chart], group->name);
}

static void add_campaign(BarChart charts[N_CHARTS], const Campaign *campaign, PictureSetup *setup)
{
    g_autoptr(GArray) groups = groups_alike(campaign);
    for (guint i = 0; campaign->goes_by_fields && i < groups->len; i++)
        add_group(charts, campaign, setup, RUN_GROUP(groups, i));
    for (guint i = 0; !campaign->goes_by_fields && i < campaign->runs->len; i++) {
        g_autoptr(GPtrArray) alone = g_ptr_array_new();
        g_ptr_array_add(alone, CAMPAIGN_RUN(campaign, i));
        BarFigures figures = figures_of_repeats(&(RunGroup){.runs = alone});
        add_bars(charts, setup, &figures, (StackedBar){.name = CAMPAIGN_RUN(campaign, i)->label});
    }
}

static void describe_charts(BarChart charts[N_CHARTS], const Theme *theme, gboolean gpus,
                            PaletteBuilder *palette)
{
    BarChart *loads = &charts[LOADS_CHART], *time = &charts[TIME_CHART];
    *loads =
        (BarChart){gpus ? "Loads into the GPUs, by cause" : "Loads, by cause",
                   {"first load", "placement", "task order", "other choices", "order or choices"},
                   .format = format_loads};
    /* The colours of the timeline: loads that the task order causes are reloads. */
    loads->inks[CAUSE_FIRST] = theme->inks[COLOR_LOAD];
    loads->inks[CAUSE_PLACEMENT] =
        palette_add_blend(palette, theme->inks[COLOR_BACKGROUND], theme->inks[COLOR_LOAD], 0.45);
    loads->inks[CAUSE_ORDER] = theme->inks[COLOR_RELOAD];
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

void breakdown_bars_of_runs(BarChart charts[N_CHARTS], const RenderContext *context,
                            PictureSetup *setup, GError **error)
{
    const RunSet *set = context->set;
    gboolean gpus = context->options->selection.nodes->len == 0;
    for (unsigned r = 0; r < set->n_runs; r++)
        gpus &= node_kind_does_work(NODE_GPU, set->runs[r]->busy_kinds);
    describe_charts(charts, context->theme, gpus, setup->palette);
    for (unsigned r = 0; r < set->n_runs; r++)
        add_run(charts, context, setup, r);
    if (charts->bars->len == 0)
        (void)fail(error, "none of these nodes ran a task, so there is nothing to break down; pick "
                          "others with --nodes");
}

void breakdown_bars_of_campaign(BarChart charts[N_CHARTS], const Campaign *campaign,
                                const Theme *theme, PictureSetup *setup, GError **error)
{
    gboolean gpus = TRUE;
    for (guint r = 0; r < campaign->runs->len; r++)
        gpus &= CAMPAIGN_RUN(campaign, r)->on_gpus;
    describe_charts(charts, theme, gpus, setup->palette);
    if (campaign_knows(campaign, COLUMN_FIRST_LOADS))
        add_campaign(charts, campaign, setup);
    else
        (void)fail(error, "none of these runs says which tiles each task used, which --view "
                          "breakdown needs; give StarPU's FxT files");
}
