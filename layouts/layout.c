#include "layouts/layout.h"

#include <math.h>

#define MOST_MERGED 4096

/* Leaving out the numbers of rows and columns, and shrinking a minor panel, scale a style's worth.
 */
#define WORTH_UNNUMBERED 0.86
#define WORTH_SHRINKING 1.08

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

static void arrange(PanelLayout *panel, const LayoutContent *content, const PanelStyle *style,
                    int step, int width)
{
    panel->scale = scale_at(step);
    panel_layout_arrange(panel, content->slots, content->n_slots, style,
                         content->one_row ? G_MAXINT / 2 : width);
}

/* Arranges the panel at the largest step of scale, from `low` to `high`, at which it fits. */
static gboolean fit_panel(PanelLayout *panel, const LayoutContent *content, const PanelStyle *style,
                          Size room, int low, int high)
{
    if (low > high || !fits(style->least, room))
        return FALSE;
    while (low < high) {
        int middle = high - (high - low) / 2;
        arrange(panel, content, style, middle, room.width);
        if (fits(panel->size, room))
            low = middle;
        else
            high = middle - 1;
    }
    arrange(panel, content, style, low, room.width);
    return fits(panel->size, room);
}

/* Fits the panels of a group in `room`. A minor panel gets half the width of the others. */
static gboolean fit_group(Layout *layout, const LayoutContent *content, Size room, Size between,
                          gboolean shrinks)
{
    const PanelStyle *minor = &content->minor_styles[layout->style];
    int count = content->n_panels - shrinks, columns = layout->panels.columns;
    Size aside = {
        MAX((room.width - columns * between.width) / (2 * columns + 1), minor->least.width),
        room.height};
    room.width -= shrinks ? even_up(aside.width + between.width) : 0;
    if (!fit_panel(&layout->panel, content, &content->styles[layout->style],
                   share_out(room, count, columns, between), 3 - MOST_MERGED,
                   content->largest_pitch))
        return FALSE;
    layout->panels = lattice(count, columns, layout->panel.size, between);
    layout->minor_step = 0;
    if (!shrinks)
        return TRUE;

    /* Its cells must be the same tiles as the others', so none may be merged. */
    aside.height = lattice_extent(&layout->panels).height;
    if (!fit_panel(&layout->minor, content, minor, aside, 2, layout->panel.scale.pitch / 2))
        return FALSE;
    layout->minor_step = even_up(layout->minor.size.width + between.width);
    return TRUE;
}

/* Completes a layout whose style, numbering and columns are set, with the largest scale that fits.
 */
static gboolean fit(Layout *layout, const LayoutContent *content, Size room, gboolean shrinks)
{
    int spacing = content->styles[layout->style].spacing;
    int overhang =
        layout->panel.numbered ? panel_layout_overhang(content->slots, content->n_slots) : 0;
    Size between_panels = {MAX(spacing, overhang + spacing / 4), spacing * 2 / 3};
    int apart = MAX(spacing, content->heading.height / 2);
    Size between_groups = {MAX(content->n_panels > 1 ? 2 * apart : apart, between_panels.width),
                           apart};
    layout->gutter = shrinks ? 0 : even_up(MAX(overhang - content->margin, 0));

    Size group = share_out((Size){room.width - layout->gutter, room.height - layout->banner},
                           content->n_groups, layout->groups.columns, between_groups);
    group.height -= layout->heading;
    if (group.width < content->heading.width ||
        !fit_group(layout, content, group, between_panels, shrinks))
        return FALSE;

    group = lattice_extent(&layout->panels);
    group = (Size){MAX(layout->minor_step + group.width, content->heading.width),
                   group.height + layout->heading};
    layout->groups = lattice(content->n_groups, layout->groups.columns, group, between_groups);
    Size whole = lattice_extent(&layout->groups);
    layout->bounds = (Rect){0, 0, whole.width, layout->banner + whole.height};
    return TRUE;
}

double layout_tile_size(const Layout *layout)
{
    Scale scale = layout->panel.scale;
    return (double)(scale.pitch - scale.gap) / scale.merge;
}

static double merit(const Layout *layout, const LayoutContent *content, Size room)
{
    const PanelStyle *style = &content->styles[layout->style];
    double tile = (double)layout->panel.scale.pitch / layout->panel.scale.merge;
    /* Past what marks need, larger tiles add less and less. */
    double legible = tile < content->marked_pitch
                         ? 0.85 * tile
                         : content->marked_pitch * pow(tile / content->marked_pitch, 0.7);
    return legible * style->worth * (layout->panel.numbered ? 1 : WORTH_UNNUMBERED) *
           (layout->minor_step ? WORTH_SHRINKING : 1) *
           pow(lattice_fullness(&layout->groups) * lattice_fullness(&layout->panels), 0.2) *
           pow((double)layout->bounds.width / room.width, 0.1);
}

/* Whether no fewer columns give as few rows. */
static gboolean is_snug(int count, int columns)
{
    return columns <= 1 || divide_up(count, columns - 1) > divide_up(count, columns);
}

static Layout *layout_chart(const PanelStyle *style, Size room)
{
    Rect plot = {style->left, style->top, room.width - style->left,
                 room.height - style->top - style->bottom};
    if (rect_is_empty(plot))
        return NULL;
    Lattice one = lattice(1, 1, room, (Size){0, 0});
    Layout layout = {
        .bounds = {0, 0, room.width, room.height},
        .groups = one,
        .panels = one,
        .panel = {.scale = {1, 0, 1}, .size = room, .slots = g_memdup2(&plot, sizeof plot)}};
    return g_memdup2(&layout, sizeof layout);
}

