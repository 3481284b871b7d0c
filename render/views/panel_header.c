#include "render/views/panel_header.h"

#include "render/parts/readouts.h"
#include "replay/model/selection.h"

#define MOST_READOUTS 3

typedef enum {
    NAME_FULL,
    NAME_BRIEF,
    NAME_NONE,
} Naming;

typedef struct {
    Face name, readouts;
    int count_lines; /* 0: none */
    int counts;      /* how many must be shown */
    gboolean beside; /* the text is a column left of the grids */
    Naming naming;
    double spacing, worth;
} HeaderStyle;

/* From the most that a panel can say to the least. */
static const HeaderStyle header_styles[] = {
    {FACE_LARGE_BOLD, FACE_BODY, 1, 3, FALSE, NAME_FULL, 2, 1},
    {FACE_BODY_BOLD, FACE_SMALL, 1, 3, FALSE, NAME_FULL, 1.4, 0.97},
    {FACE_BODY_BOLD, FACE_SMALL, 2, 3, FALSE, NAME_FULL, 1.2, 0.94},
    {FACE_BODY_BOLD, FACE_SMALL, 3, 3, TRUE, NAME_FULL, 1.4, 0.9},
    {FACE_SMALL_BOLD, FACE_SMALL, 1, 1, FALSE, NAME_FULL, 1, 0.84},
    {FACE_SMALL_BOLD, FACE_SMALL, 0, 0, FALSE, NAME_FULL, 0.8, 0.72},
    {FACE_SMALL, FACE_SMALL, 0, 0, FALSE, NAME_BRIEF, 0.5, 0.5},
    {FACE_SMALL, FACE_SMALL, 0, 0, FALSE, NAME_NONE, 0.3, 0.2},
};

typedef struct {
    NodeState most; /* the largest of each count, in any run */
    uint64_t limit; /* from --memory-limit, or 0 */
} Extremes;

struct PanelHeader {
    const RenderContext *context;
    const GArray *panels;
    Extremes *extremes;
    PanelStyle styles[G_N_ELEMENTS(header_styles)];
    Count subject;
    gboolean has_gauges;
    int n_counts;
};

static NodeState sum_over(const Panel *panel, unsigned run, const NodeState *nodes,
                          const Cursor *base)
{
    NodeState sum = {0};
    for (guint i = 0; i < panel->nodes[run]->len; i++) {
        const NodeState *node = &nodes[PANEL_NODE(panel, run, i)],
                        *before = base ? &base->nodes[PANEL_NODE(panel, run, i)] : &(NodeState){0};
        sum.tiles += node->tiles;
        sum.bytes += node->bytes;
        sum.peak_tiles += node->peak_tiles;
        sum.peak_bytes += node->peak_bytes;
        sum.loads += node->loads - before->loads;
        sum.reloads += node->reloads - before->reloads;
        sum.evictions += node->evictions - before->evictions;
    }
    return sum;
}

static uint64_t limit_of(const PanelHeader *header, const Node *node)
{
    const RunSet *set = header->context->set;
    unsigned busy_kinds = 0;
    for (unsigned r = 0; r < set->n_runs; r++)
        busy_kinds |= set->runs[r]->busy_kinds;
    uint64_t named = 0, general = 0;
    const GArray *limits = header->context->options->limits;
    for (guint i = 0; i < limits->len; i++) {
        const MemoryLimit *limit = &g_array_index(limits, MemoryLimit, i);
        if (limit->node && node_matches(node, limit->node))
            named = limit->bytes;
        else if (!limit->node && node_kind_does_work(node->kind, busy_kinds))
            general = limit->bytes;
    }
    return named ? named : general;
}

static Extremes find_extremes(const PanelHeader *header, GPtrArray *warnings,
                              const RenderContext *context, const Panel *panel)
{
    const RunSet *set = context->set;
    Extremes found = {0};
    NodeState *most = &found.most;
    for (unsigned r = 0; r < set->n_runs; r++) {
        NodeState last = sum_over(panel, r, playback_totals(context->playback, r),
                                  playback_base(context->playback, r));
        most->peak_tiles = MAX(most->peak_tiles, last.peak_tiles);
        most->peak_bytes = MAX(most->peak_bytes, last.peak_bytes);
        most->loads = MAX(most->loads, last.loads);
        most->reloads = MAX(most->reloads, last.reloads);
        most->evictions = MAX(most->evictions, last.evictions);
        if (panel->nodes[r]->len == 1 && context->options->limits->len > 0 &&
            !run_set_is_sizeless(set))
            found.limit = limit_of(header, &set->runs[r]->nodes[PANEL_NODE(panel, r, 0)]);
    }
    if (found.limit && found.limit < most->peak_bytes)
        text_list_add(
            warnings, "--memory-limit gives %s %s, but it held %s; check the limit and its unit",
            panel->name, format_bytes(found.limit).text, format_bytes(most->peak_bytes).text);
    return found;
}

