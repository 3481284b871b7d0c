/* The lane of a lone run: loads upwards and evictions downwards, pale beyond the cursor. */
#include "render/parts/lane.h"

enum {
    LOADS,
    RELOADS,
    EVICTIONS,
    N_KINDS
};

typedef struct {
    Rect boxes[N_KINDS];
    uint64_t amounts[N_KINDS];
} Bar;

typedef struct {
    const RenderContext *context;
    Rect plot;
    Bar *bars;
    int count;
    Ink inks[2][N_KINDS]; /* before and beyond the cursor */
} Bars;

static void *open_bars(const RenderContext *context, LaneNeeds *needs)
{
    const Theme *theme = context->theme;
    if (context->set->n_runs > 1 || !options_show(context->options, PART_TIMELINE) ||
        !(run_set_knows(context->set) & (KNOWS_TRANSFERS | KNOWS_RESIDENCY)))
        return NULL;
    needs->height = theme_ems(theme, 2.2 + 1.8 * theme->roominess);
    needs->slack = needs->height - theme_ems(theme, 1.8);
    return g_memdup2(&(Bars){.context = context}, sizeof(Bars));
}

static void close_bars(void *self)
{
    g_free(((Bars *)self)->bars);
    g_free(self);
}

/* The kind of node whose loads the bars count: one that does the work, since its loads are not
 * write-backs; or if --nodes shows none of those, the first kind that loads anything. */
static NodeKind counted_kind(const RenderContext *context)
{
    const Run *run = context->set->runs[0];
    NodeKind working = NODE_OTHER + 1, any = NODE_OTHER;
    for (uint32_t i = 0; i < run->n_nodes; i++) {
        const Node *node = &run->nodes[i];
        if (playback_totals(context->playback, 0)[i].loads == 0 ||
            !context->set->selected_nodes[0][i])
            continue;
        any = MIN(any, node->kind);
        if (node_kind_does_work(node->kind, run->busy_kinds))
            working = MIN(working, node->kind);
    }
    return working <= NODE_OTHER ? working : any;
}

/* Fills in the amounts, and returns whether they cover every node that loads anything. */
static gboolean add_up(Bars *self, NodeKind kind)
{
    const RenderContext *context = self->context;
    const Run *run = context->set->runs[0];
    gboolean all = TRUE;
    g_autofree gboolean *counted = g_new(gboolean, run->n_nodes);
    for (uint32_t i = 0; i < run->n_nodes; i++) {
        counted[i] =
            context->set->selected_nodes[0][i] &&
            (run->nodes[i].kind == kind || playback_totals(context->playback, 0)[i].evictions > 0);
        all &= counted[i] || playback_totals(context->playback, 0)[i].loads == 0;
        all |= counted[i] && run->nodes[i].kind != kind;
    }
    for (const Event *event = run->events; event < run->events + run->n_events; event++) {
        if (event->kind == EVENT_TASK_START || !run_set_shows_event(context->set, 0, event))
            continue;
        const Transfer *load = event->kind == EVENT_EVICT ? NULL : &run->transfers[event->index];
        double place = schedule_place(context->schedule, run, event->time);
        if (place >= 0 && place <= 1 && counted[load ? load->to : run->copies[event->index].node])
            self->bars[MIN((int)(place * self->count), self->count - 1)]
                .amounts[!load          ? EVICTIONS
                         : load->reload ? RELOADS
                                        : LOADS]++;
    }
    return all;
}

/* A single event gets a visible bar however tall the others are. */
static int scaled(const Bars *self, uint64_t amount, uint64_t range)
{
    const Theme *theme = self->context->theme;
    return amount ? MAX(theme->hairline,
                        (int)(amount * (self->plot.height - 3 * theme->hairline) / MAX(range, 1)))
                  : 0;
}