typedef struct {
    const LayoutContent *content;
    Size room;
    Layout tried, best; /* they share their slots, so the best is fitted again at the end */
    double best_merit;
} LayoutSearch;

static void try_styles(LayoutSearch *search, gboolean shrinks)
{
    const LayoutContent *content = search->content;
    Layout *tried = &search->tried;
    for (tried->style = 0; tried->style < content->n_styles; tried->style++) {
        for (int numbered = content->styles[tried->style].numbered; numbered >= 0; numbered--) {
            tried->panel.numbered = numbered;
            if (!fit(tried, content, search->room, shrinks) ||
                merit(tried, content, search->room) <= search->best_merit)
                continue;
            search->best = *tried;
            search->best_merit = merit(tried, content, search->room);
        }
    }
}

Layout *layout_new(const LayoutContent *content, Size room)
{
    if (content->n_slots == 0)
        return layout_chart(content->styles, room);

    g_autoptr(Layout) layout = g_new0(Layout, 1);
    *layout = (Layout){.heading = even_up(content->heading.height),
                       .banner = even_up(content->banner),
                       .panel.slots = g_new(Rect, content->n_slots),
                       .minor.slots = g_new(Rect, content->n_slots)};
    LayoutSearch search = {content, room, .tried = *layout};
    for (int groups = content->n_groups; groups >= 1; groups--) {
        if (content->group_columns ? groups != content->group_columns
                                   : !is_snug(content->n_groups, groups))
            continue;
        for (int shrinks = 0; shrinks <= content->has_minor; shrinks++) {
            for (int panels = content->n_panels - shrinks; panels >= 1; panels--) {
                search.tried.groups.columns = groups;
                search.tried.panels.columns = panels;
                if (is_snug(content->n_panels - shrinks, panels))
                    try_styles(&search, shrinks);
            }
        }
    }
    if (search.best.groups.columns == 0 || search.best.panels.columns == 0)
        return NULL;
    *layout = search.best;
    fit(layout, content, room, layout->minor_step > 0);
    return g_steal_pointer(&layout);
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
    g_free(layout->panel.slots);
    g_free(layout->minor.slots);
    g_free(layout);
}

/* Widens the spaces between the boxes by up to `spare` in all, while they still read as a set. */
static void spread(Lattice *boxes, int spare)
{
    if (boxes->columns > 1)
        boxes->step.width += MIN(MAX(spare, 0) / (boxes->columns - 1), boxes->size.width / 3) & ~1;
}

/* A lone panel has no other to part from, so the text beside its grids takes the spare width. */
static void stretch_inset(Layout *layout, int spare)
{
    PanelLayout *panel = &layout->panel;
    if (layout->groups.count * layout->panels.count > 1 || layout->minor_step ||
        rect_is_empty(panel->inset) || panel->inset_in_corner ||
        rect_right(panel->inset) < panel->size.width)
        return;
    int more = CLAMP(spare, 0, panel->inset.width * 3 / 4);
    panel->inset.x += more / 2;
    panel->inset.width += more - more / 2;
    panel->size.width += more;
    layout->panels.size.width += more;
}

void layout_place(Layout *layout, Rect room)
{
    rect_take_left(&room, layout->gutter);
    stretch_inset(layout, room.width - layout->bounds.width);

    /* Panels part by less than groups do, so that the eye keeps a group together. */
    int inner = layout->panels.columns - (layout->minor_step ? 0 : 1),
        weight = layout->groups.columns * inner + 2 * (layout->groups.columns - 1);
    int each = inner > 0 ? MAX(room.width - layout->bounds.width, 0) / weight : 0;
    spread(&layout->panels, each * (layout->panels.columns - 1));
    layout->minor_step += layout->minor_step ? MIN(each, layout->panels.size.width / 3) & ~1 : 0;
    int grown = even_up(MAX(0, layout->minor_step + lattice_extent(&layout->panels).width -
                                   layout->groups.size.width));
    layout->groups.size.width += grown;
    layout->groups.step.width += grown;
    spread(&layout->groups, room.width - lattice_extent(&layout->groups).width);

    Size whole = {lattice_extent(&layout->groups).width, layout->bounds.height};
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
    Rect box =
        lattice_box(&layout->groups, layout->bounds.x, layout->bounds.y + layout->banner, group);
    return rect_take_top(&box, layout->heading);
}

Rect layout_panel(const Layout *layout, int group, int panel)
{
    Rect heading = layout_heading(layout, group);
    if (layout_is_minor(layout, panel))
        return (Rect){heading.x, rect_bottom(heading), layout->minor.size.width,
                      layout->minor.size.height};
    return lattice_box(&layout->panels, heading.x + layout->minor_step, rect_bottom(heading),
                       panel - (layout->minor_step > 0));
}

Rect layout_slot(const Layout *layout, int group, int panel, int slot)
{
    return rect_within(layout_panel(layout, group, panel),
                       layout_of_panel(layout, panel)->slots[slot]);
}

Rect layout_inset(const Layout *layout, int group, int panel)
{
    return rect_within(layout_panel(layout, group, panel), layout_of_panel(layout, panel)->inset);
}

Rect layout_hole(const Layout *layout)
{
    gboolean of_groups = layout->groups.count > 1;
    const Lattice *boxes = of_groups ? &layout->groups : &layout->panels;
    Rect first =
        of_groups ? layout_heading(layout, 0) : layout_panel(layout, 0, layout->minor_step > 0);
    if (boxes->count % boxes->columns == 0)
        return (Rect){0};
    Rect hole = lattice_box(boxes, first.x, first.y, boxes->count);
    hole.width = rect_right(layout->bounds) - hole.x;
    return hole;
}
