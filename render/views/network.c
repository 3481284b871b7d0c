#include "render/views/network.h"

#define CURVE_POINTS 10

/* Links that are not in use are drawn only if the run has this few. */
#define FEW_LINKS 32
/* Up to this many arrows may cross. Of more, only some are drawn, which cross no other. */
#define FEW_ARROWS 12
#define MOST_ARROWS 96
#define MOST_TRIED 1000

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

static ShortText title_of(const Run *run)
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
        legend_add(legend, (CellStyle){.fill = inks[COLOR_WAIT]}, "waiting for %s",
                   seen[WAIT_DATA] ? "data" : "a sender");
    if (seen[WAIT_COLLECTIVE])
        legend_add(legend, (CellStyle){.fill = inks[COLOR_SHARED]}, "in a collective");
    if (options_show(context->options, PART_MARKS))
        legend_add(legend, (CellStyle){.fill = inks[COLOR_BACKGROUND], .shapes = SHAPE_ARROW},
                   "in flight");
    palette_request_blends(palette, inks[COLOR_BACKGROUND], inks[COLOR_TEXT], 12);
    for (size_t i = 0; i < 3; i++) {
        Ink fill = inks[(ColorRole[]){COLOR_ABSENT, COLOR_WAIT, COLOR_SHARED}[i]];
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
                wait->kind == WAIT_COLLECTIVE ? COLOR_SHARED : COLOR_WAIT;
    }
}

/* It is bent to its right, so that opposite arrows part, and long ones pass the ranks between. */
typedef struct {
    Point from, to;
    double length, bend;
    unsigned freshness;
    gboolean heavy; /* its link has carried at least half as much as any */
} LinkArrow;

/* The point at `t`, from 0 to 1 along the arrow. */
static Point point_along(const LinkArrow *arrow, double t)
{
    double dx = arrow->to.x - arrow->from.x, dy = arrow->to.y - arrow->from.y,
           bulge = 2 * t * (1 - t) * arrow->bend;
    return (Point){arrow->from.x + t * dx - bulge * dy, arrow->from.y + t * dy + bulge * dx};
}

static void draw_arrow(Scene *scene, const Diagram *diagram, Rect box, const LinkArrow *arrow,
                       double width, Ink ink)
{
    double dx = arrow->to.x - arrow->from.x, dy = arrow->to.y - arrow->from.y,
           length = arrow->length, head = MIN(2.2 * width + diagram->radius / 4, length / 5),
           start = 1.1 * diagram->radius / length,
           end = 1 - (1.1 * diagram->radius + head) / length;
    Point sides[2 * CURVE_POINTS + 3];
    for (int i = 0; i < CURVE_POINTS; i++) {
        double t = start + (end - start) * i / (CURVE_POINTS - 1),
               slope = 2 * (1 - 2 * t) * arrow->bend, speed = length * hypot(1, slope),
               ux = (dx - slope * dy) / speed, uy = (dy + slope * dx) / speed;
        Point point = point_along(arrow, t);
        double x = CLAMP(point.x, box.x, rect_right(box)),
               y = CLAMP(point.y, box.y, rect_bottom(box));
        sides[i] = (Point){x - uy * width / 2, y + ux * width / 2};
        sides[2 * CURVE_POINTS + 2 - i] = (Point){x + uy * width / 2, y - ux * width / 2};
        sides[CURVE_POINTS] = (Point){x - uy * head * 0.5, y + ux * head * 0.5};
        sides[CURVE_POINTS + 1] = (Point){x + ux * head, y + uy * head};
        sides[CURVE_POINTS + 2] = (Point){x + uy * head * 0.5, y - ux * head * 0.5};
    }
    scene_polygon(scene, sides, G_N_ELEMENTS(sides), ink);
}

/* The links that are in flight, or else those that have ever been used, as LinkArrow. */
static GArray *find_arrows(const RenderContext *context, const Diagram *diagram,
                           const FrameGroup *group, gboolean in_flight)
{
    const Run *run = context->set->runs[group->run];
    const LinkState *links = playback_cursor(context->playback, group->run)->links;
    GArray *arrows = g_array_new(FALSE, FALSE, sizeof(LinkArrow));
    uint64_t most = 0;
    for (uint32_t i = 0; i < run->n_links; i++)
        most = MAX(most, links[i].bytes);
    for (uint32_t i = 0; i < run->n_links; i++) {
        unsigned freshness = link_freshness(&links[i], group->moment, group->run);
        const NodeDisc *from = &diagram->places[run->links[i].from],
                       *to = &diagram->places[run->links[i].to];
        if ((in_flight ? !freshness : !links[i].transfers) || !from->shown || !to->shown)
            continue;
        double length = hypot(from->centre.x - to->centre.x, from->centre.y - to->centre.y);
        if (from->leader != to->leader && length >= 1)
            g_array_append_vals(arrows,
                                &(LinkArrow){from->centre, to->centre, length,
                                             MIN(0.22, 3.2 * diagram->radius / length), freshness,
                                             links[i].bytes >= most / 2},
                                1);
    }
    return arrows;
}

