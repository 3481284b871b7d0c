/* What would help: the levers, the time against the room, and what the memory holds now. */
#include "render/parts/stacked_bars.h"
#include "render/views/forecast/forecast_parts.h"
#include "render/views/path/memory_band.h"
#include "render/views/view.h"
#include "replay/explanation/finding.h"

/* In ems. */
#define LEAST_CURVE_WIDTH 15
#define LEAST_CURVE_HEIGHT 9
#define USUAL_CURVE_HEIGHT 13
#define USUAL_ROW 1.8

typedef struct {
    const RenderContext *context;
    const Run *run;
    GArray *curve;   /* or NULL */
    BarChart memory; /* with no bar if its use does not matter */
    ForecastInks inks;
} ForecastView;

static ShortText format_share(double percent)
{
    return percent > 99.99 ? short_text("%s", "") : explanation_percent(percent / 100);
}

static void add_memory(ForecastView *self, PaletteBuilder *palette)
{
    MemoryShares shares;
    if (!finding_of_memory(run_summary(self->run), &shares))
        return;
    MemoryInks inks = memory_inks_add(self->context->theme, palette);
    StackedBar bar = {.name = ""};
    for (MemoryUse use = 0; use < N_MEMORY_USES; use++) {
        self->memory.part_names[use] = memory_use_meaning(use);
        self->memory.inks[use] = inks.of[use];
        bar.parts[use] = 100 * shares.of[use];
    }
    self->memory.title = text_intern_printf("What the memory of %s held",
                                            explanation_working_nodes(self->run, FALSE));
    g_array_append_val(self->memory.bars, bar);
}

static int spacing_of(const Theme *theme)
{
    return theme_ems(theme, 0.4 + 0.9 * theme->roominess);
}

static int memory_row(const Theme *theme)
{
    return theme_ems(theme, 1.5 + 1.5 * theme->roominess);
}

/* With the gap above it; 0 if there is none. */
static int memory_height(const ForecastView *self, int width)
{
    const Theme *theme = self->context->theme;
    return self->memory.bars->len ? spacing_of(theme) + bar_chart_height(&self->memory, theme,
                                                                         width, memory_row(theme))
                                  : 0;
}

static gboolean fits_side_by_side(const ForecastView *self, int width)
{
    const Theme *theme = self->context->theme;
    return width >=
           lever_bars_least_width(theme, self->run) + theme_ems(theme, LEAST_CURVE_WIDTH + 2);
}

static int bars_height(const ForecastView *self, double row)
{
    return (int)(run_levers(self->run)->count + 1) * theme_ems(self->context->theme, row);
}

static Face subtitle_face(const Theme *theme)
{
    return theme->roominess > 0.5 ? FACE_BODY : FACE_SMALL;
}

static int subtitle_height(const Theme *theme)
{
    return fonts_line_height(theme->fonts, subtitle_face(theme)) + spacing_of(theme);
}

static void *open_forecast(const View *view, const RenderContext *context, PictureSetup *setup,
                           LayoutContent *content, GError **error)
{
    if (!view_check_one_run(view, context->set, error))
        return NULL;
    const Theme *theme = context->theme;
    const Run *run = context->set->runs[0];
    Ink paper = theme->inks[COLOR_BACKGROUND], line = theme->inks[COLOR_TEXT];
    ForecastView *self = g_new(ForecastView, 1);
    *self = (ForecastView){
        context, run, run_enough_room(run) ? enough_room_curve(run) : NULL,
        .memory = {.format = format_share, .bars = g_array_new(FALSE, FALSE, sizeof(StackedBar))},
        .inks = {line, theme->inks[COLOR_MUTED],
                 palette_add_blend(setup->palette, paper, line, 0.14),
                 palette_add_blend(setup->palette, theme->inks[COLOR_TEXT], theme->inks[COLOR_LOAD],
                                   0.7)}};
    palette_request_blends(setup->palette, paper, self->inks.gain, OPAQUE);

    add_memory(self, setup->palette);

    int width = theme->size.width - 2 * content->margin, charts = bars_height(self, USUAL_ROW);
    int curve = self->curve ? theme_ems(theme, USUAL_CURVE_HEIGHT) : 0;
    charts =
        fits_side_by_side(self, width) ? MAX(charts, curve) : charts + curve + spacing_of(theme);
    content->chart_height = subtitle_height(theme) + charts + memory_height(self, width);
    /* A chart's margins are the least that the layout grants it. */
    content->styles[0] = (PanelStyle){
        .bottom = subtitle_height(theme) + fonts_line_height(theme->fonts, FACE_SMALL), .worth = 1};
    content->n_panels = content->n_styles = 1;
    return self;
}