static Readout readout_change(uint64_t from, uint64_t to, uint64_t largest, const char *suffix)
{
    Readout readout = readout_count(MAX(from, to) - MIN(from, to), largest, suffix);
    readout.value = short_text("%s%s", to > from ? "+" : to < from ? "−" : "", readout.value.text);
    readout.widest = short_text("+%s", readout.widest.text);
    return readout;
}

/* `states` are the one run's, or both of a difference. */
static void count_readouts(const PanelHeader *header, int panel, const NodeState states[2],
                           Readout readouts[MOST_READOUTS])
{
    static const char *const names[] = {NULL, " loads", " reloads", " evictions"};
    Count order[] = {COUNT_LOADS, COUNT_RELOADS, COUNT_EVICTIONS};
    /* The view's own count comes first, and so is the last to be dropped. */
    if (header->subject) {
        order[header->subject - COUNT_LOADS] = COUNT_LOADS;
        order[0] = header->subject;
    }
    for (int i = 0; i < MOST_READOUTS; i++) {
        uint64_t own = count_of(&states[0], order[i]),
                 most = count_of(&header->extremes[panel].most, order[i]);
        readouts[i] =
            header->context->set->is_difference
                ? readout_change(own, count_of(&states[1], order[i]), most, names[order[i]])
                : readout_count(own, most, names[order[i]]);
    }
}

static int level_readouts(const PanelHeader *header, int panel, const NodeState *state,
                          Readout readouts[MOST_READOUTS])
{
    const Extremes *extremes = &header->extremes[panel];
    readouts[0] = readout_count(state->tiles, extremes->most.peak_tiles, " tiles");
    readouts[1] = readout_bytes(state->bytes, extremes->most.peak_bytes, "");
    int count = run_set_is_sizeless(header->context->set) ? MOST_READOUTS - 1 : MOST_READOUTS;
    readouts[count - 1] = (Readout){
        .suffix = extremes->limit ? short_text("of %s", format_bytes(extremes->limit).text)
                                  : short_text("peak %s", format_count(state->peak_tiles).text)};
    return header->has_gauges ? count : 0;
}

static int gauge_height(const PanelHeader *header, const HeaderStyle *style)
{
    if (!header->has_gauges || style->naming != NAME_FULL)
        return 0;
    return even_up(theme_ems(header->context->theme, style->readouts == FACE_BODY ? 0.45 : 0.25));
}

static int padding(const PanelHeader *header, const HeaderStyle *style)
{
    const Theme *theme = header->context->theme;
    return theme_ems(theme, style->spacing * (0.15 + 0.2 * theme->roominess));
}

/* How many counts stand on a line. */
static int per_line(const PanelHeader *header, const HeaderStyle *style)
{
    return divide_up(MIN(style->counts, header->n_counts), MAX(style->count_lines, 1));
}

static int count_lines(const PanelHeader *header, const HeaderStyle *style)
{
    return divide_up(MIN(style->counts, header->n_counts), MAX(per_line(header, style), 1));
}

/* Beside the grids, the levels and then the counts stand in a column, aligned on their values. */
static int column_readouts(const PanelHeader *header, const HeaderStyle *style, int panel,
                           const NodeState states[2], Readout readouts[2 * MOST_READOUTS])
{
    const Theme *theme = header->context->theme;
    int count = level_readouts(header, panel, states, readouts);
    if (count > 0 && !header->extremes[panel].limit) { /* so that the peak follows the tiles */
        Readout tiles = readouts[0];
        readouts[0] = readouts[count - 2];
        readouts[count - 2] = tiles;
        readouts[count - 1] =
            readout_count(states->peak_tiles, header->extremes[panel].most.peak_tiles, " at peak");
    }
    count_readouts(header, panel, states, readouts + count);
    count += header->n_counts;
    ShortText widest = {0};
    for (int i = 0; i < count; i++)
        if (fonts_width(theme->fonts, style->readouts + 1, readouts[i].widest.text) >
            fonts_width(theme->fonts, style->readouts + 1, widest.text))
            widest = readouts[i].widest;
    for (int i = 0; i < count; i++)
        readouts[i].widest = *readouts[i].widest.text ? widest : readouts[i].widest;
    return count;
}

