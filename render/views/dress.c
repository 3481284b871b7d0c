#include "render/views/dress.h"

#include "render/parts/figures.h"
#include "replay/model/selection.h"

#define MOST_FIGURES 3

typedef enum {
    NAME_FULL,
    NAME_BRIEF,
    NAME_NONE,
} Naming;

typedef struct {
    Face name, figures;
    int count_lines; /* 0: none */
    int counts;      /* how many must be shown */
    gboolean beside; /* the text is a column left of the grids */
    Naming naming;
    double spacing, worth;
} Outfit;

/* From the most that a panel can say to the least. */
static const Outfit outfits[] = {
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
    NodeState most; /* the largest of each figure, in any run */
    uint64_t limit; /* from --memory-limit, or 0 */
} Extremes;

struct Dress {
    const Stage *stage;
    const GArray *panels;
    Extremes *extremes;
    PanelStyle styles[G_N_ELEMENTS(outfits)];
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

static uint64_t limit_of(const Dress *dress, const Node *node)
{
    NodeKind usual = NODE_RAM;
    for (unsigned r = 0; r < dress->stage->n_runs; r++)
        for (uint32_t i = 0; i < dress->stage->runs[r]->n_nodes; i++)
            usual = dress->stage->runs[r]->nodes[i].kind == NODE_GPU ? NODE_GPU : usual;
    uint64_t named = 0, general = 0;
    const GArray *limits = dress->stage->options->limits;
    for (guint i = 0; i < limits->len; i++) {
        const MemoryLimit *limit = &g_array_index(limits, MemoryLimit, i);
        if (limit->node && node_matches(node, limit->node))
            named = limit->bytes;
        else if (!limit->node && node->kind == usual)
            general = limit->bytes;
    }
    return named ? named : general;
}

static Extremes find_extremes(const Dress *dress, Stage *stage, const Panel *panel)
{
    Extremes found = {0};
    NodeState *most = &found.most;
    for (unsigned r = 0; r < stage->n_runs; r++) {
        NodeState last = sum_over(panel, r, stage->finals[r], stage->bases[r]);
        most->peak_tiles = MAX(most->peak_tiles, last.peak_tiles);
        most->peak_bytes = MAX(most->peak_bytes, last.peak_bytes);
        most->loads = MAX(most->loads, last.loads);
        most->reloads = MAX(most->reloads, last.reloads);
        most->evictions = MAX(most->evictions, last.evictions);
        if (panel->nodes[r]->len == 1 && stage->options->limits->len > 0 &&
            !stage_is_sizeless(stage))
            found.limit = limit_of(dress, &stage->runs[r]->nodes[PANEL_NODE(panel, r, 0)]);
    }
    if (found.limit && found.limit < most->peak_bytes)
        stage_warn(
            stage, "--memory-limit gives %s %s, but it held %s; check the limit and its unit",
            panel->name, format_bytes(found.limit).text, format_bytes(most->peak_bytes).text);
    return found;
}

static Figure figure_change(uint64_t from, uint64_t to, uint64_t largest, const char *suffix)
{
    Figure figure = figure_count(MAX(from, to) - MIN(from, to), largest, suffix);
    figure.value = words("%s%s", to > from ? "+" : to < from ? "−" : "", figure.value.text);
    figure.widest = words("+%s", figure.widest.text);
    return figure;
}

/* `states` are the one run's, or both of a difference. */
static void count_figures(const Dress *dress, int panel, const NodeState states[2],
                          Figure figures[MOST_FIGURES])
{
    static const char *const names[] = {NULL, " loads", " reloads", " evictions"};
    Count order[] = {COUNT_LOADS, COUNT_RELOADS, COUNT_EVICTIONS};
    /* The view's own count comes first, and so is the last to be dropped. */
    if (dress->subject) {
        order[dress->subject - COUNT_LOADS] = COUNT_LOADS;
        order[0] = dress->subject;
    }
    for (int i = 0; i < MOST_FIGURES; i++) {
        uint64_t own = count_of(&states[0], order[i]),
                 most = count_of(&dress->extremes[panel].most, order[i]);
        figures[i] = dress->stage->options->diff
                         ? figure_change(own, count_of(&states[1], order[i]), most, names[order[i]])
                         : figure_count(own, most, names[order[i]]);
    }
}

static int level_figures(const Dress *dress, int panel, const NodeState *state,
                         Figure figures[MOST_FIGURES])
{
    const Extremes *extremes = &dress->extremes[panel];
    figures[0] = figure_count(state->tiles, extremes->most.peak_tiles, " tiles");
    figures[1] = figure_bytes(state->bytes, extremes->most.peak_bytes, "");
    int count = stage_is_sizeless(dress->stage) ? MOST_FIGURES - 1 : MOST_FIGURES;
    figures[count - 1] = (Figure){
        .suffix = extremes->limit ? words("of %s", format_bytes(extremes->limit).text)
                                  : words("peak %s", format_count(state->peak_tiles).text)};
    return dress->has_gauges ? count : 0;
}

static int gauge_height(const Dress *dress, const Outfit *outfit)
{
    if (!dress->has_gauges || outfit->naming != NAME_FULL)
        return 0;
    return even_up(stage_ems(dress->stage, outfit->figures == FACE_BODY ? 0.45 : 0.25));
}

static int padding(const Dress *dress, const Outfit *outfit)
{
    return stage_ems(dress->stage, outfit->spacing * (0.15 + 0.2 * dress->stage->contrast));
}

/* How many counts stand on a line. */
static int per_line(const Dress *dress, const Outfit *outfit)
{
    return divide_up(MIN(outfit->counts, dress->n_counts), MAX(outfit->count_lines, 1));
}

static int count_lines(const Dress *dress, const Outfit *outfit)
{
    return divide_up(MIN(outfit->counts, dress->n_counts), MAX(per_line(dress, outfit), 1));
}

/* Beside the grids, the levels and then the counts stand in a column, aligned on their values. */
static int column_figures(const Dress *dress, const Outfit *outfit, int panel,
                          const NodeState states[2], Figure figures[2 * MOST_FIGURES])
{
    int count = level_figures(dress, panel, states, figures);
    if (count > 0 && !dress->extremes[panel].limit) { /* so that the peak follows the tiles */
        Figure tiles = figures[0];
        figures[0] = figures[count - 2];
        figures[count - 2] = tiles;
        figures[count - 1] =
            figure_count(states->peak_tiles, dress->extremes[panel].most.peak_tiles, " at peak");
    }
    count_figures(dress, panel, states, figures + count);
    count += dress->n_counts;
    Words widest = {0};
    for (int i = 0; i < count; i++)
        if (type_width(dress->stage->type, outfit->figures + 1, figures[i].widest.text) >
            type_width(dress->stage->type, outfit->figures + 1, widest.text))
            widest = figures[i].widest;
    for (int i = 0; i < count; i++)
        figures[i].widest = *figures[i].widest.text ? widest : figures[i].widest;
    return count;
}

static int text_width(const Dress *dress, const Outfit *outfit, int panel)
{
    const Stage *stage = dress->stage;
    const Panel *named = PANEL(dress->panels, panel);
    int width = outfit->naming == NAME_NONE
                    ? 0
                    : type_width(stage->type, outfit->name,
                                 outfit->naming == NAME_FULL ? named->name : named->brief);
    width = MIN(width, stage_ems(stage, outfit->naming == NAME_FULL ? 9 : 4));
    Figure figures[2 * MOST_FIGURES];
    const NodeState *most = &dress->extremes[panel].most;
    count_figures(dress, panel, (NodeState[]){*most, *most}, figures);
    int shown = MIN(outfit->counts, dress->n_counts), each = per_line(dress, outfit);
    for (int i = 0; i < shown; i += each)
        width =
            MAX(width, figures_width(stage, outfit->figures, &figures[i], MIN(each, shown - i)));
    for (int i = column_figures(dress, outfit, panel, (NodeState[]){*most, *most}, figures);
         outfit->beside && i-- > 0;)
        width = MAX(width, figures_width(stage, outfit->figures, &figures[i], 1));
    return width;
}

static PanelStyle style_of(const Dress *dress, const Outfit *outfit, gboolean labelled)
{
    const Stage *stage = dress->stage;
    int width = 0, pad = padding(dress, outfit), line = type_line(stage->type, outfit->figures);
    for (guint i = 0; i < dress->panels->len; i++)
        width = MAX(width, text_width(dress, outfit, i));
    gboolean named = outfit->naming != NAME_NONE && *PANEL(dress->panels, 0)->name;
    int head = !named ? 0
                      : type_line(stage->type, outfit->name) + gauge_height(dress, outfit) +
                            (gauge_height(dress, outfit) ? pad : 0),
        foot = count_lines(dress, outfit) ? count_lines(dress, outfit) * line + pad / 2 : 0;
    PanelStyle style = {
        .label = labelled && outfit->naming == NAME_FULL ? type_line(stage->type, FACE_SMALL) : 0,
        .spacing = even_up(stage_ems(stage, outfit->spacing * (0.6 + 0.4 * stage->contrast))),
        .worth = outfit->worth};
    if (outfit->beside) {
        style.left = width + stage->em;
        style.least =
            (Size){style.left, head + foot + (dress->has_gauges ? MOST_FIGURES * line : 0)};
    } else {
        style.top = head;
        style.bottom = foot;
        style.least.width = width;
    }
    return style;
}

Dress *dress_new(Stage *stage, const View *view, const GArray *panels, gboolean labelled,
                 Content *content, GError **error)
{
    const GArray *limits = stage->options->limits;
    for (guint i = 0; i < limits->len; i++) {
        const char *node = g_array_index(limits, MemoryLimit, i).node;
        if (node &&
            !selection_check_node("--memory-limit", node, stage->runs, stage->n_runs, error))
            return NULL;
    }
    if (limits->len > 0 && stage_is_sizeless(stage))
        stage_warn(stage,
                   "--memory-limit is not used, as the tiles' sizes are unknown; record them");
    Dress *dress = g_new(Dress, 1);
    unsigned knows = *PANEL(panels, 0)->name ? stage_trusts(stage) : 0;
    *dress = (Dress){stage, panels, g_new(Extremes, panels->len), .subject = view->counts,
                     .has_gauges = stage_shows(stage, PART_GAUGES) && (knows & KNOWS_RESIDENCY) &&
                                   !stage->options->diff && !view->counts};
    if (stage_shows(stage, PART_COUNTS) && (knows & KNOWS_TRANSFERS))
        dress->n_counts = knows & KNOWS_RESIDENCY ? MOST_FIGURES : 1;
    if (dress->n_counts && stage->options->diff)
        stage_note(stage, "counts are %s less %s", stage->labels[1], stage->labels[0]);
    for (guint i = 0; i < panels->len; i++)
        dress->extremes[i] = find_extremes(dress, stage, PANEL(panels, i));
    content->n_styles = G_N_ELEMENTS(outfits);
    for (int i = 0; i < content->n_styles; i++) {
        dress->styles[i] = style_of(dress, &outfits[i], labelled);
        /* A run's heading must outrank its nodes' names, and has figures of its own. */
        if (content->n_groups > 1)
            dress->styles[i].worth = i == 0 ? 0 : sqrt(dress->styles[i].worth);
        content->styles[i] = dress->styles[i];
    }
    return dress;
}

void dress_free(Dress *dress)
{
    g_free(dress->extremes);
    g_free(dress);
}

static Rect text_box(const Dress *dress, const Layout *layout, const Shot *shot, int panel)
{
    Rect box = layout_panel(layout, shot->group, panel);
    if (outfits[layout->style].beside)
        box.width = dress->styles[layout->style].left - dress->stage->em;
    return box;
}

void dress_draw_static(Scene *scene, const Dress *dress, const Layout *layout, const Shot *shot,
                       int panel)
{
    const Stage *stage = dress->stage;
    const Outfit *outfit = &outfits[layout->style];
    const Panel *named = PANEL(dress->panels, panel);
    Rect box = text_box(dress, layout, shot, panel);
    gboolean absent = shot->n_runs == 1 && named->nodes[shot->run]->len == 0;
    if (outfit->naming != NAME_NONE)
        scene_text(scene, rect_take_top(&box, type_line(stage->type, outfit->name)), TO_LEFT,
                   outfit->name, stage->inks[absent ? COLOR_MUTED : COLOR_TEXT],
                   outfit->naming == NAME_FULL ? named->name : named->brief);
    if (absent)
        scene_text(scene, rect_take_top(&box, type_line(stage->type, FACE_SMALL)), TO_LEFT,
                   FACE_SMALL, stage->inks[COLOR_MUTED], "not in this run");
}

static void draw_gauge(Scene *scene, const Dress *dress, Rect gauge, int panel,
                       const NodeState *state)
{
    const Extremes *extremes = &dress->extremes[panel];
    double full = extremes->limit ? extremes->limit : MAX(extremes->most.peak_bytes, 1);
    double share = stage_is_sizeless(dress->stage)
                       ? (double)state->tiles / MAX(extremes->most.peak_tiles, 1)
                       : state->bytes / full;
    scene_box(scene, rect_take_left(&gauge, ceil(gauge.width * MIN(share, 1))),
              dress->stage->inks[COLOR_MUTED]);
    scene_box(scene, gauge, dress->stage->inks[COLOR_ABSENT]);
}

void dress_draw(Scene *scene, const Dress *dress, const Layout *layout, const Shot *shot, int panel)
{
    const Stage *stage = dress->stage;
    const Outfit *outfit = &outfits[layout->style];
    const Panel *named = PANEL(dress->panels, panel);
    if (outfit->naming != NAME_FULL)
        return;
    NodeState states[2] = {0};
    for (unsigned i = 0, run = shot->run; i < shot->n_runs; i++, run++)
        states[i] = sum_over(named, run, stage_counts(stage, shot->moment, run), stage->bases[run]);
    NodeState held = sum_over(named, shot->run, stage->cursors[shot->run]->nodes, NULL);
    states[0].tiles = held.tiles;
    states[0].bytes = held.bytes;
    states[0].peak_tiles = sum_over(named, shot->run, stage->finals[shot->run], NULL).peak_tiles;

    Rect box = text_box(dress, layout, shot, panel);
    Rect head = rect_take_top(&box, type_line(stage->type, outfit->name));
    Face face = outfit->figures;
    int line = type_line(stage->type, face);
    Figure figures[2 * MOST_FIGURES];
    int levels = level_figures(dress, panel, states, figures);
    if (dress->has_gauges) {
        draw_gauge(scene, dress, rect_take_top(&box, gauge_height(dress, outfit)), panel, states);
        rect_take_top(&box, padding(dress, outfit));
    }
    if (outfit->beside) {
        int count = column_figures(dress, outfit, panel, states, figures);
        for (int i = 0; i < count; i++) {
            rect_take_top(&box, i == levels ? padding(dress, outfit) / 2 : 0);
            figures_draw(scene, stage, rect_take_top(&box, line), TO_LEFT, face, &figures[i], 1);
        }
        return;
    }
    rect_take_left(&head, type_width(stage->type, outfit->name, named->name) + stage->em / 2);
    head.y += (type_size(stage->type, outfit->name) - type_size(stage->type, face)) * 3 / 8;
    figures_draw(scene, stage, head, TO_RIGHT, face, figures, levels);
    box = rect_take_bottom(&box, count_lines(dress, outfit) * line);
    count_figures(dress, panel, states, figures);
    int shown = MIN(outfit->counts, dress->n_counts), each = per_line(dress, outfit);
    if (shown == 1) /* and any more that have room on its line */
        shown = each = dress->n_counts;
    for (int i = 0; i < shown; i += each)
        figures_draw(scene, stage, rect_take_top(&box, line), TO_LEFT, face, &figures[i],
                     MIN(each, shown - i));
}

void dress_label_slot(Scene *scene, const Dress *dress, const Layout *layout, Rect slot,
                      const char *name)
{
    int height = dress->styles[layout->style].label;
    if (height > 0)
        scene_text(scene, (Rect){slot.x, slot.y - height, MAX(slot.width, height), height}, TO_LEFT,
                   FACE_SMALL, dress->stage->inks[COLOR_MUTED], name);
}
