#include "render/views/network.h"

#define CURVE_POINTS 10

/* With more links than this, only those in use are drawn; and of those, only this many. */
#define MOST_ARROWS 300
#define BOLD_ARROWS 40 /* more than this many in use are drawn thinner */

typedef struct {
    Point centre;
    gboolean shown;
    uint32_t leader; /* the node that stands for it: on a grid, the first of its rank */
    ColorRole fill;
} NodeDisc;

typedef struct {
    NodeDisc *places; /* by node */
    double radius;
} Diagram;

static Size grid_size(const Run *run)
{
    Size size = {1, 1};
    for (const Node *node = run->nodes; node < run->nodes + run->n_nodes; node++)
        size = (Size){MAX(size.width, node->column + 1), MAX(size.height, node->row + 1)};
    return size;
}

ShortText network_title(const Run *run)
{
    Size grid = grid_size(run);
    return run->n_ranks > 1 ? short_text("Ranks, %d×%d", grid.width, grid.height)
                            : short_text("Nodes");
}

unsigned link_freshness(const LinkState *link, const Moment *moment, unsigned run)
{
    return link->flying && !moment->finished[run] ? FADE_STEPS
                                                  : moment_freshness(moment, run, link->arrived);
}

Ink network_prepare(const RenderContext *context, PaletteBuilder *palette, Legend *legend)
{
    const Theme *theme = context->theme;
    const RunSet *set = context->set;
    const Ink *inks = theme->inks;
    gboolean seen[WAIT_COLLECTIVE + 1] = {FALSE};
    for (unsigned r = 0; r < set->n_runs; r++)
        for (uint32_t i = 0; i < set->runs[r]->n_waits; i++)
            seen[set->runs[r]->waits[i].kind] = TRUE;
    if (seen[WAIT_DATA] || seen[WAIT_SENDER])
        legend_add(legend, (CellStyle){.fill = inks[COLOR_RELOAD]}, "waiting for %s",
                   seen[WAIT_DATA] ? "data" : "a sender");
    if (seen[WAIT_COLLECTIVE])
        legend_add(legend, (CellStyle){.fill = inks[COLOR_SHARED]}, "in a collective");
    palette_request_blends(palette, inks[COLOR_BACKGROUND], inks[COLOR_EVICTION], 12);
    for (size_t i = 0; i < 3; i++) {
        Ink fill = inks[(ColorRole[]){COLOR_ABSENT, COLOR_RELOAD, COLOR_SHARED}[i]];
        palette_request_blends(palette, fill, theme_ink_on(theme, fill), 5);
    }
    return palette_add(palette, theme_pale(theme, inks[COLOR_MUTED]));
}

static Diagram place_nodes(const Theme *theme, const Run *run, Rect box, const GArray *shown)
{
    Diagram diagram = {g_new0(NodeDisc, run->n_nodes), 0};
    Size grid = grid_size(run);
    double across = (double)box.width / grid.width, down = (double)box.height / grid.height,
           side = MIN(box.width, box.height);
    diagram.radius = run->n_ranks > 1 ? MIN(0.27 * MIN(across, down), 3.0 * theme->em)
                                      : MIN(side * MIN(0.16, 0.8 / shown->len), 2.6 * theme->em);
    for (guint i = 0; i < shown->len; i++) {
        uint32_t index = g_array_index(shown, uint32_t, i);
        const Node *node = &run->nodes[index];
        NodeDisc *place = &diagram.places[index];
        *place = (NodeDisc){.shown = TRUE, .leader = index, .fill = COLOR_ABSENT};
        if (run->n_ranks > 1) {
            place->centre =
                (Point){box.x + (node->column + 0.5) * across, box.y + (node->row + 0.5) * down};
            for (uint32_t j = index; j-- > 0 && run->nodes[j].rank == node->rank;)
                place->leader = diagram.places[j].shown ? j : place->leader;
        } else {
            double angle = 2 * G_PI * i / shown->len,
                   reach = side / 2 - diagram.radius - theme->em / 2.0;
            place->centre = (Point){box.x + box.width / 2.0 - reach * sin(angle),
                                    box.y + box.height / 2.0 - reach * cos(angle)};
        }
    }
    return diagram;
}

/* The worker's last wait that starts at or before `time`, or NULL. */
static const Wait *latest_wait(const Run *run, uint32_t worker, Time time)
{
    uint32_t low = 0;
    for (uint32_t high = run->n_waits; low < high;) {
        const Wait *middle = &run->waits[low + (high - low) / 2];
        if (middle->worker < worker || (middle->worker == worker && middle->start <= time))
            low = middle - run->waits + 1;
        else
            high = middle - run->waits;
    }
    return low > 0 && run->waits[low - 1].worker == worker ? &run->waits[low - 1] : NULL;
}

static void find_waits(const Diagram *diagram, const Run *run, Time time)
{
    for (uint32_t i = 0; i < run->n_workers; i++) {
        const NodeDisc *place = &diagram->places[run->workers[i].node];
        const Wait *wait = place->shown ? latest_wait(run, i, time) : NULL;
        if (wait && time < wait->end)
            diagram->places[place->leader].fill =
                wait->kind == WAIT_COLLECTIVE ? COLOR_SHARED : COLOR_RELOAD;
    }
}