static void close_forecast(void *data)
{
    ForecastView *self = data;
    g_clear_pointer(&self->curve, g_array_unref);
    g_array_unref(self->memory.bars);
    g_free(self);
}

static const char *sentence_on(const Lever *lever)
{
    return text_intern_printf("%s would save %s", lever_name(lever, TRUE),
                              explanation_percent(lever->saving).text);
}

/* The best lever, and if there is room, the best of those that need no other hardware. */
static const char *headline(const void *data, int width)
{
    const ForecastView *self = data;
    const Levers *levers = run_levers(self->run);
    const char *best =
        levers->n_helpful > 0 ? sentence_on(levers->all) : "None of these would help";
    Fonts *fonts = self->context->theme->fonts;
    for (const Lever *lever = levers->all + 1; lever < levers->all + levers->n_helpful; lever++) {
        const char *both = text_intern_printf("%s; %s, %s", best, lever_name(lever, FALSE),
                                              explanation_percent(lever->saving).text);
        if ((lever->kind == LEVER_EVICTIONS || lever->kind == LEVER_LOOKAHEAD) &&
            fonts_width(fonts, FACE_TITLE, both) <= width)
            return both;
    }
    return fonts_width(fonts, FACE_TITLE, best) <= width ? best : NULL;
}

static void draw_subtitle(Scene *scene, const ForecastView *self, Rect line)
{
    const Theme *theme = self->context->theme;
    const char *label = self->context->set->labels[0];
    const char *choices[] = {
        text_intern_printf("Forecasts for %s, simulated from its trace, with the ranges in which "
                           "real runs should fall.",
                           label),
        text_intern_printf("Simulated forecasts for %s, with their ranges.", label),
        text_intern_printf("Forecasts for %s", label), "Forecasts"};
    size_t choice = 0;
    while (choice + 1 < G_N_ELEMENTS(choices) &&
           fonts_width(theme->fonts, subtitle_face(theme), choices[choice]) > line.width)
        choice++;
    rect_take_bottom(&line, spacing_of(theme));
    scene_text(scene, line, TO_LEFT, subtitle_face(theme), theme->inks[COLOR_MUTED],
               choices[choice]);
}

/* Where height is short the memory gives way, and then the curve. */
static void draw_static(Scene *scene, void *data, const Layout *layout, const FrameGroup *group)
{
    const ForecastView *self = data;
    const Theme *theme = self->context->theme;
    Rect box = layout_panel(layout, group->index, 0);
    draw_subtitle(scene, self, rect_take_top(&box, subtitle_height(theme)));
    gboolean is_beside = fits_side_by_side(self, box.width);
    int bars = bars_height(self, 1.4),
        curve = self->curve ? theme_ems(theme, LEAST_CURVE_HEIGHT) : 0;
    int charts = is_beside ? MAX(bars, curve) : bars + curve + spacing_of(theme),
        memory = memory_height(self, box.width);
    if (memory > 0 && charts + memory <= box.height) {
        Rect band = rect_take_bottom(&box, memory);
        rect_take_top(&band, spacing_of(theme));
        bar_chart_draw(scene, &self->memory, theme, band, memory_row(theme), FALSE);
    }
    if (self->curve && charts <= box.height) {
        int spare = box.width - lever_bars_least_width(theme, self->run) -
                    theme_ems(theme, LEAST_CURVE_WIDTH + 2);
        Rect plot =
            is_beside ? rect_take_right(&box, theme_ems(theme, LEAST_CURVE_WIDTH) + spare * 3 / 10)
                      : rect_take_bottom(&box, curve + (box.height - charts) * 3 / 5);
        rect_take_right(&box, is_beside ? 2 * theme->em : 0);
        rect_take_bottom(&box, is_beside ? 0 : spacing_of(theme));
        room_curve_draw(scene, theme, &self->inks, self->run, self->curve, plot);
    }
    lever_bars_draw(scene, theme, &self->inks, self->run, box);
}

static const char *lacks_forecast(const Run *run)
{
    const char *obstacle = run_replay_check(run)->obstacle;
    if (obstacle)
        return text_intern_printf("has no forecast (%s)", obstacle);
    return run_levers(run)->count > 0 ? NULL : "has no GPU at work and no transfer";
}

static const ViewBody body = {.open = open_forecast,
                              .draw_static = draw_static,
                              .close = close_forecast,
                              .headline = headline};

const View forecast_view = {
    .name = "forecast",
    .subject = "Forecasts of what would save time",
    .body = &body,
    .needs = KNOWS_TASKS | KNOWS_OPERANDS,
    .needs_tiles = TRUE,
    .lacks = lacks_forecast,
    .timeless = TRUE,
};