static gboolean is_left_of(Point from, Point to, Point point)
{
    return (to.x - from.x) * (point.y - from.y) < (to.y - from.y) * (point.x - from.x);
}

/* Takes each as two straight halves, less the ends that lie in the discs. */
static gboolean arrows_cross(const Diagram *diagram, const LinkArrow *one, const LinkArrow *other)
{
    for (int ends = 0; ends < 4; ends++) {
        double first = diagram->radius / one->length, second = diagram->radius / other->length;
        Point a = point_along(one, 0.5), b = point_along(one, ends & 1 ? first : 1 - first),
              c = point_along(other, 0.5), d = point_along(other, ends & 2 ? second : 1 - second);
        if (is_left_of(a, b, c) != is_left_of(a, b, d) &&
            is_left_of(c, d, a) != is_left_of(c, d, b))
            return TRUE;
    }
    return FALSE;
}

/* The heavy first, and then the short. */
static int by_precedence(const void *a, const void *b)
{
    const LinkArrow *first = a, *second = b;
    return first->heavy != second->heavy ? second->heavy - first->heavy
                                         : (int)(lround(first->length) - lround(second->length));
}

static void untangle(const Diagram *diagram, GArray *arrows)
{
    g_array_sort(arrows, by_precedence);
    LinkArrow *all = (LinkArrow *)arrows->data;
    guint kept = 0;
    for (guint i = 0; i < MIN(arrows->len, MOST_TRIED) && kept < MOST_ARROWS; i++) {
        guint other = 0;
        while (other < kept && !arrows_cross(diagram, &all[i], &all[other]))
            other++;
        if (other == kept)
            all[kept++] = all[i];
    }
    g_array_set_size(arrows, kept);
}

/* Those that have been used, if they are few, and on top of them those in flight. Returns what the
 * title must say of any that it leaves out. */
static ShortText draw_links(Scene *scene, const RenderContext *context, Ink idle_link,
                            const Diagram *diagram, Rect box, const FrameGroup *group)
{
    const Theme *theme = context->theme;
    double width = CLAMP(diagram->radius / 8, theme->hairline, theme->em / 4.0);
    g_autoptr(GArray) flights = find_arrows(context, diagram, group, TRUE);
    guint count = options_show(context->options, PART_MARKS) ? flights->len : 0;
    g_array_set_size(flights, count);
    if (count > FEW_ARROWS)
        untangle(diagram, flights);
    if (flights->len == count && context->set->runs[group->run]->n_links <= FEW_LINKS) {
        g_autoptr(GArray) used = find_arrows(context, diagram, group, FALSE);
        for (guint i = 0; i < used->len; i++)
            draw_arrow(scene, diagram, box, &g_array_index(used, LinkArrow, i),
                       MAX(width / 2, theme->hairline), idle_link);
    }
    for (guint i = 0; i < flights->len; i++) {
        const LinkArrow *arrow = &g_array_index(flights, LinkArrow, i);
        draw_arrow(scene, diagram, box, arrow, width,
                   palette_mix(theme->palette, theme->inks[COLOR_BACKGROUND],
                               theme->inks[COLOR_TEXT], arrow->freshness * OPAQUE / FADE_STEPS));
    }
    return flights->len < count
               ? short_text("%u of %s arrows", flights->len, format_count(count).text)
               : (ShortText){0};
}

void network_draw(Scene *scene, const RenderContext *context, Ink idle_link, Rect title, Rect box,
                  const FrameGroup *group, const GArray *shown)
{
    const Theme *theme = context->theme;
    const Run *run = context->set->runs[group->run];
    Diagram diagram = place_nodes(theme, run, box, shown);
    if (!group->moment->finished[group->run])
        find_waits(&diagram, run, group->moment->time[group->run]);
    ShortText left_out = draw_links(scene, context, idle_link, &diagram, box, group);
    ShortText heading =
        *left_out.text ? short_text("%s: %s", title_of(run).text, left_out.text) : title_of(run);
    if (*left_out.text && fonts_width(theme->fonts, FACE_BODY, heading.text) > title.width)
        heading = left_out;
    scene_text(scene, title, TO_CENTRE, FACE_BODY, theme->inks[COLOR_TEXT], heading.text);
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
        const char *label = run->n_ranks > 1 ? run->nodes[i].rank_label : run->nodes[i].name;
        if (run->n_ranks == 1 && fonts_width(theme->fonts, FACE_SMALL, label) > size)
            label = text_intern(node_abbreviation(&run->nodes[i]).text);
        if (named)
            scene_text(scene, disc, TO_CENTRE, FACE_SMALL, theme_ink_on(theme, fill), label);
    }
    g_free(diagram.places);
}
