#include "render/views/overview/overview_text.h"

#include "render/parts/clock.h"
#include "render/views/overview/holder_table.h"
#include "replay/analyses/activity_totals.h"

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
    ActivityTotals *times[LIMIT_RUNS];
    gboolean has_times, has_counts;
    NodeState most;

    Size table;
} OverviewText;

/* The most important first. `full` is for TEXT_FULL, which shows the time in another way. */
static int list_totals(const OverviewText *self, const Moment *moment, unsigned run, gboolean full,
                       Readout totals[MOST_TOTALS])
{
    const RenderContext *context = self->context;
    int count = 0;
    NodeState now = run_set_sum(context->set, playback_counts(context->playback, moment, run), run);
    if (self->has_counts && self->most.loads > 0)
        totals[count++] = readout_moved(context, moment, run, " moved");
    if (self->has_counts && self->most.reloads > 0)
        totals[count++] = readout_things(now.reloads, self->most.reloads, "reload");
    else if (self->has_counts && self->most.loads > 0 && !run_set_is_sizeless(context->set))
        totals[count++] = readout_things(now.loads, self->most.loads, "load");
    if (full && self->has_counts && self->most.evictions > 0)
        totals[count++] = readout_things(now.evictions, self->most.evictions, "eviction");
    if (!full && self->has_times) {
        double shares[N_ACTIVITIES];
        activity_totals_until(self->times[run], moment->time[run], shares);
        totals[count] = readout_count(lround(100 * shares[ACTIVITY_LOADING]), 100, " time waiting");
        totals[count++].unit = "%";
    }
    return count;
}

static int section_gap(const Theme *theme)
{
    return theme_ems(theme, 0.5 + 2 * theme->roominess);
}

static gboolean shows_activity(const OverviewText *self, Activity activity)
{
    return activity != ACTIVITY_MAKING_ROOM ||
           (self->most.evictions && (run_set_knows(self->context->set) & KNOWS_MAKING_ROOM));
}

static int times_height(const OverviewText *self)
{
    const Theme *theme = self->context->theme;
    int rows = N_ACTIVITIES - !shows_activity(self, ACTIVITY_MAKING_ROOM);
    return (1 + rows) * fonts_line_height(theme->fonts, FACE_BODY) + theme->em / 4;
}

static Readout readout_share(Activity activity, double share)
{
    Readout readout = readout_count(lround(100 * fmax(share, 0)), 100,
                                    activity == ACTIVITY_LOADING
                                        ? " waiting for data"
                                        : text_intern_printf(" %s", activity_name(activity)));
    readout.unit = "%";
    return readout;
}

static int share_width(const Theme *theme)
{
    Readout widest = readout_share(ACTIVITY_LOADING, 1);
    return readouts_width(theme, FACE_BODY, &widest, 1) + theme->em;
}

/* A bar for each activity. They have no colours, since those stand for the holders. */
static void draw_times(Scene *scene, const OverviewText *self, Rect box, const FrameGroup *group)
{
    const Theme *theme = self->context->theme;
    double shares[N_ACTIVITIES];
    activity_totals_until(self->times[group->run], group->moment->time[group->run], shares);
    int line = fonts_line_height(theme->fonts, FACE_BODY), height = even_up(theme_ems(theme, 0.6));
    scene_text(scene, rect_take_top(&box, line + theme->em / 4), TO_LEFT, FACE_BODY,
               theme->inks[COLOR_MUTED],
               activity_totals_are_estimates(self->times[group->run])
                   ? "The workers' time so far (estimated)"
                   : "The workers' time so far");
    for (Activity activity = 0; activity < N_ACTIVITIES; activity++) {
        if (!shows_activity(self, activity))
            continue;
        Rect row = rect_take_top(&box, line);
        Readout share = readout_share(activity, shares[activity]);
        readouts_draw(scene, theme, rect_take_left(&row, share_width(theme)), TO_LEFT, FACE_BODY,
                      &share, 1);
        Rect bar = {row.x, row.y + (line - height) / 2, row.width, height};
        scene_box(scene,
                  rect_take_left(&bar, (int)lround(CLAMP(shares[activity], 0, 1) * bar.width)),
                  theme->inks[COLOR_MUTED]);
        scene_box(scene, bar, theme->inks[COLOR_ABSENT]);
    }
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

/* Returns the size of the text, and only measures it if `scene` is NULL. */
static Size draw_text(Scene *scene, const OverviewText *self, int style, Rect box, Side side,
                      const FrameGroup *group)
{
    const Theme *theme = self->context->theme;
    TextKind kind = text_styles[style].kind;
    Readout totals[MOST_TOTALS];
    int count = list_totals(self, group->moment, group->run, kind == TEXT_FULL, totals);
    count = MIN(count, text_styles[style].n_totals);
    if (kind == TEXT_LARGE)
        return readouts_draw_large(scene, theme, box, side, text_styles[style].face, totals, count);
    if (kind != TEXT_FULL)
        return readouts_draw_lines(scene, theme, box, text_styles[style].face, totals, count);

    Size size = draw_totals_in_row(scene, theme, box, totals, count);
    rect_take_top(&box, size.height);
    if (self->has_times) {
        if (scene)
            draw_times(scene, self, box, group);
        size = (Size){MAX(size.width, share_width(theme) + theme_ems(theme, 10)),
                      size.height + times_height(self) + section_gap(theme)};
    }
    if (scene && self->table.height)
        holder_table_draw(scene, self->context, self->holders,
                          rect_take_bottom(&box, self->table.height), group);
    return (Size){MAX(size.width, self->table.width), size.height + self->table.height};
}

/* A worker's time does not belong to one tile or another, so it goes with whole runs alone. */
static void find_times(OverviewText *self)
{
    const RunSet *set = self->context->set;
    self->has_times = options_show(self->context->options, PART_COUNTS) && !set->picked[0];
    for (unsigned r = 0; r < set->n_runs && self->has_times; r++) {
        g_autofree uint8_t *counted = g_new(uint8_t, set->runs[r]->n_nodes + 1);
        for (uint32_t i = 0; i < set->runs[r]->n_nodes; i++)
            counted[i] = set->picked_nodes[r][i] && node_works(self->context, r, i);
        self->times[r] = activity_totals_new(set->runs[r], counted);
        self->has_times = self->times[r] != NULL;
    }
}

static void *open_text(const RenderContext *context, PictureSetup *setup, const View *view,
                       const GArray *panels, LayoutContent *content)
{
    (void)view, (void)panels;
    const Theme *theme = context->theme;
    OverviewText *self = g_new(OverviewText, 1);
    *self = (OverviewText){context, holders_new(context, setup->palette),
                           .most = playback_greatest(context->playback),
                           .has_counts = options_show(context->options, PART_COUNTS) &&
                                         (run_set_trusts(context->set) & KNOWS_TRANSFERS)};
    find_times(self);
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
                              .worth = text_styles[i].kind == TEXT_FULL && content->n_groups > 1
                                           ? 0
                                           : text_styles[i].worth};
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
    for (unsigned r = 0; r < LIMIT_RUNS; r++)
        g_clear_pointer(&self->times[r], activity_totals_free);
    holders_free(self->holders);
    g_free(self);
}

static void draw_static(Scene *scene, const void *data, const Layout *layout,
                        const FrameGroup *group, int panel)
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
