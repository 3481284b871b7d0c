/* The bytes sent from each node to each, beside the network with its transfers in flight. */
#include "render/views/view.h"

#include "layouts/axis.h"
#include "render/views/network.h"

enum {
    HEATMAP,
    NETWORK
};

typedef struct {
    const RenderContext *context;
    GArray *panels;
    GArray *shown[LIMIT_RUNS];   /* the nodes of those panels that the run has */
    uint32_t *index[LIMIT_RUNS]; /* a node's panel, or NONE */
    Slot slots[2];
    PanelStyle style;
    gboolean has_network, marks_flights, sizeless;
    Ink idle_link;
    Ramp ramp;
    double unit;
    int side, merge; /* of the heatmap, in cells */
    double *values;
    CellStyle *styles;
} Traffic;

static gboolean communicates(const RenderContext *context, unsigned run, uint32_t node)
{
    const NodeState *last = &playback_totals(context->playback, run)[node];
    /* An idle rank keeps its place on the process grid. */
    return last->loads > 0 || last->sent_bytes > 0 ||
           context->set->runs[run]->n_nodes == context->set->runs[run]->n_ranks;
}

static GArray *choose_panels(const View *view, const RenderContext *context, PictureSetup *setup)
{
    (void)view;
    return panels_new(context, setup, communicates, "had no traffic");
}

static void *open_traffic(const View *view, const RenderContext *context, PictureSetup *setup,
                          LayoutContent *content, GError **error)
{
    const Theme *theme = context->theme;
    const RunSet *set = context->set;
    (void)error;
    Traffic *self = g_new0(Traffic, 1);
    self->context = context;
    self->sizeless = run_set_is_sizeless(set);
    self->panels = choose_panels(view, context, setup);
    int count = self->panels->len, widest = 0;
    for (unsigned r = 0; r < set->n_runs; r++) {
        self->shown[r] = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        self->index[r] = g_new(uint32_t, set->runs[r]->n_nodes);
        for (uint32_t i = 0; i < set->runs[r]->n_nodes; i++)
            self->index[r][i] = NONE;
        for (int p = 0; p < count; p++) {
            const Panel *panel = PANEL(self->panels, p);
            if (panel->nodes[r]->len > 0) {
                uint32_t node = PANEL_NODE(panel, r, 0);
                g_array_append_val(self->shown[r], node);
                self->index[r][node] = p;
            }
            widest = MAX(widest, fonts_width(theme->fonts, FACE_SMALL, panel->brief));
        }
    }
    /* A difference has no transfers of its own to show in flight. */
    self->has_network = !set->is_difference && content->n_groups <= 2;
    self->slots[HEATMAP] = self->slots[NETWORK] = (Slot){.tiles = {MAX(count, 1), MAX(count, 1)}};
    int line = fonts_line_height(theme->fonts, FACE_SMALL);
    self->style =
        (PanelStyle){.top = fonts_line_height(theme->fonts, FACE_BODY) + line + theme->em / 3,
                     .left = MIN(widest, theme_ems(theme, 8)) + theme->em / 2,
                     .spacing = even_up(theme_ems(theme, 2 + 4 * theme->roominess)),
                     .worth = 1};
    content->n_panels = content->n_styles = 1;
    content->styles[0] = self->style;
    content->slots = self->slots;
    content->n_slots = self->has_network ? 2 : 1;
    content->marked_pitch = theme_marked_pitch(theme);
    content->largest_pitch = theme_ems(theme, theme->per_point ? 5 : 16);
    content->one_row = TRUE;
    return self;
}

static void close_traffic(void *data)
{
    Traffic *self = data;
    for (unsigned r = 0; r < self->context->set->n_runs; r++) {
        g_array_unref(self->shown[r]);
        g_free(self->index[r]);
    }
    g_array_unref(self->panels);
    g_free(self->values);
    g_free(self->styles);
    g_free(self);
}

static uint32_t cell_of(const Traffic *self, unsigned run, const Link *link)
{
    uint32_t row = self->index[run][link->from], column = self->index[run][link->to];
    return row == NONE || column == NONE ? NONE
                                         : row / self->merge * self->side + column / self->merge;
}

