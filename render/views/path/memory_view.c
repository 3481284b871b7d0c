/* What the memory of the nodes that do the work holds, along the axis of time: the band of --view
 * path, at full size. */
#include "render/parts/lane.h"
#include "render/views/path/memory_band.h"
#include "render/views/view.h"
#include "replay/explanation/explanation_lines.h"

typedef struct {
    const RenderContext *context;
    Summary *summary;
    MemoryInks inks;
} MemoryView;

static int axis_height(const Theme *theme)
{
    return fonts_line_height(theme->fonts, FACE_SMALL) + theme->em / 4;
}

static void *open_memory(const View *view, const RenderContext *context, PictureSetup *setup,
                         LayoutContent *content, GError **error)
{
    if (!view_check_one_run(view, context->set, error))
        return NULL;
    const Theme *theme = context->theme;
    Scope scope = WHOLE_RUN;
    if (schedule_is_zoomed(context->schedule))
        scope.interval = context->schedule->axis;
    content->chart_height = theme->size.width * 3 / 10;
    content->styles[0] = (PanelStyle){.bottom = 3 * axis_height(theme), .worth = 1};
    content->n_panels = content->n_styles = 1;
    MemoryView self = {context, summary_new_within(context->set->runs[0], scope),
                       memory_inks_add(theme, setup->palette)};
    return g_memdup2(&self, sizeof self);
}

static void close_memory(void *self)
{
    summary_free(((MemoryView *)self)->summary);
    g_free(self);
}

static void prepare(void *data, PictureSetup *setup, const Layout *layout, Legend *legend)
{
    (void)setup, (void)layout;
    const MemoryView *self = data;
    g_autoptr(MemoryAccount) account =
        memory_account_new(self->summary->run, self->summary->scope, 1);
    MemoryShares shares = memory_account_shares(account, NONE, NONE);
    for (MemoryUse use = 0; use < N_MEMORY_USES; use++)
        if (shares.of[use] >= NOTABLE_SHARE)
            legend_add(legend, (CellStyle){.fill = self->inks.of[use]}, "%s %s",
                       explanation_percent(shares.of[use]).text, memory_use_meaning(use));
}

static void draw_static(Scene *scene, void *data, const Layout *layout, const FrameGroup *group)
{
    const MemoryView *self = data;
    const Theme *theme = self->context->theme;
    Rect plot = layout_panel(layout, group->index, 0);
    Rect line = rect_take_bottom(&plot, axis_height(theme));
    Rect scale =
        rect_take_left(&plot, fonts_width(theme->fonts, FACE_SMALL, "empty") + theme->em / 2);
    int text = fonts_line_height(theme->fonts, FACE_SMALL);
    scene_text(scene, rect_take_top(&scale, text), TO_LEFT, FACE_SMALL, theme->inks[COLOR_MUTED],
               "full");
    scene_text(scene, rect_take_bottom(&scale, text), TO_LEFT, FACE_SMALL, theme->inks[COLOR_MUTED],
               "empty");
    memory_band_draw(scene, self->context, self->summary, (Rect){0}, plot, &self->inks);
    lane_draw_time_axis(scene, self->context, (Rect){plot.x, line.y, plot.width, line.height},
                        line);
}

static const char *lacks_memory_use(const Run *run)
{
    g_autoptr(MemoryAccount) account = memory_account_new(run, WHOLE_RUN, 1);
    return memory_shares_are_known(memory_account_shares(account, NONE, NONE))
               ? NULL
               : "does not tell what its memory was used for";
}

static const ViewBody body = {
    .open = open_memory, .prepare = prepare, .draw_static = draw_static, .close = close_memory};

const View memory_view = {
    .name = "memory",
    .subject = "What the memory holds",
    .body = &body,
    .needs = KNOWS_RESIDENCY | KNOWS_OPERANDS,
    .needs_tiles = TRUE,
    .lacks = lacks_memory_use,
    .timeless = TRUE,
    .has_time_axis = TRUE,
};
