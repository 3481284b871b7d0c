/* The bytes sent from each node to each, beside the network with its transfers in flight. */
#include "render/views/view.h"

#include "layouts/axis.h"
#include "render/parts/readouts.h"
#include "render/views/network.h"

#define SURVEYS 24

enum {
    HEATMAP,
    NETWORK
};

typedef struct {
    Stage *stage;
    GArray *panels;
    GArray *nodes[LIMIT_RUNS];   /* by panel; NONE where the run lacks it */
    GArray *shown[LIMIT_RUNS];   /* the same, less the NONEs */
    uint32_t *index[LIMIT_RUNS]; /* a node's panel, or NONE */
    Size slots[2];
    PanelStyle style;
    gboolean has_network, small, sizeless;
    Ramp ramp;
    double unit;
    int side, merge; /* of the heatmap, in cells */
    double *values;
    CellStyle *styles;
} Traffic;

static gboolean communicates(const Stage *stage, unsigned run, uint32_t node)
{
    const NodeState *last = &stage->finals[run][node];
    /* An idle rank keeps its place on the process grid. */
    return last->loads > 0 || last->sent_bytes > 0 ||
           stage->runs[run]->n_nodes == stage->runs[run]->n_ranks;
}

static void *open_traffic(const View *view, Stage *stage, LayoutContent *content, GError **error)
{
    (void)view, (void)error;
    Traffic *self = g_new0(Traffic, 1);
    self->stage = stage;
    self->sizeless = stage_is_sizeless(stage);
    self->panels = panels_new(stage, communicates, "had no traffic");
    int count = self->panels->len, widest = 0;
    for (unsigned r = 0; r < stage->n_runs; r++) {
        self->nodes[r] = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        self->shown[r] = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        self->index[r] = g_new(uint32_t, stage->runs[r]->n_nodes);
        for (uint32_t i = 0; i < stage->runs[r]->n_nodes; i++)
            self->index[r][i] = NONE;
        for (int p = 0; p < count; p++) {
            const Panel *panel = PANEL(self->panels, p);
            uint32_t node = panel->nodes[r]->len ? PANEL_NODE(panel, r, 0) : NONE;
            g_array_append_val(self->nodes[r], node);
            if (node != NONE) {
                g_array_append_val(self->shown[r], node);
                self->index[r][node] = p;
            }
            widest = MAX(widest, fonts_width(stage->fonts, FACE_SMALL, panel->brief));
        }
    }
    self->has_network = !stage->options->diff && content->n_groups <= 4;
    self->slots[HEATMAP] = self->slots[NETWORK] = (Size){MAX(count, 1), MAX(count, 1)};
    int line = fonts_line_height(stage->fonts, FACE_SMALL);
    self->style =
        (PanelStyle){.top = fonts_line_height(stage->fonts, FACE_BODY) + line + stage->em / 3,
                     .left = MIN(widest, stage_ems(stage, 8)) + stage->em / 2,
                     .spacing = even_up(stage_ems(stage, 2 + 4 * stage->roominess)),
                     .worth = 1};
    content->n_panels = content->n_styles = 1;
    content->styles[0] = self->style;
    content->slots = self->slots;
    content->n_slots = self->has_network ? 2 : 1;
    content->marked_pitch = MAX(6, stage_ems(stage, 0.34));
    content->largest_pitch = stage_ems(stage, stage->per_point ? 5 : 16);
    content->one_row = TRUE;
    return self;
}

