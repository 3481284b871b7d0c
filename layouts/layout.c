#include "layouts/layout.h"

#include <math.h>

#define MOST_MERGED 4096
#define LARGEST_ODD_PITCH 5

/* Scales form a ladder: step p is a pitch of p pixels, and steps from 0 down merge ever more tiles
 * into cells of two pixels, the smallest that survive video. */
static Scale scale_at(int step)
{
    if (step < 1)
        return (Scale){2, 0, 3 - step};
    int pitch = step > LARGEST_ODD_PITCH ? step & ~1 : step;
    return (Scale){pitch, pitch < 5 ? 0 : pitch < 14 ? 1 : 2 * MAX(1, pitch / 40), 1};
}

Size scale_cells(Scale scale, Size tiles)
{
    return (Size){divide_up(tiles.width, scale.merge), divide_up(tiles.height, scale.merge)};
}

/* Sets the slots in rows no wider than `width`, and returns the size of them all. */
static Size flow_slots(const LayoutContent *content, const PanelStyle *style, Scale scale,
                       int width, Rect *slots)
{
    int spacing = even_up(MAX(2, style->spacing / 2)), label = even_up(style->label);
    gint64 x = 0, y = 0, right = 0, bottom = 0;
    for (int i = 0; i < content->n_slots; i++) {
        Size cells = scale_cells(scale, content->slots[i]);
        gint64 across = (gint64)cells.width * scale.pitch - scale.gap,
               down = (gint64)cells.height * scale.pitch - scale.gap;
        if (x > 0 && x + MAX(across, label) > width && !content->one_row) {
            x = 0;
            y = bottom + bottom % 2 + (label ? spacing / 4 * 2 : spacing);
        }
        if (slots)
            slots[i] = (Rect){x, y + label, across, down};
        right = MAX(right, x + MAX(across, label));
        bottom = MAX(bottom, y + label + down);
        x += MAX(across + across % 2, label) + spacing;
    }
    return (Size){MIN(right, G_MAXINT / 2), MIN(bottom, G_MAXINT / 2)};
}

static gboolean fits(Size size, Size room)
{
    return size.width <= room.width && size.height <= room.height;
}

static Lattice lattice(int count, int columns, Size size, Size spacing)
{
    return (Lattice){size,
                     {even_up(size.width + spacing.width), even_up(size.height + spacing.height)},
                     count,
                     columns};
}

static Size lattice_extent(const Lattice *boxes)
{
    return (Size){(boxes->columns - 1) * boxes->step.width + boxes->size.width,
                  (divide_up(boxes->count, boxes->columns) - 1) * boxes->step.height +
                      boxes->size.height};
}

static double lattice_fullness(const Lattice *boxes)
{
    return (double)boxes->count / (boxes->columns * divide_up(boxes->count, boxes->columns));
}

/* The room for each of `count` boxes. */
static Size share_out(Size room, int count, int columns, Size spacing)
{
    int rows = divide_up(count, columns);
    return (Size){((room.width + spacing.width) / columns & ~1) - spacing.width,
                  ((room.height + spacing.height) / rows & ~1) - spacing.height};
}

/* Completes a layout whose style and columns are set, with the largest scale that fits. */
static gboolean fit(Layout *layout, const LayoutContent *content, Size room, int *flow_width)
{
    const PanelStyle *style = &content->styles[layout->style];
    Size between_panels = {style->spacing, style->spacing * 2 / 3};
    int apart = MAX(style->spacing, content->heading.height / 2);
    Size between_groups = {content->n_panels > 1 ? 2 * apart : apart, apart};
    Size group = share_out(room, content->n_groups, layout->groups.columns, between_groups);
    group.height -= layout->heading;
    Size panel = share_out(group, content->n_panels, layout->panels.columns, between_panels);
    Size border = {even_up(style->left), even_up(style->top) + style->bottom};
    Size inside = {panel.width - border.width, panel.height - border.height};
    int low = 3 - MOST_MERGED;
    if (!fits(style->least, panel) || group.width < content->heading.width ||
        !fits(flow_slots(content, style, scale_at(low), inside.width, NULL), inside))
        return FALSE;
    for (int high = content->largest_pitch; low < high;) {
        int middle = high - (high - low) / 2;
        if (fits(flow_slots(content, style, scale_at(middle), inside.width, NULL), inside))
            low = middle;
        else
            high = middle - 1;
    }
    layout->scale = scale_at(low);
    Size used = flow_slots(content, style, layout->scale, inside.width, NULL);
    *flow_width = used.width;
    panel = (Size){MAX(used.width + border.width, style->least.width),
                   MAX(used.height + border.height, style->least.height)};
    layout->panels = lattice(content->n_panels, layout->panels.columns, panel, between_panels);
    group = lattice_extent(&layout->panels);
    group = (Size){MAX(group.width, content->heading.width), group.height + layout->heading};
    layout->groups = lattice(content->n_groups, layout->groups.columns, group, between_groups);
    Size whole = lattice_extent(&layout->groups);
    layout->bounds = (Rect){0, 0, whole.width, whole.height};
    return TRUE;
}

static double merit(const Layout *layout, const LayoutContent *content, Size room)
{
    double tile = (double)layout->scale.pitch / layout->scale.merge;
    /* Past what marks need, larger tiles add less and less. */
    double legible = tile < content->marked_pitch
                         ? 0.85 * tile
                         : content->marked_pitch * pow(tile / content->marked_pitch, 0.7);
    return legible * content->styles[layout->style].worth *
           pow(lattice_fullness(&layout->groups) * lattice_fullness(&layout->panels), 0.2) *
           pow((double)layout->bounds.width / room.width, 0.1);
}