/* Fills in `values`, and returns the greatest. */
static double add_up(void *data, const FrameGroup *group)
{
    Traffic *self = data;
    const RenderContext *context = self->context;
    const RunSet *set = context->set;
    for (int i = 0; i < self->side * self->side; i++)
        self->values[i] = 0;
    for (unsigned r = group->run; r < group->run + group->n_runs; r++) {
        const Cursor *base = playback_base(context->playback, r);
        for (uint32_t i = 0; i < set->runs[r]->n_links; i++) {
            uint32_t cell = cell_of(self, r, &set->runs[r]->links[i]);
            const LinkState *now = &playback_cursor(context->playback, r)->links[i],
                            *before = base ? &base->links[i] : &(LinkState){0};
            double bytes =
                self->sizeless ? now->transfers - before->transfers : now->bytes - before->bytes;
            if (cell != NONE)
                self->values[cell] += r + 1 < group->run + group->n_runs ? -bytes : bytes;
        }
    }
    double most = 0;
    for (int i = 0; i < self->side * self->side; i++)
        most = fmax(most, fabs(self->values[i]));
    return most;
}

static void prepare(void *data, PictureSetup *setup, const Layout *layout, Legend *legend)
{
    Traffic *self = data;
    const RenderContext *context = self->context;
    const Theme *theme = context->theme;
    const RunSet *set = context->set;
    self->merge = layout->panel.scale.merge;
    self->side = scale_cells(layout->panel.scale, self->slots[HEATMAP].tiles).width;
    /* A small cell has no room for a ring, and fast rings would only blink. */
    self->marks_flights = !set->is_difference && options_show(context->options, PART_MARKS) &&
                          !context->schedule->fast_transfers &&
                          layout->panel.scale.pitch >= theme_marked_pitch(theme);
    self->values = g_renew(double, self->values, self->side * self->side);
    self->styles = g_renew(CellStyle, self->styles, self->side * self->side);
    double most = fmax(1, context_find_greatest(context, setup, add_up, self));
    const char *unit = "transfers";
    self->unit = self->sizeless ? 1 : byte_unit(most, &unit);
    self->ramp = (Ramp){.kind = RAMP_LINEAR,
                        .none = "nothing",
                        .most = most / self->unit,
                        .title = text_intern_printf("Sent so far (%s)", unit)};
    ramp_prepare(&self->ramp, context, setup->palette);
    legend_set_ramp(legend, &self->ramp, set);
    const Ink *inks = theme->inks;
    if (self->marks_flights)
        legend_add(legend, (CellStyle){.fill = inks[COLOR_BACKGROUND], .ring = inks[COLOR_TEXT]},
                   "link in use");
    if (self->has_network)
        self->idle_link = network_prepare(context, setup->palette, legend);
    if (self->merge > 1)
        legend_add(legend, (CellStyle){0}, "one cell is %d×%d links", self->merge, self->merge);
}

/* Every label if they fit, and else every second, fifth or tenth. */
static void draw_axes(Scene *scene, const Traffic *self, Rect grid, Scale scale)
{
    const Theme *theme = self->context->theme;
    int count = self->panels->len, line = fonts_line_height(theme->fonts, FACE_SMALL),
        width = self->style.left - theme->em / 2;
    double pitch = (double)scale.pitch / scale.merge;
    int down = ceil(axis_step(theme->em * 1.1 / pitch, 1)),
        across = ceil(axis_step((MIN(width, 3 * theme->em) + theme->em / 3.0) / pitch, 1)),
        room = MAX(across * pitch - theme->em / 3.0, 0);
    for (int i = 0; i < count; i++) {
        const Panel *panel = PANEL(self->panels, i);
        const char *name = panel->brief;
        int middle = lround((i + 0.5) * pitch - scale.gap / 2.0);
        if (i % down == 0)
            scene_text(scene,
                       (Rect){grid.x - self->style.left, grid.y + middle - line / 2, width, line},
                       TO_RIGHT, FACE_SMALL, theme->inks[COLOR_MUTED], name);
        const Run *run = self->context->set->runs[0];
        uint32_t node = panel->nodes[0]->len ? PANEL_NODE(panel, 0, 0) : NONE;
        if (node != NONE && run->n_ranks == 1 && fonts_width(theme->fonts, FACE_SMALL, name) > room)
            name = text_intern(node_abbreviation(&run->nodes[node]).text);
        if (i % across == 0 && middle + MIN(width, room) / 2 <= grid.width + theme->em / 2)
            scene_text(scene, (Rect){grid.x + middle - room / 2, grid.y - line, room, line},
                       TO_CENTRE, FACE_SMALL, theme->inks[COLOR_MUTED], name);
    }
}