/* Takes the room that it uses from `title`. */
static void draw_key(Scene *scene, const Bars *self, Rect *title, const char *place,
                     const uint64_t totals[N_KINDS])
{
    const RenderContext *context = self->context;
    const Theme *theme = context->theme;
    const RunSet *set = context->set;
    gboolean messages = set->runs[0]->n_tiles == 0 && set->runs[0]->n_ranks > 1;
    const char *names[] = {messages          ? "messages"
                           : totals[RELOADS] ? "other loads"
                                             : "loads",
                           "reloads", "evictions (down)"};
    if (totals[LOADS] + totals[RELOADS] + totals[EVICTIONS] == 0)
        place = messages ? "No messages here" : "No loads here";
    if (*place)
        rect_take_left(
            title, scene_text(scene, *title, TO_LEFT, FACE_SMALL, theme->inks[COLOR_MUTED], place) +
                       theme->em * 2 / 3);
    static const int downwards[] = {RELOADS, LOADS, EVICTIONS};
    for (const int *kind = downwards; kind < downwards + N_KINDS; kind++)
        if (totals[*kind])
            lane_draw_key(scene, theme, title, self->inks[0][*kind], names[*kind]);
}

static void draw_static(Scene *scene, void *data, PaletteBuilder *palette, Rect title, Rect plot)
{
    Bars *self = data;
    const RenderContext *context = self->context;
    const Theme *theme = context->theme;
    int pitch = even_up(theme_ems(theme, theme->per_point ? 0.2 : 0.3));
    self->plot = plot;
    self->count = MAX(plot.width / pitch, 1);
    self->bars = g_new0(Bar, self->count);
    NodeKind kind = counted_kind(context);
    gboolean all = add_up(self, kind);
    uint64_t up = 0, down = 0, totals[N_KINDS] = {0};
    for (const Bar *bar = self->bars; bar < self->bars + self->count; bar++) {
        up = MAX(up, bar->amounts[LOADS] + bar->amounts[RELOADS]);
        down = MAX(down, bar->amounts[EVICTIONS]);
        for (int i = 0; i < N_KINDS; i++)
            totals[i] += bar->amounts[i];
    }
    int base = rect_bottom(plot) - theme->hairline - scaled(self, down, up + down);
    for (int i = 0; i < self->count; i++) {
        Bar *bar = &self->bars[i];
        int x = plot.x + i * plot.width / self->count, width = pitch - theme->hairline,
            loads = scaled(self, bar->amounts[LOADS], up + down),
            both = scaled(self, bar->amounts[LOADS] + bar->amounts[RELOADS], up + down),
            reloads = bar->amounts[RELOADS] ? MAX(both - loads, theme->hairline) : 0;
        bar->boxes[LOADS] = (Rect){x, base - loads, width, loads};
        bar->boxes[RELOADS] = (Rect){x, base - loads - reloads, width, reloads};
        bar->boxes[EVICTIONS] = (Rect){x, base + theme->hairline, width,
                                       scaled(self, bar->amounts[EVICTIONS], up + down)};
    }
    /* Paler than the rest, so that the waste stands out. */
    self->inks[0][LOADS] =
        palette_add_blend(palette, theme->inks[COLOR_BACKGROUND], theme->inks[COLOR_LOAD], 0.6);
    self->inks[0][RELOADS] = theme->inks[COLOR_RELOAD];
    self->inks[0][EVICTIONS] = theme->inks[COLOR_EVICTION];
    for (int i = 0; i < N_KINDS; i++)
        self->inks[1][i] = palette_add(palette, theme_pale(theme, self->inks[0][i]));

    draw_key(scene, self, &title, all ? "" : node_kind_name(kind), totals);
}

static void draw(Scene *scene, const void *data, const Moment *moment)
{
    const Bars *self = data;
    const Schedule *schedule = self->context->schedule;
    double now = moment ? schedule_place(schedule, schedule->lead, moment->lead) : 1;
    for (int i = 0; i < self->count; i++)
        for (int kind = 0; kind < N_KINDS; kind++)
            if (self->bars[i].amounts[kind])
                scene_box(scene, self->bars[i].boxes[kind],
                          self->inks[i + 0.5 > now * self->count][kind]);
}

const Lane bars_lane = {open_bars, draw_static, draw, .close = close_bars};
