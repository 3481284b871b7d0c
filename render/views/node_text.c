#include "render/views/gauge.h"
#include "render/views/panel_text.h"
#include "render/views/run_totals.h"

#define N_COUNTS 3
#define N_LEVELS 2

typedef enum {
    NAME_FULL,
    NAME_BRIEF,
    NAME_NONE,
} Naming;

/* Where the counts go. */
typedef enum {
    COUNTS_LARGE,   /* among the grids, each above its name */
    COUNTS_INSET,   /* among the grids, each on a line */
    COUNTS_BELOW,   /* on `count_lines` lines */
    ALL_TEXT_INSET, /* and so do the name and the gauge */
    COUNTS_COLUMN,  /* below the grids, each on a line, after the tiles held: for a minor panel */
} CountPlace;

typedef struct {
    Face name, readouts;
    CountPlace place;
    int count_lines;
    int counts; /* how many must be shown */
    Naming naming;
    double spacing, worth;
} NodeTextStyle;

/* From the most that a panel can say to the least. */
static const NodeTextStyle text_styles[] = {
    {FACE_LARGE_BOLD, FACE_BODY, COUNTS_LARGE, 0, 3, NAME_FULL, 2, 1},
    {FACE_LARGE_BOLD, FACE_BODY, COUNTS_BELOW, 1, 3, NAME_FULL, 2, 0.96},
    {FACE_BODY_BOLD, FACE_SMALL, COUNTS_INSET, 0, 3, NAME_FULL, 1.4, 0.95},
    {FACE_BODY_BOLD, FACE_SMALL, COUNTS_BELOW, 1, 3, NAME_FULL, 1.4, 0.94},
    {FACE_BODY_BOLD, FACE_SMALL, COUNTS_BELOW, 2, 3, NAME_FULL, 1.2, 0.91},
    {FACE_BODY_BOLD, FACE_SMALL, ALL_TEXT_INSET, 0, 3, NAME_FULL, 1.4, 0.87},
    {FACE_SMALL_BOLD, FACE_SMALL, COUNTS_BELOW, 1, 1, NAME_FULL, 1, 0.82},
    {FACE_SMALL_BOLD, FACE_SMALL, COUNTS_BELOW, 0, 0, NAME_FULL, 0.8, 0.7},
    {FACE_SMALL, FACE_SMALL, COUNTS_BELOW, 0, 0, NAME_BRIEF, 0.5, 0.5},
    {FACE_SMALL, FACE_SMALL, COUNTS_BELOW, 0, 0, NAME_NONE, 0.3, 0.2},
};

typedef struct {
    const RenderContext *context;
    const GArray *panels;
    NodeState *most; /* by panel: the largest of each count and peak, in any run */
    Count subject;
    gboolean has_gauges;

    int n_counts;
    RunTotals *totals; /* if they stand under a minor panel, and else NULL */
} NodeText;

/* What a panel says at a moment. */
typedef struct {
    Gauge gauge;
    Readout levels[N_LEVELS], counts[N_COUNTS];
    int n_levels, n_counts;
} NodeReadouts;

static NodeState counts_since_base(const RenderContext *context, const Panel *panel, unsigned run,
                                   const NodeState *counts)
{
    const Cursor *base = playback_base(context->playback, run);
    NodeState sum = panel_sum(panel, run, counts),
              before = base ? panel_sum(panel, run, base->nodes) : (NodeState){0};
    sum.loads -= before.loads;
    sum.reloads -= before.reloads;
    sum.evictions -= before.evictions;
    return sum;
}

static NodeState find_most(const RenderContext *context, const Panel *panel)
{
    NodeState most = {0};
    for (unsigned r = 0; r < context->set->n_runs; r++) {
        NodeState last =
            counts_since_base(context, panel, r, playback_totals(context->playback, r));
        most.peak_tiles = MAX(most.peak_tiles, last.peak_tiles);

        most.loads = MAX(most.loads, last.loads);
        most.reloads = MAX(most.reloads, last.reloads);
        most.evictions = MAX(most.evictions, last.evictions);
    }
    return most;
}

static Readout readout_change(uint64_t from, uint64_t to, uint64_t largest, const char *noun)
{
    Readout readout = readout_things(MAX(from, to) - MIN(from, to), largest, noun);
    readout.value = short_text("%s%s", to > from ? "+" : to < from ? "−" : "", readout.value.text);
    readout.widest = short_text("+%s", readout.widest.text);
    return readout;
}