static int text_width(const PanelHeader *header, const HeaderStyle *style, int panel)
{
    const Theme *theme = header->context->theme;
    const Panel *named = PANEL(header->panels, panel);
    int width = style->naming == NAME_NONE
                    ? 0
                    : fonts_width(theme->fonts, style->name,
                                  style->naming == NAME_FULL ? named->name : named->brief);
    width = MIN(width, theme_ems(theme, style->naming == NAME_FULL ? 9 : 4));
    Readout readouts[2 * MOST_READOUTS];
    const NodeState *most = &header->extremes[panel].most;
    count_readouts(header, panel, (NodeState[]){*most, *most}, readouts);
    int shown = MIN(style->counts, header->n_counts), each = per_line(header, style);
    for (int i = 0; i < shown; i += each)
        width =
            MAX(width, readouts_width(theme, style->readouts, &readouts[i], MIN(each, shown - i)));
    for (int i = column_readouts(header, style, panel, (NodeState[]){*most, *most}, readouts);
         style->beside && i-- > 0;)
        width = MAX(width, readouts_width(theme, style->readouts, &readouts[i], 1));
    return width;
}

static PanelStyle style_of(const PanelHeader *header, const HeaderStyle *style, gboolean labelled)
{
    const Theme *theme = header->context->theme;
    int width = 0, pad = padding(header, style),
        line = fonts_line_height(theme->fonts, style->readouts);
    for (guint i = 0; i < header->panels->len; i++)
        width = MAX(width, text_width(header, style, i));
    gboolean named = style->naming != NAME_NONE && *PANEL(header->panels, 0)->name;
    int head = !named ? 0
                      : fonts_line_height(theme->fonts, style->name) + gauge_height(header, style) +
                            (gauge_height(header, style) ? pad : 0),
        foot = count_lines(header, style) ? count_lines(header, style) * line + pad / 2 : 0;
    PanelStyle room = {
        .label = labelled && style->naming == NAME_FULL
                     ? fonts_line_height(theme->fonts, FACE_SMALL)
                     : 0,
        .spacing = even_up(theme_ems(theme, style->spacing * (0.6 + 0.4 * theme->roominess))),
        .worth = style->worth};
    if (style->beside) {
        room.left = width + theme->em;
        room.least =
            (Size){room.left, head + foot + (header->has_gauges ? MOST_READOUTS * line : 0)};
    } else {
        room.top = head;
        room.bottom = foot;
        room.least.width = width;
    }
    return room;
}

PanelHeader *panel_header_new(const RenderContext *context, PictureSetup *setup, const View *view,
                              const GArray *panels, gboolean labelled, LayoutContent *content,
                              GError **error)
{
    const RunSet *set = context->set;
    const GArray *limits = context->options->limits;
    for (guint i = 0; i < limits->len; i++) {
        const char *node = g_array_index(limits, MemoryLimit, i).node;
        if (node && !selection_check_node("--memory-limit", node, set->runs, set->n_runs, error))
            return NULL;
    }
    if (limits->len > 0 && run_set_is_sizeless(set))
        text_list_add(setup->warnings,
                      "--memory-limit is not used, as the tiles' sizes are unknown; record them");
    PanelHeader *header = g_new(PanelHeader, 1);
    unsigned knows = *PANEL(panels, 0)->name ? run_set_trusts(set) : 0;
    *header = (PanelHeader){context, panels, g_new(Extremes, panels->len), .subject = view->counts,
                            .has_gauges = options_show(context->options, PART_GAUGES) &&
                                          (knows & KNOWS_RESIDENCY) && !set->is_difference &&
                                          !view->counts};
    if (options_show(context->options, PART_COUNTS) && (knows & KNOWS_TRANSFERS))
        header->n_counts = knows & KNOWS_RESIDENCY ? MOST_READOUTS : 1;
    if (header->n_counts && set->is_difference)
        text_list_add(setup->notes, "counts are %s less %s", set->labels[1], set->labels[0]);
    for (guint i = 0; i < panels->len; i++)
        header->extremes[i] = find_extremes(header, setup->warnings, context, PANEL(panels, i));
    content->n_styles = G_N_ELEMENTS(header_styles);
    for (int i = 0; i < content->n_styles; i++) {
        header->styles[i] = style_of(header, &header_styles[i], labelled);
        /* A run's heading must outrank its nodes' names, and has numbers of its own. */
        if (content->n_groups > 1)
            header->styles[i].worth = i == 0 ? 0 : sqrt(header->styles[i].worth);
        content->styles[i] = header->styles[i];
    }
    return header;
}

void panel_header_free(PanelHeader *header)
{
    g_free(header->extremes);
    g_free(header);
}

static Rect text_box(const PanelHeader *header, const Layout *layout, const FrameGroup *group,
                     int panel)
{
    Rect box = layout_panel(layout, group->index, panel);
    if (header_styles[layout->style].beside)
        box.width = header->styles[layout->style].left - header->context->theme->em;
    return box;
}