static void draw_static(Scene *scene, void *data, const Layout *layout, const FrameGroup *group)
{
    const Traffic *self = data;
    const RenderContext *context = self->context;
    const Theme *theme = context->theme;
    Rect panel = layout_panel(layout, group->index, 0),
         grid = layout_slot(layout, group->index, 0, HEATMAP);
    Rect title = {grid.x, panel.y, grid.width, fonts_line_height(theme->fonts, FACE_BODY)};
    const char *text = "From (row) to (column)";
    if (fonts_width(theme->fonts, FACE_BODY, text) > title.width)
        text = "Row to column";
    scene_text(scene, title, TO_LEFT, FACE_BODY, theme->inks[COLOR_TEXT], text);
    draw_axes(scene, self, grid, layout->panel.scale);
}

static void mark_flights(Traffic *self, const FrameGroup *group)
{
    const RenderContext *context = self->context;
    const Run *run = context->set->runs[group->run];
    for (uint32_t i = 0; i < run->n_links; i++) {
        uint32_t cell = cell_of(self, group->run, &run->links[i]);
        if (cell != NONE &&
            link_freshness(&playback_cursor(context->playback, group->run)->links[i], group->moment,
                           group->run) > FADE_STEPS / 2)
            self->styles[cell].ring = context->theme->inks[COLOR_TEXT];
    }
}

static void draw_amounts(Scene *scene, const Traffic *self, Rect grid, Scale scale)
{
    const Theme *theme = self->context->theme;
    int decimals = self->unit == 1 || self->ramp.most >= 99.95 ? 0
                   : self->ramp.most >= 9.995                  ? 1
                                                               : 2;
    if (fonts_width(theme->fonts, FACE_SMALL, "+0.00") + theme->em / 2 > scale.pitch)
        return;
    for (int i = 0; i < self->side * self->side; i++) {
        double value = self->values[i] / self->unit;
        ShortText text = short_text("%.*f", decimals, value);
        text = self->ramp.diverging ? format_signed(text.text) : text;
        if (fabs(value) < 0.5 * pow(10, -decimals)) /* little is not nothing */
            text = short_text("%s", value == 0 ? "" : "≈0");
        scene_text(scene, scene_cell(grid.x, grid.y, scale, i % self->side, i / self->side),
                   TO_CENTRE, scale.pitch > 5 * theme->em ? FACE_LARGE : FACE_SMALL,
                   theme_ink_on(theme, self->styles[i].fill), text.text);
    }
}

static void draw(Scene *scene, void *data, const Layout *layout, const FrameGroup *group)
{
    Traffic *self = data;
    add_up(self, group);
    for (int i = 0; i < self->side * self->side; i++)
        self->styles[i] = (CellStyle){
            .fill = self->values[i] == 0 ? self->ramp.zero
                                         : ramp_ink(&self->ramp, self->values[i] / self->unit)};
    if (self->marks_flights)
        mark_flights(self, group);
    Rect grid = layout_slot(layout, group->index, 0, HEATMAP);
    scene_grid(scene, grid.x, grid.y, (Size){self->side, self->side}, layout->panel.scale,
               self->styles);
    draw_amounts(scene, self, grid, layout->panel.scale);
    if (!self->has_network)
        return;
    Rect box = layout_slot(layout, group->index, 0, NETWORK),
         title = {box.x, layout_panel(layout, group->index, 0).y, box.width,
                  fonts_line_height(self->context->theme->fonts, FACE_BODY)};
    network_draw(scene, self->context, self->idle_link, title, box, group, self->shown[group->run]);
}

static const ViewBody body = {open_traffic, prepare,       draw_static,
                              draw,         close_traffic, .panels = choose_panels};

static DefaultRank default_rank(const RunSet *set)
{
    (void)set;
    return DEFAULT_WITHOUT_TILES;
}

const View traffic_view = {
    .name = "traffic",
    .subject = "Bytes sent from each node to each",
    .body = &body,
    .needs = KNOWS_TRANSFERS,
    .default_rank = default_rank,
    .accumulates = TRUE,
    .counts = COUNT_LOADS,
    .draws_difference = TRUE,
};