/* `states` are the one run's, or both of a difference. A count that stays 0 is left out. */
static void add_counts(const NodeText *self, int panel, const NodeState states[2],
                       NodeReadouts *found)
{
    static const char *const nouns[] = {NULL, "load", "reload", "eviction"};
    Count order[] = {COUNT_LOADS, COUNT_RELOADS, COUNT_EVICTIONS};
    /* The view's own count comes first, and so is the last to be dropped. */
    if (self->subject) {
        order[self->subject - COUNT_LOADS] = COUNT_LOADS;
        order[0] = self->subject;
    }
    for (int i = 0; i < MIN(self->n_counts, N_COUNTS); i++) {
        uint64_t own = count_of(&states[0], order[i]),
                 most = count_of(&self->most[panel], order[i]);
        if (most > 0 || order[i] == self->subject)
            found->counts[found->n_counts++] =
                self->context->set->is_difference
                    ? readout_change(own, count_of(&states[1], order[i]), most, nouns[order[i]])
                    : readout_things(own, most, nouns[order[i]]);
    }
}

static void add_levels(const NodeText *self, int panel, NodeReadouts *found)
{
    const RenderContext *context = self->context;
    const Gauge *gauge = &found->gauge;
    found->levels[found->n_levels++] = gauge_readout(context, gauge);
    if (!options_show(context->options, PART_DETAILS) || run_set_is_sizeless(context->set))
        return;
    if (gauge_is_in_bytes(context, gauge))
        found->levels[found->n_levels++] =
            readout_things(gauge->tiles, self->most[panel].peak_tiles, "tile");
    else
        found->levels[found->n_levels++] =
            (Readout){.suffix = short_text(gauge->gets_full ? "full at %s" : "(%s)",
                                           format_bytes(gauge->peak_bytes).text)};
}

/* With no group, these are only good for measuring. */
static NodeReadouts readouts_of(const NodeText *self, int panel, const FrameGroup *group)
{
    const RenderContext *context = self->context;
    const Panel *named = PANEL(self->panels, panel);
    NodeState states[2] = {0};
    for (unsigned i = 0; group && i < group->n_runs; i++)
        states[i] =
            counts_since_base(context, named, group->run + i,
                              playback_counts(context->playback, group->moment, group->run + i));
    NodeReadouts found = {.gauge = gauge_of(context, named, group ? group->run : 0)};
    add_counts(self, panel, states, &found);
    if (self->has_gauges)
        add_levels(self, panel, &found);
    return found;
}

static int gauge_height(const NodeText *self, const NodeTextStyle *style)
{
    if (!self->has_gauges || style->naming != NAME_FULL)
        return 0;
    return even_up(theme_ems(self->context->theme, style->readouts == FACE_BODY ? 0.45 : 0.25));
}

static int padding(const NodeText *self, const NodeTextStyle *style)
{
    const Theme *theme = self->context->theme;
    return theme_ems(theme, style->spacing * (0.15 + 0.2 * theme->roominess));
}

/* Of the name, with the gauge under it. */
static int head_height(const NodeText *self, const NodeTextStyle *style)
{
    if (style->naming == NAME_NONE || !*PANEL(self->panels, 0)->name)
        return 0;
    int gauge = gauge_height(self, style);
    return fonts_line_height(self->context->theme->fonts, style->name) +
           (gauge ? gauge + padding(self, style) : 0);
}

/* Side by side, on the style's lines. Where only one must be shown, the others follow if they fit.
 */
static Size draw_counts_below(Scene *scene, const Theme *theme, const NodeTextStyle *style,
                              const NodeReadouts *found, Rect box)
{
    int shown = MIN(style->counts, found->n_counts),
        each = divide_up(shown, MAX(style->count_lines, 1)),
        line = fonts_line_height(theme->fonts, style->readouts);
    Size size = {0, 0};
    for (int i = 0; i < shown; i += each) {
        int count = MIN(each, shown - i);
        size = (Size){
            MAX(size.width, readouts_width(theme, style->readouts, &found->counts[i], count)),
            size.height + line};
        if (scene)
            readouts_draw(scene, theme, rect_take_top(&box, line), TO_LEFT, style->readouts,
                          &found->counts[i], shown == 1 ? found->n_counts : count);
    }
    return size;
}

