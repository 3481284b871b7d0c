#include "render/views/overview/overview_text.h"

#include "render/views/overview/holder_table.h"
#include "render/views/run_totals.h"

#define MOST_TOTALS 3

typedef enum {
    TEXT_FULL,  /* the totals in a row, and under them the workers' time and the holders */
    TEXT_LARGE, /* the totals in a column, each above its name */
    TEXT_LINES, /* in a column, each on a line */
    TEXT_BELOW, /* the same, under the grid */
} TextKind;

static const struct {
    TextKind kind;
    Face face;
    int n_totals;
    double spacing, worth;
} text_styles[] = {
    {TEXT_FULL, FACE_NUMBER, 3, 3, 1.2},         {TEXT_LARGE, FACE_NUMBER, 3, 1.6, 1},
    {TEXT_LARGE, FACE_LARGE_BOLD, 3, 1.4, 0.99}, {TEXT_LARGE, FACE_NUMBER, 2, 1.4, 0.97},
    {TEXT_LARGE, FACE_LARGE_BOLD, 2, 1.2, 0.96}, {TEXT_LINES, FACE_SMALL, 2, 1, 0.93},
    {TEXT_BELOW, FACE_SMALL, 2, 1, 0.91},        {TEXT_BELOW, FACE_SMALL, 0, 0.6, 0.6},
};

typedef struct {
    const RenderContext *context;
    Holders *holders;
    RunTotals *totals;
    Size table;
} OverviewText;

static int section_gap(const Theme *theme)
{
    return theme_ems(theme, 0.5 + 2 * theme->roominess);
}

/* Side by side, each with an equal share of the width. Only measures if `scene` is NULL. */
static Size draw_totals_in_row(Scene *scene, const Theme *theme, Rect box, const Readout *totals,
                               int count)
{
    Size widest = {0, 0};
    for (int i = 0; i < count; i++) {
        Rect own = {box.x + i * box.width / MOST_TOTALS, box.y, box.width / MOST_TOTALS,
                    box.height};
        widest = size_union(
            widest, readouts_draw_large(scene, theme, own, TO_LEFT, FACE_NUMBER, &totals[i], 1));
    }
    return (Size){MOST_TOTALS * (widest.width + theme->em),
                  count ? widest.height + section_gap(theme) : 0};
}

/* The full text has the lost time among the workers' times. A race leaves out what does not decide
 * it. */
static unsigned totals_to_show(const RenderContext *context, TextKind kind)
{
    gboolean details = options_show(context->options, PART_DETAILS);
    if (kind == TEXT_FULL)
        return details ? TOTAL_MOVED | TOTAL_RELOADS | TOTAL_EVICTIONS : 0;
    if (!details)
        return TOTAL_LOST_TIME;
    return TOTAL_MOVED | TOTAL_LOST_TIME | (context->set->n_runs > 1 ? 0 : TOTAL_RELOADS);
}

/* Returns the size of the text, and only measures it if `scene` is NULL. */
static Size draw_text(Scene *scene, const OverviewText *self, int style, Rect box, Side side,
                      const FrameGroup *group)
{
    const Theme *theme = self->context->theme;
    TextKind kind = text_styles[style].kind;
    Readout totals[N_TOTAL_KINDS];
    int count = run_totals_list(self->totals, group, totals_to_show(self->context, kind), totals);
    count = MIN(count, text_styles[style].n_totals);
    if (kind == TEXT_LARGE)
        return readouts_draw_large(scene, theme, box, side, text_styles[style].face, totals, count);
    if (kind != TEXT_FULL)
        return readouts_draw_lines(scene, theme, box, text_styles[style].face, totals, count);

    Size size = draw_totals_in_row(scene, theme, box, totals, count);
    rect_take_top(&box, size.height);
    Size times = run_totals_draw_times(scene, self->totals, box, group);
    if (times.height)
        size =
            (Size){MAX(size.width, times.width), size.height + times.height + section_gap(theme)};
    if (scene && self->table.height)
        holder_table_draw(scene, self->context, self->holders,
                          rect_take_bottom(&box, self->table.height), group);
    return (Size){MAX(size.width, self->table.width), size.height + self->table.height};
}

static void *open_text(const RenderContext *context, PictureSetup *setup, const View *view,
                       const GArray *panels, LayoutContent *content)
{
    (void)view, (void)panels;
    const Theme *theme = context->theme;
    OverviewText *self = g_new(OverviewText, 1);
    *self = (OverviewText){context, holders_new(context, setup->palette),
                           .totals = run_totals_new(context)};
    self->table = holder_table_size(context, self->holders);

    content->n_styles = G_N_ELEMENTS(text_styles);
    for (int i = 0; i < content->n_styles; i++) {
        Size size =
            draw_text(NULL, self, i, (Rect){0}, TO_LEFT, &(FrameGroup){0, 0, 1, &(Moment){0}});
        PanelStyle *style = &content->styles[i];
        *style = (PanelStyle){.label = fonts_line_height(theme->fonts, FACE_SMALL),
                              .numbered = TRUE,
                              .spacing = even_up(theme_ems(
                                  theme, text_styles[i].spacing * (0.6 + 0.4 * theme->roominess))),
                              .worth = text_styles[i].worth};
        /* The largest number of a race is in its headings. */
        if ((text_styles[i].kind == TEXT_FULL && content->n_groups > 1) ||
            (text_styles[i].face == FACE_NUMBER && context->set->n_runs > 1))
            style->worth = 0;
        if (text_styles[i].kind == TEXT_BELOW) {
            style->bottom = size.height;
            style->least.width = size.width;
        } else {
            style->inset = size;
        }
    }
    return self;
}

static void close_text(void *data)
{
    OverviewText *self = data;
    run_totals_free(self->totals);
    holders_free(self->holders);
    g_free(self);
}

static void draw_static(Scene *scene, void *data, const Layout *layout, const FrameGroup *group,
                        int panel)
{
    const OverviewText *self = data;
    Rect box = layout_inset(layout, group->index, panel);
    if (text_styles[layout->style].kind == TEXT_FULL && self->table.height)
        holder_table_draw_static(scene, self->context, self->holders,
                                 rect_take_bottom(&box, self->table.height));
}

static void draw(Scene *scene, const void *data, const Layout *layout, const FrameGroup *group,
                 int panel)
{
    Rect box = layout_inset(layout, group->index, panel);
    if (text_styles[layout->style].kind == TEXT_BELOW) {
        box = layout_panel(layout, group->index, panel);
        box = rect_take_bottom(&box,
                               draw_text(NULL, data, layout->style, box, TO_LEFT, group).height);
    }
    draw_text(scene, data, layout->style, box, layout->panel.inset_in_corner ? TO_RIGHT : TO_LEFT,
              group);
}

const PanelText overview_text = {open_text, draw_static, draw, close_text};