/* Whether no fewer columns give as few rows. */
static gboolean is_snug(int count, int columns)
{
    return divide_up(count, divide_up(count, columns)) == columns;
}

static Layout *layout_chart(const PanelStyle *style, Size room)
{
    Rect plot = {style->left, style->top, room.width - style->left,
                 room.height - style->top - style->bottom};
    if (rect_is_empty(plot))
        return NULL;
    Lattice one = lattice(1, 1, room, (Size){0, 0});
    Layout layout = {.scale = {1, 0, 1},
                     .bounds = {0, 0, room.width, room.height},
                     .groups = one,
                     .panels = one,
                     .slots = g_memdup2(&plot, sizeof plot)};
    return g_memdup2(&layout, sizeof layout);
}

Layout *layout_new(const LayoutContent *content, Size room)
{
    if (content->n_slots == 0)
        return layout_chart(content->styles, room);
    Layout best = {.scale = scale_at(1)}, tried = {.heading = even_up(content->heading.height)};
    double best_merit = 0;
    int best_width = 0, width = 0;
    for (int groups = content->n_groups; groups >= 1; groups--) {
        if (content->group_columns ? groups != content->group_columns
                                   : !is_snug(content->n_groups, groups))
            continue;
        for (int panels = content->n_panels; panels >= 1; panels--) {
            for (int i = 0; i < content->n_styles && is_snug(content->n_panels, panels); i++) {
                tried.groups.columns = groups;
                tried.panels.columns = panels;
                tried.style = i;
                if (fit(&tried, content, room, &width) &&
                    merit(&tried, content, room) > best_merit) {
                    best = tried;
                    best_merit = merit(&tried, content, room);
                    best_width = width;
                }
            }
        }
    }
    if (best_merit == 0)
        return NULL;
    const PanelStyle *style = &content->styles[best.style];
    best.slots = g_new(Rect, content->n_slots);
    flow_slots(content, style, best.scale, best_width, best.slots);
    for (int i = 0; i < content->n_slots; i++) {
        best.slots[i].x += even_up(style->left);
        best.slots[i].y += even_up(style->top);
    }
    return g_memdup2(&best, sizeof best);
}

Layout *layout_new_for_width(const LayoutContent *content, int width, int highest)
{
    if (content->n_slots == 0)
        return layout_chart(
            content->styles,
            (Size){width,
                   MIN(content->chart_height ? content->chart_height : width * 11 / 20, highest)});
    g_autoptr(Layout) best = NULL;
    double best_merit = 0;
    for (int height = MIN(width / 3, highest); height <= highest; height += highest / 12) {
        g_autoptr(Layout) layout = layout_new(content, (Size){width, height});
        if (!layout)
            continue;
        /* Height is dear on a page, and a layout that leaves the sides empty wastes it. */
        double value = merit(layout, content, (Size){width, height}) * layout->bounds.width /
                       pow(layout->bounds.height + width / 4.0, 0.8);
        if (value > best_merit) {
            g_clear_pointer(&best, layout_free);
            best = g_steal_pointer(&layout);
            best_merit = value;
        }
    }
    return g_steal_pointer(&best);
}

void layout_free(Layout *layout)
{
    g_free(layout->slots);
    g_free(layout);
}

/* Widens the spaces between the boxes by up to `spare` in all, while they still read as a set. */
static void spread(Lattice *boxes, int spare)
{
    if (boxes->columns > 1)
        boxes->step.width += MIN(MAX(spare, 0) / (boxes->columns - 1), boxes->size.width / 3) & ~1;
}

void layout_place(Layout *layout, Rect room)
{
    /* Panels part by less than groups do, so that the eye keeps a group together. */
    int spaces = layout->groups.columns * (layout->panels.columns - 1),
        weight = spaces + 2 * (layout->groups.columns - 1);
    if (spaces > 0)
        spread(&layout->panels,
               (room.width - layout->bounds.width) * (layout->panels.columns - 1) / weight);
    int grown = even_up(MAX(0, lattice_extent(&layout->panels).width - layout->groups.size.width));
    layout->groups.size.width += grown;
    layout->groups.step.width += grown;
    spread(&layout->groups, room.width - lattice_extent(&layout->groups).width);
    Size whole = lattice_extent(&layout->groups);
    int spare = MAX(0, room.width - whole.width);
    gboolean flush = spare < room.width / 40; /* with the text above and below */
    layout->bounds =
        (Rect){(room.x + (flush ? 0 : spare / 2)) & ~1,
               (room.y + (room.height - whole.height) / 2) & ~1, whole.width, whole.height};
}

static Rect lattice_box(const Lattice *boxes, int x, int y, int index)
{
    return (Rect){x + index % boxes->columns * boxes->step.width,
                  y + index / boxes->columns * boxes->step.height, boxes->size.width,
                  boxes->size.height};
}

Rect layout_heading(const Layout *layout, int group)
{
    Rect box = lattice_box(&layout->groups, layout->bounds.x, layout->bounds.y, group);
    return rect_take_top(&box, layout->heading);
}

Rect layout_panel(const Layout *layout, int group, int panel)
{
    Rect heading = layout_heading(layout, group);
    return lattice_box(&layout->panels, heading.x, rect_bottom(heading), panel);
}

Rect layout_slot(const Layout *layout, int group, int panel, int slot)
{
    Rect box = layout_panel(layout, group, panel), grid = layout->slots[slot];
    return (Rect){box.x + grid.x, box.y + grid.y, grid.width, grid.height};
}
