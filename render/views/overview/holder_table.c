#include "render/views/overview/holder_table.h"

#include "render/views/gauge.h"
#include "render/views/view.h"

#define GRID_EMS 16 /* the longer side of the process grid */
#define GAUGE_EMS 9

/* The widths of the columns, with 0 for one that is left out. */
typedef struct {
    int name, gauge, level, counts[COUNT_EVICTIONS + 1];
    int total;
} HolderColumns;

static const char *const count_headings[] = {NULL, "loads", "reloads", "evictions"};

static int row_height(const Theme *theme)
{
    return fonts_line_height(theme->fonts, FACE_BODY) + theme_ems(theme, 0.7 * theme->roominess);
}

static int title_height(const Theme *theme)
{
    return fonts_line_height(theme->fonts, FACE_BODY) + theme->em / 2;
}

static HolderColumns measure_columns(const RenderContext *context, const Holders *holders)
{
    const Theme *theme = context->theme;
    gboolean counts = options_show(context->options, PART_COUNTS) &&
                      options_show(context->options, PART_DETAILS) &&
                      (run_set_trusts(context->set) & KNOWS_TRANSFERS);
    HolderColumns columns = {.gauge =
                                 gauges_are_shown(context)
                                     ? theme_ems(theme, GAUGE_EMS * MIN(2 * theme->roominess, 1))
                                     : 0};
    for (guint p = 0; p < holders->panels->len; p++) {
        const Panel *panel = PANEL(holders->panels, p);
        Gauge gauge = gauge_of(context, panel, 0);
        NodeState last = panel_sum(panel, 0, playback_totals(context->playback, 0));
        columns.name = MAX(columns.name, MIN(fonts_width(theme->fonts, FACE_BODY_BOLD, panel->name),
                                             10 * theme->em) +
                                             theme_ems(theme, 2.6));
        Readout level = gauge_readout(context, &gauge);
        if (columns.gauge)
            columns.level = MAX(columns.level, readouts_width(theme, FACE_BODY, &level, 1) +
                                                   theme_ems(theme, 0.7));
        for (Count count = COUNT_LOADS; counts && count <= COUNT_EVICTIONS; count++) {
            int width = MAX(fonts_width(theme->fonts, FACE_BODY, count_headings[count]),
                            fonts_width(theme->fonts, FACE_BODY_BOLD,
                                        format_count(count_of(&last, count)).text));
            if (count_of(&last, count) > 0)
                columns.counts[count] = MAX(columns.counts[count], width + theme_ems(theme, 1.8));
        }
    }
    columns.total = columns.name + columns.gauge + columns.level;
    for (Count count = COUNT_LOADS; count <= COUNT_EVICTIONS; count++)
        columns.total += columns.counts[count];
    return columns;
}

static Scale grid_scale(const Theme *theme, const Holders *holders)
{
    return scale_at(CLAMP(GRID_EMS * theme->em / MAX(holders->grid.width, holders->grid.height), 1,
                          3 * theme->em));
}

static ShortText grid_title(const Holders *holders)
{
    return short_text("The colours of the %u %s", holders->panels->len,
                      holders->are_ranks ? "ranks" : "nodes");
}

Size holder_table_size(const RenderContext *context, const Holders *holders)
{
    const Theme *theme = context->theme;
    if (!holders_are_named(holders)) {
        int pitch = grid_scale(theme, holders).pitch;
        return (Size){MAX(holders->grid.width * pitch,
                          fonts_width(theme->fonts, FACE_BODY, grid_title(holders).text)),
                      title_height(theme) + holders->grid.height * pitch};
    }
    HolderColumns columns = measure_columns(context, holders);
    return columns.total == columns.name
               ? (Size){0, 0}
               : (Size){columns.total,
                        title_height(theme) + (int)holders->panels->len * row_height(theme)};
}