/* Returns their size, and only measures if `scene` is NULL. */
static Size draw_counts(Scene *scene, const Theme *theme, const NodeTextStyle *style,
                        const NodeReadouts *found, Rect box, Side side)
{
    if (style->place == COUNTS_LARGE)
        return readouts_draw_large(scene, theme, box, side, FACE_LARGE_BOLD, found->counts,
                                   found->n_counts);
    if (style->place == COUNTS_BELOW)
        return draw_counts_below(scene, theme, style, found, box);
    Readout lines[1 + N_COUNTS] = {found->levels[0]};
    int count = style->place != COUNTS_INSET && found->n_levels > 0;
    for (int i = 0; i < found->n_counts; i++)
        lines[count++] = found->counts[i];
    return readouts_draw_lines(scene, theme, box, style->readouts, lines, count);
}

static NodeTextStyle style_at(int index, gboolean minor)
{
    NodeTextStyle style = text_styles[index];
    if (minor && style.counts == N_COUNTS)
        style.place = COUNTS_COLUMN;
    return style;
}

static gboolean has_inset(const NodeTextStyle *style)
{
    return style->place != COUNTS_BELOW && style->place != COUNTS_COLUMN;
}

/* The room that the style takes in the first `n_panels`. */
static PanelStyle room_for(const NodeText *self, const NodeTextStyle *style, int n_panels)
{
    const Theme *theme = self->context->theme;
    Size counts = {0, 0};
    int name = 0, head = head_height(self, style);
    for (int p = 0; p < n_panels; p++) {
        const Panel *named = PANEL(self->panels, p);
        NodeReadouts found = readouts_of(self, p, NULL);
        counts = size_union(counts, draw_counts(NULL, theme, style, &found, (Rect){0}, TO_LEFT));
        if (style->naming != NAME_NONE)
            name = MAX(name, fonts_width(theme->fonts, style->name,
                                         style->naming == NAME_FULL ? named->name : named->brief));
    }
    name = MIN(name, theme_ems(theme, style->naming == NAME_FULL ? 9 : 4));

    PanelStyle room = {
        .top = head,
        .label = style->naming == NAME_FULL ? fonts_line_height(theme->fonts, FACE_SMALL) : 0,
        .numbered = style->naming == NAME_FULL,
        .least.width = name,
        .spacing = even_up(theme_ems(theme, style->spacing * (0.6 + 0.4 * theme->roominess))),
        .worth = style->worth};
    if (style->place == ALL_TEXT_INSET) {
        room.top = 0;
        room.inset = (Size){MAX(name, counts.width), head + counts.height};
    } else if (has_inset(style)) {
        room.inset = counts;
    } else {
        room.bottom = counts.height ? counts.height + padding(self, style) / 2 : 0;
        room.least.width = MAX(name, counts.width);
    }
    return room;
}

static void *open_text(const RenderContext *context, PictureSetup *setup, const View *view,
                       const GArray *panels, LayoutContent *content)
{
    const RunSet *set = context->set;
    gboolean named = *PANEL(panels, 0)->name != '\0';
    unsigned knows = named ? run_set_trusts(set) : 0;
    NodeText *self = g_new(NodeText, 1);
    *self = (NodeText){context, panels, g_new(NodeState, panels->len), view->counts,
                       .has_gauges = view->has_gauges && gauges_are_shown(context)};
    if (options_show(context->options, PART_COUNTS) && (knows & KNOWS_TRANSFERS))
        self->n_counts = (knows & KNOWS_RESIDENCY) && options_show(context->options, PART_DETAILS)
                             ? N_COUNTS
                             : 1;
    if (self->n_counts && set->is_difference)
        text_list_add(setup->notes, "counts are %s less %s", set->labels[1], set->labels[0]);
    for (guint i = 0; i < panels->len; i++)
        self->most[i] = find_most(context, PANEL(panels, i));

    content->n_styles = G_N_ELEMENTS(text_styles);
    for (int i = 0; i < content->n_styles; i++) {
        NodeTextStyle minor = style_at(i, TRUE);
        content->minor_styles[i] = room_for(self, &minor, 1);
        content->styles[i] = room_for(self, &text_styles[i], (int)panels->len);
        /* A run's heading must outrank its nodes' names, and has numbers of its own. */
        if (content->n_groups > 1)
            content->styles[i].worth =
                text_styles[i].name == FACE_LARGE_BOLD ? 0 : sqrt(text_styles[i].worth);
    }
    return self;
}

static void close_text(void *self)
{
    g_clear_pointer(&((NodeText *)self)->totals, run_totals_free);
    g_free(((NodeText *)self)->most);
    g_free(self);
}