/* Bent to its right, so that opposite arrows part, and long ones pass the ranks between. */
static void draw_arrow(Scene *scene, const Diagram *diagram, Rect box, Point from, Point to,
                       double width, Ink ink)
{
    double dx = to.x - from.x, dy = to.y - from.y, length = hypot(dx, dy),
           head = MIN(2.2 * width + diagram->radius / 4, length / 5),
           bend = MIN(0.22, 3.2 * diagram->radius / length), start = 1.1 * diagram->radius / length,
           end = 1 - (1.1 * diagram->radius + head) / length;
    Point sides[2 * CURVE_POINTS + 3];
    for (int i = 0; i < CURVE_POINTS; i++) {
        double t = start + (end - start) * i / (CURVE_POINTS - 1), bulge = 2 * t * (1 - t) * bend,
               slope = 2 * (1 - 2 * t) * bend, x = from.x + t * dx - bulge * dy,
               y = from.y + t * dy + bulge * dx, speed = length * hypot(1, slope),
               ux = (dx - slope * dy) / speed, uy = (dy + slope * dx) / speed;
        x = CLAMP(x, box.x, rect_right(box));
        y = CLAMP(y, box.y, rect_bottom(box));
        sides[i] = (Point){x - uy * width / 2, y + ux * width / 2};
        sides[2 * CURVE_POINTS + 2 - i] = (Point){x + uy * width / 2, y - ux * width / 2};
        sides[CURVE_POINTS] = (Point){x - uy * head * 0.5, y + ux * head * 0.5};
        sides[CURVE_POINTS + 1] = (Point){x + ux * head, y + uy * head};
        sides[CURVE_POINTS + 2] = (Point){x + uy * head * 0.5, y - ux * head * 0.5};
    }
    scene_polygon(scene, sides, G_N_ELEMENTS(sides), ink);
}

/* Those that have been used, and on top of them those in use. */
static void draw_links(Scene *scene, const RenderContext *context, Ink idle_link,
                       const Diagram *diagram, Rect box, const FrameGroup *group)
{
    const Theme *theme = context->theme;
    const Run *run = context->set->runs[group->run];
    const Ink *inks = theme->inks;
    double bold = CLAMP(diagram->radius / 7, theme->hairline, theme->em / 3.0);
    unsigned active = 0, drawn = 0;
    for (uint32_t i = 0; i < run->n_links; i++)
        active += link_freshness(&playback_cursor(context->playback, group->run)->links[i],
                                 group->moment, group->run) > 0;
    double width = MAX(bold * MIN(1, sqrt(BOLD_ARROWS / (active + 1.0))), theme->hairline);
    for (int in_use = run->n_links > MOST_ARROWS; in_use <= TRUE; in_use++) {
        for (uint32_t i = 0; i < run->n_links; i++) {
            const LinkState *link = &playback_cursor(context->playback, group->run)->links[i];
            const NodeDisc *from = &diagram->places[run->links[i].from],
                           *to = &diagram->places[run->links[i].to];
            unsigned freshness = options_show(context->options, PART_MARKS)
                                     ? link_freshness(link, group->moment, group->run)
                                     : 0;
            if (!from->shown || !to->shown || from->leader == to->leader ||
                hypot(from->centre.x - to->centre.x, from->centre.y - to->centre.y) < 1 ||
                (in_use ? !freshness : !link->transfers))
                continue;
            if (!in_use)
                draw_arrow(scene, diagram, box, from->centre, to->centre,
                           MAX(bold / 2, theme->hairline), idle_link);
            else if (drawn++ % divide_up(active, MOST_ARROWS) == 0)
                draw_arrow(scene, diagram, box, from->centre, to->centre, width,
                           palette_mix(theme->palette, inks[COLOR_BACKGROUND], inks[COLOR_EVICTION],
                                       freshness * OPAQUE / FADE_STEPS));
        }
    }
}

void network_draw(Scene *scene, const RenderContext *context, Ink idle_link, Rect box,
                  const FrameGroup *group, const GArray *shown)
{
    const Theme *theme = context->theme;
    const Run *run = context->set->runs[group->run];
    Diagram diagram = place_nodes(theme, run, box, shown);
    if (!group->moment->finished[group->run])
        find_waits(&diagram, run, group->moment->time[group->run]);
    draw_links(scene, context, idle_link, &diagram, box, group);
    ShortText widest = short_text("%u", run->nodes[run->n_nodes - 1].rank);
    gboolean named = diagram.radius >= 0.6 * theme->em &&
                     fonts_width(theme->fonts, FACE_SMALL, widest.text) <= 2 * diagram.radius - 2;
    for (uint32_t i = 0; i < run->n_nodes; i++) {
        const NodeDisc *place = &diagram.places[i];
        if (!place->shown || place->leader != i)
            continue;
        Ink fill = theme->inks[place->fill];
        scene_disc(scene, place->centre, diagram.radius, theme->inks[COLOR_MUTED]);
        scene_disc(scene, place->centre, diagram.radius - theme->hairline, fill);
        int size = 2 * diagram.radius;
        Rect disc = {lround(place->centre.x - size / 2.0), lround(place->centre.y - size / 2.0),
                     size, size};
        ShortText rank = short_text("%u", run->nodes[i].rank);
        if (run->n_ranks == 1 && fonts_width(theme->fonts, FACE_SMALL, run->nodes[i].name) > size)
            rank = short_text("n%u", run->nodes[i].index);
        else if (run->n_ranks == 1)
            rank = short_text("%s", run->nodes[i].name);
        if (named)
            scene_text(scene, disc, TO_CENTRE, FACE_SMALL, theme_ink_on(theme, fill), rank.text);
    }
    g_free(diagram.places);
}