static void draw_process_grid(Scene *scene, const Theme *theme, const Holders *holders, Rect box)
{
    Scale scale = grid_scale(theme, holders);
    scene_text(scene, rect_take_top(&box, title_height(theme)), TO_LEFT, FACE_BODY,
               theme->inks[COLOR_MUTED], grid_title(holders).text);
    box = (Rect){box.x & ~1, box.y & ~1, box.width, box.height};
    g_autofree CellStyle *styles =
        g_new0(CellStyle, (size_t)holders->grid.width * holders->grid.height);
    for (guint p = 0; p < holders->panels->len; p++)
        styles[holders->places[p].y * holders->grid.width + holders->places[p].x].fill =
            holders->inks[p];
    scene_grid(scene, box.x, box.y, holders->grid, scale, styles);

    const char *widest = PANEL(holders->panels, holders->panels->len - 1)->brief;
    for (guint p = 0; p < holders->panels->len &&
                      fonts_width(theme->fonts, FACE_SMALL, widest) + theme->em / 3 <= scale.pitch;
         p++)
        scene_text(scene,
                   scene_cell(box.x, box.y, scale, holders->places[p].x, holders->places[p].y),
                   TO_CENTRE, FACE_SMALL, theme_ink_on(theme, holders->inks[p]),
                   PANEL(holders->panels, p)->brief);
}

/* The gauges take any width that is to spare. */
static HolderColumns columns_in(const RenderContext *context, const Holders *holders, Rect box)
{
    HolderColumns columns = measure_columns(context, holders);
    columns.gauge += columns.gauge ? box.width - columns.total : 0;
    return columns;
}

void holder_table_draw_static(Scene *scene, const RenderContext *context, const Holders *holders,
                              Rect box)
{
    const Theme *theme = context->theme;
    Ink muted = theme->inks[COLOR_MUTED];
    if (!holders_are_named(holders)) {
        draw_process_grid(scene, theme, holders, box);
        return;
    }
    HolderColumns columns = columns_in(context, holders, box);
    Rect row = rect_take_top(&box, title_height(theme));
    rect_take_left(&row, columns.name);
    if (columns.gauge)
        scene_text(scene, rect_take_left(&row, columns.gauge + columns.level), TO_LEFT, FACE_BODY,
                   muted, "memory in use");
    for (Count count = COUNT_LOADS; count <= COUNT_EVICTIONS; count++)
        if (columns.counts[count])
            scene_text(scene, rect_take_left(&row, columns.counts[count]), TO_RIGHT, FACE_BODY,
                       muted, count_headings[count]);

    for (guint p = 0; p < holders->panels->len; p++) {
        row = rect_take_top(&box, row_height(theme));
        scene_box(scene, (Rect){row.x, row.y + (row.height - theme->em) / 2, theme->em, theme->em},
                  holders->inks[p]);
        row.width = columns.name;
        rect_take_left(&row, theme_ems(theme, 1.6));
        rect_take_right(&row, theme->em / 2);
        scene_text(scene, row, TO_LEFT, FACE_BODY_BOLD, theme->inks[COLOR_TEXT],
                   PANEL(holders->panels, p)->name);
    }
}

void holder_table_draw(Scene *scene, const RenderContext *context, const Holders *holders, Rect box,
                       const FrameGroup *group)
{
    const Theme *theme = context->theme;
    if (!holders_are_named(holders))
        return;
    HolderColumns columns = columns_in(context, holders, box);
    rect_take_top(&box, title_height(theme));
    for (guint p = 0; p < holders->panels->len; p++) {
        const Panel *panel = PANEL(holders->panels, p);
        Rect row = rect_take_top(&box, row_height(theme));
        rect_take_left(&row, columns.name);
        if (columns.gauge) {
            Gauge gauge = gauge_of(context, panel, group->run);
            Rect bar = rect_take_left(&row, columns.gauge);
            int height = even_up(theme_ems(theme, 0.6));
            gauge_draw(scene, context, &gauge,
                       (Rect){bar.x, bar.y + (bar.height - height) / 2, bar.width, height},
                       holders->inks[p]);
            Readout level = gauge_readout(context, &gauge);
            readouts_draw(scene, theme, rect_take_left(&row, columns.level), TO_RIGHT, FACE_BODY,
                          &level, 1);
        }
        NodeState now = panel_sum(panel, group->run,
                                  playback_counts(context->playback, group->moment, group->run));
        for (Count count = COUNT_LOADS; count <= COUNT_EVICTIONS; count++)
            if (columns.counts[count])
                scene_text(scene, rect_take_left(&row, columns.counts[count]), TO_RIGHT,
                           FACE_BODY_BOLD, theme->inks[COLOR_TEXT],
                           format_count(count_of(&now, count)).text);
    }
}