static Rect head_box(const NodeTextStyle *style, const Layout *layout, const FrameGroup *group,
                     int panel)
{
    return style->place == ALL_TEXT_INSET ? layout_inset(layout, group->index, panel)
                                          : layout_panel(layout, group->index, panel);
}

/* In the room that a minor panel leaves under it, if they fit. */
static void draw_totals(Scene *scene, const NodeText *self, const Layout *layout,
                        const FrameGroup *group)
{
    const Theme *theme = self->context->theme;
    Readout totals[N_TOTAL_KINDS];
    int count = run_totals_list(self->totals, group, TOTAL_MOVED | TOTAL_LOST_TIME, totals),
        title = fonts_line_height(theme->fonts, FACE_BODY) + theme->em / 3;
    Rect minor = layout_panel(layout, group->index, 0), box = minor;
    Size size = readouts_draw_large(NULL, theme, box, TO_LEFT, FACE_NUMBER, totals, count);
    box.y = rect_bottom(layout->bounds) - size.height - title;
    if (count == 0 || size.width > box.width || box.y < rect_bottom(minor) + theme->em)
        return;
    scene_box(scene, rect_take_top(&box, theme->hairline), theme->inks[COLOR_ABSENT]);
    scene_text(scene, rect_take_top(&box, title - theme->hairline), TO_LEFT, FACE_BODY,
               theme->inks[COLOR_MUTED], "In all, so far");
    readouts_draw_large(scene, theme, box, TO_LEFT, FACE_NUMBER, totals, count);
}

static void draw_static(Scene *scene, void *data, const Layout *layout, const FrameGroup *group,
                        int panel)
{
    NodeText *self = data;
    if (layout_is_minor(layout, panel) && layout->groups.count == 1)
        self->totals = run_totals_new(self->context);
    const Theme *theme = self->context->theme;
    NodeTextStyle style = style_at(layout->style, layout_is_minor(layout, panel));
    const Panel *named = PANEL(self->panels, panel);
    Rect box = head_box(&style, layout, group, panel);
    gboolean absent = group->n_runs == 1 && named->nodes[group->run]->len == 0;
    if (style.naming != NAME_NONE)
        scene_text(scene, rect_take_top(&box, fonts_line_height(theme->fonts, style.name)), TO_LEFT,
                   style.name, theme->inks[absent ? COLOR_MUTED : COLOR_TEXT],
                   style.naming == NAME_FULL ? named->name : named->brief);
    if (absent)
        scene_text(scene, rect_take_top(&box, fonts_line_height(theme->fonts, FACE_SMALL)), TO_LEFT,
                   FACE_SMALL, theme->inks[COLOR_MUTED], "not in this run");
}

static void draw(Scene *scene, const void *data, const Layout *layout, const FrameGroup *group,
                 int panel)
{
    const NodeText *self = data;
    const Theme *theme = self->context->theme;
    NodeTextStyle style = style_at(layout->style, layout_is_minor(layout, panel));
    if (style.naming != NAME_FULL)
        return;
    if (self->totals && panel == 0)
        draw_totals(scene, self, layout, group);
    NodeReadouts found = readouts_of(self, panel, group);
    Rect box = head_box(&style, layout, group, panel),
         head = rect_take_top(&box, head_height(self, &style));
    Rect line = rect_take_top(&head, fonts_line_height(theme->fonts, style.name));
    if (self->has_gauges)
        gauge_draw(scene, self->context, &found.gauge,
                   rect_take_top(&head, gauge_height(self, &style)), theme->inks[COLOR_MUTED]);
    if (style.place != ALL_TEXT_INSET && style.place != COUNTS_COLUMN) {
        rect_take_left(&line,
                       fonts_width(theme->fonts, style.name, PANEL(self->panels, panel)->name) +
                           theme->em / 2);
        line.y += fonts_baseline_shift(theme->fonts, style.name, style.readouts);
        readouts_draw(scene, theme, line, TO_RIGHT, style.readouts, found.levels, found.n_levels);
    }

    if (!has_inset(&style))
        box = rect_take_bottom(&box, draw_counts(NULL, theme, &style, &found, box, TO_LEFT).height);
    else if (style.place != ALL_TEXT_INSET)
        box = layout_inset(layout, group->index, panel);
    draw_counts(scene, theme, &style, &found, box,
                layout_of_panel(layout, panel)->inset_in_corner ? TO_RIGHT : TO_LEFT);
}

const PanelText node_text = {open_text, draw_static, draw, close_text};