static void close_traffic(void *data)
{
    Traffic *self = data;
    for (unsigned r = 0; r < self->stage->n_runs; r++) {
        g_array_unref(self->nodes[r]);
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
static double add_up(Traffic *self, const FrameGroup *group)
{
    const Stage *stage = self->stage;
    for (int i = 0; i < self->side * self->side; i++)
        self->values[i] = 0;
    for (unsigned r = group->run; r < group->run + group->n_runs; r++) {
        for (uint32_t i = 0; i < stage->runs[r]->n_links; i++) {
            uint32_t cell = cell_of(self, r, &stage->runs[r]->links[i]);
            const LinkState *now = &stage->cursors[r]->links[i],
                            *before =
                                stage->bases[r] ? &stage->bases[r]->links[i] : &(LinkState){0};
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

static void prepare(void *data, const Layout *layout, Legend *legend)
{
    Traffic *self = data;
    const Stage *stage = self->stage;
    gboolean diff = stage->options->diff;
    self->merge = layout->scale.merge;
    self->side = scale_cells(layout->scale, self->slots[HEATMAP]).width;
    self->small = layout->scale.pitch < MAX(6, stage_ems(stage, 0.34));
    self->values = g_renew(double, self->values, self->side * self->side);
    self->styles = g_renew(CellStyle, self->styles, self->side * self->side);
    double most = 1;
    for (int i = diff ? 1 : SURVEYS; i <= SURVEYS; i++) {
        Moment moment =
            schedule_moment(&stage->schedule, schedule_time(&stage->schedule, (double)i / SURVEYS));
        stage_seek(stage, &moment);
        for (FrameGroup group = {0, 0, diff ? 2 : 1, &moment}; group.run < stage->n_runs;
             group.run += group.n_runs)
            most = fmax(most, add_up(self, &group));
    }
    const char *unit = "transfers";
    self->unit = self->sizeless ? 1 : byte_unit(most, &unit);
    self->ramp = (Ramp){.kind = RAMP_LINEAR,
                        .most = most / self->unit,
                        .title = text_intern(short_text("Sent so far (%s)", unit).text)};
    ramp_prepare(&self->ramp, stage);
    legend->ramp = &self->ramp;
    const Ink *inks = stage->inks;
    if (diff) {
        legend_add_sides(legend, stage);
    } else {
        legend_add(legend, (CellStyle){.fill = inks[COLOR_ABSENT]}, "nothing");
    }
    if (!diff && stage_shows(stage, PART_MARKS))
        legend_add(legend,
                   self->small
                       ? (CellStyle){.fill = inks[COLOR_EVICTION]}
                       : (CellStyle){.fill = inks[COLOR_BACKGROUND], .ring = inks[COLOR_EVICTION]},
                   "in flight");
    if (self->has_network)
        network_prepare(stage, legend);
    if (self->merge > 1)
        legend_add(legend, (CellStyle){0}, "one cell is %d×%d links", self->merge, self->merge);
}

/* Every label if they fit, and else every second, fifth or tenth. */
static void draw_axes(Scene *scene, const Traffic *self, Rect grid, Scale scale)
{
    const Stage *stage = self->stage;
    int count = self->panels->len, line = fonts_line_height(stage->fonts, FACE_SMALL),
        width = self->style.left - stage->em / 2;
    double pitch = (double)scale.pitch / scale.merge;
    int down = ceil(axis_step(stage->em * 1.1 / pitch, 1)),
        across = ceil(axis_step((MIN(width, 3 * stage->em) + stage->em / 3.0) / pitch, 1)),
        room = MAX(across * pitch - stage->em / 3.0, 0);
    for (int i = 0; i < count; i++) {
        const char *name = PANEL(self->panels, i)->brief;
        int middle = lround((i + 0.5) * pitch - scale.gap / 2.0);
        if (i % down == 0)
            scene_text(scene,
                       (Rect){grid.x - self->style.left, grid.y + middle - line / 2, width, line},
                       TO_RIGHT, FACE_SMALL, stage->inks[COLOR_MUTED], name);
        if (i % across == 0 && middle + MIN(width, room) / 2 <= grid.width + stage->em / 2)
            scene_text(scene, (Rect){grid.x + middle - room / 2, grid.y - line, room, line},
                       TO_CENTRE, FACE_SMALL, stage->inks[COLOR_MUTED], name);
    }
}

static void draw_static(Scene *scene, void *data, const Layout *layout, const FrameGroup *group)
{
    const Traffic *self = data;
    const Stage *stage = self->stage;
    Rect panel = layout_panel(layout, group->index, 0),
         grid = layout_slot(layout, group->index, 0, HEATMAP);
    Rect title = {grid.x, panel.y, grid.width, fonts_line_height(stage->fonts, FACE_BODY)};
    const char *text = "From (row) to (column)";
    if (fonts_width(stage->fonts, FACE_BODY, text) > title.width)
        text = "Row to column";
    scene_text(scene, title, TO_LEFT, FACE_BODY, stage->inks[COLOR_TEXT], text);
    draw_axes(scene, self, grid, layout->scale);
    if (self->has_network) {
        title.x = layout_slot(layout, group->index, 0, NETWORK).x;
        scene_text(scene, title, TO_CENTRE, FACE_BODY, stage->inks[COLOR_TEXT],
                   network_title(stage->runs[group->run]).text);
    }
}

static void mark_flights(Traffic *self, const FrameGroup *group)
{
    const Stage *stage = self->stage;
    const Run *run = stage->runs[group->run];
    for (uint32_t i = 0; i < run->n_links; i++) {
        uint32_t cell = cell_of(self, group->run, &run->links[i]);
        if (cell != NONE && link_freshness(&stage->cursors[group->run]->links[i], group->moment,
                                           group->run) > FADE_STEPS / 2)
            *(self->small ? &self->styles[cell].fill : &self->styles[cell].ring) =
                stage->inks[COLOR_EVICTION];
    }
}

static void draw_amounts(Scene *scene, const Traffic *self, Rect grid, Scale scale)
{
    const Stage *stage = self->stage;
    int decimals = self->unit == 1 || self->ramp.most >= 99.95 ? 0
                   : self->ramp.most >= 9.995                  ? 1
                                                               : 2;
    if (fonts_width(stage->fonts, FACE_SMALL, "+0.00") + stage->em / 2 > scale.pitch)
        return;
    for (int i = 0; i < self->side * self->side; i++) {
        double value = self->values[i] / self->unit;
        ShortText text = short_text("%.*f", decimals, value);
        text = self->ramp.diverging ? format_signed(text.text) : text;
        if (fabs(value) < 0.5 * pow(10, -decimals)) /* little is not nothing */
            text = short_text("%s", value == 0 ? "" : "≈0");
        scene_text(scene, scene_cell(grid.x, grid.y, scale, i % self->side, i / self->side),
                   TO_CENTRE, scale.pitch > 5 * stage->em ? FACE_LARGE : FACE_SMALL,
                   stage_ink_on(stage, self->styles[i].fill), text.text);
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
    if (group->n_runs == 1 && stage_shows(self->stage, PART_MARKS))
        mark_flights(self, group);
    Rect grid = layout_slot(layout, group->index, 0, HEATMAP);
    scene_grid(scene, grid.x, grid.y, (Size){self->side, self->side}, layout->scale, self->styles);
    draw_amounts(scene, self, grid, layout->scale);
    if (self->has_network)
        network_draw(scene, self->stage, layout_slot(layout, group->index, 0, NETWORK), group,
                     self->shown[group->run]);
}

static void map(const void *data, const Layout *layout, const FrameGroup *group, GArray *regions)
{
    const Traffic *self = data;
    for (unsigned r = group->run; r < group->run + group->n_runs && self->merge == 1; r++) {
        Region region = {layout_slot(layout, group->index, 0, HEATMAP),
                         layout->scale,
                         self->side,
                         r,
                         "",
                         self->nodes[r],
                         .shown = {LONG_AGO, NEVER}};
        g_array_append_val(regions, region);
    }
}

static const ViewBody body = {open_traffic, prepare, draw_static, draw, map, close_traffic};

const View traffic_view = {"traffic",
                           "Bytes sent from each node to each",
                           KNOWS_TRANSFERS,
                           .accumulates = TRUE,
                           .counts = COUNT_LOADS,
                           .differs = TRUE,
                           .body = &body};