void panel_header_draw_static(Scene *scene, const PanelHeader *header, const Layout *layout,
                              const FrameGroup *group, int panel)
{
    const Theme *theme = header->context->theme;
    const HeaderStyle *style = &header_styles[layout->style];
    const Panel *named = PANEL(header->panels, panel);
    Rect box = text_box(header, layout, group, panel);
    gboolean absent = group->n_runs == 1 && named->nodes[group->run]->len == 0;
    if (style->naming != NAME_NONE)
        scene_text(scene, rect_take_top(&box, fonts_line_height(theme->fonts, style->name)),
                   TO_LEFT, style->name, theme->inks[absent ? COLOR_MUTED : COLOR_TEXT],
                   style->naming == NAME_FULL ? named->name : named->brief);
    if (absent)
        scene_text(scene, rect_take_top(&box, fonts_line_height(theme->fonts, FACE_SMALL)), TO_LEFT,
                   FACE_SMALL, theme->inks[COLOR_MUTED], "not in this run");
}

static void draw_gauge(Scene *scene, const PanelHeader *header, Rect gauge, int panel,
                       const NodeState *state)
{
    const Theme *theme = header->context->theme;
    const Extremes *extremes = &header->extremes[panel];
    double full = extremes->limit ? extremes->limit : MAX(extremes->most.peak_bytes, 1);
    double share = run_set_is_sizeless(header->context->set)
                       ? (double)state->tiles / MAX(extremes->most.peak_tiles, 1)
                       : state->bytes / full;
    scene_box(scene, rect_take_left(&gauge, ceil(gauge.width * MIN(share, 1))),
              theme->inks[COLOR_MUTED]);
    scene_box(scene, gauge, theme->inks[COLOR_ABSENT]);
}

void panel_header_draw(Scene *scene, const PanelHeader *header, const Layout *layout,
                       const FrameGroup *group, int panel)
{
    const RenderContext *context = header->context;
    const Theme *theme = context->theme;
    const HeaderStyle *style = &header_styles[layout->style];
    const Panel *named = PANEL(header->panels, panel);
    if (style->naming != NAME_FULL)
        return;
    NodeState states[2] = {0};
    for (unsigned i = 0, run = group->run; i < group->n_runs; i++, run++)
        states[i] = sum_over(named, run, playback_counts(context->playback, group->moment, run),
                             playback_base(context->playback, run));
    NodeState held =
        sum_over(named, group->run, playback_cursor(context->playback, group->run)->nodes, NULL);
    states[0].tiles = held.tiles;
    states[0].bytes = held.bytes;
    states[0].peak_tiles =
        sum_over(named, group->run, playback_totals(context->playback, group->run), NULL)
            .peak_tiles;

    Rect box = text_box(header, layout, group, panel);
    Rect head = rect_take_top(&box, fonts_line_height(theme->fonts, style->name));
    Face face = style->readouts;
    int line = fonts_line_height(theme->fonts, face);
    Readout readouts[2 * MOST_READOUTS];
    int levels = level_readouts(header, panel, states, readouts);
    if (header->has_gauges) {
        draw_gauge(scene, header, rect_take_top(&box, gauge_height(header, style)), panel, states);
        rect_take_top(&box, padding(header, style));
    }
    if (style->beside) {
        int count = column_readouts(header, style, panel, states, readouts);
        for (int i = 0; i < count; i++) {
            rect_take_top(&box, i == levels ? padding(header, style) / 2 : 0);
            readouts_draw(scene, theme, rect_take_top(&box, line), TO_LEFT, face, &readouts[i], 1);
        }
        return;
    }
    rect_take_left(&head, fonts_width(theme->fonts, style->name, named->name) + theme->em / 2);
    head.y += (fonts_size(theme->fonts, style->name) - fonts_size(theme->fonts, face)) * 3 / 8;
    readouts_draw(scene, theme, head, TO_RIGHT, face, readouts, levels);
    box = rect_take_bottom(&box, count_lines(header, style) * line);
    count_readouts(header, panel, states, readouts);
    int shown = MIN(style->counts, header->n_counts), each = per_line(header, style);
    if (shown == 1) /* and any more that have room on its line */
        shown = each = header->n_counts;
    for (int i = 0; i < shown; i += each)
        readouts_draw(scene, theme, rect_take_top(&box, line), TO_LEFT, face, &readouts[i],
                      MIN(each, shown - i));
}

void panel_header_label_slot(Scene *scene, const PanelHeader *header, const Layout *layout,
                             Rect slot, const char *name)
{
    int height = header->styles[layout->style].label;
    if (height > 0)
        scene_text(scene, (Rect){slot.x, slot.y - height, MAX(slot.width, height), height}, TO_LEFT,
                   FACE_SMALL, header->context->theme->inks[COLOR_MUTED], name);
}
